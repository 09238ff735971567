// What the instructions on floats compute. One that Vulkan defines by an expression is computed as that expression, so
// a rewrite that the compiler may make keeps the bits, and one that it may not make changes them.
#include <math.h>

#include "tests/random/interpreter/interpreter_parts.h"

#define GLSL(name) (EXTENDED + GLSLstd450##name)

enum { SIGN_BIT = 31, HALF_DIGITS = 11, LEAST_HALF_EXPONENT = -24, LARGEST_HALF = 65504 };

uint32_t bits_of_half(uint32_t half) {
    int exponent = (int)(half >> 10 & 31), fraction = (int)(half & 1023);
    float size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                 : exponent == 0 ? ldexpf((float)fraction, LEAST_HALF_EXPONENT)
                                 : ldexpf((float)(fraction + 1024), exponent - 1 + LEAST_HALF_EXPONENT);
    return bits_of(half >> 15 & 1 ? -size : size);
}

static uint32_t rounded(Arithmetic arithmetic, double value) {
    if (arithmetic.is_half && isfinite(value) && value != 0) {
        int last_digit = (int)fmax(logb(value) + 1 - HALF_DIGITS, LEAST_HALF_EXPONENT);
        value = ldexp(nearbyint(ldexp(value, -last_digit)), last_digit);
        value = fabs(value) > LARGEST_HALF ? value * INFINITY : value;
    }
    return bits_of(isnan(value) ? NAN : (float)value);
}

// ---- Single operations

// A number wins over a NaN, and -0 is less than 0.
static double least(double left, double right) {
    return isnan(right) || left < right || (left == right && signbit(left)) ? left : right;
}

typedef struct Number {
    double value;
    bool is_integer; // or a bool
    uint32_t marks;
} Number;

static bool evaluate(uint32_t opcode, double a, double b, Number *result) {
    bool is_unordered = isnan(a) || isnan(b);
    // clang-format off
    switch (opcode) {
#define REAL(...) *result = (Number){.value = __VA_ARGS__}; return true
#define INTEGER(...) *result = (Number){.is_integer = true, .value = __VA_ARGS__}; return true
    case SpvOpFConvert: REAL(a);
    case SpvOpFNegate: REAL(-a);
    case SpvOpFAdd: REAL(a + b);
    case SpvOpFSub: REAL(a - b);
    case SpvOpFMul: REAL(a * b);
    case SpvOpFDiv: REAL(a / b);
    case GLSL(FAbs): REAL(fabs(a));
    case GLSL(FSign): REAL((a > 0) - (a < 0), .marks = is_unordered ? UNSPECIFIED : 0);
    case GLSL(Floor): REAL(floor(a));
    case GLSL(Ceil): REAL(ceil(a));
    case GLSL(Trunc): REAL(trunc(a));
    case GLSL(Sqrt): REAL(sqrt(a));
    case GLSL(InverseSqrt): REAL(1 / sqrt(a));
    case GLSL(Exp2): REAL(exp2(a));
    case GLSL(Pow): REAL(pow(a, b), .marks = a < 0 || (a == 0 && b <= 0) || is_unordered ? UNSPECIFIED : 0);
    case GLSL(Sin): REAL(sin(a));
    case GLSL(Atan2): REAL(atan2(a, b), .marks = a == 0 && b == 0 ? UNSPECIFIED : 0);
    case GLSL(Step): REAL(b < a ? 0 : 1);
    case GLSL(NMin): REAL(least(a, b));
    case GLSL(NMax): REAL(-least(-a, -b));
    case GLSL(FMin): REAL(least(a, b), .marks = is_unordered ? UNSPECIFIED : 0);
    case GLSL(FMax): REAL(-least(-a, -b), .marks = is_unordered ? UNSPECIFIED : 0);
    case SpvOpIsNan: INTEGER(is_unordered);
    case SpvOpIsInf: INTEGER(isinf(a) != 0);
    case SpvOpFOrdEqual: INTEGER(a == b);
    case SpvOpFOrdNotEqual: INTEGER(a < b || a > b);
    case SpvOpFOrdLessThan: INTEGER(a < b);
    case SpvOpFOrdLessThanEqual: INTEGER(a <= b);
    case SpvOpFOrdGreaterThan: INTEGER(a > b);
    case SpvOpFOrdGreaterThanEqual: INTEGER(a >= b);
    case SpvOpFUnordEqual: INTEGER(is_unordered || a == b);
    case SpvOpFUnordNotEqual: INTEGER(a != b);
    case SpvOpFUnordLessThan: INTEGER(is_unordered || a < b);
    case SpvOpFUnordLessThanEqual: INTEGER(is_unordered || a <= b);
    case SpvOpFUnordGreaterThan: INTEGER(is_unordered || a > b);
    case SpvOpFUnordGreaterThanEqual: INTEGER(is_unordered || a >= b);
    case SpvOpConvertFToS: if (fabs(a) < 0x1p31) { INTEGER(a); } INTEGER(0, .marks = UNDEFINED);
    case SpvOpConvertFToU: if (a > -1 && a < 0x1p32) { INTEGER(a); } INTEGER(0, .marks = UNDEFINED);
#undef REAL
#undef INTEGER
    default: return false;
    }
    // clang-format on
}

