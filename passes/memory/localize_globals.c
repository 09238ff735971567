// Turns statics into local variables, where promotion can reach them.
#include "passes/edit/functions.h"

bool localize_globals_pass(Optimizer *optimizer, CallGraph *graph) {
    return localize_statics(optimizer, graph, false);
}
