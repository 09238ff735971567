// Changes to what a function that stays takes and gives. All calls of the function must be in `node->callers`.
#pragma once

#include "passes/analysis/calls.h"

// Drops unused and repeated parameters, splits structs, and moves into the function what all calls compute alike.
// With `is_final` it leaves nothing for a clean-up: it splits nothing, and may pass a composite for its parts.
bool improve_parameters(Optimizer *optimizer, const CallGraph *graph, CallNode *node, bool is_final);
// Drops the parts of the result that no call uses or that the caller has already, and flattens the rest.
bool improve_result(Optimizer *optimizer, const CallGraph *graph, CallNode *node);
// Both, with clean-ups in between, while they find something.
bool improve_signature(Optimizer *optimizer, const CallGraph *graph, CallNode *node);
