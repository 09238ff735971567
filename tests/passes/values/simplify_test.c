// What the rules make of an expression, and what they must leave. Their soundness is checked in rules_test.c.
#include "tests/passes/expressions.h"

static const char all_tiers[] = "simplify,combine,fuse";

static void expect_kept(uint16_t flags, const char *expression) {
    expect_rewrite_with(ir_test_options(), flags, all_tiers, expression, expression);
}

Test(fold, resolves_composites_and_nothing_else) {
    expect_rewrite("fold", "extract_dynamic:f32(insert(a, g [2]), int_add(1, 1))", "a");
    expect_rewrite("fold", "select(signed_less(1, 2), a, b)", "a");
    expect_rewrite("fold", "float_mul(a, 1.0)", "float_mul(a, 1.0)");
}

Test(simplify, moves_lanes_in_the_fewest_words) {
    expect_rewrite("simplify", "construct(u.x, u.y, u.z, 1.0)", "construct(u, 1.0)");
    expect_rewrite("simplify", "construct(x.x, x.y, a, x.w)", "insert(a, x [2])");
    expect_rewrite("simplify", "construct(x.w, y.x, x.y)", "shuffle(x, y [3, 4, 1])");
    expect_rewrite("simplify", "shuffle(x.wzyx, y [3, 2, 1, 0])", "x");
}

Test(simplify, undoes_what_a_front_end_spells_out) {
    expect_rewrite("simplify", "float_mul(construct(a, a, a), u)", "vector_times_scalar(u, a)");
    expect_rewrite("simplify", "int_equal(select(float_less(a, b), 1, 0), 0)", "unordered_less_equal(b, a)");
}

Test(combine, turns_byte_addresses_into_indices_that_wrap_alike) {
    expect_rewrite("combine", "unsigned_shift_right(int_mul(bit_and(i, 255), 4), 2)", "bit_and(i, 255)");
    expect_rewrite("combine", "chain:ptr<workgroup, i32>(buffer, unsigned_shift_right(int_mul(i, 4), 2))",
                   "chain:ptr<workgroup, i32>(buffer, bit_and(i, 0x3fffffff))");
}

Test(combine, computes_on_whole_vectors) {
    expect_rewrite("combine", "construct(float_add(s.x, t.x), float_add(t.y, s.y))", "float_add(s, t)");
    expect_rewrite("combine", "construct(float_mul(x.xyz, y.xyz), a)", "insert(a, float_mul(x, y) [3])");
    expect_rewrite("combine", "float_add(float_add(float_mul(v.y, u.y), float_mul(u.x, v.x)), float_mul(u.z, v.z))",
                   "dot(u, v)");
    expect_rewrite("combine", "sqrt(float_add(vector_times_scalar(x, s.x), vector_times_scalar(y, s.y)))",
                   "sqrt(matrix_times_vector:f32x4(construct:f32x4x2(x, y), s))");
}

Test(combine, divides_no_spare_lane_of_integers) {
    const char *division =
        "unsigned_div(shuffle(bit_not(construct(n, k)), n [0, 1]), shuffle(bit_not(construct(o, i)), n [0, 1]))";
    expect_rewrite("combine", division, "unsigned_div(bit_not(n), bit_not(o))");
}

Test(combine, passes_no_stored_bits_through_float_arithmetic) {
    expect_kept(0, "shuffle(float_mul(x, f32x4(2.0, 3.0, 4.0, 2.0)), x [0, 1, 2, 7])");
}

Test(combine, counts_the_constants_that_a_form_needs) {
    expect_rewrite(all_tiers, "construct(int_add(i, -3), int_mul(j, 3))", "construct(int_sub(i, 3), int_mul(j, 3))");
    expect_kept(0, "construct(int_add(i, -3), int_mul(j, 5))");
}

Test(fuse, pays_for_the_import_only_if_that_is_worth_it) {
    expect_kept(0, "float_add(float_mul(a, b), c)");
    expect_rewrite(all_tiers, "float_add(float_mul(sin(a), b), c)", "fma(sin(a), b, c)");
}

