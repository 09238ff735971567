// Instructions, types and execution modes that a shader spells out in SPIR-V.
#include "tests/support/run.h"

Test(inline_spirv, core_and_extended_instructions) {
    expect_body(
        "[[vk::ext_instruction(141)]] float modulo(float x, float y);"
        "[[vk::ext_instruction(1, \"GLSL.std.450\")]] float rounded(float x);"
        "template <class T> [[vk::ext_instruction(81)]] T lane(vector<T, 2> v, [[vk::ext_literal]] uint index);",
        "output[0] = modulo(input[0], 2); output[1] = rounded(input[0]); output[2] = lane<float>(float2(0, input[0]), "
        "1);",
        FLOATS(-1.25f), FLOATS(0.75f, -1, -1.25f));
}

Test(inline_spirv, references_are_pointers) {
    expect_body(
        "[[vk::ext_instruction(62)]] void store([[vk::ext_reference]] uint target, uint value);"
        "[[vk::ext_instruction(232)]] uint increment([[vk::ext_reference]] uint target, uint scope, uint order);",
        "uint local = 0; store(local, input[0]); output[0] = local; increment(output[0], vk::DeviceScope, 0);",
        UINTS(7), UINTS(8));
}

Test(inline_spirv, a_type_that_hlsl_has_is_not_declared_twice) {
    expect_body("template <uint N> using Number = vk::Literal<vk::integral_constant<uint, N> >;"
                "typedef vk::SpirvType<21, 4, 4, Number<32>, Number<0> > Word;"
                "template <class To, class From> [[vk::ext_instruction(124)]] To bitcast(From value);",
                "Word word = bitcast<Word>(input[0]); output[0] = bitcast<float>(word);", FLOATS(2.5f), FLOATS(2.5f));
}

Test(inline_spirv, execution_modes) {
    expect_spirv("-T cs_6_0 -fspv-target-env=vulkan1.2",
                 "[[vk::ext_capability(4465)]] [numthreads(1, 1, 1)] void main() {"
                 "    vk::ext_execution_mode(4460, 32); vk::ext_execution_mode(4460, 64); }",
                 "DenormFlushToZero 32", "DenormFlushToZero 64");
}

Test(inline_spirv, arguments_must_suit_their_attributes) {
#define USING_LOAD(call) \
    "[[vk::ext_instruction(61)]] uint load([[vk::ext_reference]] uint source, [[vk::ext_literal]] uint flags);" \
    "RWStructuredBuffer<uint> data; [numthreads(1, 1, 1)] void main() {\n data[1] = " call "; }"
    expect_compiles("", USING_LOAD("load(data[0], 1)"));
    expect_error("", USING_LOAD("load(data[0] + 1, 1)"), 2, "must have an address");
    expect_error("", USING_LOAD("load(data[0], data[2])"), 2, "must be a constant");
}

Test(inline_spirv, a_decorated_offset_moves_the_member) {
    expect_compute(
        "struct Spaced { uint first; [[vk::ext_decorate(35, 12)]] uint second; }; RWStructuredBuffer<Spaced> data;"
        "[numthreads(1, 1, 1)] void main() { data[0].second = 5; }",
        .bindings = {{.expect = UINTS(0, 0, 0, 5)}});
}

Test(inline_spirv, capabilities_come_with_what_is_used) {
#define DECLARING(body) \
    "[[vk::ext_capability(4423), vk::ext_extension(\"SPV_KHR_shader_ballot\"), vk::ext_instruction(4422)]] uint " \
    "first(uint x);" \
    "RWBuffer<uint> b; [[vk::ext_capability(22)]] [numthreads(1, 1, 1)] void main() { b[0] = " body "; }"
    expect_spirv("", DECLARING("first(b[1])"), "SubgroupBallotKHR", "SPV_KHR_shader_ballot", "!Int16");
    expect_spirv("", DECLARING("1"), "!SubgroupBallotKHR", "!SPV_KHR_shader_ballot");
}

Test(inline_spirv, a_global_may_just_name_a_defined_type) {
#define WITH_DEFINED_TYPES(body) \
    "[[vk::ext_type_def(0, 21)]] void defineInt([[vk::ext_literal]] int width, [[vk::ext_literal]] int sign);" \
    "[[vk::ext_type_def(1, 23)]] void defineVector(vk::ext_type<0> lane, [[vk::ext_literal]] int count);" \
    "vk::ext_type<0> number; vk::ext_type<1> idle; float scale;" \
    "float main() : SV_Target { defineInt(32, 0); defineVector(number, 4);\n" body "return scale; }"
    expect_compiles("-T ps_6_0", WITH_DEFINED_TYPES(""));
    expect_error("-T ps_6_0", WITH_DEFINED_TYPES("vk::ext_type<1> copy = idle;"), 2, "'idle' has no value");
}

Test(inline_spirv, a_decoration_may_take_the_ids_of_constants) {
    const char *source =
        "float main(\n[[vk::ext_decorate_id(27, vk::SubgroupScope)]] float x : X) : SV_Target { return x; }";
    expect_spirv("-T ps_6_0 -fspv-target-env=vulkan1.2", source, "OpDecorateId %in_var_X UniformId %uint_3");
    expect_error("-T ps_6_0", source, 2, "needs SPIR-V 1.2");
    expect_error("-T ps_6_0",
                 "cbuffer C {\n[[vk::ext_decorate_id(27, 3)]] float x; }; float main() : SV_Target { return x; }", 2,
                 "member with ids");
}

Test(inline_spirv, a_decoration_that_lacks_its_number_is_refused) {
    expect_error("-T ps_6_0", "void main(\n[[vk::ext_decorate(32)]] out float x : SV_Target) { x = 1; }", 2,
                 "decoration 32 takes a number");
    expect_error("-T ps_6_0",
                 "float main(\n[[vk::ext_decorate_string(11, \"\")]] float x : X) : SV_Target { return x; }", 2,
                 "decoration 11 takes a number");
}

Test(inline_spirv, a_bare_mode_cannot_count_the_primitives) {
    expect_error("-T ms_6_5 -fspv-target-env=vulkan1.3",
                 "struct V { float4 p : SV_Position; };\n"
                 "[[vk::spvexecutionmode(5270)]] [outputtopology(\"triangle\")] [numthreads(1, 1, 1)] void main("
                 "out vertices V v[3], out indices uint3 i[1]) {}",
                 2, "number of primitives");
}
