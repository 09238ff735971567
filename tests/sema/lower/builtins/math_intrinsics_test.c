// The values and the types of the mathematical intrinsics.
#include "tests/support/run.h"

Test(math_intrinsics, rounding) {
    expect_body("",
                "float x = input[0]; output[0] = floor(x); output[1] = ceil(x); output[2] = trunc(x);"
                "output[3] = round(x); output[4] = round(input[1]); output[5] = frac(x);"
                "output[6] = fmod(x, 2); output[7] = modf(x, output[8]);",
                FLOATS(-2.5f, 3.5f), FLOATS(-3, -2, -2, -2, 4, 0.5f, -0.5f, -0.5f, -2));
}

Test(math_intrinsics, exponents) {
    expect_body("",
                "output[0] = log10(input[0]); output[1] = ldexp(3, input[1]); output[2] = rcp(input[1]);"
                "output[3] = frexp(input[2], output[4]); output[5] = rsqrt(input[1]); output[6] = pow(input[1], 1.5);",
                FLOATS(1000, 4, 12), FLOATS(3, 48, 0.25f, 0.75f, 4, 0.5f, 8));
}

Test(math_intrinsics, the_scalar_chooses_the_instruction) {
    expect_body("",
                "int s = input[0]; uint u = input[0];"
                "output[0] = min(s, 1); output[1] = min(u, 1); output[2] = abs(s); output[3] = abs(u);"
                "output[4] = sign(s); output[5] = sign(u); output[6] = clamp(s, -2, 9); output[7] = clamp(u, 2, 9);"
                "output[8] = mad(s, 3, 1); output[9] = sign((float)s); output[10] = max(s, u > 0);",
                INTS(-5), INTS(-5, 1, 5, -5, -1, 1, -2, 9, -14, -1, 1));
}

Test(math_intrinsics, min_and_max_prefer_a_number_to_nan) {
    expect_body("",
                "float nan = asfloat(input[0]);"
                "output[0] = min(nan, 2); output[1] = max(3, nan); output[2] = isnan(nan); output[3] = isfinite(nan);"
                "output[4] = isinf(asfloat(input[1])); output[5] = isnormal(asfloat(input[2]));"
                "output[6] = isnormal(asfloat(input[3]));",
                UINTS(0x7FC00000, 0xFF800000, 1, 0x00800000), FLOATS(2, 3, 1, 0, 1, 0, 1));
    const char *source = "float main(float a : A, float b : B) : SV_Target { return min(a, b); }";
    expect_spirv("-T ps_6_0", source, "NMin");
    expect_spirv("-T ps_6_0 -ffinite-math-only", source, "FMin", "!NMin");
}

Test(math_intrinsics, integer_arguments_become_floats) {
    expect_body(
        "", "output[0] = sqrt(input[0]); output[1] = lerp(input[0], 3, 0.5); output[2] = length(int2(3, input[1]));",
        INTS(2, 4), FLOATS(1.4142135f, 2.5f, 5));
}

Test(math_intrinsics, scalars_spread_and_vectors_truncate) {
    expect_body("",
                "float3 v = float3(input[0], input[1], input[2]);"
                "output[0] = dot(v, 2); output[1] = dot(v, float2(1, 10)); output[2] = max(v, 1.5).x;"
                "output[3] = smoothstep(0, 4, v).y; output[4] = dot(v.x, v.z); output[5] = step(2, v).y;",
                FLOATS(1, 2, 3), FLOATS(12, 21, 1.5f, 0.5f, 3, 1));
}

Test(math_intrinsics, matrices_go_row_by_row) {
    expect_body("",
                "float2x2 m = {input[0], input[1], input[2], input[3]}; float2x2 whole, s, c;"
                "output[0] = saturate(m)._21; output[1] = modf(m, whole)._12; output[2] = whole._22;"
                "sincos(m - m._11, s, c); output[3] = s._11; output[4] = c._11; output[5] = abs((int2x2)m)._21;"
                "output[6] = any(m < -2); output[7] = all(m > -2); output[8] = asfloat(asuint(m))._22;",
                FLOATS(0.5f, 1.25f, -3, 4.5f), FLOATS(0, 0.25f, 4, 0, 1, 3, 1, 0, 4.5f));
}

static const char *const products =
    "T one = input[0]; matrix<T, 2, 3> m = {one, 2, 3, 4, 5, 6}; vector<T, 2> r = {one, 10}; vector<T, 3> c = {one, "
    "10, 100};"
    "output[0] = mul(r, m).z; output[1] = mul(m, c).y; output[2] = mul(m, transpose(m))._12; output[3] = mul(c, c);"
    "output[4] = mul(2, m)._23; output[5] = mul(c, 3).y;"
    "matrix<T, 2, 1> column = {one, 7}; matrix<T, 1, 3> row = {one, 2, 3};"
    "output[6] = mul(column, row)._23; output[7] = mul(row, transpose(m))._12; output[8] = mul(r, column).x;"
    "output[9] = mul(c, m).x;";

