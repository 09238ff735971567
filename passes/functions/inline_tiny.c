// Inlines the functions that are hardly larger than a call, before the others are judged.
#include "passes/functions/inlining.h"

bool inline_tiny_pass(Optimizer *optimizer, CallGraph *graph) {
    return inline_from_leaves(optimizer, graph, true);
}
