// Checks the invariants of ir.h: use lists, scoping, exits against their phis, operand and result types.
#pragma once

#include "ssa/ir.h"

typedef struct IrFault {
    const char *message; // NULL if the module is sound
    SourceLocation location;
} IrFault;

// The first fault, if any.
IrFault ir_find_fault(IrModule *module);
// Reports a fault to the context, as a compiler bug of the phase or pass that `after` names.
bool ir_verify_module(IrModule *module, const char *after);
