// Rules for comparisons and for the algebra of bools.
#include "passes/values/rules/common.h"

enum { DEEPEST_NEGATION = 3 };

typedef struct Comparison {
    uint16_t mirrored, negated;
} Comparison;

// The negation of an ordered comparison is unordered, so NaNs keep their results.
static const Comparison comparisons[IR_OP_COUNT] = {
    [IR_INT_EQUAL] = {IR_INT_EQUAL, IR_INT_NOT_EQUAL},
    [IR_INT_NOT_EQUAL] = {IR_INT_NOT_EQUAL, IR_INT_EQUAL},
    [IR_LOGICAL_EQUAL] = {IR_LOGICAL_EQUAL, IR_LOGICAL_NOT_EQUAL},
    [IR_LOGICAL_NOT_EQUAL] = {IR_LOGICAL_NOT_EQUAL, IR_LOGICAL_EQUAL},
    [IR_SIGNED_LESS] = {IR_SIGNED_GREATER, IR_SIGNED_GREATER_EQUAL},
    [IR_SIGNED_LESS_EQUAL] = {IR_SIGNED_GREATER_EQUAL, IR_SIGNED_GREATER},
    [IR_SIGNED_GREATER] = {IR_SIGNED_LESS, IR_SIGNED_LESS_EQUAL},
    [IR_SIGNED_GREATER_EQUAL] = {IR_SIGNED_LESS_EQUAL, IR_SIGNED_LESS},
    [IR_UNSIGNED_LESS] = {IR_UNSIGNED_GREATER, IR_UNSIGNED_GREATER_EQUAL},
    [IR_UNSIGNED_LESS_EQUAL] = {IR_UNSIGNED_GREATER_EQUAL, IR_UNSIGNED_GREATER},
    [IR_UNSIGNED_GREATER] = {IR_UNSIGNED_LESS, IR_UNSIGNED_LESS_EQUAL},
    [IR_UNSIGNED_GREATER_EQUAL] = {IR_UNSIGNED_LESS_EQUAL, IR_UNSIGNED_LESS},
    [IR_FLOAT_EQUAL] = {IR_FLOAT_EQUAL, IR_UNORDERED_NOT_EQUAL},
    [IR_FLOAT_NOT_EQUAL] = {IR_FLOAT_NOT_EQUAL, IR_UNORDERED_EQUAL},
    [IR_FLOAT_LESS] = {IR_FLOAT_GREATER, IR_UNORDERED_GREATER_EQUAL},
    [IR_FLOAT_LESS_EQUAL] = {IR_FLOAT_GREATER_EQUAL, IR_UNORDERED_GREATER},
    [IR_FLOAT_GREATER] = {IR_FLOAT_LESS, IR_UNORDERED_LESS_EQUAL},
    [IR_FLOAT_GREATER_EQUAL] = {IR_FLOAT_LESS_EQUAL, IR_UNORDERED_LESS},
    [IR_UNORDERED_EQUAL] = {IR_UNORDERED_EQUAL, IR_FLOAT_NOT_EQUAL},
    [IR_UNORDERED_NOT_EQUAL] = {IR_UNORDERED_NOT_EQUAL, IR_FLOAT_EQUAL},
    [IR_UNORDERED_LESS] = {IR_UNORDERED_GREATER, IR_FLOAT_GREATER_EQUAL},
    [IR_UNORDERED_LESS_EQUAL] = {IR_UNORDERED_GREATER_EQUAL, IR_FLOAT_GREATER},
    [IR_UNORDERED_GREATER] = {IR_UNORDERED_LESS, IR_FLOAT_LESS_EQUAL},
    [IR_UNORDERED_GREATER_EQUAL] = {IR_UNORDERED_LESS_EQUAL, IR_FLOAT_LESS},
};

IrOp mirrored_comparison(IrOp op) {
    return comparisons[op].mirrored;
}

