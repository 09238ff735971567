// Constant folding, against results that are worked out here and against a driver.
#include "base/text.h"
#include "passes/analysis/fold/fold.h"
#include "ssa/signatures.h"
#include "tests/passes/expressions.h"
#include "tests/support/run.h"

typedef struct Folding {
    const char *expression;
    const char *result; // NULL if it is undefined, and must be left alone
} Folding;

static const Folding exact_foldings[] = {
    {"int_add(2147483647, 1)", "-2147483648"},
    {"int_add(i16(-1), i16(2))", "i16(1)"},
    {"int_sub(i64(0), i64(1))", "i64(-1)"},
    {"int_mul(i32x2(65536, -3), i32x2(65536, 5))", "i32x2(0, -15)"},
    {"int_negate(-2147483648)", "-2147483648"},
    {"bit_and(12, 10)", "8"},
    {"bit_or(12, 10)", "14"},
    {"bit_xor(12, 10)", "6"},
    {"bit_not(i16(0))", "i16(0xffff)"},
    {"shift_left(3, 31)", "0x80000000"},
    {"shift_left(1, 32)", NULL},
    {"shift_left(i64(1), 32)", "i64(0x100000000)"},
    {"signed_shift_right(-8, 2)", "-2"},
    {"signed_shift_right(-8, -1)", NULL},
    {"unsigned_shift_right(-8, 28)", "15"},
    {"bit_count(-1)", "32"},
    {"bit_reverse(6)", "0x60000000"},
    {"int_equal(1, 1)", "true"},
    {"int_not_equal(1, 1)", "false"},
    {"signed_less(i32x2(-1, 1), i32x2(1))", "boolx2(true, false)"},
    {"signed_less_equal(i32x3(-1, 1, 2), i32x3(1))", "boolx3(true, true, false)"},
    {"signed_greater(i32x3(-1, 1, 2), i32x3(1))", "boolx3(false, false, true)"},
    {"signed_greater_equal(i32x2(-1, 1), i32x2(1))", "boolx2(false, true)"},
    {"unsigned_less(i32x3(-1, 1, 0), i32x3(1))", "boolx3(false, false, true)"},
    {"unsigned_less_equal(i32x2(-1, 1), i32x2(1))", "boolx2(false, true)"},
    {"unsigned_greater(i32x2(-1, 1), i32x2(1))", "boolx2(true, false)"},
    {"unsigned_greater_equal(i32x3(-1, 1, 0), i32x3(1))", "boolx3(true, true, false)"},
    {"signed_div(-7, 2)", "-3"},
    {"signed_div(1, 0)", NULL},
    {"signed_div(-2147483648, -1)", NULL},
    {"signed_div(i64(0x8000000000000000), i64(-1))", NULL},
    {"unsigned_div(-1, 2)", "2147483647"},
    {"unsigned_div(1, 0)", NULL},
    {"signed_rem(-7, 2)", "-1"},
    {"signed_rem(7, 0)", NULL},
    {"unsigned_rem(-1, 10)", "5"},
    {"unsigned_rem(i32x2(1), i32x2(1, 0))", NULL},
    {"bit_field_insert(-1, 0x1a5, 8, 8)", "0xffffa5ff"},
    {"bit_field_insert(1, 2, 32, 0)", "1"},
    {"bit_field_insert(1, 2, 31, 2)", NULL},
    {"signed_bit_field(0xa500, 8, 8)", "-91"},
    {"unsigned_bit_field(i32x2(0xa500, -1), 8, 8)", "i32x2(0xa5, 255)"},
    {"unsigned_bit_field(-1, 0, 32)", "-1"},
    {"signed_dot:i32(i16x2(-1, 2), i16x2(3, 4))", "5"},
    {"unsigned_dot:i32(i16x2(-1, 2), i16x2(1, 4))", "65543"},
    {"signed_min(-1, 1)", "-1"},
    {"unsigned_min(-1, 1)", "1"},
    {"signed_max(-1, 1)", "1"},
    {"unsigned_max(-1, 1)", "-1"},
    {"int_abs(i32x2(-3, -2147483648))", "i32x2(3, -2147483648)"},
    {"int_sign(i32x3(-3, 0, 9))", "i32x3(-1, 0, 1)"},
    {"signed_clamp(-5, -2, 3)", "-2"},
    {"signed_clamp(0, 3, -2)", NULL},
    {"unsigned_clamp(-5, 2, 3)", "3"},
    {"lowest_bit(i32x2(12, 0))", "i32x2(2, -1)"},
    {"signed_highest_bit(i32x3(12, -1, -16))", "i32x3(3, -1, 3)"},
    {"unsigned_highest_bit(i32x2(-1, 0))", "i32x2(31, -1)"},
    {"logical_and(true, false)", "false"},
    {"logical_or(true, false)", "true"},
    {"logical_equal(false, false)", "true"},
    {"logical_not_equal(true, false)", "true"},
    {"logical_not(true)", "false"},
    {"any(boolx2(false, true))", "true"},
    {"all(boolx2(false, true))", "false"},
    {"select(boolx2(true, false), f32x2(1.0), f32x2(2.0))", "f32x2(1.0, 2.0)"},
    {"select(false, i32x2(1), i32x2(2))", "i32x2(2)"},
    {"float_add(16777216.0, 1.0)", "16777216.0"},
    {"float_add(f64(16777216), f64(1))", "f64(16777217)"},
    {"float_add(f16(2048), f16(3))", "f16(2052)"},
    {"float_add(-0.0, -0.0)", "-0.0"},
    {"float_sub(inf, inf)", "nan"},
    {"float_sub(1.0, 1.0)", "0.0"},
    {"float_mul(f16(300), f16(300))", "f16(inf)"},
    {"float_mul(-1.0, 0.0)", "-0.0"},
    {"float_div(-1.0, 0.0)", "-inf"},
    {"float_div(0.0, 0.0)", "nan"},
    {"float_negate(0.0)", "-0.0"},
    {"float_rem(-7.0, 2.0)", "-1.0"},
    {"float_rem(1.0, 0.0)", NULL},
    {"float_mod(-7.0, 2.0)", "1.0"},
    {"float_equal(f32x3(0.0, 1.0, nan), f32x3(-0.0))", "boolx3(true, false, false)"},
    {"float_not_equal(f32x3(0.0, 1.0, nan), f32x3(0.0))", "boolx3(false, true, false)"},
    {"unordered_equal(f32x3(0.0, 1.0, nan), f32x3(0.0))", "boolx3(true, false, true)"},
    {"unordered_not_equal(f32x3(0.0, 1.0, nan), f32x3(0.0))", "boolx3(false, true, true)"},
    {"float_less(f32x4(0.0, 1.0, 2.0, nan), f32x4(1.0))", "boolx4(true, false, false, false)"},
    {"float_less_equal(f32x4(0.0, 1.0, 2.0, nan), f32x4(1.0))", "boolx4(true, true, false, false)"},
    {"float_greater(f32x4(0.0, 1.0, 2.0, nan), f32x4(1.0))", "boolx4(false, false, true, false)"},
    {"float_greater_equal(f32x4(0.0, 1.0, 2.0, nan), f32x4(1.0))", "boolx4(false, true, true, false)"},
    {"unordered_less(f32x4(0.0, 1.0, 2.0, nan), f32x4(1.0))", "boolx4(true, false, false, true)"},
    {"unordered_less_equal(f32x4(0.0, 1.0, 2.0, nan), f32x4(1.0))", "boolx4(true, true, false, true)"},
    {"unordered_greater(f32x4(0.0, 1.0, 2.0, nan), f32x4(1.0))", "boolx4(false, false, true, true)"},
    {"unordered_greater_equal(f32x4(0.0, 1.0, 2.0, nan), f32x4(1.0))", "boolx4(false, true, true, true)"},
    {"is_nan(f32x2(inf, nan))", "boolx2(false, true)"},
    {"is_inf(f32x2(-inf, nan))", "boolx2(true, false)"},
    {"float_min(1.0, -inf)", "-inf"},
    {"float_max(1.0, 2.0)", "2.0"},
    {"number_min(f32x2(nan, 1.0), f32x2(2.0, nan))", "f32x2(2.0, 1.0)"},
    {"number_max(f32x2(nan, 1.0), f32x2(2.0, nan))", "f32x2(2.0, 1.0)"},
    {"float_clamp(5.0, 0.0, 1.0)", "1.0"},
    {"float_clamp(5.0, 1.0, 0.0)", NULL},
    {"number_clamp(nan, 0.0, 1.0)", "0.0"},
    {"float_abs(-0.0)", "0.0"},
    {"float_sign(f32x3(-2.0, 0.0, inf))", "f32x3(-1.0, 0.0, 1.0)"},
    {"round(2.75)", "3.0"},
    {"round_even(f32x2(2.5, -3.5))", "f32x2(2.0, -4.0)"},
    {"trunc(-0.5)", "-0.0"},
    {"floor(-0.5)", "-1.0"},
    {"ceil(0.25)", "1.0"},
    {"fract(-0.25)", "0.75"},
    {"pow(2.0, 10.0)", "1024.0"},
    {"pow(-2.0, 2.0)", NULL},
    {"pow(0.0, 0.0)", NULL},
    {"exp2(-1.0)", "0.5"},
    {"log2(0.0)", "-inf"},
    {"sqrt(-1.0)", "nan"},
    {"inverse_sqrt(4.0)", "0.5"},
    {"atan2(0.0, 0.0)", NULL},
    {"mix(2.0, 6.0, 0.25)", "3.0"},
    {"step(f32x2(1.0), f32x2(0.5, 1.0))", "f32x2(0.0, 1.0)"},
    {"smooth_step(0.0, 4.0, 1.0)", "0.15625"},
    {"smooth_step(1.0, 1.0, 1.0)", NULL},
    {"fma(2.0, 3.0, 1.0)", "7.0"},
    {"ldexp(3.0, -1)", "1.5"},
    {"modf:struct<f32, f32>(-2.5)", "struct<f32, f32>(-0.5, -2.0)"},
    {"frexp:struct<f32, i32>(12.0)", "struct<f32, i32>(0.75, 4)"},
    {"frexp:struct<f32, i32>(inf)", NULL},
    {"dot(f32x2(1.0, 2.0), f32x2(3.0, 4.0))", "11.0"},
    {"vector_times_scalar(f32x2(1.0, -0.0), 3.0)", "f32x2(3.0, -0.0)"},
    {"matrix_times_scalar(f32x2x2(1.0, 2.0), 3.0)", "f32x2x2(3.0, 6.0)"},
    {"vector_times_matrix:f32x3(f32x2(1.0, 10.0), f32x2x3(f32x2(1.0, 2.0), 3.0, 4.0))", "f32x3(21.0, 33.0, 44.0)"},
    {"matrix_times_vector:f32x2(f32x2x3(f32x2(1.0, 2.0), 3.0, 4.0), f32x3(1.0, 10.0, 100.0))", "f32x2(431.0, 432.0)"},
    {"matrix_times_matrix(f32x2x2(f32x2(1.0, 2.0), 3.0), f32x2x2(f32x2(1.0, 10.0), 1.0))",
     "f32x2x2(f32x2(31.0, 32.0), f32x2(4.0, 5.0))"},
    {"outer_product:f32x2x3(f32x2(1.0), f32x3(2.0, 3.0, 4.0))", "f32x2x3(2.0, 3.0, 4.0)"},
    {"transpose:f32x3x2(f32x2x3(1.0, 2.0, 3.0))", "f32x3x2(f32x3(1.0, 2.0, 3.0))"},
    {"determinant(f32x3x3(f32x3(2.0, 0.0, 1.0), f32x3(1.0, 3.0, 2.0), f32x3(1.0, 1.0, 4.0)))", "18.0"},
    {"length(f32x2(3.0, 4.0))", "5.0"},
    {"distance(f32x2(4.0, 5.0), f32x2(1.0))", "5.0"},
    {"normalize(f32x2(0.0, -8.0))", "f32x2(0.0, -1.0)"},
    {"cross(f32x3(1.0, 2.0, 3.0), f32x3(4.0, 5.0, 6.0))", "f32x3(-3.0, 6.0, -3.0)"},
    {"face_forward(f32x2(1.0), f32x2(1.0), f32x2(2.0))", "f32x2(-1.0)"},
    {"reflect(f32x2(1.0, -1.0), f32x2(0.0, 1.0))", "f32x2(1.0)"},
    {"refract(f32x2(1.0, 0.0), f32x2(0.0, 1.0), 2.0)", "f32x2(null)"},
    {"pack_halves:i32(f32x2(1.0, -2.0))", "0xc0003c00"},
    {"unpack_unorm_bytes:f32x4(0xff0033ff)", "f32x4(1.0, 0.2, 0.0, 1.0)"},
    {"unpack_unorm_halves:f32x2(0x3333ffff)", "f32x2(1.0, 0.2)"},
    {"unpack_halves:f32x2(0x7c000001)", "f32x2(5.9604644775390625e-8, inf)"},
    {"float_to_signed:i32(-2.75)", "-2"},
    {"float_to_signed:i32(2147483648.0)", NULL},
    {"float_to_signed:i32(nan)", NULL},
    {"float_to_unsigned:i32x2(f32x2(-0.5, 3e9))", "i32x2(0, 3000000000)"},
    {"float_to_unsigned:i32(-1.0)", NULL},
    {"signed_to_float:f16(-3)", "f16(-3)"},
    {"unsigned_to_float:f32(i64(0x8000008000000001))", "f32(0x5f000001)"},
    {"signed_resize:i64(-1)", "i64(-1)"},
    {"unsigned_resize:i64(-1)", "i64(0xffffffff)"},
    {"float_resize:f16(65520.0)", "f16(inf)"},
    {"bitcast:i32(1.0)", "0x3f800000"},
    {"bitcast:i64(i32x2(1, 2))", "i64(0x200000001)"},
    {"bitcast:i16x2(0x20001)", "i16x2(1, 2)"},
    {"construct(f32x2(1.0, 2.0), 3.0)", "f32x3(1.0, 2.0, 3.0)"},
    {"shuffle(i32x2(1, 2), i32x3(3, 4, 5) [4, 0])", "i32x2(5, 1)"},
    {"extract(f32x2x2(1.0, f32x2(2.0, 3.0)) [1, 1])", "3.0"},
    {"insert(1.0, f32x2x2(null) [1, 0])", "f32x2x2(0.0, f32x2(1.0, 0.0))"},
    {"extract_dynamic:i32(i32x2(7, 8), 1)", "8"},
    {"extract_dynamic:i32(i32x2(7, 8), 2)", NULL},
    {"insert_dynamic(i32x2(7), 1, 0)", "i32x2(1, 7)"},
};

