// Operators, conversions, literals, swizzles and initializers, run against known values.
#include "tests/support/run.h"

Test(expressions, literals_fold_in_64_bits) {
    expect_body("", "output[0] = (1 << 40) >> 38; output[1] = 4000000000 / 2; output[2] = 1e300 / 1e299 + 0.5;",
                UINTS(0), UINTS(4, 2000000000, 10));
}

Test(expressions, a_suffix_may_give_the_width_of_a_float) {
    expect_compiles("-T lib_6_3 -enable-16bit-types",
                    "_Static_assert(sizeof(1.5f16) == 2 && sizeof(1.5F32) == 4 && sizeof(1e3f64) == 8, \"\");"
                    "[shader(\"compute\")] [numthreads(1, 1, 1)] void main() {}");
}

Test(expressions, under_202x_the_first_lane_chooses_between_scalars) {
    expect_compiles("-HV 202x -WX",
                    "static const bool3 c = {false, true, false}; _Static_assert((c ? 3 : 4) == 4, \"\");"
                    "[numthreads(1, 1, 1)] void main() {}");
    expect_error("-HV 202x", "int3 f(bool3 c, int3 a) { return c ? a : 0; }", 1, "use 'select'");
    expect_error("-HV 2021", "int f(bool3 c) { return c ? 3 : 4; }", 1, "use 'select'");
}

Test(expressions, an_index_that_is_never_run_has_no_bounds) {
    expect_body("", "int a[2]; output[0] = sizeof(a[2]);", INTS(0), INTS(4));
}

Test(expressions, literals_take_the_type_of_their_context) {
    expect_body("",
                "output[0] = 0x80000000 >> input[0]; output[1] = (input[0] ? -8 : 8) / 2;"
                "output[2] = (input[0] ? 1.5 : 2) * 2; output[3] = (1 << input[0]) - 1;",
                UINTS(4), UINTS(0x08000000, (uint32_t)-4, 3, 15));
}

Test(expressions, literals_are_typed_at_once_in_202x) {
    const char *source = "RWStructuredBuffer<uint> output; [numthreads(1, 1, 1)] void main() { output[0] = 1 << 33; }";
    expect_compute(source, .flags = "-HV 202x", .bindings = {{.expect = UINTS(2)}});
    expect_compute(source, .flags = "-HV 2021", .bindings = {{.expect = UINTS(0)}});
}

Test(expressions, a_single_l_has_32_bits_unless_the_value_needs_more) {
    expect_body("",
                "output[0] = sizeof(1L); output[1] = sizeof(0xFFFFFFFFL); output[2] = sizeof(5000000000L); output[3] = "
                "sizeof(1LL);",
                UINTS(0), UINTS(4, 4, 8, 8));
}

Test(expressions, the_sign_picks_division_remainder_shift_and_comparison) {
    expect_body("",
                "int a = input[0]; uint b = a; output[0] = a / 2; output[1] = a % 4; output[2] = a >> 1;"
                "output[3] = b >> 31; output[4] = a < 1; output[5] = a < 1u;",
                INTS(-7), INTS(-3, -3, -4, 1, 1, 0));
}

Test(expressions, shift_counts_wrap_at_the_width) {
    expect_body("", "output[0] = 1u << input[0]; output[1] = input[0] >> 33;", UINTS(34), UINTS(4, 17));
}

Test(expressions, a_float_remainder_has_the_sign_of_the_dividend) {
    expect_body("", "output[0] = input[0] % 2;", FLOATS(-5.5f), FLOATS(-1.5f));
}

Test(expressions, a_nan_is_unequal_to_itself) {
    expect_body("", "float x = asfloat(input[0]); output[0] = x != asfloat(input[0]);", UINTS(0x7FC00000), UINTS(1));
}

Test(expressions, bools_count_as_integers) {
    expect_body("",
                "bool t = input[0]; output[0] = t + t; output[1] = -t; output[2] = ~t; output[3] = t ^ true; output[4] "
                "= t > false;",
                INTS(5), INTS(2, -1, -2, 0, 1));
}

Test(expressions, operands_spread_and_truncate) {
    expect_compute("RWStructuredBuffer<float> output; [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {"
                   "  float2 v = float4(1, 2, 3, 4) * float3(2, 3, 4) + id; float first = v;"
                   "  output[0] = first; output[1] = v.y; }",
                   .bindings = {{.expect = FLOATS(2, 6)}});
    expect_warning("-T ps_6_0", "float2 main(float3 v : V) : SV_Target {\n return v; }", 2, "truncation");
}

Test(expressions, matrices_reshape_and_truncate) {
    expect_body(
        "",
        "float3x3 m = {input[0], 2, 3, 4, 5, 6, 7, 8, 9}; float2x2 corner = (float2x2)m; float4 flat = (float4)corner;"
        "output[0] = flat.z; int2x2 doubled = corner * 2; output[1] = doubled[1][1];"
        "float3x1 column = (float3x1)m; output[2] = column[2][0]; output[3] = (m > 4)[1][1];",
        FLOATS(1), FLOATS(4, 10, 7, 1));
}

