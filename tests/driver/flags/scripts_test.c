// Command lines as build scripts write them, and source trees as they lie on disk.
#include "tests/support/shell.h"

#define PIXEL_SHADER "float4 main() : SV_Target { return 1; }\n"
#define VERTEX_SHADER "float4 main() : SV_Position { return 1; }\n"
#define COMPILE "hlslc -T ps_6_0 "
#define GLSLANG "hlslc --as=glslang -V "
#define GLSLC "hlslc --as=glslc "

static void write_sources(void) {
    enter_scratch_folder();
    write_file("a.frag.hlsl", PIXEL_SHADER);
    write_file("b.vert.hlsl", VERTEX_SHADER);
}

TestSuite(scripts, .init = write_sources, .fini = leave_scratch_folder);

static void expect_failure(int status, const char *message, const char *command) {
    ShellResult result = run_shell("%s", command);
    cr_expect_eq(result.status, status, "%s: %d, %s", command, result.status, result.errors);
    expect_text(result.errors, message);
}

Test(scripts, arguments_may_be_empty_or_hold_a_flag_with_its_operands) {
    write_file("my headers/t.h", "Texture2D t : register(t1);\n");
    write_file("c.hlsl", "#include <t.h>\nfloat4 run() : SV_Target { return t[uint2(N, __HLSL_VERSION)]; }\n");
    must_run("hlslc -T ps_6_3 -E run -HV 2018 -I 'my headers' -D 'N=1 + 2' -fvk-t-shift 10 all c.hlsl -Fo apart.spv");
    must_run("hlslc '' '-T ps_6_3' '-E run' '-HV 2018' '-I my headers' '' '-D N=1 + 2' -D '' '-fvk-t-shift 10 all' "
             "c.hlsl '-Fo joined.spv' '' && cmp apart.spv joined.spv");
    must_run("printf '%%s\\r\\n' '\"-T ps_6_0\" \"\"' a.frag.hlsl | iconv -t UTF-16 >flags && hlslc @flags");
}

Test(scripts, dxc_without_spirv_is_refused_or_handed_over) {
    write_file("real", "#!/bin/sh\nprintf '[%s]' \"$@\"; exit 7\n");
    write_file("flags", "-spirv");
    must_run("chmod +x real && ln -s \"$HLSLC\" dxc");
    expect_failure(2, "HLSLC_DXC", "./dxc -T ps_6_0 a.frag.hlsl -Fo a.dxil");
    expect_failure(2, "without -spirv", "HLSLC_DXC=./dxc ./dxc -T ps_6_0 a.frag.hlsl -Fo a.dxil");
    expect_failure(1, "cannot run", "HLSLC_DXC=./absent ./dxc -T ps_6_0 a.frag.hlsl -Fo a.dxil");
    cr_expect_null(read_file("a.dxil"));
    ShellResult result = run_shell("HLSLC_DXC=./real ./dxc -dumpbin '' 'a b' -Fe log");
    cr_expect(result.status == 7 && result.errors[0] == '\0' && read_file("log") == NULL);
    cr_expect_str_eq(result.output, "[-dumpbin][][a b][-Fe][log]");
    expect_text(must_run("HLSLC_DXC=./real ./dxc @flags -T ps_6_0 a.frag.hlsl"), "OpEntryPoint");
    expect_text(must_run("HLSLC_DXC=./real " COMPILE "a.frag.hlsl"), "OpEntryPoint");
    expect_text(must_run("./dxc --version"), "hlslc");
}

Test(scripts, the_strongest_layout_holds_in_any_order) {
    write_file("c.hlsl", "cbuffer C { float3 a; float2 b; float c[2]; float d; };\n"
                         "float4 main() : SV_Target { return a.x + b.x + c[1] + d; }\n");
    must_run(
        "layout() { " COMPILE "c.hlsl $(printf -- '-fvk-use-%%s-layout ' \"$@\") | grep Offset; }\n"
        "for pair in 'dx scalar' 'dx gl' 'gl scalar'; do set -- $pair; alone=$(layout $1)\n"
        "test \"$alone\" = \"$(layout $1 $2)\" -a \"$alone\" = \"$(layout $2 $1)\" -a \"$alone\" != \"$(layout $2)\""
        "|| exit; done");
}

