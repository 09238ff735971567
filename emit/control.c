// Turns a function's regions into as few blocks as SPIR-V's rules of structure allow.
//
// A block that stays empty is bypassed. A conditional `break` or `continue` is a bare branch, without a merge block.
// Where one arm of an `if` leaves, the other is written into the merge block. A loop's header holds the start of its
// body, and the end of the body doubles as the continue target where it can.
#include "emit/emitter.h"

typedef struct Block Block;

typedef struct Arrival {
    Block *from;
    const Id *values; // one for each phi
} Arrival;

typedef struct Successor {
    Block *block;
    uint64_t case_value;
} Successor;

struct Block {
    Id label;
    SourceLocation location; // of the construct that it was made for
    const IrJoin *join;      // NULL if it has no phis
    LIST(Arrival) arrivals;
    uint32_t start, end;             // of its instructions in SECTION_BLOCKS
    uint32_t first_point, end_point; // among the emitter's `block_points`
    uint32_t written_points;         // the count of its `points` once the block is written
    bool is_merge, is_continue_target;
    Block *stand_in; // itself, or where it led if it was bypassed

    // In a header
    const IrValue *construct;
    Block *merge, *continue_target;
    const Id *merge_values; // what a switch passes to its merge block, once a case is bypassed

    // Without successors, the instructions end in one that leaves the function. A switch's default comes first.
    LIST(Successor) successors;
    Id selector;
};

// Where the exits of the region being written lead.
typedef struct Targets {
    Block *yield; // NULL if what follows the `if` goes on in the same block
    Block *break_to, *continue_to, *next_case, *loop_header;
} Targets;

typedef struct Flow {
    Emitter *emitter;
    LIST(Block *) blocks;
    Block *current; // NULL after an exit
    uint32_t one_block_loops;
} Flow;

static void write_region(Flow *flow, const IrRegion *region, const Targets *targets);

static uint32_t position(const Flow *flow) {
    return writer_size(&flow->emitter->writer, SECTION_BLOCKS);
}

static uint32_t phi_count(const Block *block) {
    return block->join != NULL ? block->join->phis.count : 0;
}

static Id phi_id(const Flow *flow, const Block *block, uint32_t index) {
    return flow->emitter->values[block->join->phis.items[index]->id].id;
}

static bool is_loop_header(const Block *block) {
    return block->construct != NULL && block->construct->op == IR_LOOP;
}

static bool is_switch_header(const Block *block) {
    return block->construct != NULL && block->construct->op == IR_SWITCH;
}

static Block *create_block(Flow *flow, const IrJoin *join) {
    Block *block = ARENA_NEW(flow->emitter->arena, Block);
    block->label = writer_new_id(&flow->emitter->writer);
    block->location = flow->emitter->location;
    block->stand_in = block;
    block->join = join;
    for (uint32_t index = 0; index < phi_count(block); index++)
        flow->emitter->values[join->phis.items[index]->id].id = writer_new_id(&flow->emitter->writer);
    return block;
}

static Block *create_merge(Flow *flow, const IrJoin *join) {
    Block *merge = create_block(flow, join);
    merge->is_merge = true;
    return merge;
}

// A phi whose sources are all one value, or itself, is that value.
static void alias_trivial_phis(Flow *flow, const Block *block) {
    Writer *writer = &flow->emitter->writer;
    for (uint32_t index = 0; index < phi_count(block); index++) {
        const IrValue *phi = block->join->phis.items[index];
        Id id = phi_id(flow, block, index), source = 0;
        bool is_trivial = true;
        FOR_EACH(arrival, block->arrivals) {
            Id value = writer_resolve(writer, arrival->values[index]);
            is_trivial &= value == id || source == 0 || value == source;
            source = value == id ? source : value;
        }
        if (source == 0 && writes_phi(flow->emitter, phi))
            source =
                constant_id(flow->emitter, ir_undefined(flow->emitter->module, phi->type), form_of(flow->emitter, phi));
        if (is_trivial && source != 0)
            writer_alias(writer, id, source);
    }
}

static void resume_block(Flow *flow, Block *block) {
    flow->current = block;
    flow->emitter->block = block->label;
}

