// Evaluates lanewise operations on floats. They are computed as doubles and rounded once, which for the basic
// operations gives the correctly rounded result at every width.
#include <float.h>
#include <math.h>

#include "base/reals.h"
#include "passes/analysis/fold/fold.h"

static const double degrees_per_radian = 57.295779513082320877;

IrValue *float_result(IrModule *module, const IrType *type, double value) {
    return ir_constant_float(module, type, with_plain_nan(value));
}

double rounded_to(IrModule *module, const IrType *type, double value) {
    return type->width == 16   ? ir_float_value(float_result(module, type, value))
           : type->width == 32 ? (float)value
                               : value;
}

// These two round each step of the expression that defines them, since the rules find them in that expression.
static double mix(IrModule *module, const IrType *type, double from, double to, double weight) {
    return rounded_to(module, type, from * rounded_to(module, type, 1 - weight)) +
           rounded_to(module, type, to * weight);
}

static double smooth_step(IrModule *module, const IrType *type, double low, double high, double value) {
    double ratio = rounded_to(module, type, value - low) / rounded_to(module, type, high - low);
    ratio = real_min(real_max(rounded_to(module, type, ratio), 0), 1);
    return rounded_to(module, type, ratio * ratio) * rounded_to(module, type, 3 - 2 * ratio);
}

