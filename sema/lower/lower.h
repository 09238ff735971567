// Typed tree to IR.
#pragma once

#include "base/text.h"
#include "sema/tree.h"
#include "ssa/ir.h"

// Lowers the entry points that the options ask for, and all that they reach. Problems go to the context.
IrModule *lower_program(Context *context, Program *program);
// The linked interface: entry points, modes, stage variables, resources and their layouts.
void dump_interface(const IrModule *module, Text *output);
