// Regroups products of floats: constants join, signs cancel, and scalars are multiplied before they meet a vector.
#include <math.h>

#include "passes/rules/arithmetic.h"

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

static bool is_product(const IrValue *value) {
    return value->op == IR_FLOAT_MUL || value->op == IR_VECTOR_TIMES_SCALAR || value->op == IR_FLOAT_DIV ||
           value->op == IR_FLOAT_NEGATE;
}

// `room` is how many factors this value may add.
static void add_factors(Rewriter *rewriter, Product *product, IrValue *value, bool divides, uint32_t room) {
    IrValue *scalar = value->use_count == 1 || ir_is_constant(value) || value->op == IR_CONSTRUCT
                          ? splatted_scalar(rewriter, value)
                          : NULL;
    bool is_open = value == rewriter->root || value->use_count == 1;
    if (scalar != NULL && scalar != value) {
        is_open &= scalar->use_count <= value->operand_count;
        value = scalar;
    }
    if (!is_open || !is_product(value) || room < 2 || !may_look_into(rewriter, value)) {
        product->factors[product->count++] = (Factor){value, divides};
        return;
    }
    uint32_t count_before = product->count;
    product->is_negative ^= value->op == IR_FLOAT_NEGATE;
    add_factors(rewriter, product, ir_operand(value, 0), divides, room - 1);
    if (value->op != IR_FLOAT_NEGATE) {
        add_factors(rewriter, product, ir_operand(value, 1), divides != (value->op == IR_FLOAT_DIV),
                    room - (product->count - count_before));
    }
}

Product flatten_product(Rewriter *rewriter, IrValue *value) {
    Product product = {0};
    add_factors(rewriter, &product, value, false, MOST_FACTORS);
    return product;
}

// Constants far from 1 are often there to move a value into or out of the range of denormals, or to make it overflow.
static bool is_moderate(Rewriter *rewriter, IrValue *constant) {
    double limit = width_of(constant) == 16 ? 0x1p10 : 0x1p60;
    for (uint32_t lane = 0; lane < ir_lane_count(constant->type); lane++) {
        double size = fabs(ir_float_value(constant_lane(rewriter->module, constant, lane)));
        if (size != 0 && !(size <= limit && size >= 1 / limit))
            return false;
    }
    return true;
}

// The factors of a product by kind; NULL stands for 1.
typedef struct Groups {
    IrValue *constant;
    IrValue *scalars[2], *vectors[2]; // the second of each divides
} Groups;

static IrValue *times(Rewriter *rewriter, IrValue *left, IrValue *right) {
    return left == NULL || right == NULL ? (left != NULL ? left : right) : draft_product(rewriter, left, right);
}

static IrValue *over(Rewriter *rewriter, IrValue *dividend, IrValue *divisor) {
    if (divisor == NULL)
        return dividend;
    dividend = dividend != NULL ? dividend : number_like(rewriter, divisor, 1);
    uint32_t count = ir_lane_count((is_vector(dividend) ? dividend : divisor)->type);
    dividend = draft_splat(rewriter, dividend, count);
    return draft_binary(rewriter, IR_FLOAT_DIV, dividend, draft_splat(rewriter, divisor, count));
}

// Whether the last bit of the value may decide a whole number or a test.
static bool is_near_a_step(const IrValue *value) {
    IR_FOR_EACH_USE(use, value) {
        IrOp op = use->user->op;
        if (!holds(use->user, IR_TYPE_FLOAT) || op == IR_FLOOR || op == IR_CEIL || op == IR_TRUNC || op == IR_FRACT ||
            op == IR_STEP)
            return true;
    }
    return false;
}

static Groups group_factors(Rewriter *rewriter, const Product *product) {
    Groups groups = {0};
    for (uint32_t i = 0; i < product->count; i++) {
        Factor factor = product->factors[i];
        // A reciprocal would round a quotient that is exact, as in floor(x / 3).
        if (ir_is_constant(factor.value) && !(factor.divides && is_near_a_step(rewriter->root)) &&
            is_moderate(rewriter, factor.value)) {
            IrValue *joined = (factor.divides ? over : times)(rewriter, groups.constant, factor.value);
            if (is_moderate(rewriter, joined)) {
                groups.constant = joined;
                continue;
            }
        }
        IrValue **group = &(is_vector(factor.value) ? groups.vectors : groups.scalars)[factor.divides];
        *group = times(rewriter, *group, factor.value);
    }
    return groups;
}

