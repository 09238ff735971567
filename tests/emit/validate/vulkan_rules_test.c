// What Vulkan asks of a module beyond what every validator checks.
#include <stdlib.h>

#include "tests/support/compile.h"

#define RAYS "-T lib_6_3 -fspv-target-env=vulkan1.2"
#define MAIN "RWStructuredBuffer<uint> o; [numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex)"

Test(vulkan_rules, an_address_crosses_lanes_as_words) {
    static const char source[] =
        "struct Job { uint n; vk::BufferPointer<uint> to[2]; }; StructuredBuffer<Job> jobs;" MAIN
        "{ Job job = WaveReadLaneAt(jobs[i], 2); job.to[1].Get() = job.n;"
        "  QuadReadAcrossX(job.to[0]).Get() = 1; }";
    expect_compiles("-fspv-target-env=vulkan1.1", source);
    expect_spirv("-fspv-target-env=vulkan1.2 -O0", source, "OpGroupNonUniformShuffle %v2",
                 "OpGroupNonUniformQuadSwap %v2", "!OpGroupNonUniformShuffle %_ptr", "!Int64");
}

Test(vulkan_rules, an_entry_point_has_one_variable_of_some_kinds) {
    expect_error(RAYS,
                 "struct A { uint a; }; struct B { float b; }; [shader(\"intersection\")] void main() {"
                 "ReportHit(1, 0, (A)1);\n ReportHit(2, 0, (B)2); }",
                 2, "two types of hit attributes");
    expect_compiles(RAYS, "struct A { uint a; }; struct B { float b; };"
                          "[shader(\"intersection\")] void one() { ReportHit(1, 0, (A)1); ReportHit(2, 0, (A)2); }"
                          "[shader(\"intersection\")] void two() { ReportHit(1, 0, (B)1); }");
    expect_error(RAYS,
                 "struct P { uint x; }; RWBuffer<uint> o; [[vk::push_constant]] P a;\n[[vk::push_constant]] P b;"
                 "[shader(\"raygeneration\")] void main() { o[0] = a.x; o[1] = b.x; }",
                 2, "one block of push constants");
    expect_error(RAYS,
                 "struct P { uint x; };\n[[vk::ext_storage_class(5342)]] static P other;"
                 "[shader(\"miss\")] void main(inout P p) { p.x = other.x; }",
                 2, "two incoming payloads");
}

Test(vulkan_rules, a_variable_must_suit_its_storage) {
    expect_error("",
                 "struct Slot { SamplerState s; uint n; };\ngroupshared Slot slots[2];" MAIN
                 "{ InterlockedAdd(slots[i].n, 1, o[i]); }",
                 2, "a resource cannot live in groupshared memory");
    expect_error("", "struct R { uint x; };\n[[vk::shader_record_ext]] ConstantBuffer<R> r;" MAIN "{ o[i] = r.x; }", 2,
                 "only ray-tracing shaders");
    expect_error("",
                 "RWBuffer<uint> o;\n[[vk::ext_builtin_input(29)]] static const uint2 index;"
                 "[numthreads(1, 1, 1)] void main() { o[0] = index.y; }",
                 2, "one 32-bit integer");
}

#define INLINE_ADD(semantics) \
    "[[vk::ext_instruction(234)]] uint add([[vk::ext_reference]] uint to, uint scope, uint order, uint value);" MAIN \
    "{\n add(o[0], 1, " semantics ", i); }"

Test(vulkan_rules, inline_memory_semantics) {
    expect_compiles("", INLINE_ADD("0"));
    expect_compiles("", INLINE_ADD("0x48"));
    expect_error("", INLINE_ADD("0x50"), 2, "sequentially consistent");
    expect_error("", INLINE_ADD("0x40"), 2, "must acquire or release");
    expect_error("", INLINE_ADD("0x8"), 2, "must name a kind of memory");
}

Test(vulkan_rules, derivatives_use_the_khronos_extension_unless_it_is_not_allowed) {
    static const char source[] = MAIN "{ o[i] = ddx(asfloat(o[i])); }";
    expect_spirv("-T cs_6_6", source, "SPV_KHR_compute_shader_derivatives", "!SPV_NV_");
    expect_spirv("-T cs_6_6 -fspv-extension=SPV_NV_compute_shader_derivatives", source, "SPV_NV_", "!SPV_KHR_");
    expect_error("", "\n" MAIN "{ vk::ext_execution_mode(5289); }", 2, "even in X and Y");
}

