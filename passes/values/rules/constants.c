// Reads constants for the rules, and respells an operation so that it needs a constant that the module has anyway.
#include <math.h>

#include "passes/values/rules/common.h"

bool uniform_bits(const IrValue *value, uint64_t *bits) {
    if (value == NULL || !ir_is_constant(value) || !ir_has_lanes(value->type))
        return false;
    for (uint32_t i = 1; i < value->operand_count; i++) {
        if (ir_operand(value, i) != ir_operand(value, 0))
            return false;
    }
    *bits = value->operand_count > 0 ? ir_operand(value, 0)->bits : value->bits;
    return true;
}

bool uniform_number(const IrValue *value, double *number) {
    uint64_t bits = 0;
    if (!uniform_bits(value, &bits))
        return false;
    const IrValue *scalar = value->operand_count > 0 ? ir_operand(value, 0) : value;
    *number = bits == 0 ? 0 : holds(value, IR_TYPE_FLOAT) ? ir_float_value(scalar) : (double)ir_signed_value(scalar);
    return true;
}

bool is_number(const IrValue *value, double number) {
    double actual = 0;
    return uniform_number(value, &actual) && actual == number;
}

// x + c  <=>  x - (-c)
static IrValue *negate_addend(Rewriter *rewriter, const Root *root) {
    if (!ir_is_constant(root->right))
        return NULL;
    bool is_float = holds(root->value, IR_TYPE_FLOAT);
    IrOp add = is_float ? IR_FLOAT_ADD : IR_INT_ADD, subtract = is_float ? IR_FLOAT_SUB : IR_INT_SUB;
    IrValue *negated = draft_unary(rewriter, is_float ? IR_FLOAT_NEGATE : IR_INT_NEGATE, root->right);
    return draft_binary(rewriter, root->op == add ? subtract : add, root->left, negated);
}

// x * 2  =>  x + x. A driver may fuse that sum with a product in x.
static IrValue *double_by_adding(Rewriter *rewriter, const Root *root) {
    if (!is_number(root->right, root->op == IR_SHIFT_LEFT ? 1 : 2) || is_exact(root->value))
        return NULL;
    // Hardware doubles a float as a part of the operation before or after it.
    rewriter->hidden_work = holds(root->value, IR_TYPE_FLOAT) ? registers_for(root->type) : 0;
    return draft_binary(rewriter, holds(root->value, IR_TYPE_FLOAT) ? IR_FLOAT_ADD : IR_INT_ADD, root->left,
                        root->left);
}

// x * 0.25  <=>  x / 4, which is exact for a power of two whose reciprocal is a normal number at every width.
static IrValue *invert_power_of_two(Rewriter *rewriter, const Root *root) {
    enum { LARGEST_EXPONENT = 14 };
    double number = 0;
    int exponent = 0;
    if (!uniform_number(root->right, &number) || fabs(frexp(number, &exponent)) != 0.5 || exponent > LARGEST_EXPONENT ||
        exponent < 2 - LARGEST_EXPONENT)
        return NULL;
    if (root->op == IR_FLOAT_DIV)
        return draft_product(rewriter, root->left, number_like(rewriter, root->right, 1 / number));
    return draft_binary(rewriter, IR_FLOAT_DIV, root->left, number_like(rewriter, root->left, 1 / number));
}

// x << n  <=>  x * 2^n, and likewise for an unsigned quotient and remainder.
static IrValue *respell_power_of_two(Rewriter *rewriter, const Root *root) {
    uint64_t bits = 0;
    if (!uniform_bits(root->right, &bits))
        return NULL;
    if (root->op == IR_SHIFT_LEFT) {
        IrValue *factor = bits < width_of(root->left) ? bits_like(rewriter, root->left, UINT64_C(1) << bits) : NULL;
        return draft_binary(rewriter, IR_INT_MUL, root->left, factor);
    }
    if (__builtin_popcountll(bits) != 1)
        return NULL;
    if (root->op == IR_UNSIGNED_REM)
        return draft_binary(rewriter, IR_BIT_AND, root->left, bits_like(rewriter, root->left, bits - 1));
    return draft_binary(rewriter, root->op == IR_INT_MUL ? IR_SHIFT_LEFT : IR_UNSIGNED_SHIFT_RIGHT, root->left,
                        bits_like(rewriter, root->left, (uint64_t)__builtin_ctzll(bits)));
}

// x < c  <=>  x <= c - 1
static IrValue *move_bound(Rewriter *rewriter, const Root *root) {
    static const struct {
        IrOp lower, upper; // the same test, with the constants c - 1 and c
        bool is_signed;
    } pairs[] = {
        {IR_SIGNED_LESS_EQUAL, IR_SIGNED_LESS, true},
        {IR_SIGNED_GREATER, IR_SIGNED_GREATER_EQUAL, true},
        {IR_UNSIGNED_LESS_EQUAL, IR_UNSIGNED_LESS, false},
        {IR_UNSIGNED_GREATER, IR_UNSIGNED_GREATER_EQUAL, false},
    };
    uint64_t bound = 0;
    if (!uniform_bits(root->right, &bound))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        uint64_t largest = low_bits(width_of(root->left) - pairs[i].is_signed);
        uint64_t least = pairs[i].is_signed ? largest + 1 : 0;
        if (root->op == pairs[i].lower && bound != largest)
            return DRAFT(rewriter, pairs[i].upper, root->type, root->left, bits_like(rewriter, root->left, bound + 1));
        if (root->op == pairs[i].upper && bound != least)
            return DRAFT(rewriter, pairs[i].lower, root->type, root->left, bits_like(rewriter, root->left, bound - 1));
    }
    return NULL;
}

const Rule constant_rules[] = {
    RULE(negate_addend, TIER_FUSE, 0, IR_INT_ADD, IR_INT_SUB, IR_FLOAT_ADD, IR_FLOAT_SUB),
    RULE(double_by_adding, TIER_FUSE, 0, IR_INT_MUL, IR_SHIFT_LEFT, IR_FLOAT_MUL, IR_VECTOR_TIMES_SCALAR),
    RULE(invert_power_of_two, TIER_FUSE, RULE_INEXACT, IR_FLOAT_MUL, IR_FLOAT_DIV, IR_VECTOR_TIMES_SCALAR),
    RULE(respell_power_of_two, TIER_FUSE, 0, IR_INT_MUL, IR_SHIFT_LEFT, IR_UNSIGNED_DIV, IR_UNSIGNED_REM),
    RULE(move_bound, TIER_FUSE, 0, IR_SIGNED_LESS, IR_SIGNED_LESS_EQUAL, IR_SIGNED_GREATER, IR_SIGNED_GREATER_EQUAL,
         IR_UNSIGNED_LESS, IR_UNSIGNED_LESS_EQUAL, IR_UNSIGNED_GREATER, IR_UNSIGNED_GREATER_EQUAL),
    {0},
};