static void begin_block(Flow *flow, Block *block) {
    LIST_PUSH(flow->emitter->arena, flow->blocks, block);
    block->start = position(flow);
    block->first_point = flow->emitter->block_points.count;
    resume_block(flow, block);
    if (!is_loop_header(block))
        alias_trivial_phis(flow, block);
}

static Block *end_block(Flow *flow) {
    Block *block = flow->current;
    block->end = position(flow);
    block->end_point = flow->emitter->block_points.count;
    flow->current = NULL;
    return block;
}

// What `source` passes to the phis of `target`, from its operand `first` on. Zero stands for a phi that is not written.
static const Id *passed_values(Flow *flow, const IrValue *source, uint32_t first, const Block *target) {
    Id *values = ARENA_ARRAY(flow->emitter->arena, Id, phi_count(target));
    for (uint32_t index = 0; index < phi_count(target); index++) {
        const IrValue *phi = target->join->phis.items[index];
        if (writes_phi(flow->emitter, phi))
            values[index] = value_id(flow->emitter, ir_operand(source, first + index), form_of(flow->emitter, phi));
    }
    return values;
}

// A switch is asked only about its merge block.
static bool leads_to(const Block *from, const Block *target) {
    if (is_switch_header(from))
        return from->merge_values != NULL;
    FOR_EACH(successor, from->successors) {
        if (successor->block->stand_in == target)
            return true;
    }
    return false;
}

static void add_arrival(Flow *flow, Block *from, Block *target, const Id *values) {
    LIST_PUSH(flow->emitter->arena, target->arrivals, (Arrival){from, values});
}

static void add_successor(Flow *flow, Block *from, Block *target, const Id *values) {
    LIST_PUSH(flow->emitter->arena, from->successors, (Successor){.block = target});
    add_arrival(flow, from, target, values);
}

static bool can_bypass(const Block *block, const Block *target, const Id *values) {
    if (block->start != block->end || block->arrivals.count != 1 || block->is_merge || block->is_continue_target ||
        block->construct != NULL)
        return false;
    const Block *from = block->arrivals.items[0].from;

    if (is_switch_header(from))
        return target == from->merge &&
               (!leads_to(from, target) || memcmp(from->merge_values, values, phi_count(target) * sizeof(Id)) == 0);
    // A selection is left from its header or by a plain branch: drivers rarely see a conditional one do it.
    bool leaves_selection = target->is_merge && target->join != NULL && target->join->owner->op == IR_IF;
    bool enters_case = target->join != NULL && target->join->region != NULL && target->join->owner->op == IR_SWITCH;
    return !leads_to(from, target) && !enters_case && (!leaves_selection || target == from->merge);
}

static void jump(Flow *flow, Block *target, const Id *values) {
    Block *block = end_block(flow);
    if (!can_bypass(block, target, values)) {
        add_successor(flow, block, target, values);
        return;
    }
    Block *from = block->arrivals.items[0].from;
    if (!leads_to(from, target))
        add_arrival(flow, from, target, values);
    if (is_switch_header(from))
        from->merge_values = values;
    block->stand_in = target;
    flow->blocks.count--;
}

// Some drivers fail on OpUnreachable inside a loop, so there the function returns.
static void write_unreachable(Flow *flow, const Targets *targets) {
    Emitter *emitter = flow->emitter;
    const IrValue *result = emitter->function->result;
    if (targets->loop_header == NULL) {
        writer_begin(&emitter->writer, SECTION_BLOCKS, SpvOpUnreachable);
    } else if (result->type->kind == IR_TYPE_VOID) {
        writer_begin(&emitter->writer, SECTION_BLOCKS, SpvOpReturn);
    } else {
        Id zero = constant_id(emitter, ir_undefined(emitter->module, result->type), form_of(emitter, result));
        put_id(writer_begin(&emitter->writer, SECTION_BLOCKS, SpvOpReturnValue), zero);
    }
    end_block(flow);
}

static void begin_merge(Flow *flow, Block *merge, const Targets *targets) {
    if (merge->arrivals.count == 0)
        merge->join = NULL;
    begin_block(flow, merge);
    if (merge->arrivals.count == 0)
        write_unreachable(flow, targets);
}

