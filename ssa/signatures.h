// What operands and result each opcode takes.
#pragma once

#include "ssa/ir.h"

// A memory type agrees with its value type.
static inline bool ir_types_agree(const IrType *left, const IrType *right) {
    return left->value == right->value;
}

// For globals and for instructions other than calls and control flow.
bool ir_is_well_typed(const IrValue *value);
// The signature that the comment in signatures.c explains, or NULL for an irregular opcode.
const char *ir_signature(IrOp op);
