// Wrong uses of intrinsics and objects, and what is said about them.
#include <stdio.h>

#include "tests/support/compile.h"

static void expect_refused_in(const char *flags, const char *statement, const char *text) {
    char source[1024];
    snprintf(source, sizeof source,
             "Texture2D t; TextureCube cube; SamplerState s; RWTexture2D<uint2> pairs; RWByteAddressBuffer bytes;"
             "StructuredBuffer<uint> fixed; groupshared float shared_float; struct Holder { Texture2D t; };"
             "void main(float3 v : V) { uint local; float3x2 m;\n%s }",
             statement);
    expect_error(flags, source, 2, text);
}

static void expect_refused(const char *statement, const char *text) {
    expect_refused_in("-T ps_6_6", statement, text);
}

Test(builtin_errors, arguments_that_do_not_fit) {
    expect_refused("lerp(v, v);", "it cannot take 2 arguments");
    expect_refused("sin(t);", "argument 1 has type 'Texture2D<float4>', but needs a scalar, a vector or a matrix");
    expect_refused("length(m);", "needs a scalar or a vector");
    expect_refused("determinant(m);", "needs a square matrix");
    expect_refused("cross(v, v.xy);", "argument 2 has type 'float2', but needs 'float3'");
    expect_refused("asuint(1.0L);", "needs a 32-bit type");
    expect_refused("abs<float>(v);", "takes no template arguments");
    expect_refused("sincos(1, v.x, 2);", "");
}

Test(builtin_errors, methods) {
    expect_refused("t.SampleLvel(s, v.xy, 0);", "did you mean 'SampleLevel'");
    expect_refused("cube.Load(0);", "no member named 'Load'");
    expect_refused("t.SampleCmp(s, v.xy, 0);", "needs 'SamplerComparisonState'");
    expect_refused("cube.Sample(s, v.xy);", "argument 2 has type 'float2'");
    expect_refused("bytes.Load<Holder>(0);", "without resources");
    expect_refused("t[uint3(v)];", "is indexed with 'uint2'");
    expect_refused("cube[uint3(v)];", "does not provide a subscript operator");
}

Test(builtin_errors, candidates_are_listed) {
    hlslc_result *result =
        try_compile("-T ps_6_0", "Texture2DArray t; SamplerState s; void main() { t.SampleBias(s); }");
    expect_text(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS),
                "SampleBias(SamplerState, float3, float[, int2][, float][, out uint])");
    hlslc_result_free(result);
}

Test(builtin_errors, atomics_need_shared_integers) {
    expect_refused("InterlockedAdd(local, 1);", "must be groupshared");
    expect_refused("InterlockedAdd(shared_float, 1);", "needs an integer");
    expect_refused("InterlockedAdd(pairs[uint2(0, 0)].x, 1);", "a texel with one channel");
    expect_refused("InterlockedAdd(fixed[0], 1);", "");
}

Test(builtin_errors, what_vulkan_lacks) {
    expect_refused("abort();", "Vulkan has no equivalent");
    expect_refused("tex2D(s, v.xy);", "Direct3D 9");

    expect_refused("InterlockedCompareStoreFloatBitwise(shared_float, 1, 2);", "only integers");
}

Test(builtin_errors, an_unusable_texture_may_be_declared) {
    expect_compiles("-T ps_6_5", "FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> a; Buffer<double> b; void main() {}");
}

Test(builtin_errors, stages) {
    expect_refused_in("-T vs_6_0", "t.Sample(s, v.xy);", "cannot be used in a vertex shader");
    expect_refused_in("-T vs_6_0", "clip(v);", "cannot be used in a vertex shader");
    expect_refused("WorldRayOrigin();", "cannot be used in a pixel shader");
    expect_refused("GroupMemoryBarrierWithGroupSync();", "can wait for their group");
    expect_refused("InterlockedExchange(shared_float, 1, v.x);", "have groupshared memory");
    expect_refused_in("-T vs_6_0", "bytes.Store(0, ddx(v.x));", "have derivatives");
}

Test(builtin_errors, a_derivative_that_never_runs_suits_any_stage) {
    expect_spirv("-T vs_6_0",
                 "float f(float x, bool steep) { return steep ? ddx(x) : x; }"
                 "float main(float x : X) : Y { return f(x, false); }",
                 "!OpDPdx");
}

Test(builtin_errors, image_atomics_need_a_32_bit_format) {
    expect_error("",
                 "[[vk::image_format(\"r16ui\")]] RWBuffer<uint> b; [numthreads(1, 1, 1)] void main() {\n "
                 "InterlockedAdd(b[0], 1); }",
                 2, "needs the image format");
}

Test(builtin_errors, wrong_inline_spirv_is_not_called_a_compiler_bug) {
    expect_error("",
                 "[[vk::ext_instruction(129)]] uint add(uint x, uint y); RWBuffer<uint> b;"
                 "[numthreads(1, 1, 1)] void main() {\n b[0] = add(b[1], 2); }",
                 2, "inline SPIR-V");
}

Test(builtin_errors, template_arguments_of_objects) {
    expect_refused("Texture2D<float2x2> bad;", "must be scalars or vectors");
    expect_refused("Buffer<double4> bad;", "four 32-bit quantities");
    expect_refused("StructuredBuffer<Holder> bad;", "without resources");
    expect_refused("ConstantBuffer<float> bad;", "must be a struct");
    expect_refused("InputPatch<float4, 33> bad;", "1 to 32 control points");
    expect_refused("Texture2D<float, 4> bad;", "too many template arguments");
    expect_refused("Texture2D bad = SamplerDescriptorHeap[0];", "");
}
