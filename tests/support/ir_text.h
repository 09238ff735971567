// Tests on the IR's text form, which docs/ir.md describes. Modules and strings last until the test ends.
#pragma once

#include <criterion/criterion.h>

#include "ssa/ir.h"

// The options of -Os for SPIR-V 1.0, with the verifier on.
Options ir_test_options(void);
Context *create_test_context(Options options);
// The context's diagnostics, as the command line would show them.
const char *diagnostics_of(Context *context);

// These end the test, showing the diagnostics, unless the text is a valid module.
IrModule *parse_ir(const char *text);
IrModule *parse_ir_with(Options options, const char *text);
const char *print_ir(const IrModule *module);

// `passes` is a name or a comma-separated list, as for --passes. Errors stay in the module's context.
void run_each_pass(IrModule *module, const char *passes);
IrModule *run_passes_with(Options options, const char *passes, const char *text);
// Ends the test if the passes report an error.
const char *ir_after_passes(const char *passes, const char *text);

// Both sides are parsed and printed, so the names of values and the layout of the text do not matter.
void expect_pass_result(const char *passes, const char *before, const char *after);
void expect_pass_result_with(Options options, const char *passes, const char *before, const char *after);
void expect_unchanged(const char *passes, const char *text);
// The passes report an error that contains `message`.
void expect_pass_error(const char *passes, const char *text, const char *message);
