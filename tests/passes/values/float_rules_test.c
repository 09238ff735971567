// What may and may not be done to floats, from the source to the module.
#include <math.h>
#include <stdio.h>

#include "base/list.h"
#include "tests/support/run.h"

Test(float_rules, fuse_a_varying_but_not_the_position) {
    const char *source = "struct Out { float4 position : SV_Position; float4 colour : COLOR; };\n"
                         "float4 moved(float4 a, float4 b) { return abs(a) * b + a; }\n"
                         "Out main(float4 a : A, float4 b : B) {\n"
                         "    Out result;\n"
                         "    result.position = moved(a, b);\n"
                         "    result.colour = b * b + a;\n"
                         "    return result;\n"
                         "}";
    const char *module = disassembly_of("-T vs_6_0 -Os", source);
    cr_expect_eq(count_occurrences(module, " Fma "), 1);
    expect_text(module, "OpFMul", "OpFAdd", "!NoContraction");
}

Test(float_rules, heed_precise_and_strict_ieee) {
    const char *source =
        "float main(float a : A, float b : B) : SV_Target { QUALIFIER float r = abs(a) * b + a; return r; }";
    expect_spirv("-T ps_6_0 -Os -DQUALIFIER=", source, " Fma ");
    expect_spirv("-T ps_6_0 -Os -DQUALIFIER= -Gis", source, "! Fma ");
    expect_spirv("-T ps_6_0 -Os -DQUALIFIER=precise", source, "! Fma ", "NoContraction");
}

Test(float_rules, round_through_a_large_constant_on_a_driver) {
    expect_body("", "precise float r = (input[0] + 12582912.0) - 12582912.0; output[0] = r;", FLOATS(2.75F), FLOATS(3));
}

Test(float_rules, unpack_normalized_bytes) {
    const char *source =
        "float4 main(uint c : C) : SV_Target { return RESULT(uint4(c, c >> 8, c >> 16, c >> 24) & 255); }";
    expect_spirv("-T ps_6_0 -Os -DRESULT(v)=(v)/255.0", source, "UnpackUnorm4x8", "!OpBitwiseAnd");
    expect_spirv("-T ps_6_0 -Os -DRESULT(v)=(v)*(1/255.0)", source, "!UnpackUnorm4x8");
    expect_spirv("-T ps_6_0 -Os -DRESULT(v)=(v)/256.0", source, "!UnpackUnorm4x8");
    expect_body("", "uint c = asuint(input[0]); output[0] = (c >> 24) / 255.0; output[1] = (c >> 16 & 255) / 255.0;",
                FLOATS(1), FLOATS(63 / 255.0F, 128 / 255.0F));
}

Test(float_rules, cancel_large_terms_first) {
    expect_body("",
                "float2 v = float2(input[0], input[1]), r = (v - input[0]) + input[2], q = 1 / (v - input[0] + 1e-7);"
                "output[0] = r.x; output[1] = r.y; output[2] = q.x;",
                FLOATS(8000000, 8000002, 0.125F), FLOATS(0.125F, 2.125F, 1e7F));
}

// Lavapipe itself factors this sum, so only its form is checked.
Test(float_rules, weigh_halves_before_adding_them) {
    const char *source = "half main(half a : A, half b : B) : SV_Target { return a * 0.25h + b * 0.25h; }";
    cr_expect_eq(count_occurrences(disassembly_of("-T ps_6_2 -enable-16bit-types -Os", source), "OpFMul"), 2);
}

Test(float_rules, leave_out_the_rest_of_a_truncated_matrix) {
    expect_compute(
        "RWStructuredBuffer<float4> data; cbuffer C { float4x4 m; }\n"
        "[numthreads(1, 1, 1)] void main() { data[0].xyz = mul((float3x3)m, data[0].xyz); data[0].w = m._44 + m._41 != "
        "1; }",
        .bindings = {{.data = FLOATS(1, 2, 3, 0), .expect = FLOATS(2, 4, 6, 1)},
                     {BIND_UNIFORM_BUFFER, .data = FLOATS(2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, NAN, NAN, NAN, 0)}});
}

Test(float_rules, keep_the_sign_of_a_negated_zero) {
    expect_spirv("-T ps_6_0 -Os", "float main(float2 v : V) : SV_Target { return atan2(-(v.x - v.y), -1); }",
                 "OpFNegate");
}

