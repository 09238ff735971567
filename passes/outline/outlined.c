// The price of a new function, and its last touches.
#include "passes/outline/outlined.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"

int32_t refund_for(Arena *scratch, const CallGraph *graph, const IrValue *instruction, uint32_t count) {
    const CallNode *callee = instruction->op == IR_CALL ? node_of(graph, instruction->callee) : NULL;
    if (callee == NULL || callee->callers.count != count || !is_internal(callee) || callee->function->never_inline)
        return 0;
    // Early returns would need phis once the function is inlined.
    IrEdges returns = {0};
    ir_collect_exits(scratch, &returns, callee->function->body, IR_RETURN);
    uint32_t words = COST_FUNCTION + COST_PARAMETER * instruction->operand_count + cost_of_instruction(instruction) + 2;
    return returns.count == 1 ? (int32_t)words : 0;
}

static bool has_only_relaxed_readers(const IrValue *parameter) {
    IR_FOR_EACH_USE(use, parameter) {
        const IrValue *user = use->user;
        if ((user->flags & IR_RELAXED) == 0 || !ir_has_trait(user, IR_LANEWISE | IR_EXTENDED | IR_ROUNDS) ||
            ir_scalar_type(user->type) != ir_scalar_type(parameter->type))
            return false;
    }
    return parameter->use_count > 0;
}

// A parameter needs no more precision than its readers have.
void finish_outlined(IrFunction *function) {
    FOR_EACH(parameter, function->parameters) {
        if (has_only_relaxed_readers(*parameter))
            (*parameter)->flags |= IR_RELAXED;
    }
    set_summary(function, visible_effects(function));
}
