// The words of a function that outlining leaves with one call.
#include "passes/outline/refund.h"
#include "passes/analysis/cost.h"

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
