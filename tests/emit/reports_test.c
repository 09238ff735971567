// --reflect and --size-report.
#include <stdio.h>

#include "tests/support/compile.h"

static const char shader[] = "struct Light { float3 unused; int power; };\n"
                             "cbuffer Frame : register(b1, space2) { float4x3 view; Light lights[2]; float4 tint; };\n"
                             "Texture2DArray<uint> idle[3] : register(t4);\n"
                             "[[vk::constant_id(7)]] const float gain = 2;\n"
                             "float4 main(float2 uv : TEXCOORD3, float4 p : SV_Position) : SV_Target {\n"
                             "    return tint * lights[1].power * gain + sin(uv.x);\n"
                             "}\n";

// Without white space, so that neighbouring fields can be matched.
static const char *reflection_of(const char *flags, const char *source) {
    static char squeezed[8192];
    hlslc_result *result = must_compile(flags, source);
    size_t length = 0;
    for (const char *at = hlslc_result_text(result, HLSLC_TEXT_REFLECTION); *at && length + 1 < sizeof squeezed; at++) {
        if (*at != ' ' && *at != '\n')
            squeezed[length++] = *at == '"' ? '\'' : *at;
    }
    squeezed[length] = '\0';
    hlslc_result_free(result);
    return squeezed;
}

Test(reflection, is_complete_where_the_module_is_stripped) {
    expect_text(reflection_of("-T ps_6_0 -Os --reflect=out.json", shader), "'version':1",
                "'name':'main','stage':'pixel'", "'used':true,'semantic':'TEXCOORD3','type':'float2','location':0",
                "'built_in_name':'FragCoord'",
                "'name':'Frame','used':true,'set':2,'binding':1,'kind':'uniform_buffer','count':1",
                "'type':'float4x3','offset':0,'size':48,'matrix_stride':16,'matrix_order':'column_major','used':false",
                "'array':[{'length':2,'stride':16}],'offset':48,'size':32,'used':true",
                "'name':'unused','type':'float3','offset':0,'size':12,'used':false",
                "'name':'power','type':'int','offset':12,'size':4,'used':true",
                "'name':'idle','used':false,'set':0,'binding':4,'kind':'sampled_image','count':3",
                "'id':7,'type':'float','default_bits':1073741824");
}

Test(reflection, finds_the_used_members_that_were_merged) {
    const char *source = "cbuffer C { float a, b, c, d; float4 e, f, g, h, i; float idle; };\n"
                         "float4 main() : SV_Target { return a * b + c * d + e * f + g * h + i; }\n";
    expect_spirv("-T ps_6_0 -Os", source, "!Offset 4\n");
    const char *reflection = reflection_of("-T ps_6_0 -Os --reflect=-", source);
    expect_text(reflection, "'name':'idle','type':'float','offset':96,'size':4,'used':false");
    cr_expect(count_occurrences(reflection, "'used':false") == 1, "%s", reflection);
}

Test(reflection, finds_the_members_that_one_varying_index_reaches) {
    const char *source = "cbuffer C { float a, b, c, d; float idle; };\n"
                         "RWBuffer<float> o; Buffer<float> t;\n"
                         "[numthreads(1, 1, 1)] void main(uint i : SV_GroupID) {\n"
                         "    o[0] = a + b;\n"
                         "    if (i > 1) o[t[0]] = c * t[i]; else o[t[0]] = d * t[i];\n"
                         "}\n";
    const char *reflection = reflection_of("-Os --reflect=-", source);
    cr_expect(count_occurrences(reflection, "'used':false") == 1, "%s", reflection);
}

Test(reflection, a_constant_output_is_used) {
    expect_text(reflection_of("-T ps_6_0 -Os --reflect=-", "float4 main() : SV_Target { return 1; }"), "'used':true",
                "!'used':false");
}

Test(reflection, a_buffer_that_only_64_bit_atomics_reach_is_used) {
    expect_text(reflection_of("-T cs_6_6 -Os --reflect=-",
                              "RWByteAddressBuffer b; [numthreads(1, 1, 1)] void main() { b.InterlockedAdd64(0, 1); }"),
                "'name':'b','used':true", "!'used':false");
}

Test(reflection, lists_unused_push_and_specialization_constants) {
    const char *source = "struct P { float a; }; [[vk::push_constant]] P busy; [[vk::push_constant]] P idle;\n"
                         "[[vk::push_constant]] cbuffer Block { int b; };\n"
                         "[[vk::constant_id(3)]] const int steps = -2;\n"
                         "[shader(\"pixel\")] float4 main() : SV_Target { return busy.a; }\n";
    expect_text(reflection_of("-T lib_6_3 -Os --reflect=-", source), "'name':'busy','used':true",
                "'name':'idle','used':false", "'name':'Block','used':false",
                "'name':'steps','used':false,'id':3,'type':'int','default_bits':4294967294");
    expect_spirv("-T lib_6_3 -O0 --reflect=-", source, "!idle", "!steps");
}

Test(reflection, leaves_the_module_as_it_is) {
    cr_expect_eq(size_of_module("-T ps_6_0 --reflect=out.json", shader), size_of_module("-T ps_6_0", shader));
}

Test(size_report, adds_up_to_the_module_and_names_lines) {
    hlslc_result *result = must_compile("-T ps_6_0 -Os --size-report", shader);
    char total[64];
    (void)snprintf(total, sizeof total, " %zu 100.0%%  in all", size_of_module("-T ps_6_0 -Os", shader));
    expect_text(hlslc_result_text(result, HLSLC_TEXT_SIZE_REPORT), total, "  main\n", "  test.hlsl:6\n");
    hlslc_result_free(result);
}
