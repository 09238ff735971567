// Outlining of recurring expressions.
#include "tests/support/compile.h"
#include "tests/support/ir_text.h"

#define THRICE \
    "function @f(%x: f32): f32 exported {\n" \
    "  %a1 = sin f32 %x; %a2 = pow f32 %a1, 2.0; %a3 = mix f32 %a2, %a1, 0.5; %a = exp f32 %a3\n" \
    "  %b1 = sin f32 %a; %b2 = pow f32 %b1, 3.0; %b3 = mix f32 %b2, %b1, 0.5; %b = exp f32 %b3\n" \
    "  %c1 = sin f32 %b; %c2 = pow f32 %c1, 4.0; %c3 = mix f32 %c2, %c1, 0.5; %c = exp f32 %c3\n" \
    "  return %c\n" \
    "}\n"

Test(outline, what_differs_becomes_a_parameter) {
    expect_pass_result("outline,dce", THRICE,
                       "function @f(%x: f32): f32 exported {\n"
                       "  %a = call f32 @outlined, 2.0, %x\n"
                       "  %b = call f32 @outlined, 3.0, %a\n"
                       "  %c = call f32 @outlined, 4.0, %b\n"
                       "  return %c\n"
                       "}\n"
                       "function @outlined(%k: f32, %x: f32): f32 {\n"
                       "  %a1 = sin f32 %x; %a2 = pow f32 %a1, %k; %a3 = mix f32 %a2, %a1, 0.5; %a = exp f32 %a3\n"
                       "  return %a\n"
                       "}\n");
}

Test(outline, inline_always_leaves_no_call) {
    Options options = ir_test_options();
    options.inline_always = true;
    expect_pass_result_with(options, "outline", THRICE, THRICE);
}

Test(outline, a_derivative_does_not_move_past_a_discard) {
    expect_unchanged("outline", "function @f(%x: f32): f32 exported {\n"
                                "  %a1 = ddx f32 %x; demote; %a = exp f32 %a1\n"
                                "  %b1 = ddx f32 %x; demote; %b = exp f32 %b1\n"
                                "  %c1 = ddx f32 %x; demote; %c = exp f32 %c1\n"
                                "  %d1 = ddx f32 %x; demote; %d = exp f32 %d1\n"
                                "  %e1 = ddx f32 %x; demote; %e = exp f32 %e1\n"
                                "  %f1 = ddx f32 %x; demote; %f = exp f32 %f1\n"
                                "  %g1 = ddx f32 %x; demote; %g = exp f32 %g1\n"
                                "  %h1 = ddx f32 %x; demote; %h = exp f32 %h1\n"
                                "  return %h\n"
                                "}\n");
}

Test(outline, a_block_is_built_where_it_is_stored) {
    expect_unchanged("outline", "global @out: ptr<storage_buffer, struct<f32 offset 0> block>\n"
                                "function @f(%x: f32) exported {\n"
                                "  %a1 = exp f32 %x; %a = construct struct<f32> %a1; store @out, %a\n"
                                "  %b1 = exp f32 %x; %b = construct struct<f32> %b1; store @out, %b\n"
                                "  %c1 = exp f32 %x; %c = construct struct<f32> %c1; store @out, %c\n"
                                "  %d1 = exp f32 %x; %d = construct struct<f32> %d1; store @out, %d\n"
                                "  %e1 = exp f32 %x; %e = construct struct<f32> %e1; store @out, %e\n"
                                "  %f1 = exp f32 %x; %f = construct struct<f32> %f1; store @out, %f\n"
                                "  %g1 = exp f32 %x; %g = construct struct<f32> %g1; store @out, %g\n"
                                "  %h1 = exp f32 %x; %h = construct struct<f32> %h1; store @out, %h\n"
                                "  return\n"
                                "}\n");
}

Test(outline, a_constant_table_moves_into_the_function) {
#define LOOK_UP(name, index) \
    "  %" name "1 = bit_and i32 %" index ", 1; %" name "2 = extract_dynamic i32 array<i32, 2>(7, 8), %" name "1\n" \
    "  %" name " = int_mul i32 %" name "2, 5\n"
    const char *text =
        ir_after_passes("outline,dce", "function @f(%x: i32): i32 exported {\n" LOOK_UP("a", "x") LOOK_UP("b", "a")
                                           LOOK_UP("c", "b") LOOK_UP("d", "c") "  return %d\n}\n");
    cr_expect_eq(count_occurrences(text, "extract_dynamic"), 1, "%s", text);
    cr_expect_eq(count_occurrences(text, "call"), 4, "%s", text);
}

Test(outline, the_index_of_a_member_is_never_a_parameter) {
#define READ(name, member, index) \
    "  %" name "1 = chain ptr<uniform, f32> @b, " member ", " index "; %" name "2 = load f32 %" name "1\n" \
    "  %" name "3 = exp f32 %" name "2; %" name "4 = pow f32 %" name "3, %" name "3; store @out, %" name "4\n"
    const char *text = ir_after_passes(
        "outline,dce", "global @out: ptr<private, f32>\n"
                       "global @b: ptr<uniform, struct<array<f32, 2> stride 16 offset 0, "
                       "struct<f32 offset 0, f32 offset 4, f32 offset 8, f32 offset 12> offset 32> block>\n"
                       "function @f() exported {\n" READ("a", "0", "1") READ("b", "1", "0") READ("c", "1", "1")
                           READ("d", "1", "2") READ("e", "1", "3") "  return\n}\n");
    expect_text(text, "@b, 1, 0", "@b, 1, 1", "@b, 1, 2", "@b, 1, 3");
}
