// --reflect, against what SPIRV-Cross finds in the module.
#include "tests/support/shell.h"

TestSuite(reflection, IN_SCRATCH_FOLDER);

#define COMPARE "python3 \"$SOURCE_ROOT\"/tests/driver/compare_reflection.py "

Test(reflection, agrees_with_spirv_cross_on_shaders_of_every_stage) {
    expect_text(must_run(COMPARE "\"$SOURCE_ROOT\"/bench/shaders/manifest.txt"), "0 shaders, 0 differences");
}

Test(reflection, agrees_with_spirv_cross_on_every_kind_of_resource_in_every_layout) {
    write_file(
        "all.hlsl",
        "struct Inner { float3 a; half b; float2x3 m[2]; };\n"
        "struct Outer { int id; Inner inner[2][3]; row_major float3x2 r; double d; bool flag; };\n"
        "cbuffer Frame { Outer outer; float x, y, z, w; row_major int2x2 grid; };\n"
        "tbuffer Table { float4 row; };\n"
        "float loose, idle;\n"
        "[[vk::push_constant]] Inner pushed;\n"
        "[[vk::constant_id(3)]] const int steps = -2;\n"
        "ConstantBuffer<Inner> many[3];\n"
        "StructuredBuffer<Outer> records;\n"
        "AppendStructuredBuffer<uint2> queue;\n"
        "RWByteAddressBuffer bytes;\n"
        "Buffer<int> texels; RWBuffer<float> written;\n"
        "Texture2D pages[2][3], unbounded[] : register(t0, space1); RWTexture3D<uint> volume;\n"
        "SamplerState plain;\n"
        "[[vk::input_attachment_index(1)]] SubpassInput last;\n"
        "float4 main(nointerpolation int2 i : I, float2x3 m : M, float2 list[2] : LIST) : SV_Target {\n"
        "    queue.Append(i);\n"
        "    written[0] = volume[i.xyx] + texels[0] + bytes.Load(i.x) + records[i.x].inner[1][i.y].m[1][0][2];\n"
        "    return outer.inner[1][2].b + outer.flag + x * y + z * w + grid[1][0] + row + loose + pushed.b * steps +\n"
        "           many[i.x].a.y + pages[1][i.x].Sample(plain, list[1]) + unbounded[i.y][i] + last.SubpassLoad() + "
        "m[1][1];\n"
        "}\n");
    write_file("manifest",
               "-T ps_6_2 all.hlsl\n"
               "-T ps_6_2 all.hlsl -Zpr -fvk-use-gl-layout -fvk-t-shift 20 all\n"
               "-T ps_6_2 all.hlsl -fvk-use-dx-layout -fspv-flatten-resource-arrays\n"
               "-T ps_6_2 all.hlsl -fvk-use-scalar-layout -enable-16bit-types -fspv-target-env=vulkan1.3\n");
    expect_text(must_run(COMPARE "manifest"), "4 shaders, 0 differences");
}

Test(reflection, a_specialized_length_is_given_by_its_default) {
    write_file("a.hlsl", "[[vk::constant_id(0)]] const uint N = 3; Buffer<float> sources[N + 1]; cbuffer C { float4 "
                         "lights[N]; float after; };\n"
                         "float4 main(uint i : I) : SV_Target { return sources[0][i] + lights[i]; }\n");
    expect_text(must_run("\"$HLSLC\" -T ps_6_0 a.hlsl -Fo a.spv --reflect=a.json && tr -d ' \\n' <a.json"),
                "\"count\":4,\"specialized\":true", "\"length\":3,\"specialized\":true", "\"size\":52",
                "\"name\":\"N\",\"used\":true");
}

Test(reflection, a_native_heap_is_listed_by_its_views) {
    write_file("a.hlsl",
               "float4 main() : SV_Target { StructuredBuffer<float> b = ResourceDescriptorHeap[1]; return b[0]; }\n");
    expect_text(must_run("\"$HLSLC\" -T ps_6_6 -fspv-use-descriptor-heap -fspv-target-env=vulkan1.3 a.hlsl -Fo a.spv "
                         "--reflect=a.json && tr -d ' \\n' <a.json"),
                "\"bindings\":[]",
                "\"heap_views\":[{\"name\":\"ResourceDescriptorHeap\",\"used\":true,\"kind\":\"storage_buffer\"");
}
