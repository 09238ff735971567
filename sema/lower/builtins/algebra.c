// Products and reductions of vectors and matrices.
#include "sema/lower/builtins/operation.h"

enum { MOST_ROWS = 4 };

IrValue *reduce_bools(Lowering *lowering, IrOp op, IrValue *bools) {
    if (bools->type->kind == IR_TYPE_ARRAY) {
        IrValue *rows = ir_build_extract(&lowering->builder, bools, 0);
        for (uint32_t row = 1; row < bools->type->count; row++)
            rows =
                combine(lowering, op == IR_ANY ? IR_LOGICAL_OR : IR_LOGICAL_AND, rows, lane_of(lowering, bools, row));
        bools = rows;
    }
    return bools->type->kind == IR_TYPE_VECTOR ? IR_BUILD(&lowering->builder, op, bools->type->element, bools) : bools;
}

IrValue *expand_any_or_all(Operation *operation) {
    return reduce_bools(operation->lowering, operation->op, input(operation, 0));
}

static IrValue *build_dot(Lowering *lowering, IrValue *left, IrValue *right) {
    const IrType *scalar = ir_scalar_type(left->type);
    if (scalar->kind != IR_TYPE_FLOAT)
        return reduce_lanes(lowering, IR_INT_ADD, combine(lowering, IR_INT_MUL, left, right));
    return IR_BUILD(&lowering->builder, left->type == scalar ? IR_FLOAT_MUL : IR_DOT, scalar, left, right);
}

static IrValue *build_long_dot(Lowering *lowering, const Type *type, IrValue *left, IrValue *right) {
    IrValue *products = lower_binary(lowering, OPERATOR_MULTIPLY, type, left, right);
    IrValue *sum = lane_of(lowering, products, 0);
    for (uint32_t lane = 1; lane < type->columns; lane++)
        sum = lower_binary(lowering, OPERATOR_ADD, indexed_type(type), sum, lane_of(lowering, products, lane));
    return sum;
}

IrValue *expand_dot(Operation *operation) {
    if (is_long_vector(operation->operands[0].type))
        return build_long_dot(operation->lowering, operation->operands[0].type, input(operation, 0),
                              input(operation, 1));
    return build_dot(operation->lowering, input(operation, 0), input(operation, 1));
}

IrValue *expand_dot2_add(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *products = combine(lowering, IR_FLOAT_MUL, input(operation, 0), input(operation, 1));
    products = convert_lanes(lowering, IR_FLOAT_RESIZE, products, operation->result_type);
    return combine(lowering, IR_FLOAT_ADD, reduce_lanes(lowering, IR_FLOAT_ADD, products), input(operation, 2));
}

static IrValue *scale(Lowering *lowering, IrValue *value, IrValue *factor) {
    if (factor->type->kind == IR_TYPE_FLOAT) {
        IrOp op = value->type->kind == IR_TYPE_MATRIX ? IR_MATRIX_TIMES_SCALAR : IR_VECTOR_TIMES_SCALAR;
        return combine(lowering, ir_is_composite(value->type) ? op : IR_FLOAT_MUL, value, factor);
    }
    if (value->type->kind != IR_TYPE_ARRAY)
        return combine(lowering, IR_INT_MUL, value,
                       ir_build_splat(&lowering->builder, factor, ir_lane_count(value->type)));
    IrValue *rows[MOST_ROWS];
    for (uint32_t row = 0; row < value->type->count; row++)
        rows[row] = scale(lowering, lane_of(lowering, value, row), factor);
    return ir_build_construct(&lowering->builder, value->type, rows, value->type->count);
}

// `row` has a lane for each row of `right`.
static IrValue *multiply_integer_row(Lowering *lowering, IrValue *row, IrValue *right) {
    if (!ir_is_composite(row->type))
        return scale(lowering, right, row);
    if (right->type->kind == IR_TYPE_VECTOR)
        return build_dot(lowering, row, right);
    IrValue *sum = NULL;
    for (uint32_t lane = 0; lane < row->type->count; lane++) {
        IrValue *factor = lane_of(lowering, row, lane);
        IrValue *term = scale(lowering, lane_of(lowering, right, lane), factor);
        sum = sum != NULL ? combine(lowering, IR_INT_ADD, sum, term) : term;
    }
    return sum;
}

static IrValue *multiply_integers(Operation *operation, uint32_t row_count) {
    Lowering *lowering = operation->lowering;
    IrValue *left = input(operation, 0), *rows[MOST_ROWS];
    for (uint32_t row = 0; row < row_count; row++)
        rows[row] =
            multiply_integer_row(lowering, row_count > 1 ? lane_of(lowering, left, row) : left, input(operation, 1));
    return ir_build_construct(operation->builder, operation->result_type, rows, row_count);
}

// An HLSL row is a SPIR-V column, so each matrix arrives transposed and the factors change places.
IrValue *expand_mul(Operation *operation) {
    Lowering *lowering = operation->lowering;
    const Type *left_type = operation->operands[0].type, *right_type = operation->operands[1].type;
    IrValue *left = input(operation, 0), *right = input(operation, 1);
    if (left_type->leaf_count == 1)
        return scale(lowering, right, left);
    if (right_type->leaf_count == 1)
        return scale(lowering, left, right);
    if (!is_float_scalar(operation->scalar))
        return multiply_integers(operation, left_type->rows);
    IrOp op = left_type->columns == 1 ? IR_OUTER_PRODUCT : IR_DOT;
    if (has_rows(left_type))
        op = has_rows(right_type) ? IR_MATRIX_TIMES_MATRIX : IR_VECTOR_TIMES_MATRIX;
    else if (has_rows(right_type))
        op = IR_MATRIX_TIMES_VECTOR;
    return IR_BUILD(operation->builder, op, operation->result_type, right, left);
}

IrValue *expand_transpose(Operation *operation) {
    const Type *type = operation->operands[0].type;
    if (!has_rows(type))
        return input(operation, 0);
    if (is_float_scalar(type->scalar))
        return IR_BUILD(operation->builder, IR_TRANSPOSE, operation->result_type, input(operation, 0));
    IrValue *leaves[MOST_ROWS * MOST_ROWS], *transposed[MOST_ROWS * MOST_ROWS];
    split_into_leaves(operation->lowering, input(operation, 0), type, leaves);
    for (uint32_t leaf = 0; leaf < type->leaf_count; leaf++)
        transposed[leaf % type->columns * type->rows + leaf / type->columns] = leaves[leaf];
    return join_leaves(operation->lowering, operation->type, transposed);
}

IrValue *expand_determinant(Operation *operation) {
    if (!has_rows(operation->operands[0].type))
        return input(operation, 0);
    return IR_BUILD(operation->builder, IR_DETERMINANT, operation->result_type, input(operation, 0));
}

const Type *stored_transform_type(const Operation *operation) {
    return operation->type->kind == TYPE_MATRIX ? matrix_type(SCALAR_FLOAT, 4, 3) : operation->type;
}

IrValue *orient_transform(Operation *operation, IrValue *stored) {
    if (stored->type == operation->result_type)
        return stored;
    return IR_BUILD(operation->builder, IR_TRANSPOSE, operation->result_type, stored);
}
