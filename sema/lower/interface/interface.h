// What a module shows to the application and to its neighbouring stages: layouts, resources and entry points.
#pragma once

#include "sema/lower/lowering.h"

// Declares the resources, lowers the entry points (and a library's exports) that the options ask for, and assigns
// bindings and locations.
void lower_interface(Lowering *lowering);

// Adds what [[vk::ext_capability]] and [[vk::ext_extension]] ask for to the module.
void apply_inline_requirements(Lowering *lowering, const Attributes *attributes);

// ---- Memory

// The options decide which rule each of these follows.
typedef enum MemoryKind {
    MEMORY_CONSTANT_BUFFER,
    MEMORY_STORAGE_BUFFER, // also buffer pointers
    MEMORY_TEXTURE_BUFFER,
    MEMORY_GLOBALS,
    MEMORY_PUSH_CONSTANTS, // also shader records
    MEMORY_KIND_COUNT,
} MemoryKind;

// The laid-out type whose value type is `lower_type(type)`. `modifiers` give a matrix's order.
const IrType *lower_memory_type(Lowering *lowering, const Type *type, MemoryKind memory, Modifiers modifiers);
// A numeric type or an array of them, with signs and with bools as integers, but without a layout.
const IrType *lower_signed_type(Lowering *lowering, const Type *type);
// The block that a structured, byte, constant or texture buffer of this type points at, with its storage class.
// Structured and byte buffers have one member, a runtime array of elements or of 32-bit words.
const IrType *buffer_pointer_type(Lowering *lowering, const Type *buffer);
// A pointer to a block that holds one 32-bit integer: the type of IR_COUNTER_OF.
const IrType *counter_pointer_type(Lowering *lowering);

// ---- Resources

// A STORAGE_EXTERNAL variable: a resource, a member of a cbuffer or $Globals, a push or specialization constant, or a
// variable in inline SPIR-V. A resource is a place that reads as the value `lower_object_type` describes.
Place external_place(Lowering *lowering, const Variable *variable);
// An entry of ResourceDescriptorHeap or SamplerDescriptorHeap, as a value of the object type `type`.
IrValue *heap_resource(Lowering *lowering, const Type *type, IrValue *index);

// Call this for each local, static, parameter, field and result. If it is globallycoherent, so is a heap's view of its
// type.
void note_coherence(Lowering *lowering, const Variable *variable);

// ---- Stage variables

// The value of a built-in input that an intrinsic reads, such as the lane's index.
IrValue *load_builtin_input(Lowering *lowering, SpvBuiltIn builtin, const Type *type);
// A geometry shader's `Append` and `RestartStrip`. `type` is the stream's.
void append_to_stream(Lowering *lowering, const Type *type, IrValue *stream, IrValue *vertex);
void restart_strip(Lowering *lowering, const Type *type, IrValue *stream);

// Whether this is a PLACE_STAGE whose elements or lanes have places of their own. A mesh shader may not read its
// outputs, so it must write a lane without loading the others.
bool has_stage_elements(Place place);
// A PLACE_STAGE. The first two may give a place of any kind.
Place stage_member_place(Lowering *lowering, Place place, uint32_t member);
Place stage_element_place(Lowering *lowering, Place place, IrValue *index);
IrValue *load_stage_place(Lowering *lowering, Place place);
void store_stage_place(Lowering *lowering, Place place, IrValue *value);
