// When two instructions compute the same value.
#pragma once

#include "ssa/ir.h"

// The same opcode, type, literals and operands, in either order if they commute. Flags and effects are not compared.
bool is_same_operation(const IrValue *left, const IrValue *right);