static IrOp dual_of(IrOp op) {
    switch (op) {
    case IR_LOGICAL_AND: return IR_LOGICAL_OR;
    case IR_LOGICAL_OR: return IR_LOGICAL_AND;
    case IR_ANY: return IR_ALL;
    case IR_ALL: return IR_ANY;
    default: return 0;
    }
}

static IrValue *negate(Rewriter *rewriter, IrValue *condition, uint32_t depth) {
    if (condition == NULL || condition->op == IR_LOGICAL_NOT)
        return condition != NULL ? ir_operand(condition, 0) : NULL;
    IrValue *plain = draft_unary(rewriter, IR_LOGICAL_NOT, condition);
    IrOp op = depth < DEEPEST_NEGATION ? dual_of(condition->op) : 0;
    bool negates_operands = op != 0;
    op = negates_operands ? op : comparisons[condition->op].negated;
    if (op == 0 || !may_look_into(rewriter, condition))
        return plain;
    IrValue *operands[2];
    for (uint32_t i = 0; i < condition->operand_count; i++)
        operands[i] =
            negates_operands ? negate(rewriter, ir_operand(condition, i), depth + 1) : ir_operand(condition, i);
    return cheaper(rewriter, plain,
                   draft_with_literals(rewriter, op, condition->type, operands, condition->operand_count, NULL, 0));
}

IrValue *draft_not(Rewriter *rewriter, IrValue *condition) {
    return negate(rewriter, condition, 0);
}

// !(a < b)  =>  a >= b, and De Morgan's laws
static IrValue *push_negation_inwards(Rewriter *rewriter, const Root *root) {
    return draft_not(rewriter, root->left);
}

// !a && !b  =>  !(a || b)
static IrValue *pull_negation_outwards(Rewriter *rewriter, const Root *root) {
    if (root->left->op != IR_LOGICAL_NOT)
        return NULL;
    IrValue *dual =
        draft_binary(rewriter, dual_of(root->op), ir_operand(root->left, 0), draft_not(rewriter, root->right));
    return draft_unary(rewriter, IR_LOGICAL_NOT, dual);
}

// (a && b) || (a && c)  =>  a && (b || c), and likewise for the other operations that distribute
static IrValue *factor_common_operand(Rewriter *rewriter, const Root *root) {
    IrOp op = root->op == IR_BIT_OR || root->op == IR_BIT_XOR    ? IR_BIT_AND
              : root->op == IR_INT_ADD || root->op == IR_INT_SUB ? IR_INT_MUL
                                                                 : dual_of(root->op);
    for (uint32_t i = 0; i < 2 && root->left->op == op && root->right->op == op; i++) {
        IrValue *common = ir_operand(root->left, i);
        IrValue *rest =
            draft_binary(rewriter, root->op, ir_operand(root->left, 1 - i), other_operand(root->right, common));
        offer(rewriter, draft_binary(rewriter, op, rest, common));
    }
    return NULL;
}

// Lists the operands of a tree of one opcode; false if they are more than a vector holds.
static bool list_conditions(Rewriter *rewriter, IrValue *value, Lanes *lanes, uint32_t depth) {
    bool is_inner = value == rewriter->root || (value->op == rewriter->root->op && value->use_count == 1);
    if (is_inner && depth < MOST_LANES) {
        return list_conditions(rewriter, ir_operand(value, 0), lanes, depth + 1) &&
               list_conditions(rewriter, ir_operand(value, 1), lanes, depth + 1);
    }
    if (lanes->count == MOST_LANES)
        return false;
    lanes->items[lanes->count++] = trace_lane(rewriter, value, 0);
    return true;
}

// v.x < w.x && v.y < w.y  =>  all(v < w)
static IrValue *reduce_as_vector(Rewriter *rewriter, const Root *root) {
    Lanes lanes = {.scalar_type = root->type};
    if (is_vector(root->value) || !list_conditions(rewriter, root->value, &lanes, 0))
        return NULL;
    for (uint32_t i = 0; i < lanes.count; i++) {
        if (lanes.items[i].source == NULL)
            return NULL;
    }
    return DRAFT(rewriter, root->op == IR_LOGICAL_AND ? IR_ALL : IR_ANY, root->type, compute_lanes(rewriter, &lanes));
}