Test(scripts, unknown_names_of_warnings_and_extensions_are_reported) {
    ShellResult result = run_shell(COMPILE "a.frag.hlsl -WX -Wno-convresion -Werror=bogus");
    cr_expect_eq(result.status, 0);
    expect_text(result.errors, "warning: unknown warning option '-Wno-convresion'; did you mean '-Wno-conversion'?",
                "'-Werror=bogus'");
    cr_expect_str_empty(run_shell(COMPILE "a.frag.hlsl -Wall -Wno-error -Wno-error=undef -Wno-c++11-extensions "
                                          "-Wno-for-redefinition -Wno-#pragma-messages")
                            .errors);
    cr_expect_str_empty(run_shell(COMPILE "a.frag.hlsl -Wbogus -Wno-unknown-warning-option").errors);
    expect_failure(1, "error: unknown warning", COMPILE "a.frag.hlsl -Wbogus -Werror=unknown-warning-option");
    expect_failure(2, "did you mean 'SPV_KHR_ray_query'?", COMPILE "a.frag.hlsl -fspv-extension=SPV_KHR_ray_querry");
    expect_failure(2, "did you mean 'SPV_KHR_ray_query'?", COMPILE "a.frag.hlsl -fspv-extension=KHR_ray_query");
    must_run(COMPILE "a.frag.hlsl -fspv-extension=KHR -fspv-extension=SPV_NV_viewport_array2");
}

Test(scripts, includes_are_printed_as_by_dxc) {
    write_file("c.hlsl", "#include \"lib/outer.h\"\n#include \"a.frag.hlsl\"\n");
    write_file("lib/outer.h", "#include \"inner.h\"\n#include \"inner.h\"\n");
    write_file("lib/inner.h", "");
    static const char listing[] = "; Opening file [./lib/outer.h], stack top [0]\n"
                                  "; Opening file [./lib/inner.h], stack top [1]\n"
                                  "; Opening file [./a.frag.hlsl], stack top [2]\n; \n";
    cr_expect_str_eq(must_run(COMPILE "c.hlsl -DA -H -Fo c.spv"), listing);
    expect_text(must_run(COMPILE "c.hlsl -Vi"), listing, "OpEntryPoint");
}

Test(scripts, line_directives_can_be_ignored_and_errors_limited) {
    write_file("c.hlsl", "#line 70 \"other\"\n#error here\n");
    expect_failure(1, "other:70:", COMPILE "c.hlsl");
    expect_failure(1, "c.hlsl:2:", COMPILE "c.hlsl -ignore-line-directives");
    must_run("yes '#error here' | head -n 80 >many.hlsl");
    cr_expect_eq(count_occurrences(run_shell(COMPILE "many.hlsl -ferror-limit=3").errors, "error: here"), 3);
    cr_expect_eq(count_occurrences(run_shell(COMPILE "many.hlsl -ferror-limit 0").errors, "error: here"), 80);
}

Test(scripts, a_header_is_checked_without_a_profile) {
    write_file("good.h", "Texture2D t;\nfloat4 fetch(uint2 at) { return WaveActiveSum(t[at]); }\n");
    write_file("bad.h", "float fetch() { return missing; }\n");
    cr_expect_str_empty(must_run("hlslc -fsyntax-only good.h 2>&1"));
    expect_failure(1, "bad.h:1:24: error", "hlslc -fsyntax-only bad.h");
    expect_failure(1, "'main'", COMPILE "-fsyntax-only good.h");
}

