// Fuses products and sums. Fma takes 8 words where the two take 10.
#include "passes/values/rules/common.h"

static bool is_fusible(const IrValue *value) {
    return (value->op == IR_FLOAT_MUL || value->op == IR_VECTOR_TIMES_SCALAR) && value->use_count <= 1;
}

// `addend + value` or `addend - value` as one Fma, or NULL.
static IrValue *draft_fma(Rewriter *rewriter, IrValue *value, bool is_negative, IrValue *addend) {
    if (!is_fusible(value) || !may_look_into(rewriter, value))
        return NULL;
    IrValue *best = NULL;
    for (uint32_t negated = 0; negated < (is_negative ? 2 : 1); negated++) {
        IrValue *factors[2] = {ir_operand(value, 0), ir_operand(value, 1)};
        if (is_negative)
            factors[negated] = draft_negation(rewriter, factors[negated]);
        IrValue *second = draft_splat(rewriter, factors[1], ir_lane_count(value->type));
        best = cheaper(rewriter, best, DRAFT(rewriter, IR_FMA, value->type, factors[0], second, addend));
    }
    return best;
}

// a * b + c  =>  fma(a, b, c), and a difference whose sign a constant can take
static IrValue *fuse_product(Rewriter *rewriter, const Root *root) {
    bool subtracts = root->op == IR_FLOAT_SUB;
    // Fusing one side of a * b - a * b would leave the rounding error where the source has a zero.
    if (subtracts && !ir_is_constant(root->right) && root->left->op == root->right->op)
        return NULL;
    bool has_two_products = is_fusible(root->left) && is_fusible(root->right);
    rewriter->hidden_work = has_two_products && is_accumulated(root->value) ? registers_for(root->type) : 0;
    offer(rewriter, draft_fma(rewriter, root->right, subtracts, root->left));
    if (root->left->op != IR_FLOAT_MUL && root->left->op != IR_VECTOR_TIMES_SCALAR)
        return NULL;
    return draft_fma(rewriter, root->left, false, subtracts ? draft_negation(rewriter, root->right) : root->right);
}

const Rule fusion_rules[] = {
    RULE(fuse_product, TIER_FUSE, RULE_INEXACT, IR_FLOAT_ADD, IR_FLOAT_SUB),
    {0},
};
