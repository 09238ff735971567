// The same command line goes through the real glslangValidator or glslc and through hlslc, which must agree.
#include "base/list.h"
#include "tests/support/shell.h"

TestSuite(peers, IN_SCRATCH_FOLDER);

// Debian's glslang lets nothing follow in the last row of a matrix; later ones do, as hlslc does. So that row is full.
static const char resources[] =
    "Texture2D plain; Texture2D first : register(t0); Texture2D spaced[3] : register(t4, space1);\n"
    "Texture2D unused; Texture2D unusedWithRegister : register(t1); [[vk::binding(11, 2)]] Texture2D placed;\n"
    "SamplerState plainSampler; SamplerState sampler1 : register(s1);\n"
    "cbuffer Plain { float4 a; }; cbuffer Packed : register(b2) { float b; float3 c; float2 d[2]; float4x3 e; float f; "
    "};\n"
    "struct Item { float3 position; float2 size; uint flags; };\n"
    "StructuredBuffer<Item> items : register(t7); RWStructuredBuffer<float4> results : register(u3);\n"
    "RWTexture2D<float4> image : register(u5); Buffer<float4> texels : register(t9); RWBuffer<float4> written;\n"
    "AppendStructuredBuffer<float4> queue : register(u12); float4 global;\n"
    "struct Input { float2 uv : TEXCOORD0; float3 normal : NORMAL; };\n"
    "struct Output { float4 second : SV_Target1; float4 first : SV_Target0; };\n"
    "Output main(Input input, float fade : FADE) {\n"
    "    queue.Append(global); image[int2(0, 0)] = fade; written[0] = 1;\n"
    "    Output output;\n"
    "    output.first = plain.Sample(plainSampler, input.uv) + first.Sample(sampler1, input.uv) +\n"
    "                   spaced[1].Sample(sampler1, input.uv) + placed.Sample(sampler1, input.uv);\n"
    "    output.second = a + b + f + items[0].flags + results[0] + texels[0] + input.normal.x;\n"
    "    return output;\n"
    "}\n";

static const char simple[] = "float4 main() : SV_Target { return 1; }\n";

static const char *facts_after(const char *program, const char *arguments) {
    return must_run("%s %s -o out.spv >&2 && spirv-dis --raw-id out.spv |"
                    " awk -f \"$SOURCE_ROOT/tests/driver/interface_facts.awk\" | sort -u && rm out.spv",
                    program, arguments);
}

// hlslc is started through a link of the tool's name. Bazel puts the working folder on the PATH, so there the link
// would stand for the real tool too.
static void expect_same_interface(const char *tool, const char *common, const char *const *flags, size_t count) {
    Arena arena = {0};
    write_file("shader.frag.hlsl", resources);
    must_run("mkdir links && ln -s \"$HLSLC\" links/%s", tool);
    for (size_t i = 0; i < count; i++) {
        const char *arguments = arena_format(&arena, "%s shader.frag.hlsl %s", common, flags[i]);
        const char *theirs = facts_after(tool, arguments),
                   *ours = facts_after(arena_format(&arena, "links/%s", tool), arguments);
        expect_text(theirs, "Binding", "Location", "Offset");
        write_file("theirs", theirs);
        write_file("ours", ours);
        cr_expect(strcmp(ours, theirs) == 0, "%s %s:\n%s", tool, arguments, run_shell("diff theirs ours").output);
    }
    arena_release(&arena);
}

#define GLSLANG_SHIFTS "--stb 100 --ssb 200 --sub 300 --suavb 400 --sib 500 --sbb 600"
#define GLSLC_SHIFTS \
    "-ftexture-binding-base 100 -fsampler-binding-base 200 -fubo-binding-base 300 -fuav-binding-base 400 " \
    "-fimage-binding-base 500 -fssbo-binding-base 600"

