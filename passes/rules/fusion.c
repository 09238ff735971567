// Fuses products and sums. Fma takes 8 words where the two take 10.
#include "passes/rules/arithmetic.h"

// `product + addend` or `addend - product` as one Fma, or NULL.
static IrValue *draft_fma(Rewriter *rewriter, Summand product, IrValue *addend) {
    IrValue *value = product.value;
    if ((value->op != IR_FLOAT_MUL && value->op != IR_VECTOR_TIMES_SCALAR) || value->use_count != 1 ||
        !may_look_into(rewriter, value))
        return NULL;
    IrValue *best = NULL;
    for (uint32_t negated = 0; negated < (product.is_negative ? 2 : 1); negated++) {
        IrValue *factors[2] = {ir_operand(value, 0), ir_operand(value, 1)};
        if (product.is_negative)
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
    offer(rewriter, draft_fma(rewriter, (Summand){root->right, subtracts}, root->left));
    if (root->left->op != IR_FLOAT_MUL && root->left->op != IR_VECTOR_TIMES_SCALAR)
        return NULL;
    return draft_fma(rewriter, (Summand){root->left, false},
                     subtracts ? draft_negation(rewriter, root->right) : root->right);
}

// (v * w) * s + c  =>  fma(v * s, w, c)
static IrValue *fuse_scaled_product(Rewriter *rewriter, const Root *root) {
    IrValue *product = defined_by(rewriter, operand_of(rewriter, root->left, IR_VECTOR_TIMES_SCALAR), IR_FLOAT_MUL);
    if (product == NULL)
        return NULL;
    IrValue *scaled = draft_product(rewriter, ir_operand(product, 0), ir_operand(root->left, 1));
    return DRAFT(rewriter, IR_FMA, root->type, scaled, ir_operand(product, 1), root->right);
}

// fma(a, b, c * d) + e  =>  fma(a, b, fma(c, d, e))
static IrValue *fuse_deeper(Rewriter *rewriter, const Root *root) {
    const IrValue *outer = defined_by(rewriter, root->left, IR_FMA);
    if (outer == NULL || outer->use_count != 1 || ir_is_constant(root->right))
        return NULL;
    return draft_with_operand(rewriter, outer, 2,
                              draft_fma(rewriter, (Summand){ir_operand(outer, 2), false}, root->right));
}

// (x + b) * c  =>  fma(x, c, b * c) for constants whose product is exact
static IrValue *fuse_shifted_product(Rewriter *rewriter, const Root *root) {
    double factor = 0, addend = 0;
    IrValue *sum = root->left;
    if (!uniform_number(root->right, &factor) || (sum->op != IR_FLOAT_ADD && sum->op != IR_FLOAT_SUB) ||
        !may_look_into(rewriter, sum) || !uniform_number(ir_operand(sum, 1), &addend) || addend < -2 || addend > 2)
        return NULL;
    addend *= sum->op == IR_FLOAT_SUB ? -factor : factor;
    IrValue *shift = number_like(rewriter, sum, addend);
    if (!is_number(shift, addend))
        return NULL;
    return DRAFT(rewriter, IR_FMA, root->type, ir_operand(sum, 0), number_like(rewriter, sum, factor), shift);
}

const Rule fusion_rules[] = {
    RULE(fuse_product, TIER_FUSE, RULE_INEXACT, IR_FLOAT_ADD, IR_FLOAT_SUB),
    RULE(fuse_scaled_product, TIER_FUSE, RULE_INEXACT | RULE_EITHER_ORDER, IR_FLOAT_ADD),
    RULE(fuse_deeper, TIER_FUSE, RULE_INEXACT | RULE_EITHER_ORDER, IR_FLOAT_ADD),
    RULE(fuse_shifted_product, TIER_FUSE, RULE_INEXACT, IR_FLOAT_MUL, IR_VECTOR_TIMES_SCALAR),
    {0},
};
