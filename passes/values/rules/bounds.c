// Rules for min, max and clamp, and the analysis of ranges behind them.
#include <math.h>

#include "passes/values/rules/common.h"

enum { DEEPEST_RANGE = 4 };

// What is known of all lanes of a value that are numbers.
typedef struct Range {
    double least, greatest;
    bool may_be_nan;
} Range;

static const Range any_float = {-INFINITY, INFINITY, true};

static Range range_of(const IrValue *value, uint32_t depth);

static Range range_of_operands(const IrValue *value, uint32_t first, uint32_t depth) {
    Range all = {INFINITY, -INFINITY, false};
    for (uint32_t i = first; i < value->operand_count; i++) {
        Range range = range_of(ir_operand(value, i), depth);
        all = (Range){fmin(all.least, range.least), fmax(all.greatest, range.greatest),
                      all.may_be_nan || range.may_be_nan};
    }
    return all;
}

static Range range_of_binary(const IrValue *value, Range left, Range right) {
    bool may_be_nan = left.may_be_nan || right.may_be_nan;
    bool is_finite = !may_be_nan && isfinite(left.least + left.greatest + right.least + right.greatest);
    switch (value->op) {
    case IR_NUMBER_MAX:
    case IR_FLOAT_MAX:
        return (Range){right.may_be_nan ? -INFINITY : right.least, fmax(left.greatest, right.greatest),
                       value->op == IR_NUMBER_MAX ? right.may_be_nan : may_be_nan};
    case IR_NUMBER_MIN:
    case IR_FLOAT_MIN:
        return (Range){fmin(left.least, right.least), right.may_be_nan ? INFINITY : right.greatest,
                       value->op == IR_NUMBER_MIN ? right.may_be_nan : may_be_nan};
    case IR_FLOAT_ADD: return left.least >= 0 && right.least >= 0 ? (Range){0, INFINITY, may_be_nan} : any_float;
    case IR_FLOAT_SUB:
        return left.least == 1 && left.greatest == 1 && right.least >= 0 && right.greatest <= 1
                   ? (Range){0, 1, may_be_nan}
                   : any_float;
    default:
        if (left.least >= 0 && right.least >= 0)
            return (Range){0, left.greatest <= 1 && right.greatest <= 1 ? 1 : INFINITY, !is_finite};
        return ir_operand(value, 0) == ir_operand(value, 1) ? (Range){0, INFINITY, may_be_nan} : any_float;
    }
}

static Range range_of(const IrValue *value, uint32_t depth) {
    double number = 0;
    if (uniform_number(value, &number))
        return isnan(number) ? any_float : (Range){number, number, false};
    if (depth-- == 0)
        return any_float;
    switch (value->op) {
    case IR_CONSTANT_COMPOSITE:
    case IR_CONSTRUCT: return range_of_operands(value, 0, depth);
    case IR_SELECT: return range_of_operands(value, 1, depth);
    case IR_EXTRACT:
    case IR_SHUFFLE: return is_vector(ir_operand(value, 0)) ? range_of_operands(value, 0, depth) : any_float;
    case IR_FLOAT_CLAMP:
    case IR_NUMBER_CLAMP: {
        Range bounds = range_of_operands(value, 1, depth);
        return bounds.may_be_nan ? any_float : (Range){bounds.least, bounds.greatest, value->op == IR_FLOAT_CLAMP};
    }
    case IR_STEP: return (Range){0, 1, false};
    case IR_FRACT:
    case IR_SMOOTH_STEP: return (Range){0, 1, true};
    case IR_UNSIGNED_TO_FLOAT: return (Range){0, INFINITY, false};
    case IR_FLOAT_ABS:
    case IR_SQRT:
    case IR_EXP:
    case IR_EXP2:
    case IR_LENGTH:
    case IR_DISTANCE: return (Range){0, INFINITY, true};
    case IR_DOT: return ir_operand(value, 0) == ir_operand(value, 1) ? (Range){0, INFINITY, true} : any_float;
    case IR_FLOAT_MIN:
    case IR_FLOAT_MAX:
    case IR_NUMBER_MIN:
    case IR_NUMBER_MAX:
    case IR_FLOAT_ADD:
    case IR_FLOAT_SUB:
    case IR_FLOAT_MUL:
    case IR_VECTOR_TIMES_SCALAR:
        return range_of_binary(value, range_of(ir_operand(value, 0), depth), range_of(ir_operand(value, 1), depth));
    default: return any_float;
    }
}

