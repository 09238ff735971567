// The lanewise operations of random programs: how each is written, and what it computes.
#include "tests/random/program.h"

#define A operands[0]
#define B operands[1]
#define C operands[2]
#define LESS(left, right) is_less(left, right, is_signed)
#define LEAST(left, right) (LESS(left, right) ? (left) : (right))
#define GREATEST(left, right) (LESS(left, right) ? (right) : (left))
#define DIVISOR ((B & 15) + 1)

static bool is_less(uint32_t left, uint32_t right, bool is_signed) {
    return is_signed ? (int32_t)left < (int32_t)right : left < right;
}

uint32_t reverse_bits(uint32_t value) {
    uint32_t reversed = 0;
    for (int bit = 0; bit < 32; bit++)
        reversed = reversed << 1 | (value >> bit & 1);
    return reversed;
}

// clang-format off
// X(name, text, kinds, operands, result, value, bound)
#define OPERATIONS(X) \
    X(add, "($1 + $2)", "iuf", "==", '=', A + B, A + B) \
    X(subtract, "($1 - $2)", "iuf", "==", '=', A - B, A + B) \
    X(multiply, "($1 * $2)", "iuf", "==", '=', A * B, A * B) \
    X(negate, "(-$1)", "iuf", "=", '=', 0 - A, A) \
    X(mad, "mad($1, $2, $3)", "iuf", "===", '=', A * B + C, A * B + C) \
    X(least, "min($1, $2)", "iuf", "==", '=', LEAST(A, B), A + B) \
    X(greatest, "max($1, $2)", "iuf", "==", '=', GREATEST(A, B), A + B) \
    X(absolute, "abs($1)", "if", "=", '=', LESS(A, 0) ? 0 - A : A, A) \
    X(sign, "sign($1)", "if", "=", 'i', LESS(A, 0) ? UINT32_MAX : A != 0, 1) \
    X(saturate, "saturate($1)", "f", "=", '=', GREATEST(0, LEAST(A, 1)), 1) \
    X(step, "step($1, $2)", "f", "==", '=', !LESS(B, A), 1) \
    X(lerp, "lerp($1, $2, $3)", "f", "===", '=', A + (B - A) * C, A + (A + B) * C) \
    X(halve, "floor($1 * 0.5)", "f", "=", '=', (uint32_t)((int32_t)A >> 1), A) \
    X(quarter, "trunc($1 / 4)", "f", "=", '=', (uint32_t)((int32_t)A / 4), A) \
    X(divide, "($1 / (($2 & 15) + 1))", "iu", "==", '=', is_signed ? (uint32_t)((int32_t)A / (int32_t)DIVISOR) : A / DIVISOR, 0) \
    X(remainder, "($1 % (($2 & 15) + 1))", "u", "==", '=', A % DIVISOR, 0) \
    X(and, "($1 & $2)", "iu", "==", '=', A & B, 0) \
    X(or, "($1 | $2)", "iu", "==", '=', A | B, 0) \
    X(xor, "($1 ^ $2)", "iu", "==", '=', A ^ B, 0) \
    X(complement, "(~$1)", "iu", "=", '=', ~A, 0) \
    X(left, "($1 << $2)", "iu", "==", '=', A << (B & 31), 0) \
    X(right, "($1 >> $2)", "iu", "==", '=', is_signed ? (uint32_t)((int32_t)A >> (B & 31)) : A >> (B & 31), 0) \
    X(count, "countbits($1)", "u", "=", '=', (uint32_t)__builtin_popcount(A), 0) \
    X(reverse, "reversebits($1)", "u", "=", '=', reverse_bits(A), 0) \
    X(lowest, "firstbitlow($1)", "u", "=", '=', A == 0 ? UINT32_MAX : (uint32_t)__builtin_ctz(A), 0) \
    X(highest, "firstbithigh($1)", "u", "=", '=', A == 0 ? UINT32_MAX : 31 - (uint32_t)__builtin_clz(A), 0) \
    X(clamp, "clamp($1, min($2, $3), max($2, $3))", "iuf", "===", '=', LEAST(GREATEST(A, LEAST(B, C)), GREATEST(B, C)), A + B + C) \
    X(field, "(($1 >> 5) & 63)", "iu", "=", '=', A >> 5 & 63, 0) \
    X(splice, "(($1 & ~0xFF0) | (($2 & 255) << 4))", "iu", "==", '=', (A & ~0xFF0u) | (B & 255) << 4, 0) \
    X(ceiling, "ceil($1 * 0.5)", "f", "=", '=', (uint32_t)((int32_t)(A + 1) >> 1), A) \
    X(parity, "(frac($1 * 0.5) * 2)", "f", "=", '=', A & 1, A) \
    X(inner_field, "(($1 << 7) >> 12)", "iu", "=", '=', is_signed ? (uint32_t)((int32_t)(A << 7) >> 12) : A << 7 >> 12, 0) \
    X(difference, "($1 - ($2 - $3) + 1 - (2 - $1))", "iuf", "===", '=', 2 * A - B + C - 1, 2 * A + B + C + 3) \
    X(shared_factor, "($1 * $2 - $3 * $1)", "iuf", "===", '=', A * (B - C), A * (B + C)) \
    X(mix, "($1 + ($2 - $1) * $3)", "iuf", "===", '=', A + (B - A) * C, A + (A + B) * C) \
    X(lesser, "select($1 < $2, $1, $2)", "iuf", "==", '=', LEAST(A, B), A + B) \
    X(magnitude, "select($1 > 0, $1, -$1)", "if", "=", '=', LESS(0, A) ? A : 0 - A, A) \
    X(digits, "($1 / 8 * 3 + $1 % 8)", "u", "=", '=', A / 8 * 3 + A % 8, 0) \
    X(not_greater, "(!($1 > $2))", "iuf", "==", 'b', !LESS(B, A), 0) \
    X(between, "and($1 >= $2, !($1 >= $3))", "iuf", "===", 'b', !LESS(A, B) && LESS(A, C), 0) \
    X(less, "($1 < $2)", "iuf", "==", 'b', LESS(A, B), 0) \
    X(at_least, "($1 >= $2)", "iuf", "==", 'b', !LESS(A, B), 0) \
    X(greater, "($1 > $2)", "iuf", "==", 'b', LESS(B, A), 0) \
    X(at_most, "($1 <= $2)", "iuf", "==", 'b', !LESS(B, A), 0) \
    X(equal, "($1 == $2)", "iufb", "==", 'b', A == B, 0) \
    X(unequal, "($1 != $2)", "iufb", "==", 'b', A != B, 0) \
    X(not, "(!$1)", "b", "=", '=', !A, 0) \
    X(both, "and($1, $2)", "b", "==", '=', A & B, 0) \
    X(either, "or($1, $2)", "b", "==", '=', A | B, 0) \
    X(select, "select($1, $2, $3)", "iufb", "b==", '=', A ? B : C, B + C)
