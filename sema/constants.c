// Compile-time arithmetic on scalars, and the evaluation of one scalar of a constant expression.
#include "sema/constants.h"

#include <math.h>

#include "sema/builtins/builtins.h"

static uint32_t folding_width(ScalarKind kind) {
    return scalar_infos[kind].is_literal ? 64 : scalar_infos[kind].width;
}

static Scalar wrap_integer(uint64_t bits, ScalarKind kind) {
    if (kind == SCALAR_BOOL)
        return (Scalar){.integer = bits != 0};
    uint32_t spare = 64 - folding_width(kind);
    bits <<= spare;
    return (Scalar){.integer = scalar_infos[kind].is_signed ? (int64_t)bits >> spare : (int64_t)(bits >> spare)};
}

static double round_to_half(double value) {
    enum { FRACTION_BITS = 10, LEAST_EXPONENT = -24, LARGEST = 65504 };
    if (!isfinite(value) || value == 0)
        return value;
    int exponent = ilogb(value) - FRACTION_BITS;
    double unit = ldexp(1, exponent < LEAST_EXPONENT ? LEAST_EXPONENT : exponent);
    double rounded = nearbyint(value / unit) * unit;
    return fabs(rounded) > LARGEST ? copysign(INFINITY, value) : rounded;
}

static Scalar round_float(double value, ScalarKind kind) {
    // DXC keeps a minimum-precision constant as a half.
    uint32_t width = scalar_infos[kind].is_relaxed ? 16 : folding_width(kind);
    return (Scalar){.real = width == 16 ? round_to_half(value) : width == 32 ? (double)(float)value : value};
}

// Out of range the result is undefined; saturating is what Direct3D's hardware does.
static Scalar truncate_float(double value, ScalarKind kind) {
    bool is_signed = scalar_infos[kind].is_signed;
    int magnitude_bits = (int)folding_width(kind) - is_signed;
    uint64_t largest = UINT64_MAX >> (64 - magnitude_bits);
    double limit = ldexp(1, magnitude_bits);
    if (isnan(value) || (!is_signed && value <= 0))
        return (Scalar){.integer = 0};
    if (value >= limit)
        return wrap_integer(largest, kind);
    if (value <= -limit)
        return wrap_integer(~largest, kind);
    return wrap_integer(is_signed ? (uint64_t)(int64_t)value : (uint64_t)value, kind);
}

Scalar convert_scalar(Scalar value, ScalarKind from, ScalarKind to) {
    if (is_float_scalar(from)) {
        if (to == SCALAR_BOOL)
            return (Scalar){.integer = value.real != 0};
        return is_float_scalar(to) ? round_float(value.real, to) : truncate_float(value.real, to);
    }
    if (!is_float_scalar(to))
        return wrap_integer((uint64_t)value.integer, to);
    return round_float(scalar_infos[from].is_signed ? (double)value.integer : (double)(uint64_t)value.integer, to);
}

bool fold_unary(Operator operation, ScalarKind kind, Scalar operand, Scalar *result) {
    uint64_t bits = (uint64_t)operand.integer;
    switch (operation) {
    case OPERATOR_NEGATE:
        *result = is_float_scalar(kind) ? (Scalar){.real = -operand.real} : wrap_integer(0 - bits, kind);
        return true;
    case OPERATOR_BIT_NOT: *result = wrap_integer(~bits, kind); return true;
    case OPERATOR_LOGICAL_NOT: *result = (Scalar){.integer = bits == 0}; return true;
    default: return false;
    }
}

static bool fold_comparison(Operator operation, bool is_less, bool is_equal, bool is_greater, Scalar *result) {
    switch (operation) {
    case OPERATOR_LESS: result->integer = is_less; return true;
    case OPERATOR_GREATER: result->integer = is_greater; return true;
    case OPERATOR_LESS_EQUAL: result->integer = is_less || is_equal; return true;
    case OPERATOR_GREATER_EQUAL: result->integer = is_greater || is_equal; return true;
    case OPERATOR_EQUAL: result->integer = is_equal; return true;
    case OPERATOR_NOT_EQUAL: result->integer = !is_equal; return true;
    default: return false;
    }
}

