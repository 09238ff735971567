// Checks a shader's interface, in the words of --dump-ast.
#pragma once

#include "tests/support/compile.h"

// The source must compile and validate. The text lasts until the next call.
const char *interface_of(const char *flags, const char *source);

// expect_interface("-T ps_6_0", source, "in.var.COLOR: float32x4, location 0", "!flat");
#define expect_interface(flags, source, ...) expect_text(interface_of(flags, source), __VA_ARGS__)
