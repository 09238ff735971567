// A value that HLSL declares as one, and that the module keeps in several variables or in a variable of another type.
#pragma once

#include "sema/lower/interface/state.h"

typedef enum NodeKind {
    NODE_GROUP,       // a struct or an array with a child for each part
    NODE_VERTICES,    // an array over vertices or primitives; every variable under its one child has that dimension
    NODE_VARIABLE,    // all of `global`
    NODE_MEMBER,      // the part `first` of `whole`, or without that of the block `global`
    NODE_CONVERTED,   // all of `global`, which has the type `stored`
    NODE_SLICE,       // the scalars of the array `global` from `first` on; `stored` is its element
    NODE_DESCRIPTORS, // a resource or an array of them; `global` has at most one dimension, or is NULL if none exists
    NODE_VALUE,       // the value of `global`, a specialization constant
} NodeKind;

// How a NODE_CONVERTED differs from its variable.
typedef enum Adjustment {
    ADJUST_NOTHING,
    ADJUST_NEGATE_Y,
    ADJUST_INVERT_W,
    ADJUST_SUBTRACT_BASE_VERTEX,
    ADJUST_SUBTRACT_BASE_INSTANCE,
} Adjustment;

struct StageNode {
    NodeKind kind;
    const Type *type;
    StageNode **children;
    const StageNode *whole;
    IrGlobal *global;
    const Type *stored;
    uint32_t first;
    Adjustment adjustment;
    bool is_precise;
    bool owns_array; // a slice that shares its array with no other
};

StageNode *create_node(Lowering *lowering, NodeKind kind, const Type *type, uint32_t child_count);
// The number of members of a struct or of elements of an array.
uint32_t part_count(const Type *type);
// The most direct place for the node. `vertex` is NULL unless the node lies under a NODE_VERTICES.
Place node_place(Lowering *lowering, const StageNode *node, IrValue *vertex);

// Always a PLACE_STAGE, which is what a parameter can be bound to.
static inline Place bound_place(const StageNode *node) {
    return (Place){.kind = PLACE_STAGE, .type = node->type, .stage = node};
}