static IrValue *multiply_groups(Rewriter *rewriter, Groups groups) {
    if (groups.constant != NULL) {
        IrValue **group = is_vector(groups.constant) ? &groups.vectors[0] : &groups.scalars[0];
        *group = times(rewriter, *group, groups.constant);
    }
    IrValue *scalar = groups.scalars[0], *divisor = groups.scalars[1];
    if (groups.vectors[0] == NULL && groups.vectors[1] != NULL)
        return over(rewriter, over(rewriter, scalar, divisor), groups.vectors[1]);
    IrValue *vector = over(rewriter, groups.vectors[0], groups.vectors[1]);
    if (scalar == NULL && divisor != NULL && ir_is_constant(divisor))
        return over(rewriter, vector, divisor);
    return times(rewriter, vector, over(rewriter, scalar, divisor));
}

IrValue *draft_flat_product(Rewriter *rewriter, const Product *product, const IrType *scalar_type, bool *is_negative) {
    *is_negative = product->is_negative;
    IrValue *result = multiply_groups(rewriter, group_factors(rewriter, product));
    return result != NULL ? result : ir_constant_float(rewriter->module, scalar_type, 1);
}

// v * splat(s)  =>  v * s in one instruction
static IrValue *scale_by_scalar(Rewriter *rewriter, const Root *root) {
    IrValue *scalar =
        is_vector(root->value) && rewriter->tier < TIER_FUSE ? splatted_scalar(rewriter, root->right) : NULL;
    return draft_binary(rewriter, IR_VECTOR_TIMES_SCALAR, root->left, scalar);
}

// With 16 bits, the order of a product's factors is often chosen to keep it in range.
static bool has_little_range(const IrValue *value) {
    return width_of(value) == 16 || (value->flags & IR_RELAXED) != 0;
}

static uint32_t count_variable_factors(const Product *product) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < product->count; i++)
        count += !ir_is_constant(product->factors[i].value);
    return count;
}

// Moves a factor next to one that it has been multiplied with before.
static bool reuse_pair(Rewriter *rewriter, Product *product) {
    for (uint32_t i = 0; i < product->count; i++) {
        for (uint32_t j = i + 1; j < product->count; j++) {
            Factor first = product->factors[i], second = product->factors[j];
            if (first.divides || second.divides || (first.value->use_count < 2 && second.value->use_count < 2))
                continue;
            IrValue *pair = draft_product(rewriter, first.value, second.value);
            if (is_draft(pair) || ir_is_constant(pair) || dies_with_root(rewriter, pair))
                continue;
            product->factors[i].value = pair;
            product->factors[j] = product->factors[--product->count];
            return true;
        }
    }
    return false;
}

static IrValue *draft_signed_product(Rewriter *rewriter, const Product *product, const IrType *type) {
    bool is_negative = false;
    IrValue *result = draft_flat_product(rewriter, product, ir_scalar_type(type), &is_negative);
    return draft_splat(rewriter, is_negative ? draft_negation(rewriter, result) : result, ir_lane_count(type));
}

// (v * 2) * splat(s) / 4  =>  v * (s * 0.5)
static IrValue *regroup_product(Rewriter *rewriter, const Root *root) {
    Product product = flatten_product(rewriter, root->value);
    if (product.count < 2 || (product.count == 2 && root->op != IR_FLOAT_DIV))
        return NULL;
    if (has_little_range(root->value) && count_variable_factors(&product) > 1)
        return NULL;
    offer(rewriter, draft_signed_product(rewriter, &product, root->type));
    bool has_pair = false;
    while (product.count > 2 && reuse_pair(rewriter, &product))
        has_pair = true;
    return has_pair ? draft_signed_product(rewriter, &product, root->type) : NULL;
}

// (v * s) * t  =>  v * (s * t), which is no longer, does less work, and lets other vectors share the scalar
static IrValue *multiply_scalars_first(Rewriter *rewriter, const Root *root) {
    IrValue *vector = operand_of(rewriter, root->left, IR_VECTOR_TIMES_SCALAR);
    if (vector == NULL || root->left->use_count > 1 || has_little_range(root->value) ||
        (ir_is_constant(root->right) && ir_is_constant(ir_operand(root->left, 1))))
        return NULL;
    return draft_product(rewriter, vector, draft_product(rewriter, ir_operand(root->left, 1), root->right));
}

