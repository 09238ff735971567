// No module escapes validation, however new its features, and each can be listed.
#include "tests/support/compile.h"

#define MAIN "RWStructuredBuffer<uint> o; [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex)"
// OpFAdd, on integers.
#define WRONG_ADD "[[vk::ext_instruction(129)]] uint add(uint x, uint y);"
#define COMPLAINT "Expected floating scalar or vector type"

static void expect_silent(const char *flags, const char *source) {
    static const char *const levels[] = {"-O0", "-O3", "-Os"};
    for (size_t index = 0; index < sizeof levels / sizeof levels[0]; index++) {
        hlslc_result *result = must_compile_with(flags, levels[index], source);
        cr_expect_str_empty(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS));
        hlslc_result_free(result);
    }
}

Test(validation, a_new_mode_is_listed_and_excuses_nothing) {
    static const char flags[] = "-fspv-enable-maximal-reconvergence";
    expect_silent(flags, MAIN "{ o[i] = 1; }");
    expect_spirv(flags, MAIN "{ o[i] = 1; }", "OpExecutionMode %main MaximallyReconvergesKHR\n", "OpStore");
    expect_error(flags, WRONG_ADD MAIN "{\n o[i] = add(i, 2); }", 2, COMPLAINT);
}

Test(validation, helper_lanes_are_listed_beside_a_source_with_quotes) {
    expect_spirv("-T ps_6_7 -fspv-target-env=vulkan1.3 -Zi",
                 "// \"one\n// two \\\" \\\\ OpNop\n"
                 "[WaveOpsIncludeHelperLanes] float main(float x : X) : SV_Target { return WaveActiveMin(x); }",
                 "OpCapability QuadControlKHR\n", "OpExecutionMode %main RequireFullQuadsKHR\n", "// \\\"one\n// two",
                 "OpGroupNonUniformFMin", "OpFunctionEnd", "!OpGroupDecorate");
}

Test(validation, an_extension_that_nobody_knows_excuses_nothing) {
    expect_error("", WRONG_ADD "[[vk::ext_extension(\"SPV_TEST_later\")]]" MAIN "{\n o[i] = add(i, 2); }", 2,
                 COMPLAINT);
}

// The numbers are in no version of SPIR-V, so these hold with any validator.
#define LATER "[[vk::ext_extension(\"SPV_TEST_later\")]] [[vk::ext_capability(60001)]]"
#define LATER_FEATURES \
    "using Tile = vk::SpirvOpaqueType<60002, float, vk::integral_constant<uint, 8> >;" LATER \
    "[[vk::ext_instruction(60003)]] Tile fill(uint x, [[vk::ext_literal]] uint mode);" \
    "[[vk::ext_instruction(60004)]] void send(Tile tile);" \
    "[[vk::ext_instruction(129)]] Tile sum(Tile a, Tile b);" \
    "[[vk::ext_instruction(60005)]] uint first([[vk::ext_reference]] Tile tile);" \
    "[[vk::ext_instruction(7, \"Test.Later\")]] uint mix(uint x);" \
    "[[vk::ext_builtin_input(60006)]] static const uint3 corners[2];" \
    "[[vk::ext_storage_class(60007)]] static uint special;" \
    "[[vk::ext_decorate(60008, 5)]] RWStructuredBuffer<uint> marked;" \
    "[noinline] Tile twice(Tile tile) { return sum(tile, tile); }"
#define USE_LATER_FEATURES \
    "vk::ext_execution_mode(60009, 3); Tile tile = fill(i, 0);" \
    "for (uint turn = 0; turn < i; turn++) tile = twice(tile);" \
    "send(tile); special = first(tile); marked[i] = mix(corners[i].y + special);"

Test(validation, all_around_later_features_is_judged) {
    expect_silent("", LATER_FEATURES MAIN "{" USE_LATER_FEATURES "}");
    expect_error("", LATER_FEATURES WRONG_ADD MAIN "{" USE_LATER_FEATURES "o[i] = add(first(tile), 2); }", 1,
                 COMPLAINT);
}

Test(validation, later_features_are_listed_by_their_numbers) {
    expect_spirv("-O0", LATER_FEATURES MAIN "{" USE_LATER_FEATURES "}", "OpCapability !60001\n", " !60009 !3\n",
                 " BuiltIn !60006\n", " !60008 !5\n", "OpUnknown(60002, 4) %", "OpUnknown(60003, 5) %",
                 "OpUnknown(60004, 2) ", "OpFAdd", "!OpNop");
}

Test(validation, what_cannot_be_respelled_names_the_remedy) {
    expect_error("", "[[vk::ext_instruction(60003)]] uint next(uint x);" MAIN "{\n o[i] = next(i); }", 2,
                 "a newer SPIRV-Tools, or pass -Vd");
    expect_error("", LATER WRONG_ADD MAIN "{\n o[i] = add(i, 2); }", 2, "if SPV_TEST_later is only too new");
    expect_silent("-Vd", LATER WRONG_ADD MAIN "{ o[i] = add(i, 2); }");
}

#define MESH(body) \
    "Texture2D<float4> t; SamplerState s; struct V { float4 p : SV_Position; };" \
    "struct P { uint rate : SV_ShadingRate; };" WRONG_ADD "[numthreads(4, 1, 1)] [outputtopology(\"triangle\")]" \
    "void main(uint i : SV_GroupIndex, out vertices V v[4], out indices uint3 x[1], out primitives P p[1]) {" \
    "SetMeshOutputCounts(4, 1); x[0] = uint3(0, 1, 2); v[i].p = t.Sample(s, i) + ddx(i * 0.5);" body "}"

Test(validation, a_mesh_shader_with_derivatives_and_shading_rates_is_judged) {
    expect_silent("-T ms_6_6 -fspv-target-env=vulkan1.3", MESH("p[0].rate = 5;"));
    expect_error("-T ms_6_6 -fspv-target-env=vulkan1.3", MESH("\n p[0].rate = add(i, 5);"), 2, COMPLAINT);
}

#define TIMES_4(text) text text text text
#define TIMES_1024(text) TIMES_4(TIMES_4(TIMES_4(TIMES_4(TIMES_4(text)))))

Test(validation, long_control_flow_is_judged) {
    expect_error("-O0",
                 WRONG_ADD "\n#define STEP if (o[0] > i) o[1]++; else o[2]++; if (o[3] > i) o[4]++;\n" MAIN
                           "{" TIMES_1024("STEP STEP ") "\n o[i] = add(i, 2); }",
                 4, COMPLAINT);
}

Test(validation, loops_in_a_row_do_not_count_as_nested) {
    const char *listing = disassembly_of("-O3", "#define LOOP do x = x * x + o[x]; while (x > i);\n" MAIN
                                                "{ uint x = i;" TIMES_1024("LOOP ") TIMES_4("LOOP ") "o[i] = x; }");
    cr_expect_eq(count_occurrences(listing, "OpLoopMerge"), 1028);
}
