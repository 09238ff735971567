// The mathematical intrinsics that are not one instruction.
#include "sema/lower/builtins/operation.h"

static bool is_unsigned(ScalarKind scalar) {
    return !is_float_scalar(scalar) && !scalar_infos[scalar].is_signed;
}

IrValue *expand_abs(Operation *operation) {
    return is_unsigned(operation->scalar) ? input(operation, 0) : expand_instruction(operation);
}

IrValue *expand_sign(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *value = input(operation, 0);
    IrValue *sign = is_unsigned(operation->scalar) ? combine_with_bits(lowering, IR_UNSIGNED_MIN, value, 1)
                                                   : apply(lowering, operation->op, value);
    return convert_value(lowering, sign, operation->operands[0].type, operation->type);
}

// `detail` is the form that need not prefer a number to a NaN.
IrValue *expand_min_or_max(Operation *operation) {
    if (is_float_scalar(operation->scalar) && operation->lowering->options->finite_math_only)
        operation->op = (IrOp)operation->builtin->detail;
    return expand_instruction(operation);
}

static IrOp float_clamp(const Operation *operation) {
    return operation->lowering->options->dialect.clamps_nan_away ? IR_NUMBER_CLAMP : IR_FLOAT_CLAMP;
}

IrValue *expand_clamp(Operation *operation) {
    if (is_float_scalar(operation->scalar))
        operation->op = float_clamp(operation);
    return expand_instruction(operation);
}

IrValue *expand_saturate(Operation *operation) {
    const IrType *type = operation->result_type;
    IrValue *zero = ir_constant_zero(operation->module, type);
    IrValue *one = ir_constant_float(operation->module, type, 1);
    return IR_BUILD(operation->builder, float_clamp(operation), type, input(operation, 0), zero, one);
}

IrValue *expand_reciprocal(Operation *operation) {
    IrValue *one = ir_constant_float(operation->module, operation->result_type, 1);
    return combine(operation->lowering, IR_FLOAT_DIV, one, input(operation, 0));
}

IrValue *expand_log10(Operation *operation) {
    const double log10_of_2 = 0.30102999566398120;
    IrValue *binary = apply(operation->lowering, IR_LOG2, input(operation, 0));
    return combine_with_real(operation->lowering, IR_FLOAT_MUL, binary, log10_of_2);
}

// HLSL's exponent is a float, which GLSL's Ldexp does not take.
IrValue *expand_ldexp(Operation *operation) {
    IrValue *scale = apply(operation->lowering, IR_EXP2, input(operation, 1));
    return combine(operation->lowering, IR_FLOAT_MUL, input(operation, 0), scale);
}

IrValue *expand_mad(Operation *operation) {
    if (is_float_scalar(operation->scalar))
        return expand_instruction(operation);
    IrValue *product = combine(operation->lowering, IR_INT_MUL, input(operation, 0), input(operation, 1));
    return combine(operation->lowering, IR_INT_ADD, product, input(operation, 2));
}

IrValue *expand_sincos(Operation *operation) {
    operation->operands[1].value = apply(operation->lowering, IR_SIN, input(operation, 0));
    operation->operands[2].value = apply(operation->lowering, IR_COS, input(operation, 0));
    return NULL;
}

// Gives the fraction, and leaves the other part in the output.
static IrValue *split_float(Operation *operation, IrOp op, const IrType *other_type) {
    const IrType *type = ir_struct_type(operation->module, (const IrType *[]){operation->result_type, other_type}, 2);
    IrValue *parts = IR_BUILD(operation->builder, op, type, input(operation, 0));
    operation->operands[1].value = ir_build_extract(operation->builder, parts, 1);
    return ir_build_extract(operation->builder, parts, 0);
}

IrValue *expand_modf(Operation *operation) {
    return split_float(operation, IR_MODF, operation->result_type);
}

IrValue *expand_frexp(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *fraction = split_float(operation, IR_FREXP, words_type(lowering, ir_lane_count(operation->result_type)));
    Operand *exponent = &operation->operands[1];
    exponent->value = IR_BUILD(operation->builder, IR_SIGNED_TO_FLOAT, operation->result_type, exponent->value);
    return fraction;
}

IrValue *expand_is_finite(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *is_nan = compare(lowering, IR_IS_NAN, input(operation, 0), NULL);
    IrValue *is_infinite = compare(lowering, IR_IS_INF, input(operation, 0), NULL);
    return apply(lowering, IR_LOGICAL_NOT, combine(lowering, IR_LOGICAL_OR, is_nan, is_infinite));
}

// The exponent's bits are neither all clear nor all set.
IrValue *expand_is_normal(Operation *operation) {
    Lowering *lowering = operation->lowering;
    uint32_t width = scalar_infos[operation->scalar].width;
    uint32_t mask = width == 16 ? 0x7C00 : 0x7F800000;
    IrValue *bits = convert_lanes(lowering, IR_BITCAST, input(operation, 0), ir_int_type(operation->module, width));
    IrValue *exponent = combine_with_bits(lowering, IR_BIT_AND, bits, mask);
    IrValue *has_any = compare(lowering, IR_INT_NOT_EQUAL, exponent, ir_constant_zero(operation->module, bits->type));
    IrValue *lacks_any = compare(lowering, IR_INT_NOT_EQUAL, exponent, ir_operand(exponent, 1));
    return combine(lowering, IR_LOGICAL_AND, has_any, lacks_any);
}

IrValue *expand_lit(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *light = input(operation, 0), *halfway = input(operation, 1);
    IrValue *zero = ir_constant_zero(operation->module, light->type);
    IrValue *one = ir_constant_float(operation->module, light->type, 1);
    IrValue *diffuse = combine(lowering, IR_FLOAT_MAX, light, zero);
    IrValue *is_dark = compare(lowering, IR_FLOAT_LESS, combine(lowering, IR_FLOAT_MIN, light, halfway), zero);
    IrValue *shine = combine(lowering, IR_POW, halfway, input(operation, 2));
    IrValue *specular = IR_BUILD(operation->builder, IR_SELECT, light->type, is_dark, zero, shine);
    return ir_build_construct(operation->builder, operation->result_type, (IrValue *[]){one, diffuse, specular, one},
                              4);
}

IrValue *expand_dst(Operation *operation) {
    Lowering *lowering = operation->lowering;
    const IrType *scalar = operation->result_type->element;
    IrValue *lanes[4];
    lanes[0] = is_float_scalar(operation->scalar) ? ir_constant_float(operation->module, scalar, 1)
                                                  : ir_constant_bits(operation->module, scalar, 1);
    lanes[1] = lane_of(lowering, combine(lowering, operation->op, input(operation, 0), input(operation, 1)), 1);
    lanes[2] = lane_of(lowering, input(operation, 0), 2);
    lanes[3] = lane_of(lowering, input(operation, 1), 3);
    return ir_build_construct(operation->builder, operation->result_type, lanes, 4);
}

IrValue *expand_colour_to_bytes(Operation *operation) {
    const double scale = 255.002; // a little over 255, so that truncation undoes a division by 255
    IrValue *colour = ir_build_swizzle(operation->builder, input(operation, 0), (const uint32_t[]){2, 1, 0, 3}, 4);
    IrValue *factor = ir_constant_float(operation->module, colour->type->element, scale);
    IrValue *scaled = combine(operation->lowering, IR_VECTOR_TIMES_SCALAR, colour, factor);
    return IR_BUILD(operation->builder, IR_FLOAT_TO_SIGNED, operation->result_type, scaled);
}
