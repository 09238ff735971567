// Webs of phis become variables where that is shorter, and still compute the same.
#include "tests/support/ir_text.h"
#include "tests/support/run.h"

#define NEST(flags) \
    "function @f(%a: bool, %b: bool, %c: bool, %x: f32): f32 exported {\n" \
    "  %r:" flags " f32 = if %a {\n" \
    "    %s:" flags " f32 = if %b {\n" \
    "      %t:" flags " f32 = if %c { %y = exp f32 %x; yield %y } else { yield %x }\n" \
    "      yield %t\n" \
    "    } else { yield %x }\n" \
    "    yield %s\n" \
    "  } else { yield %x }\n" \
    "  return %r\n" \
    "}\n"

Test(demote_phis, a_value_that_passes_through_a_nest_is_stored_where_it_changes) {
    expect_pass_result("demote-phis", NEST(""),
                       "function @f(%a: bool, %b: bool, %c: bool, %x: f32): f32 exported {\n"
                       "  %v = variable ptr<function, f32>\n"
                       "  store %v, %x\n"
                       "  if %a { if %b { if %c { %y = exp f32 %x; store %v, %y; yield }; yield }; yield }\n"
                       "  %r = load f32 %v\n"
                       "  return %r\n"
                       "}\n");
}

Test(demote_phis, relaxed_precision_moves_to_the_variable_and_its_load) {
    const char *text = ir_after_passes("demote-phis", NEST(" relaxed"));
    expect_text(text, "variable relaxed", "load relaxed");
}

Test(demote_phis, only_the_smallest_level_demotes) {
    Options options = ir_test_options();
    options.level = LEVEL_DEFAULT;
    expect_pass_result_with(options, "demote-phis", NEST(""), NEST(""));
}

Test(demote_phis, a_counter_and_a_lone_phi_stay) {
    expect_unchanged("demote-phis", "function @f(%a: bool, %n: i32): i32 exported {\n"
                                    "  %start: i32 = if %a { demote; yield 1 } else { yield 2 }\n"
                                    "  loop 0 with (%i: i32) {\n"
                                    "    %more = signed_less bool %i, %n\n"
                                    "    if %more { yield } else { break }\n"
                                    "    continue\n"
                                    "  } continuing { %next = int_add i32 %i, %start; repeat %next }\n"
                                    "  return %start\n"
                                    "}\n");
}

#define SWAPS \
    "int a = 1, b = 2;" \
    "[loop] for (int i = 0; i < 4; i++) {" \
    "  [branch] if (input[i] > 0) { [branch] if (input[i] > 1) { [branch] if (input[i] > 2) {" \
    "    int old = a; a = b; b = old * 10; } } }" \
    "  [branch] if (input[i] == 7) break;" \
    "}" \
    "output[0] = a; output[1] = b;"

Test(demote_phis, values_that_trade_places_in_a_loop_stay_apart) {
    expect_spirv("-Os",
                 "StructuredBuffer<int> input; RWStructuredBuffer<int> output : register(u1);"
                 "[numthreads(1, 1, 1)] void main() {" SWAPS "}",
                 "OpTypePointer Function");
    expect_body("", SWAPS, INTS(3, 2, 3, 3), INTS(20, 100));
    expect_body("", SWAPS, INTS(0, 7, 3, 3), INTS(2, 10));
}

Test(demote_phis, a_phi_that_the_continuing_region_uses_stays) {
    expect_unchanged("demote-phis", "function @f(%a: bool, %b: bool, %x: f32): f32 exported {\n"
                                    "  %r: f32 = loop %x with (%carried: f32) {\n"
                                    "    if %a { break %carried }\n    if %b { break %carried }\n"
                                    "    %s: f32 = if %a { %t: f32 = if %b { demote; yield 1.0 } else { yield %carried "
                                    "}; yield %t } else { yield %carried }\n"
                                    "    continue %s\n"
                                    "  } continuing with (%late: f32) { %more = float_less bool %carried, %late; if "
                                    "%more { demote; yield }; repeat %late }\n"
                                    "  return %r\n"
                                    "}\n");
}