Test(scripts, a_version_of_spirv_alone_brings_its_vulkan) {
    expect_text(must_run(GLSLANG "--target-env spirv1.3 a.frag.hlsl && spirv-val --target-env vulkan1.1 frag.spv &&"
                                 "spirv-dis frag.spv"),
                "Version: 1.3");
    expect_text(must_run(GLSLC "--target-spv=spv1.5 -S a.frag.hlsl -o -"), "Version: 1.5");
    expect_failure(1, "does not take", GLSLANG "--target-env vulkan1.0 --target-env spirv1.3 a.frag.hlsl");
}

Test(scripts, a_preamble_stands_before_the_source) {
    write_file("c.frag.hlsl", "float4 main() : SV_Target { return third; }\n");
    expect_text(must_run(GLSLANG
                         "-H -DONE=0.25 '-P#define TWO ONE * 2' --preamble-text 'static const float third = TWO;'"
                         " c.frag.hlsl"),
                " 0.5");
}

Test(scripts, glslc_takes_the_stage_from_a_flag_then_a_pragma_then_the_name) {
    write_file("c.vert.hlsl", "#pragma shader_stage(fragment)\nTexture2D t : register(t1);\n"
                              "float4 main() : SV_Target { return t[uint2(0, 0)]; }\n");
    expect_text(must_run(GLSLC "-S c.vert.hlsl -ftexture-binding-base frag 10 -o -"), "Fragment", "Binding 11");
    expect_text(must_run(GLSLC "-S -fshader-stage=vert c.vert.hlsl -o -"), "Vertex");
    write_file("d.hlsl", "#pragma shader_stage(pixel)\n" PIXEL_SHADER);
    expect_failure(1, "d.hlsl:1:22: error: unknown stage", GLSLC "d.hlsl");
    write_file("d.hlsl", "#pragma shader_stage(vertex)\n#pragma shader_stage(fragment)\n" PIXEL_SHADER);
    expect_failure(1, "declared as 'vertex' before", GLSLC "d.hlsl");
    write_file("d.hlsl", PIXEL_SHADER);
    expect_failure(1, "tells no stage", GLSLC "d.hlsl");
    expect_text(must_run(GLSLC "-E d.hlsl"), "main");
}

Test(scripts, several_inputs_give_a_module_each) {
    must_run("cp a.frag.hlsl c.hlsl && cp b.vert.hlsl d.hlsl &&" GLSLC
             "-c -fshader-stage=frag c.hlsl -fshader-stage=vert d.hlsl");
    expect_text(must_run("spirv-dis c.spv"), "Fragment");
    expect_text(must_run("spirv-dis d.spv"), "Vertex");
    cr_expect_str_eq(must_run(GLSLC "-M c.hlsl d.hlsl"), "c.spv: c.hlsl\nd.spv: d.hlsl\n");
    expect_failure(1, "cannot read", "rm d.spv;" GLSLC "-c -fshader-stage=vert absent.hlsl d.hlsl");
    cr_expect_not_null(read_file("d.spv"));
    expect_failure(1, "two outputs", "mkdir e; cp d.hlsl e;" GLSLC "-c -fshader-stage=vert d.hlsl e/d.hlsl");
    expect_failure(1, "take only one input", GLSLC "-c a.frag.hlsl b.vert.hlsl -o both.spv");

    must_run(GLSLANG "a.frag.hlsl b.vert.hlsl && spirv-val frag.spv && spirv-val vert.spv");
    expect_failure(1, "cannot be linked", GLSLANG "a.frag.hlsl b.vert.hlsl -o both.spv");
    expect_failure(1, "cannot share automatic bindings", GLSLANG "--amb a.frag.hlsl b.vert.hlsl");
    expect_failure(1, "more than one input", "echo --as=glslc -c a.frag.hlsl b.vert.hlsl | hlslc --batch -");
}

Test(scripts, glslc_drops_an_unused_input_and_glslang_names_no_user_types) {
    write_file("c.vert.hlsl",
               "Buffer<float4> b;\nfloat4 main(float4 unused : A, uint i : B) : SV_Position { return b[i]; }");
    expect_text(must_run(GLSLC "-S c.vert.hlsl -fhlsl-functionality1 -o -"), "OpName", "Location 1", "!Location 0",
                "hlsl_functionality1", "!user_type");
}

