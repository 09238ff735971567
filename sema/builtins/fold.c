// Compile-time values of the intrinsics that work lane by lane.
#include <math.h>

#include "base/reals.h"
#include "sema/builtins/internal.h"
#include "sema/constants.h"

enum { MOST_FOLDED_OPERANDS = 3 };

static const double half_turn = 3.14159265358979323846;

static const struct {
    IrOp op;
    double (*compute)(double);
} unary_functions[] = {
    {IR_SQRT, real_sqrt}, {IR_FLOAT_ABS, fabs}, {IR_FLOOR, floor},    {IR_CEIL, ceil},      {IR_TRUNC, trunc},
    {IR_SIN, real_sin},   {IR_COS, real_cos},   {IR_TAN, real_tan},   {IR_ASIN, real_asin}, {IR_ACOS, real_acos},
    {IR_ATAN, real_atan}, {IR_SINH, real_sinh}, {IR_COSH, real_cosh}, {IR_TANH, real_tanh}, {IR_ROUND_EVEN, nearbyint},
    {IR_EXP, real_exp},   {IR_EXP2, real_exp2}, {IR_LOG, real_log},   {IR_LOG2, real_log2},
};

// NaN stands for "no value", here and below: a result that is not finite is left to the device.
static double fold_real_instruction(IrOp op, double x, double y, double z) {
    for (uint32_t index = 0; index < COUNT_OF(unary_functions); index++) {
        if (unary_functions[index].op == op)
            return unary_functions[index].compute(x);
    }
    switch (op) {
    case IR_NUMBER_MIN: return real_min(x, y);
    case IR_NUMBER_MAX: return real_max(x, y);
    case IR_FLOAT_CLAMP: return real_min(real_max(x, y), z);
    case IR_FLOAT_SIGN: return (x > 0) - (x < 0);
    case IR_FLOAT_REM: return fmod(x, y);
    case IR_FRACT: return x - floor(x);
    case IR_POW: return real_pow(x, y);
    case IR_ATAN2: return real_atan2(x, y);
    case IR_INVERSE_SQRT: return 1 / real_sqrt(x);
    case IR_RADIANS: return x * (half_turn / 180);
    case IR_DEGREES: return x * (180 / half_turn);
    case IR_STEP: return y >= x;
    case IR_MIX: return x + (y - x) * z;
    case IR_FMA: return fma(x, y, z);
    default: return NAN;
    }
}

static double fold_real(const Builtin *builtin, const Scalar *operands) {
    double x = operands[0].real;
    switch (builtin->expansion) {
    case EXPAND_SATURATE: return real_min(real_max(x, 0), 1);
    case EXPAND_RECIPROCAL: return 1 / x;
    case EXPAND_LOG10: return real_log10(x);
    case EXPAND_LDEXP: return x * real_exp2(operands[1].real);
    default: return fold_real_instruction(builtin->op, x, operands[1].real, operands[2].real);
    }
}

static int64_t pick(bool wants_less, bool is_signed, int64_t left, int64_t right) {
    bool is_less = is_signed ? left < right : (uint64_t)left < (uint64_t)right;
    return is_less == wants_less ? left : right;
}