Test(peers, glslang_binds_and_lays_out_alike) {
    static const char *const flags[] = {
        "",
        "--amb --aml --hlsl-offsets",
        "--amb -Os",
        GLSLANG_SHIFTS,
        GLSLANG_SHIFTS " --amb",
        GLSLANG_SHIFTS " --hlsl-iomap",
        GLSLANG_SHIFTS " --hlsl-iomap --amb",
        "--shift-texture-binding 20 1 30 2 --shift-texture-binding 100",
        "--shift-sampler-binding frag 7 --shift-cbuffer-binding frag 9",
        "--resource-set-binding 3 --amb",
        "--resource-set-binding 3",
        "--resource-set-binding frag t0 4 40 s1 5 50 --amb --stb 100",
        "--flatten-uniform-arrays --amb",
        "--target-env vulkan1.1",
        "--target-env vulkan1.1 --target-env spirv1.4",
        "--target-env vulkan1.2 --target-env spirv1.2",
        "--source-entrypoint main -e renamed",
    };
    expect_same_interface("glslangValidator", "-D -V -e main", flags, COUNT_OF(flags));
}

Test(peers, glslc_binds_and_lays_out_alike) {
    static const char *const flags[] = {
        "",
        "-fauto-bind-uniforms -fauto-map-locations",
        "-O -g -fauto-bind-uniforms",
        GLSLC_SHIFTS,
        GLSLC_SHIFTS " -fauto-bind-uniforms",
        GLSLC_SHIFTS " -fhlsl-iomap -fauto-bind-uniforms",
        "-ftexture-binding-base vert 5 -fsampler-binding-base frag 7",
        "-fresource-set-binding t0 4 40 s1 5 50",
        "--target-env=vulkan1.1",
        "--target-env=vulkan1.2 --target-spv=spv1.2",
    };
    expect_same_interface("glslc", "-fshader-stage=frag", flags, COUNT_OF(flags));
}

// The exit status, the files that were made, and the rules in those that are depfiles.
static const char *effects_of(const char *program, const char *arguments) {
    return must_run("mkdir run && cd run && cp ../*.hlsl ../*.frag . && { %s %s >/dev/null; echo status $?; } &&"
                    " rm *.hlsl *.frag && ls && find . -name '*.d' -exec cat {} + && cd .. && rm -r run",
                    program, arguments);
}

static void expect_same_effects(const char *tool, const char *const *lines, size_t count) {
    Arena arena = {0};
    write_file("good.frag.hlsl", simple);
    write_file("stageless.hlsl", simple);
    write_file("plain.frag", simple);
    write_file("bad.frag.hlsl", "float4 main() : SV_Target { return missing; }\n");
    for (size_t i = 0; i < count; i++) {
        const char *theirs = effects_of(tool, lines[i]);
        const char *ours = effects_of(arena_format(&arena, "hlslc --as=%s", tool), lines[i]);
        cr_expect(strcmp(ours, theirs) == 0, "%s %s:\n%s\nbut hlslc:\n%s", tool, lines[i], theirs, ours);
    }
    arena_release(&arena);
}

Test(peers, glslang_ends_and_names_its_files_alike) {
    static const char *const lines[] = {
        "-V -e main good.frag.hlsl",
        "-e main good.frag.hlsl",
        "-D -V -e main plain.frag --vn words",
        "-D -H -S frag -e main stageless.hlsl",
        "-V -e main good.frag.hlsl -o x.spv --depfile x.d",
        "-E good.frag.hlsl",
        "-V -e main bad.frag.hlsl",
        "-V -e main stageless.hlsl",
        "-V -e main absent.frag.hlsl",
        "-e main good.frag.hlsl -o x.spv",
        "--no-such-flag",
    };
    expect_same_effects("glslangValidator", lines, COUNT_OF(lines));
}

Test(peers, glslc_ends_and_names_its_files_alike) {
    static const char *const lines[] = {
        "-fshader-stage=frag stageless.hlsl",
        "-fshader-stage=fragment -c stageless.hlsl -MD",
        "-fshader-stage=frag -S good.frag.hlsl -MD -MF rules.d",
        "-fshader-stage=frag stageless.hlsl -o x.spv -MD -MT target",
        "-fshader-stage=frag -M stageless.hlsl",
        "-fshader-stage=frag -E stageless.hlsl -o x.txt",
        "-x hlsl -c plain.frag",
        "-fshader-stage=frag bad.frag.hlsl",
        "-fshader-stage=frag stageless.hlsl -MF rules.d",
        "stageless.hlsl",
        "--no-such-flag",
    };
    expect_same_effects("glslc", lines, COUNT_OF(lines));
}

