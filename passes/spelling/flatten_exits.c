// Chooses the shortest spelling of nested `if`s, at -Os and after everything else. An `if` that is followed by an exit
// takes it into its arms, where a bare `break` or `continue` needs no merge block and no phi. A nest of `if`s that end
// together is put in a wrapper for the same gain, and a ladder of comparisons with one value becomes a switch.
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/likeness.h"
#include "passes/edit/control.h"
#include "passes/spelling/ladders.h"
#include "ssa/debug.h"

enum { COST_WRAPPER = COST_SWITCH + COST_LABEL + COST_BRANCH, COST_BLOCK = COST_LABEL + COST_BRANCH };
enum { LEAST_WRAPPER_GAIN = 1, MOST_TAIL_STEPS = 4, MOST_SPECULATED = 8, LEAST_SHARED_RETURNS = 3 };

typedef struct Flattener {
    Optimizer *optimizer;
    IrFunction *function;
    bool can_split_all; // nothing in the function needs its invocations together
    bool has_changed;
} Flattener;

static bool is_open_if(const IrValue *instruction) {
    return instruction != NULL && instruction->op == IR_IF && yields(ir_region(instruction, IR_THEN)) &&
           yields(ir_region(instruction, IR_ELSE));
}

// What the `if` saves in blocks and phis once its arms end in `exit`s.
static int32_t saving_of(const IrValue *branch, IrOp exit) {
    bool has_empty_arm = is_empty_region(ir_region(branch, IR_THEN)) || is_empty_region(ir_region(branch, IR_ELSE));
    bool is_hinted = (branch->flags & (IR_HINT_BRANCH | IR_HINT_FLATTEN)) != 0;
    int32_t blocks = !has_empty_arm ? COST_BLOCK : exit == IR_RETURN || is_hinted ? 0 : COST_IF - COST_LABEL;
    // Only while both arms yield can `ifs-as-switches` save the comparison.
    const IrValue *condition = ir_operand(branch, 0);
    if (exit == IR_RETURN && !is_hinted && condition->use_count == 1 && rung_of(condition).selector != NULL)
        blocks -= 1;
    return blocks + (int32_t)(branch->control->results.phis.count * cost_of_phi(2));
}

// Both arms get the rest of the region. One stays in the `if`, and the other takes the place of that rest.
static void push_tail_into_arms(Flattener *flattener, IrValue *branch) {
    Optimizer *optimizer = flattener->optimizer;
    uint32_t kept = is_empty_region(ir_region(branch, IR_ELSE)) ? IR_ELSE : IR_THEN;
    IrRegion *leaving = ir_region(branch, kept);
    IrRegion *staying = ir_region(branch, 1 - kept);

    IrValue *yield = leaving->last;
    copy_tail_after(optimizer, flattener->function, branch, yield, leaving);
    ir_remove(yield);

    hoist_yielding_arm(branch, staying);
    flattener->has_changed = true;
}

// What it costs to have the exit once more.
static int32_t cost_of_another_exit(const Flattener *flattener, const IrValue *exit, const IrValue *branch) {
    if (exit->op == IR_RETURN)
        return (int32_t)(1 + exit->operand_count) - COST_BRANCH;
    bool has_phis =
        exit->op != IR_CONTINUE || ir_edges_into(flattener->optimizer->scratch, ir_exit_target(exit)).count > 1;
    return (int32_t)(has_phis ? 2 * exit->operand_count : branch->control->results.phis.count * cost_of_phi(2));
}

static bool push_exit(Flattener *flattener, IrRegion *region) {
    const IrValue *exit = region->last;
    if (exit->op != IR_BREAK && exit->op != IR_CONTINUE && exit->op != IR_RETURN)
        return false;
    IrValue *branch = exit->previous;
    int32_t cost = 0;
    for (uint32_t step = 0; exit->op == IR_RETURN && step < MOST_TAIL_STEPS && branch != NULL; step++) {
        if (branch->op != IR_STORE && !can_speculate(branch))
            break;
        cost += (int32_t)cost_of_instruction(branch);
        branch = branch->previous;
    }
    if (!is_open_if(branch) || saving_of(branch, exit->op) <= cost + cost_of_another_exit(flattener, exit, branch))
        return false;
    // Invocations that continue apart need not meet again before the loop ends.
    if (exit->op == IR_CONTINUE && !can_split_invocations(effects_within(ir_exit_target(exit)->owner)))
        return false;
    push_tail_into_arms(flattener, branch);
    return true;
}

