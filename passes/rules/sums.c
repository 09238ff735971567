// Regroups sums of floats: constants join, common factors come out, and interpolations become one instruction.
#include <math.h>

#include "passes/rules/arithmetic.h"

static bool is_sum(const IrValue *value) {
    return value->op == IR_FLOAT_ADD || value->op == IR_FLOAT_SUB;
}

// `room` is how many summands this value may add.
static void add_summands(Rewriter *rewriter, Sum *sum, IrValue *value, bool is_negative, uint32_t room) {
    bool is_open = (value == rewriter->root || value->use_count == 1) && room >= 2;
    if (is_open && defined_by(rewriter, value, IR_FMA) != NULL) {
        sum->items[sum->count++] =
            (Summand){draft_product(rewriter, ir_operand(value, 0), ir_operand(value, 1)), is_negative};
        add_summands(rewriter, sum, ir_operand(value, 2), is_negative, room - 1);
        return;
    }
    if (!is_open || !(is_sum(value) || value->op == IR_FLOAT_NEGATE) || !may_look_into(rewriter, value)) {
        sum->items[sum->count++] = (Summand){value, is_negative};
        return;
    }
    uint32_t count_before = sum->count;
    add_summands(rewriter, sum, ir_operand(value, 0), is_negative != (value->op == IR_FLOAT_NEGATE), room - 1);
    if (is_sum(value)) {
        add_summands(rewriter, sum, ir_operand(value, 1), is_negative != (value->op == IR_FLOAT_SUB),
                     room - (sum->count - count_before));
    }
}

static double largest_lane(Rewriter *rewriter, IrValue *constant) {
    double largest = 0;
    for (uint32_t lane = 0; lane < ir_lane_count(constant->type); lane++)
        largest = fmax(largest, fabs(ir_float_value(constant_lane(rewriter->module, constant, lane))));
    return largest;
}

// (x + c) - c rounds x to the precision of c, and shaders rely on that. So does a large constant without its twin.
static bool may_round_on_purpose(Rewriter *rewriter, const Sum *sum) {
    for (uint32_t i = 0; i < sum->count && sum->count > 2; i++) {
        IrValue *value = sum->items[i].value;
        if (ir_is_constant(value) && largest_lane(rewriter, value) > (width_of(value) == 16 ? 8 : 256))
            return true;
        IrValue *negated = ir_is_constant(value) ? draft_unary(rewriter, IR_FLOAT_NEGATE, value) : NULL;
        for (uint32_t j = 0; j < i; j++) {
            if (sum->items[j].value == (sum->items[j].is_negative != sum->items[i].is_negative ? value : negated))
                return true;
        }
    }
    return false;
}

// Two sums that are compared may be equal by construction, as long as both are rounded in the same way.
static bool compares_sums(const IrValue *user) {
    return mirrored_comparison(user->op) != 0 && is_sum(ir_operand(user, 0)) && is_sum(ir_operand(user, 1));
}

Sum flatten_sum(Rewriter *rewriter, const Root *root) {
    Sum sum = {.type = root->type};
    const IrValue *user = sole_user(root->value);
    if (user != NULL && (compares_sums(user) || (is_sum(user) && user->flags == root->value->flags)))
        return sum;
    add_summands(rewriter, &sum, root->value, false, MOST_SUMMANDS);
    if (may_round_on_purpose(rewriter, &sum))
        sum.count = 0;
    return sum;
}

static Summand add(Rewriter *rewriter, Summand left, Summand right) {
    if (left.value == NULL || right.value == NULL)
        return left.value != NULL ? left : right;
    uint32_t count = ir_lane_count((is_vector(left.value) ? left : right).value->type);
    IrValue *first = draft_splat(rewriter, left.value, count), *second = draft_splat(rewriter, right.value, count);
    if (left.is_negative == right.is_negative)
        return (Summand){draft_binary(rewriter, IR_FLOAT_ADD, first, second), left.is_negative};
    return (Summand){left.is_negative ? draft_binary(rewriter, IR_FLOAT_SUB, second, first)
                                      : draft_binary(rewriter, IR_FLOAT_SUB, first, second),
                     false};
}

// A scalar if all summands are.
static Summand add_all(Rewriter *rewriter, const Sum *sum) {
    Summand constants = {0}, scalars = {0}, vectors = {0};
    for (uint32_t i = 0; i < sum->count; i++) {
        Summand summand = sum->items[i];
        IrValue *scalar = splatted_scalar(rewriter, summand.value);
        summand.value = scalar != NULL ? scalar : summand.value;
        Summand *group = ir_is_constant(summand.value) ? &constants : is_vector(summand.value) ? &vectors : &scalars;
        *group = add(rewriter, *group, summand);
    }
    if (constants.value != NULL && is_vector(constants.value))
        return add(rewriter, add(rewriter, vectors, scalars), constants);
    return add(rewriter, vectors, add(rewriter, scalars, constants));
}

