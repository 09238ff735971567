// A module as a string of bytes, by which equal modules are found. Nothing reads it back.
#pragma once

#include "base/text.h"
#include "ssa/ir.h"

// Appends all that passes and the emitter can see of a module that no pass has run on, but for its source locations
// and its debug information. That includes the ids, the order of uses, and the types and constants that nothing uses:
// each can sway a choice.
void ir_take_snapshot(const IrModule *module, Text *snapshot);
