// What all built-ins have in common: their operands are lowered, matrices are taken apart, and outputs are stored.
#include "sema/lower/builtins/operation.h"

#include "sema/lower/interface/interface.h"

static IrValue *(*const expansions[])(Operation *) = {
#define EXPANSION(enumerator, function) function,
#include "sema/builtins/expansions.def"
#undef EXPANSION
};

static const char *const stage_names[STAGE_COUNT] = {
    "a pixel",       "a vertex",  "a geometry",       "a hull",          "a domain",
    "a compute",     "a library", "a ray generation", "an intersection", "an any-hit",
    "a closest-hit", "a miss",    "a callable",       "a mesh",          "an amplification",
};

BuiltinLowering *builtin_state(Lowering *lowering) {
    if (lowering->builtins == NULL)
        lowering->builtins = ARENA_NEW(lowering->arena, BuiltinLowering);
    return lowering->builtins;
}

Operand *find_operand(const Operation *operation, Slot slot) {
    for (uint32_t index = 0; index < operation->count; index++) {
        if (operation->operands[index].slot == slot)
            return &operation->operands[index];
    }
    return NULL;
}

IrValue *fail_operation(Operation *operation, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(operation->lowering->arena, format, arguments);
    va_end(arguments);
    report_error(operation->lowering->context, operation->location, "%s", message);
    return operation->type->kind == TYPE_VOID ? NULL : ir_undefined(operation->module, operation->result_type);
}

IrValue *fail_in_stage(Operation *operation) {
    return fail_operation(operation, "'%s' cannot be used in %s shader", operation->builtin->name,
                          stage_names[operation->lowering->stage]);
}

IrValue *expand_instruction(Operation *operation) {
    IrValue *operands[MOST_SLOTS + 1] = {operation->object};
    uint32_t count = operation->object != NULL;
    for (uint32_t index = 0; index < operation->count; index++)
        operands[count++] = input(operation, index);
    return ir_build(operation->builder, operation->op, operation->result_type, operands, count);
}

// A heap, which has no object, stands as zero.
IrValue *expand_operand(Operation *operation) {
    return operation->object != NULL ? operation->object : word_constant(operation->lowering, 0);
}

IrValue *expand_refusal(Operation *operation) {
    return fail_operation(operation, "'%s' cannot be used: %s", operation->builtin->name, operation->builtin->refusal);
}

static bool has_shared_shape(Slot slot) {
    return slot_infos[slot].shape == SHAPE_SHARED;
}

static bool must_split(const Operation *operation) {
    if (operation->count == 0 || !has_shared_shape(operation->operands[0].slot) || (operation->builtin->traits & WHOLE))
        return false;
    const Type *shape = operation->operands[0].type;
    return has_parts(shape) || ((operation->builtin->traits & BY_LANE) && shape->leaf_count > 1);
}

// A row of a matrix, or a lane of a vector.
static const Type *part_type(const Type *whole) {
    return has_rows(whole) ? indexed_type(whole) : scalar_type(whole->scalar);
}

static IrValue *expand(Operation *operation);

// Gives the part of the result, and leaves the parts of the outputs in `outputs`.
static IrValue *expand_part(const Operation *whole, uint32_t index, IrValue **const *outputs) {
    Operand operands[MOST_SLOTS];
    Operation part = *whole;
    part.operands = operands;
    if (whole->type->kind != TYPE_VOID) {
        part.type = part_type(whole->type);
        part.result_type = whole->result_type->element;
    }
    for (uint32_t place = 0; place < whole->count; place++) {
        Operand *operand = &operands[place];
        *operand = whole->operands[place];
        if (!has_shared_shape(operand->slot))
            continue;
        operand->type = part_type(operand->type);
        if (!slot_has(operand->slot, SLOT_OUTPUT))
            operand->value = ir_build_extract(whole->builder, operand->value, index);
    }
    IrValue *result = expand(&part);
    for (uint32_t place = 0; place < whole->count; place++)
        outputs[place][index] = operands[place].value;
    return result;
}

static IrValue *expand_in_parts(Operation *operation) {
    uint32_t count = input(operation, 0)->type->count;
    IrValue **results = ARENA_ARRAY(operation->lowering->arena, IrValue *, count), **outputs[MOST_SLOTS];
    for (uint32_t place = 0; place < operation->count; place++)
        outputs[place] = ARENA_ARRAY(operation->lowering->arena, IrValue *, count);
    for (uint32_t index = 0; index < count; index++)
        results[index] = expand_part(operation, index, outputs);
    for (uint32_t place = 0; place < operation->count; place++) {
        Operand *output = &operation->operands[place];
        if (slot_has(output->slot, SLOT_OUTPUT))
            output->value = ir_build_construct(operation->builder, lower_type(operation->lowering, output->type),
                                               outputs[place], count);
    }
    if (operation->type->kind == TYPE_VOID)
        return NULL;
    return ir_build_construct(operation->builder, operation->result_type, results, count);
}

static IrValue *expand(Operation *operation) {
    return must_split(operation) ? expand_in_parts(operation) : expansions[operation->builtin->expansion](operation);
}

static void lower_object(Operation *operation, const Expression *object) {
    Lowering *lowering = operation->lowering;
    operation->object_type = object->type;
    if (is_object(object->type, OBJECT_RAY_QUERY))
        operation->object = lower_place(lowering, object).value;
    else if (is_in_family(object->type, FAMILIES_STRUCTURED))
        operation->object = load_in_own_order(lowering, lower_place(lowering, object));
    else
        operation->object = lower_value(lowering, object);
}

