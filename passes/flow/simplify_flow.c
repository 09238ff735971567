// Simplifies control flow: decided branches, code that cannot be reached, loops that never repeat, wrappers, and phis
// with one source. An `if` with an arm that leaves is brought to the form `if (c) { leave }`, with the rest after it.
#include "passes/analysis/fold/fold.h"
#include "passes/edit/control.h"
#include "passes/flow/switches.h"

typedef struct Simplifier {
    Optimizer *optimizer;
    IrFunction *function;
    uint32_t walk; // of the conditions that are known where the walk is; the note of each is its truth
    IrValueList learnt;
    bool has_changed;
} Simplifier;

static void simplify_region(Simplifier *simplifier, IrRegion *region);

static void learn(Simplifier *simplifier, IrValue *condition, bool truth) {
    if (condition->walk == simplifier->walk)
        return;
    condition->walk = simplifier->walk;
    condition->note = truth;
    LIST_PUSH(simplifier->optimizer->scratch, simplifier->learnt, condition);
}

static void forget_since(Simplifier *simplifier, uint32_t count) {
    while (simplifier->learnt.count > count)
        simplifier->learnt.items[--simplifier->learnt.count]->walk = 0;
}

static void apply_known_condition(Simplifier *simplifier, IrValue *user) {
    const IrValue *condition = ir_operand(user, 0);
    if (condition->walk == simplifier->walk) {
        ir_set_operand(user, 0, ir_constant_bool(simplifier->optimizer->module, condition->note));
        simplifier->has_changed = true;
    }
}

// Returns the number of edges into the results.
static uint32_t simplify_results(Simplifier *simplifier, IrValue *control) {
    Optimizer *optimizer = simplifier->optimizer;
    IrEdges edges = ir_edges_into(optimizer->scratch, &control->control->results);
    simplifier->has_changed |= simplify_phis(optimizer, &control->control->results, edges);
    if (edges.count == 0 && control->next->op != IR_UNREACHABLE && loop_continued_by(control->region) == NULL) {
        ir_remove_from(control->next);
        IrBuilder builder = ir_builder_at_end(optimizer->module, simplifier->function, control->region);
        ir_build(&builder, IR_UNREACHABLE, NULL, NULL, 0);
        simplifier->has_changed = true;
    }
    return edges.count;
}

static void hoist_arm(Simplifier *simplifier, IrValue *branch, IrRegion *arm) {
    IrJoin *results = &branch->control->results;
    if (yields(arm) && is_empty_region(arm) && results->phis.count == 0)
        return;
    if (yields(arm)) {
        hoist_yielding_arm(branch, arm);
    } else {
        ir_remove_from(branch->next);
        ir_move_range(arm->first, NULL, branch->region, NULL);
        IrBuilder builder = ir_builder_at_end(simplifier->optimizer->module, simplifier->function, arm);
        ir_build(&builder, IR_YIELD, NULL, NULL, 0);
    }
    results->phis.count = 0;
    simplifier->has_changed = true;
}

static void strip_negation(Simplifier *simplifier, IrValue *branch) {
    while (ir_operand(branch, 0)->op == IR_LOGICAL_NOT) {
        ir_set_operand(branch, 0, ir_operand(ir_operand(branch, 0), 0));
        IrRegion **arms = branch->control->regions.items;
        IrRegion *then = arms[IR_THEN];
        arms[IR_THEN] = arms[IR_ELSE];
        arms[IR_ELSE] = then;
        simplifier->has_changed = true;
    }
}

// The three that follow return whether the instruction is still there.
static bool simplify_if(Simplifier *simplifier, IrValue *branch) {
    strip_negation(simplifier, branch);
    apply_known_condition(simplifier, branch);
    IrValue *condition = ir_operand(branch, 0);
    if (ir_is_constant(condition)) {
        splice_region(branch, ir_region(branch, condition->op == IR_CONSTANT && condition->bits ? IR_THEN : IR_ELSE));
        return false;
    }
    uint32_t learnt_count = simplifier->learnt.count;
    for (uint32_t arm = IR_THEN; arm <= IR_ELSE; arm++) {
        learn(simplifier, condition, arm == IR_THEN);
        simplify_region(simplifier, ir_region(branch, arm));
        forget_since(simplifier, learnt_count);
    }
    IrRegion *then = ir_region(branch, IR_THEN);
    IrRegion *otherwise = ir_region(branch, IR_ELSE);
    if (yields(then) && yields(otherwise)) {
        if (branch->control->results.phis.count > 0)
            simplify_results(simplifier, branch);
        return true;
    }
    // Of two arms that leave, the one that only jumps stays, since it needs no block.
    bool hoists_then = yields(then) || (!yields(otherwise) && is_empty_region(otherwise));
    hoist_arm(simplifier, branch, hoists_then ? then : otherwise);
    learn(simplifier, condition, hoists_then);
    return true;
}

static bool simplify_switch(Simplifier *simplifier, IrValue *switch_instruction) {
    simplifier->has_changed |= simplify_cases(simplifier->optimizer, switch_instruction);
    FOR_EACH(region, switch_instruction->control->regions)
        simplify_region(simplifier, *region);
    simplify_results(simplifier, switch_instruction);
    return !is_wrapper(switch_instruction) || !unwrap(simplifier->optimizer, simplifier->function, switch_instruction);
}