static bool breaks_out(const Flattener *flattener, const IrValue *branch) {
    IrEdges breaks = {0};
    FOR_EACH(arm, branch->control->regions)
        ir_collect_exits(flattener->optimizer->scratch, &breaks, *arm, IR_BREAK);
    return breaks.count > 0;
}

static int32_t saving_of_nest(const IrValue *branch, uint32_t result_count) {
    int32_t saving = saving_of(branch, IR_BREAK) - 2 * (int32_t)result_count;
    if (saving <= 0)
        return 0;
    FOR_EACH(arm, branch->control->regions)
        saving += is_open_if((*arm)->last->previous) ? saving_of_nest((*arm)->last->previous, result_count) : 0;
    return saving;
}

// The switch takes over the results of the `if`, which goes into its default case.
static IrValue *wrap(Flattener *flattener, IrValue *branch) {
    IrModule *module = flattener->optimizer->module;
    IrBuilder builder = ir_builder_before(module, flattener->function, branch);
    builder.flags = 0;
    IrValue *wrapper = build_wrapper(&builder);
    IrJoin *results = &branch->control->results;
    pass_results_on(module, results, &wrapper->control->results);
    ir_move_to_end(&builder, ir_region(wrapper, 0));
    ir_move(branch, builder.region, NULL);
    ir_build(&builder, IR_BREAK, NULL, results->phis.items, results->phis.count);
    flattener->has_changed = true;
    return wrapper;
}

// The test for one key that the `if` makes, if it can become a case.
static Rung rung_at(const IrValue *branch) {
    Rung rung =
        is_open_if(branch) && (branch->flags & IR_HINT_FLATTEN) == 0 ? rung_of(ir_operand(branch, 0)) : (Rung){0};
    return rung.is_bound ? (Rung){0} : rung;
}

static IrRegion *arm_for(const IrValue *branch, bool outcome) {
    return ir_region(branch, outcome ? IR_THEN : IR_ELSE);
}

// The instruction that is all of the region but for a few values, or NULL.
static IrValue *only_statement(const IrRegion *region) {
    IrValue *branch = region->first;
    for (uint32_t step = 0; step < MOST_SPECULATED && can_speculate(branch); step++)
        branch = branch->next;
    return branch->next == region->last ? branch : NULL;
}

static void climb_ladder(Flattener *flattener, IrValue *branch) {
    IrModule *module = flattener->optimizer->module;
    IrValue *choice = wrap(flattener, branch);
    IrRegion *rest = ir_region(choice, 0);
    Ladder ladder = {.arena = flattener->optimizer->scratch};
    for (; add_rung(&ladder, rung_at(branch)); branch = only_statement(rest)) {
        bool outcome = rung_at(branch).outcome;
        choice->flags |= branch->flags;
        ir_forget_sites(rest->first, branch);
        ir_move_range(rest->first, branch, choice->region, choice);
        IrRegion *arm = arm_for(branch, outcome), *added = ir_add_case(module, choice);
        LIST_PUSH(module->arena, added->case_values, LIST_LAST(ladder.keys));
        ir_move_range(arm->first, arm->last, added, NULL);
        copy_tail_after(flattener->optimizer, flattener->function, branch, arm->last, added);
        splice_region(branch, arm_for(branch, !outcome));
    }
    ir_set_operand(choice, 0, ladder.selector);
}

