// Simplification of control flow.
#include "tests/support/ir_text.h"

Test(flow, a_decided_if_gives_way_to_its_arm) {
    expect_pass_result("simplify-flow",
                       "function @f(%a: i32): i32 {\n"
                       "  %x: i32 = if false { yield 1 } else { yield %a }\n"
                       "  if true { return %x }\n"
                       "  return 2\n"
                       "}\n",

                       "function @f(%a: i32): i32 { return %a }\n");
}

Test(flow, a_decided_if_decides_the_next_in_the_same_run) {
    expect_pass_result("simplify-flow",
                       "function @f(%a: i32): i32 {\n"
                       "  %x: i32 = if true { yield 1 } else { yield %a }\n"
                       "  %c = int_equal bool %x, 1\n"
                       "  if %c { return %a }\n"
                       "  return 2\n"
                       "}\n",

                       "function @f(%a: i32): i32 { return %a }\n");
}

Test(flow, a_condition_is_known_after_its_arm_has_left) {
    expect_pass_result("simplify-flow",
                       "function @f(%c: bool): i32 {\n"
                       "  if %c { return 1 }\n"
                       "  if %c { return 2 }\n"
                       "  return 3\n"
                       "}\n",

                       "function @f(%c: bool): i32 {\n"
                       "  if %c { return 1 }\n"
                       "  return 3\n"
                       "}\n");
}

Test(flow, the_arm_that_goes_on_follows_the_if) {
    expect_pass_result("simplify-flow",
                       "function @f(%c: bool, %a: i32): i32 {\n"
                       "  %x: i32 = if %c { return 1 } else { %sum = int_add i32 %a, 1; yield %sum }\n"
                       "  return %x\n"
                       "}\n",

                       "function @f(%c: bool, %a: i32): i32 {\n"
                       "  if %c { return 1 }\n"
                       "  %sum = int_add i32 %a, 1\n"
                       "  return %sum\n"
                       "}\n");
}

Test(flow, a_decided_switch_follows_its_fallthroughs) {
    expect_pass_result("simplify-flow",
                       "function @f(): i32 {\n"
                       "  %x: i32 = switch 2, 10 {\n"
                       "    case 1 { break 1 }\n"
                       "    case 2 { fallthrough 20 }\n"
                       "    case 3 with (%v: i32) { break %v }\n"
                       "    default { break 4 }\n"
                       "  }\n"
                       "  return %x\n"
                       "}\n",

                       "function @f(): i32 { return 20 }\n");
}

Test(flow, cases_that_do_alike_are_merged) {
    expect_pass_result("simplify-flow",
                       "function @f(%s: i32): i32 {\n"
                       "  %x: i32 = switch %s {\n"
                       "    case 1 { break 5 }\n"
                       "    case 2 { break 5 }\n"
                       "    case 3 { break 9 }\n"
                       "    default { break 9 }\n"
                       "  }\n"
                       "  return %x\n"
                       "}\n",

                       "function @f(%s: i32): i32 {\n"
                       "  %x: i32 = switch %s {\n"
                       "    case 2, 1 { break 5 }\n"
                       "    default { break 9 }\n"
                       "  }\n"
                       "  return %x\n"
                       "}\n");
}

Test(flow, a_loop_that_never_repeats_becomes_ifs) {
    expect_pass_result("simplify-flow",
                       "function @f(%c: bool) {\n"
                       "  loop {\n"
                       "    if %c { break }\n"
                       "    demote\n"
                       "    continue\n"
                       "  } continuing { repeat_if false }\n"
                       "  return\n"
                       "}\n",

                       "function @f(%c: bool) {\n"
                       "  if %c { yield } else { demote; yield }\n"
                       "  return\n"
                       "}\n");
}

