// If-conversion, hoisting and tail merging, and what they may not move.
#include "tests/support/ir_text.h"

#define RESOURCES \
    "global @constants: ptr<uniform, struct<f32 offset 0> block> read_only\n" \
    "global @out: ptr<output, f32>\n"

Test(branches, pure_arms_become_a_select) {
    expect_pass_result("if-convert",
                       "function @f(%c: bool, %a: i32): i32 {\n"
                       "  %x: i32 = if %c { %y = int_mul i32 7, %a; yield %y } else { yield 0 }\n"
                       "  return %x\n"
                       "}\n",

                       "function @f(%c: bool, %a: i32): i32 {\n"
                       "  %y = int_mul i32 7, %a\n"
                       "  %x = select i32 %c, %y, 0\n"
                       "  return %x\n"
                       "}\n");
}

Test(branches, a_division_stays_behind_its_guard) {
    expect_unchanged("if-convert", "function @f(%c: bool, %a: i32): i32 {\n"
                                   "  %x: i32 = if %c { %y = unsigned_div i32 7, %a; yield %y } else { yield 0 }\n"
                                   "  return %x\n"
                                   "}\n");
}

Test(branches, a_branch_that_asks_to_stay_stays) {
    expect_unchanged("if-convert",
                     "function @f(%c: bool, %a: i32): i32 {\n"
                     "  %x: i32 = if hint_branch %c { %y = int_mul i32 7, %a; yield %y } else { yield 0 }\n"
                     "  return %x\n"
                     "}\n");
}

Test(branches, a_derivative_stays_in_its_branch) {
    expect_unchanged("if-convert,hoist,merge-tails",
                     "function @f(%c: bool, %a: f32): f32 {\n"
                     "  %x: f32 = if %c { %y = ddx f32 %a; yield %y } else { %z = ddx f32 %a; yield %z }\n"
                     "  return %x\n"
                     "}\n");
}

Test(branches, nested_ifs_share_one_branch) {
    expect_pass_result("if-convert",
                       "function @f(%a: bool, %b: bool) {\n"
                       "  if %a {\n"
                       "    if %b { demote; yield }\n"
                       "    yield\n"
                       "  }\n"
                       "  return\n"
                       "}\n",

                       "function @f(%a: bool, %b: bool) {\n"
                       "  %both = logical_and bool %a, %b\n"
                       "  if %both { demote; yield }\n"
                       "  return\n"
                       "}\n");
}

Test(branches, two_equal_exits_share_one_branch) {
    expect_pass_result("if-convert",
                       "function @f(%a: bool, %b: bool) {\n"
                       "  if %a { kill }\n"
                       "  if %b { kill }\n"
                       "  return\n"
                       "}\n",

                       "function @f(%a: bool, %b: bool) {\n"
                       "  %either = logical_or bool %a, %b\n"
                       "  if %either { kill }\n"
                       "  return\n"
                       "}\n");
}

Test(branches, a_guarded_load_stays_but_its_address_is_shared) {
    expect_pass_result(
        "hoist",
        RESOURCES "function @f(%a: bool, %b: bool) {\n"
                  "  if %a { %p = chain ptr<uniform, f32> @constants, 0; %x = load f32 %p; store @out, %x; yield }\n"
                  "  if %b { %q = chain ptr<uniform, f32> @constants, 0; %y = load f32 %q; store @out, %y; yield }\n"
                  "  return\n"
                  "}\n",

        RESOURCES "function @f(%a: bool, %b: bool) {\n"
                  "  %p = chain ptr<uniform, f32> @constants, 0\n"
                  "  if %a { %x = load f32 %p; store @out, %x; yield }\n"
                  "  if %b { %y = load f32 %p; store @out, %y; yield }\n"
                  "  return\n"
                  "}\n");
}

Test(branches, a_load_in_both_arms_is_hoisted) {
    expect_pass_result("hoist",
                       RESOURCES
                       "function @f(%c: bool): f32 {\n"
                       "  %p = chain ptr<uniform, f32> @constants, 0\n"
                       "  %r: f32 = if %c { %x = load f32 %p; demote; yield %x } else { %y = load f32 %p; yield %y }\n"
                       "  return %r\n"
                       "}\n",

                       RESOURCES "function @f(%c: bool): f32 {\n"
                                 "  %p = chain ptr<uniform, f32> @constants, 0\n"
                                 "  %x = load f32 %p\n"
                                 "  %r: f32 = if %c { demote; yield %x } else { yield %x }\n"
                                 "  return %r\n"
                                 "}\n");
}

Test(branches, a_load_is_not_hoisted_over_an_exit) {
    expect_unchanged("hoist", RESOURCES "function @f(%a: bool, %b: bool): f32 {\n"
                                        "  %p = chain ptr<uniform, f32> @constants, 0\n"
                                        "  if %a { %x = load f32 %p; store @out, %x; yield }\n"
                                        "  if %b { return 0.0 }\n"
                                        "  %y = load f32 %p\n"
                                        "  return %y\n"
                                        "}\n");
}

Test(branches, the_last_stores_of_two_arms_become_one) {
    expect_pass_result("merge-tails",
                       RESOURCES "function @f(%c: bool, %a: f32) {\n"
                                 "  if %c { store @out, %a; yield } else { store @out, 1.0; yield }\n"
                                 "  return\n"
                                 "}\n",

                       RESOURCES "function @f(%c: bool, %a: f32) {\n"
                                 "  %x: f32 = if %c { yield %a } else { yield 1.0 }\n"
                                 "  store @out, %x\n"
                                 "  return\n"
                                 "}\n");
}

Test(hoist, the_same_operands_in_another_order_do_not_hide_a_twin) {
    expect_pass_result("hoist",
                       "function @f(%c: bool, %x: f32, %y: f32): f32 {\n"
                       "  if %c { %a = pow f32 %x, %y; %b = pow f32 %y, %x; %s = float_add f32 %a, %b; return %s }\n"
                       "  %d = pow f32 %x, %y\n"
                       "  return %d\n"
                       "}\n",

                       "function @f(%c: bool, %x: f32, %y: f32): f32 {\n"
                       "  %a = pow f32 %x, %y\n"
                       "  if %c { %b = pow f32 %y, %x; %s = float_add f32 %a, %b; return %s }\n"
                       "  return %a\n"
                       "}\n");
}