// A loop's header ends in a plain or a bare conditional branch, so whatever else must end a block needs another.
static void leave_loop_header(Flow *flow) {
    if (!is_loop_header(flow->current))
        return;
    Block *next = create_block(flow, NULL);
    add_successor(flow, end_block(flow), next, NULL);
    begin_block(flow, next);
}

static Block *end_with_selector(Flow *flow, const IrValue *instruction) {
    note_point(flow->emitter, instruction);
    Id selector =
        value_id(flow->emitter, ir_operand(instruction, 0), form_of(flow->emitter, ir_operand(instruction, 0)));
    flow->current->selector = selector;
    return end_block(flow);
}

// The target of a region that does nothing but break or continue.
static Block *bare_exit_target(const IrRegion *region, const Targets *targets) {
    if (region->first->op == IR_BREAK)
        return targets->break_to;
    return region->first->op == IR_CONTINUE ? targets->continue_to : NULL;
}

static void write_arm(Flow *flow, const IrRegion *arm, Block *block, Block *yield, const Targets *outer) {
    Targets targets = *outer;
    targets.yield = yield;
    begin_block(flow, block);
    write_region(flow, arm, &targets);
}

static void write_conditional_exit(Flow *flow, const IrValue *branch, uint32_t exit_arm, const Targets *targets) {
    Block *target = bare_exit_target(ir_region(branch, exit_arm), targets), *next = create_block(flow, NULL);
    const Id *values = passed_values(flow, ir_region(branch, exit_arm)->first, 0, target);
    Block *from = end_with_selector(flow, branch);
    for (uint32_t arm = IR_THEN; arm <= IR_ELSE; arm++)
        add_successor(flow, from, arm == exit_arm ? target : next, values);
    write_arm(flow, ir_region(branch, 1 - exit_arm), next, NULL, targets);
}

static void write_if(Flow *flow, const IrValue *branch, const Targets *targets) {
    for (uint32_t arm = IR_THEN; arm <= IR_ELSE && !(branch->flags & (IR_HINT_BRANCH | IR_HINT_FLATTEN)); arm++) {
        if (bare_exit_target(ir_region(branch, arm), targets) != NULL) {
            write_conditional_exit(flow, branch, arm, targets);
            return;
        }
    }
    const IrRegion *then_arm = ir_region(branch, IR_THEN), *else_arm = ir_region(branch, IR_ELSE);
    const IrRegion *in_merge = then_arm->last->op != IR_YIELD   ? else_arm
                               : else_arm->last->op != IR_YIELD ? then_arm
                                                                : NULL;

    leave_loop_header(flow);
    Block *header = end_with_selector(flow, branch);
    header->construct = branch;
    header->merge = create_merge(flow, in_merge == NULL ? &branch->control->results : NULL);
    Block *blocks[2];
    for (uint32_t arm = IR_THEN; arm <= IR_ELSE; arm++) {
        blocks[arm] = ir_region(branch, arm) == in_merge ? header->merge : create_block(flow, NULL);
        add_successor(flow, header, blocks[arm], NULL);
    }
    for (uint32_t arm = IR_THEN; arm <= IR_ELSE; arm++) {
        if (ir_region(branch, arm) != in_merge)
            write_arm(flow, ir_region(branch, arm), blocks[arm], header->merge, targets);
    }
    if (in_merge != NULL)
        write_arm(flow, in_merge, header->merge, NULL, targets);
    else
        begin_merge(flow, header->merge, targets);
}

static void write_switch(Flow *flow, const IrValue *choice, const Targets *outer) {
    Arena *arena = flow->emitter->arena;
    uint32_t count = choice->control->regions.count;
    leave_loop_header(flow);
    Block *header = flow->current;
    header->construct = choice;
    header->merge = create_merge(flow, &choice->control->results);
    LIST_PUSH(arena, header->successors, (Successor){0});
    Block **cases = ARENA_ARRAY(arena, Block *, count + 1);
    for (uint32_t index = 0; index < count; index++) {
        const IrRegion *region = ir_region(choice, index);
        cases[index] = create_block(flow, &region->entry);
        if (region->is_default)
            header->successors.items[0].block = cases[index];
        FOR_EACH(value, region->case_values)
            LIST_PUSH(arena, header->successors, (Successor){cases[index], *value});
        if (region->is_default || region->case_values.count > 0)
            add_arrival(flow, header, cases[index], passed_values(flow, choice, 1, cases[index]));
    }
    end_with_selector(flow, choice);

    Targets targets = *outer;
    targets.break_to = header->merge;
    for (uint32_t index = 0; index < count; index++) {
        targets.next_case = cases[index + 1];
        const IrRegion *region = ir_region(choice, index);
        if (cases[index]->arrivals.count == 0)
            continue;
        begin_block(flow, cases[index]);
        write_region(flow, region, &targets);
    }
    begin_merge(flow, header->merge, outer);
}

