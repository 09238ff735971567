// The optimizer as the driver sees it.
#pragma once

#include "base/text.h"
#include "ssa/ir.h"

// Runs the pipeline that the options ask for, and leaves the module fit for the emitter. What cannot be made legal
// is reported as an error. IR that `dump_ir_after` asks for is appended to `dump`.
void optimize_module(IrModule *module, Text *dump);
