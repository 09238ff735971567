// The methods and operators of textures and typed buffers.
#include <stdio.h>
#include <string.h>

#include "tests/support/run.h"

// Binding 1 is 2 by 2 with the texels 1 to 4, and has a second level with the texel 9.
static void expect_from_texture(const char *body, Values output) {
    char source[2048];
    snprintf(source, sizeof source,
             "RWStructuredBuffer<float> output; Texture2D<float> image; SamplerState nearest;"
             "[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) { %s }",
             body);
    expect_compute(source,
                   .bindings = {{.expect = output},
                                {BIND_TEXTURE, .data = FLOATS(1, 2, 3, 4, 9), .width = 2, .height = 2, .mips = 2},
                                {.kind = BIND_SAMPLER}});
}

Test(textures, loads) {
    expect_from_texture("output[0] = image[uint2(1, 0)]; output[1] = image.Load(int3(0, 1, 0));"
                        "output[2] = image.Load(int3(id.xy, 1)); output[3] = image.mips[1][id.xy];"
                        "output[4] = image.Load(id, int2(1, 1));",
                        FLOATS(2, 3, 9, 9, 4));
}

Test(textures, explicit_levels) {
    expect_from_texture("output[0] = image.SampleLevel(nearest, float2(0.75, 0.25), 0);"
                        "output[1] = image.SampleLevel(nearest, 0.25, 1);"
                        "output[2] = image.SampleLevel(nearest, 0.25, 0, int2(0, 1));"
                        "output[3] = image.SampleGrad(nearest, 0.25, float2(1, 0), float2(0, 1));",
                        FLOATS(2, 9, 3, 9));
}

Test(textures, gathers) {
    expect_from_texture("float4 digits = {1000, 100, 10, 1}; int2 zero = id.xy, right = zero + int2(1, 0);"
                        "output[0] = dot(image.Gather(nearest, 0.5), digits);"
                        "output[1] = dot(image.GatherRed(nearest, 0.5, right), digits);"
                        "output[2] = dot(image.GatherRed(nearest, 0.5, right, zero, zero, right), digits);"
                        "output[3] = dot(image.GatherAlpha(nearest, 0.5), digits);",
                        FLOATS(3421, 4422, 4422, 1111));
}

Test(textures, four_constant_offsets_take_one_gather) {
    const char *text =
        disassembly_of("-T ps_6_0", "Texture2D t; SamplerState s; float4 main(float2 p : P) : SV_Target {"
                                    "    return t.GatherGreen(s, p, int2(1, 0), int2(0, 1), -1, 2); }");
    expect_text(text, "ConstOffsets");
    cr_expect_eq(count_occurrences(text, "OpImageGather"), 1);
}

Test(textures, dimensions) {
    expect_from_texture("uint width, height, levels; image.GetDimensions(1, width, height, levels);"
                        "output[0] = width; output[1] = levels; image.GetDimensions(output[2], output[3]);",
                        FLOATS(1, 2, 2, 2));
    expect_compute(
        "RWStructuredBuffer<uint3> output; Texture2DArray<float> layers; TextureCubeArray<float> cubes;"
        "[numthreads(1, 1, 1)] void main() { uint3 a, b; layers.GetDimensions(a.x, a.y, a.z);"
        "    cubes.GetDimensions(b.x, b.y, b.z); output[0] = a * 10 + b; }",
        .bindings = {{.expect = UINTS(11, 21, 32)},
                     {BIND_TEXTURE, .data = FLOATS(0, 0, 0, 0, 0, 0), .shape = SHAPE_2D_ARRAY, .height = 2, .depth = 3},
                     {BIND_TEXTURE, .data = FLOATS(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0), .shape = SHAPE_CUBE_ARRAY,
                      .depth = 12}});
}

Test(textures, comparisons) {
    expect_compute("RWStructuredBuffer<float> output; Texture2D<float> depth; SamplerComparisonState less;"
                   "[numthreads(1, 1, 1)] void main() {"
                   "    output[0] = depth.SampleCmpLevelZero(less, 0.25, 0.5);"
                   "    output[1] = depth.SampleCmpLevelZero(less, 0.25, 0.5, int2(1, 0));"
                   "    output[2] = dot(depth.GatherCmp(less, 0.5, 0.5), float4(1000, 100, 10, 1)); }",
                   .bindings = {{.expect = FLOATS(0, 1, 110)},
                                {BIND_TEXTURE, .data = FLOATS(0.25f, 0.75f), .width = 2, .is_depth = true},
                                {.kind = BIND_COMPARISON_SAMPLER}});
}

Test(textures, implicit_levels_in_a_pixel_shader) {
    expect_render("Texture2D<float> image; SamplerState nearest; float4 main(float2 uv : TEXCOORD0) : SV_Target {"
                  "    return float4(image.Sample(nearest, uv), image.SampleBias(nearest, uv, 2),"
                  "                  image.CalculateLevelOfDetail(nearest, uv), "
                  "image.CalculateLevelOfDetailUnclamped(nearest, uv)); }",
                  .bindings = {{BIND_TEXTURE, .data = FLOATS(1, 2, 3, 4, 9), .width = 2, .height = 2, .mips = 2},
                               {.kind = BIND_SAMPLER}},
                  .tolerance = 0.05, .probes = {{3, 0, FLOATS(2, 9, 0, -1)}});
}

Test(textures, texels_are_places) {
    expect_compute("RWTexture2D<int2> image; RWBuffer<float> numbers;"
                   "[numthreads(1, 1, 1)] void main() {"
                   "    image[uint2(1, 0)].y -= 10; image[uint2(0, 0)] = image.Load(int2(1, 0)).yx; numbers[1]++;"
                   "    uint count; numbers.GetDimensions(count); numbers[0] = count; }",
                   .bindings = {{BIND_RW_TEXTURE, .data = INTS(1, 2, 3, 4), .expect = INTS(-6, 3, 3, -6), .channels = 2,
                                 .width = 2},
                                {BIND_RW_TEXEL_BUFFER, .data = FLOATS(0, 5, 0), .expect = FLOATS(3, 6, 0)}});
}

