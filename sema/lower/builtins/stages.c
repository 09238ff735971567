// Built-ins that speak to the stage that the shader runs in.
#include "sema/lower/builtins/operation.h"
#include "sema/lower/interface/interface.h"

IrValue *expand_input(Operation *operation) {
    SpvBuiltIn input = (SpvBuiltIn)operation->builtin->detail;
    return orient_transform(operation,
                            load_builtin_input(operation->lowering, input, stored_transform_type(operation)));
}

IrValue *expand_exit(Operation *operation) {
    lower_exit(operation->lowering, operation->op, NULL, 0);
    return NULL;
}

IrValue *expand_clip(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrBuilder *builder = operation->builder;
    IrValue *zero = ir_constant_zero(operation->module, input(operation, 0)->type);
    IrValue *negative = lower_binary(lowering, OPERATOR_LESS, operation->operands[0].type, input(operation, 0), zero);
    IrValue *branch = ir_build_if(builder, reduce_bools(lowering, IR_ANY, negative));
    ir_move_to_end(builder, ir_region(branch, IR_THEN));
    lower_discard(lowering);
    for (uint32_t arm = IR_THEN; arm <= IR_ELSE; arm++) {
        ir_move_to_end(builder, ir_region(branch, arm));
        if (!ir_is_closed(builder->region))
            ir_build(builder, IR_YIELD, NULL, NULL, 0);
    }
    ir_move_to_end(builder, branch->region);
    return NULL;
}

// Vulkan has derivatives of 32-bit floats only.
IrValue *expand_derivative(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *value =
        convert_lanes(lowering, IR_FLOAT_RESIZE, input(operation, 0), ir_float_type(operation->module, 32));
    value = apply(lowering, operation->op, value);
    return convert_lanes(lowering, IR_FLOAT_RESIZE, value, ir_scalar_type(operation->result_type));
}

bool has_derivatives(const Lowering *lowering) {
    Stage stage = lowering->stage;
    if (stage == STAGE_COMPUTE || stage == STAGE_MESH || stage == STAGE_AMPLIFICATION)
        return !lowering->options->dialect.only_pixels_derive;
    return stage == STAGE_PIXEL || stage == STAGE_LIBRARY;
}

// Outside pixel shaders, an execution mode says which threads make up a quad.
void group_into_quads(Operation *operation) {
    Lowering *lowering = operation->lowering;
    const Attribute *threads = find_attribute(&lowering->entry_function->attributes, "numthreads");
    if (lowering->stage == STAGE_PIXEL || !has_derivatives(lowering) || threads == NULL ||
        threads->arguments.count != 3)
        return;
    int64_t size[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        size[axis] = attribute_integer(lowering->context, threads, axis);
    if (size[0] % 4 == 0 && size[1] == 1 && size[2] == 1)
        ir_add_execution_mode(operation->module, lowering->entry, SpvExecutionModeDerivativeGroupLinearNV, NULL, 0);
    else if (size[0] % 2 == 0 && size[1] % 2 == 0)
        ir_add_execution_mode(operation->module, lowering->entry, SpvExecutionModeDerivativeGroupQuadsNV, NULL, 0);
    else if (!(operation->builtin->traits & IN_WAVE))
        fail_operation(operation, "'%s' needs quads of threads: 'numthreads' must be (4N, 1, 1), or even in X and Y",
                       operation->builtin->name);
}

// The low four bits of each lane count sixteenths of a pixel, from -8 to 7.
static IrValue *snapped_offset(Lowering *lowering, IrValue *sixteenths) {
    IrValue *on_top = combine_with_bits(lowering, IR_SHIFT_LEFT, sixteenths, 28);
    IrValue *offset = convert_lanes(lowering, IR_SIGNED_TO_FLOAT, on_top, ir_float_type(lowering->module, 32));
    return combine_with_real(lowering, IR_FLOAT_MUL, offset, 0x1p-32);
}

IrValue *expand_evaluate(Operation *operation) {
    IrValue *value = input(operation, 0);
    if (!is_float_scalar(operation->scalar) && operation->op != IR_INPUT_AT_VERTEX)
        return value; // integers are never interpolated
    const IrType *pointer = ir_pointer_type(operation->module, SpvStorageClassInput, value->type);
    operation->operands[0].value = IR_BUILD(operation->builder, IR_INPUT_OF, pointer, value);
    if (operation->op == IR_INTERPOLATE_AT_OFFSET)
        operation->operands[1].value = snapped_offset(operation->lowering, input(operation, 1));
    return expand_instruction(operation);
}

IrValue *expand_is_helper(Operation *operation) {
    if (operation->lowering->stage != STAGE_PIXEL)
        return ir_constant_bool(operation->module, false);
    return ir_build(operation->builder, IR_IS_HELPER, operation->result_type, NULL, 0);
}

IrValue *expand_append_vertex(Operation *operation) {
    append_to_stream(operation->lowering, operation->object_type, operation->object, input(operation, 0));
    return NULL;
}

IrValue *expand_restart_strip(Operation *operation) {
    restart_strip(operation->lowering, operation->object_type, operation->object);
    return NULL;
}

// Threads may disagree about a payload that they do not share. As in Direct3D, the first one's counts.
static IrValue *hand_over_payload(Lowering *lowering, Place payload) {
    IrValue *value = load_place(lowering, payload);
    bool is_shared =
        payload.kind == PLACE_POINTER && (payload.value->type->storage == SpvStorageClassWorkgroup ||
                                          payload.value->type->storage == SpvStorageClassTaskPayloadWorkgroupEXT);
    IrValue *test = NULL;
    if (!is_shared) {
        IrValue *thread = load_builtin_input(lowering, SpvBuiltInLocalInvocationIndex, scalar_type(SCALAR_UINT));
        test = begin_conditional(lowering, compare(lowering, IR_INT_EQUAL, thread, word_constant(lowering, 0)));
    }
    IrValue *pointer = hand_over(lowering, SpvStorageClassTaskPayloadWorkgroupEXT, "payload", value);
    if (test != NULL)
        end_conditional(lowering, test);
    return pointer;
}

IrValue *expand_dispatch_mesh(Operation *operation) {
    Lowering *lowering = operation->lowering;
    if (lowering->entry == NULL)
        return fail_operation(operation, "an exported function cannot call 'DispatchMesh'");
    Place payload = operation->operands[3].place;
    bool is_in_place = payload.kind == PLACE_POINTER && payload.value->op == IR_GLOBAL &&
                       payload.value->type->storage == SpvStorageClassTaskPayloadWorkgroupEXT;
    IrValue *pointer = is_in_place ? payload.value : hand_over_payload(lowering, payload);
    IrValue *operands[] = {input(operation, 0), input(operation, 1), input(operation, 2), pointer};
    lower_exit(lowering, IR_EMIT_MESH_TASKS, operands, COUNT_OF(operands));
    return NULL;
}

IrValue *expand_print(Operation *operation) {
    IrValue **operands = ARENA_ARRAY(operation->lowering->arena, IrValue *, operation->count);
    for (uint32_t index = 0; index < operation->count; index++)
        operands[index] = input(operation, index);
    return ir_build(operation->builder, IR_PRINT, NULL, operands, operation->count);
}
