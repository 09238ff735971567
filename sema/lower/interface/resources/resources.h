// Everything that takes a binding number.
#pragma once

#include "sema/lower/interface/state.h"

typedef enum ResourceKind {
    RESOURCE_OBJECTS, // an object, or an array or a struct of them
    RESOURCE_BLOCK,   // a cbuffer, a tbuffer or $Globals
    RESOURCE_COUNTER,
    RESOURCE_HEAP, // one typed view of a heap
} ResourceKind;

typedef struct Descriptor {
    IrGlobal *global;
    const Type *type; // of the object or array that it holds; NULL for a block or a counter
    uint32_t offset;  // from the resource's binding number
} Descriptor;

// Every declaration has one, used or not. Its variables are created when it is first used.
struct Resource {
    ResourceKind kind;
    const Variable *variable; // NULL for $Globals and for what belongs to a heap; a counter has its buffer's
    const Type *type;         // NULL for a block
    uint32_t binding_count;
    uint32_t part_count;  // of all structs and arrays that were split
    VariableList members; // of a block
    Resource *counter;
    Variable *data; // the member of a block that holds what in a struct of resources is none, or NULL
    LIST(Descriptor) descriptors;
    bool is_bound;
    uint32_t set, binding;
};

// Checks the global variables, and lists the resources.
void declare_resources(Lowering *lowering);
// Adds one more, before any is used.
void declare_external(Lowering *lowering, Variable *variable);
// Once all code is lowered: adds the counters that turned out to be needed, and what -fspv-preserve-bindings keeps.
void complete_resources(Lowering *lowering);
void add_needed_counters(Lowering *lowering);

// Creates one of the resource's variables, which `descriptor` lacks so far.
IrGlobal *add_descriptor(Lowering *lowering, Resource *resource, const char *name, const IrType *pointer,
                         Descriptor descriptor);
// A pointer to as many descriptors as `type` has elements. Vulkan's arrays of them have one dimension.
const IrType *with_dimensions_of(Lowering *lowering, const IrType *pointer, const Type *type);

// mixed_structs.c. A struct may hold resources and data side by side.
typedef struct Contents {
    bool has_data;
    uint32_t resource_count; // an unbounded array counts as one element
} Contents;

Contents contents_of(Lowering *lowering, const Type *type);
// The type without its resources. It must have data.
const Type *data_type_of(Lowering *lowering, const Type *type);

// ---- Kinds of object

// b, s, t or u; zero for an object that is no resource.
char register_class_of(const Type *object);
bool has_counter(const Type *object);
// Whether the counter takes a binding number even if nothing uses it.
bool always_has_counter(const Type *object);
// A pointer to one descriptor. `declaration`, which may be NULL, gives an image its format.
const IrType *descriptor_pointer_type(Lowering *lowering, const Type *object, const Variable *declaration);
// Reports a [[vk::image_format]] that is unknown or does not fit the texels.
SpvImageFormat image_format_of(Lowering *lowering, const Type *image, const Variable *declaration);
