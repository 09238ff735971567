// Rules for the signs of floats, and for the patterns that GLSL.std.450 has one instruction for.
#include <math.h>

#include "passes/rules/common.h"

enum { DEEPEST_NEGATION = 2 };

// The operation that gives the negated result from the negated operands, or zero.
static IrOp mirrored_operation(IrOp op) {
    switch (op) {
    case IR_NUMBER_MIN: return IR_NUMBER_MAX;
    case IR_NUMBER_MAX: return IR_NUMBER_MIN;
    case IR_FLOAT_MIN: return IR_FLOAT_MAX;
    case IR_FLOAT_MAX: return IR_FLOAT_MIN;
    case IR_NORMALIZE:
    case IR_SIN: return op;
    default: return 0;
    }
}

static IrValue *negate(Rewriter *rewriter, IrValue *value, uint32_t depth) {
    if (value == NULL || value->op == IR_FLOAT_NEGATE)
        return value != NULL ? ir_operand(value, 0) : NULL;
    IrValue *best = draft_unary(rewriter, IR_FLOAT_NEGATE, value);
    IrOp mirrored = may_round(rewriter) ? mirrored_operation(value->op) : 0;
    if (depth == DEEPEST_NEGATION || !is_draft(best) || !(ir_has_trait(value, IR_ROUNDS) || mirrored != 0) ||
        !may_look_into(rewriter, value))
        return best;
    if (mirrored != 0) {
        IrValue *operands[2];
        for (uint32_t i = 0; i < value->operand_count; i++)
            operands[i] = negate(rewriter, ir_operand(value, i), depth + 1);
        return cheaper(rewriter, best,
                       draft_with_literals(rewriter, mirrored, value->type, operands, value->operand_count, NULL, 0));
    }
    // When a equals b, -(a - b) is -0 and b - a is +0.
    if (value->op == IR_FLOAT_SUB && may_round(rewriter))
        return cheaper(rewriter, best,
                       draft_binary(rewriter, IR_FLOAT_SUB, ir_operand(value, 1), ir_operand(value, 0)));
    if (value->op == IR_FLOAT_ADD && may_round(rewriter)) {
        IrValue *negated = negate(rewriter, ir_operand(value, 1), depth + 1);
        return cheaper(rewriter, best, draft_binary(rewriter, IR_FLOAT_SUB, negated, ir_operand(value, 0)));
    }
    bool is_product = value->op == IR_FLOAT_MUL || value->op == IR_FLOAT_DIV || value->op == IR_VECTOR_TIMES_SCALAR ||
                      (value->op == IR_DOT && may_round(rewriter));
    for (uint32_t i = 0; is_product && i < 2; i++)
        best = cheaper(rewriter, best,
                       draft_with_operand(rewriter, value, i, negate(rewriter, ir_operand(value, i), depth + 1)));
    return best;
}

IrValue *draft_negation(Rewriter *rewriter, IrValue *value) {
    return negate(rewriter, value, 0);
}

