// Inlining, and the signatures of the functions that stay.
#include "tests/support/ir_text.h"

// Long enough to be worth a function: it takes %x to %y.
#define WORK \
    "  %a = sin f32 %x; %b = cos f32 %a; %c = exp f32 %b; %d = log f32 %c\n" \
    "  %e = tan f32 %d; %y = sqrt f32 %e\n"

Test(functions, early_returns_need_no_wrapper) {
    expect_pass_result("inline-single,simplify-flow",
                       "function @sign(%c: bool): i32 {\n"
                       "  if %c { return 1 }\n"
                       "  demote\n"
                       "  return 2\n"
                       "}\n"
                       "function @f(%c: bool): i32 exported { %x = call i32 @sign, %c; return %x }\n",

                       "function @f(%c: bool): i32 exported {\n"
                       "  %x: i32 = if %c { yield 1 } else { demote; yield 2 }\n"
                       "  return %x\n"
                       "}\n");
}

Test(functions, a_return_from_a_loop_takes_a_flag) {
    expect_pass_result("inline-single,simplify-flow",
                       "function @search(%a: bool, %b: bool) {\n"
                       "  loop {\n"
                       "    if %a { break }\n"
                       "    if %b { return }\n"
                       "    continue\n"
                       "  }\n"
                       "  demote\n"
                       "  return\n"
                       "}\n"
                       "function @f(%a: bool, %b: bool) exported { call @search, %a, %b; return }\n",

                       "function @f(%a: bool, %b: bool) exported {\n"
                       "  %has_returned: bool = loop {\n"
                       "    if %a { break false }\n"
                       "    if %b { break true }\n"
                       "    continue\n"
                       "  }\n"
                       "  if %has_returned { yield } else { demote; yield }\n"
                       "  return\n"
                       "}\n");
}

Test(functions, a_function_stays_where_that_is_smaller) {
    expect_unchanged("inline", "function @work(%x: f32): f32 {\n" WORK "  return %y\n}\n"
                               "function @f(%x: f32): f32 exported {\n"
                               "  %once = call f32 @work, %x\n"
                               "  %twice = call f32 @work, %once\n"
                               "  %thrice = call f32 @work, %twice\n"
                               "  return %thrice\n"
                               "}\n");
}

Test(functions, a_function_is_judged_with_its_constants_folded) {
    expect_pass_result("inline,simplify-flow",
                       "function @work(%x: f32, %skips: bool): f32 {\n"
                       "  if %skips { return %x }\n" WORK "  return %y\n}\n"
                       "function @f(%x: f32): f32 exported {\n"
                       "  %once = call f32 @work, %x, true\n"
                       "  %twice = call f32 @work, %once, false\n"
                       "  return %twice\n"
                       "}\n",
                       "function @f(%x: f32): f32 exported {\n" WORK "  return %y\n}\n");
}

Test(functions, noinline_is_heeded) {
    expect_unchanged("inline-single,inline", "function @g() never_inline { demote; return }\n"
                                             "function @f() exported { call @g; return }\n");
}

Test(functions, an_inout_argument_becomes_a_value_and_a_result) {
    expect_pass_result("pointer-parameters,mem2reg",
                       "function @twice(%p: ptr<function, i32>) {\n"
                       "  %old = load i32 %p\n"
                       "  %new = int_add i32 %old, %old\n"
                       "  store %p, %new\n"
                       "  return\n"
                       "}\n"
                       "function @f(): i32 exported {\n"
                       "  %v = variable ptr<function, i32> 3\n"
                       "  call @twice, %v\n"
                       "  %x = load i32 %v\n"
                       "  return %x\n"
                       "}\n",

                       "function @twice(%old: i32): i32 { %new = int_add i32 %old, %old; return %new }\n"
                       "function @f(): i32 exported { %x = call i32 @twice, 3; return %x }\n");
}

Test(functions, an_aliased_pointer_stays_one) {
    expect_unchanged("pointer-parameters", "function @g(%p: ptr<function, i32>, %q: ptr<function, i32>): i32 {\n"
                                           "  store %p, 1\n"
                                           "  %x = load i32 %q\n"
                                           "  return %x\n"
                                           "}\n"
                                           "function @f(): i32 exported {\n"
                                           "  %v = variable ptr<function, i32>\n"
                                           "  %x = call i32 @g, %v, %v\n"
                                           "  return %x\n"
                                           "}\n");
}

Test(functions, unused_repeated_and_constant_arguments_go) {
    expect_pass_result("trim-signatures",
                       "function @g(%unused: f32, %a: f32, %again: f32, %constant: f32): f32 {\n"
                       "  %x = mix f32 %constant, %a, %again\n"
                       "  return %x\n"
                       "}\n"
                       "function @f(%a: f32, %b: f32): f32 exported {\n"
                       "  %x = call f32 @g, %b, %a, %a, 2.0\n"
                       "  %y = call f32 @g, %a, %x, %x, 2.0\n"
                       "  return %y\n"
                       "}\n",

                       "function @g(%a: f32): f32 { %x = mix f32 2.0, %a, %a; return %x }\n"
                       "function @f(%a: f32, %b: f32): f32 exported {\n"
                       "  %x = call f32 @g, %a\n"
                       "  %y = call f32 @g, %x\n"
                       "  return %y\n"
                       "}\n");
}