static const Folding rounded_foldings[] = {
    {"radians(180.0)", "3.1415927"}, {"degrees(1.0)", "57.29578"},
    {"sin(1.0)", "0.84147098"},      {"cos(1.0)", "0.54030231"},
    {"tan(1.0)", "1.5574077"},       {"asin(0.5)", "0.52359878"},
    {"acos(0.5)", "1.0471976"},      {"atan(1.0)", "0.78539816"},
    {"sinh(1.0)", "1.1752012"},      {"cosh(1.0)", "1.5430806"},
    {"tanh(1.0)", "0.76159416"},     {"atan2(1.0, -1.0)", "2.3561945"},
    {"exp(1.0)", "2.7182818"},       {"log(2.0)", "0.69314718"},
    {"sqrt(2.0)", "1.4142136"},      {"refract(f32x2(0.6, -0.8), f32x2(0.0, 1.0), 0.5)", "f32x2(0.3, -0.9539392)"},
};

static void check_foldings(const Folding *foldings, size_t count, double tolerance, bool *is_covered) {
    for (const Folding *folding = foldings; folding < foldings + count; folding++) {
        IrModule *module = build_expression(ir_test_options(), folding->expression, 0);
        IrValue *actual = fold_instruction(module, result_of_expression(module));
        if (folding->result == NULL) {
            cr_expect_null(actual, "%s", folding->expression);
            continue;
        }
        IrModule *expected = build_expression(ir_test_options(), folding->result, 0);
        cr_expect(actual != NULL &&
                      constants_agree(expected, result_of_expression(expected), module, actual, tolerance),
                  "%s", folding->expression);
        is_covered[result_of_expression(module)->op] = true;
    }
}