static bool fold_floats(Operator operation, ScalarKind kind, double left, double right, Scalar *result) {
    switch (operation) {
    case OPERATOR_ADD: *result = round_float(left + right, kind); return true;
    case OPERATOR_SUBTRACT: *result = round_float(left - right, kind); return true;
    case OPERATOR_MULTIPLY: *result = round_float(left * right, kind); return true;
    case OPERATOR_DIVIDE: *result = round_float(left / right, kind); return true;
    case OPERATOR_REMAINDER: *result = round_float(fmod(left, right), kind); return true;
    default: return fold_comparison(operation, left<right, left == right, left> right, result);
    }
}

static bool fold_integers(Operator operation, ScalarKind kind, int64_t left, int64_t right, Scalar *result) {
    bool is_signed = scalar_infos[kind].is_signed;
    uint64_t left_bits = (uint64_t)left, right_bits = (uint64_t)right, bits;
    uint64_t shift = right_bits & (folding_width(kind) - 1);
    switch (operation) {
    case OPERATOR_ADD: bits = left_bits + right_bits; break;
    case OPERATOR_SUBTRACT: bits = left_bits - right_bits; break;
    case OPERATOR_MULTIPLY: bits = left_bits * right_bits; break;
    case OPERATOR_DIVIDE:
    case OPERATOR_REMAINDER:
        if (right == 0 || (is_signed && left == INT64_MIN && right == -1))
            return false;
        bits = is_signed ? (uint64_t)(left / right) : left_bits / right_bits;
        bits = operation == OPERATOR_DIVIDE ? bits : left_bits - bits * right_bits;
        break;
    case OPERATOR_SHIFT_LEFT: bits = left_bits << shift; break;
    case OPERATOR_SHIFT_RIGHT: bits = is_signed ? (uint64_t)(left >> shift) : left_bits >> shift; break;
    case OPERATOR_LOGICAL_AND:
    case OPERATOR_BIT_AND: bits = left_bits & right_bits; break;
    case OPERATOR_LOGICAL_OR:
    case OPERATOR_BIT_OR: bits = left_bits | right_bits; break;
    case OPERATOR_BIT_XOR: bits = left_bits ^ right_bits; break;
    default: {
        bool is_less = is_signed ? left < right : left_bits < right_bits;
        return fold_comparison(operation, is_less, left == right, !is_less && left != right, result);
    }
    }
    *result = wrap_integer(bits, kind);
    return true;
}

bool fold_binary(Operator operation, ScalarKind kind, Scalar left, Scalar right, Scalar *result) {
    return is_float_scalar(kind) ? fold_floats(operation, kind, left.real, right.real, result)
                                 : fold_integers(operation, kind, left.integer, right.integer, result);
}

uint32_t converted_leaf(const Type *from, const Type *to, uint32_t leaf) {
    if (from->leaf_count == 1)
        return 0;
    if (from->kind == TYPE_MATRIX && to->kind == TYPE_MATRIX)
        return leaf / to->columns * from->columns + leaf % to->columns;
    return leaf;
}

// Constants that are defined by earlier ones can make the work exponential and the recursion deep, so both are bounded.
typedef struct Evaluation {
    uint32_t steps, depth;
} Evaluation;

enum { MOST_STEPS = 100000, MOST_DEPTH = 400, MOST_BUILTIN_OPERANDS = 4 };

static bool evaluate(Evaluation *evaluation, const Expression *expression, uint32_t leaf, Scalar *result);

static bool evaluate_as(Evaluation *evaluation, const Expression *expression, uint32_t leaf, const Type *type,
                        Scalar *result) {
    if (!is_numeric(type) || !evaluate(evaluation, expression, leaf, result))
        return false;
    *result = convert_scalar(*result, leaf_type(expression->type, leaf)->scalar, type->scalar);
    return true;
}

static bool evaluate_construct(Evaluation *evaluation, const Expression *expression, uint32_t leaf, Scalar *result) {
    const Type *type = leaf_type(expression->type, leaf);
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        const Expression *operand = expression->operands[i];
        if (leaf < operand->type->leaf_count)
            return evaluate_as(evaluation, operand, leaf, type, result);
        leaf -= operand->type->leaf_count;
    }
    return false;
}

