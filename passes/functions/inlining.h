// What the passes that inline share.
#pragma once

#include "passes/edit/functions.h"

static inline bool may_inline(const Optimizer *optimizer, const CallNode *node) {
    return node->callers.count > 0 && (!node->function->never_inline || optimizer->options->inline_always);
}

// Inlines, from the callees up, each function whose copies are smaller than it and its calls.
bool inline_from_leaves(Optimizer *optimizer, CallGraph *graph, bool only_tiny);