static bool is_straight(const IrRegion *region) {
    IR_FOR_EACH(instruction, region) {
        if (ir_has_trait(instruction, IR_HAS_REGIONS))
            return false;
    }
    return true;
}

// Whether the last block of the body, as the only one that continues, can be the continue target itself.
static bool can_continue_in(const Flow *flow, const Block *last, const Block *header) {
    // The validator counts all that follows a loop of one block as nested in it, against SPIR-V's limit of 1023.
    enum { MOST_ONE_BLOCK_LOOPS = 128 };
    const Block *target = header->continue_target;
    if (target->arrivals.count != 1 || target->arrivals.items[0].from != last || last->successors.count != 1)
        return false;
    if (last == header)
        return flow->one_block_loops < MOST_ONE_BLOCK_LOOPS && is_straight(ir_region(header->construct, IR_CONTINUING));
    return !last->is_merge && last->construct == NULL;
}

static void write_continuing(Flow *flow, Block *header, const Targets *targets) {
    Block *last = LIST_LAST(flow->blocks), *target = header->continue_target;
    if (target->arrivals.count == 0) {
        // SPIR-V wants the edge back even if nothing leads to it.
        Id *values = ARENA_ARRAY(flow->emitter->arena, Id, phi_count(header));
        for (uint32_t index = 0; index < phi_count(header); index++)
            values[index] = phi_id(flow, header, index);
        target->join = NULL;
        begin_block(flow, target);
        jump(flow, header, values);
        return;
    }
    if (can_continue_in(flow, last, header)) {
        flow->one_block_loops += last == header;
        alias_trivial_phis(flow, target);
        last->successors.count = 0;
        last->is_continue_target = true;
        header->continue_target = last;
        resume_block(flow, last);
    } else {
        begin_block(flow, target);
    }
    write_region(flow, ir_region(header->construct, IR_CONTINUING), targets);
}

static void write_loop(Flow *flow, const IrValue *loop, const Targets *outer) {
    Block *header = create_block(flow, &ir_region(loop, IR_BODY)->entry);
    header->construct = loop;
    header->merge = create_merge(flow, &loop->control->results);
    header->continue_target = create_block(flow, &ir_region(loop, IR_CONTINUING)->entry);
    header->continue_target->is_continue_target = true;
    note_point(flow->emitter, loop);
    jump(flow, header, passed_values(flow, loop, 0, header));

    Targets targets = {.break_to = header->merge, .continue_to = header->continue_target, .loop_header = header};
    begin_block(flow, header);
    write_region(flow, ir_region(loop, IR_BODY), &targets);
    write_continuing(flow, header, &targets);
    alias_trivial_phis(flow, header);
    begin_merge(flow, header->merge, outer);
}

static void write_repeat_if(Flow *flow, const IrValue *exit, const Targets *targets) {
    const Id *repeated = passed_values(flow, exit, 1, targets->loop_header);
    const Id *results = passed_values(flow, exit, 1 + phi_count(targets->loop_header), targets->break_to);
    Block *from = end_with_selector(flow, exit);
    add_successor(flow, from, targets->loop_header, repeated);
    add_successor(flow, from, targets->break_to, results);
}

static void bind_results(Flow *flow, const IrValue *yield) {
    const IrValueList *phis = &yield->region->parent->control->results.phis;
    for (uint32_t index = 0; index < phis->count; index++) {
        const IrValue *phi = phis->items[index];
        if (writes_phi(flow->emitter, phi))
            flow->emitter->values[phi->id].id =
                value_id(flow->emitter, ir_operand(yield, index), form_of(flow->emitter, phi));
    }
}