// The integers from `first` up to `first + span`, counting on through the wrap-around.
typedef struct Interval {
    IrValue *subject;
    uint64_t first, span;
} Interval;

// The values for which a comparison with a constant gives `outcome`. The subject is NULL if it is no such comparison,
// or if that is no value at all.
static Interval interval_of(const IrValue *comparison, bool outcome) {
    uint64_t bound = 0;
    IrOp op = outcome ? comparison->op : comparisons[comparison->op].negated;
    if (comparisons[op].negated == 0 || !holds(ir_operand(comparison, 0), IR_TYPE_INT) ||
        !uniform_bits(ir_operand(comparison, 1), &bound))
        return (Interval){0};
    IrValue *subject = ir_operand(comparison, 0);
    uint64_t mask = low_bits(width_of(subject));
    bool is_signed = ir_is_among(op, IR_SIGNED_COMPARISONS);
    uint64_t least = is_signed ? mask / 2 + 1 : 0, below = (bound - least) & mask, above = mask - below;
    switch (op) {
    case IR_INT_EQUAL: return (Interval){subject, bound, 0};
    case IR_INT_NOT_EQUAL: return (Interval){subject, (bound + 1) & mask, mask - 1};
    case IR_SIGNED_LESS:
    case IR_UNSIGNED_LESS: return (Interval){below > 0 ? subject : NULL, least, below - 1};
    case IR_SIGNED_LESS_EQUAL:
    case IR_UNSIGNED_LESS_EQUAL: return (Interval){subject, least, below};
    case IR_SIGNED_GREATER:
    case IR_UNSIGNED_GREATER: return (Interval){above > 0 ? subject : NULL, (bound + 1) & mask, above - 1};
    default: return (Interval){subject, bound, above};
    }
}

// x >= c && x <= d  =>  x - c <= d - c as unsigned, and likewise for any two tests whose intervals join into one.
static IrValue *join_intervals(Rewriter *rewriter, const Root *root) {
    // The values that decide the root: those that fail a conjunction, or pass a disjunction.
    bool is_or = root->op == IR_LOGICAL_OR;
    Interval lower = interval_of(root->left, is_or), upper = interval_of(root->right, is_or);
    if (lower.subject == NULL || lower.subject != upper.subject)
        return NULL;
    IrValue *subject = lower.subject;
    uint64_t mask = low_bits(width_of(subject)), gap = (upper.first - lower.first) & mask;
    if (lower.span == mask || gap > lower.span + 1 || upper.span >= mask - gap)
        return NULL;
    uint64_t span = gap + upper.span > lower.span ? gap + upper.span : lower.span;
    IrValue *inside = draft_binary(rewriter, IR_INT_SUB, subject, bits_like(rewriter, subject, lower.first));
    offer(rewriter, DRAFT(rewriter, is_or ? IR_UNSIGNED_LESS_EQUAL : IR_UNSIGNED_GREATER, root->type, inside,
                          bits_like(rewriter, subject, span)));
    IrValue *outside =
        draft_binary(rewriter, IR_INT_SUB, subject, bits_like(rewriter, subject, lower.first + span + 1));
    return DRAFT(rewriter, is_or ? IR_UNSIGNED_GREATER_EQUAL : IR_UNSIGNED_LESS, root->type, outside,
                 bits_like(rewriter, subject, mask - span));
}

// A test that all values up to the subject's possible bits pass, or that none does.
static IrValue *decide_by_range(Rewriter *rewriter, const Root *root) {
    if (!ir_is_constant(root->right))
        return NULL;
    uint64_t mask = low_bits(width_of(root->left)), largest = possible_bits(rewriter, root->left);
    for (uint32_t outcome = 0; outcome < 2 && largest != mask; outcome++) {
        Interval interval = interval_of(root->value, outcome);
        uint64_t zero_at = (0 - interval.first) & mask;
        if (interval.subject != NULL && zero_at <= interval.span && largest <= interval.span - zero_at)
            return bits_like(rewriter, root->value, outcome);
    }
    return NULL;
}

