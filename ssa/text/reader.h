// Reads the IR from the text form that docs/ir.md describes and ssa/text/printer.h writes.
#pragma once

#include "ssa/ir.h"

// The module is verified. NULL after a located error, for which the text is called "module.ir".
IrModule *ir_read_module(Context *context, const char *text);
