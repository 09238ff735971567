// Questions about pointers and chains.
#pragma once

#include "ssa/edit.h"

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