static void turn_into_wrapper(IrModule *module, IrValue *loop) {
    IrRegion *body = ir_region(loop, IR_BODY);
    resolve_phis(&body->entry, loop, 0);
    ir_remove_from(ir_region(loop, IR_CONTINUING)->first);
    body->entry.phis.count = 0;
    body->is_default = true;
    loop->op = IR_SWITCH;
    loop->flags = 0;
    loop->control->regions.count = 1;
    ir_set_operands(module, loop, (IrValue *[]){ir_constant_int32(module, 0)}, 1);
}

static bool is_in_switch(const IrValue *exit, const IrValue *loop) {
    const IrValue *parent = exit->region->parent;
    while (parent->op == IR_IF)
        parent = parent->region->parent;
    return parent != loop;
}

// As in `do { } while (false)`: each `continue` becomes the continuing region and a `break`.
static bool leave_at_continues(Simplifier *simplifier, IrValue *loop, IrEdges continues) {
    const IrRegion *continuing = ir_region(loop, IR_CONTINUING);
    if (continues.count > 1 && !is_empty_region(continuing))
        return false;
    FOR_EACH(edge, continues) {
        if (is_in_switch(edge->source, loop))
            return false;
    }
    FOR_EACH(edge, continues) {
        IrBuilder builder = ir_builder_before(simplifier->optimizer->module, simplifier->function, edge->source);
        IrCloner cloner = {.builder = &builder, .scratch = simplifier->optimizer->scratch};
        for (uint32_t i = 0; i < continuing->entry.phis.count; i++)
            ir_map_value(&cloner, continuing->entry.phis.items[i], ir_edge_value(*edge, i));
        ir_clone_range(&cloner, continuing->first, NULL);
        IrValue *exit = edge->source->previous;
        exit->op = IR_BREAK;
        ir_remove_operands(exit, 0, 1 + loop->operand_count);
        ir_remove(edge->source);
    }
    return true;
}

static bool simplify_loop(Simplifier *simplifier, IrValue *loop) {
    Optimizer *optimizer = simplifier->optimizer;
    IrRegion *body = ir_region(loop, IR_BODY);
    IrRegion *continuing = ir_region(loop, IR_CONTINUING);
    simplify_region(simplifier, body);
    IrEdges continues = ir_edges_into(optimizer->scratch, &continuing->entry);
    simplifier->has_changed |= simplify_phis(optimizer, &continuing->entry, continues);
    simplify_region(simplifier, continuing);

    IrValue *exit = continuing->last;
    bool is_decided = exit->op == IR_REPEAT_IF && ir_operand(exit, 0)->op == IR_CONSTANT;
    if (is_decided && ir_operand(exit, 0)->bits != 0) {
        exit->op = IR_REPEAT;
        ir_remove_operands(exit, 1 + loop->operand_count, loop->control->results.phis.count);
        ir_remove_operands(exit, 0, 1);
        simplifier->has_changed = true;
    } else if (continues.count == 0 || (is_decided && leave_at_continues(simplifier, loop, continues))) {
        turn_into_wrapper(optimizer->module, loop);
        simplifier->has_changed = true;
        return !unwrap(optimizer, simplifier->function, loop);
    }
    simplifier->has_changed |= simplify_phis(optimizer, &body->entry, ir_edges_into(optimizer->scratch, &body->entry));
    simplify_results(simplifier, loop);
    return true;
}

// A decided branch gives constants that may decide the next, and a long chain of those must not take a round each.
static bool fold_away(const Simplifier *simplifier, IrValue *instruction) {
    IrValue *constant = fold_instruction(simplifier->optimizer->module, instruction);
    if (constant != NULL)
        ir_replace(instruction, constant);
    return constant != NULL;
}

static void simplify_region(Simplifier *simplifier, IrRegion *region) {
    uint32_t learnt_count = simplifier->learnt.count;
    IrValue *instruction = region->first;
    while (instruction != NULL) {
        IrValue *previous = instruction->previous;
        bool remains = true;
        if (instruction->op == IR_IF)
            remains = simplify_if(simplifier, instruction);
        else if (instruction->op == IR_SWITCH)
            remains = simplify_switch(simplifier, instruction);
        else if (instruction->op == IR_LOOP)
            remains = simplify_loop(simplifier, instruction);
        else if (instruction->op == IR_SELECT)
            apply_known_condition(simplifier, instruction);
        else if (simplifier->has_changed)
            remains = !fold_away(simplifier, instruction);
        simplifier->has_changed |= !remains;
        previous = remains ? instruction : previous;
        instruction = previous != NULL ? ir_following(previous) : region->first;
    }
    forget_since(simplifier, learnt_count);
}

bool simplify_flow_pass(Optimizer *optimizer, IrFunction *function) {
    if (ir_first_control(function->body) == NULL)
        return false;
    Simplifier simplifier = {.optimizer = optimizer, .function = function, .walk = ir_start_walk(optimizer->module)};
    simplify_region(&simplifier, function->body);
    return simplifier.has_changed;
}
