// Trades branches for selects and logic where the code that would then always run is short and cannot fault: an `if`
// with pure arms, an `if` that holds only another, and two `if`s that leave in the same way.
#include "passes/analysis/cost.h"
#include "passes/analysis/likeness.h"
#include "passes/edit/chains.h"
#include "passes/edit/control.h"
#include "ssa/debug.h"

typedef struct Converter {
    Optimizer *optimizer;
    IrFunction *function;

    bool has_changed;
} Converter;

// The first instruction from `first` on that cannot be speculated within the budget.
static IrValue *skip_speculable(IrValue *first, uint32_t *budget) {
    for (; *budget > 0 && can_speculate(first); first = first->next)
        *budget -= first->op != IR_EXTRACT && first->op != IR_SHUFFLE && first->op != IR_CONSTRUCT;
    return first;
}

// UINT32_MAX if the target has no select for one of the phis.
static uint32_t cost_of_selects(const Converter *converter, const IrJoin *results) {
    bool is_old = converter->optimizer->options->spirv_version < SPIRV_VERSION(1, 4);
    uint32_t cost = 0;
    uint32_t splat_sizes = 0;
    FOR_EACH(phi, results->phis) {
        const IrType *type = (*phi)->type;
        if (type->is_opaque || type->kind == IR_TYPE_POINTER || ir_is_aggregate(type) ||
            (is_old && type->kind == IR_TYPE_MATRIX))
            return UINT32_MAX;
        cost += cost_of_operation(IR_SELECT, 3);
        if (is_old && type->kind == IR_TYPE_VECTOR && (splat_sizes & 1u << type->count) == 0) {
            cost += cost_of_operation(IR_CONSTRUCT, type->count) + 2; // and a share of the type
            splat_sizes |= 1u << type->count;
        }
    }
    return cost;
}

static bool convert_to_selects(Converter *converter, IrValue *branch) {
    IrRegion *then = ir_region(branch, IR_THEN);
    IrRegion *otherwise = ir_region(branch, IR_ELSE);
    const IrJoin *results = &branch->control->results;
    uint32_t budget =
        (branch->flags & IR_HINT_FLATTEN) != 0 ? UINT32_MAX : converter->optimizer->tuning->most_speculated;
    if (skip_speculable(then->first, &budget)->op != IR_YIELD ||
        skip_speculable(otherwise->first, &budget)->op != IR_YIELD)
        return false;
    uint32_t blocks = is_empty_region(then) || is_empty_region(otherwise) ? 1 : 2;
    uint32_t branching = COST_IF + blocks * (COST_LABEL + COST_BRANCH) + results->phis.count * cost_of_phi(2);
    if (cost_of_selects(converter, results) > branching)
        return false;

    ir_forget_sites(then->first, NULL);
    ir_forget_sites(otherwise->first, NULL);
    ir_move_range(then->first, then->last, branch->region, branch);
    ir_move_range(otherwise->first, otherwise->last, branch->region, branch);
    IrBuilder builder = ir_builder_before(converter->optimizer->module, converter->function, branch);
    for (uint32_t i = 0; i < results->phis.count; i++) {
        IrValue *phi = results->phis.items[i];
        builder.flags = phi->flags;
        ir_replace_uses(phi, IR_BUILD(&builder, IR_SELECT, phi->type, ir_operand(branch, 0), ir_operand(then->last, i),
                                      ir_operand(otherwise->last, i)));
    }
    ir_remove(branch);
    return true;
}

// A condition for `second` that sends it into `second_arm` if either branch would take its arm.
static void join_conditions(const Converter *converter, const IrValue *first, uint32_t first_arm, IrValue *second,
                            uint32_t second_arm) {
    IrBuilder builder = ir_builder_before(converter->optimizer->module, converter->function, second);
    builder.flags = 0;
    IrValue *condition = ir_operand(first, 0);
    if (first_arm != second_arm)
        condition = IR_BUILD(&builder, IR_LOGICAL_NOT, condition->type, condition);
    IrOp op = second_arm == IR_THEN ? IR_LOGICAL_OR : IR_LOGICAL_AND;
    ir_set_operand(second, 0, IR_BUILD(&builder, op, condition->type, condition, ir_operand(second, 0)));
}

