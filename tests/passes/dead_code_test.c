// Dead-code elimination.
#include "tests/support/ir_text.h"

Test(dead_code, a_cycle_of_phis_goes_with_its_loop) {
    expect_pass_result("dce",
                       "function @f(%n: i32) {\n"
                       "  loop 0 with (%i: i32) {\n"
                       "    %done = int_equal bool %i, %n\n"
                       "    if %done { break }\n"
                       "    continue\n"
                       "  } continuing {\n"
                       "    %next = int_add i32 %i, 1\n"
                       "    repeat %next\n"
                       "  }\n"
                       "  return\n"
                       "}\n",

                       "function @f(%n: i32) { return }\n");
}

Test(dead_code, a_variable_that_is_only_written_goes) {
    expect_pass_result("dce",
                       "function @f(%i: i32) {\n"
                       "  %v = variable ptr<function, array<f32, 4>>\n"
                       "  %p = chain ptr<function, f32> %v, %i\n"
                       "  store %p, 2.0\n"
                       "  return\n"
                       "}\n",

                       "function @f(%i: i32) { return }\n");
}

Test(dead_code, the_exits_of_a_loop_with_effects_stay) {
    expect_unchanged("dce", "function @f(%a: bool, %b: bool) {\n"
                            "  loop {\n"
                            "    if %a { break }\n"
                            "    if %b { continue }\n"
                            "    demote\n"
                            "    continue\n"
                            "  }\n"
                            "  return\n"
                            "}\n");
}

Test(dead_code, unreached_functions_and_unused_pure_calls_go) {
    expect_pass_result("summarize,dce,summarize",
                       "function @unreached() { return }\n"
                       "function @pure(): i32 { return 1 }\n"
                       "function @discards() { kill }\n"
                       "function @main() {\n"
                       "  %unused = call i32 @pure\n"
                       "  call @discards\n"
                       "  return\n"
                       "}\n"
                       "entry fragment \"main\" @main\n",

                       "function @discards() { kill }\n"
                       "function @main() { call @discards; return }\n"
                       "entry fragment \"main\" @main\n");
}

Test(dead_code, what_feeds_only_unused_lanes_goes) {
    expect_pass_result("dce",
                       "function @f(%colour: f32x3, %alpha: f32): f32 {\n"
                       "  %lit = normalize f32x3 %colour\n"
                       "  %all = construct f32x4 %lit, %alpha\n"
                       "  %root = sqrt f32x4 %all\n"
                       "  %x = extract f32 %root [3]\n"
                       "  return %x\n"
                       "}\n",

                       "function @f(%colour: f32x3, %alpha: f32): f32 {\n"
                       "  %all = construct f32x4 f32x3(undefined), %alpha\n"
                       "  %root = sqrt f32x4 %all\n"
                       "  %x = extract f32 %root [3]\n"
                       "  return %x\n"
                       "}\n");
}

Test(dead_code, a_wait_on_a_coherent_buffer_stays) {
    expect_unchanged("dce", "global @flag: ptr<storage_buffer, struct<i32 offset 0> block> [23]\n"
                            "function @f() {\n"
                            "  %p = chain ptr<storage_buffer, i32> @flag, 0\n"
                            "  loop {\n"
                            "    %value = load i32 %p\n"
                            "    %is_set = int_not_equal bool %value, 0\n"
                            "    if %is_set { break }\n"
                            "    continue\n"
                            "  }\n"
                            "  return\n"
                            "}\n");
}