IrValue *draft_flat_sum(Rewriter *rewriter, const Sum *sum) {
    Summand total = add_all(rewriter, sum);
    if (total.value == NULL)
        return ir_constant_zero(rewriter->module, sum->type);
    return draft_splat(rewriter, total.is_negative ? draft_negation(rewriter, total.value) : total.value,
                       ir_lane_count(sum->type));
}

Sum replace_summands(const Sum *sum, uint32_t dropped, Summand replacement) {
    Sum rest = {.type = sum->type};
    for (uint32_t i = 0; i < sum->count; i++) {
        if ((dropped >> i & 1) == 0)
            rest.items[rest.count++] = sum->items[i];
        else if ((dropped & low_bits(i)) == 0)
            rest.items[rest.count++] = replacement;
    }
    return rest;
}

// (x + 1) - splat(s) + 2  =>  x + splat(3 - s)
static IrValue *regroup_sum(Rewriter *rewriter, const Root *root) {
    Sum sum = flatten_sum(rewriter, root);
    return sum.count > 2 ? draft_flat_sum(rewriter, &sum) : NULL;
}

static bool remove_factor(Product *product, Factor factor) {
    for (uint32_t i = 0; i < product->count; i++) {
        if (product->factors[i].value == factor.value && product->factors[i].divides == factor.divides) {
            product->count--;
            memmove(&product->factors[i], &product->factors[i + 1], (product->count - i) * sizeof(Factor));
            return true;
        }
    }
    return false;
}

// Takes the factor out of all summands from `first` on that have it. NULL unless there are two.
static IrValue *factor_out(Rewriter *rewriter, const Sum *sum, const Product *products, uint32_t first, Factor factor) {
    uint32_t members = 0;
    for (uint32_t i = 0; i < sum->count; i++) {
        Product rest = products[i];
        members |= (uint32_t)remove_factor(&rest, factor) << i;
    }
    if ((members & low_bits(first)) != 0 || members == 1U << first)
        return NULL;
    const IrType *scalar_type = ir_scalar_type(sum->type);
    Sum inner = {.type = sum->type};
    for (uint32_t i = first; i < sum->count; i++) {
        Product rest = products[i];
        if (!remove_factor(&rest, factor))
            continue;
        Summand *summand = &inner.items[inner.count++];
        summand->value = draft_flat_product(rewriter, &rest, scalar_type, &summand->is_negative);
        summand->is_negative ^= sum->items[i].is_negative;
    }
    if (may_round_on_purpose(rewriter, &inner))
        return NULL;
    Summand total = add_all(rewriter, &inner);
    Product outer = {{{total.value, false}, factor}, 2, total.is_negative};
    total.value = draft_flat_product(rewriter, &outer, scalar_type, &total.is_negative);
    Sum result = replace_summands(sum, members, total);
    return draft_flat_sum(rewriter, &result);
}

// a * b + c + a * d  =>  a * (b + d) + c
static IrValue *factor_sum(Rewriter *rewriter, const Root *root) {
    Sum sum = flatten_sum(rewriter, root);
    Product products[MOST_SUMMANDS];
    for (uint32_t i = 0; i < sum.count; i++)
        products[i] = flatten_product(rewriter, sum.items[i].value);
    for (uint32_t i = 0; i + 1 < sum.count; i++) {
        for (uint32_t j = 0; j < products[i].count; j++) {
            if (products[i].factors[j].value->use_count > 1)
                offer(rewriter, factor_out(rewriter, &sum, products, i, products[i].factors[j]));
        }
    }
    return NULL;
}

// The two operands of a product, in one of their orders. NULLs if the value is none.
typedef struct Pair {
    IrValue *first, *second;
} Pair;

static Pair factors_of(Rewriter *rewriter, IrValue *value, uint32_t order) {
    if ((value->op != IR_FLOAT_MUL && value->op != IR_VECTOR_TIMES_SCALAR) || !may_look_into(rewriter, value))
        return (Pair){0};
    return (Pair){ir_operand(value, order), ir_operand(value, 1 - order)};
}

static IrValue *draft_mix(Rewriter *rewriter, IrValue *from, IrValue *to, IrValue *weight) {
    if (weight == NULL || from->type != to->type)
        return NULL;
    return DRAFT(rewriter, IR_MIX, from->type, from, to, draft_splat(rewriter, weight, ir_lane_count(from->type)));
}

// The t of 1 - t, or NULL.
static IrValue *complement_of(Rewriter *rewriter, IrValue *value) {
    return is_number(operand_of(rewriter, value, IR_FLOAT_SUB), 1) ? ir_operand(value, 1) : NULL;
}

// The one instruction for `base + product` or `base - product`, or NULL.
static IrValue *as_interpolation(Rewriter *rewriter, IrValue *base, Pair product, bool subtracts) {
    if (product.first == NULL)
        return NULL;
    // a + (b - a) * t, and a - (a - b) * t
    if (defined_by(rewriter, product.first, IR_FLOAT_SUB) != NULL && ir_operand(product.first, !subtracts) == base)
        return draft_mix(rewriter, base, ir_operand(product.first, subtracts), product.second);
    // a - a * t
    if (subtracts && product.first == base)
        return draft_mix(rewriter, base, number_like(rewriter, base, 0), product.second);
    IrValue *weight = subtracts ? NULL : complement_of(rewriter, product.second);
    // t + a * (1 - t)
    if (weight == base)
        return draft_mix(rewriter, product.first, number_like(rewriter, base, 1), weight);
    // b * t + a * (1 - t)
    for (uint32_t order = 0; weight != NULL && order < 2; order++) {
        Pair other = factors_of(rewriter, base, order);
        if (other.second == weight && other.first->type == base->type)
            return draft_mix(rewriter, product.first, other.first, weight);
    }
    return NULL;
}

