// Value numbering.
#include "tests/support/ir_text.h"

Test(number_values, merges_commuted_operations_and_their_exactness) {
    expect_pass_result("number-values",
                       "function @f(%a: f32, %b: f32): f32 {\n"
                       "  %x = float_add f32 %a, %b; %y = float_add precise f32 %b, %a\n"
                       "  %z = float_sub f32 %x, %y; return %z }",
                       "function @f(%a: f32, %b: f32): f32 {\n"
                       "  %x = float_add precise f32 %a, %b; %z = float_sub f32 %x, %x; return %z }");
}

Test(number_values, tells_orders_literals_and_decorations_apart) {
    expect_unchanged("number-values", "function @f(%a: f32x2, %b: f32x2) {\n"
                                      "  %1 = float_sub f32x2 %a, %b; %2 = float_sub f32x2 %b, %a\n"
                                      "  %3 = float_sub relaxed f32x2 %a, %b\n"
                                      "  %4 = extract f32 %a [0]; %5 = extract f32 %a [1]\n"
                                      "  return }");
}

Test(number_values, uses_only_what_is_in_scope) {
    expect_pass_result("number-values",
                       "function @f(%c: bool, %i: i32): i32 {\n"
                       "  if %c { %x = bit_not i32 %i; return %x }\n"
                       "  %y = bit_not i32 %i\n"
                       "  if %c { %z = bit_not i32 %i; return %z }\n"
                       "  return %y }",
                       "function @f(%c: bool, %i: i32): i32 {\n"
                       "  if %c { %x = bit_not i32 %i; return %x }\n"
                       "  %y = bit_not i32 %i\n"
                       "  if %c { return %y }\n"
                       "  return %y }");
}

Test(number_values, loads_only_read_only_memory_once) {
    expect_pass_result("number-values",
                       "global @in: ptr<input, f32>; global @shared: ptr<workgroup, f32>\n"
                       "function @f() { %1 = load f32 @in; %2 = load f32 @shared; store @shared, %1\n"
                       "  %3 = load f32 @in; %4 = load f32 @shared; store @shared, %3; return }",
                       "global @in: ptr<input, f32>; global @shared: ptr<workgroup, f32>\n"
                       "function @f() { %1 = load f32 @in; %2 = load f32 @shared; store @shared, %1\n"
                       "  %4 = load f32 @shared; store @shared, %1; return }");
}

Test(number_values, repeats_a_wave_operation_where_other_lanes_may_be_active) {
    expect_unchanged("number-values", "function @f(%c: bool): bool {\n"
                                      "  %1 = wave_any bool 3, %c\n"
                                      "  if %c { %2 = wave_any bool 3, %c; return %2 }\n"
                                      "  %3 = wave_any bool 3, %c\n"
                                      "  demote\n"
                                      "  %4 = wave_any bool 3, %c\n"
                                      "  return %4 }");
}