// -(a * c)  =>  a * -c, and -(a - b)  =>  b - a where that may round
static IrValue *absorb_negation(Rewriter *rewriter, const Root *root) {
    return ir_has_trait(root->left, IR_ROUNDS | IR_EXTENDED) ? draft_negation(rewriter, root->left) : NULL;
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

// f(-x)  =>  f(x) for an even function
static IrValue *drop_sign(Rewriter *rewriter, const Root *root) {
    IrValue *operand =
        operand_of(rewriter, root->left, root->left->op == IR_FLOAT_ABS ? IR_FLOAT_ABS : IR_FLOAT_NEGATE);
    return operand != NULL ? draft_with_operand(rewriter, root->value, 0, operand) : NULL;
}

static bool is_whole(const IrValue *value) {
    switch (value->op) {
    case IR_FLOOR:
    case IR_CEIL:
    case IR_TRUNC:
    case IR_ROUND:
    case IR_ROUND_EVEN:
    case IR_FLOAT_SIGN:
    case IR_STEP:
    case IR_SIGNED_TO_FLOAT:
    case IR_UNSIGNED_TO_FLOAT: return true;
    default: return false;
    }
}

// floor(float(i))  =>  float(i)
static IrValue *drop_idle_rounding(Rewriter *rewriter, const Root *root) {
    (void)rewriter;
    return is_whole(root->left) ? root->left : NULL;
}

// int(trunc(x))  =>  int(x), and uint(floor(x))  =>  uint(x), which is undefined for a negative x
static IrValue *convert_without_rounding(Rewriter *rewriter, const Root *root) {
    IrOp rounding = root->op == IR_FLOAT_TO_UNSIGNED && root->left->op == IR_FLOOR ? IR_FLOOR : IR_TRUNC;
    return DRAFT(rewriter, root->op, root->type, operand_of(rewriter, root->left, rounding));
}

// float(int(sign(x)))  =>  sign(x). Inexact in the sign of a zero.
static IrValue *keep_sign_as_float(Rewriter *rewriter, const Root *root) {
    IrValue *sign = defined_by(rewriter, operand_of(rewriter, root->left, IR_FLOAT_TO_SIGNED), IR_FLOAT_SIGN);
    return sign != NULL && sign->type == root->type ? sign : NULL;
}

// The vector of which the value is the squared length, or NULL.
static IrValue *squared_vector(Rewriter *rewriter, IrValue *value) {
    IrValue *vector = operand_of(rewriter, value, IR_DOT);
    return vector != NULL && vector == ir_operand(value, 1) ? vector : NULL;
}

// sqrt(dot(v, v))  =>  length(v)
static IrValue *find_length(Rewriter *rewriter, const Root *root) {
    return DRAFT(rewriter, IR_LENGTH, root->type, squared_vector(rewriter, root->left));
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

// v / length(v) and v * rsqrt(dot(v, v))  =>  normalize(v)
static IrValue *find_normalize(Rewriter *rewriter, const Root *root) {
    IrValue *scale = is_vector(root->value) ? splatted_scalar(rewriter, root->right) : NULL;
    IrValue *length = root->op == IR_FLOAT_DIV ? scale : NULL;
    if (length == NULL && is_number(operand_of(rewriter, scale, IR_FLOAT_DIV), 1))
        length = ir_operand(scale, 1);
    IrValue *vector = length != NULL ? operand_of(rewriter, length, IR_LENGTH)
                                     : squared_vector(rewriter, operand_of(rewriter, scale, IR_INVERSE_SQRT));
    return vector == root->left ? draft_unary(rewriter, IR_NORMALIZE, vector) : NULL;
}

// normalize(v * c)  =>  normalize(v) for a moderate, positive c
static IrValue *normalize_unscaled(Rewriter *rewriter, const Root *root) {
    double scale = 0;
    IrValue *vector = operand_of(rewriter, root->left, IR_VECTOR_TIMES_SCALAR);
    if (vector == NULL || !uniform_number(ir_operand(root->left, 1), &scale) || !(scale >= 0.125 && scale <= 8))
        return NULL;
    return draft_unary(rewriter, IR_NORMALIZE, vector);
}

// 1 / sqrt(x)  =>  rsqrt(x)
static IrValue *find_inverse_root(Rewriter *rewriter, const Root *root) {
    IrValue *inverse = draft_unary(rewriter, IR_INVERSE_SQRT, operand_of(rewriter, root->right, IR_SQRT));
    return inverse != NULL ? draft_product(rewriter, root->left, inverse) : NULL;
}

// x - floor(x)  =>  fract(x), and x - y * floor(x / y)  =>  x mod y
static IrValue *find_fraction(Rewriter *rewriter, const Root *root) {
    if (operand_of(rewriter, root->right, IR_FLOOR) == root->left)
        return draft_unary(rewriter, IR_FRACT, root->left);
    for (uint32_t i = 0; i < 2 && defined_by(rewriter, root->right, IR_FLOAT_MUL) != NULL; i++) {
        IrValue *quotient = operand_of(rewriter, ir_operand(root->right, i), IR_FLOOR);
        if (operand_of(rewriter, quotient, IR_FLOAT_DIV) == root->left &&
            ir_operand(quotient, 1) == ir_operand(root->right, 1 - i))
            return draft_binary(rewriter, IR_FLOAT_MOD, root->left, ir_operand(quotient, 1));
    }
    return NULL;
}

// pow(x, 2)  =>  x * x, and the other exponents that have a shorter form
static IrValue *expand_power(Rewriter *rewriter, const Root *root) {
    IrValue *base = root->left;
    double exponent = 0;
    if (is_number(base, 2))
        return draft_unary(rewriter, IR_EXP2, root->right);
    if (!uniform_number(root->right, &exponent))
        return NULL;
    if (fabs(exponent) == 0.5)
        return draft_unary(rewriter, exponent > 0 ? IR_SQRT : IR_INVERSE_SQRT, base);
    if (exponent == -1)
        return draft_binary(rewriter, IR_FLOAT_DIV, number_like(rewriter, base, 1), base);
    if (exponent != 2 && exponent != 3 && exponent != 4)
        return NULL;
    IrValue *square = draft_binary(rewriter, IR_FLOAT_MUL, base, base);
    return exponent == 2 ? square : draft_binary(rewriter, IR_FLOAT_MUL, square, exponent == 3 ? base : square);
}

// abs(x) * abs(x)  =>  x * x
static IrValue *square_without_sign(Rewriter *rewriter, const Root *root) {
    IrValue *base = root->left == root->right ? operand_of(rewriter, root->left, IR_FLOAT_ABS) : NULL;
    return DRAFT(rewriter, root->op, root->type, base, base);
}

static bool is_close_to(const IrValue *value, double wanted) {
    double number = 0;
    return uniform_number(value, &number) && fabs(number - wanted) <= fabs(wanted) * 0x1p-22;
}

// x * (pi / 180)  =>  radians(x), and log2(x) * ln(2)  =>  log(x). These exist up to 32 bits.
static IrValue *find_scaled_function(Rewriter *rewriter, const Root *root) {
    if (width_of(root->value) != 32)
        return NULL;
    if (is_close_to(root->right, 0.017453292519943295))
        return draft_unary(rewriter, IR_RADIANS, root->left);
    if (is_close_to(root->right, 57.29577951308232))
        return draft_unary(rewriter, IR_DEGREES, root->left);
    if (is_close_to(root->right, 0.6931471805599453))
        return draft_unary(rewriter, IR_LOG, operand_of(rewriter, root->left, IR_LOG2));
    return is_close_to(root->right, 1.4426950408889634)
               ? draft_unary(rewriter, IR_LOG2, operand_of(rewriter, root->left, IR_LOG))
               : NULL;
}

// exp2(x * log2(e))  =>  exp(x)
static IrValue *find_exponential(Rewriter *rewriter, const Root *root) {
    IrValue *exponent =
        operand_of(rewriter, root->left, is_vector(root->value) ? IR_VECTOR_TIMES_SCALAR : IR_FLOAT_MUL);
    if (exponent == NULL || !is_close_to(ir_operand(root->left, 1), 1.4426950408889634))
        return NULL;
    return draft_unary(rewriter, IR_EXP, exponent);
}

// mix(a, b, 0)  =>  a, and mix(0, b, t)  =>  b * t
static IrValue *expand_mix(Rewriter *rewriter, const Root *root) {
    if (root->left == root->right || is_number(root->third, 0))
        return root->left;
    if (is_number(root->third, 1))
        return root->right;
    if (is_number(root->left, 0))
        return draft_product(rewriter, root->right, root->third);
    return NULL;
}

// mix(a, b, 1 - t)  =>  mix(b, a, t)
static IrValue *reverse_mix(Rewriter *rewriter, const Root *root) {
    IrValue *scalar = splatted_scalar(rewriter, root->third);
    IrValue *weight = scalar != NULL ? scalar : root->third;
    if (!is_number(operand_of(rewriter, weight, IR_FLOAT_SUB), 1))
        return NULL;
    weight = draft_splat(rewriter, ir_operand(weight, 1), ir_lane_count(root->type));
    return DRAFT(rewriter, IR_MIX, root->type, root->right, root->left, weight);
}

// An Fma from the source is a product and a sum to the other rules, unless it is exact. The last tier fuses it again.
static IrValue *split_fma(Rewriter *rewriter, const Root *root) {
    if (rewriter->tier == TIER_FUSE || width_of(root->value) == 64)
        return NULL;
    return draft_binary(rewriter, IR_FLOAT_ADD, draft_product(rewriter, root->left, root->right), root->third);
}

// a + -b  =>  a - b, even while the negation has other uses
static IrValue *bypass_negation(Rewriter *rewriter, const Root *root) {
    IrOp op = root->op == IR_FLOAT_ADD ? IR_FLOAT_SUB : IR_FLOAT_ADD;
    return draft_binary(rewriter, op, root->left, operand_of(rewriter, root->right, IR_FLOAT_NEGATE));
}

// exp2(log2(x) * y)  =>  pow(x, y), which is defined as that
static IrValue *find_power(Rewriter *rewriter, const Root *root) {
    for (uint32_t i = 0; i < 2 && defined_by(rewriter, root->left, IR_FLOAT_MUL) != NULL; i++) {
        IrValue *base = operand_of(rewriter, ir_operand(root->left, i), IR_LOG2);
        if (base != NULL)
            return draft_binary(rewriter, IR_POW, base, ir_operand(root->left, 1 - i));
    }
    return NULL;
}

const Rule float_rules[] = {
    RULE(absorb_negation, TIER_SIMPLIFY, 0, IR_FLOAT_NEGATE),
    RULE(subtract_negation, TIER_SIMPLIFY, RULE_EITHER_ORDER, IR_FLOAT_ADD, IR_FLOAT_SUB),
    RULE(move_negation, TIER_SIMPLIFY, 0, IR_FLOAT_MUL, IR_FLOAT_DIV, IR_VECTOR_TIMES_SCALAR, IR_DOT),
    RULE(drop_sign, TIER_SIMPLIFY, RULE_ALWAYS, IR_FLOAT_ABS, IR_COS, IR_COSH, IR_LENGTH),
    RULE(square_without_sign, TIER_SIMPLIFY, RULE_ALWAYS, IR_FLOAT_MUL, IR_DOT),
    RULE(drop_idle_rounding, TIER_SIMPLIFY, RULE_ALWAYS, IR_FLOOR, IR_CEIL, IR_TRUNC, IR_ROUND, IR_ROUND_EVEN),
    RULE(convert_without_rounding, TIER_SIMPLIFY, RULE_ALWAYS, IR_FLOAT_TO_SIGNED, IR_FLOAT_TO_UNSIGNED),
    RULE(keep_sign_as_float, TIER_SIMPLIFY, RULE_ALWAYS | RULE_INEXACT, IR_SIGNED_TO_FLOAT),
    RULE(expand_mix, TIER_SIMPLIFY, RULE_ALWAYS | RULE_INEXACT, IR_MIX),
    RULE(expand_power, TIER_SIMPLIFY, RULE_INEXACT, IR_POW),
    RULE(split_fma, TIER_COMBINE, RULE_ALWAYS | RULE_INEXACT, IR_FMA),
    RULE(find_length, TIER_COMBINE, RULE_INEXACT, IR_SQRT),
    RULE(find_distance, TIER_COMBINE, RULE_INEXACT, IR_LENGTH),
    RULE(reuse_difference, TIER_COMBINE, RULE_INEXACT, IR_DISTANCE),
    RULE(find_normalize, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_DIV, IR_VECTOR_TIMES_SCALAR),
    RULE(normalize_unscaled, TIER_COMBINE, RULE_INEXACT, IR_NORMALIZE),
    RULE(find_inverse_root, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_DIV),
    RULE(find_fraction, TIER_COMBINE, RULE_INEXACT, IR_FLOAT_SUB),
    RULE(find_exponential, TIER_COMBINE, RULE_INEXACT, IR_EXP2),
    RULE(reverse_mix, TIER_COMBINE, RULE_INEXACT, IR_MIX),
    RULE(find_scaled_function, TIER_FUSE, RULE_INEXACT, IR_FLOAT_MUL, IR_VECTOR_TIMES_SCALAR),
    RULE(bypass_negation, TIER_SIMPLIFY, RULE_ALWAYS | RULE_EITHER_ORDER, IR_FLOAT_ADD, IR_FLOAT_SUB),
    RULE(find_power, TIER_COMBINE, RULE_INEXACT, IR_EXP2),
    {0},
};
