// Creates instructions. The typed helpers fold what is trivial, so that later passes have less to walk.
#include "ssa/builder.h"

#include "ssa/debug.h"

enum { MOST_LANES = 4, MOST_STEPS_BACK = 16 };

IrBuilder ir_builder_at_end(IrModule *module, IrFunction *function, IrRegion *region) {
    return (IrBuilder){.module = module, .function = function, .region = region};
}

IrBuilder ir_builder_before(IrModule *module, IrFunction *function, IrValue *instruction) {
    return (IrBuilder){.module = module,
                       .function = function,
                       .region = instruction->region,
                       .before = instruction,
                       .location = instruction->location,
                       .flags = instruction->flags,
                       .site = module->debug != NULL ? ir_find_note(module->debug, instruction).site : NULL};
}

IrValue *ir_build(IrBuilder *builder, IrOp op, const IrType *type, IrValue *const *operands, uint32_t count) {
    IrModule *module = builder->module;
    IrRegion *region = builder->region;
    ir_count_growth(module, 0, builder->location);
    IrValue *instruction = ir_create_value(module, op, type != NULL ? type : module->void_type, operands, count);
    instruction->location = builder->location;
    instruction->flags = builder->flags;
    if (builder->site != NULL)
        ir_note(module->debug, instruction)->site = builder->site;
    instruction->region = region;
    instruction->next = builder->before;
    instruction->previous = builder->before != NULL ? builder->before->previous : region->last;
    *(instruction->previous != NULL ? &instruction->previous->next : &region->first) = instruction;
    *(instruction->next != NULL ? &instruction->next->previous : &region->last) = instruction;
    if (ir_has_trait(instruction, IR_HAS_REGIONS)) {
        instruction->control = ARENA_NEW(module->code_arena, IrControl);
        instruction->control->results.owner = instruction;
        region->knows_controls = false;
    }
    return instruction;
}

IrValue *ir_build_with_literals(IrBuilder *builder, IrOp op, const IrType *type, IrValue *const *operands,
                                uint32_t count, const uint32_t *literals, uint32_t literal_count) {
    IrValue *instruction = ir_build(builder, op, type, operands, count);
    instruction->literal_count = literal_count;
    if (literal_count > 0)
        instruction->literals = arena_copy(builder->module->arena, literals, literal_count * sizeof *literals);
    return instruction;
}

IrValue *ir_build_variable(IrBuilder *builder, const IrType *type, const char *name) {
    IrBuilder at_start = *builder;
    at_start.region = builder->function->body;
    at_start.before = at_start.region->first;
    at_start.site = NULL;
    const IrType *pointer = ir_pointer_type(builder->module, SpvStorageClassFunction, type);
    IrValue *variable = ir_build(&at_start, IR_VARIABLE, pointer, NULL, 0);
    variable->text = name;
    return variable;
}

IrValue *ir_build_load(IrBuilder *builder, IrValue *pointer) {
    return IR_BUILD(builder, IR_LOAD, pointer->type->element->value, pointer);
}

void ir_build_store(IrBuilder *builder, IrValue *pointer, IrValue *value) {
    IR_BUILD(builder, IR_STORE, NULL, pointer, value);
}

IrValue *ir_build_chain(IrBuilder *builder, IrValue *pointer, IrValue *index) {
    const IrType *part = ir_part_type(pointer->type->element, (uint32_t)index->bits);
    const IrType *type = ir_pointer_type(builder->module, pointer->type->storage, part);
    if (pointer->op != IR_CHAIN)
        return IR_BUILD(builder, IR_CHAIN, type, pointer, index);
    uint32_t count = pointer->operand_count + 1;
    IrValue *few[8];
    IrValue **operands = count <= COUNT_OF(few) ? few : ARENA_ARRAY(builder->module->arena, IrValue *, count);
    for (uint32_t step = 0; step < count - 1; step++)
        operands[step] = ir_operand(pointer, step);
    operands[count - 1] = index;
    IrValue *chain = ir_build(builder, IR_CHAIN, type, operands, count);
    chain->flags |= pointer->flags & IR_NON_UNIFORM;
    return chain;
}

// The operand of a construct or a shuffle that holds a lane. `*lane` becomes the lane's place in that operand.
static IrValue *operand_with_lane(const IrValue *instruction, uint32_t *lane) {
    for (uint32_t index = 0;; index++) {
        IrValue *operand = ir_operand(instruction, index);
        if (*lane < ir_lane_count(operand->type))
            return operand;
        *lane -= ir_lane_count(operand->type);
    }
}

IrValue *ir_build_extract(IrBuilder *builder, IrValue *composite, uint32_t index) {
    for (uint32_t step = 0; step < MOST_STEPS_BACK; step++) {
        if (ir_is_constant(composite))
            return ir_constant_part(builder->module, composite, index);
        if (composite->op == IR_CONSTRUCT && composite->operand_count == composite->type->count)
            return ir_operand(composite, index);
        if (composite->op == IR_CONSTRUCT) {
            composite = operand_with_lane(composite, &index);
            if (composite->type->kind != IR_TYPE_VECTOR)
                return composite;
        } else if (composite->op == IR_SHUFFLE && composite->literals[index] != UINT32_MAX) {
            index = composite->literals[index];
            composite = operand_with_lane(composite, &index);
        } else if (composite->op == IR_INSERT && composite->literals[0] != index) {
            composite = ir_operand(composite, 1);
        } else if (composite->op == IR_INSERT && composite->literal_count == 1) {
            return ir_operand(composite, 0);
        } else {
            break;
        }
    }
    return ir_build_with_literals(builder, IR_EXTRACT, ir_part_type(composite->type, index), &composite, 1, &index, 1);
}

