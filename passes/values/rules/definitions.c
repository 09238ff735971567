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

// distance(a, b)  =>  length(a - b), which pays when the difference is there already
static IrValue *reuse_difference(Rewriter *rewriter, const Root *root) {
    offer(rewriter,
          DRAFT(rewriter, IR_LENGTH, root->type, draft_binary(rewriter, IR_FLOAT_SUB, root->right, root->left)));
    return DRAFT(rewriter, IR_LENGTH, root->type, draft_binary(rewriter, IR_FLOAT_SUB, root->left, root->right));
}

// v / length(v)  =>  normalize(v)
static IrValue *find_normalize(Rewriter *rewriter, const Root *root) {
    IrValue *length = is_vector(root->value) ? splatted_scalar(rewriter, root->right) : NULL;
    return operand_of(rewriter, length, IR_LENGTH) == root->left ? draft_unary(rewriter, IR_NORMALIZE, root->left)
                                                                 : NULL;
}

// x - floor(x)  =>  fract(x)
static IrValue *find_fraction(Rewriter *rewriter, const Root *root) {
    return operand_of(rewriter, root->right, IR_FLOOR) == root->left ? draft_unary(rewriter, IR_FRACT, root->left)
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

// The x of `x * 2`, or NULL.
static IrValue *half_of(Rewriter *rewriter, IrValue *value) {
    Pair factors = factors_of(rewriter, value, 0);
    return is_number(factors.second, 2) ? factors.first : NULL;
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

// i - n * (2 * dot(n, i))  =>  reflect(i, n)
static IrValue *find_reflection(Rewriter *rewriter, const Root *root) {
    IrValue *normal = operand_of(rewriter, root->right, IR_VECTOR_TIMES_SCALAR);
    const IrValue *dot =
        normal != NULL ? defined_by(rewriter, half_of(rewriter, ir_operand(root->right, 1)), IR_DOT) : NULL;
    return dot != NULL && other_operand(dot, root->left) == normal
               ? draft_binary(rewriter, IR_REFLECT, root->left, normal)
               : NULL;
}

// t * t * (3 - 2 * t)  =>  smoothstep(0, 1, x) for t = saturate(x)
static IrValue *find_smooth_step(Rewriter *rewriter, const Root *root) {
    Pair square = factors_of(rewriter, root->left, 0);
    IrValue *t = square.first == square.second ? defined_by(rewriter, square.first, IR_FLOAT_CLAMP) : NULL;
    if (t == NULL || !is_number(ir_operand(t, 1), 0) || !is_number(ir_operand(t, 2), 1) ||
        half_of(rewriter, subtracted_from(rewriter, root->right, 3)) != t)
        return NULL;
    return DRAFT(rewriter, IR_SMOOTH_STEP, root->type, ir_operand(t, 1), ir_operand(t, 2), ir_operand(t, 0));
}

// dot(a * b, 1)  =>  dot(a, b)
static IrValue *join_product_with_dot(Rewriter *rewriter, const Root *root) {
    if (!is_number(root->right, 1) || defined_by(rewriter, root->left, IR_FLOAT_MUL) == NULL)
        return NULL;
    return DRAFT(rewriter, IR_DOT, root->type, ir_operand(root->left, 0), ir_operand(root->left, 1));
}

// dot(v, (0, 1, 0))  =>  v.y, and likewise where two terms are left
static IrValue *drop_zero_terms_of_dot(Rewriter *rewriter, const Root *root) {
    IrValue *terms[MOST_LANES];
    uint32_t count = 0, lane_count = root->left->type->count;
    for (uint32_t i = 0; i < lane_count && ir_is_constant(root->right); i++) {
        IrValue *weight = constant_lane(rewriter->module, root->right, i);
        if (!is_number(weight, 0))
            terms[count++] = draft_product(rewriter, draft_lane(rewriter, root->left, i), weight);
    }
    if (count == 0 || count > 2 || (count < lane_count && may_be_tested(root->value)))
        return NULL;
    return count == 1 ? terms[0] : draft_binary(rewriter, IR_FLOAT_ADD, terms[0], terms[1]);
}

const Rule definition_rules[] = {
    RULE(drop_zero_term_of_mix, TIER_SIMPLIFY, RULE_ALWAYS | RULE_INEXACT, IR_MIX),
    RULE(find_power_of_two, TIER_SIMPLIFY, RULE_INEXACT, IR_POW),
    RULE(find_length, TIER_COMBINE, RULE_INEXACT, IR_SQRT),
    RULE(find_distance, TIER_COMBINE, RULE_INEXACT, IR_LENGTH),
    RULE(reuse_difference, TIER_COMBINE, RULE_INEXACT, IR_DISTANCE),
    RULE(find_normalize, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_DIV),
    RULE(find_fraction, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_SUB),
    RULE(find_mix, TIER_COMBINE, RULE_INEXACT | RULE_EITHER_ORDER, IR_FLOAT_ADD),
    RULE(find_reflection, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_SUB),
    RULE(find_smooth_step, TIER_COMBINE, RULE_INEXACT | RULE_EITHER_ORDER, IR_FLOAT_MUL),
    RULE(join_product_with_dot, TIER_COMBINE, RULE_INEXACT, IR_DOT),
    RULE(drop_zero_terms_of_dot, TIER_COMBINE, RULE_INEXACT, IR_DOT),
    {0},
};