// Invocations need not stay together in a switch, nor meet again after one that some of them leave by another way.
static bool can_become_switch(const Flattener *flattener, const IrValue *branch) {
    if (flattener->can_split_all)
        return true;
    FOR_EACH(arm, branch->control->regions) {
        IR_FOR_EACH_INSTRUCTION(instruction, *arm) {
            if (instruction->op == IR_CONTINUE || (ir_has_trait(instruction, IR_EXITS) && !feeds_phis(instruction)))
                return false;
        }
    }
    return can_split_invocations(effects_within(branch));
}

static void regroup(Flattener *flattener, IrValue *branch) {
    Rung rung = rung_at(branch);
    uint32_t count = branch->control->results.phis.count;
    bool is_ladder =
        rung.selector != NULL && rung_at(only_statement(arm_for(branch, !rung.outcome))).selector == rung.selector;
    // The outermost `if` may already be followed by an exit that does the wrapper's job.
    bool pays = branch->next != branch->region->last || yields(branch->region) || branch->next->op == IR_FALLTHROUGH;
    pays = pays && saving_of_nest(branch, count) >= COST_WRAPPER + (int32_t)(5 * count) + LEAST_WRAPPER_GAIN;
    if ((!is_ladder && !pays) || breaks_out(flattener, branch) || !can_become_switch(flattener, branch))
        return;
    if (is_ladder)
        climb_ladder(flattener, branch);
    else
        wrap(flattener, branch);
}

static void flatten_region(Flattener *flattener, IrRegion *region) {
    do {
        IrValue *last = region->last->previous;
        if (is_open_if(last) && !yields(region))
            regroup(flattener, last);
    } while (push_exit(flattener, region));
    IR_FOR_EACH(branch, region) {
        if (is_open_if(branch))
            regroup(flattener, branch);
    }
    IR_FOR_EACH(control, region) {
        for (uint32_t i = 0; ir_has_trait(control, IR_HAS_REGIONS) && i < control->control->regions.count; i++)
            flatten_region(flattener, ir_region(control, i));
    }
}

// Of `if (c) { return k; }` with a constant or no result; NULL for anything else.
static IrValue *bare_return_of(const IrValue *branch) {
    if (branch->op != IR_IF || (branch->flags & (IR_HINT_BRANCH | IR_HINT_FLATTEN)) != 0)
        return NULL;
    for (uint32_t arm = IR_THEN; arm <= IR_ELSE; arm++) {
        IrValue *exit = ir_region(branch, arm)->first;
        if (exit->op == IR_RETURN && (exit->operand_count == 0 || ir_is_constant(ir_operand(exit, 0))))
            return exit;
    }
    return NULL;
}

// Early returns that are alike become breaks from a wrapper around the rest of the function, and share one return.
static void share_returns(Flattener *flattener) {
    IrRegion *body = flattener->function->body;
    IrValueList exits = {0};
    IR_FOR_EACH(branch, body) {
        IrValue *exit = bare_return_of(branch);
        if (exit != NULL && (exits.count == 0 || is_same_operation(exit, exits.items[0])))
            LIST_PUSH(flattener->optimizer->scratch, exits, exit);
    }
    if (exits.count < LEAST_SHARED_RETURNS || !flattener->can_split_all)
        return;
    IrValue *first = exits.items[0]->region->parent;
    IrBuilder builder = ir_builder_before(flattener->optimizer->module, flattener->function, first);
    builder.flags = 0;
    IrRegion *inside = ir_region(build_wrapper(&builder), 0);
    ir_move_range(first, NULL, inside, NULL);
    ir_move_to_end(&builder, body);
    ir_build(&builder, IR_RETURN, NULL, ir_operand_values(flattener->optimizer->scratch, exits.items[0]),
             exits.items[0]->operand_count);
    FOR_EACH(exit, exits) {
        ir_remove_operands(*exit, 0, (*exit)->operand_count);
        (*exit)->op = IR_BREAK;
    }
    flattener->has_changed = true;
}

bool flatten_exits_pass(Optimizer *optimizer, IrFunction *function) {
    Flattener flattener = {optimizer, function, !holds_convergent(function->body), false};
    flatten_region(&flattener, function->body);
    share_returns(&flattener);
    return flattener.has_changed;
}
