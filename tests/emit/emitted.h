// IR text in, validated disassembly out.
#pragma once

#include "tests/support/compile.h"
#include "tests/support/ir_text.h"

// Options for SPIR-V 1.`minor` and the oldest Vulkan that has it.
Options spirv_options(uint32_t minor);
// Ends the test unless the module is emitted and valid.
const char *emitted_with(Options options, const char *text);
const char *emitted(const char *text);
void expect_emit_error(Options options, const char *text, const char *message);

// As expect_spirv, at -O0, -O3 and -Os.
#define expect_always(flags, source, ...) expect_at_each_level(flags, source, (const char *const[]){__VA_ARGS__, NULL})
void expect_at_each_level(const char *flags, const char *source, const char *const *parts);

// A compute shader whose body may use @data, a storage buffer with a signed and an unsigned integer and a float, and
// the values %s, %u and %f that are loaded from those through %ps, %pu and %pf. %c is a condition.
#define COMPUTE_WITH(declarations, body) \
    "global @data: ptr<storage_buffer, struct<s32 offset 0, i32 offset 4, f32 offset 8> block> " \
    "[descriptor_set 0, binding 0]\n" declarations "\nfunction @main() {\n" \
    "%ps = chain ptr<storage_buffer, s32> @data, 0; %pu = chain ptr<storage_buffer, i32> @data, 1\n" \
    "%pf = chain ptr<storage_buffer, f32> @data, 2\n" \
    "%s = load i32 %ps; %u = load i32 %pu; %f = load f32 %pf; %c = float_less bool %f, 1.0\n" body "\nreturn\n}\n" \
    "entry 5 \"main\" @main mode 17 [1, 1, 1]\n"
#define COMPUTE(body) COMPUTE_WITH("", body)

// A pixel shader that reads %uv and writes @colour.
#define PIXEL(declarations, body) \
    "global @uv: ptr<input, f32x2> [location 0]\nglobal @colour: ptr<output, f32x4> [location 0]\n" declarations \
    "\nfunction @main() {\n%uv = load f32x2 @uv\n" body "\nreturn\n}\nentry fragment \"main\" @main, @colour mode 7\n"
