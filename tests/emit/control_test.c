// Regions become the fewest blocks that SPIR-V allows.
#include "tests/emit/emitted.h"

static void expect_blocks(const char *text, size_t labels, size_t phis) {
    const char *listing = emitted(text);
    cr_expect_eq(count_occurrences(listing, "OpLabel"), labels, "%s", listing);
    cr_expect_eq(count_occurrences(listing, "OpPhi"), phis, "%s", listing);
}

#define COUNTED_LOOP(body) \
    "loop 0 with (%i: i32) {\n%done = unsigned_less bool %u, %i\nif %done { break }\n" body \
    "\ncontinue\n} continuing { %next = int_add i32 %i, 1; repeat %next }"

Test(control, an_empty_arm_has_no_block) {
    expect_blocks(COMPUTE("%r: f32 = if %c { %n = float_negate f32 %f; yield %n } else { yield %f }\nstore %pf, %r"), 3,
                  1);
}

Test(control, two_empty_arms_keep_one_block_to_tell_them_apart) {
    expect_blocks(COMPUTE("%r: f32 = if %c { yield 2.0 } else { yield %f }\nstore %pf, %r"), 3, 1);
}

Test(control, a_phi_with_one_source_is_that_source) {
    expect_blocks(COMPUTE("%r: f32 = if %c { store %pu, 1; yield %f } else { yield %f }\nstore %pf, %r"), 3, 0);
}

Test(control, the_arm_that_stays_is_written_into_the_merge_block) {
    expect_blocks(COMPUTE("%r: f32 = if %c { return } else { %n = float_negate f32 %f; yield %n }\nstore %pf, %r"), 3,
                  0);
}

Test(control, arms_that_both_return_need_no_unreachable_block) {
    expect_text(emitted(COMPUTE("if %c { store %pu, 1; return } else { store %pu, 2; return }")), "!OpUnreachable");
}

Test(control, a_conditional_break_is_a_bare_branch_in_the_header) {
    const char *text = COMPUTE(COUNTED_LOOP("store %pu, %i"));
    expect_blocks(text, 4, 1);
    expect_text(emitted(text), "!OpSelectionMerge");
}

Test(control, a_merge_block_is_never_the_continue_target) {
    expect_blocks(COMPUTE(COUNTED_LOOP("if %c { store %pu, %i; yield }")), 7, 1);
}

Test(control, a_loop_that_tests_at_the_bottom_is_one_block) {
    expect_blocks(COMPUTE("%last: i32 = loop 0 with (%i: i32) { store %pu, %i; continue } continuing {\n"
                          "%next = int_add i32 %i, 1; %more = unsigned_less bool %next, %u\n"
                          "repeat_if %more, %next, %i }\nstore %ps, %last"),
                  3, 1);
}

Test(control, a_loop_that_never_repeats_is_valid) {
    expect_blocks(COMPUTE("%r: i32 = loop 0 with (%i: i32) { store %pu, %i; break %u } continuing { repeat 1 }\n"
                          "store %ps, %r"),
                  4, 0);
}

Test(control, nothing_inside_a_loop_is_unreachable) {
    expect_text(emitted(COMPUTE(COUNTED_LOOP("if %c { unreachable }\nswitch %u { default { continue } }"))),
                "!OpUnreachable");
}

Test(control, cases_that_only_break_go_straight_to_the_merge) {
    const char *text = COMPUTE("switch %u { case 1 { break } case 2 { store %pu, 7; break } default { break } }");
    expect_blocks(text, 3, 0);
    expect_text(emitted(text), "! 1 %");
}

Test(control, a_case_takes_values_from_the_switch_and_from_the_case_before) {
    expect_blocks(COMPUTE("%r: i32 = switch %u, 5 { case 1 { fallthrough %s }\n"
                          "default with (%x: i32) { break %x } case 3 { break 9 } }\nstore %ps, %r"),
                  4, 2);
}

Test(control, hints_stay) {
    expect_text(emitted(COMPUTE("loop hint_unroll { if hint_branch %c { break }\n"
                                "if hint_flatten %c { store %pu, 1; yield }\ncontinue }\n"
                                "loop hint_loop { if %c { break }\ncontinue }")),
                " Unroll", " DontUnroll", " Flatten", " DontFlatten");
}
