// dead-arguments.
#include "tests/support/compile.h"
#include "tests/support/ir_text.h"

#define ACCUMULATORS(stored) \
    "global @out: ptr<output, f32> [location 0]\n" \
    "function @step(%a: f32, %b: f32): struct<f32, f32> {\n" \
    "  %x = sin f32 %a; %y = cos f32 %b; %pair = construct struct<f32, f32> %x, %y; return %pair\n" \
    "}\n" \
    "function @main() {\n" \
    "  %last: f32 = loop 1.0, 2.0 with (%a: f32, %b: f32) {\n" \
    "    %done = float_less bool %a, 0.5\n" \
    "    if %done { break " stored " }\n" \
    "    %pair = call struct<f32, f32> @step, %a, %b\n" \
    "    %x = extract f32 %pair [0]; %y = extract f32 %pair [1]\n" \
    "    continue %x, %y\n" \
    "  } continuing with (%p: f32, %q: f32) { repeat %p, %q }\n" \
    "  store @out, %last\n" \
    "  return\n" \
    "}\n" \
    "entry fragment \"main\" @main, @out mode 7\n"

Test(dead_arguments, an_accumulator_that_only_feeds_itself_goes) {
    expect_text(ir_after_passes("dead-arguments,clean-up,trim-signatures,clean-up", ACCUMULATORS("%a")), "sin", "!cos");
}

Test(dead_arguments, one_that_is_read_in_the_end_stays) {
    expect_unchanged("dead-arguments", ACCUMULATORS("%b"));
}
