// Replaces an expression by the instruction that Vulkan defines as that very expression, and an instruction by its
// definition where a factor is zero. Operands of one sum or product may change places; nothing is regrouped.
#include "passes/values/rules/common.h"

// sqrt(dot(v, v))  =>  length(v)
static IrValue *find_length(Rewriter *rewriter, const Root *root) {
    IrValue *vector = operand_of(rewriter, root->left, IR_DOT);
    return vector != NULL && vector == ir_operand(root->left, 1) ? DRAFT(rewriter, IR_LENGTH, root->type, vector)
                                                                 : NULL;
}

// length(a - b)  =>  distance(a, b)
static IrValue *find_distance(Rewriter *rewriter, const Root *root) {
    const IrValue *difference = defined_by(rewriter, root->left, IR_FLOAT_SUB);
    if (difference == NULL)
        return NULL;
    return DRAFT(rewriter, IR_DISTANCE, root->type, ir_operand(difference, 0), ir_operand(difference, 1));
}

// v / length(v)  =>  normalize(v)
static IrValue *find_normalize(Rewriter *rewriter, const Root *root) {
    IrValue *length = is_vector(root->value) ? splatted_scalar(rewriter, root->right) : NULL;
    return operand_of(rewriter, length, IR_LENGTH) == root->left ? draft_unary(rewriter, IR_NORMALIZE, root->left)
                                                                 : NULL;
}

// pow(2, x)  =>  exp2(x), since a power is defined as exp2(x * log2(2))
static IrValue *find_power_of_two(Rewriter *rewriter, const Root *root) {
    return is_number(root->left, 2) ? draft_unary(rewriter, IR_EXP2, root->right) : NULL;
}

// The two operands of a product, in one of their orders. NULLs if the value is none.
typedef struct Pair {
    IrValue *first, *second;
} Pair;

static Pair factors_of(Rewriter *rewriter, IrValue *value, uint32_t order) {
    if (value == NULL || (value->op != IR_FLOAT_MUL && value->op != IR_VECTOR_TIMES_SCALAR) ||
        !may_look_into(rewriter, value))
        return (Pair){0};
    return (Pair){ir_operand(value, order), ir_operand(value, 1 - order)};
}

// The x of `number - x`, or NULL.
static IrValue *subtracted_from(Rewriter *rewriter, IrValue *value, double number) {
    return is_number(operand_of(rewriter, value, IR_FLOAT_SUB), number) ? ir_operand(value, 1) : NULL;
}

// The x of `x * weight`, where the weight alone is that with x = 1; or NULL.
static IrValue *weighted_by(Rewriter *rewriter, IrValue *value, IrValue *weight) {
    for (uint32_t order = 0; order < 2; order++) {
        Pair factors = factors_of(rewriter, value, order);
        if (factors.second == weight)
            return factors.first;
    }
    return value == weight ? number_like(rewriter, value, 1) : NULL;
}

// a * (1 - t) + b * t  =>  mix(a, b, t)
static IrValue *find_mix(Rewriter *rewriter, const Root *root) {
    for (uint32_t order = 0; order < 2; order++) {
        Pair faded = factors_of(rewriter, root->left, order);
        IrValue *weight = subtracted_from(rewriter, faded.second, 1);
        IrValue *target = weight != NULL ? weighted_by(rewriter, root->right, weight) : NULL;
        if (target != NULL && target->type == root->type && faded.first->type == root->type)
            return DRAFT(rewriter, IR_MIX, root->type, faded.first, target,
                         draft_splat(rewriter, weight, ir_lane_count(root->type)));
    }
    return NULL;
}

// mix(a, b, 0)  =>  a, mix(a, b, 1)  =>  b, and mix(0, b, t)  =>  b * t
static IrValue *drop_zero_term_of_mix(Rewriter *rewriter, const Root *root) {
    IrValue *rest = is_number(root->third, 0)   ? root->left
                    : is_number(root->third, 1) ? root->right
                    : is_number(root->left, 0)  ? draft_product(rewriter, root->right, root->third)
                                                : NULL;
    return rest != NULL && !may_be_tested(root->value) ? rest : NULL;
}

const Rule definition_rules[] = {
    RULE(drop_zero_term_of_mix, TIER_SIMPLIFY, RULE_ALWAYS | RULE_INEXACT, IR_MIX),
    RULE(find_power_of_two, TIER_SIMPLIFY, RULE_INEXACT, IR_POW),
    RULE(find_length, TIER_COMBINE, RULE_INEXACT, IR_SQRT),
    RULE(find_distance, TIER_COMBINE, RULE_INEXACT, IR_LENGTH),
    RULE(find_normalize, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_DIV),
    RULE(find_mix, TIER_COMBINE, RULE_INEXACT | RULE_EITHER_ORDER, IR_FLOAT_ADD),
    {0},
};
