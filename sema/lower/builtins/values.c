// Short ways to build the arithmetic that expansions are made of.
#include "sema/lower/builtins/operation.h"

const IrType *words_type(Lowering *lowering, uint32_t lanes) {
    return ir_vector_type(lowering->module, ir_int_type(lowering->module, 32), lanes);
}

IrValue *apply(Lowering *lowering, IrOp op, IrValue *operand) {
    return IR_BUILD(&lowering->builder, op, operand->type, operand);
}

IrValue *combine(Lowering *lowering, IrOp op, IrValue *left, IrValue *right) {
    return IR_BUILD(&lowering->builder, op, left->type, left, right);
}

IrValue *combine_with_bits(Lowering *lowering, IrOp op, IrValue *left, uint64_t right) {
    if (op == IR_INT_ADD && right == 0)
        return left;
    return combine(lowering, op, left, ir_constant_bits(lowering->module, left->type, right));
}

IrValue *combine_with_real(Lowering *lowering, IrOp op, IrValue *left, double right) {
    return combine(lowering, op, left, ir_constant_float(lowering->module, left->type, right));
}

IrValue *compare(Lowering *lowering, IrOp op, IrValue *left, IrValue *right) {
    const IrType *bools = ir_vector_type(lowering->module, ir_bool_type(lowering->module), ir_lane_count(left->type));
    return ir_build(&lowering->builder, op, bools, (IrValue *[]){left, right}, right != NULL ? 2 : 1);
}

IrValue *convert_lanes(Lowering *lowering, IrOp op, IrValue *value, const IrType *scalar) {
    const IrType *type = ir_vector_type(lowering->module, scalar, ir_lane_count(value->type));
    return type == value->type ? value : IR_BUILD(&lowering->builder, op, type, value);
}

IrValue *resize_integer(Lowering *lowering, IrValue *value, uint32_t width, bool is_signed) {
    IrOp op = is_signed ? IR_SIGNED_RESIZE : IR_UNSIGNED_RESIZE;
    return convert_lanes(lowering, op, value, ir_int_type(lowering->module, width));
}

IrValue *reinterpret(Lowering *lowering, IrValue *value, const IrType *type) {
    return type == value->type ? value : IR_BUILD(&lowering->builder, IR_BITCAST, type, value);
}

IrValue *lane_of(Lowering *lowering, IrValue *value, uint32_t lane) {
    return ir_is_composite(value->type) ? ir_build_extract(&lowering->builder, value, lane) : value;
}

IrValue *first_lanes(Lowering *lowering, IrValue *value, uint32_t count) {
    return ir_build_swizzle(&lowering->builder, value, (const uint32_t[]){0, 1, 2, 3}, count);
}

IrValue *reduce_lanes(Lowering *lowering, IrOp op, IrValue *value) {
    IrValue *result = lane_of(lowering, value, 0);
    for (uint32_t lane = 1; lane < ir_lane_count(value->type); lane++)
        result = combine(lowering, op, result, lane_of(lowering, value, lane));
    return result;
}

IrValue *word_vector(Lowering *lowering, const uint32_t words[4]) {
    IrValue *lanes[4];
    for (uint32_t lane = 0; lane < 4; lane++)
        lanes[lane] = word_constant(lowering, words[lane]);
    return ir_constant_composite(lowering->module, words_type(lowering, 4), lanes);
}