Test(expressions, swizzles_can_be_written) {
    expect_body("",
                "float4 v = input[0]; v.wy = float2(5, 6); v.zyx.zx += float2(1, 2); v.yx[0]++;"
                "for (int i = 0; i < 4; i++) output[i] = v[i];",
                FLOATS(1), FLOATS(2, 7, 3, 5));
}

Test(expressions, matrix_swizzles_can_be_written) {
    expect_body("",
                "float2x3 m = input[0]; m._m02_m10 = float2(2, 3); m._22 += 3; float3 v = m._13_21_22;"
                "output[0] = v.x; output[1] = v.y; output[2] = v.z; output[3] = m[0][1];",
                FLOATS(1), FLOATS(2, 3, 4, 1));
}

Test(expressions, a_swizzled_store_leaves_other_threads_lanes_alone) {
    expect_spirv("-O0", "RWStructuredBuffer<float4> data; [numthreads(1, 1, 1)] void main() { data[0].xz = 1; }",
                 "!OpLoad");
}

Test(expressions, a_truncating_cast_can_be_written) {
    expect_body("",
                "float3x3 m = input[0]; (float2x2)m = float2x2(2, 3, 4, 5); output[0] = m[1][0]; output[1] = m[1][2];",
                FLOATS(1), FLOATS(4, 1));
}

Test(expressions, updates_evaluate_their_target_once) {
    expect_body(
        "", "int a[3] = {1, 2, 3}; int i = input[0]; a[i++] += 10; output[0] = a[1]; output[1] = i--; output[2] = --i;",
        INTS(1), INTS(12, 2, 0));
}

Test(expressions, a_prefix_step_or_an_assignment_is_its_target) {
    expect_body("", "int a = input[0]; ++(++a); (a += 2) *= 2; output[0] = a;", INTS(1), INTS(10));
}

Test(expressions, an_update_computes_in_the_common_type) {
    expect_body("", "int i = input[0]; i *= 2.5; output[0] = i;", INTS(3), INTS(7));
}

static const char short_circuit_source[] =
    "RWStructuredBuffer<uint> output; static uint calls; bool count() { calls++; return true; }"
    "[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {"
    "  bool a = id != 0 && count(); bool b = id == 0 || count(); bool c = id == 0 ? true : count(); output[0] = calls; "
    "}";

Test(expressions, only_hlsl_2021_short_circuits) {
    expect_compute(short_circuit_source, .flags = "-HV 2021", .bindings = {{.data = UINTS(9), .expect = UINTS(0)}});
    expect_compute(short_circuit_source, .flags = "-HV 2018", .bindings = {{.expect = UINTS(3)}});
}

Test(expressions, hlsl_2018_selects_lane_by_lane) {
    expect_compute("RWStructuredBuffer<int2> output; [numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {"
                   "  output[0] = (int2(id, 1) && true) ? 5 : int2(6, 7); }",
                   .flags = "-HV 2018", .bindings = {{.expect = INTS(6, 5)}});
}

Test(expressions, initializer_lists_flatten) {
    expect_body("struct Inner { int2 a; float b; }; struct Outer { float x; Inner inner[2]; };",
                "float3 v = input[0]; Outer o = {v, {2.5, 3}, int2(4, 5)}; float open[] = {o, 9};"
                "output[0] = o.inner[0].a.y; output[1] = o.inner[0].b; output[2] = o.inner[1].b; output[3] = open[7];",
                FLOATS(1.5f), FLOATS(1, 2.5f, 5, 9));
}

Test(expressions, aggregates_cast_leaf_by_leaf) {
    expect_body("struct A { int i; float2 f; }; struct B { float x; int y; };",
                "A a = (A)input[0]; B b = (B)a; float3 v = (float3)a; float pair[2] = (float[2])v;"
                "output[0] = b.x; output[1] = b.y; output[2] = v.z; output[3] = pair[1];",
                FLOATS(2.5f), FLOATS(2, 2, 2.5f, 2.5f));
}

Test(expressions, constants_size_arrays_and_groups) {
    expect_output(
        "static const uint2 size = uint2(2, 1) * 2; static const int table[] = {1, 3}; enum { COUNT = table[1] };"
        "RWStructuredBuffer<uint> output; [numthreads(size.x, size.y / 2, min(1, 2))] void main(uint id : "
        "SV_GroupIndex) {"
        "  float values[COUNT + size.y]; output[id] = sizeof(values); }",
        UINTS(20, 20, 20, 20));
}

Test(expressions, sizeof_aligns_each_scalar_to_itself) {
    expect_body("struct S { float a; double b; bool c; };",
                "output[0] = sizeof(S); output[1] = sizeof(float3x3); output[2] = sizeof(1);", UINTS(0),
                UINTS(24, 36, 4));
}

Test(expressions, unsigned_makes_an_integer_type_unsigned) {
    expect_body("typedef int Count; int kind(int) { return 1; } int kind(uint) { return 2; }",
                "unsigned a = 0; unsigned int3 b = 0; unsigned Count c = 0;"
                "output[0] = kind(a); output[1] = kind(b.z); output[2] = kind(c); output[3] = kind(unsigned(-1));",
                INTS(0), INTS(2, 2, 2, 2));
}