static bool evaluate_element(Evaluation *evaluation, const Expression *expression, uint32_t leaf, Scalar *result) {
    const Expression *whole = expression->operands[0];
    uint32_t stride = expression->type->leaf_count;
    Scalar index;
    return evaluate(evaluation, expression->operands[1], 0, &index) &&
           (uint64_t)index.integer < whole->type->leaf_count / stride &&
           evaluate(evaluation, whole, (uint32_t)index.integer * stride + leaf, result);
}

static bool evaluate_lanewise(Evaluation *evaluation, const Expression *expression, uint32_t leaf, Scalar *result) {
    Scalar operands[MOST_BUILTIN_OPERANDS] = {0};
    if (expression->operand_count == 0 || expression->operand_count > MOST_BUILTIN_OPERANDS)
        return false;
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        const Expression *operand = expression->operands[i];
        if (operand == NULL || operand->type->leaf_count != expression->type->leaf_count ||
            !evaluate(evaluation, operand, leaf, &operands[i]))
            return false;
    }
    ScalarKind kind = expression->operands[0]->type->scalar;
    if (expression->kind == EXPRESSION_BUILTIN)
        return fold_builtin(expression, operands, result);
    if (expression->kind == EXPRESSION_UNARY)
        return fold_unary(expression->operation, kind, operands[0], result);
    return fold_binary(expression->operation, kind, operands[0], operands[1], result);
}

static bool evaluate_by_kind(Evaluation *evaluation, const Expression *expression, uint32_t leaf, Scalar *result) {
    Expression *const *operands = expression->operands;
    switch (expression->kind) {
    case EXPRESSION_CONSTANT: *result = expression->constant; return true;
    case EXPRESSION_VARIABLE:
        return is_named_constant(expression->variable) &&
               evaluate(evaluation, expression->variable->initializer, leaf, result);
    case EXPRESSION_FIELD:
        return !expression->variable->is_bit_field &&
               evaluate(evaluation, operands[0], expression->variable->first_leaf + leaf, result);
    case EXPRESSION_INDEX: return evaluate_element(evaluation, expression, leaf, result);
    case EXPRESSION_SWIZZLE: return evaluate(evaluation, operands[0], expression->swizzle.lanes[leaf], result);
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY:
        return is_numeric(operands[0]->type) && evaluate_lanewise(evaluation, expression, leaf, result);
    case EXPRESSION_LOGICAL:
    case EXPRESSION_BUILTIN: return evaluate_lanewise(evaluation, expression, leaf, result);
    case EXPRESSION_SELECT:
    case EXPRESSION_CONDITIONAL:
        return evaluate(evaluation, operands[0], operands[0]->type->leaf_count > 1 ? leaf : 0, result) &&
               evaluate(evaluation, operands[result->integer ? 1 : 2], leaf, result);
    case EXPRESSION_CONVERT:
        return evaluate_as(evaluation, operands[0], converted_leaf(operands[0]->type, expression->type, leaf),
                           expression->type, result);
    case EXPRESSION_CONSTRUCT: return evaluate_construct(evaluation, expression, leaf, result);
    case EXPRESSION_FILL: return evaluate_as(evaluation, operands[0], 0, leaf_type(expression->type, leaf), result);
    default: return false;
    }
}

static bool evaluate(Evaluation *evaluation, const Expression *expression, uint32_t leaf, Scalar *result) {
    if (leaf >= expression->type->leaf_count || evaluation->steps++ > MOST_STEPS || evaluation->depth > MOST_DEPTH)
        return false;
    evaluation->depth++;
    bool is_constant = evaluate_by_kind(evaluation, expression, leaf, result);
    evaluation->depth--;
    return is_constant;
}

bool evaluate_leaf(const Expression *expression, uint32_t leaf, Scalar *result) {
    return evaluate(&(Evaluation){0}, expression, leaf, result);
}

bool evaluate_integer(const Expression *expression, int64_t *result) {
    Scalar value;
    if (!is_numeric(expression->type) || expression->type->leaf_count != 1 || !evaluate_leaf(expression, 0, &value))
        return false;
    *result = convert_scalar(value, expression->type->scalar, SCALAR_INT64).integer;
    return true;
}
