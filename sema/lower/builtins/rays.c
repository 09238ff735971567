// Ray tracing pipelines and ray queries.
#include "sema/lower/builtins/operation.h"

enum { RAY_FIELDS = 4 }; // RayDesc's, which are in the order that SPIR-V wants

IrValue *hand_over(Lowering *lowering, SpvStorageClass storage, const char *name, IrValue *value) {
    BuiltinLowering *state = builtin_state(lowering);
    if (state->entry != lowering->entry) {
        state->entry = lowering->entry;
        state->ray_variables = (Map){0};
    }
    const IrType *pointer = ir_pointer_type(lowering->module, storage, value->type);
    void **variable = map_slot(&state->ray_variables, lowering->arena, pointer_key(pointer));
    if (*variable == NULL) {
        IrValue *address = ir_create_global(lowering->module, name, storage, value->type, NULL)->value;
        address->location = lowering->builder.location;
        *variable = address;
    }
    ir_build_store(&lowering->builder, *variable, value);
    return *variable;
}

// Lists the operands, with a ray as its fields. Gives their number.
static uint32_t list_operands(const Operation *operation, IrValue **list) {
    uint32_t count = 0;
    for (const Operand *operand = operation->operands; operand < operation->operands + operation->count; operand++) {
        for (uint32_t field = 0; operand->slot == RAY && field < RAY_FIELDS; field++)
            list[count++] = ir_build_extract(operation->builder, operand->value, field);
        if (operand->slot != RAY)
            list[count++] = operand->value;
    }
    return count;
}

static IrValue *call_with_payload(Operation *operation, IrOp op, SpvStorageClass storage, const char *name) {
    Lowering *lowering = operation->lowering;
    Operand *payload = find_operand(operation, PAYLOAD);
    payload->value = hand_over(lowering, storage, name, load_place(lowering, payload->place));
    IrValue *operands[MOST_SLOTS + RAY_FIELDS];
    uint32_t count = list_operands(operation, operands);
    ir_build(operation->builder, op, NULL, operands, count);
    store_place(lowering, payload->place, ir_build_load(operation->builder, payload->value));
    return NULL;
}

IrValue *expand_trace_ray(Operation *operation) {
    return call_with_payload(operation, IR_TRACE_RAY, SpvStorageClassRayPayloadKHR, "payload");
}

IrValue *expand_call_shader(Operation *operation) {
    return call_with_payload(operation, IR_CALL_SHADER, SpvStorageClassCallableDataKHR, "parameter");
}

IrValue *expand_report_hit(Operation *operation) {
    hand_over(operation->lowering, SpvStorageClassHitAttributeKHR, "attributes", input(operation, 2));
    return IR_BUILD(operation->builder, IR_REPORT_HIT, operation->result_type, input(operation, 0),
                    input(operation, 1));
}

IrValue *expand_new_query(Operation *operation) {
    return ir_build_variable(operation->builder, operation->result_type, NULL);
}

IrValue *expand_trace_inline(Operation *operation) {
    Operand *flags = &operation->operands[1];
    uint32_t fixed_flags = operation->object_type->length;
    if (fixed_flags != 0)
        flags->value = combine_with_bits(operation->lowering, IR_BIT_OR, flags->value, fixed_flags);
    IrValue *operands[MOST_SLOTS + RAY_FIELDS] = {operation->object};
    uint32_t count = 1 + list_operands(operation, operands + 1);
    return ir_build(operation->builder, IR_QUERY_INITIALIZE, NULL, operands, count);
}

IrValue *expand_intersection(Operation *operation) {
    const IrType *type = lower_type(operation->lowering, stored_transform_type(operation));
    IrValue *which = word_constant(operation->lowering, operation->builtin->detail);
    return orient_transform(operation, IR_BUILD(operation->builder, operation->op, type, operation->object, which));
}

IrValue *expand_non_opaque(Operation *operation) {
    IrValue *is_opaque =
        IR_BUILD(operation->builder, IR_QUERY_BOX_IS_OPAQUE, operation->result_type, operation->object);
    return apply(operation->lowering, IR_LOGICAL_NOT, is_opaque);
}
