// Syntax tree to typed tree.
#pragma once

#include "base/text.h"
#include "sema/tree.h"

// Checks every declaration, and reports problems to the context. The program is fit for lowering only if there are
// none.
Program *check_program(Context *context, const SyntaxUnit *unit);
// The typed tree, with source lines.
void dump_program(const Program *program, Text *output);
