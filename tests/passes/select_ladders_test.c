// Ladders of selects become switches where that is shorter.
#include "tests/support/ir_text.h"

#define LADDER(second_selector, second_key) \
    "function @f(%x: i32, %y: i32, %a: f32x4, %b: f32x4, %c: f32x4): f32x4 exported {\n" \
    "  %is_b = int_equal bool " second_selector ", " second_key "; %low = select f32x4 %is_b, %b, %c\n" \
    "  %is_a = int_equal bool %x, 1; %top = select f32x4 %is_a, %a, %low\n" \
    "  return %top\n" \
    "}\n"

Test(select_ladders, vectors_need_no_vector_of_conditions) {
    expect_pass_result("select-ladders,dce", LADDER("%x", "2"),
                       "function @f(%x: i32, %y: i32, %a: f32x4, %b: f32x4, %c: f32x4): f32x4 exported {\n"
                       "  %top: f32x4 = switch hint_flatten %x {\n"
                       "    default { break %c } case 1 { break %a } case 2 { break %b }\n"
                       "  }\n"
                       "  return %top\n"
                       "}\n");
}

Test(select_ladders, another_selector_or_a_repeated_key_ends_the_ladder) {
    expect_unchanged("select-ladders", LADDER("%y", "2"));
    expect_unchanged("select-ladders", LADDER("%x", "1"));
}
