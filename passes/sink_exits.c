// Moves the exit that directly follows an `if` into its arms. The `if` then needs no phis and no block to meet in, and
// where one arm only breaks or continues, no merge instruction either.
#include "passes/control.h"
#include "passes/effects.h"

static bool holds_convergent_instruction(const IrValue *loop) {
    FOR_EACH(region, loop->control->regions) {
        IR_FOR_EACH_INSTRUCTION(instruction, *region) {
            if (effects_of(instruction) & IR_CONVERGENT)
                return true;
        }
    }
    return false;
}

static bool can_sink(const IrValue *exit) {
    const IrValue *branch = exit->previous;
    if (branch == NULL || branch->op != IR_IF || (branch->flags & (IR_HINT_FLATTEN | IR_HINT_BRANCH)))
        return false;
    return yields(ir_region(branch, IR_THEN)) && yields(ir_region(branch, IR_ELSE));
}

static void sink_exit(Optimizer *optimizer, IrFunction *function, IrValue *exit) {
    IrValue *branch = exit->previous;
    IrJoin *results = &branch->control->results;
    FOR_EACH(arm, branch->control->regions) {
        IrValue *yield = (*arm)->last, **operands = ir_operand_values(optimizer->scratch, exit);
        for (uint32_t index = 0; index < exit->operand_count; index++) {
            if (operands[index]->op == IR_PHI && operands[index]->join == results)
                operands[index] = ir_operand(yield, ir_phi_index(operands[index]));
        }
        IrBuilder builder = ir_builder_before(optimizer->module, function, yield);
        IrValue *copy = ir_build(&builder, exit->op, NULL, operands, exit->operand_count);
        ir_remove(yield);
        if (can_sink(copy))
            sink_exit(optimizer, function, copy);
    }
    IrBuilder builder = ir_builder_before(optimizer->module, function, exit);
    ir_build(&builder, IR_UNREACHABLE, NULL, NULL, 0);
    ir_remove(exit);
    results->phis.count = 0;
}

// A further edge costs two words in each phi that does not come from the `if` anyway.
static bool pays(const IrValue *exit) {
    const IrJoin *results = &exit->previous->control->results;
    uint32_t other_values = 0;
    for (uint32_t index = 0; index < exit->operand_count; index++)
        other_values += ir_operand(exit, index)->op != IR_PHI || ir_operand(exit, index)->join != results;
    return other_values < 3;
}

bool sink_exits(Optimizer *optimizer, IrFunction *function) {
    IrValueList exits = {0};
    IR_FOR_EACH_INSTRUCTION(exit, function->body) {
        if ((exit->op == IR_RETURN || exit->op == IR_BREAK || exit->op == IR_CONTINUE) && can_sink(exit) && pays(exit))
            LIST_PUSH(optimizer->scratch, exits, exit);
    }
    bool has_changed = false;
    FOR_EACH(exit, exits) {
        // Invocations that continue apart need not meet again before the loop ends.
        if ((*exit)->op == IR_CONTINUE && holds_convergent_instruction(ir_exit_target(*exit)->owner))
            continue;
        sink_exit(optimizer, function, *exit);
        has_changed = true;
    }
    return has_changed;
}
