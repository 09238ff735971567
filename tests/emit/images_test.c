// The operands of image instructions, as the validation layers, SPIRV-Cross and Naga need them.
#include "tests/emit/emitted.h"

#define SAMPLING(expression) \
    "Texture2D t; Texture1D line1; SamplerState s;\n" \
    "float4 main(float2 uv : UV, uint2 p : P) : SV_Target { return " expression "; }"

Test(images, an_offset_is_signed) {
    expect_always("-T ps_6_0", SAMPLING("t.Sample(s, uv, int2(-1, 2))"), "%v2int %int_n1 %int_2", "!4294967295");
    expect_always("-T ps_6_0", SAMPLING("t.Load(uint3(p, 1), int2(-3, 2))"), "%v2int %int_n3 %int_2");
    expect_always("-T ps_6_0", SAMPLING("line1.Sample(s, uv.x, -2)"), "ConstOffset %int_n2");
    expect_always("-T ps_6_0", SAMPLING("t.Gather(s, uv, p)"), "OpBitcast %v2int", " Offset ");
}

Test(images, an_offset_has_no_null_lane) {
    expect_always("-T ps_6_0", SAMPLING("t.Sample(s, uv, int2(1, 0))"), "%v2int %int_1 %int_0");
    expect_always("-T ps_6_0", SAMPLING("t.GatherRed(s, uv, int2(0, 0), int2(0, -1), int2(1, 1), int2(1, 1))"),
                  "ConstOffsets", "%v2int %int_0 %int_0", "%v2int %int_0 %int_n1");
}

Test(images, a_fetch_names_its_level_if_the_image_has_levels) {
    expect_always("-T ps_6_0", SAMPLING("t[p]"), " Lod ");
    expect_always("-T ps_6_0", SAMPLING("t.Load(uint3(p, 0))"), " Lod ");
    expect_always("-T ps_6_0",
                  "Buffer<float4> b; Texture2DMS<float4> m; RWTexture2D<float4> w;\n"
                  "float4 main(uint2 p : P) : SV_Target { return b[p.x] + m.Load(p, 1) + m[p] + w[p]; }",
                  "! Lod ");
}

Test(images, a_coordinate_is_as_wide_as_the_image) {
    expect_always(
        "", "RWTexture2D<float> w; [numthreads(8, 8, 1)] void main(uint3 id : SV_DispatchThreadID) { w[id.xy] = 1; }",
        "OpVectorShuffle %v2uint");
}

Test(images, the_type_of_a_coordinate_without_its_layer_is_declared) {
    expect_always(
        "", "RWTexture2DArray<float> w; [numthreads(8, 8, 1)] void main(uint3 id : SV_DispatchThreadID) { w[id] = 1; }",
        "OpTypeVector %uint 2");
}

#define WRITING(format, texel) \
    "[[vk::image_format(\"" format "\")]] RWTexture2D<" texel "> w;\n" \
    "[numthreads(8, 8, 1)] void main(uint i : SV_GroupIndex) { w[i.xx] = i; }"

Test(images, a_texel_has_a_lane_for_each_channel) {
    expect_always("", WRITING("rgba16f", "float3"), "OpCompositeConstruct %v4float");
    expect_always("", WRITING("rgba8i", "int"), "OpCompositeConstruct %v4int");
    expect_always("", WRITING("r11g11b10f", "float2"), "OpCompositeConstruct %v3float");
    expect_always("", WRITING("r11g11b10f", "float3"), "!v4float");
}

Test(images, a_storage_image_is_never_a_parameter) {
    expect_always("",
                  "RWTexture2D<float> a, b; [noinline] void put(RWTexture2D<float> w, uint i) { w[i.xx] = i; }\n"
                  "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { put(a, i); put(b, i + 1); }",
                  "!OpFunctionParameter %_ptr_UniformConstant");
}
