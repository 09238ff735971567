// Fuses products and sums. Fma takes 8 words where the two take 10.
#include "passes/rules/arithmetic.h"

static bool is_fusible(const IrValue *value) {
    return (value->op == IR_FLOAT_MUL || value->op == IR_VECTOR_TIMES_SCALAR) && value->use_count <= 1;
}

// `product + addend` or `addend - product` as one Fma, or NULL.
static IrValue *draft_fma(Rewriter *rewriter, Summand product, IrValue *addend) {
    IrValue *value = product.value;
    if (!is_fusible(value) || !may_look_into(rewriter, value))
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

// Adds the plain summands first, so that every product has something to be fused with.
static IrValue *fuse_sum(Rewriter *rewriter, const Root *root) {
    Sum sum = flatten_sum(rewriter, root), plain = {.type = root->type}, products = plain;
    for (uint32_t i = 0; i < sum.count; i++) {
        Sum *group = is_fusible(sum.items[i].value) ? &products : &plain;
        group->items[group->count++] = sum.items[i];
    }
    if (sum.count < 3 || products.count == 0)
        return NULL;
    // What is added, and what is subtracted from it in the end.
    IrValue *totals[2] = {plain.count > 0 ? draft_flat_sum(rewriter, &plain) : NULL, NULL};
    for (uint32_t i = 0; i < products.count; i++) {
        Summand product = products.items[i];
        bool is_apart = product.is_negative && !ir_is_constant(ir_operand(product.value, 1));
        IrValue **total = &totals[is_apart];
        product.is_negative &= !is_apart;
        if (*total == NULL) {
            *total = product.is_negative ? draft_negation(rewriter, product.value) : product.value;
            continue;
        }
        IrValue *separate =
            draft_binary(rewriter, product.is_negative ? IR_FLOAT_SUB : IR_FLOAT_ADD, *total, product.value);
        *total = cheaper(rewriter, separate, draft_fma(rewriter, product, *total));
    }
    if (totals[1] == NULL)
        return totals[0];
    return totals[0] != NULL ? draft_binary(rewriter, IR_FLOAT_SUB, totals[0], totals[1])
                             : draft_negation(rewriter, totals[1]);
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
    RULE(fuse_sum, TIER_FUSE, RULE_INEXACT, IR_FLOAT_ADD, IR_FLOAT_SUB),
    RULE(fuse_shifted_product, TIER_FUSE, RULE_INEXACT, IR_FLOAT_MUL, IR_VECTOR_TIMES_SCALAR),
    {0},
};