// A bound that the value is known to keep does nothing, unless it is there to replace a NaN. Which of two zeros
// it would give is up to the driver.
static IrValue *drop_idle_bound(Rewriter *rewriter, const Root *root) {
    (void)rewriter;
    Range range = range_of(root->left, DEEPEST_RANGE);
    double low = -INFINITY, high = INFINITY;
    bool has_low = root->op != IR_FLOAT_MIN && root->op != IR_NUMBER_MIN;
    bool has_high = root->op != IR_FLOAT_MAX && root->op != IR_NUMBER_MAX;
    if (range.may_be_nan || (has_low && !uniform_number(root->right, &low)) ||
        (has_high && !uniform_number(has_low ? root->third : root->right, &high)))
        return NULL;
    return range.least >= low && range.greatest <= high ? root->left : NULL;
}

typedef struct ClampForm {
    IrOp minimum, maximum, clamp, at_most;
} ClampForm;

static const ClampForm clamp_forms[] = {
    {IR_FLOAT_MIN, IR_FLOAT_MAX, IR_FLOAT_CLAMP, IR_FLOAT_LESS_EQUAL},
    {IR_NUMBER_MIN, IR_NUMBER_MAX, IR_NUMBER_CLAMP, IR_FLOAT_LESS_EQUAL},
    {IR_SIGNED_MIN, IR_SIGNED_MAX, IR_SIGNED_CLAMP, IR_SIGNED_LESS_EQUAL},
    {IR_UNSIGNED_MIN, IR_UNSIGNED_MAX, IR_UNSIGNED_CLAMP, IR_UNSIGNED_LESS_EQUAL},
};

// min(max(x, low), high)  =>  clamp(x, low, high), which is defined only for low <= high. In the other order a NaN
// would become the other bound.
static IrValue *find_clamp(Rewriter *rewriter, const Root *root) {
    const ClampForm *form = clamp_forms;
    while (root->op != form->minimum && root->op != form->maximum)
        form++;
    bool is_minimum = root->op == form->minimum;
    const IrValue *inner = defined_by(rewriter, root->left, is_minimum ? form->maximum : form->minimum);
    if (inner == NULL || !ir_is_constant(root->right) || !ir_is_constant(ir_operand(inner, 1)))
        return NULL;
    IrValue *low = is_minimum ? ir_operand(inner, 1) : root->right,
            *high = is_minimum ? root->right : ir_operand(inner, 1);
    const IrType *bools = ir_vector_type(rewriter->module, ir_bool_type(rewriter->module), ir_lane_count(root->type));
    if (!is_number(DRAFT(rewriter, form->at_most, bools, low, high), 1))
        return NULL;
    return DRAFT(rewriter, form->clamp, root->type, ir_operand(inner, 0), low, high);
}

// saturate(saturate(x))  =>  saturate(x). What either makes of a NaN is up to the driver.
static IrValue *drop_repeated_clamp(Rewriter *rewriter, const Root *root) {
    IrValue *inner = defined_by(rewriter, root->left, root->op);
    return inner != NULL && ir_operand(inner, 1) == root->right && ir_operand(inner, 2) == root->third ? inner : NULL;
}

const Rule bound_rules[] = {
    RULE(drop_idle_bound, TIER_COMBINE, RULE_ALWAYS | RULE_INEXACT, IR_FLOAT_MIN, IR_FLOAT_MAX, IR_NUMBER_MIN,
         IR_NUMBER_MAX, IR_FLOAT_CLAMP, IR_NUMBER_CLAMP),
    RULE(find_clamp, TIER_COMBINE, 0, IR_NUMBER_MIN, IR_SIGNED_MIN, IR_SIGNED_MAX, IR_UNSIGNED_MIN, IR_UNSIGNED_MAX,
         IR_FLOAT_MIN),
    RULE(drop_repeated_clamp, TIER_SIMPLIFY, RULE_ALWAYS, IR_FLOAT_CLAMP, IR_NUMBER_CLAMP, IR_SIGNED_CLAMP,
         IR_UNSIGNED_CLAMP),
    {0},
};