Test(functions, a_result_loses_what_is_unused_or_handed_back) {
    expect_pass_result("trim-signatures,clean-up",
                       "function @g(%a: f32): struct<f32, f32, f32> {\n"
                       "  %sine = sin f32 %a\n"
                       "  %cosine = cos f32 %a\n"
                       "  %all = construct struct<f32, f32, f32> %a, %sine, %cosine\n"
                       "  return %all\n"
                       "}\n"
                       "function @f(%a: f32): f32 exported {\n"
                       "  %all = call struct<f32, f32, f32> @g, %a\n"
                       "  %same = extract f32 %all [0]\n"
                       "  %sine = extract f32 %all [1]\n"
                       "  %x = atan2 f32 %same, %sine\n"
                       "  return %x\n"
                       "}\n",

                       "function @g(%a: f32): f32 { %sine = sin f32 %a; return %sine }\n"
                       "function @f(%a: f32): f32 exported {\n"
                       "  %sine = call f32 @g, %a\n"
                       "  %x = atan2 f32 %a, %sine\n"
                       "  return %x\n"
                       "}\n");
}

Test(functions, a_function_is_copied_for_each_buffer) {
    expect_pass_result("specialize",
                       "type $buffer = struct<i32 offset 0> block\n"
                       "global @a: ptr<storage_buffer, $buffer>\n"
                       "global @b: ptr<storage_buffer, $buffer>\n"
                       "function @clear(%buffer: ptr<storage_buffer, $buffer>) {\n"
                       "  %p = chain ptr<storage_buffer, i32> %buffer, 0\n"
                       "  store %p, 0\n"
                       "  return\n"
                       "}\n"
                       "function @f() exported { call @clear, @a; call @clear, @b; call @clear, @a; return }\n",

                       "type $buffer = struct<i32 offset 0> block\n"
                       "global @a: ptr<storage_buffer, $buffer>\n"
                       "global @b: ptr<storage_buffer, $buffer>\n"
                       "function @clear() { %p = chain ptr<storage_buffer, i32> @a, 0; store %p, 0; return }\n"
                       "function @f() exported { call @clear; call @clear#2; call @clear; return }\n"
                       "function @clear#2() { %p = chain ptr<storage_buffer, i32> @b, 0; store %p, 0; return }\n");
}

Test(functions, a_matrix_is_never_passed_by_value) {
    expect_pass_result(
        "matrix-arguments",
        "function @g(%m: f32x2x2): f32 { %x = determinant f32 %m; return %x }\n"
        "function @f(%m: f32x2x2): f32 exported { %x = call f32 @g, %m; return %x }\n",

        "function @g(%p: ptr<function, f32x2x2>): f32 { %m = load f32x2x2 %p; %x = determinant f32 %m; return %x }\n"
        "function @f(%m: f32x2x2): f32 exported {\n"
        "  %v = variable ptr<function, f32x2x2>\n"
        "  store %v, %m\n"
        "  %x = call f32 @g, %v\n"
        "  return %x\n"
        "}\n");
}

Test(functions, equal_functions_become_one) {
    expect_pass_result("merge-functions",
                       "function @g(%a: i32): i32 { %x = int_mul i32 %a, 3; return %x }\n"
                       "function @h(%a: i32): i32 { %x = int_mul i32 %a, 3; return %x }\n"
                       "function @f(): i32 exported { %x = call i32 @g, 1; %y = call i32 @h, %x; return %y }\n",

                       "function @g(%a: i32): i32 { %x = int_mul i32 %a, 3; return %x }\n"
                       "function @f(): i32 exported { %x = call i32 @g, 1; %y = call i32 @g, %x; return %y }\n");
}

Test(functions, functions_with_different_constants_stay_two) {
    expect_unchanged("merge-functions",
                     "function @g(%a: i32): i32 { %x = int_mul i32 %a, 3; return %x }\n"
                     "function @h(%a: i32): i32 { %x = int_mul i32 %a, 4; return %x }\n"
                     "function @f(): i32 exported { %x = call i32 @g, 1; %y = call i32 @h, %x; return %y }\n");
}

Test(functions, parameters_are_sorted_by_type) {
    expect_pass_result("order-parameters",
                       "function @g(%a: i32, %b: f32, %c: i32) { return }\n"
                       "function @f() exported { call @g, 1, 2.0, 3; return }\n",

                       "function @g(%a: i32, %c: i32, %b: f32) { return }\n"
                       "function @f() exported { call @g, 1, 3, 2.0; return }\n");
}
