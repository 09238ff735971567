// Attribute evaluation names a pixel shader's input, but HLSL hands it a value. These steps close the gap that
// remains once loads have been forwarded.
#include "passes/legalize/legality.h"

enum { MOST_PARTS = 4 };

static bool only_rearranges(const IrValue *value) {
    switch (value->op) {
    case IR_SHUFFLE:
    case IR_CONSTRUCT:
    case IR_EXTRACT:
    case IR_BITCAST:
    case IR_FLOAT_RESIZE:
    case IR_INT_NOT_EQUAL: // a bool arrives as an integer
        for (uint32_t index = 0; index < value->operand_count; index++) {
            if (!ir_has_lanes(ir_operand(value, index)->type))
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