Test(flow, a_wrapper_stays_if_ifs_would_repeat_code) {
    expect_unchanged("simplify-flow", "function @f(%a: bool, %b: bool) {\n"
                                      "  switch 0 {\n"
                                      "    default {\n"
                                      "      if %a {\n"
                                      "        if %b { break }\n"
                                      "        demote\n"
                                      "        yield\n"
                                      "      }\n"
                                      "      demote\n"
                                      "      break\n"
                                      "    }\n"
                                      "  }\n"
                                      "  return\n"
                                      "}\n");
}

Test(flow, a_short_loop_is_unrolled) {
    expect_pass_result("unroll,simplify,simplify-flow,dce",
                       "function @f(%x: f32): f32 {\n"
                       "  %r: f32 = loop 0, %x with (%i: i32, %v: f32) {\n"
                       "    %done = int_equal bool %i, 2\n"
                       "    if %done { break %v }\n"
                       "    continue\n"
                       "  } continuing {\n"
                       "    %next = int_add i32 %i, 1\n"
                       "    %square = float_mul f32 %v, %v\n"
                       "    repeat %next, %square\n"
                       "  }\n"
                       "  return %r\n"
                       "}\n",

                       "function @f(%x: f32): f32 {\n"
                       "  %square = float_mul f32 %x, %x\n"
                       "  %fourth = float_mul f32 %square, %square\n"
                       "  return %fourth\n"
                       "}\n");
}

Test(flow, a_long_loop_stays_with_its_hint) {
    expect_unchanged("unroll", "function @f(%x: f32): f32 {\n"
                               "  %r: f32 = loop hint_unroll 0, %x with (%i: i32, %v: f32) {\n"
                               "    %done = int_equal bool %i, 2000000000\n"
                               "    if %done { break %v }\n"
                               "    continue\n"
                               "  } continuing {\n"
                               "    %next = int_add i32 %i, 1\n"
                               "    %square = float_mul f32 %v, %v\n"
                               "    repeat %next, %square\n"
                               "  }\n"
                               "  return %r\n"
                               "}\n");
}

Test(flow, a_loop_that_asks_to_stay_stays) {
    expect_unchanged("unroll", "function @f(%x: f32): f32 {\n"
                               "  %r: f32 = loop hint_loop 0, %x with (%i: i32, %v: f32) {\n"
                               "    %done = int_equal bool %i, 2\n"
                               "    if %done { break %v }\n"
                               "    continue\n"
                               "  } continuing {\n"
                               "    %next = int_add i32 %i, 1\n"
                               "    %square = float_mul f32 %v, %v\n"
                               "    repeat %next, %square\n"
                               "  }\n"
                               "  return %r\n"
                               "}\n");
}

#define IN_LOOP(code) \
    "function @f(%a: i32, %b: i32, %p: ptr<function, i32>) exported {\n" \
    "  loop {\n" code "    store %p, 2\n" \
    "    break\n" \
    "  } continuing { repeat }\n" \
    "  return\n" \
    "}\n"

Test(flow, a_continue_leaves_nested_switches_one_at_a_time) {
    expect_pass_result("lift-continues",
                       IN_LOOP("switch %a {\n"
                               "  case 1 { switch %b { case 1 { continue } default { break } }; store %p, 1; break }\n"
                               "  default { break }\n"
                               "}\n"),
                       IN_LOOP("switch %a {\n"
                               "  case 1 {\n"
                               "    %leaves: bool = switch %b { case 1 { break true } default { break false } }\n"
                               "    if %leaves { continue } else { yield }\n"
                               "    store %p, 1\n"
                               "    break\n"
                               "  }\n"
                               "  default { break }\n"
                               "}\n"));
}

Test(flow, a_continue_that_leaves_one_switch_stays) {
    expect_unchanged("lift-continues", IN_LOOP("switch %a { case 1 { continue } default { break } }\n"));
    expect_unchanged("lift-continues", IN_LOOP("switch %a { default {\n"
                                               "  loop { switch %b { case 1 { continue } default { break } }; break }"
                                               "  continuing { repeat }\n"
                                               "  break\n"
                                               "} }\n"));
}
