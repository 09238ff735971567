// Comparisons of instructions, for the passes that turn several into one.
#pragma once

#include "ssa/ir.h"

// Alike in all but the operands' values, and with the same flags.
bool is_same_operation(const IrValue *one, const IrValue *other);
// With the same operands as well.
bool is_same_instruction(const IrValue *one, const IrValue *other);
// Equal for those that is_same_operation accepts.
uint64_t hash_operation(const IrValue *instruction);