static void write_exit(Flow *flow, const IrValue *exit, const Targets *targets) {
    Block *target;
    switch (exit->op) {
    case IR_YIELD: target = targets->yield; break;
    case IR_BREAK: target = targets->break_to; break;
    case IR_CONTINUE: target = targets->continue_to; break;
    case IR_FALLTHROUGH: target = targets->next_case; break;
    case IR_REPEAT: target = targets->loop_header; break;
    case IR_REPEAT_IF: write_repeat_if(flow, exit, targets); return;
    default:
        leave_loop_header(flow);
        if (exit->op == IR_UNREACHABLE) {
            write_unreachable(flow, targets);
        } else {
            write_instruction(flow->emitter, exit);
            end_block(flow);
        }
        return;
    }
    note_point(flow->emitter, exit);
    if (target != NULL)
        jump(flow, target, passed_values(flow, exit, 0, target));
    else
        bind_results(flow, exit);
}

static void write_region(Flow *flow, const IrRegion *region, const Targets *targets) {
    uint32_t outer_conversions = flow->emitter->conversion_keys.count;
    for (const IrValue *instruction = region->first; instruction && flow->current;
         instruction = ir_following(instruction)) {
        if (instruction->location != 0)
            flow->emitter->location = instruction->location;
        if (instruction->op == IR_IF)
            write_if(flow, instruction, targets);
        else if (instruction->op == IR_LOOP)
            write_loop(flow, instruction, targets);
        else if (instruction->op == IR_SWITCH)
            write_switch(flow, instruction, targets);
        else if (ir_has_trait(instruction, IR_EXITS))
            write_exit(flow, instruction, targets);
        else
            write_instruction(flow->emitter, instruction);
    }
    forget_conversions_after(flow->emitter, outer_conversions);
}

static Section *begin_code(Emitter *emitter, SpvOp opcode) {
    return writer_begin(&emitter->writer, SECTION_FUNCTIONS, opcode);
}

static Section *begin_definition(Emitter *emitter, SpvOp opcode, const IrValue *value, Id id) {
    Id type = type_id(emitter, form_of(emitter, value));
    Section *section = begin_code(emitter, opcode);
    put_id(section, type);
    put_result(section, id);
    decorate_value(emitter, value, id);
    return section;
}

static void write_phis(const Flow *flow, const Block *block) {
    Emitter *emitter = flow->emitter;
    for (uint32_t index = 0; index < phi_count(block); index++) {
        const IrValue *phi = block->join->phis.items[index];
        Id id = phi_id(flow, block, index);
        if (!writes_phi(emitter, phi) || writer_resolve(&emitter->writer, id) != id)
            continue;
        if (phi->type->is_opaque)
            report_error(emitter->context, phi->location, "cannot tell which resource is used after this");
        Section *section = begin_definition(emitter, SpvOpPhi, phi, id);
        FOR_EACH(arrival, block->arrivals)
            put_ids(section, (Id[]){arrival->values[index], arrival->from->label}, 2);
    }
}

static void write_merge_instruction(Emitter *emitter, const Block *header) {
    uint16_t hints = header->construct->flags;
    Section *section = begin_code(emitter, is_loop_header(header) ? SpvOpLoopMerge : SpvOpSelectionMerge);
    put_id(section, header->merge->label);
    if (is_loop_header(header)) {
        put_id(section, header->continue_target->label);
        put_literal(section, hints & IR_HINT_UNROLL ? SpvLoopControlUnrollMask
                             : hints & IR_HINT_LOOP ? SpvLoopControlDontUnrollMask
                                                    : SpvLoopControlMaskNone);
    } else {
        put_literal(section, hints & IR_HINT_FLATTEN  ? SpvSelectionControlFlattenMask
                             : hints & IR_HINT_BRANCH ? SpvSelectionControlDontFlattenMask
                                                      : SpvSelectionControlMaskNone);
    }
}

