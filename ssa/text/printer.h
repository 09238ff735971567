// Writes the IR as text, in the form that docs/ir.md describes and ssa/text/reader.h reads.
#pragma once

#include "base/text.h"
#include "ssa/ir.h"

// Appends to `text`. Values are numbered in order, so modules of the same shape print the same.
void ir_print_module(const IrModule *module, Text *text);
