// The call graph, and the inlining of a call.
#pragma once

#include "passes/pass.h"

typedef struct CallNode {
    IrFunction *function;
    IrValueList callers; // the calls of this function
    IrValueList calls;   // the calls in it
    bool is_entry;
    uint32_t next_call; // while the graph is built
} CallNode;

typedef struct CallGraph {
    LIST(CallNode *) nodes; // the functions that an entry point or an export reaches, callees before their callers
    Map by_body;
} CallGraph;

// Lives in the scratch arena. Also removes the functions that nothing reaches, which `*has_changed` then tells.
CallGraph build_call_graph(Optimizer *optimizer, bool *has_changed);

// For a new function. It gets no callers, and no place among `nodes`.
CallNode *add_call_node(Arena *scratch, CallGraph *graph, IrFunction *function);

static inline CallNode *node_of(const CallGraph *graph, const IrFunction *function) {
    return map_find(&graph->by_body, pointer_key(function->body));
}

// Of the function that holds the instruction now.
CallNode *node_around(const CallGraph *graph, const IrValue *instruction);

// Whether all of its calls are in the module, so that its signature may change.
static inline bool is_internal(const CallNode *node) {
    return !node->is_entry && !node->function->is_exported;
}

// Removes from the module the functions that the graph lacks, or knows no more calls of.
bool remove_uncalled_functions(IrModule *module, const CallGraph *graph);

// Not past the limit of nesting.
bool can_inline_at(const IrValue *call);
// With `consumes_callee` the body is moved rather than copied, and only `unreachable` is left of it.
void inline_call(Optimizer *optimizer, IrFunction *caller, IrValue *call, bool consumes_callee);
// Inlines a function wherever that can be done, and returns whether it was anywhere. Too much code is an error.
bool inline_everywhere(Optimizer *optimizer, const CallGraph *graph, CallNode *node);