static bool is_plain_if(const IrValue *instruction) {
    return instruction->op == IR_IF && (instruction->flags & (IR_HINT_BRANCH | IR_HINT_FLATTEN)) == 0;
}

// Whether going through the inner `if`'s empty arm gives the outer one the results of its own empty arm.
static bool skips_alike(const IrValue *inner, const IrRegion *inner_skip, const IrRegion *outer_skip) {
    if (!is_empty_region(inner_skip) || !yields(inner_skip))
        return false;
    for (uint32_t i = 0; i < outer_skip->last->operand_count; i++) {
        const IrValue *value = ir_operand(inner->next, i);
        if (value->op == IR_PHI && value->join->owner == inner)
            value = ir_operand(inner_skip->last, ir_phi_index(value));
        if (value != ir_operand(outer_skip->last, i) && ir_operand(outer_skip->last, i)->op != IR_UNDEFINED)
            return false;
    }
    return true;
}

// if (a) { if (b) { ... } }  =>  if (a && b) { ... }
static bool merge_nested(Converter *converter, IrValue *outer, uint32_t skip) {
    IrRegion *arm = ir_region(outer, 1 - skip);
    if (!is_empty_region(ir_region(outer, skip)) || !yields(ir_region(outer, skip)) || !yields(arm))
        return false;
    uint32_t budget = converter->optimizer->tuning->most_speculated;
    IrValue *inner = skip_speculable(arm->first, &budget);
    if (!is_plain_if(inner) || inner->next != arm->last)
        return false;
    for (uint32_t inner_skip = IR_THEN; inner_skip <= IR_ELSE; inner_skip++) {
        if (skips_alike(inner, ir_region(inner, inner_skip), ir_region(outer, skip))) {
            join_conditions(converter, outer, skip, inner, inner_skip);
            ir_forget_sites(arm->first, NULL);
            ir_forget_sites(ir_region(inner, inner_skip)->first, NULL);
            splice_region(outer, arm);
            return true;
        }
    }
    return false;
}

// The arm of an `if` in the form `if (c) { exit }`; -1 if it has another form.
static int leaving_arm(const IrValue *branch) {
    const IrRegion *then = ir_region(branch, IR_THEN);
    const IrRegion *otherwise = ir_region(branch, IR_ELSE);
    if (!is_empty_region(then) || !is_empty_region(otherwise) || yields(then) == yields(otherwise) ||
        branch->control->results.phis.count > 0)
        return -1;
    return yields(then) ? IR_ELSE : IR_THEN;
}

// if (a) { exit }  if (b) { exit }  =>  if (a || b) { exit }
static bool merge_exits(Converter *converter, IrValue *first) {
    int first_arm = leaving_arm(first);
    uint32_t budget = converter->optimizer->tuning->most_speculated;
    IrValue *second = first_arm >= 0 ? skip_speculable(first->next, &budget) : NULL;
    int second_arm = second != NULL && is_plain_if(second) ? leaving_arm(second) : -1;
    if (second_arm < 0)
        return false;
    const IrValue *exit = ir_region(first, first_arm)->last;
    bool is_bare_jump = exit->op == IR_BREAK || exit->op == IR_CONTINUE;
    if (!is_same_operation(exit, ir_region(second, second_arm)->last) ||
        (is_bare_jump && first_arm != second_arm && exit->operand_count < 2))
        return false;
    join_conditions(converter, first, first_arm, second, second_arm);
    ir_forget_sites(first->next, second->next);
    FOR_EACH(arm, second->control->regions)
        ir_forget_sites((*arm)->first, NULL);
    ir_remove(first);
    return true;
}

static void convert_in_region(Converter *converter, IrRegion *region) {
    IR_FOR_EACH_CONTROL(control, region) {
        FOR_EACH(nested, control->control->regions)
            convert_in_region(converter, *nested);
        if (control->op != IR_IF || (control->flags & IR_HINT_BRANCH) != 0)
            continue;
        converter->has_changed |=
            convert_to_selects(converter, control) ||
            (is_plain_if(control) && (merge_nested(converter, control, IR_ELSE) ||
                                      merge_nested(converter, control, IR_THEN) || merge_exits(converter, control)));
    }
}

bool if_convert_pass(Optimizer *optimizer, IrFunction *function) {

    Converter converter = {optimizer, function, false};
    convert_in_region(&converter, function->body);
    return converter.has_changed;
}
