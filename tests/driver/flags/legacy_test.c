// The flags that bring back the behaviour of older compilers.
#include "tests/support/compile.h"

#define DIRECT3D9 "--as=glslang -V --amb --hlsl-dx9-compatible "

Test(legacy, a_direct3d9_sampler_holds_its_texture) {
    expect_spirv(DIRECT3D9 "-S frag",
                 "sampler2D flat : register(s3); sampler plain = sampler_state { Filter = LINEAR; }; samplerCUBE sky;\n"
                 "float4 main(float4 at : TEXCOORD0) : COLOR {\n"
                 "    return tex2Dlod(flat, at) + tex2Dproj(plain, at) + texCUBEgrad(sky, at.xyz, 0, 1);\n"
                 "}",
                 "OpDecorate %flat Binding 3", "OpTypeSampledImage", "OpTypeImage %float Cube", " Lod ", " Grad ",
                 "OpFDiv", "!OpTypeSampler\n");
    expect_error("--as=glslang -V -S frag", "sampler2D s; float4 main() : COLOR { return tex2D(s, 0); }", 1, "tex2D");
}

Test(legacy, direct3d9_semantics_are_system_values) {
    expect_spirv(
        DIRECT3D9 "-S frag",
        "void main(float2 pixel : VPOS, float4 tint : COLOR1, out float4 colour : COLOR2, out float depth : DEPTH) {\n"
        "    colour = tint; depth = pixel.x;\n"
        "}",
        "BuiltIn FragCoord", "BuiltIn FragDepth", "%colour Location 2", "%tint Location 0");
    expect_spirv(
        DIRECT3D9 "-S vert",
        "float4 main(float4 at : POSITION, out float size : PSIZE, out float4 other : POSITION1) : POSITION {\n"
        "    size = 2; other = at; return at;\n"
        "}",
        "BuiltIn Position", "BuiltIn PointSize", "%at Location 0", "%other Location 0");
}

Test(legacy, nan_clamp_changes_clamp_and_saturate) {
    const char *source = "float main(float2 v : V) : SV_Target { return clamp(v.x, 2, 3) + saturate(v.y); }";
    expect_spirv("--as=glslc -fshader-stage=frag -O -fnan-clamp", source, "NClamp", "!FClamp");
    expect_spirv("--as=glslc -fshader-stage=frag -O", source, "FClamp", "!NClamp");
}

Test(legacy, operands_of_a_paste_are_expanded_on_request) {
    const char *source = "#define SLOT 3\n#define REGISTER(number) t##number\nREGISTER(SLOT)\n";
    const char *const cases[][2] = {{"-P", "tSLOT"}, {"-P -flegacy-macro-expansion", "t3"}};
    for (size_t i = 0; i < 2; i++) {
        hlslc_result *result = must_compile(cases[i][0], source);
        expect_text(hlslc_result_text(result, HLSLC_TEXT_PREPROCESSED), cases[i][1]);
        hlslc_result_free(result);
    }
}
