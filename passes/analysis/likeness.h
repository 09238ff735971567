// Comparisons of instructions, for the passes that turn several into one.
#pragma once

#include "ssa/ir.h"

// Alike in all but the operands' values, and with the same flags.
bool is_alike(const IrValue *one, const IrValue *other);
// Equal for those that is_alike accepts.
uint64_t hash_likeness(const IrValue *instruction);