Test(peers, each_tool_has_its_own_meaning_of_the_levels) {
    write_file("a.frag.hlsl", resources);
    expect_text(must_run("hlslc --as=glslang -H -Os a.frag.hlsl"), "OpName", "OpMemberName %Packed 1 \"c\"");
    expect_text(must_run("hlslc --as=glslang -H -Os -g0 a.frag.hlsl"), "OpEntryPoint", "!OpName");
    expect_text(must_run("hlslc --as=glslc -S -o - a.frag.hlsl"), "OpName");
    expect_text(must_run("hlslc --as=glslc -S -o - -O a.frag.hlsl"), "OpEntryPoint", "!OpName");
    expect_text(must_run("hlslc --as=dxc -T ps_6_0 a.frag.hlsl"), "in.var.TEXCOORD0");
}

Test(peers, modules_as_text_are_c_with_the_same_words) {
    write_file("a.frag.hlsl", simple);
    write_file("dump.c", "#include <stdint.h>\n#include <stdio.h>\n#include \"named.h\"\n"
                         "const uint32_t braced[] =\n#include \"braced.h\"\n;\n"
                         "const uint32_t listed[] = {\n#include \"listed.h\"\n};\n"
                         "#define DUMP(array) fwrite(array, sizeof array, 1, stdout)\n"
                         "int main(void) { DUMP(named); DUMP(braced); DUMP(listed); }\n");
    must_run("hlslc --as=glslang -V -g0 a.frag.hlsl -o a.spv && hlslc --as=glslang -V -g0 a.frag.hlsl --vn named -o "
             "named.h");
    must_run(
        "hlslc --as=glslc -O -mfmt=c a.frag.hlsl -o braced.h && hlslc --as=glslang -V -g0 -x a.frag.hlsl -o listed.h");
    must_run("cc dump.c && ./a.out >dumped && cat a.spv a.spv a.spv | cmp - dumped");
}

Test(peers, what_cannot_be_honoured_is_refused) {
    static const char *const cases[][2] = {
        {"--as=glslang -V a.frag", "would be read as GLSL"},
        {"--as=glslc a.frag", "say -x hlsl"},
        {"--as=glslc -x glsl a.frag", "only HLSL"},
        {"--as=glslang -G a.frag.hlsl", "the only target is Vulkan"},
        {"--as=glslc --target-env=opengl a.frag.hlsl", "does not take 'opengl'"},
        {"--as=glslc --target-env=vulkan1.0 --target-spv=spv1.5 a.frag.hlsl", "Vulkan 1.0 does not take SPIR-V 1.5"},
        {"--as=glslc a.frag.hlsl b.frag.hlsl", "-c compiles each by itself"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ShellResult result = run_shell("hlslc %s", cases[i][0]);
        cr_expect(result.status == 1);
        expect_text(result.errors, cases[i][1]);
    }
}

// The numbers are those of glslang 16. Debian's has no shift for combined samplers.
Test(peers, textures_can_be_made_combined_samplers) {
    write_file("shader.frag.hlsl",
               "struct Pair { Texture2D image; SamplerState filter; }; SamplerState reserved : register(s0, space0);\n"
               "Texture2D first : register(t2); SamplerComparisonState compared[]; Texture2D shadows[3]; Pair pair;\n"
               "float4 look(Texture2D t, SamplerState s) { return t.Sample(s, 0.5); }\n"
               "float4 main(uint i : INDEX) : SV_Target { return look(first, reserved) + first.Load(0) +\n"
               "    shadows[1].SampleCmp(compared[i], 0.5, 0) + look(pair.image, pair.filter); }\n");
    expect_text(
        must_run("\"$HLSLC\" --as=glslang -V -H -Od --amb --auto-sampled-textures --stb 10 --scsb 30 shader.frag.hlsl"),
        "%first Binding 32", "%shadows Binding 30", "%pair_image Binding 31", "!OpTypeSampler", "!OpSampledImage");
    expect_text(must_run("\"$HLSLC\" --as=glslc -S -fshader-stage=frag -fauto-bind-uniforms "
                         "-fauto-combined-image-sampler shader.frag.hlsl -o -"),
                "%first Binding 2", "%shadows Binding 0", "OpTypeSampledImage", "!OpTypeSampler");
}
