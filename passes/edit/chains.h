// What the passes on variables and pointers share.
#pragma once

#include "passes/analysis/effects.h"
#include "passes/pass.h"

// How memory is used through a pointer and its chains.
typedef enum Access {
    ACCESS_LOAD = 1 << 0,
    ACCESS_STORE = 1 << 1,
    ACCESS_PARTIAL_STORE = 1 << 2,
    ACCESS_DYNAMIC_LOAD = 1 << 3, // this and the next: with a variable index into an array or a matrix
    ACCESS_DYNAMIC_STORE = 1 << 4,
    ACCESS_CALL = 1 << 5,  // passed to a function
    ACCESS_OTHER = 1 << 6, // an atomic, a ray query, a phi, a stored pointer
} Access;

uint32_t accesses_through(const IrValue *pointer);

static inline bool is_store_to(const IrUse *use) {
    return use->user->op == IR_STORE && ir_use_index(use) == 0;
}

// What a chain indexes; any other pointer is its own base.
static inline IrValue *chain_base(const IrValue *pointer) {
    return pointer->op == IR_CHAIN ? ir_operand(pointer, 0) : (IrValue *)pointer;
}

// The index of a chain or of a dynamic extract, or UINT32_MAX if it is not a constant.
uint32_t constant_index(const IrValue *index);

// Turns a chain of a chain into one chain. Returns whether it was one.
bool merge_chain(Optimizer *optimizer, IrValue *chain);
// After its base has changed.
void retype_chain(IrModule *module, IrValue *chain);
// Replaces the uses of a pointer by one that may differ in storage class and layout, and retypes its chains.
void redirect_pointer(Optimizer *optimizer, IrValue *old, IrValue *pointer);

// A part of `expand-memory`. Returns whether it changed anything.
bool bypass_matrix_arrays(Optimizer *optimizer, IrFunction *function);

// For a store, or for a chain that is only stored through.
void remove_with_users(IrValue *instruction);

// The part of `whole` that the operands of `chain` from `first` on lead to.
IrValue *build_part(IrBuilder *builder, IrValue *whole, const IrValue *chain, uint32_t first);
// `whole` with that part replaced. Only an index into a vector may vary.
IrValue *build_with_part(IrBuilder *builder, IrValue *whole, const IrValue *chain, uint32_t first, IrValue *part);
// Replaces an extract, dynamic or not, by a load at the cursor, given where its composite lies. Returns the load.
IrValue *load_instead_of_extract(IrBuilder *builder, IrValue *extract, IrValue *pointer);

// The pass `localize-globals`, or only as much of it as legalization needs.
bool localize_some_globals(Optimizer *optimizer, bool only_resources);

// Whether `left` has the first `count` operands of `right`.
bool chains_start_alike(const IrValue *left, const IrValue *right, uint32_t count);