Test(float_rules, leave_exact_and_precise_values) {
    static const char *const expressions[] = {
        "float_add(float_mul(sin(a), b), c)",
        "float_add(float_mul(a, b), float_mul(a, c))",
        "float_mul(float_mul(a, 3.0), 5.0)",
        "float_add(a, 0.0)",
        "float_mul(a, 0.0)",
        "float_sub(a, a)",
        "float_div(a, 3.0)",
        "sqrt(dot(u, u))",
        "fma(a, b, 0.0)",
    };
    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        expect_kept(IR_EXACT, expressions[i]);
        expect_kept(IR_PRECISE, expressions[i]);
    }
}

Test(float_rules, neither_regroup_nor_factor_nor_distribute) {
    const char *const expressions[] = {
        "float_sub(float_add(a, 3.0), 3.0)",
        "float_add(float_add(a, 1.0), 2.0)",
        "float_add(float_sub(u, construct(a, a, a)), construct(b, b, b))",
        "float_mul(float_mul(a, 3.0), 5.0)",
        "vector_times_scalar(vector_times_scalar(u, a), b)",
        "float_add(float_mul(a, b), float_mul(a, c))",
        "float_mul(float_sub(a, 2.0), 16.0)",
        "float_div(a, 3.0)",
        "float_div(u, construct(a, a, a))",
        "float_div(a, sqrt(b))",
        "float_negate(float_sub(a, b))",
        "float_sub(a, a)",
        "normalize(vector_times_scalar(u, 2.0))",
        "fma(a, b, float_negate(float_mul(a, b)))",
        "mix(a, b, float_sub(1.0, c))",
        "float_less_equal(float_sub(a, b), 0.0)",
        "select(float_less(a, 0.0), float_negate(a), a)",
    };
    for (size_t i = 0; i < COUNT_OF(expressions); i++)
        expect_rewrite("simplify,combine", expressions[i], expressions[i]);
}

Test(float_rules, fold_an_exact_value_only_where_nothing_rounds) {
    expect_rewrite_with(ir_test_options(), IR_EXACT, "fold", "float_add(float_mul(1.5, 3.0), float_div(1.0, 4.0))",
                        "4.75");
    expect_kept(IR_EXACT, "float_mul(0.1, 3.0)");
    expect_kept(IR_EXACT, "float_add(1e30, 1.0)");
    expect_kept(IR_EXACT, "float_div(6.0, 3.0)");
    expect_kept(IR_EXACT, "float_mul(1e-38, 0.5)");
    expect_kept(IR_EXACT, "sqrt(4.0)");
    expect_kept(IR_EXACT, "number_max(-0.0, 0.0)");
    expect_kept(IR_EXACT, "dot(f32x2(0.1), f32x2(0.3))");
    expect_kept(IR_EXACT, "signed_to_float:f32(16777217)");
}

Test(float_rules, fold_as_the_defining_expression_rounds) {
    expect_rewrite("fold", "cross(f32x3(0.0, 4097.0, 4096.0), f32x3(0.0, 4098.0, 4097.0))", "f32x3(0.0, 0.0, 0.0)");
    expect_rewrite("fold", "fma(0.1, 2.0, 1.0)", "1.2");
    expect_rewrite("fold", "fma(4097.0, 4097.0, -16785408.0)", "fma(4097.0, 4097.0, -16785408.0)");
}

Test(float_rules, keep_tests_for_nan_and_infinity) {
    expect_kept(0, "unordered_not_equal(a, a)");
    expect_kept(0, "float_equal(float_sub(a, a), 0.0)");
    expect_kept(0, "is_nan(float_mul(a, 0.0))");
    expect_kept(0, "is_nan(float_add(sin(float_mul(a, 0.0)), b))");
    expect_rewrite(all_tiers, "logical_not(float_less(a, 1.0))", "unordered_greater_equal(a, 1.0)");
}

Test(float_rules, keep_what_min_and_max_do_with_a_nan) {
    expect_kept(0, "number_max(float_mul(a, a), 0.0)");
    expect_kept(0, "number_max(number_min(a, 1.0), 0.0)");
    expect_kept(0, "select(float_less(a, b), a, b)");
}