Test(scripts, glslc_prefers_include_folders_to_those_of_outer_files) {
    write_file("c.hlsl", "#include \"inner/i.h\"\n");
    write_file("inner/i.h", "#include \"x.h\"\n");
    write_file("x.h", "outer\n");
    write_file("lib/x.h", "library\n");
    expect_text(must_run(GLSLC "-E -I lib c.hlsl"), "library");
    expect_text(must_run("hlslc -P -I lib c.hlsl"), "outer");
}

Test(scripts, po_preprocesses_to_its_operand) {
    write_file("c.hlsl", "#define SIZE 42\nSIZE\n");
    cr_expect_str_eq(must_run("hlslc -Po c.i c.hlsl"), "");
    expect_text(read_file("c.i"), "42");
}

Test(scripts, dot_dot_after_a_link_leads_where_the_system_says) {
    write_file("game/config.h", "of_game\n");
    write_file("shared/config.h", "of_engine\n");
    write_file("game/c.hlsl", "#include \"config.h\"\n#include \"engine/../config.h\"\n#include \"./config.h\"\n");
    must_run(
        "mkdir shared/shaders && ln -s ../shared/shaders game/engine && yes -- '-P game/c.hlsl' | head -n 3 >jobs");
    cr_expect_str_eq(must_run("hlslc -P game/c.hlsl | grep of_ | xargs"), "of_game of_engine of_game\n");
    cr_expect_eq(count_occurrences(must_run("hlslc --batch jobs"), "of_engine"), 3);
}

Test(scripts, pragma_once_knows_a_file_under_every_name) {
    write_file("lib/once.h", "#pragma once\nbody\n");
    must_run("ln -s lib other && ln -s lib/once.h soft.h && ln lib/once.h hard.h && cp lib/once.h copy.h &&"
             "printf '#include \"%%s\"\\n' lib/once.h \"$PWD/lib/once.h\" other/once.h soft.h hard.h LIB/Once.h copy.h"
             " >c.hlsl");
    cr_expect_eq(count_occurrences(must_run("hlslc -P c.hlsl"), "body"), 2);
}

Test(scripts, an_exact_name_wins_over_another_case_and_the_real_one_is_listed) {
    write_file("c.hlsl", "#include \"x.h\"\n#if __has_include(\"y.h\")\n#include \"y.h\"\n#endif\n");
    write_file("X.h", "wrong\n");
    write_file("lib/x.h", "exact\n");
    write_file("lib/Y.h", "folded\n");
    expect_text(must_run("hlslc -P -I lib c.hlsl"), "exact", "folded", "!wrong");
    cr_expect_str_eq(must_run("hlslc -M -I lib c.hlsl"), "c.spv: c.hlsl lib/x.h lib/Y.h\n");
}

Test(scripts, utf16_keeps_every_character) {
    write_file("plain", "\"a \xC3\xA9 \xE2\x82\xAC \xF0\x9F\x99\x82\"\n");
    must_run("iconv -f UTF-8 -t UTF-16 plain >wide && hlslc -P wide | tail -n 1 | cmp - plain");
}

Test(scripts, the_header_of_cooperative_matrices_replaces_that_of_dxc) {
    write_file("c.hlsl", "#include <vk/khr/cooperative_matrix.h>\n#include <vk/spirv.h>\n#include \"a.frag.hlsl\"\n");
    write_file("dxc/vk/khr/cooperative_matrix.h", "#error needs DXC\n");
    must_run(COMPILE "c.hlsl -I dxc -fspv-target-env=vulkan1.3");
    write_file("dxc/vk/spirv.h", "#error is read\n");
    expect_failure(1, "is read", COMPILE "c.hlsl -I dxc -fspv-target-env=vulkan1.3");
}
