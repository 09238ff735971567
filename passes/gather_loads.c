// Loads a small read-only struct whole where each of its members is loaded anyway. An extract is 5 words; a chain and
// a load are 9, and need a pointer type and an index constant. No member is read where a branch kept it from that.
#include "passes/effects.h"
#include "passes/pass.h"

enum { MOST_BYTES = 256, MOST_MEMBERS = 64 };

typedef struct Gathering {
    const IrValue *chain; // whose first `length` operands lead to the struct
    uint32_t length;
    const IrType *type;
    uint64_t members; // those that are loaded, as a mask
    IrValueList loads;
} Gathering;

// The loads of a run of instructions that all execute once the first has.
typedef struct Gatherer {
    Optimizer *optimizer;
    IrFunction *function;
    Map index;
    LIST(Gathering *) gatherings;
    bool has_changed;
} Gatherer;

// Without padding, and counted up to just above the limit.
static uint64_t bytes_of(const IrType *type) {
    if (type->kind == IR_TYPE_ARRAY && type->count == 0)
        return MOST_BYTES + 1;
    uint64_t bytes = type->kind == IR_TYPE_POINTER ? sizeof(uint64_t) : type->width / 8;
    if (type->kind != IR_TYPE_STRUCT && ir_is_composite(type))
        bytes = type->count * bytes_of(type->element);
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && index < type->count && bytes <= MOST_BYTES; index++)
        bytes += bytes_of(type->members[index].type);
    return bytes > MOST_BYTES ? MOST_BYTES + 1 : bytes;
}

// The innermost struct on the chain's way, provided that only constants select within it and no other aggregate does.
static bool find_struct(const IrValue *chain, Gathering *found) {
    const IrType *type = ir_operand(chain, 0)->type->element;
    for (uint32_t step = 1; step < chain->operand_count; step++) {
        if (type->kind == IR_TYPE_STRUCT)
            *found = (Gathering){.chain = chain, .length = step, .type = type};
        else if (type->kind == IR_TYPE_ARRAY || ir_operand(chain, step)->op != IR_CONSTANT ||
                 ir_operand(chain, step)->bits >= type->count)
            found->type = NULL;
        type = ir_part_type(type, (uint32_t)ir_operand(chain, step)->bits);
    }
    return found->type != NULL && found->type->count <= MOST_MEMBERS && found->type->members[0].has_offset;
}

static bool leads_alike(const Gathering *left, const Gathering *right) {
    bool is_alike = left->length == right->length;
    for (uint32_t step = 0; is_alike && step < left->length; step++)
        is_alike = ir_operand(left->chain, step) == ir_operand(right->chain, step);
    return is_alike;
}

static void note_load(Gatherer *gatherer, IrValue *load) {
    Arena *scratch = gatherer->optimizer->scratch;
    const IrValue *chain = ir_operand(load, 0);
    Gathering wanted = {0};
    if (chain->op != IR_CHAIN || load->literal_count > 0 || !find_struct(chain, &wanted) ||
        !is_read_only_pointer(chain))
        return;
    uint64_t hash = 0;
    for (uint32_t step = 0; step < wanted.length; step++)
        hash = hash_combine(hash, ir_operand(chain, step)->id + 1);
    void **slot = map_slot(&gatherer->index, scratch, hash | 1);
    if (*slot == NULL) {
        *slot = arena_copy(scratch, &wanted, sizeof wanted);
        LIST_PUSH(scratch, gatherer->gatherings, *slot);
    }
    Gathering *gathering = *slot;
    if (!leads_alike(gathering, &wanted))
        return;
    gathering->members |= UINT64_C(1) << ir_operand(chain, wanted.length)->bits;
    LIST_PUSH(scratch, gathering->loads, load);
}

static void gather(Gatherer *gatherer, const Gathering *gathering) {
    IrModule *module = gatherer->optimizer->module;
    Arena *scratch = gatherer->optimizer->scratch;
    IrBuilder builder = ir_builder_before(module, gatherer->function, gathering->loads.items[0]);
    builder.flags = gathering->chain->flags & IR_NON_UNIFORM;
    IrValue *pointer = ir_operand(gathering->chain, 0);
    if (gathering->length > 1)
        pointer = ir_build(&builder, IR_CHAIN, ir_pointer_type(module, pointer->type->storage, gathering->type),
                           ir_operand_values(scratch, gathering->chain), gathering->length);
    IrValue *whole = ir_build_load(&builder, pointer);
    FOR_EACH(load, gathering->loads) {
        IrValue *chain = ir_operand(*load, 0);
        uint32_t count = chain->operand_count - gathering->length, *literals = ARENA_ARRAY(scratch, uint32_t, count);
        for (uint32_t step = 0; step < count; step++)
            literals[step] = (uint32_t)ir_operand(chain, gathering->length + step)->bits;
        builder = ir_builder_before(module, gatherer->function, *load);
        ir_replace(*load, ir_build_with_literals(&builder, IR_EXTRACT, (*load)->type, &whole, 1, literals, count));
        if (chain->use_count == 0)
            ir_remove(chain);
    }
}

static void end_run(Gatherer *gatherer) {
    FOR_EACH(item, gatherer->gatherings) {
        const Gathering *gathering = *item;
        bool is_complete = gathering->members == UINT64_MAX >> (MOST_MEMBERS - gathering->type->count);
        if (is_complete && (gathering->length == 1 || gathering->loads.count > 1) &&
            bytes_of(gathering->type) <= MOST_BYTES) {
            gather(gatherer, gathering);
            gatherer->has_changed = true;
        }
    }
    gatherer->index = (Map){0};
    gatherer->gatherings.count = 0;
}

// The ways in which a region may be left other than at its end.
enum { LEAVES_BY_BREAK = 1, LEAVES_BY_CONTINUE = 2, LEAVES_FUNCTION = 4 };

static uint32_t way_out(const IrValue *exit) {
    if (exit->op == IR_BREAK || exit->op == IR_CONTINUE)
        return exit->op == IR_BREAK ? LEAVES_BY_BREAK : LEAVES_BY_CONTINUE;
    return ir_exit_target(exit) == NULL ? LEAVES_FUNCTION : 0;
}

static uint32_t gather_in_region(Gatherer *outer, IrRegion *region) {
    Gatherer gatherer = {.optimizer = outer->optimizer, .function = outer->function};
    uint32_t all_ways_out = way_out(region->last);
    IR_FOR_EACH(instruction, region) {
        if (instruction->op == IR_LOAD)
            note_load(&gatherer, instruction);
        if (!ir_has_trait(instruction, IR_HAS_REGIONS))
            continue;
        uint32_t ways_out = 0;
        FOR_EACH(inner, instruction->control->regions)
            ways_out |= gather_in_region(&gatherer, *inner);
        if (instruction->op != IR_IF)
            ways_out &= instruction->op == IR_LOOP ? LEAVES_FUNCTION : LEAVES_FUNCTION | LEAVES_BY_CONTINUE;
        if (ways_out != 0)
            end_run(&gatherer);
        all_ways_out |= ways_out;
    }
    end_run(&gatherer);
    outer->has_changed |= gatherer.has_changed;
    return all_ways_out;
}

bool gather_loads(Optimizer *optimizer, IrFunction *function) {
    Gatherer gatherer = {.optimizer = optimizer, .function = function};
    gather_in_region(&gatherer, function->body);
    return gatherer.has_changed;
}