// Two summands that interpolate become a mix.
static IrValue *find_mix(Rewriter *rewriter, const Root *root) {
    Sum sum = flatten_sum(rewriter, root);
    for (uint32_t i = 0; i < sum.count; i++) {
        for (uint32_t order = 0; order < 2; order++) {
            Pair product = factors_of(rewriter, sum.items[i].value, order);
            for (uint32_t j = 0; product.first != NULL && j < sum.count; j++) {
                Summand base = sum.items[j];
                base.value = i != j ? as_interpolation(rewriter, base.value, product,
                                                       base.is_negative != sum.items[i].is_negative)
                                    : NULL;
                if (base.value == NULL)
                    continue;
                Sum result = replace_summands(&sum, 1U << i | 1U << j, base);
                offer(rewriter, draft_flat_sum(rewriter, &result));
            }
        }
    }
    return NULL;
}

// a * (1 - t)  =>  mix(a, 0, t)
static IrValue *fade_as_mix(Rewriter *rewriter, const Root *root) {
    IrValue *weight = complement_of(rewriter, root->right);
    return weight != NULL ? draft_mix(rewriter, root->left, number_like(rewriter, root->left, 0), weight) : NULL;
}

// i - n * (2 * dot(n, i))  =>  reflect(i, n)
static IrValue *find_reflection(Rewriter *rewriter, const Root *root) {
    if (!is_vector(root->value))
        return NULL;
    for (uint32_t side = 0; side < 2; side++) {
        IrValue *incident = ir_operand(root->value, side);
        Product product = flatten_product(rewriter, ir_operand(root->value, 1 - side));
        for (uint32_t i = 0; product.count == 3 && !product.is_negative && i < 3; i++) {
            Product rest = product;
            IrValue *dot = defined_by(rewriter, product.factors[i].value, IR_DOT),
                    *normal = other_operand(dot, incident);
            if (normal == NULL || !remove_factor(&rest, (Factor){dot, false}) ||
                !remove_factor(&rest, (Factor){normal, false}) || rest.factors[0].divides ||
                !is_number(rest.factors[0].value, 2))
                continue;
            IrValue *reflected = draft_binary(rewriter, IR_REFLECT, incident, normal);
            return side == 0 ? reflected : draft_unary(rewriter, IR_FLOAT_NEGATE, reflected);
        }
    }
    return NULL;
}

// (x * a + b) * c  =>  x * (a * c) + b * c for constants, where b * c is exact, so that a zero stays one.
static IrValue *distribute_constant(Rewriter *rewriter, const Root *root) {
    double factor = 0, addend = 0;
    IrValue *sum = root->left;
    if (!uniform_number(root->right, &factor) || !is_sum(sum) || !may_look_into(rewriter, sum))
        return NULL;
    uint32_t side = ir_is_constant(ir_operand(sum, 1));
    if (!uniform_number(ir_operand(sum, side), &addend) || fabs(addend) > 8 ||
        !(fabs(factor) >= 0x1p-8 && fabs(factor) <= 0x1p8))
        return NULL;
    factor = root->op == IR_FLOAT_DIV ? 1 / factor : factor;
    IrValue *operands[2];
    operands[side] = number_like(rewriter, sum, addend * factor);
    Product product = flatten_product(rewriter, ir_operand(sum, 1 - side));
    if (!is_number(operands[side], addend * factor) || product.count == MOST_FACTORS)
        return NULL;
    const IrType *scalar_type = ir_scalar_type(root->type);
    product.factors[product.count++] =
        (Factor){ir_constant_float(rewriter->module, scalar_type, product.is_negative ? -factor : factor), false};
    bool is_negative = false;
    operands[1 - side] = draft_splat(rewriter, draft_flat_product(rewriter, &product, scalar_type, &is_negative),
                                     ir_lane_count(root->type));
    return draft_binary(rewriter, sum->op, operands[0], operands[1]);
}

const Rule sum_rules[] = {
    RULE(regroup_sum, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_ADD, IR_FLOAT_SUB),
    RULE(factor_sum, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_ADD, IR_FLOAT_SUB),
    RULE(find_mix, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_ADD, IR_FLOAT_SUB),
    RULE(find_reflection, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_SUB),
    RULE(distribute_constant, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_MUL, IR_FLOAT_DIV, IR_VECTOR_TIMES_SCALAR),
    RULE(fade_as_mix, TIER_FUSE, RULE_INEXACT | RULE_EITHER_ORDER, IR_FLOAT_MUL),
    {0},
};