static void lower_operand(Operation *operation, Slot slot, const Expression *argument) {
    Operand *operand = &operation->operands[operation->count++];
    *operand = (Operand){.slot = slot, .type = argument->type};
    if (slot_has(slot, SLOT_OUTPUT | SLOT_PLACE))
        operand->place = lower_place(operation->lowering, argument);
    else if (argument->kind == EXPRESSION_STRING)
        operand->value = ir_string(operation->module, argument->string);
    else
        operand->value = lower_value(operation->lowering, argument);

    bool is_deduced = slot_infos[slot].scalar == SCALAR_DEDUCED;
    if (slot_has(slot, SLOT_OUTPUT)) {
        ScalarKind scalar = is_deduced ? operation->scalar : slot_infos[slot].scalar;
        operand->type = has_shared_shape(slot) ? with_scalar(operation->operands[0].type, scalar) : scalar_type(scalar);
    } else if (is_deduced) {
        operation->scalar = argument->type->scalar;
    }
}

static void lower_operands(Operation *operation, const Expression *call) {
    uint32_t first = call->builtin->families != 0;
    if (first > 0)
        lower_object(operation, call->operands[0]);
    SlotList slots = list_slots(call->builtin, operation->object_type);
    operation->operands = ARENA_ARRAY(operation->lowering->arena, Operand, call->operand_count - first);
    for (uint32_t index = first; index < call->operand_count; index++)
        lower_operand(operation, slot_at(&slots, index - first), call->operands[index]);
}

static void store_outputs(const Operation *operation) {
    Lowering *lowering = operation->lowering;
    for (const Operand *output = operation->operands; output < operation->operands + operation->count; output++) {
        // The value is missing after an error.
        if (slot_has(output->slot, SLOT_OUTPUT) && output->value != NULL)
            store_place(lowering, output->place,
                        convert_value(lowering, output->value, output->type, output->place.type));
    }
}

// These are judged here and not by the checker, because a function that no entry point reaches may break them.
static bool meets_requirements(Operation *operation) {
    const Builtin *builtin = operation->builtin;
    const Lowering *lowering = operation->lowering;
    if ((builtin->traits & IN_WAVE) && lowering->options->spirv_version < SPIRV_VERSION(1, 3)) {
        fail_operation(operation, "'%s' needs Vulkan 1.1; pass -fspv-target-env=vulkan1.1", builtin->name);
        return false;
    }
    if (lowering->entry == NULL)
        return true;
    if (builtin->stages != 0 && !(builtin->stages & 1 << lowering->stage)) {
        fail_in_stage(operation);
        return false;
    }
    if (builtin->traits & DERIVES)
        group_into_quads(operation);
    if (operation->object_type != NULL && operation->object_type->kind == TYPE_OBJECT &&
        object_infos[operation->object_type->object].is_ordered)
        order_pixels(operation);
    return true;
}

Place lower_builtin(Lowering *lowering, const Expression *call) {
    Operation operation = {.lowering = lowering,
                           .builder = &lowering->builder,
                           .module = lowering->module,
                           .builtin = call->builtin,
                           .location = call->location,
                           .scalar = SCALAR_FLOAT,
                           .type = call->type,
                           .result_type = lower_type(lowering, call->type)};
    // As under DXC, the group meets before the arguments are read, which often come from groupshared memory.
    if (call->builtin->expansion == EXPAND_DISPATCH_MESH)
        build_barrier(lowering, GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC);
    lower_operands(&operation, call);
    operation.op = builtin_op(call->builtin, operation.scalar);
    bool is_void = call->type->kind == TYPE_VOID;
    if (!meets_requirements(&operation))
        return value_place(call->type, is_void ? NULL : ir_undefined(lowering->module, operation.result_type));

    IrValue *result = expand(&operation);
    store_outputs(&operation);
    if (call->builtin->expansion == EXPAND_TEXEL)
        return (Place){.kind = PLACE_TEXEL,
                       .type = call->type,
                       .value = operation.object,
                       .index = result,
                       .image_type = operation.object_type};
    if (call->builtin->traits & POINTS)
        return pointer_place(call->type, result);
    return value_place(call->type, is_void ? NULL : result);
}

const IrType *lower_object_type(Lowering *lowering, const Type *type) {
    IrModule *module = lowering->module;
    if (is_in_family(type, FAMILIES_IMAGE | FAMILY_FEEDBACK))
        return lower_image_type(lowering, type);
    if (is_in_family(type, FAMILIES_BUFFER))
        return buffer_pointer_type(lowering, type);
    if (is_dropped_sampler(lowering->options, type))
        return ir_int_type(module, 32);
    switch (type->object) {
    case OBJECT_SAMPLER:
    case OBJECT_COMPARISON_SAMPLER: return ir_intern_type(module, &(IrType){.kind = IR_TYPE_SAMPLER});
    case OBJECT_ACCELERATION_STRUCTURE:
        return ir_intern_type(module, &(IrType){.kind = IR_TYPE_ACCELERATION_STRUCTURE});
    case OBJECT_RAY_QUERY: return ir_intern_type(module, &(IrType){.kind = IR_TYPE_RAY_QUERY});
    case OBJECT_BUFFER_POINTER: return lower_pointer_type(lowering, type);
    case OBJECT_SPIRV_TYPE:
    case OBJECT_SPIRV_OPAQUE_TYPE:
    case OBJECT_SPIRV_DEFINED_TYPE: return lower_spirv_type(lowering, type);
    case OBJECT_IMAGE_SLICES:
    case OBJECT_SPIRV_RESULT_ID: return lower_type(lowering, type->element);
    default: // a stream's number, an entry's index, or a stand-in for what has no value
        return ir_int_type(module, 32);
    }
}
