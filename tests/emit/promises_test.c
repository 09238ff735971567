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
        disassembly_of("-T ps_6_0 -Os", "struct S { float4 a, b; }; ConstantBuffer<S> all[8];\n"
                                        "float4 main(uint i : I) : SV_Target {\n"
                                        "    uint n = NonUniformResourceIndex(i); return all[n].a / all[n].b;\n"
                                        "}");
    expect_text(listing, " NonUniform\n", "UniformBufferArrayNonUniformIndexing");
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
