// Inlines wherever that is smaller.
#include "passes/functions/inlining.h"

bool inline_pass(Optimizer *optimizer, CallGraph *graph) {
    return inline_from_leaves(optimizer, graph, false);
}