Test(fold, evaluates_every_pure_operation) {
    bool is_covered[IR_OP_COUNT] = {[IR_MARK] = true, [IR_SAMPLED_IMAGE] = true, [IR_IMAGE_OF] = true};
    check_foldings(exact_foldings, COUNT_OF(exact_foldings), 0, is_covered);
    check_foldings(rounded_foldings, COUNT_OF(rounded_foldings), 2e-7, is_covered);
    for (IrOp op = 0; op < IR_OP_COUNT; op++) {
        if (ir_signature(op) != NULL && (ir_opcodes[op].traits & (IR_CONVERGENT | IR_ABSTRACT)) == 0)
            cr_expect(is_covered[op], "no case folds %s", ir_opcodes[op].name);
    }
}

// Each is computed from literals, which fold, and from the same numbers in a buffer.
Test(fold, agrees_with_the_driver) {
    static const char *const expressions[] = {
        "a / b",
        "fmod(a, b)",
        "round(a)",
        "frac(a)",
        "floor(a)",
        "sign(a)",
        "atan2(a, b)",
        "pow(b, a)",
        "exp(a)",
        "tanh(a)",
        "rsqrt(b)",
        "smoothstep(a, b, 0.5)",
        "step(a, b)",
        "lerp(a, b, b)",
        "ldexp(b, a)",
        "refract(float2(a, b), float2(0, 1), 0.5).x",
        "faceforward(float2(a, b), float2(b, a), float2(1, 1)).y",
        "determinant(float2x2(a, b, 1, 2))",
        "mul(float2(a, b), float2x2(1, a, b, 2)).y",
        "mul(float2x2(1, a, b, 2), float2(a, b)).y",
        "cross(float3(a, b, 1), float3(2, a, b)).y",
        "f16tof32(f32tof16(a))",
        "int(a) / 2",
        "int(a) >> 1",
        "firstbithigh(int(a))",
        "firstbitlow(uint(b * 16))",
        "countbits(asuint(a))",
        "reversebits(asuint(a))",
    };
    Arena arena = {0};
    Text body = {.arena = &arena};
    text_append(&body, "output[0] = 0;\n");
    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        text_format(&body,
                    "{ float a = -2.5, b = 0.75, folded = %s; a = input[0]; b = input[1];\n"
                    "  if (!(abs(folded - (%s)) <= 1e-3 * abs(folded))) output[0] = %zu; }\n",
                    expressions[i], expressions[i], i + 1);
    }
    expect_body("", text_string(&body), FLOATS(-2.5F, 0.75F), FLOATS(0));
    arena_release(&arena);
}