static uint32_t encoded(Arithmetic arithmetic, Number number) {
    return number.is_integer ? (uint32_t)(int64_t)number.value : rounded(arithmetic, number.value);
}

static uint32_t result_bits(Arithmetic arithmetic, uint32_t opcode, uint32_t left, uint32_t right) {
    Number number = {0};
    evaluate(opcode, real_of(left), real_of(right), &number);
    return encoded(arithmetic, number);
}

// ---- What the compiler may change

static bool may_be_constant_zero(Lane lane) {
    return real_of(lane.bits) == 0 && !(lane.marks & FROM_INPUT);
}

static bool tests_for_non_finite(uint32_t opcode) {
    return opcode == SpvOpIsNan || opcode == SpvOpIsInf || opcode == SpvOpFOrdEqual || opcode == SpvOpFUnordEqual ||
           opcode == SpvOpFOrdNotEqual || opcode == SpvOpFUnordNotEqual;
}

// What follows from the signs of the operands' zeros being open.
static uint32_t marks_from_zeros(Arithmetic arithmetic, uint32_t opcode, Lane left, Lane right, uint32_t result) {
    uint32_t marks = 0, open = (left.marks & EITHER_ZERO ? 1 : 0) | (right.marks & EITHER_ZERO ? 2 : 0);
    for (uint32_t flips = open; flips != 0; flips = (flips - 1) & open) {
        uint32_t other =
            result_bits(arithmetic, opcode, left.bits ^ flips << SIGN_BIT, right.bits ^ flips >> 1 << SIGN_BIT);
        if (other != result)
            marks |= (other | result) == 1u << SIGN_BIT ? EITHER_ZERO : MAY_DIFFER;
    }
    return marks;
}

// What follows from dropping a zero that is added, or the other factor of one. And Vulkan leaves open which of two
// zeros is the lesser.
static uint32_t marks_from_identities(uint32_t opcode, Lane left, Lane right, uint32_t result) {
    if (!may_be_constant_zero(left) && !may_be_constant_zero(right))
        return 0;
    if (opcode == GLSL(FMin) || opcode == GLSL(FMax) || opcode == GLSL(NMin) || opcode == GLSL(NMax))
        return (left.bits ^ right.bits) == 1u << SIGN_BIT ? EITHER_ZERO : 0;
    if (opcode == SpvOpFMul)
        return isnan(real_of(result)) ? MAY_VANISH : EITHER_ZERO;
    return (opcode == SpvOpFAdd || opcode == SpvOpFSub) && real_of(result) == 0 ? EITHER_ZERO : 0;
}

static bool stays_unknown(uint32_t opcode, Lane left, Lane right) {
    if (opcode == SpvOpFMul)
        return !may_be_constant_zero(left) && !may_be_constant_zero(right);
    return opcode == SpvOpFAdd || opcode == SpvOpFSub || opcode == SpvOpFNegate || opcode == SpvOpFConvert;
}