static double floored_remainder(double dividend, double divisor) {
    double remainder = fmod(dividend, divisor);
    return remainder != 0 && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

static double (*const functions[IR_OP_COUNT])(double) = {
    [IR_FLOAT_ABS] = fabs, [IR_ROUND] = nearbyint, [IR_ROUND_EVEN] = nearbyint, [IR_TRUNC] = trunc,
    [IR_FLOOR] = floor,    [IR_CEIL] = ceil,       [IR_SIN] = real_sin,         [IR_COS] = real_cos,
    [IR_TAN] = real_tan,   [IR_ASIN] = real_asin,  [IR_ACOS] = real_acos,       [IR_ATAN] = real_atan,
    [IR_SINH] = real_sinh, [IR_COSH] = real_cosh,  [IR_TANH] = real_tanh,       [IR_EXP] = real_exp,
    [IR_LOG] = real_log,   [IR_EXP2] = real_exp2,  [IR_LOG2] = real_log2,       [IR_SQRT] = real_sqrt,
};

static bool is_defined(IrOp op, double left, double right, double third) {
    switch (op) {
    case IR_FLOAT_REM:
    case IR_FLOAT_MOD: return right != 0;
    case IR_POW: return left > 0 || (left == 0 && right > 0);
    case IR_ATAN2: return left != 0 || right != 0;
    case IR_FLOAT_CLAMP:
    case IR_NUMBER_CLAMP: return !(right > third);
    case IR_SMOOTH_STEP: return left < right;
    default: return true;
    }
}

static bool evaluate(IrModule *module, const IrType *type, IrOp op, double left, double right, double third,
                     double *result) {
    switch (op) {
    case IR_FLOAT_ADD: *result = left + right; break;
    case IR_FLOAT_SUB: *result = left - right; break;
    case IR_VECTOR_TIMES_SCALAR:
    case IR_FLOAT_MUL: *result = left * right; break;
    case IR_FLOAT_DIV: *result = left / right; break;
    case IR_FLOAT_REM: *result = fmod(left, right); break;
    case IR_FLOAT_MOD: *result = floored_remainder(left, right); break;
    case IR_FLOAT_NEGATE: *result = -left; break;
    case IR_FLOAT_RESIZE: *result = left; break;
    case IR_FLOAT_MIN:
    case IR_NUMBER_MIN: *result = real_min(left, right); break;
    case IR_FLOAT_MAX:
    case IR_NUMBER_MAX: *result = real_max(left, right); break;
    case IR_FLOAT_CLAMP:
    case IR_NUMBER_CLAMP: *result = real_min(real_max(left, right), third); break;
    case IR_FLOAT_SIGN: *result = (left > 0) - (left < 0); break;
    case IR_FRACT: *result = left - floor(left); break;
    case IR_RADIANS: *result = left / degrees_per_radian; break;
    case IR_DEGREES: *result = left * degrees_per_radian; break;
    case IR_ATAN2: *result = real_atan2(left, right); break;
    case IR_POW: *result = real_pow(left, right); break;
    case IR_INVERSE_SQRT: *result = 1 / real_sqrt(left); break;
    case IR_MIX: *result = mix(module, type, left, right, third); break;
    case IR_STEP: *result = right < left ? 0 : 1; break;
    case IR_SMOOTH_STEP: *result = smooth_step(module, type, left, right, third); break;
    case IR_FMA: *result = fma(left, right, third); break;
    default:
        if (functions[op] == NULL)
            return false;
        *result = functions[op](left);
    }
    return true;
}

static bool compare(IrOp op, double left, double right) {
    switch (op) {
    case IR_FLOAT_EQUAL: return left == right;
    case IR_FLOAT_NOT_EQUAL: return islessgreater(left, right);
    case IR_FLOAT_LESS: return left < right;
    case IR_FLOAT_LESS_EQUAL: return left <= right;
    case IR_FLOAT_GREATER: return left > right;
    case IR_FLOAT_GREATER_EQUAL: return left >= right;
    case IR_UNORDERED_EQUAL: return !islessgreater(left, right);
    case IR_UNORDERED_NOT_EQUAL: return left != right;
    case IR_UNORDERED_LESS: return !(left >= right);
    case IR_UNORDERED_LESS_EQUAL: return !(left > right);
    case IR_UNORDERED_GREATER: return !(left <= right);
    case IR_UNORDERED_GREATER_EQUAL: return !(left < right);
    case IR_IS_NAN: return isnan(left);
    default: return isinf(left);
    }
}

static IrValue *convert_to_integer(IrModule *module, IrOp op, const IrType *type, double value) {
    bool is_signed = op == IR_FLOAT_TO_SIGNED;
    double whole = trunc(value), limit = ldexp(1, (int)type->width - is_signed);
    if (!(whole < limit && whole >= (is_signed ? -limit : 0)))
        return NULL;
    return ir_constant_bits(module, type, is_signed ? (uint64_t)(int64_t)whole : (uint64_t)whole);
}

IrValue *fold_float_lane(IrModule *module, IrOp op, const IrType *type, IrValue *const *operands) {
    double left = ir_float_value(operands[0]);
    if (op == IR_LDEXP) {
        int64_t exponent = ir_signed_value(operands[1]);
        return exponent == (int16_t)exponent ? float_result(module, type, ldexp(left, (int)exponent)) : NULL;
    }
    double right = ir_float_value(operands[1]), third = ir_float_value(operands[2]), result = 0;
    if (type->kind == IR_TYPE_BOOL)
        return ir_constant_bool(module, compare(op, left, right));
    if (type->kind == IR_TYPE_INT)
        return convert_to_integer(module, op, type, left);
    if (is_defined(op, left, right, third) && evaluate(module, type, op, left, right, third, &result))
        return float_result(module, type, result);
    return NULL;
}

// Drivers differ on denormals, infinities and NaNs.
static bool is_ordinary(const IrValue *constant) {
    if (constant->type->kind != IR_TYPE_FLOAT)
        return true;
    double size = fabs(ir_float_value(constant));
    uint32_t width = constant->type->width;
    return size == 0 || (isfinite(size) && size >= (width == 16 ? 0x1p-14 : width == 32 ? FLT_MIN : DBL_MIN));
}

static bool is_sum_of(double sum, double left, double right) {
    return sum - left == right && sum - right == left;
}

static bool is_product_of(double product, double left, double right) {
    return fma(left, right, -product) == 0 && (product != 0 || left == 0 || right == 0);
}

static bool is_negative_zero(double value) {
    return value == 0 && signbit(value);
}

static bool has_one_answer(IrOp op, double left, double right, double third, double result) {
    int exponent = 0;
    switch (op) {
    case IR_FLOAT_ADD: return is_sum_of(result, left, right);
    case IR_FLOAT_SUB: return is_sum_of(result, left, -right);
    case IR_FRACT: return is_sum_of(result, left, -floor(left));
    case IR_VECTOR_TIMES_SCALAR:
    case IR_FLOAT_MUL: return is_product_of(result, left, right);
    case IR_FLOAT_DIV: return fabs(frexp(right, &exponent)) == 0.5 && is_product_of(left, result, right);
    case IR_FLOAT_RESIZE: return result == left;
    case IR_FLOAT_NEGATE:
    case IR_FLOAT_ABS:
    case IR_ROUND_EVEN:
    case IR_TRUNC:
    case IR_FLOOR:
    case IR_CEIL:
    case IR_STEP: return true;
    // Vulkan leaves open which zero these give for a -0.
    case IR_FLOAT_SIGN:
    case IR_FLOAT_MIN:
    case IR_FLOAT_MAX:
    case IR_FLOAT_CLAMP:
    case IR_NUMBER_MIN:
    case IR_NUMBER_MAX:
    case IR_NUMBER_CLAMP:
        return result != 0 || !(is_negative_zero(left) || is_negative_zero(right) || is_negative_zero(third));
    default: return false;
    }
}

bool is_certain_result(IrOp op, IrValue *const *operands, const IrValue *result) {
    if (!is_ordinary(operands[0]) || !is_ordinary(operands[1]) || !is_ordinary(operands[2]) || !is_ordinary(result))
        return false;
    if (result->type->kind != IR_TYPE_FLOAT)
        return true;
    double value = ir_float_value(result);
    if (op == IR_SIGNED_TO_FLOAT || op == IR_UNSIGNED_TO_FLOAT)
        return fabs(value) < 0x1p53 &&
               value == (op == IR_SIGNED_TO_FLOAT ? (double)ir_signed_value(operands[0]) : (double)operands[0]->bits);
    return op != IR_LDEXP && has_one_answer(op, ir_float_value(operands[0]), ir_float_value(operands[1]),
                                            ir_float_value(operands[2]), value);
}

bool is_same_unfused(IrModule *module, IrValue *const *operands, const IrValue *result) {
    double product = rounded_to(module, result->type, ir_float_value(operands[0]) * ir_float_value(operands[1]));
    return float_result(module, result->type, product + ir_float_value(operands[2])) == result;
}
