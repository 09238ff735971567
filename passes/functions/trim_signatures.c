// Improves signatures from the callees up, which is the way that what a callee ignores travels.
#include "passes/functions/signatures.h"

enum { MOST_ROUNDS = 4 };

bool improve_signature(Optimizer *optimizer, const CallGraph *graph, CallNode *node) {
    bool has_changed = false;
    for (uint32_t round = 0; round < MOST_ROUNDS && is_internal(node) && node->callers.count > 0; round++) {
        has_changed |= clean_up_function(optimizer, node->function);
        if (!improve_result(optimizer, graph, node) && !improve_parameters(optimizer, graph, node, false))
            break;
        has_changed = true;
    }
    return has_changed;
}

bool trim_signatures_pass(Optimizer *optimizer, CallGraph *graph) {
    bool has_changed = false;
    FOR_EACH(node, graph->nodes)
        has_changed |= improve_signature(optimizer, graph, *node);
    return has_changed;
}
