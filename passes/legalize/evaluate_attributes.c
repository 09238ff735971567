// Attribute evaluation names a pixel shader's input, but HLSL hands it a value. These steps close the gap that
// remains once loads have been forwarded.
#include "passes/edit/chains.h"
#include "passes/legalize/legality.h"

enum { TRIANGLE_VERTICES = 3, MOST_PARTS = 4 };

static bool only_rearranges(const IrValue *value) {
    switch (value->op) {
    case IR_SHUFFLE:
    case IR_CONSTRUCT:
    case IR_EXTRACT:
    case IR_BITCAST:
    case IR_FLOAT_RESIZE:
    case IR_INT_NOT_EQUAL: // a bool arrives as an integer
        for (uint32_t index = 0; index < value->operand_count; index++) {
            if (ir_operand(value, index)->type->kind > IR_TYPE_VECTOR)
                return false;
        }
        return value->operand_count <= MOST_PARTS;
    default: return false;
    }
}

static IrValue *evaluate_part(IrBuilder *builder, const IrValue *evaluation, IrValue *part) {
    if (ir_is_constant(part))
        return part;
    const IrType *pointer = ir_pointer_type(builder->module, SpvStorageClassInput, part->type);
    IrValue *operands[] = {IR_BUILD(builder, IR_INPUT_OF, pointer, part),
                           ir_operand(evaluation, evaluation->operand_count - 1)};
    return ir_build(builder, evaluation->op, part->type, operands, evaluation->operand_count);
}

// evaluate(input.yx)  =>  evaluate(input).yx
bool evaluate_before_rearranging(Optimizer *optimizer, IrFunction *function, IrValue *input_of) {
    IrValue *value = ir_operand(input_of, 0);
    if (!only_rearranges(value) || input_of->uses == NULL)
        return false;
    while (input_of->uses != NULL) {
        IrValue *evaluation = input_of->uses->user, *parts[MOST_PARTS];
        IrBuilder builder = ir_builder_before(optimizer->module, function, evaluation);
        for (uint32_t index = 0; index < value->operand_count; index++) {
            bool repeats = index > 0 && ir_operand(value, index) == ir_operand(value, index - 1);
            parts[index] = repeats ? parts[index - 1] : evaluate_part(&builder, evaluation, ir_operand(value, index));
        }
        ir_replace(evaluation, ir_build_with_literals(&builder, value->op, value->type, parts, value->operand_count,
                                                      value->literals, value->literal_count));
    }
    ir_remove(input_of);
    return true;
}

// SPIR-V interpolates only 32-bit floats. Integers and doubles are flat, so each place has the same value.
void fit_interpolation(Optimizer *optimizer, IrFunction *function, IrValue *evaluation) {
    const IrType *scalar = ir_scalar_type(evaluation->type);
    if (evaluation->op == IR_INPUT_AT_VERTEX || (scalar->kind == IR_TYPE_FLOAT && scalar->width == 32))
        return;
    if (scalar->kind == IR_TYPE_FLOAT && scalar->width == 16)
        report_error(optimizer->context, evaluation->location,
                     "Vulkan cannot evaluate a 16-bit input; declare it as 'float'");
    IrBuilder builder = ir_builder_before(optimizer->module, function, evaluation);
    ir_replace(evaluation, ir_build_load(&builder, ir_operand(evaluation, 0)));
}

static bool is_decorated(const IrValue *global, SpvDecoration kind) {
    return ir_find_decoration(&global->global->decorations, kind) != NULL;
}

static void make_per_vertex(Optimizer *optimizer, const IrValue *access) {
    IrModule *module = optimizer->module;
    IrValue *input = chain_base(ir_operand(access, 0));
    if (input->op != IR_GLOBAL || is_decorated(input, SpvDecorationPerVertexKHR))
        return;
    if (!is_decorated(input, SpvDecorationFlat) || is_decorated(input, SpvDecorationBuiltIn))
        report_error(optimizer->context, access->location,
                     "only a 'nointerpolation' input without a system value can be read at a vertex");
    ir_decorate(module, &input->global->decorations, SpvDecorationPerVertexKHR);
    input->type =
        ir_pointer_type(module, SpvStorageClassInput, ir_array_type(module, input->type->element, TRIANGLE_VERTICES));
}

// A plain read of such an input gets the first vertex, which is the provoking one.
static void choose_vertex(Optimizer *optimizer, IrFunction *function, IrValue *access) {
    IrValue *pointer = ir_operand(access, 0), *input = chain_base(pointer);
    if (input->op != IR_GLOBAL || !is_decorated(input, SpvDecorationPerVertexKHR))
        return;
    IrBuilder builder = ir_builder_before(optimizer->module, function, access);
    IrValue *vertex = access->op == IR_INPUT_AT_VERTEX ? ir_operand(access, 1) : ir_constant_int32(builder.module, 0);
    IrValue *element = ir_build_chain(&builder, input, vertex);
    for (uint32_t step = 1; pointer != input && step < pointer->operand_count; step++) {
        IrValue *shorter = element;
        element = ir_build_chain(&builder, shorter, ir_operand(pointer, step));
        ir_remove(shorter);
    }
    ir_replace(access, ir_build_load(&builder, element));
    if (pointer != input && pointer->use_count == 0)
        ir_remove(pointer);
}

static bool reads_input(const IrValue *instruction) {
    IrOp op = instruction->op;
    return op == IR_LOAD || op == IR_INPUT_AT_VERTEX ||
           (op >= IR_INTERPOLATE_AT_CENTROID && op <= IR_INTERPOLATE_AT_OFFSET);
}

// An input that is read at a vertex becomes an array with an element for each.
bool read_inputs_at_vertices(Optimizer *optimizer) {
    IrModule *module = optimizer->module;
    bool has_pixels = false, has_changed = false;
    FOR_EACH(entry, module->entry_points)
        has_pixels |= (*entry)->model == SpvExecutionModelFragment;
    for (uint32_t index = 0; has_pixels && index < module->functions.count; index++) {
        IR_FOR_EACH_INSTRUCTION(instruction, module->functions.items[index]->body) {
            if (instruction->op == IR_INPUT_AT_VERTEX) {
                make_per_vertex(optimizer, instruction);
                has_changed = true;
            }
        }
    }
    for (uint32_t index = 0; has_changed && index < module->functions.count; index++) {
        IrFunction *function = module->functions.items[index];
        IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
            if (reads_input(instruction))
                choose_vertex(optimizer, function, instruction);
        }
    }
    return has_changed;
}
