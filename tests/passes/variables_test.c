// Splitting and promotion of local variables.
#include "tests/support/ir_text.h"

Test(variables, a_variable_stored_in_both_arms_becomes_a_phi) {
    expect_pass_result("mem2reg",
                       "function @f(%c: bool): i32 {\n"
                       "  %v = variable ptr<function, i32> 7\n"
                       "  if %c { store %v, 1; yield }\n"
                       "  %x = load i32 %v\n"
                       "  return %x\n"
                       "}\n",

                       "function @f(%c: bool): i32 {\n"
                       "  %x: i32 = if %c { yield 1 } else { yield 7 }\n"
                       "  return %x\n"
                       "}\n");
}

Test(variables, a_loop_carries_only_what_outlives_a_turn) {
    expect_pass_result("mem2reg,simplify-flow",
                       "function @f(%n: i32): i32 {\n"
                       "  %i = variable ptr<function, i32> 0\n"
                       "  %temporary = variable ptr<function, i32>\n"
                       "  loop {\n"
                       "    %old = load i32 %i\n"
                       "    store %temporary, %old\n"
                       "    %done = int_equal bool %old, %n\n"
                       "    if %done { break }\n"
                       "    %same = load i32 %temporary\n"
                       "    %new = int_add i32 %same, 1\n"
                       "    store %i, %new\n"
                       "    continue\n"
                       "  }\n"
                       "  %last = load i32 %i\n"
                       "  return %last\n"
                       "}\n",

                       "function @f(%n: i32): i32 {\n"
                       "  %last: i32 = loop 0 with (%i: i32) {\n"
                       "    %done = int_equal bool %i, %n\n"
                       "    if %done { break %i }\n"
                       "    %new = int_add i32 %i, 1\n"
                       "    continue %new\n"
                       "  } continuing with (%next: i32) { repeat %next }\n"
                       "  return %last\n"
                       "}\n");
}

Test(variables, a_case_that_is_fallen_into_gets_phis) {
    expect_pass_result("mem2reg",
                       "function @f(%s: i32): i32 {\n"
                       "  %v = variable ptr<function, i32> 5\n"
                       "  switch %s {\n"
                       "    case 1 { store %v, 6; fallthrough }\n"
                       "    default { break }\n"
                       "  }\n"
                       "  %x = load i32 %v\n"
                       "  return %x\n"
                       "}\n",

                       "function @f(%s: i32): i32 {\n"
                       "  %x: i32 = switch %s, 5 {\n"
                       "    case 1 { fallthrough 6 }\n"
                       "    default with (%v: i32) { break %v }\n"
                       "  }\n"
                       "  return %x\n"
                       "}\n");
}

Test(variables, lanes_are_inserted_and_extracted) {
    expect_pass_result("mem2reg",
                       "function @f(%w: f32x4, %i: i32): f32 {\n"
                       "  %v = variable ptr<function, f32x4>\n"
                       "  store %v, %w\n"
                       "  %y = chain ptr<function, f32> %v, 1\n"
                       "  store %y, 2.0\n"
                       "  %any = chain ptr<function, f32> %v, %i\n"
                       "  %x = load f32 %any\n"
                       "  return %x\n"
                       "}\n",

                       "function @f(%w: f32x4, %i: i32): f32 {\n"
                       "  %v = insert f32x4 2.0, %w [1]\n"
                       "  %x = extract_dynamic f32 %v, %i\n"
                       "  return %x\n"
                       "}\n");
}

Test(variables, an_array_stored_at_a_varying_index_stays) {
    expect_unchanged("split-variables,mem2reg", "function @f(%i: i32): f32 {\n"
                                                "  %v = variable ptr<function, array<f32, 4>>\n"
                                                "  %p = chain ptr<function, f32> %v, %i\n"
                                                "  store %p, 2.0\n"
                                                "  %q = chain ptr<function, f32> %v, 0\n"
                                                "  %x = load f32 %q\n"
                                                "  return %x\n"
                                                "}\n");
}

Test(variables, a_struct_is_split_so_that_its_array_stays_alone) {
    expect_pass_result("split-variables,mem2reg",
                       "function @f(%i: i32): f32 {\n"
                       "  %v = variable ptr<function, struct<f32, array<f32, 4>>>\n"
                       "  %first = chain ptr<function, f32> %v, 0\n"
                       "  store %first, 1.0\n"
                       "  %p = chain ptr<function, f32> %v, 1, %i\n"
                       "  store %p, 2.0\n"
                       "  %x = load f32 %first\n"
                       "  return %x\n"
                       "}\n",

                       "function @f(%i: i32): f32 {\n"
                       "  %v = variable ptr<function, array<f32, 4>>\n"
                       "  %p = chain ptr<function, f32> %v, %i\n"
                       "  store %p, 2.0\n"
                       "  return 1.0\n"
                       "}\n");
}

Test(variables, a_phi_of_a_struct_keeps_the_used_member) {
    expect_pass_result("split-choices,dce",
                       "function @f(%c: bool, %a: f32, %b: f32): f32 {\n"
                       "  %one = construct struct<f32, f32> %a, %b\n"
                       "  %other = construct struct<f32, f32> %b, %a\n"
                       "  %s: struct<f32, f32> = if %c { yield %one } else { yield %other }\n"
                       "  %x = extract f32 %s [0]\n"
                       "  return %x\n"
                       "}\n",

                       "function @f(%c: bool, %a: f32, %b: f32): f32 {\n"
                       "  %first: f32, %second: f32 = if %c { yield %a, %b } else { yield %b, %a }\n"
                       "  %s = construct struct<f32, f32> %first, %second\n"
                       "  %x = extract f32 %s [0]\n"
                       "  return %x\n"
                       "}\n");
}

Test(variables, a_static_of_the_entry_point_becomes_local) {
    expect_pass_result("localize-globals,mem2reg",
                       "global @count: ptr<private, i32> = 3\n"
                       "global @out: ptr<output, i32>\n"
                       "function @main() {\n"
                       "  %old = load i32 @count\n"
                       "  store @count, 4\n"
                       "  store @out, %old\n"
                       "  return\n"
                       "}\n"
                       "entry fragment \"main\" @main\n",

                       "global @count: ptr<private, i32> = 3\n"
                       "global @out: ptr<output, i32>\n"
                       "function @main() { store @out, 3; return }\n"
                       "entry fragment \"main\" @main\n");
}

Test(variables, a_static_that_calls_share_stays) {
    expect_unchanged("localize-globals", "global @seed: ptr<private, i32> = 3\n"
                                         "function @next(): i32 {\n"
                                         "  %old = load i32 @seed\n"
                                         "  %new = int_mul i32 %old, 5\n"
                                         "  store @seed, %new\n"
                                         "  return %new\n"
                                         "}\n"
                                         "function @main() {\n"
                                         "  %a = call i32 @next\n"
                                         "  %b = call i32 @next\n"
                                         "  return\n"
                                         "}\n"
                                         "entry fragment \"main\" @main\n");
}
