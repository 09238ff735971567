// What the parts of the interface share while a program is lowered.
#pragma once

#include "sema/lower/interface/interface.h"

typedef struct Resource Resource;
typedef struct Signature Signature;
typedef struct StageNode StageNode;

typedef LIST(Resource *) ResourceList;

typedef struct Interface {
    Map layouts;       // by type, rule and matrix order
    Map buffer_blocks; // the pointer type of each buffer type

    ResourceList resources;   // in the order in which they take free binding numbers
    ResourceList heaps;       // one for each type that is read from a heap
    Resource *globals;        // the block of loose variables, or NULL
    Map contents, data_types; // of the structs that hold objects
    Map owners;               // the resource that holds each external variable
    Map externals;            // the node of each external variable that has been used
    Map coherent_types;       // those of the variables that may hold a heap's entry, and are globallycoherent
    bool arrays_take_many_bindings;
    bool uses_counters;
    uint32_t push_constant_count;

    Map builtins;         // their variables, by built-in, direction, type and stage
    Map inline_builtins;  // how each built-in of inline SPIR-V was declared
    Signature *signature; // of the entry point being lowered, or NULL
} Interface;

// The integer argument of an attribute, which must fit 32 bits without a sign.
uint32_t attribute_number(Lowering *lowering, const Attribute *attribute, uint32_t index);
// Whether the declaration has the attribute. If so, `number` gets its first argument.
bool find_number(Lowering *lowering, const Attributes *attributes, const char *name, uint32_t *number);

// Adds what [[vk::ext_decorate]] and its _id and _string kinds ask for.
void apply_inline_decorations(Lowering *lowering, const Attributes *attributes, IrDecorations *decorations);
void decorate_with_text(Lowering *lowering, IrDecorations *decorations, SpvDecoration kind, const char *text);
// Adds RelaxedPrecision if the type's scalars have a minimum precision.
void decorate_precision(Lowering *lowering, const Type *type, IrDecorations *decorations);

static inline const char *variable_name(const Variable *variable) {
    return variable->name != NULL ? variable->name->text : "";
}