static bool operate(Arithmetic arithmetic, uint32_t opcode, Lane left, Lane right, Lane *result) {
    Number number;
    if (!evaluate(opcode, real_of(left.bits), real_of(right.bits), &number))
        return false;
    uint32_t bits = encoded(arithmetic, number), inherited = left.marks | right.marks;
    uint32_t marks = number.marks | marks_from_zeros(arithmetic, opcode, left, right, bits) |
                     (inherited & (UNDEFINED | UNSPECIFIED | MAY_DIFFER)) |
                     (tests_for_non_finite(opcode) ? 0 : inherited & MAY_VANISH) |
                     (stays_unknown(opcode, left, right) ? inherited & FROM_INPUT : 0) |
                     (arithmetic.marks_freedoms ? marks_from_identities(opcode, left, right, bits) : 0);
    if (number.is_integer)
        *result = (Lane){bits, bits, (marks & UNDEFINED) | (marks & ~UNDEFINED ? UNSPECIFIED : 0)};
    else
        *result = (Lane){bits, result_bits(arithmetic, opcode, left.rough_bits, right.rough_bits), marks};
    return true;
}

// ---- Instructions that are defined by expressions

static Lane apply(Arithmetic arithmetic, uint32_t opcode, Lane left, Lane right) {
    operate(arithmetic, opcode, left, right, &left);
    return left;
}

#define UNARY(opcode, operand) apply(arithmetic, opcode, operand, (Lane){0})
#define ADD(left, right) apply(arithmetic, SpvOpFAdd, left, right)
#define SUBTRACT(left, right) apply(arithmetic, SpvOpFSub, left, right)
#define MULTIPLY(left, right) apply(arithmetic, SpvOpFMul, left, right)
#define DIVIDE(left, right) apply(arithmetic, SpvOpFDiv, left, right)
#define NUMBER(value) lane_of(bits_of(value))

static Lane roughened(Arithmetic arithmetic, Lane lane) {
    if (isnormal(real_of(lane.rough_bits)))
        lane.rough_bits = rounded(arithmetic, real_of(lane.rough_bits + (arithmetic.is_half ? 1 << 13 : 1)));
    return lane;
}

static Lane fused(Arithmetic arithmetic, Lane a, Lane b, Lane c) {
    Lane result = ADD(MULTIPLY(a, b), c);
    result.rough_bits =
        rounded(arithmetic, (double)real_of(a.rough_bits) * real_of(b.rough_bits) + real_of(c.rough_bits));
    return result;
}

static Lane clamped(Arithmetic arithmetic, bool prefers_numbers, Lane value, Lane low, Lane high) {
    Lane raised = apply(arithmetic, prefers_numbers ? GLSL(NMax) : GLSL(FMax), value, low);
    Lane result = apply(arithmetic, prefers_numbers ? GLSL(NMin) : GLSL(FMin), raised, high);
    result.marks |= real_of(low.bits) > real_of(high.bits) ? UNDEFINED : 0;
    return result;
}

static Lane smooth_step(Arithmetic arithmetic, Lane low, Lane high, Lane value) {
    Lane t = clamped(arithmetic, false, DIVIDE(SUBTRACT(value, low), SUBTRACT(high, low)), NUMBER(0), NUMBER(1));
    return MULTIPLY(MULTIPLY(t, t), SUBTRACT(NUMBER(3), MULTIPLY(NUMBER(2), t)));
}

static Lane converted(Arithmetic arithmetic, double value, uint32_t marks) {
    return (Lane){rounded(arithmetic, value), rounded(arithmetic, value), marks};
}

static bool is_power_of_two(Lane lane) {
    int exponent;
    return fabsf(frexpf(real_of(lane.rough_bits), &exponent)) == 0.5f;
}

// The instructions that a driver may round in its own way.
static bool approximate(Arithmetic arithmetic, uint32_t opcode, Lane a, Lane b, Lane c, Lane *result) {
    switch (opcode) {
    case SpvOpFDiv:
    case GLSL(Sqrt):
    case GLSL(InverseSqrt):
    case GLSL(Exp2):
    case GLSL(Pow):
    case GLSL(Sin):
    case GLSL(Atan2): *result = apply(arithmetic, opcode, a, b); return true;
    case GLSL(SmoothStep): *result = smooth_step(arithmetic, a, b, c); return true;
    case GLSL(FMix): *result = ADD(MULTIPLY(a, SUBTRACT(NUMBER(1), c)), MULTIPLY(b, c)); return true;
    default: return false;
    }
}

