// A module's expressions as the search for patterns sees them. The search passes over them many times, and these
// nodes take a fifth of the memory of the IR, so they stay in the processor's caches.
#pragma once

#include "passes/pass.h"

// How far down an instruction can move, to the root of a pattern where the call will be.
typedef enum Reach { REACH_NOWHERE, REACH_IN_STRETCH, REACH_IN_LOOP, REACH_ANYWHERE } Reach;

typedef struct ExpressionNode {
    IrValue *value;
    uint32_t kind;          // a hash, if a function could hold the instruction; the id of a fixed value; else zero
    uint32_t stretch;       // numbers the runs of code without a write or a branch
    uint32_t first_operand; // in the graph's `operands`, unless `kind` is zero
    uint32_t next_root;     // of the same kind, in program order
    uint32_t function;      // its index in the module, unless `kind` is zero
    uint16_t loop_depth;
    uint8_t use_count, operand_count; // the first stops at UINT8_MAX
    uint8_t reach;
    bool is_fixed; // a constant or a global
    bool is_constant;
    bool is_opaque;
    bool is_passable; // as an argument
    bool is_copied;   // a resource or a pointer, which the function makes anew whatever else uses it
} ExpressionNode;

// The instructions of one kind that a pattern may end in.
typedef struct RootGroup {
    uint32_t first, last, count;
} RootGroup;

// These name nodes by their indexes.
typedef struct ExpressionGraph {
    LIST(ExpressionNode) nodes;
    IrWords operands;
    LIST(RootGroup *) root_groups;
} ExpressionGraph;

ExpressionGraph build_expression_graph(Arena *scratch, IrModule *module);

static inline const uint32_t *operands_of(const ExpressionGraph *graph, const ExpressionNode *node) {
    return &graph->operands.items[node->first_operand];
}

static inline bool is_plain_type(const IrType *type) {
    return !ir_is_aggregate(type) && type->kind != IR_TYPE_POINTER && !type->is_opaque;
}

static inline bool reaches_root(const ExpressionNode *node, const ExpressionNode *root) {
    return node->reach == REACH_ANYWHERE || (node->reach == REACH_IN_LOOP && node->loop_depth == root->loop_depth) ||
           (node->reach == REACH_IN_STRETCH && node->stretch == root->stretch);
}