// dot(a * b, 1)  =>  dot(a, b), dot(a * c, d)  =>  dot(a, c * d), and a dot that picks a lane or two
static IrValue *simplify_dot(Rewriter *rewriter, const Root *root) {
    if (!ir_is_constant(root->right))
        return NULL;
    IrValue *scalar = splatted_scalar(rewriter, root->left);
    if (scalar != NULL)
        return draft_product(rewriter, scalar,
                             DRAFT(rewriter, IR_DOT, root->type, root->right, number_like(rewriter, root->right, 1)));
    if (is_number(root->right, 1) && defined_by(rewriter, root->left, IR_FLOAT_MUL) != NULL)
        return DRAFT(rewriter, IR_DOT, root->type, ir_operand(root->left, 0), ir_operand(root->left, 1));
    IrValue *vector = operand_of(rewriter, root->left, IR_VECTOR_TIMES_SCALAR);
    if (vector != NULL && ir_is_constant(ir_operand(root->left, 1)))
        return DRAFT(rewriter, IR_DOT, root->type, vector,
                     draft_product(rewriter, root->right, ir_operand(root->left, 1)));
    Sum sum = {.type = root->type};
    for (uint32_t i = 0; i < root->left->type->count; i++) {
        IrValue *weight = constant_lane(rewriter->module, root->right, i);
        if (is_number(weight, 0))
            continue;
        IrValue *lane = draft_lane(rewriter, root->left, i);
        sum.items[sum.count++] = (Summand){draft_product(rewriter, lane, weight), false};
    }
    return sum.count <= 2 ? draft_flat_sum(rewriter, &sum) : NULL;
}

// Whether the value is 3 - 2 * t.
static bool is_smoothing_factor(Rewriter *rewriter, IrValue *value, const IrValue *t) {
    if (!is_number(operand_of(rewriter, value, IR_FLOAT_SUB), 3))
        return false;
    IrValue *twice = ir_operand(value, 1);
    return operand_of(rewriter, twice, is_vector(t) ? IR_VECTOR_TIMES_SCALAR : IR_FLOAT_MUL) == t &&
           is_number(ir_operand(twice, 1), 2);
}

// t * t * (3 - 2 * t)  =>  smoothstep(0, 1, t) for a t that lies in that range
static IrValue *find_smooth_step(Rewriter *rewriter, const Root *root) {
    const IrValue *square = defined_by(rewriter, root->left, IR_FLOAT_MUL);
    IrValue *t = square != NULL ? ir_operand(square, 0) : NULL;
    if (t == NULL || t != ir_operand(square, 1) || !is_smoothing_factor(rewriter, root->right, t))
        return NULL;
    bool is_saturated = defined_by(rewriter, t, IR_FLOAT_CLAMP) != NULL && is_number(ir_operand(t, 1), 0) &&
                        is_number(ir_operand(t, 2), 1);
    if (!is_saturated && t->op != IR_FRACT)
        return NULL;
    IrValue *zero = number_like(rewriter, t, 0);
    return DRAFT(rewriter, IR_SMOOTH_STEP, root->type, zero, number_like(rewriter, t, 1),
                 is_saturated ? ir_operand(t, 0) : t);
}

const Rule product_rules[] = {
    RULE(scale_by_scalar, TIER_SIMPLIFY, RULE_ON_TIE | RULE_EITHER_ORDER, IR_FLOAT_MUL),
    RULE(regroup_product, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_MUL, IR_FLOAT_DIV, IR_VECTOR_TIMES_SCALAR),
    RULE(multiply_scalars_first, TIER_COMBINE, RULE_INEXACT | RULE_ON_TIE, IR_VECTOR_TIMES_SCALAR),
    RULE(simplify_dot, TIER_COMBINE, RULE_INEXACT, IR_DOT),
    RULE(find_smooth_step, TIER_COMBINE, RULE_INEXACT | RULE_EITHER_ORDER, IR_FLOAT_MUL),
    {0},
};
