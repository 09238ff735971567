// Decides a test where its condition is made. A flag that is a constant on the way into a join need not be tested
// after it: so `a && b` with a guarded `b` becomes two nested `if`s, and the flag of a return from a loop goes.
#include "passes/analysis/effects.h"
#include "passes/edit/control.h"
#include "ssa/debug.h"

enum { MOST_STEPS = 16, MOST_NESTED_RESULTS = 3, MOST_DEPTH = 64 };

static bool is_result_of(const IrValue *value, const IrValue *control) {
    return value->op == IR_PHI && value->join == &control->control->results;
}

// For a value that `user` sees, where `user` follows `control` in its region.
static bool is_visible_before(const IrValue *value, const IrValue *control, const IrValue *user) {
    if (ir_defining_region(value) != control->region)
        return true;
    const IrValue *maker = value->op == IR_PHI && value->join->region == NULL ? value->join->owner : value;
    const IrValue *between = control;
    for (uint32_t step = 0; step < MOST_STEPS && between != user && between != maker; step++)
        between = between->next;
    return between == user;
}

static bool thread_select(Optimizer *optimizer, IrValue *select) {
    const IrValue *flag = ir_operand(select, 0);
    IrValue *control = flag->join->owner;
    uint32_t freed = flag->use_count == 1;
    for (uint32_t i = 1; i <= 2; i++) {
        const IrValue *arm = ir_operand(select, i);
        if (!is_result_of(arm, control) && !is_visible_before(arm, control, select))
            return false;
        freed += is_result_of(arm, control) && arm->use_count == 1;
    }
    IrEdges edges = freed > 0 ? ir_edges_into(optimizer->scratch, flag->join) : (IrEdges){0};
    uint32_t flag_index = ir_phi_index(flag);
    FOR_EACH(edge, edges) {
        if (ir_edge_value(*edge, flag_index)->op != IR_CONSTANT)
            return false;
    }
    if (edges.count == 0)
        return false;
    uint32_t index = ir_add_phis(optimizer->module, flag->join, edges, &select->type, 1);
    FOR_EACH(edge, edges) {
        IrValue *arm = ir_operand(select, ir_edge_value(*edge, flag_index)->bits != 0 ? 1 : 2);
        ir_set_edge_value(*edge, index, is_result_of(arm, control) ? ir_edge_value(*edge, ir_phi_index(arm)) : arm);
    }
    LIST_LAST(flag->join->phis)->flags = select->flags;
    ir_replace(select, LIST_LAST(flag->join->phis));
    return true;
}

static bool is_used_only_by(const IrJoin *results, const IrValue *branch) {
    FOR_EACH(phi, results->phis) {
        IR_FOR_EACH_USE(use, *phi) {
            if (use->user != branch && !ir_region_contains(ir_region(branch, IR_THEN), use->user->region) &&
                !ir_region_contains(ir_region(branch, IR_ELSE), use->user->region))
                return false;
        }
    }
    return true;
}

// Whether what stands between the two could stand before the first. It uses none of the first's results.
static bool is_next_but_for_values(const IrValue *first, const IrValue *second) {
    const IrValue *between = first->next;
    for (uint32_t step = 0; step < MOST_STEPS && between != second && can_speculate(between); step++)
        between = between->next;
    return between == second;
}

// Moves `second` into the arm of `first` that does not decide it. The other arm gets what `second` would have yielded.
static void nest(Optimizer *optimizer, IrValue *first, IrValue *second, const IrRegion *decided,
                 const IrRegion *skipped) {
    IrRegion *open = ir_region(first, decided == ir_region(first, IR_THEN) ? IR_ELSE : IR_THEN);
    IrJoin *outer = &first->control->results;
    IrJoin *inner = &second->control->results;
    IrValue **values = ir_operand_values(optimizer->scratch, skipped->last);
    for (uint32_t i = 0; i < inner->phis.count; i++)
        values[i] = is_result_of(values[i], first) ? ir_operand(decided->last, ir_phi_index(values[i])) : values[i];
    ir_forget_sites(first->next, second);
    ir_forget_outcome(first);
    ir_move_range(first->next, second, first->region, first);
    ir_move_before(second, open->last);
    resolve_phis(outer, open->last, 0);
    outer->phis.count = 0;
    pass_results_on(optimizer->module, inner, outer);
    ir_set_operands(optimizer->module, open->last, inner->phis.items, inner->phis.count);
    ir_set_operands(optimizer->module, decided->last, values, inner->phis.count);
}

static bool thread_if(Optimizer *optimizer, IrValue *second) {
    const IrValue *flag = ir_operand(second, 0);
    IrValue *first = flag->join->owner;
    if (first->op != IR_IF || second->control->results.phis.count > MOST_NESTED_RESULTS ||
        !yields(ir_region(first, IR_THEN)) || !yields(ir_region(first, IR_ELSE)) ||
        !is_next_but_for_values(first, second) || !is_used_only_by(flag->join, second) ||
        nesting_depth(first->region) > MOST_DEPTH)
        return false;
    FOR_EACH(arm, first->control->regions) {
        const IrValue *constant = ir_operand((*arm)->last, ir_phi_index(flag));
        const IrRegion *skipped =
            constant->op == IR_CONSTANT ? ir_region(second, constant->bits ? IR_THEN : IR_ELSE) : NULL;
        if (skipped != NULL && is_empty_region(skipped) && yields(skipped)) {
            nest(optimizer, first, second, *arm, skipped);
            return true;
        }
    }
    return false;
}

static bool has_flags(const IrRegion *region) {
    IR_FOR_EACH_CONTROL(control, region) {
        FOR_EACH(phi, control->control->results.phis) {
            if (ir_scalar_type((*phi)->type)->kind == IR_TYPE_BOOL)
                return true;
        }
        FOR_EACH(nested, control->control->regions) {
            if (has_flags(*nested))
                return true;
        }
    }
    return false;
}

bool thread_jumps_pass(Optimizer *optimizer, IrFunction *function) {
    if (!has_flags(function->body))
        return false;
    IrValueList tests = {0};
    IR_FOR_EACH_INSTRUCTION(test, function->body) {
        if ((test->op == IR_IF || test->op == IR_SELECT) && ir_operand(test, 0)->op == IR_PHI)
            LIST_PUSH(optimizer->scratch, tests, test);
    }
    bool has_changed = false;
    FOR_EACH(test, tests) {
        const IrValue *flag = ir_operand(*test, 0);
        if (flag->op == IR_PHI && flag->join->region == NULL && flag->join->owner->region == (*test)->region)
            has_changed |= (*test)->op == IR_IF ? thread_if(optimizer, *test) : thread_select(optimizer, *test);
    }
    return has_changed;
}
