// The call graph.
#pragma once

#include "passes/pass.h"

typedef struct Call {
    IrValue *instruction;
    IrFunction *callee; // so that building a graph need not read code all over the module
} Call;

typedef LIST(Call) Calls;

typedef struct CallNode {
    IrFunction *function;
    IrValueList callers; // the calls of this function
    bool is_entry;
    // While the graph is built
    Calls calls; // in the function
    uint32_t next_call;
} CallNode;

typedef struct CallGraph {
    LIST(CallNode *) nodes; // the functions that an entry point or an export reaches, callees before their callers
    FunctionTable by_function;
} CallGraph;

// Lives in the scratch arena. It lacks the functions that nothing reaches.
CallGraph build_call_graph(const Optimizer *optimizer);
// The calls in each function are remembered until its revision changes. This is for who moves them in memory, or gives
// them another callee, without that.
static inline void forget_calls(const Optimizer *optimizer) {
    optimizer->memory->calls.count = 0;
}

// For a new function. It gets no callers, and no place among `nodes`.
CallNode *add_call_node(Arena *scratch, CallGraph *graph, IrFunction *function);

static inline CallNode *node_of(const CallGraph *graph, const IrFunction *function) {
    return function_lookup(&graph->by_function, function);
}

// Of the function that holds the instruction now.
CallNode *node_around(const CallGraph *graph, const IrValue *instruction);

// Whether all of its calls are in the module, so that its signature may change.
static inline bool is_internal(const CallNode *node) {
    return !node->is_entry && !node->function->is_exported;
}

bool is_entry_point(const IrModule *module, const IrFunction *function);