bool compute_real(Arithmetic arithmetic, uint32_t opcode, const Lane operands[4], Lane *result) {
    Lane a = operands[0], b = operands[1], c = operands[2];
    if (approximate(arithmetic, opcode, a, b, c, result)) {
        *result = opcode == SpvOpFDiv && is_power_of_two(b) ? *result : roughened(arithmetic, *result);
        return true;
    }
    switch (opcode) {
    case SpvOpConvertSToF: *result = converted(arithmetic, (int32_t)a.bits, a.marks); return true;
    case SpvOpConvertUToF: *result = converted(arithmetic, a.bits, a.marks); return true;
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar: *result = MULTIPLY(a, b); return true;
    case GLSL(Fma): *result = fused(arithmetic, a, b, c); return true;
    case GLSL(Fract): *result = SUBTRACT(a, UNARY(GLSL(Floor), a)); return true;
    case GLSL(FClamp):
    case GLSL(NClamp): *result = clamped(arithmetic, opcode == GLSL(NClamp), a, b, c); return true;
    default: return operate(arithmetic, opcode, a, b, result);
    }
}

// ---- Vectors and matrices

static Lane dot(Arithmetic arithmetic, const Lane *left, uint32_t left_stride, const Lane *right, uint32_t count) {
    Lane sum = MULTIPLY(left[0], right[0]);
    for (uint32_t i = 1; i < count; i++)
        sum = ADD(sum, MULTIPLY(left[i * left_stride], right[i]));
    return sum;
}

static Lane length(Arithmetic arithmetic, const Lane *vector, uint32_t count) {
    return UNARY(GLSL(Sqrt), dot(arithmetic, vector, 1, vector, count));
}

static Lane distance(Arithmetic arithmetic, const Lane *from, const Lane *to, uint32_t count) {
    Lane difference[4] = {0};
    for (uint32_t i = 0; i < count; i++)
        difference[i] = SUBTRACT(from[i], to[i]);
    return length(arithmetic, difference, count);
}

// A matrix is its columns. A vector is a row on the left of a product, and a column on the right.
static bool compute_geometry_lane(Arithmetic arithmetic, uint32_t opcode, const Entity *left, const Entity *right,
                                  uint32_t lane, Lane *result) {
    const Lane *a = left->lanes, *b = right->lanes;
    uint32_t count = left->type->count, next = (lane + 1) % 3, last = (lane + 2) % 3;
    switch (opcode) {
    case SpvOpDot:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix: {
        uint32_t rows = left->size / count;
        *result = dot(arithmetic, a + lane % rows, rows, b + lane / rows * count, count);
        return true;
    }
    case SpvOpOuterProduct: *result = MULTIPLY(a[lane % count], b[lane / count]); return true;
    case GLSL(Length): *result = length(arithmetic, a, left->size); return true;
    case GLSL(Distance): *result = distance(arithmetic, a, b, left->size); return true;
    case GLSL(Normalize): *result = DIVIDE(a[lane], length(arithmetic, a, left->size)); return true;
    case GLSL(Reflect):
        *result = SUBTRACT(a[lane], MULTIPLY(MULTIPLY(NUMBER(2), dot(arithmetic, b, 1, a, left->size)), b[lane]));
        return true;
    case GLSL(UnpackUnorm4x8):
        *result = DIVIDE(converted(arithmetic, a->bits >> 8 * lane & 255, a->marks), NUMBER(255));
        return true;
    case GLSL(Cross): *result = SUBTRACT(MULTIPLY(a[next], b[last]), MULTIPLY(b[next], a[last])); return true;
    case GLSL(Determinant): // of two by two, which a rewrite rule makes; the programs themselves ask for none
        *result = SUBTRACT(MULTIPLY(a[0], a[3]), MULTIPLY(a[1], a[2]));
        return left->size == 4;
    default: return false;
    }
}

bool compute_geometry(Arithmetic arithmetic, uint32_t opcode, const Entity *left, const Entity *right, Entity *result) {
    for (uint32_t lane = 0; lane < result->size; lane++) {
        if (!compute_geometry_lane(arithmetic, opcode, left, right, lane, &result->lanes[lane]))
            return false;
        result->lanes[lane] = roughened(arithmetic, result->lanes[lane]);
    }
    return true;
}
