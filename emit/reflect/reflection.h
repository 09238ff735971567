// Reflection: the interface as the source declares it, with a mark on what the optimized module still uses.
#pragma once

#include "base/text.h"
#include "ssa/ir.h"

typedef struct Reflection Reflection;

// Before the module is optimized.
const Reflection *record_interface(IrModule *module);
// After. docs/reflection.md describes the JSON.
void write_reflection(const Reflection *reflection, Text *text);