// (x & c) != 0 || (x & d) != 0  =>  (x & (c | d)) != 0
static IrValue *join_bit_tests(Rewriter *rewriter, const Root *root) {
    IrOp test = root->op == IR_LOGICAL_OR ? IR_INT_NOT_EQUAL : IR_INT_EQUAL;
    if (root->left->op != test || root->right->op != test || !is_number(ir_operand(root->left, 1), 0) ||
        ir_operand(root->left, 1) != ir_operand(root->right, 1))
        return NULL;
    IrValue *bits = draft_binary(rewriter, IR_BIT_OR, ir_operand(root->left, 0), ir_operand(root->right, 0));
    return draft_with_operand(rewriter, root->left, 0, bits);
}

// all(v) && all(w)  =>  all(v && w)
static IrValue *join_reductions(Rewriter *rewriter, const Root *root) {
    IrOp reduction = root->op == IR_LOGICAL_AND ? IR_ALL : IR_ANY;
    IrValue *left = operand_of(rewriter, root->left, reduction), *right = operand_of(rewriter, root->right, reduction);
    if (left == NULL || right == NULL || left->type != right->type)
        return NULL;
    return DRAFT(rewriter, reduction, root->type, draft_binary(rewriter, root->op, left, right));
}

// a >= b  =>  !(a < b) where that is known already; a branch or a select then drops the negation.
static IrValue *reuse_opposite_test(Rewriter *rewriter, const Root *root) {
    IrOp opposite = comparisons[root->op].negated;
    if (opposite == 0 || root->left->use_count < 2)
        return NULL;
    if (!ir_is_constant(root->right) && comparisons[opposite].mirrored < opposite)
        return draft_unary(rewriter, IR_LOGICAL_NOT,
                           DRAFT(rewriter, comparisons[opposite].mirrored, root->type, root->right, root->left));
    return draft_unary(rewriter, IR_LOGICAL_NOT, DRAFT(rewriter, opposite, root->type, root->left, root->right));
}

const Rule boolean_rules[] = {
    RULE(push_negation_inwards, TIER_SIMPLIFY, 0, IR_LOGICAL_NOT),
    RULE(pull_negation_outwards, TIER_SIMPLIFY, RULE_EITHER_ORDER, IR_LOGICAL_AND, IR_LOGICAL_OR),
    RULE(factor_common_operand, TIER_SIMPLIFY, 0, IR_LOGICAL_AND, IR_LOGICAL_OR, IR_BIT_OR, IR_BIT_XOR, IR_INT_ADD,
         IR_INT_SUB),
    RULE(decide_by_range, TIER_SIMPLIFY, RULE_ALWAYS, IR_INT_EQUAL, IR_INT_NOT_EQUAL, IR_SIGNED_LESS,
         IR_SIGNED_LESS_EQUAL, IR_SIGNED_GREATER, IR_SIGNED_GREATER_EQUAL, IR_UNSIGNED_LESS, IR_UNSIGNED_LESS_EQUAL,
         IR_UNSIGNED_GREATER, IR_UNSIGNED_GREATER_EQUAL),
    RULE(reduce_as_vector, TIER_COMBINE, 0, IR_LOGICAL_AND, IR_LOGICAL_OR),
    RULE(join_intervals, TIER_COMBINE, RULE_EITHER_ORDER, IR_LOGICAL_AND, IR_LOGICAL_OR),
    RULE(join_bit_tests, TIER_COMBINE, 0, IR_LOGICAL_AND, IR_LOGICAL_OR),
    RULE(join_reductions, TIER_COMBINE, 0, IR_LOGICAL_AND, IR_LOGICAL_OR),
    RULE_FOR_TRAITS(reuse_opposite_test, TIER_COMBINE, 0, IR_LANEWISE),
    {0},
};
