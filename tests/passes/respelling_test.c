// The late passes on control flow, and jump threading.
#include "tests/support/ir_text.h"

Test(respelling, the_last_if_of_a_loop_becomes_a_continue) {
    expect_pass_result("flatten-exits",
                       "function @f(%a: bool, %b: bool, %x: f32) {\n"
                       "  loop {\n"
                       "    if %a { break }\n"
                       "    if %b { demote; yield }\n"
                       "    continue\n"
                       "  }\n"
                       "  return\n"
                       "}\n",

                       "function @f(%a: bool, %b: bool, %x: f32) {\n"
                       "  loop {\n"
                       "    if %a { break }\n"
                       "    if %b { yield } else { continue }\n"
                       "    demote\n"
                       "    continue\n"
                       "  }\n"
                       "  return\n"
                       "}\n");
}

Test(respelling, invocations_still_meet_in_a_loop_with_a_wave_operation) {
    expect_unchanged("flatten-exits", "function @f(%a: bool, %b: bool, %x: f32) {\n"
                                      "  loop {\n"
                                      "    if %a { break }\n"
                                      "    if %b { %first = wave_elect bool 3; yield }\n"
                                      "    continue\n"
                                      "  }\n"
                                      "  return\n"
                                      "}\n");
}

Test(respelling, a_returned_phi_becomes_two_returns) {
    expect_pass_result("flatten-exits",
                       "function @f(%c: bool): i32 {\n"
                       "  %x: i32 = if hint_branch %c { demote; yield 1 } else { yield 2 }\n"
                       "  return %x\n"
                       "}\n",

                       "function @f(%c: bool): i32 {\n"
                       "  if hint_branch %c { yield } else { return 2 }\n"
                       "  demote\n"
                       "  return 1\n"
                       "}\n");
}

Test(respelling, a_ladder_of_comparisons_becomes_a_switch) {
    expect_pass_result("flatten-exits,dce",
                       "function @f(%s: i32): i32 {\n"
                       "  %one = int_equal bool %s, 1\n"
                       "  %x: i32 = if %one { yield 10 } else {\n"
                       "    %not_two = int_not_equal bool %s, 2\n"
                       "    %y: i32 = if %not_two { yield 30 } else { yield 20 }\n"
                       "    yield %y\n"
                       "  }\n"
                       "  %z = unsigned_div i32 %s, %x\n"
                       "  return %z\n"
                       "}\n",

                       "function @f(%s: i32): i32 {\n"
                       "  %x: i32 = switch %s {\n"
                       "    default { break 30 }\n"
                       "    case 1 { break 10 }\n"
                       "    case 2 { break 20 }\n"
                       "  }\n"
                       "  %z = unsigned_div i32 %s, %x\n"
                       "  return %z\n"
                       "}\n");
}

Test(respelling, a_nest_of_ifs_shares_one_phi) {
    expect_pass_result("flatten-exits",
                       "function @f(%a: bool, %b: bool): i32 {\n"
                       "  %x: i32 = if %a {\n"
                       "    demote\n"
                       "    %y: i32 = if %b { demote; yield 1 } else { yield 2 }\n"
                       "    yield %y\n"
                       "  } else { yield 3 }\n"
                       "  %z = unsigned_div i32 7, %x\n"
                       "  return %z\n"
                       "}\n",

                       "function @f(%a: bool, %b: bool): i32 {\n"
                       "  %x: i32 = switch 0 {\n"
                       "    default {\n"
                       "      if %a { yield } else { break 3 }\n"
                       "      demote\n"
                       "      if %b { yield } else { break 2 }\n"
                       "      demote\n"
                       "      break 1\n"
                       "    }\n"
                       "  }\n"
                       "  %z = unsigned_div i32 7, %x\n"
                       "  return %z\n"
                       "}\n");
}

Test(respelling, a_loop_that_surely_runs_tests_at_its_bottom) {
    expect_pass_result("rotate-loops",
                       "function @f(%n: i32): i32 {\n"
                       "  %last: i32 = loop 0 with (%i: i32) {\n"
                       "    %goes_on = signed_less bool %i, 9\n"
                       "    if %goes_on { yield } else { break %i }\n"
                       "    demote\n"
                       "    continue\n"
                       "  } continuing { %next = int_add i32 %i, 1; repeat %next }\n"
                       "  return %last\n"
                       "}\n",

                       "function @f(%n: i32): i32 {\n"
                       "  %last: i32 = loop 0 with (%i: i32) { demote; continue } continuing {\n"
                       "    %next = int_add i32 %i, 1\n"
                       "    %goes_on = signed_less bool %next, 9\n"
                       "    repeat_if %goes_on, %next, %next\n"
                       "  }\n"
                       "  return %last\n"
                       "}\n");
}

Test(respelling, a_loop_that_may_not_run_tests_at_its_top) {
    expect_unchanged("rotate-loops", "function @f(%n: i32): i32 {\n"
                                     "  %last: i32 = loop 0 with (%i: i32) {\n"
                                     "    %goes_on = signed_less bool %i, %n\n"
                                     "    if %goes_on { yield } else { break %i }\n"
                                     "    demote\n"
                                     "    continue\n"
                                     "  } continuing { %next = int_add i32 %i, 1; repeat %next }\n"
                                     "  return %last\n"
                                     "}\n");
}

Test(respelling, a_guarded_condition_nests_its_test) {
    expect_pass_result("thread-jumps",
                       "function @f(%a: bool) {\n"
                       "  %both: bool = if %a { %b = is_helper bool; yield %b } else { yield false }\n"
                       "  if %both { demote; yield }\n"
                       "  return\n"
                       "}\n",

                       "function @f(%a: bool) {\n"
                       "  if %a {\n"
                       "    %b = is_helper bool\n"
                       "    if %b { demote; yield }\n"
                       "    yield\n"
                       "  }\n"
                       "  return\n"
                       "}\n");
}

Test(respelling, a_select_on_the_flag_of_a_loop_becomes_a_phi) {
    expect_pass_result("thread-jumps,dce",
                       "function @f(%a: bool, %b: bool, %v: i32): i32 {\n"
                       "  %value: i32, %found: bool = loop {\n"
                       "    if %a { break i32(undefined), false }\n"
                       "    if %b { break %v, true }\n"
                       "    continue\n"
                       "  }\n"
                       "  %x = select i32 %found, %value, -1\n"
                       "  return %x\n"
                       "}\n",

                       "function @f(%a: bool, %b: bool, %v: i32): i32 {\n"
                       "  %x: i32 = loop {\n"
                       "    if %a { break -1 }\n"
                       "    if %b { break %v }\n"
                       "    continue\n"
                       "  }\n"
                       "  return %x\n"
                       "}\n");
}

#define EARLY_RETURNS(last) \
    "function @f(%a: bool, %b: bool, %c: bool): i32 {\n" \
    "  if %a { return 0 }\n  demote\n  if %b { return 0 }\n  demote\n  if %c { return " last " }\n" \
    "  return 7\n" \
    "}\n"

Test(respelling, early_returns_of_one_value_are_shared) {
    expect_pass_result("flatten-exits", EARLY_RETURNS("0"),
                       "function @f(%a: bool, %b: bool, %c: bool): i32 {\n"
                       "  switch 0 { default {\n"
                       "    if %a { break }\n  demote\n  if %b { break }\n  demote\n  if %c { break }\n"
                       "    return 7\n"
                       "  } }\n"
                       "  return 0\n"
                       "}\n");
    expect_unchanged("flatten-exits", EARLY_RETURNS("1"));
}
