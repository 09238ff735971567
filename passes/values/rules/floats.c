// Rules for the signs, the rounding and the scaling of floats. All keep every bit.
#include "passes/values/rules/common.h"

enum { DEEPEST_NEGATION = 2 };

IrValue *draft_product(Rewriter *rewriter, IrValue *left, IrValue *right) {
    if (left == NULL || right == NULL)
        return NULL;
    if (!is_vector(left) && !is_vector(right))
        return draft_binary(rewriter, IR_FLOAT_MUL, left, right);
    IrValue *scalar = is_vector(left) ? splatted_scalar(rewriter, right) : NULL;
    if (scalar != NULL)
        return draft_binary(rewriter, IR_VECTOR_TIMES_SCALAR, left, scalar);
    scalar = splatted_scalar(rewriter, left);
    return scalar != NULL ? draft_binary(rewriter, IR_VECTOR_TIMES_SCALAR, right, scalar)
                          : draft_binary(rewriter, IR_FLOAT_MUL, left, right);
}

// Only a factor takes the sign over: a sum that is turned round gives the other zero.
static IrValue *negate(Rewriter *rewriter, IrValue *value, uint32_t depth) {
    if (value == NULL || value->op == IR_FLOAT_NEGATE)
        return value != NULL ? ir_operand(value, 0) : NULL;
    IrValue *best = draft_unary(rewriter, IR_FLOAT_NEGATE, value);
    bool is_product = value->op == IR_FLOAT_MUL || value->op == IR_FLOAT_DIV || value->op == IR_VECTOR_TIMES_SCALAR;
    if (depth == DEEPEST_NEGATION || !is_draft(best) || !is_product || !may_look_into(rewriter, value))
        return best;
    for (uint32_t i = 0; i < 2; i++)
        best = cheaper(rewriter, best,
                       draft_with_operand(rewriter, value, i, negate(rewriter, ir_operand(value, i), depth + 1)));
    return best;
}

IrValue *draft_negation(Rewriter *rewriter, IrValue *value) {
    return negate(rewriter, value, 0);
}

// -(a * c)  =>  a * -c
static IrValue *absorb_negation(Rewriter *rewriter, const Root *root) {
    return ir_has_trait(root->left, IR_ROUNDS) ? draft_negation(rewriter, root->left) : NULL;
}

static bool has_negated_operand(const IrValue *value) {
    return ir_has_trait(value, IR_ROUNDS) && (ir_operand(value, 0)->op == IR_FLOAT_NEGATE ||
                                              ir_operand(value, value->operand_count - 1)->op == IR_FLOAT_NEGATE);
}

// a + b * -c  =>  a - b * c
static IrValue *subtract_negation(Rewriter *rewriter, const Root *root) {
    if (!has_negated_operand(root->right))
        return NULL;
    IrValue *negated = draft_negation(rewriter, root->right);
    return draft_binary(rewriter, root->op == IR_FLOAT_ADD ? IR_FLOAT_SUB : IR_FLOAT_ADD, root->left, negated);
}

// -a * b  =>  a * -b, which pays when b absorbs the sign
static IrValue *move_negation(Rewriter *rewriter, const Root *root) {
    for (uint32_t i = 0; i < 2; i++) {
        IrValue *operands[2];
        operands[i] = operand_of(rewriter, ir_operand(root->value, i), IR_FLOAT_NEGATE);
        if (operands[i] == NULL)
            continue;
        operands[1 - i] = draft_negation(rewriter, ir_operand(root->value, 1 - i));
        offer(rewriter, DRAFT(rewriter, root->op, root->type, operands[0], operands[1]));
    }
    return NULL;
}

// abs(-x)  =>  abs(x), and likewise for a length
static IrValue *drop_sign(Rewriter *rewriter, const Root *root) {
    IrValue *operand =
        operand_of(rewriter, root->left, root->left->op == IR_FLOAT_ABS ? IR_FLOAT_ABS : IR_FLOAT_NEGATE);
    return operand != NULL ? draft_with_operand(rewriter, root->value, 0, operand) : NULL;
}

// int(trunc(x))  =>  int(x), and uint(floor(x))  =>  uint(x), which is undefined for a negative x
static IrValue *convert_without_rounding(Rewriter *rewriter, const Root *root) {
    IrOp rounding = root->op == IR_FLOAT_TO_UNSIGNED && root->left->op == IR_FLOOR ? IR_FLOOR : IR_TRUNC;
    return DRAFT(rewriter, root->op, root->type, operand_of(rewriter, root->left, rounding));
}

// a + -b  =>  a - b, even while the negation has other uses
static IrValue *bypass_negation(Rewriter *rewriter, const Root *root) {
    IrOp op = root->op == IR_FLOAT_ADD ? IR_FLOAT_SUB : IR_FLOAT_ADD;
    return draft_binary(rewriter, op, root->left, operand_of(rewriter, root->right, IR_FLOAT_NEGATE));
}

// v * splat(s)  =>  v * s in one instruction
static IrValue *scale_by_scalar(Rewriter *rewriter, const Root *root) {
    IrValue *scalar =
        is_vector(root->value) && rewriter->tier < TIER_FUSE ? splatted_scalar(rewriter, root->right) : NULL;
    return draft_binary(rewriter, IR_VECTOR_TIMES_SCALAR, root->left, scalar);
}

const Rule float_rules[] = {
    RULE(absorb_negation, TIER_SIMPLIFY, 0, IR_FLOAT_NEGATE),
    RULE(subtract_negation, TIER_SIMPLIFY, RULE_EITHER_ORDER, IR_FLOAT_ADD, IR_FLOAT_SUB),
    RULE(move_negation, TIER_SIMPLIFY, 0, IR_FLOAT_MUL, IR_FLOAT_DIV, IR_VECTOR_TIMES_SCALAR, IR_DOT),
    RULE(drop_sign, TIER_SIMPLIFY, RULE_ALWAYS, IR_FLOAT_ABS, IR_LENGTH),
    RULE(convert_without_rounding, TIER_SIMPLIFY, RULE_ALWAYS, IR_FLOAT_TO_SIGNED, IR_FLOAT_TO_UNSIGNED),
    RULE(bypass_negation, TIER_SIMPLIFY, RULE_ALWAYS | RULE_EITHER_ORDER, IR_FLOAT_ADD, IR_FLOAT_SUB),
    RULE(scale_by_scalar, TIER_SIMPLIFY, RULE_ON_TIE | RULE_EITHER_ORDER, IR_FLOAT_MUL),
    {0},
};
