// Compiles a source string in process, for tests. `flags` is a command line such as "-T ps_6_0 -Os"; without -T the
// profile is cs_6_0. Every module is validated, and the IR is verified after each pass.
#pragma once

#include <criterion/criterion.h>

#include "driver/hlslc.h"

// Asserts nothing. The source is called "test.hlsl". Free the result with hlslc_result_free.
hlslc_result *try_compile(const char *flags, const char *source);
// Ends the test, showing the diagnostics, unless the source compiles.
hlslc_result *must_compile(const char *flags, const char *source);
// The same, with more flags that override the first.
hlslc_result *must_compile_with(const char *flags, const char *last_flags, const char *source);

// The source compiles at -O0, at the default level and at -Os, without a warning.
void expect_compiles(const char *flags, const char *source);
// The source is refused, and an error on `line` (from 1) contains `text`.
void expect_error(const char *flags, const char *source, unsigned line, const char *text);
// The source compiles, and a warning on `line` contains `text`.
void expect_warning(const char *flags, const char *source, unsigned line, const char *text);

// The module as text. It lasts until the next call.
const char *disassembly_of(const char *flags, const char *source);
// The module's size in bytes.
size_t size_of_module(const char *flags, const char *source);
size_t count_occurrences(const char *text, const char *part);

// Each part is in the text, or absent from it if it starts with '!'.
#define expect_text(text, ...) expect_parts(text, (const char *const[]){__VA_ARGS__, NULL})
void expect_parts(const char *text, const char *const *parts);

// expect_spirv("-T ps_6_0 -Os", source, "OpDot", "!OpFunctionCall");
#define expect_spirv(flags, source, ...) expect_text(disassembly_of(flags, source), __VA_ARGS__)