Test(math_intrinsics, mul_of_every_shape) {
    expect_body("typedef float T;", products, FLOATS(1), FLOATS(63, 654, 32, 10101, 12, 30, 21, 32, 71, 41));
    expect_body("typedef int T;", products, INTS(1), INTS(63, 654, 32, 10101, 12, 30, 21, 32, 71, 41));
}

Test(math_intrinsics, geometry) {
    expect_body("",
                "float3 x = float3(input[0], 0, 0), y = float3(0, input[0], 0);"
                "output[0] = cross(x, y).z; output[1] = distance(3 * x, 4 * y); output[2] = reflect(x - y, y).y;"
                "output[3] = refract(-y, y, 0.5).y; output[4] = faceforward(y, y, y).y;"
                "output[5] = determinant(float2x2(input[0], 2, 3, 4)); output[6] = normalize(5 * x).x;"
                "float4 d = dst(float4(9, 2, 3, 9) * input[0], float4(9, 5, 9, 7)); output[7] = dot(d, float4(1000, 1, "
                "100, 0.5));",
                FLOATS(1), FLOATS(1, 5, 1, -1, -1, -2, 1, 1313.5f));
}

Test(math_intrinsics, lit_raises_the_highlight_to_its_power) {
    expect_body("",
                "float4 front = lit(input[0], input[1], 3), back = lit(-input[0], input[1], 3);"
                "output[0] = front.y; output[1] = front.z; output[2] = back.y; output[3] = back.z; output[4] = back.x "
                "+ back.w;",
                FLOATS(0.25f, 0.5f), FLOATS(0.25f, 0.125f, 0, 0, 2));
}

Test(math_intrinsics, select_and_its_kin_work_lane_by_lane) {
    expect_body("",
                "bool2 a = int2(input[0], input[1]), b = int2(input[0], input[0]);"
                "int2 r = select(a, int2(1, 2), 7); output[0] = r.x; output[1] = r.y;"
                "output[2] = and(a, b).y; output[3] = or(a, b).y; output[4] = select(a.y, r, -r).x;"
                "uint64_t wide = select(a.x, 0x100000000, 0); output[5] = (int)(wide >> 32);",
                INTS(1, 0), INTS(1, 7, 0, 1, -1, 1));
}

Test(math_intrinsics, literal_arguments_give_a_literal) {
    expect_body("float table[max(2, 3)];",
                "output[0] = sizeof(table); double exact = sqrt(2.0); output[1] = exact == 1.4142135623730951L;"
                "int sized[countbits(7u) + firstbithigh(4u)]; output[2] = sizeof(sized); output[3] = input[0];",
                UINTS(9), UINTS(12, 1, 20, 9));
    expect_spirv("-T ps_6_2 -enable-16bit-types", "half main(half x : X) : SV_Target { return x * sqrt(2.0); }",
                 "!OpFConvert");
}

Test(math_intrinsics, outputs_are_converted) {
    expect_body("",
                "int whole; float2 both; modf(input[0], whole); sincos(0, both.y, both.x); output[0] = whole; "
                "output[1] = both.x;",
                FLOATS(7.75f), FLOATS(7, 1));
}

Test(math_intrinsics, half_derivatives_are_taken_in_32_bits) {
    expect_spirv("-T ps_6_2 -enable-16bit-types", "half2 main(half2 x : X) : SV_Target { return ddx(x); }", "OpDPdx",
                 "OpFConvert");
}

Test(math_intrinsics, clip_discards_where_any_lane_is_negative) {
    expect_render("float4 main(float2 uv : TEXCOORD0) : SV_Target { clip(uv - 0.5); return 1; }",
                  .probes = {{3, 3, FLOATS(1)}, {0, 3, FLOATS(0)}, {3, 0, FLOATS(0)}});
}

Test(math_intrinsics, derivatives_in_pixels) {
    expect_render("float4 main(float2 uv : TEXCOORD0) : SV_Target {"
                  "    return float4(ddx(uv.x), ddy_fine(uv.x), ddy_coarse(2 * uv.y), fwidth(uv.x - uv.y)); }",
                  .probes = {{1, 1, FLOATS(0.25f, 0, 0.5f, 0.5f)}});
}

Test(math_intrinsics, the_lowest_int_is_negative_in_hlsl_202x) {
    expect_compute(
        "RWStructuredBuffer<int64_t> data; [numthreads(1, 1, 1)] void main() { data[0] = max(data[0], -2147483648); }",
        .flags = "-HV 202x", .bindings = {{.data = UINT64S(5), .expect = UINT64S(5)}});
}
