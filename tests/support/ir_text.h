// Tests on the IR's text form, which docs/ir.md describes. Modules and strings last until the test ends.
#pragma once

#include <criterion/criterion.h>

#include "ssa/ir.h"

// The options of -Os for SPIR-V 1.0, with the verifier on.
Options ir_test_options(void);
Context *create_test_context(Options options);
// With the options of a command line, whose profile is cs_6_0 without -T. Wrong flags leave an error in the context.
Context *create_context_from_flags(const char *flags);
// The context's diagnostics, as the command line would show them.
const char *diagnostics_of(Context *context);

// These end the test, showing the diagnostics, unless the text is a valid module.
IrModule *parse_ir(const char *text);
IrModule *parse_ir_with(Options options, const char *text);
const char *print_ir(const IrModule *module);

// `passes` is a name or a comma-separated list, as for --passes. Errors stay in the module's context.
void run_each_pass(IrModule *module, const char *passes);