static void write_branch(Emitter *emitter, const Block *block) {
    SpvOp opcode = is_switch_header(block) ? SpvOpSwitch : block->selector != 0 ? SpvOpBranchConditional : SpvOpBranch;
    Section *section = begin_code(emitter, opcode);
    put_ids(section, &block->selector, opcode != SpvOpBranch);
    FOR_EACH(successor, block->successors) {
        if (opcode == SpvOpSwitch && successor != block->successors.items) {
            if (successor->block->stand_in == block->successors.items[0].block->stand_in)
                continue;
            put_number(section, form_of(emitter, ir_operand(block->construct, 0)), successor->case_value);
        }
        put_id(section, successor->block->stand_in->label);
    }
}

// For a block whose instructions are about to be copied to the function.
static void place_points(Emitter *emitter, Block *block) {
    uint32_t start = writer_size(&emitter->writer, SECTION_FUNCTIONS);
    Point entry = {start, .function = emitter->function, .earliest_way_in = emitter->points.count,
                   .is_loop_header = is_loop_header(block)};
    FOR_EACH(arrival, block->arrivals) {
        if (arrival->from->written_points != 0 && arrival->from->written_points < entry.earliest_way_in)
            entry.earliest_way_in = arrival->from->written_points;
    }
    LIST_PUSH(emitter->arena, emitter->points, entry);
    for (uint32_t index = block->first_point; index < block->end_point; index++) {
        Point point = emitter->block_points.items[index];
        point.position += start - block->start;
        LIST_PUSH(emitter->arena, emitter->points, point);
    }
    block->written_points = emitter->points.count;
}

static void write_block(const Flow *flow, Block *block) {
    Emitter *emitter = flow->emitter;
    uint32_t start = writer_size(&emitter->writer, SECTION_FUNCTIONS);
    Section *section = begin_code(emitter, SpvOpLabel);
    put_result(section, block->label);
    write_phis(flow, block);
    if (emitter->notes_points)
        place_points(emitter, block);
    put_instructions(section, &emitter->writer.sections[SECTION_BLOCKS], block->start, block->end);
    if (block->construct != NULL)
        write_merge_instruction(emitter, block);
    if (block->successors.count > 0)
        write_branch(emitter, block);
    uint32_t words = writer_size(&emitter->writer, SECTION_FUNCTIONS) - start;
    count_words(emitter, block->location, words - (block->end - block->start));
}

static void write_signature(Emitter *emitter, const EmittedFunction *emitted) {
    const IrFunction *function = emitted->function;
    Id type = function_type_id(emitter, emitted);
    Section *section = begin_definition(emitter, SpvOpFunction, emitted->result, emitted->id);
    put_literal(section, function->never_inline ? SpvFunctionControlDontInlineMask : SpvFunctionControlMaskNone);
    put_id(section, type);
    write_function_name(emitter, emitted);
    FOR_EACH(item, function->parameters) {
        const IrValue *parameter = *item;
        Id id = emitter->values[parameter->id].id = writer_new_id(&emitter->writer);
        begin_definition(emitter, SpvOpFunctionParameter, parameter, id);
        write_name(emitter, id, parameter->text);
        decorate_parameter(emitter, parameter);
        if (parameter->type->kind == IR_TYPE_POINTER && !parameter->type->is_opaque)
            begin_decoration(emitter, id, SpvDecorationAliased);
        else if (parameter->type->kind == IR_TYPE_POINTER && parameter->type->element->kind == IR_TYPE_POINTER)
            begin_decoration(emitter, id, SpvDecorationAliasedPointer);
    }
}

void write_function(Emitter *emitter, EmittedFunction *function) {
    emitter->function = function;
    emitter->location = function->function->location;
    uint32_t start = writer_size(&emitter->writer, SECTION_FUNCTIONS);
    write_signature(emitter, function);
    Flow flow = {.emitter = emitter};
    begin_block(&flow, create_block(&flow, NULL));
    write_region(&flow, function->function->body, &(Targets){0});
    FOR_EACH(block, flow.blocks)
        write_block(&flow, *block);
    begin_code(emitter, SpvOpFunctionEnd);
    function->words = writer_size(&emitter->writer, SECTION_FUNCTIONS) - start;
    emitter->writer.sections[SECTION_BLOCKS].words.count = emitter->block_points.count = 0;
}
