// Rules for selects, which is also what conversions from bool and flattened branches become.
#include "passes/analysis/likeness.h"
#include "passes/values/rules/common.h"

// A select between bools, one of them constant, is a conjunction or a disjunction. NULL for other selects.
static IrValue *as_logic(Rewriter *rewriter, IrValue *condition, IrValue *if_true, IrValue *if_false) {
    uint64_t bits = 0;
    if (condition->type != if_true->type)
        return NULL;
    if (if_true == condition || is_number(if_true, 1))
        return draft_binary(rewriter, IR_LOGICAL_OR, condition, if_false);
    if (if_false == condition || is_number(if_false, 0))
        return draft_binary(rewriter, IR_LOGICAL_AND, condition, if_true);
    if (uniform_bits(if_true, &bits))
        return draft_binary(rewriter, IR_LOGICAL_AND, draft_not(rewriter, condition), if_false);
    return uniform_bits(if_false, &bits)
               ? draft_binary(rewriter, IR_LOGICAL_OR, draft_not(rewriter, condition), if_true)
               : NULL;
}

// Fits the condition to the target.
static IrValue *draft_select(Rewriter *rewriter, IrValue *condition, IrValue *if_true, IrValue *if_false) {
    if (condition == NULL || if_true == NULL || if_false == NULL)
        return NULL;
    if (if_true == if_false)
        return if_true;
    if (is_vector(condition) && condition->type->count != ir_lane_count(if_true->type))
        return NULL;
    if (!allows_scalar_condition(rewriter) && is_vector(if_true))
        condition = draft_splat(rewriter, condition, if_true->type->count);
    IrValue *select = DRAFT(rewriter, IR_SELECT, if_true->type, condition, if_true, if_false);
    return cheaper(rewriter, as_logic(rewriter, condition, if_true, if_false), select);
}

// A constant condition, or arms that are the same.
static IrValue *decide_select(Rewriter *rewriter, const Root *root) {
    (void)rewriter;
    uint64_t bits = 0;
    if (uniform_bits(root->left, &bits))
        return bits != 0 ? root->right : root->third;
    if (root->right == root->third || root->third->op == IR_UNDEFINED)
        return root->right;
    return root->right->op == IR_UNDEFINED ? root->third : NULL;
}

// c ? true : b  =>  c || b
static IrValue *select_as_logic(Rewriter *rewriter, const Root *root) {
    return as_logic(rewriter, root->left, root->right, root->third);
}

// !c ? a : b  =>  c ? b : a
static IrValue *exchange_arms(Rewriter *rewriter, const Root *root) {
    if (root->left->op != IR_LOGICAL_NOT)
        return NULL;
    return DRAFT(rewriter, IR_SELECT, root->type, ir_operand(root->left, 0), root->third, root->right);
}

// c ? (c ? a : b) : d  =>  c ? a : d, and c ? (e ? a : b) : b  =>  c && e ? a : b
static IrValue *join_selects(Rewriter *rewriter, const Root *root) {
    for (uint32_t arm = 1; arm <= 2; arm++) {
        const IrValue *inner = defined_by(rewriter, ir_operand(root->value, arm), IR_SELECT);
        if (inner == NULL || ir_operand(inner, 0)->type != root->left->type)
            continue;
        if (ir_operand(inner, 0) == root->left)
            return draft_with_operand(rewriter, root->value, arm, ir_operand(inner, arm));
        IrValue *shared = ir_operand(root->value, 3 - arm);
        if (ir_operand(inner, 1) != shared && ir_operand(inner, 2) != shared)
            continue;
        bool is_aligned = ir_operand(inner, 3 - arm) == shared;
        IrValue *second = is_aligned ? ir_operand(inner, 0) : draft_not(rewriter, ir_operand(inner, 0));
        IrValue *operands[3] = {draft_binary(rewriter, arm == 1 ? IR_LOGICAL_AND : IR_LOGICAL_OR, root->left, second)};
        operands[arm] = ir_operand(inner, is_aligned ? arm : 3 - arm);
        operands[3 - arm] = shared;
        offer(rewriter, draft_with_literals(rewriter, IR_SELECT, root->type, operands, 3, NULL, 0));
    }
    return NULL;
}

static bool may_move_select_through(const IrValue *instruction) {
    return (ir_has_trait(instruction, IR_LANEWISE) || instruction->op == IR_VECTOR_TIMES_SCALAR) &&
           can_speculate(instruction) && instruction->op != IR_SELECT;
}

