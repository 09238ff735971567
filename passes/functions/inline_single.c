// Inlines the functions that have one call.
#include "passes/functions/inlining.h"

// Callers come first, so that each instruction moves only once.
bool inline_single_pass(Optimizer *optimizer, CallGraph *graph) {
    bool has_changed = false;
    for (uint32_t i = graph->nodes.count; i-- > 0;) {
        CallNode *node = graph->nodes.items[i];
        if (node->callers.count == 1 && is_internal(node) && may_inline(optimizer, node))
            has_changed |= inline_everywhere(optimizer, graph, node);
    }
    remove_uncalled_functions(optimizer->module, graph);
    return has_changed;
}
