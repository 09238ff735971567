// What the instructions that work lane by lane compute.
#include <math.h>
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#include "tests/random/interpreter.h"

typedef union Scalar {
    uint32_t bits;
    int32_t integer;
    float real;
} Scalar;

static Lane from_integer(int64_t value) {
    return (uint32_t)value;
}

static Lane from_real(float value) {
    return (Scalar){.real = value}.bits;
}

static int64_t least(int64_t left, int64_t right) {
    return left < right ? left : right;
}

static int64_t greatest(int64_t left, int64_t right) {
    return left < right ? right : left;
}

static Lane clamped(int64_t value, int64_t low, int64_t high) {
    return low > high ? UNDEFINED : from_integer(least(greatest(value, low), high));
}

static Lane extract_field(uint32_t base, uint64_t offset, uint64_t count, bool is_signed) {
    if (offset + count > 32)
        return UNDEFINED;
    int64_t field = (int64_t)((uint64_t)base >> offset & ((1ull << count) - 1));
    return from_integer(is_signed && count > 0 && field >> (count - 1) ? field - (1ll << count) : field);
}

static Lane insert_field(uint32_t base, uint64_t field, uint64_t offset, uint64_t count) {
    if (offset + count > 32)
        return UNDEFINED;
    uint64_t mask = ((1ull << count) - 1) << offset;
    return (base & ~mask) | (field << offset & mask);
}

static Lane highest_bit(uint32_t value) {
    return from_integer(value == 0 ? -1 : 31 - __builtin_clz(value));
}

static bool compute_on_unsigned(uint32_t opcode, const Scalar *operands, Lane *result) {
    uint32_t a = operands[0].bits, b = operands[1].bits, c = operands[2].bits;
    // clang-format off
    switch (opcode) {
    case SpvOpBitcast: *result = a; break;
    case SpvOpIAdd: *result = a + b; break;
    case SpvOpISub: *result = a - b; break;
    case SpvOpIMul: *result = (uint32_t)(a * b); break;
    case SpvOpUDiv: *result = b == 0 ? UNDEFINED : a / b; break;
    case SpvOpUMod: *result = b == 0 ? UNDEFINED : a % b; break;
    case SpvOpShiftLeftLogical: *result = b > 31 ? UNDEFINED : a << b; break;
    case SpvOpShiftRightLogical: *result = b > 31 ? UNDEFINED : a >> b; break;
    case SpvOpBitwiseAnd: case SpvOpLogicalAnd: *result = a & b; break;
    case SpvOpBitwiseOr: case SpvOpLogicalOr: *result = a | b; break;
    case SpvOpBitwiseXor: *result = a ^ b; break;
    case SpvOpNot: *result = ~a; break;
    case SpvOpLogicalNot: *result = !a; break;
    case SpvOpBitCount: *result = from_integer(__builtin_popcount(a)); break;
    case SpvOpBitReverse: *result = reverse_bits(a); break;
    case SpvOpBitFieldInsert: *result = insert_field(a, b, c, operands[3].bits); break;
    case SpvOpBitFieldUExtract: *result = extract_field(a, b, c, false); break;
    case SpvOpBitFieldSExtract: *result = extract_field(a, b, c, true); break;
    case SpvOpIEqual: case SpvOpLogicalEqual: *result = a == b; break;
    case SpvOpINotEqual: case SpvOpLogicalNotEqual: *result = a != b; break;
    case SpvOpULessThan: *result = a < b; break;
    case SpvOpULessThanEqual: *result = a <= b; break;
    case SpvOpUGreaterThan: *result = a > b; break;
    case SpvOpUGreaterThanEqual: *result = a >= b; break;
    case SpvOpConvertUToF: *result = from_real((float)a); break;
    case EXTENDED + GLSLstd450UMin: *result = from_integer(least(a, b)); break;
    case EXTENDED + GLSLstd450UMax: *result = from_integer(greatest(a, b)); break;
    case EXTENDED + GLSLstd450UClamp: *result = clamped(a, b, c); break;
    case EXTENDED + GLSLstd450FindILsb: *result = highest_bit(a & (0 - a)); break;
    case EXTENDED + GLSLstd450FindUMsb: *result = highest_bit(a); break;
    default: return false;
    }
    // clang-format on
    return true;
}

