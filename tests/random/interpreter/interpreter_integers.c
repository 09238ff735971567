// What the instructions on integers and bools compute, lane by lane.
#include "tests/random/interpreter/interpreter_parts.h"
#include "tests/random/program.h"

// 32 bits, or NO_RESULT.
typedef uint64_t Result;
#define NO_RESULT ((Result)1 << 32)

static Result from_integer(int64_t value) {
    return (uint32_t)value;
}

static int64_t least(int64_t left, int64_t right) {
    return left < right ? left : right;
}

static int64_t greatest(int64_t left, int64_t right) {
    return left < right ? right : left;
}

static Result clamped(int64_t value, int64_t low, int64_t high) {
    return low > high ? NO_RESULT : from_integer(least(greatest(value, low), high));
}

static Result extract_field(uint32_t base, uint64_t offset, uint64_t count, bool is_signed) {
    if (offset + count > 32)
        return NO_RESULT;
    int64_t field = (int64_t)((uint64_t)base >> offset & ((1ull << count) - 1));
    return from_integer(is_signed && count > 0 && field >> (count - 1) ? field - (1ll << count) : field);
}

static Result insert_field(uint32_t base, uint64_t field, uint64_t offset, uint64_t count) {
    if (offset + count > 32)
        return NO_RESULT;
    uint64_t mask = ((1ull << count) - 1) << offset;
    return (base & ~mask) | (field << offset & mask);
}

static Result highest_bit(uint32_t value) {
    return from_integer(value == 0 ? -1 : 31 - __builtin_clz(value));
}

static bool compute_on_unsigned(uint32_t opcode, const Lane *operands, Result *result) {
    uint32_t a = operands[0].bits, b = operands[1].bits, c = operands[2].bits;
    // clang-format off
    switch (opcode) {
    case SpvOpIAdd: *result = a + b; break;
    case SpvOpISub: *result = a - b; break;
    case SpvOpIMul: *result = (uint32_t)(a * b); break;
    case SpvOpUDiv: *result = b == 0 ? NO_RESULT : a / b; break;
    case SpvOpUMod: *result = b == 0 ? NO_RESULT : a % b; break;
    case SpvOpShiftLeftLogical: *result = b > 31 ? NO_RESULT : a << b; break;
    case SpvOpShiftRightLogical: *result = b > 31 ? NO_RESULT : a >> b; break;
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

static bool compute_on_signed(uint32_t opcode, const Lane *operands, Result *result) {
    int64_t a = (int32_t)operands[0].bits, b = (int32_t)operands[1].bits, c = (int32_t)operands[2].bits;
    bool divides = b != 0 && (a != INT32_MIN || b != -1);
    switch (opcode) {
    case SpvOpSNegate: *result = from_integer(-a); break;
    case SpvOpSDiv: *result = divides ? from_integer(a / b) : NO_RESULT; break;
    case SpvOpSRem:
    case SpvOpSMod: *result = a >= 0 && b > 0 ? from_integer(a % b) : NO_RESULT; break; // as Vulkan has it
    case SpvOpShiftRightArithmetic: *result = b < 0 || b > 31 ? NO_RESULT : from_integer(a >> b); break;
    case SpvOpSLessThan: *result = a < b; break;
    case SpvOpSLessThanEqual: *result = a <= b; break;
    case SpvOpSGreaterThan: *result = a > b; break;
    case SpvOpSGreaterThanEqual: *result = a >= b; break;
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

// As `false && x` is, whatever a driver makes of x.
static bool is_decided_by_one(uint32_t opcode, const Lane *operands) {
    bool is_decided = false;
    for (int i = 0; i < 2 && (opcode == SpvOpLogicalAnd || opcode == SpvOpLogicalOr); i++)
        is_decided |= operands[i].marks == 0 && operands[i].bits == (opcode == SpvOpLogicalOr);
    return is_decided;
}

bool compute_integer(uint32_t opcode, const Lane operands[4], Lane *result) {
    if (opcode == SpvOpSelect || opcode == SpvOpBitcast) {
        *result = operands[opcode == SpvOpBitcast ? 0 : operands[0].bits ? 1 : 2];
        result->marks |= operands[0].marks;
        return true;
    }
    Result value = 0;
    if (!compute_on_unsigned(opcode, operands, &value) && !compute_on_signed(opcode, operands, &value))
        return false;
    uint32_t marks = operands[0].marks | operands[1].marks | operands[2].marks | operands[3].marks;
    marks &= is_decided_by_one(opcode, operands) ? UNDEFINED : UNDEFINED | UNSPECIFIED;
    *result = (Lane){(uint32_t)value, (uint32_t)value, marks | (value == NO_RESULT ? UNDEFINED : 0)};
    return true;
}
