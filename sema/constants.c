// Compile-time arithmetic on scalars.
#include "sema/constants.h"

#include <math.h>

#include "base/reals.h"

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
    case OPERATOR_ADD: *result = round_float(with_plain_nan(left + right), kind); return true;
    case OPERATOR_SUBTRACT: *result = round_float(with_plain_nan(left - right), kind); return true;
    case OPERATOR_MULTIPLY: *result = round_float(with_plain_nan(left * right), kind); return true;
    case OPERATOR_DIVIDE: *result = round_float(with_plain_nan(left / right), kind); return true;
    case OPERATOR_REMAINDER: *result = round_float(with_plain_nan(fmod(left, right)), kind); return true;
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
