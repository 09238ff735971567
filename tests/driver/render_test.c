// Whole graphics pipelines on lavapipe. The target has 4 by 4 pixels, whose centres lie at 1/8, 3/8, 5/8 and 7/8.
#include "tests/support/run.h"

#define COVERING_TRIANGLE FLOATS(-1, -1, 0, 1, 3, -1, 0, 1, -1, 3, 0, 1)
#define VARYINGS \
    "struct Varyings { float4 position : SV_Position; float2 value : VALUE; };\n" \
    "float4 main(Varyings input) : SV_Target { return float4(input.value, 0, 1); }\n"
#define CONTROL_POINTS \
    "struct Point { float2 position : POSITION; };\n" \
    "Point vs(float4 position : POSITION) { Point result = {position.xy}; return result; }\n"

Test(render, interpolates_what_the_vertex_shader_transforms) {
    expect_render(VARYINGS "cbuffer Scale : register(b0) { float2x2 scale; };\n"
                           "Varyings vs(float4 position : POSITION) {\n"
                           "    Varyings output = {position, mul(scale, position.xy)};\n"
                           "    return output;\n"
                           "}",
                  .vertex = "vs", .vertices = COVERING_TRIANGLE,
                  .bindings = {{BIND_UNIFORM_BUFFER, .data = FLOATS(4, 8, 0, 0, 0, 16, 0, 0)}},
                  .probes = {{0, 0, FLOATS(-3, -18, 0, 1)}, {3, 1, FLOATS(3, 2, 0, 1)}});
}

Test(render, takes_derivatives_before_a_discard) {
    expect_render("float4 main(float4 pixel : SV_Position, float2 uv : TEXCOORD0) : SV_Target {\n"
                  "    float2 slopes = float2(ddx(uv.x * 8), ddy(uv.y * 12));\n"
                  "    if (pixel.x < 1) discard;\n"
                  "    return float4(slopes, pixel.xy);\n"
                  "}",
                  .probes = {{0, 2, FLOATS(0, 0, 0, 0)}, {1, 2, FLOATS(2, 3, 1.5f, 2.5f)}});
}

Test(render, samples_the_level_that_the_derivatives_choose) {
    expect_render(
        "Texture2D<float> map : register(t0); SamplerState nearest : register(s1);\n"
        "float4 main(float2 uv : TEXCOORD0) : SV_Target {\n"
        "    return float4(map.Sample(nearest, uv), map.Sample(nearest, uv * 4), map.SampleBias(nearest, uv, 2), 1);\n"
        "}",
        .bindings = {{BIND_TEXTURE, .data = FLOATS(1, 2, 3, 4, 9), .width = 2, .height = 2, .mips = 2},
                     {.kind = BIND_SAMPLER}},
        .probes = {{0, 0, FLOATS(1, 9, 9)}, {3, 0, FLOATS(2, 9, 9)}, {1, 3, FLOATS(3, 9, 9)}});
}

Test(render, a_geometry_shader_emits_a_strip_over_the_left_half) {
    expect_render(VARYINGS CONTROL_POINTS
                  "[maxvertexcount(4)] void gs(triangle Point corners[3], inout TriangleStream<Varyings> stream) {\n"
                  "    for (int i = 0; i < 4; i++) {\n"
                  "        Varyings output = {float4((i & 1) - 1, (i & 2) - 1, 0, 1), corners[1].position};\n"
                  "        stream.Append(output);\n"
                  "    }\n"
                  "}",
                  .vertex = "vs", .geometry = "gs", .vertices = COVERING_TRIANGLE,
                  .probes = {{0, 0, FLOATS(3, -1, 0, 1)}, {1, 3, FLOATS(3, -1, 0, 1)}, {2, 1, FLOATS(0, 0, 0, 0)}});
}

Test(render, tessellation_passes_points_and_patch_constants_on) {
    expect_render(
        VARYINGS CONTROL_POINTS
        "struct Patch { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float sum : SUM; };\n"
        "Patch constants(const OutputPatch<Point, 3> points) {\n"
        "    Patch patch = {2, 2, 2, 2, points[0].position.x + points[1].position.x};\n"
        "    return patch;\n"
        "}\n"
        "[domain(\"tri\")] [partitioning(\"integer\")] [outputtopology(\"triangle_cw\")]\n"
        "[outputcontrolpoints(3)] [patchconstantfunc(\"constants\")]\n"
        "Point hs(InputPatch<Point, 3> points, uint id : SV_OutputControlPointID) {\n"
        "    Point result = {points[id].position * 2};\n"
        "    return result;\n"
        "}\n"
        "[domain(\"tri\")] Varyings ds(Patch patch, float3 at : SV_DomainLocation, const OutputPatch<Point, 3> points) "
        "{\n"
        "    float2 position = points[0].position * at.x + points[1].position * at.y + points[2].position * at.z;\n"
        "    Varyings output = {float4(position / 2, 0, 1), position.x, patch.sum};\n"
        "    return output;\n"
        "}",
        .vertex = "vs", .hull = "hs", .domain = "ds", .vertices = COVERING_TRIANGLE, .tolerance = 1e-3,
        .probes = {{0, 0, FLOATS(-1.5f, 4, 0, 1)}, {2, 3, FLOATS(0.5f, 4, 0, 1)}});
}