Test(float_rules, drop_a_product_with_zero_unless_a_test_depends_on_it) {
    const char *source = "float main(float3 v : V) : SV_Target {\n"
                         "    float sum = 0;\n"
                         "    [loop] for (int i = 0; i < v.z; i++) sum += sqrt(v.x + i) * 0 + v.y;\n"
                         "    return RESULT;\n"
                         "}";
    expect_spirv("-T ps_6_0 -Os -DRESULT=sum", source, "!Sqrt");
    expect_spirv("-T ps_6_0 -Os -DRESULT=isnan(sum)", source, "Sqrt", "OpIsNan");
    expect_spirv("-T ps_6_0 -Os -DRESULT=asuint(sum)>>23", source, "Sqrt");
}

Test(float_rules, heed_the_treatment_of_denormals) {
    const char *source = "float main(float a : A, float b : B) : SV_Target { return abs(a * 1) * b + a; }";
    expect_spirv("-T ps_6_2 -denorm any", source, "!Denorm", " Fma ");
    expect_spirv("-T ps_6_2 -denorm preserve", source, "DenormPreserve 32", "! Fma ", "!%float_1");
    expect_spirv("-T ps_6_2 -denorm ftz", source, "DenormFlushToZero 32", "! Fma ", "%float_1");
}

Test(float_rules, heed_a_mode_from_inline_spirv) {
    const char *source = "float main(float a : A) : SV_Target { vk::ext_execution_mode(4461, 32); return a * 0; }";
    expect_spirv("-T ps_6_0 -Os -fspv-target-env=vulkan1.2", source, "OpFMul");
}

// Whether `ripple` is inlined depends on what else the shader asks of it.
Test(float_rules, compute_a_position_alike_in_two_passes) {
    const char *source = "float ripple(float length, float x, inout float slope) {\n"
                         "    float k = sqrt(9.8 / length);\n"
                         "    slope += cos(k * x) * exp(x - k) / log(x + k) + tan(x * x - k) * atan(k / x);\n"
                         "    return sin(k * x);\n"
                         "}\n"
                         "float4 main(float x : X, out float other : SLOPE) : SV_Position {\n"
                         "    float slope = 0, height = ripple(3, x, slope) + ripple(5, x, slope) + sqrt(2.0);\n"
                         "    other = OTHER;\n"
                         "    return height;\n"
                         "}";
    const char *const passes[] = {"-DOTHER=0 -Os", "-DOTHER=slope -Os", "-DOTHER=0 --inline=always", "-DOTHER=0 -O0"};
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        char flags[64];
        (void)snprintf(flags, sizeof flags, "-T vs_6_0 %s", passes[i]);
        expect_spirv(flags, source, "Sqrt", "%float_9_8", "%float_1_414");
    }
}

Test(float_rules, leave_the_conditions_that_decide_a_position) {
    const char *source = "void cull(inout float4 p) { p = 0; }\n"
                         "void main(float4 a : A, out float4 p : SV_Position, out float n : N) {\n"
                         "    n = sin(a.w);\n"
                         "    p = a;\n"
                         "    bool is_behind = a.x * a.y + a.z > 0;\n"
                         "    HOW;\n"
                         "}";
    expect_spirv("-T vs_6_0 -DHOW=if(is_behind)return;p=0", source, "! Fma ");
    expect_spirv("-T vs_6_0 -DHOW=if(is_behind)cull(p)", source, "! Fma ");
    expect_spirv("-T vs_6_0 -DHOW=switch(int(a.w)){default:if(is_behind)break;p=0;}", source, "! Fma ");
    expect_spirv("-T vs_6_0 -DHOW=if(is_behind)return;n=0", source, " Fma ");
}

Test(float_rules, give_a_constant_operand_its_value_from_exact_ones) {
    expect_compiles(
        "-T vs_6_0",
        "Texture2D heights; SamplerState s;\n"
        "float4 main(float2 uv : UV) : SV_Position {\n"
        "    float4 sum = 0;\n"
        "    [unroll] for (float x = 0.1; x < 1.5; x += 0.4) sum += heights.SampleLevel(s, uv, 0, int2(x * 3.3, 0));\n"
        "    return sum;\n"
        "}");
}