// f(c ? k : l)  =>  c ? f(k) : f(l), where the arms fold. This undoes conversions from bool and back.
static IrValue *apply_to_arms(Rewriter *rewriter, const Root *root) {
    for (uint32_t i = 0; i < root->value->operand_count; i++) {
        const IrValue *select = ir_operand(root->value, i);
        if (select->op != IR_SELECT || !may_move_select_through(root->value) ||
            !ir_is_constant(ir_operand(select, 1)) || !ir_is_constant(ir_operand(select, 2)))
            continue;
        IrValue *if_true = draft_with_operand(rewriter, root->value, i, ir_operand(select, 1));
        IrValue *if_false = draft_with_operand(rewriter, root->value, i, ir_operand(select, 2));
        if (!is_draft(if_true) && !is_draft(if_false))
            offer(rewriter, draft_select(rewriter, ir_operand(select, 0), if_true, if_false));
    }
    return NULL;
}

// c ? f(x, a) : f(x, b)  =>  f(x, c ? a : b)
static IrValue *select_operand(Rewriter *rewriter, const Root *root) {
    IrValue *first = root->right;
    const IrValue *second = defined_by(rewriter, root->third, first->op);
    bool is_splat_or_lane = !is_vector(root->left) && (first->op == IR_CONSTRUCT || first->op == IR_INSERT);
    if (second == NULL || !(may_move_select_through(first) || is_splat_or_lane) || !may_look_into(rewriter, first) ||
        !has_same_form(first, second))
        return NULL;
    uint32_t differing = 0, count = 0;
    for (uint32_t i = 0; i < first->operand_count; i++) {
        if (ir_operand(first, i) != ir_operand(second, i)) {
            differing = i;
            count++;
        }
    }
    IrValue *if_true = ir_operand(first, differing), *if_false = ir_operand(second, differing);
    if (count != 1 || if_true->type != if_false->type || !ir_has_lanes(if_true->type))
        return NULL;
    IrValue *condition = is_vector(if_true) ? root->left : splatted_scalar(rewriter, root->left);
    return draft_with_operand(rewriter, first, differing, draft_select(rewriter, condition, if_true, if_false));
}

// x == k ? k : x  =>  x
static IrValue *select_equal(Rewriter *rewriter, const Root *root) {
    (void)rewriter;
    bool is_equal = root->left->op == IR_INT_EQUAL;
    if ((!is_equal && root->left->op != IR_INT_NOT_EQUAL) || other_operand(root->left, root->right) != root->third)
        return NULL;
    return is_equal ? root->third : root->right;
}

// c ? insert(x, v) : v  =>  insert(c ? x : v[i], v), which later accesses to the lanes see through
static IrValue *select_one_lane(Rewriter *rewriter, const Root *root) {
    if (!is_vector(root->value) || (!moves_lanes(root->right) && !moves_lanes(root->third)))
        return NULL;
    Lanes lanes = trace_lanes(rewriter, root->right), others = trace_lanes(rewriter, root->third);
    uint32_t differing = 0, count = 0;
    for (uint32_t i = 0; i < lanes.count; i++) {
        if (!is_same_lane(lanes.items[i], others.items[i])) {
            differing = i;
            count++;
        }
    }
    if (count != 1)
        return NULL;
    IrValue *condition = draft_lane(rewriter, root->left, differing);
    IrValue *if_true = draft_lane(rewriter, root->right, differing);
    IrValue *chosen = draft_select(rewriter, condition, if_true, draft_lane(rewriter, root->third, differing));
    lanes.items[differing] = trace_lane(rewriter, chosen, 0);
    return gather_lanes(rewriter, &lanes);
}

const Rule select_rules[] = {
    RULE(decide_select, TIER_FOLD, RULE_ALWAYS, IR_SELECT),
    RULE(exchange_arms, TIER_SIMPLIFY, RULE_ALWAYS, IR_SELECT),
    RULE(select_equal, TIER_SIMPLIFY, RULE_ALWAYS, IR_SELECT),
    RULE(select_as_logic, TIER_SIMPLIFY, 0, IR_SELECT),
    RULE(join_selects, TIER_SIMPLIFY, 0, IR_SELECT),
    RULE_FOR_TRAITS(apply_to_arms, TIER_SIMPLIFY, 0, IR_LANEWISE | IR_ROUNDS),
    RULE(select_operand, TIER_COMBINE, 0, IR_SELECT),
    RULE(select_one_lane, TIER_SIMPLIFY, RULE_ON_TIE, IR_SELECT),
    {0},
};