static bool fold_integer(const Builtin *builtin, ScalarKind scalar, const Scalar *operands, int64_t *result) {
    bool is_signed = scalar_infos[scalar].is_signed;
    int64_t x = operands[0].integer, y = operands[1].integer, z = operands[2].integer;
    bool is_negative = is_signed && x < 0;
    uint64_t bits = scalar_infos[scalar].width == 64 || scalar == SCALAR_LITERAL_INT
                        ? (uint64_t)x
                        : (uint64_t)x & ~(UINT64_MAX << scalar_infos[scalar].width);
    switch (builtin->expansion == EXPAND_COUNT_BITS ? IR_BIT_COUNT : builtin_op(builtin, SCALAR_INT)) {
    case IR_INT_ABS: *result = is_negative ? (int64_t)(0 - (uint64_t)x) : x; return true;
    case IR_INT_SIGN: *result = is_negative ? -1 : x != 0; return true;
    case IR_SIGNED_MIN:
    case IR_SIGNED_MAX: *result = pick(builtin->integer_op == IR_SIGNED_MIN, is_signed, x, y); return true;
    case IR_SIGNED_CLAMP: *result = pick(true, is_signed, pick(false, is_signed, x, y), z); return true;
    case IR_FMA: *result = (int64_t)((uint64_t)x * (uint64_t)y + (uint64_t)z); return true;
    case IR_LOGICAL_AND:
    case IR_LOGICAL_OR: *result = builtin->op == IR_LOGICAL_AND ? x & y : x | y; return true;
    case IR_BIT_COUNT: *result = __builtin_popcountll(bits); return true;
    case IR_LOWEST_BIT: *result = bits != 0 ? __builtin_ctzll(bits) : -1; return true;
    case IR_SIGNED_HIGHEST_BIT:
        bits = is_negative ? ~(uint64_t)x : bits;
        *result = bits != 0 ? 63 - __builtin_clzll(bits) : -1;
        return true;
    default: return false;
    }
}

static bool fold_bitcast(ScalarKind from, ScalarKind to, Scalar operand, Scalar *result) {
    union {
        float real;
        uint32_t bits;
    } word = {.bits = (uint32_t)operand.integer};
    if (scalar_infos[from].width != 32)
        return false;
    if (is_float_scalar(from))
        word.real = (float)operand.real;
    *result = is_float_scalar(to) ? (Scalar){.real = word.real}
                                  : convert_scalar((Scalar){.integer = word.bits}, SCALAR_UINT, to);
    // A NaN's payload does not survive the trip through a double.
    return !(is_float_scalar(from) || is_float_scalar(to)) || !isnan(word.real);
}

static bool is_foldable(const Builtin *builtin, uint32_t count) {
    return slot_infos[builtin->result].shape == SHAPE_SHARED && count <= MOST_FOLDED_OPERANDS &&
           !(builtin->traits & (READS | WRITES));
}

static bool fold_lane(const Builtin *builtin, ScalarKind from, ScalarKind to, const Scalar *operands, Scalar *result) {
    if (builtin->expansion == EXPAND_BITCAST)
        return fold_bitcast(from, to, operands[0], result);
    if (is_float_scalar(from)) {
        double value = fold_real(builtin, operands);
        *result = convert_scalar((Scalar){.real = isfinite(value) ? value : 0}, SCALAR_DOUBLE, to);
        return isfinite(value);
    }
    Scalar value = {0};
    bool is_folded = fold_integer(builtin, from, operands, &value.integer);
    *result = convert_scalar(value, SCALAR_INT64, to);
    return is_folded;
}

bool fold_builtin(const Expression *call, const Scalar *operands, Scalar *result) {
    if (!is_foldable(call->builtin, call->operand_count))
        return false;
    Scalar padded[MOST_FOLDED_OPERANDS] = {0};
    memcpy(padded, operands, call->operand_count * sizeof *operands);
    return fold_lane(call->builtin, call->operands[0]->type->scalar, call->type->scalar, padded, result);
}

Expression *fold_literal_call(Checker *checker, const Match *match) {
    const ExpressionList *arguments = &match->call->arguments;
    if (match->builtin->result != SAME || match->shape->kind != TYPE_SCALAR ||
        !is_foldable(match->builtin, arguments->count))
        return NULL;
    Scalar operands[MOST_FOLDED_OPERANDS] = {0}, result;
    for (uint32_t index = 0; index < arguments->count; index++) {
        const Expression *argument = arguments->items[index];
        if (!is_numeric(argument->type) || !evaluate_leaf(argument, 0, &operands[index]))
            return NULL;
        operands[index] = convert_scalar(operands[index], argument->type->scalar, match->scalar);
    }
    if (!fold_lane(match->builtin, match->scalar, match->scalar, operands, &result))
        return NULL;
    return constant_expression(checker, scalar_type(match->scalar), result, match->call->location);
}
