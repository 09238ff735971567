// Outlining makes functions and takes calls away, so their worth and their signatures are judged once more.
#include "passes/analysis/cost.h"
#include "passes/functions/inlining.h"
#include "passes/functions/signatures.h"

// With no hope that anything folds.
static bool is_shorter_than_its_calls(const CallNode *node) {
    const IrFunction *function = node->function;
    uint32_t count = node->callers.count, body = 0;
    uint32_t kept = COST_FUNCTION + COST_PARAMETER * function->parameters.count +
                    count * cost_of_instruction(node->callers.items[0]);
    IR_FOR_EACH(instruction, function->body) {
        body += instruction == function->body->last ? 0 : cost_of_instruction(instruction);
        if (ir_has_trait(instruction, IR_HAS_REGIONS) || (count - 1) * body >= kept)
            return false;
    }
    return true;
}

bool tighten_calls_pass(Optimizer *optimizer, CallGraph *graph) {
    bool has_changed = false;
    FOR_EACH(node, graph->nodes) {
        if (!is_internal(*node))
            continue;
        if (may_inline(optimizer, *node) && is_shorter_than_its_calls(*node))
            has_changed |= inline_everywhere(optimizer, graph, *node);
        else
            has_changed |= improve_parameters(optimizer, graph, *node, true);
    }
    remove_uncalled_functions(optimizer->module, graph);
    return has_changed;
}