Test(textures, a_combined_sampler_takes_no_sampler_argument) {
    expect_compute("RWStructuredBuffer<float> output; vk::SampledTexture2D<float> image;"
                   "[numthreads(1, 1, 1)] void main() {"
                   "    output[0] = image.SampleLevel(float2(0.75, 0.5), 0); output[1] = image[uint2(0, 0)]; }",
                   .bindings = {{.expect = FLOATS(2, 1)}, {BIND_COMBINED_SAMPLER, .data = FLOATS(1, 2), .width = 2}});
}

Test(textures, narrow_texels_are_read_as_32_bits) {
    expect_compute("RWStructuredBuffer<float> output; Buffer<half> halves; Buffer<bool> truths;"
                   "[numthreads(1, 1, 1)] void main() { output[0] = halves[0] * 2; output[1] = truths[0]; }",
                   .flags = "-T cs_6_2 -enable-16bit-types",
                   .bindings = {{.expect = FLOATS(3, 1)},
                                {BIND_TEXEL_BUFFER, .data = FLOATS(1.5f)},
                                {BIND_TEXEL_BUFFER, .data = UINTS(8)}});
}

Test(textures, a_status_makes_the_access_sparse) {
    expect_spirv("-T ps_6_0",
                 "Texture2D t; TextureCube c; SamplerState s; float4 main(float3 p : P) : SV_Target { uint a, b;"
                 "    float4 sum = c.Sample(s, p, 2.0, a) + t.Load(p, int2(0, 0), b);"
                 "    return CheckAccessFullyMapped(a) && CheckAccessFullyMapped(b) ? sum : 0; }",
                 "OpImageSparseSampleImplicitLod", "MinLod", "OpImageSparseFetch", "OpImageSparseTexelsResident");
}

Test(textures, multisampled_images_name_their_sample) {
    const char *text = disassembly_of(
        "-T ps_6_7",
        "Texture2DMS<float4> t; RWTexture2DMS<float4> u; float4 main(uint2 p : P, uint i : I) : SV_Target {"
        "    u.sample[i][p] = t.sample[i][p]; return t.Load(p + 1, 2) + t.GetSamplePosition(i).xyxy; }");
    expect_text(text, "OpImageWrite", "OpImageQuerySamples");
    cr_expect_eq(count_occurrences(text, " Sample %"), 3);
}

Test(textures, subpass_inputs) {
    expect_spirv(
        "-T ps_6_0",
        "[[vk::input_attachment_index(0)]] SubpassInput<int2> a; [[vk::input_attachment_index(1)]] SubpassInputMS b;"
        "float4 main() : SV_Target { return a.SubpassLoad().y + b.SubpassLoad(3); }",
        "SubpassData", "OpImageRead", " Sample %");
}

Test(textures, compute_shaders_sample_in_quads) {
#define SAMPLING(threads) \
    "Texture2D t; SamplerState s; RWStructuredBuffer<float4> o;\n" \
    "[numthreads(" threads ")] void main(uint2 id : SV_DispatchThreadID) { o[id.x] = t.Sample(s, id); }"
    expect_spirv("-T cs_6_6", SAMPLING("8, 1, 1"), "DerivativeGroupLinear");
    expect_spirv("-T cs_6_6", SAMPLING("8, 8, 1"), "DerivativeGroupQuads");
    expect_error("-T cs_6_6", SAMPLING("3, 1, 1"), 2, "needs quads of threads");
}

Test(textures, ordered_views_have_one_critical_section) {
    const char *text = disassembly_of("-T ps_6_0", "RasterizerOrderedTexture2D<float> t;"
                                                   "void main(uint2 p : P) { if (p.x > 0) t[p] += 1; t[p.yx] = 0; }");
    expect_text(text, "PixelInterlockOrderedEXT");
    cr_expect_eq(count_occurrences(text, "OpBeginInvocationInterlockEXT"), 1);
    cr_expect_eq(count_occurrences(text, "OpEndInvocationInterlockEXT"), 1);
}

Test(textures, glslang_samples_level_zero_outside_pixel_shaders) {
    const char *source =
        "Texture2D t; SamplerState s; float4 main(float2 p : P) : SV_Position { return t.Sample(s, p); }";
    expect_spirv("--dialect=glslang -T vs_6_0", source, "OpImageSampleExplicitLod");
}

Test(textures, the_critical_section_leaves_out_shading) {
    const char *text =
        disassembly_of("-T ps_6_0", "RasterizerOrderedTexture2D<float> layer; Texture2D<float> t; SamplerState s;"
                                    "float main(float2 p : P) : SV_Target { float shade = t.Sample(s, p);"
                                    "    float below = layer[p]; layer[p] = below + shade; return sqrt(below); }");
    const char *const order[] = {"OpImageSample", "OpBeginInvocationInterlock", "OpImageRead",
                                 "OpImageWrite",  "OpEndInvocationInterlock",   "Sqrt"};
    for (size_t index = 0; index < sizeof order / sizeof *order; index++) {
        text = strstr(text, order[index]);
        cr_assert_not_null(text, "%s is missing or out of order", order[index]);
    }
}

Test(textures, only_a_subpass_input_has_an_attachment_index) {
    expect_spirv("-T ps_6_0",
                 "[[vk::input_attachment_index(0)]] ByteAddressBuffer b;"
                 "uint main() : SV_Target { return b.Load(0); }",
                 "!InputAttachment");
}