IrValue *ir_build_insert(IrBuilder *builder, IrValue *composite, uint32_t index, IrValue *part) {
    const IrType *type = composite->type;
    if (!ir_is_constant(composite) || !ir_is_constant(part) || type->count > MOST_LANES)
        return ir_build_with_literals(builder, IR_INSERT, type, (IrValue *[]){part, composite}, 2, &index, 1);
    IrValue *parts[MOST_LANES];
    for (uint32_t other = 0; other < type->count; other++)
        parts[other] = other == index ? part : ir_constant_part(builder->module, composite, other);
    return ir_constant_composite(builder->module, type, parts);
}

IrValue *ir_build_construct(IrBuilder *builder, const IrType *type, IrValue *const *parts, uint32_t count) {
    if (count == 1 && (parts[0]->type == type || !ir_is_composite(type)))
        return parts[0];
    for (uint32_t index = 0; index < count; index++) {
        if (!ir_is_constant(parts[index]))
            return ir_build(builder, IR_CONSTRUCT, type, parts, count);
    }
    if (count == type->count)
        return ir_constant_composite(builder->module, type, parts);
    IrValue *lanes[MOST_LANES];
    uint32_t filled = 0;
    for (uint32_t index = 0; index < count; index++) {
        bool is_vector = parts[index]->type->kind == IR_TYPE_VECTOR;
        for (uint32_t lane = 0; lane < ir_lane_count(parts[index]->type); lane++)
            lanes[filled++] = is_vector ? ir_constant_part(builder->module, parts[index], lane) : parts[index];
    }
    return ir_constant_composite(builder->module, type, lanes);
}

IrValue *ir_build_with_holes(IrBuilder *builder, const IrType *type, IrValue *const *parts) {
    return ir_build(builder, IR_CONSTRUCT, type, parts, type->count);
}

IrValue *ir_build_splat(IrBuilder *builder, IrValue *scalar, uint32_t lanes) {
    IrValue *parts[MOST_LANES] = {scalar, scalar, scalar, scalar};
    return ir_build_construct(builder, ir_vector_type(builder->module, scalar->type, lanes), parts, lanes);
}

IrValue *ir_build_swizzle(IrBuilder *builder, IrValue *source, const uint32_t *lanes, uint32_t count) {
    if (source->type->kind != IR_TYPE_VECTOR)
        return ir_build_splat(builder, source, count);
    if (count == 1)
        return ir_build_extract(builder, source, lanes[0]);
    const IrType *type = ir_vector_type(builder->module, source->type->element, count);
    bool is_identity = type == source->type;
    for (uint32_t index = 0; index < count; index++)
        is_identity &= lanes[index] == index;
    if (is_identity)
        return source;
    if (ir_is_constant(source)) {
        IrValue *parts[MOST_LANES];
        for (uint32_t index = 0; index < count; index++)
            parts[index] = ir_constant_part(builder->module, source, lanes[index]);
        return ir_constant_composite(builder->module, type, parts);
    }
    return ir_build_with_literals(builder, IR_SHUFFLE, type, (IrValue *[]){source, source}, 2, lanes, count);
}

IrValue *ir_build_call(IrBuilder *builder, IrFunction *callee, IrValue *const *arguments) {
    IrValue *call = ir_build(builder, IR_CALL, callee->result_type, arguments, callee->parameters.count);
    call->callee = callee;
    return call;
}

static IrRegion *add_region(IrModule *module, IrValue *control) {
    IrRegion *region = ARENA_NEW(module->code_arena, IrRegion);
    region->parent = control;
    region->entry = (IrJoin){.owner = control, .region = region};
    LIST_PUSH(module->arena, control->control->regions, region);
    return region;
}

static IrValue *with_two_regions(IrModule *module, IrValue *control) {
    add_region(module, control);
    add_region(module, control);
    return control;
}

IrValue *ir_build_if(IrBuilder *builder, IrValue *condition) {
    return with_two_regions(builder->module, IR_BUILD(builder, IR_IF, NULL, condition));
}

IrValue *ir_build_loop(IrBuilder *builder) {
    return with_two_regions(builder->module, ir_build(builder, IR_LOOP, NULL, NULL, 0));
}

IrValue *ir_build_switch(IrBuilder *builder, IrValue *selector) {
    return IR_BUILD(builder, IR_SWITCH, NULL, selector);
}

IrRegion *ir_add_case(IrModule *module, IrValue *switch_instruction) {
    return add_region(module, switch_instruction);
}

IrValue *ir_add_phi(IrModule *module, IrJoin *join, const IrType *type) {
    IrValue *phi = ir_create_value(module, IR_PHI, type, NULL, 0);
    phi->join = join;
    phi->location = join->owner->location;
    LIST_PUSH(module->arena, join->phis, phi);
    return phi;
}
