// Counts the turns of a loop, and replaces it by a copy for each.
#include "base/limits.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/estimate.h"
#include "passes/edit/control.h"

enum { MOST_FORCED_STEPS = 1 << 18, MOST_FORCED_WORDS = LIMIT_INLINED_WORDS / 8 };

// Adds one turn to the estimate, and returns whether the loop goes on.
static bool estimate_turn(Estimate *estimate, const IrValue *loop) {
    const IrRegion *body = ir_region(loop, IR_BODY);
    const IrRegion *continuing = ir_region(loop, IR_CONTINUING);
    uint32_t continues = estimate->uncertain_continues;
    const IrValue *exit = estimate_region(estimate, body);
    if (estimate->uncertain_continues > continues) {
        estimate->words += COST_SWITCH + COST_LABEL + COST_BRANCH;
        FOR_EACH(phi, continuing->entry.phis)
            assume_unknown(estimate, *phi);
    } else if (exit->op == IR_CONTINUE) {
        assume_edge(estimate, &continuing->entry, exit, 0);
    } else {
        return false;
    }
    exit = estimate_region(estimate, continuing);
    if (exit->op == IR_REPEAT_IF) {
        const IrValue *condition = estimated_constant(estimate, ir_operand(exit, 0));
        if (condition != NULL && condition->op == IR_CONSTANT && condition->bits == 0)
            return false;
        estimate->words += condition == NULL ? COST_IF : 0;
        estimate->uncertain_breaks += condition == NULL;
    }
    assume_edge(estimate, &body->entry, exit, exit->op == IR_REPEAT_IF);
    return true;
}

uint32_t count_turns(Optimizer *optimizer, const IrValue *loop, uint32_t most_words, uint32_t most_steps) {
    Estimate estimate = start_estimate(optimizer);
    estimate.loop = loop;
    assume_edge(&estimate, &ir_region(loop, IR_BODY)->entry, loop, 0);
    for (uint32_t turns = 1; turns <= LIMIT_UNROLLED_TURNS + 1 && estimate.steps < most_steps; turns++) {
        bool goes_on = estimate_turn(&estimate, loop);
        uint32_t wrapper = estimate.uncertain_breaks > 0 ? COST_SWITCH + 5 * loop->control->results.phis.count : 0;
        if (estimate.words + wrapper > most_words)
            break;
        if (!goes_on)
            return turns;
    }
    return 0;
}

static IrValue **mapped_operands(const IrCloner *cloner, const IrValue *source) {
    IrValue **values = ir_operand_values(cloner->scratch, source);
    for (uint32_t i = 0; i < source->operand_count; i++)
        values[i] = ir_mapped_value(cloner, values[i]);
    return values;
}

static void map_phis(IrCloner *cloner, const IrJoin *join, IrValue *const *values) {
    for (uint32_t i = 0; i < join->phis.count; i++)
        ir_map_value(cloner, join->phis.items[i], values[i]);
}

static void copy_turn(IrCloner *cloner, const IrValue *loop) {
    const IrRegion *body = ir_region(loop, IR_BODY);
    const IrRegion *continuing = ir_region(loop, IR_CONTINUING);
    ir_clone_range(cloner, body->first, body->last);
    map_phis(cloner, &continuing->entry, mapped_operands(cloner, body->last));
    ir_clone_range(cloner, continuing->first, continuing->last);
    IrValue **values = mapped_operands(cloner, continuing->last);
    if (continuing->last->op == IR_REPEAT_IF) {
        IrValue *branch = ir_build_if(cloner->builder, *values++);
        IrBuilder arm = *cloner->builder;
        ir_move_to_end(&arm, ir_region(branch, IR_THEN));
        ir_build(&arm, IR_YIELD, NULL, NULL, 0);
        ir_move_to_end(&arm, ir_region(branch, IR_ELSE));
        ir_build(&arm, IR_BREAK, NULL, values + body->entry.phis.count, loop->control->results.phis.count);
    }
    map_phis(cloner, &body->entry, values);
}

// The copies keep their tests, which break from a wrapper until they are folded.
bool unroll(Optimizer *optimizer, IrFunction *function, IrValue *loop, uint32_t turns) {
    if (turns == 0)
        return false;
    gather_continues(optimizer, function, loop);
    if (ir_region(loop, IR_BODY)->last->op != IR_CONTINUE)
        return false;
    IrModule *module = optimizer->module;
    IrBuilder builder = ir_builder_before(module, function, loop);
    builder.flags = 0;
    IrValue *wrapper = build_wrapper(&builder);
    ir_move_to_end(&builder, ir_region(wrapper, 0));
    IrCloner cloner = {.builder = &builder, .scratch = optimizer->scratch};
    map_phis(&cloner, &ir_region(loop, IR_BODY)->entry, ir_operand_values(optimizer->scratch, loop));
    for (uint32_t turn = 0; turn < turns; turn++)
        copy_turn(&cloner, loop);

    IrValue *never_reached = ir_build(&builder, IR_BREAK, NULL, NULL, 0);
    wrapper->control->results.phis = loop->control->results.phis;
    FOR_EACH(phi, wrapper->control->results.phis) {
        (*phi)->join = &wrapper->control->results;
        ir_append_operand(module, never_reached, ir_undefined(module, (*phi)->type));
    }
    ir_remove(loop);
    return true;
}

bool force_unrolling(Optimizer *optimizer, IrFunction *function, IrValue *loop) {
    return cost_of_tree(loop) <= MOST_FORCED_WORDS &&
           unroll(optimizer, function, loop, count_turns(optimizer, loop, LIMIT_INLINED_WORDS, MOST_FORCED_STEPS));
}
