// What a small module may not lose or add, since some drivers would then run it worse.
#include "tests/support/compile.h"

Test(promises, stage_variables_keep_their_widths_and_signs) {
    expect_spirv("-T ps_6_0 -Os",
                 "float main(float4 wide : A, int3 whole : B) : SV_Target { return wide.x * whole.y; }",
                 "OpTypePointer Input %v4float", "OpTypePointer Input %v3int", "Flat");
}

Test(promises, a_trimmed_buffer_stays_coherent) {
    expect_spirv("-Os",
                 "struct S { uint unused, used; }; globallycoherent RWStructuredBuffer<S> s;\n"
                 "[numthreads(1, 1, 1)] void main() { s[0].used++; DeviceMemoryBarrier(); s[1].used = 2; }",
                 "Coherent", "OpMemoryBarrier %uint_1 ", "!NonWritable");
}

Test(promises, a_buffer_that_shares_its_type_with_a_writable_one_stays_read_only) {
    const char *listing = disassembly_of("-Os", "ByteAddressBuffer from; RWByteAddressBuffer to;\n"
                                                "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {\n"
                                                "    to.Store(i * 4, from.Load(i * 8));\n"
                                                "}");
    cr_expect_eq(count_occurrences(listing, "= OpTypeStruct"), 1, "%s", listing);
    cr_expect_eq(count_occurrences(listing, "NonWritable"), 1, "%s", listing);
}

Test(promises, a_gathered_load_stays_non_uniform) {
    const char *listing =
        disassembly_of("-T ps_6_0 -Os", "struct S { float4 a, b; }; StructuredBuffer<S> all[8];\n"
                                        "float4 main(uint i : I) : SV_Target {\n"
                                        "    uint n = NonUniformResourceIndex(i); return all[n][i].a / all[n][i].b;\n"
                                        "}");
    expect_text(listing, " NonUniform\n", "StorageBufferArrayNonUniformIndexing");
    cr_expect_eq(count_occurrences(listing, "OpAccessChain"), 1, "%s", listing);
}

Test(promises, a_texture_stays_non_uniform_inside_a_function) {
    const char *source =
        "Texture2D all[8]; SamplerState s;\n"
        "[noinline] float4 look(Texture2D t, float2 uv) { return t.Sample(s, uv); }\n"
        "float4 main(uint i : I, float2 uv : UV) : SV_Target {\n"
        "    return look(all[NonUniformResourceIndex(i)], uv) * look(all[NonUniformResourceIndex(i + 1)], -uv);\n"
        "}";
    const char *listing = disassembly_of("-T ps_6_0 -Os", source);
    expect_text(listing, "SampledImageArrayNonUniformIndexing");
    // The loaded image and the sampled image, at the least.
    cr_expect_geq(count_occurrences(listing, " NonUniform\n"), 2, "%s", listing);
}

Test(promises, a_member_keeps_its_relaxed_precision) {
    expect_spirv("-T ps_6_0 -Os",
                 "cbuffer C { float unused; min16float low; }; float main() : SV_Target { return low; }",
                 "0 RelaxedPrecision");
}

Test(promises, passing_buffers_around_needs_no_device_feature) {
    expect_spirv("-Os",
                 "RWStructuredBuffer<uint> a, b;\n"
                 "[noinline] void put(RWStructuredBuffer<uint> to, uint i) { to[i] = i * i; }\n"
                 "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { put(a, i); put(b, i + 1); }",
                 "!VariablePointers", "!OpExtension");
}

Test(promises, barriers_keep_their_scopes_and_semantics) {
    const char *listing =
        disassembly_of("-Os", "RWStructuredBuffer<uint> b; groupshared uint g[8];\n"
                              "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {\n"
                              "    g[i] = i; GroupMemoryBarrierWithGroupSync(); GroupMemoryBarrierWithGroupSync();\n"
                              "    b[i] = g[7 - i]; GroupMemoryBarrier(); DeviceMemoryBarrierWithGroupSync();\n"
                              "}");
    cr_expect_eq(count_occurrences(listing, "OpControlBarrier %uint_2 %uint_2 %uint_264"), 2, "%s", listing);
    expect_text(listing, "OpMemoryBarrier %uint_2 %uint_264", "OpControlBarrier %uint_2 %uint_1 %uint_2120");
}

Test(promises, all_four_hints_reach_the_driver) {
    expect_spirv("-Os",
                 "RWStructuredBuffer<uint> b;\n"
                 "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {\n"
                 "    [unroll] for (uint n = 0; n < 64; n++) b[n] += i;\n"
                 "    [loop] for (uint m = 0; m < 2; m++) b[m] ^= i;\n"
                 "    [branch] if (i == 3) b[0] = 1;\n"
                 "    [flatten] if (i == 5) b[1] = 2;\n"
                 "}",
                 " Unroll\n", " DontUnroll\n", " DontFlatten\n", " Flatten\n");
}

Test(promises, outlined_code_keeps_its_decorations) {
    const char *source = "Texture2D<float> all[8]; SamplerState s;\n"
                         "#define STEP x = x * x + (TYPE)all[NonUniformResourceIndex(i++)].SampleLevel(s, x, 0);\n"
                         "float main(uint i : I, float start : X) : SV_Target {\n"
                         "    QUALIFIER TYPE x = (TYPE)start; STEP STEP STEP STEP STEP STEP return x;\n"
                         "}";
    expect_spirv("-T ps_6_0 -Os -DQUALIFIER=precise -DTYPE=float", source, "OpFunctionCall", "NoContraction",
                 " NonUniform\n");
    expect_spirv("-T ps_6_0 -Os -DQUALIFIER= -DTYPE=min16float", source, "OpFunctionCall", "RelaxedPrecision");
}

Test(promises, nothing_is_left_undefined) {
    expect_spirv("-T ps_6_0 -Os",
                 "float4 main(float a : A) : SV_Target { float4 v; [branch] if (a > 0) v.y = a; return v; }",
                 "!OpUndef");
}

Test(promises, an_invariant_position_stays_invariant) {
    expect_spirv("-T vs_6_0 -Os",
                 "struct Out { [[vk::ext_decorate(18)]] float4 position : SV_Position; };\n"
                 "Out main(float4 a : A) { Out result = {a * a}; return result; }",
                 "Invariant");
}
