// The last look at calls.
#include "tests/support/compile.h"
#include "tests/support/ir_text.h"

#define THREE_LANES(name, vector) \
    "  %" name "0 = extract f32 %" vector " [0]; %" name "1 = extract f32 %" vector " [1]\n" \
    "  %" name "2 = extract f32 %" vector " [2]; %" name " = call f32 @g, %" name "0, %" name "1, %" name "2\n"
#define LONG_BODY \
    "%p = pow f32 %x, %y; %q = pow f32 %p, %z; %r = mix f32 %p, %q, %x; %s = mix f32 %r, %q, %y\n" \
    "%t = mix f32 %s, %r, %z; return %t"

Test(tighten_calls, a_vector_is_passed_for_its_lanes) {
    const char *text = ir_after_passes(
        "tighten-calls,dce", "function @f(%u: f32x3, %v: f32x3): f32 exported {\n" THREE_LANES("a", "u")
                                 THREE_LANES("b", "v") "  %sum = float_add f32 %a, %b; return %sum\n"
                                                       "}\n"
                                                       "function @g(%x: f32, %y: f32, %z: f32): f32 {" LONG_BODY "}\n");
    cr_expect_eq(count_occurrences(text, "extract"), 3, "%s", text);
    cr_expect_eq(count_occurrences(text, "call"), 2, "%s", text);
}

Test(tighten_calls, lanes_of_different_places_are_passed_as_they_are) {
    expect_unchanged("tighten-calls", "function @f(%u: f32x3, %k: f32, %l: f32): f32 exported {\n" THREE_LANES(
                                          "a", "u") "  %b = call f32 @g, %k, %l, %a; return %b\n"
                                                    "}\n"
                                                    "function @g(%x: f32, %y: f32, %z: f32): f32 {" LONG_BODY "}\n");
}

#define TWO_CALLS(attribute) \
    "function @f(%x: f32): f32 exported { %a = call f32 @g, %x; %b = call f32 @g, %a; return %b }\n" \
    "function @g(%x: f32): f32 " attribute "{ %y = exp f32 %x; return %y }\n"

Test(tighten_calls, a_function_that_costs_more_than_its_copies_goes) {
    expect_pass_result("tighten-calls", TWO_CALLS(""),
                       "function @f(%x: f32): f32 exported { %a = exp f32 %x; %b = exp f32 %a; return %b }\n");
    expect_unchanged("tighten-calls", TWO_CALLS("never_inline "));
}