static bool compute_on_signed(uint32_t opcode, const Scalar *operands, Lane *result) {
    int64_t a = operands[0].integer, b = operands[1].integer, c = operands[2].integer;
    bool divides = b != 0 && (a != INT32_MIN || b != -1);
    switch (opcode) {
    case SpvOpSNegate: *result = from_integer(-a); break;
    case SpvOpSDiv: *result = divides ? from_integer(a / b) : UNDEFINED; break;
    case SpvOpSRem:
    case SpvOpSMod: *result = a >= 0 && b > 0 ? from_integer(a % b) : UNDEFINED; break; // as Vulkan has it
    case SpvOpShiftRightArithmetic: *result = b < 0 || b > 31 ? UNDEFINED : from_integer(a >> b); break;
    case SpvOpSLessThan: *result = a < b; break;
    case SpvOpSLessThanEqual: *result = a <= b; break;
    case SpvOpSGreaterThan: *result = a > b; break;
    case SpvOpSGreaterThanEqual: *result = a >= b; break;
    case SpvOpConvertSToF: *result = from_real((float)a); break;
    case EXTENDED + GLSLstd450SAbs: *result = from_integer(greatest(a, -a)); break;
    case EXTENDED + GLSLstd450SSign: *result = clamped(a, -1, 1); break;
    case EXTENDED + GLSLstd450SMin: *result = from_integer(least(a, b)); break;
    case EXTENDED + GLSLstd450SMax: *result = from_integer(greatest(a, b)); break;
    case EXTENDED + GLSLstd450SClamp: *result = clamped(a, b, c); break;
    case EXTENDED + GLSLstd450FindSMsb: *result = highest_bit((uint32_t)(a < 0 ? ~a : a)); break;
    default: return false;
    }
    return true;
}

// No program makes a NaN, so the ordered and the unordered forms are one.
static bool compute_on_reals(uint32_t opcode, const Scalar *operands, Lane *result) {
    float a = operands[0].real, b = operands[1].real, c = operands[2].real;
    // clang-format off
    switch (opcode) {
    case SpvOpFNegate: *result = from_real(-a); break;
    case SpvOpFAdd: *result = from_real(a + b); break;
    case SpvOpFSub: *result = from_real(a - b); break;
    case SpvOpFMul: case SpvOpVectorTimesScalar: case SpvOpMatrixTimesScalar: *result = from_real(a * b); break;
    case SpvOpFDiv: *result = b == 0 ? UNDEFINED : from_real(a / b); break;
    case SpvOpFOrdEqual: case SpvOpFUnordEqual: *result = a == b; break;
    case SpvOpFOrdNotEqual: case SpvOpFUnordNotEqual: *result = a != b; break;
    case SpvOpFOrdLessThan: case SpvOpFUnordLessThan: *result = a < b; break;
    case SpvOpFOrdLessThanEqual: case SpvOpFUnordLessThanEqual: *result = a <= b; break;
    case SpvOpFOrdGreaterThan: case SpvOpFUnordGreaterThan: *result = a > b; break;
    case SpvOpFOrdGreaterThanEqual: case SpvOpFUnordGreaterThanEqual: *result = a >= b; break;
    case SpvOpConvertFToS: *result = fabsf(a) < 0x1p31f ? from_integer((int64_t)a) : UNDEFINED; break;
    case SpvOpConvertFToU: *result = a > -1 && a < 0x1p32f ? from_integer((int64_t)a) : UNDEFINED; break;
    case EXTENDED + GLSLstd450FAbs: *result = from_real(fabsf(a)); break;
    case EXTENDED + GLSLstd450FSign: *result = from_real((float)((a > 0) - (a < 0))); break;
    case EXTENDED + GLSLstd450Floor: *result = from_real(floorf(a)); break;
    case EXTENDED + GLSLstd450Ceil: *result = from_real(ceilf(a)); break;
    case EXTENDED + GLSLstd450Trunc: *result = from_real(truncf(a)); break;
    case EXTENDED + GLSLstd450Fract: *result = from_real(a - floorf(a)); break;
    case EXTENDED + GLSLstd450FMin: case EXTENDED + GLSLstd450NMin: *result = from_real(fminf(a, b)); break;
    case EXTENDED + GLSLstd450FMax: case EXTENDED + GLSLstd450NMax: *result = from_real(fmaxf(a, b)); break;
    case EXTENDED + GLSLstd450FClamp:
    case EXTENDED + GLSLstd450NClamp: *result = b > c ? UNDEFINED : from_real(fminf(fmaxf(a, b), c)); break;
    case EXTENDED + GLSLstd450FMix: *result = from_real(a * (1 - c) + b * c); break;
    case EXTENDED + GLSLstd450Step: *result = from_real(b < a ? 0 : 1); break;
    case EXTENDED + GLSLstd450Fma: *result = from_real(a * b + c); break;
    default: return false;
    }
    // clang-format on
    return true;
}

bool compute_lane(uint32_t opcode, const Lane operands[4], Lane *result) {
    if (opcode == SpvOpSelect) {
        *result = operands[0] == UNDEFINED ? UNDEFINED : operands[operands[0] ? 1 : 2];
        return true;
    }
    Scalar scalars[4];
    bool is_defined = true;
    for (int i = 0; i < 4; i++) {
        scalars[i].bits = (uint32_t)operands[i];
        is_defined &= operands[i] != UNDEFINED;
    }
    if (!compute_on_unsigned(opcode, scalars, result) && !compute_on_signed(opcode, scalars, result) &&
        !compute_on_reals(opcode, scalars, result))
        return false;
    *result = is_defined ? *result : UNDEFINED;
    return true;
}
