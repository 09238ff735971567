// What may and may not be done to floats, from the source to the module.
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

Test(float_rules, unpack_normalized_bytes_unless_the_quotient_is_compared) {
    const char *source =
        "float4 main(uint c : C) : SV_Target { return RESULT(uint4(c, c >> 8, c >> 16, c >> 24) & 255); }";
    expect_spirv("-T ps_6_0 -Os -DRESULT(v)=(v)/255.0", source, "UnpackUnorm4x8", "!OpBitwiseAnd");
    expect_spirv("-T ps_6_0 -Os -DRESULT(v)=(v)/255.0>0.2", source, "!UnpackUnorm4x8");
    expect_spirv("-T ps_6_0 -Os -DRESULT(v)=(v)/256.0", source, "!UnpackUnorm4x8");
    expect_body("", "uint c = asuint(input[0]); output[0] = (c >> 24) / 255.0; output[1] = (c >> 16 & 255) / 255.0;",
                FLOATS(1), FLOATS(63 / 255.0F, 128 / 255.0F));
}
