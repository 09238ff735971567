// Changes to the set of functions that several passes make.
#pragma once

#include "passes/analysis/calls.h"

// Removes from the module the functions that the graph lacks, or knows no more calls of.
bool remove_uncalled_functions(IrModule *module, const CallGraph *graph);
// Brings the effects of each function that is called up to date.
bool update_summaries(const CallGraph *graph);

// Not past the limit of nesting.
bool can_inline_at(const IrValue *call);
// With `consumes_callee` the body is moved rather than copied, and only `unreachable` is left of it.
void inline_call(Optimizer *optimizer, IrFunction *caller, IrValue *call, bool consumes_callee);
// Inlines a function wherever that can be done, and returns whether it was anywhere. Too much code is an error.
bool inline_everywhere(Optimizer *optimizer, const CallGraph *graph, CallNode *node);

// The pass `localize-globals`, or only as much of it as legalization needs.
bool localize_statics(Optimizer *optimizer, const CallGraph *graph, bool only_resources);