// clang-format on

#define DEFINE(name, text, kinds, operand_kinds, result, value, bound) \
    static uint32_t apply_##name(const uint32_t *operands, bool is_signed) { \
        (void)is_signed; \
        return value; \
    } \
    static double bound_##name(const double *operands) { \
        (void)operands; \
        return bound; \
    }
OPERATIONS(DEFINE)

#define ROW(name, text, kinds, operand_kinds, result, value, bound) \
    {text, kinds, operand_kinds, result, apply_##name, bound_##name},
const Operation operations[] = {OPERATIONS(ROW)};
const uint32_t operation_count = COUNT_OF(operations);

// clang-format off
// X(name, text, stored value, whether it gives the old one)
#define UPDATES(X) \
    X(assign, "$1 = $2", operand, false) \
    X(add, "$1 += $2", old + operand, false) \
    X(subtract, "$1 -= $2", old - operand, false) \
    X(multiply, "$1 *= $2", old * operand, false) \
    X(flip, "$1 ^= $2", old ^ operand, false) \
    X(shift, "$1 <<= $2", old << (operand & 31), false) \
    X(increment, "++$1", old + 1, false) \
    X(decrement, "--$1", old - 1, false) \
    X(increment_later, "$1++", old + 1, true) \
    X(decrement_later, "$1--", old - 1, true)
// clang-format on

#define DEFINE_UPDATE(name, text, value, gives_old_value) \
    static uint32_t update_##name(uint32_t old, uint32_t operand) { \
        (void)old, (void)operand; \
        return value; \
    }
UPDATES(DEFINE_UPDATE)

#define UPDATE_ROW(name, text, value, gives_old_value) {text, update_##name, gives_old_value},
const Update updates[] = {UPDATES(UPDATE_ROW)};
const uint32_t update_count = COUNT_OF(updates);
