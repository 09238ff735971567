// Finds the calls that have no effects.
#include "passes/edit/functions.h"

bool summarize_pass(Optimizer *optimizer, CallGraph *graph) {
    (void)optimizer;
    return update_summaries(graph);
}