#define QUERY(fixed, given) \
    "RaytracingAccelerationStructure scene;" MAIN "{ RayQuery<" fixed "> query;" \
    "query.TraceRayInline(scene, " given ", 1, (RayDesc)1); o[i] = query.Proceed(); }"

Test(vulkan_rules, skipping_a_kind_of_primitive_needs_its_capability) {
    static const char capability[] = "RayTraversalPrimitiveCullingKHR";
    expect_spirv("-T cs_6_5", QUERY("0", "RAY_FLAG_SKIP_TRIANGLES"), capability);
    expect_spirv("-T cs_6_5", QUERY("RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", "o[0]"), capability);
    expect_spirv("-T cs_6_5", QUERY("0", "i > 1 ? RAY_FLAG_SKIP_TRIANGLES : 1"), capability);
    expect_spirv("-T cs_6_5", QUERY("RAY_FLAG_FORCE_OPAQUE", "o[0]"), "!RayTraversalPrimitiveCullingKHR");
}

Test(vulkan_rules, a_shader_record_is_a_storage_buffer_to_16_bit_types) {
    expect_spirv(RAYS " -enable-16bit-types",
                 "struct R { uint16_t n; }; [[vk::shader_record_ext]] ConstantBuffer<R> r; struct P { uint n; };"
                 "[shader(\"callable\")] void main(inout P p) { p.n = r.n; }",
                 "OpCapability StorageBuffer16BitAccess");
}

#define VARYINGS "struct V { float4 p : SV_Position; uint n : N; noperspective centroid float f : F; };"

Test(vulkan_rules, outputs_to_the_rasterizer_keep_their_interpolation) {
    expect_spirv("-T vs_6_0 -Os", VARYINGS "V main(float x : X) { return (V)x; }", "Flat", "NoPerspective", "Centroid");
    expect_spirv("-T gs_6_0 -Os",
                 VARYINGS "[maxvertexcount(1)] void main(point float x[1] : X, inout PointStream<V> to) {"
                          "to.Append((V)x[0]); }",
                 "Flat", "NoPerspective", "Centroid");
}

Test(vulkan_rules, a_hull_barrier_orders_outputs_under_the_memory_model) {
    static const char source[] =
        "struct C { float x : X; }; struct F { float e[2] : SV_TessFactor; };"
        "F factors(OutputPatch<C, 2> c) { F f = {c[0].x, c[1].x}; return f; }"
        "[domain(\"isoline\")] [partitioning(\"integer\")] [outputtopology(\"line\")] [outputcontrolpoints(2)]"
        "[patchconstantfunc(\"factors\")] C main(uint i : SV_OutputControlPointID) { return (C)i; }";
    // AcquireRelease, OutputMemory, MakeAvailable and MakeVisible
    expect_spirv("-T hs_6_0 -fspv-target-env=vulkan1.2 -fspv-use-vulkan-memory-model", source,
                 "OpControlBarrier %uint_2 %uint_2 %uint_28680");
    expect_spirv("-T hs_6_0", source, "OpControlBarrier %uint_2 %uint_4 %uint_0");
}

Test(vulkan_rules, strings_are_utf8) {
    expect_spirv("-Zi", "// \xC3\xA0 na\xEFve \xE2\x82\n" MAIN "{ printf(\"\xB0%u\", i); }",
                 "// \xC3\xA0 na\xC3\xAFve \xC3\xA2\xC2\x82\n", "OpString \"\xC2\xB0%u\"");
}

Test(vulkan_rules, no_string_has_more_than_65535_characters) {
    enum { BLANKS = 140000 };
    static const char code[] = MAIN "{}";
    char *source = malloc(BLANKS + sizeof code);
    memset(source, ' ', BLANKS);
    memcpy(source + BLANKS, code, sizeof code);
    cr_expect_eq(count_occurrences(disassembly_of("-Zi", source), "OpSourceContinued"), 2);
    free(source);
}
