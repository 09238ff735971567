// Semantics, locations and the wrappers of each stage.
#include "tests/support/interface.h"
#include "tests/support/run.h"

Test(stages, locations_follow_the_declarations_with_the_result_first) {
    const char *source = "struct V { float4 p : SV_Position; float2x3 z : Z; double4 d : D; };"
                         "V main(out int a : A, bool b : B) { a = b; return (V)0; }";
    expect_interface("-T vs_6_0", source, "out.var.Z: float32x3x2, location 0",
                     "out.var.D: float64x4, flat, location 2", "out.var.A: int32, flat, location 4",
                     "in.var.B: uint32, location 0", "built_in Position");
    expect_interface("-T vs_6_0 -fvk-stage-io-order=alpha", source, "out.var.A: int32, flat, location 0",
                     "out.var.Z: float32x3x2, location 3");
}

Test(stages, a_semantic_on_a_struct_counts_on_through_its_fields) {
    expect_interface("-T ps_6_0",
                     "struct T { float4 a[2]; float b : IGNORED; }; T main() : SV_Target1 { return (T)1; }",
                     "out.var.SV_Target1: [2] float32x4, location 1", "out.var.SV_Target3: float32, location 3");
}

Test(stages, pixel_inputs_carry_their_interpolation) {
    expect_interface("-T ps_6_0",
                     "struct S { float a : A; }; float4 main(noperspective centroid S s, int b : B, nointerpolation "
                     "float c : C, sample float d : D) : SV_Target { return 0; }",
                     "A: float32, no_perspective, centroid", "B: int32, flat", "C: float32, flat",
                     "D: float32, sample");
    expect_error("-T ps_6_0", "void main(linear int a : A) {}", 1, "cannot be interpolated");
}

Test(stages, dual_source_outputs_share_a_location) {
    expect_interface("-T ps_6_0",
                     "void main([[vk::location(0), vk::index(0)]] out float4 a : SV_Target0, [[vk::location(0), "
                     "vk::index(1)]] out float4 b : SV_Target1) { a = b = 1; }",
                     "index 0, location 0", "index 1, location 0");
}

Test(stages, depth_semantics_set_modes) {
    expect_interface("-T ps_6_0", "float main() : SV_DepthLessEqual { return 0; }", "mode DepthReplacing",
                     "mode DepthLess", "built_in FragDepth");
}

Test(stages, wrong_signatures_are_refused) {
    expect_error("-T vs_6_0", "void main(float a) {}", 1, "needs a semantic");
    expect_error("-T vs_6_0", "void main(float a : A,\nfloat b : A) {}", 2, "more than once");
    expect_error("-T vs_6_0", "float main() : SV_Depth { return 0; }", 1, "cannot be used on a vertex shader's output");
    expect_error("-T vs_6_0", "float3 main() : SV_Position { return 0; }", 1, "must be a float4");
    expect_error("-T vs_6_0", "void main([[vk::location(0)]] float a : A,\nfloat b : B) {}", 2, "needs a vk::location");
    expect_error("-T vs_6_0", "void main([[vk::location(0)]] float a[2] : A,\n[[vk::location(1)]] float b : B) {}", 2,
                 "already taken");
    expect_error("-T cs_6_0", "void main() {}", 1, "numthreads");
    expect_error("-T cs_6_0", "[numthreads(1, 1, 1)] void main(float a : A) {}", 1, "cannot be used");
    expect_error("-T cs_6_0", "void mian() {}", 1, "'main' is not defined");
    expect_error("-T lib_6_8", "[shader(\"node\")] [numthreads(1, 1, 1)] void f() {}", 1, "work graphs");
}

Test(stages, thread_ids_may_be_declared_shorter_or_as_floats) {
    expect_compute("RWStructuredBuffer<float> o; [numthreads(2, 1, 1)] void main(uint id : SV_DispatchThreadID, float2 "
                   "group : SV_GroupID) { o[id] = group.x + 0.5; }",
                   .groups = {2}, .bindings = {{.expect = FLOATS(0.5f, 0.5f, 1.5f, 1.5f)}});
}

// A triangle that covers the target.
#define CORNER "float4 corner(uint id) { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }\n"

Test(stages, clip_distances_join_in_the_order_of_their_indexes) {
    expect_render(CORNER
                  "struct V { float4 p : SV_Position; float2 b : SV_ClipDistance1; float a : SV_ClipDistance0; };"
                  "V vs(uint id : SV_VertexID) { V v = {corner(id), 2, 3, 1}; return v; }"
                  "float4 main(float3 all : SV_ClipDistance) : SV_Target { return float4(all, 0); }",
                  .vertex = "vs", .probes = {{1, 1, FLOATS(1, 2, 3)}});
}

Test(stages, y_and_w_are_inverted_on_request) {
    const char *source = CORNER
        "float4 vs(uint id : SV_VertexID, out float y : Y) : SV_Position { y = corner(id).y; return 2 * corner(id); }"
        "float4 main(float4 p : SV_Position, float y : Y) : SV_Target { return float4(y, p.w, 0, 0); }";
    expect_render(source, .vertex = "vs", .probes = {{0, 0, FLOATS(-0.75f, 0.5f)}});
    expect_render(source, .flags = "-fvk-invert-y -fvk-use-dx-position-w", .vertex = "vs",
                  .probes = {{0, 0, FLOATS(0.75f, 2)}});
}

Test(stages, a_geometry_shader_appends_through_a_helper) {
    expect_render(CORNER "struct V { float4 p : SV_Position; float c : C; };"
                         "V vs(uint id : SV_VertexID) { V v = {corner(id), id}; return v; }"
                         "void emit(inout TriangleStream<V> s, V v, float c) { v.c = c; s.Append(v); }"
                         "[maxvertexcount(3)] void gs(triangle V v[3], inout TriangleStream<V> s) { for (int i = 0; i "
                         "< 3; i++) emit(s, v[i], v[1].c + v[2].c); }"
                         "float4 main(V v) : SV_Target { return v.c; }",
                  .vertex = "vs", .geometry = "gs", .probes = {{2, 2, FLOATS(3)}});
}

Test(stages, hull_and_domain_shaders_agree_whatever_their_order) {
    expect_render(
        CORNER
        "struct V { float4 p : P; float z : Z; }; struct K { float e[3] : SV_TessFactor; float i : "
        "SV_InsideTessFactor; float sum : SUM; };"
        "V vs(uint id : SV_VertexID) { V v = {corner(id), id}; return v; }"
        "K constants(InputPatch<V, 3> before, OutputPatch<V, 3> after) { K k = {1, 1, 1, 1, before[2].z + after[1].z}; "
        "return k; }"
        "[domain(\"tri\")] [partitioning(\"integer\")] [outputtopology(\"triangle_cw\")] [outputcontrolpoints(3)] "
        "[patchconstantfunc(\"constants\")]"
        "V hs(InputPatch<V, 3> patch, uint id : SV_OutputControlPointID) { V v = patch[id]; v.z *= 10; return v; }"
        "[domain(\"tri\")] float4 ds(K k, OutputPatch<V, 3> patch, float3 w : SV_DomainLocation, out float2 c : C) : "
        "SV_Position {"
        "  c = float2(k.sum, patch[2].z); return patch[0].p * w.x + patch[1].p * w.y + patch[2].p * w.z; }"
        "float4 main(float2 c : C) : SV_Target { return c.xyxy; }",
        .vertex = "vs", .hull = "hs", .domain = "ds", .probes = {{1, 2, FLOATS(12, 20)}});
}

Test(stages, a_patch_is_read_in_place) {
    expect_spirv("-T ds_6_0 -Os",
                 "struct V { float4 a : A; float4 b : B; }; [domain(\"tri\")] float4 main(OutputPatch<V, 3> p, uint i "
                 ": SV_PrimitiveID) : SV_Position { return p[i].b; }",
                 "!OpCompositeConstruct", "!OpTypePointer Function", "!Location 0");
}

#define MESH(parameters, body) \
    "struct V { float4 p : SV_Position; float2 clip : SV_ClipDistance; float3 n : N; }; struct P { bool cull : " \
    "SV_CullPrimitive; uint m : M; };" \
    "[numthreads(1, 1, 1)] [outputtopology(\"triangle\")] void main(" parameters \
    ") { SetMeshOutputCounts(3, 1); " body " }"

Test(stages, mesh_outputs_are_written_in_place_and_never_read) {
    const char *source =
        MESH("uint i : SV_GroupIndex, out vertices V v[3], out indices uint3 t[1], out primitives P p[1]",
             "v[i].p.xy = 1; v[i].p.w = 2; v[i].clip.y = 3; v[i].n.zx = 4; t[0] = uint3(0, 1, 2); p[0].cull = false; "
             "p[0].m = 1;");
    expect_interface("-T ms_6_5 -fspv-target-env=vulkan1.2", source, "mode OutputVertices 3",
                     "mode OutputPrimitivesEXT 1", "out.var.N: [3] float32x3, location 0", "out.var.M: [1] uint32");
    cr_expect_eq(
        count_occurrences(disassembly_of("-T ms_6_5 -fspv-target-env=vulkan1.2 -fvk-invert-y", source), "OpLoad"), 1);
}

Test(stages, a_mesh_output_is_read_only_where_its_value_is_known) {
    const char *source = MESH("out vertices V v[3], out indices uint3 t[1]", "v[0].p = 1;\nv[0].p.y *= -1;");
    expect_spirv("-T ms_6_5 -fspv-target-env=vulkan1.2 -O3", source, "!OpLoad");
    expect_error("-T ms_6_5 -fspv-target-env=vulkan1.2 -O0", source, 2, "cannot read its outputs");
}

Test(stages, a_mesh_shader_sets_no_more_outputs_than_it_declares) {
    const char *flags = "-T ms_6_5 -fspv-target-env=vulkan1.2";
    expect_error(flags, MESH("out vertices V v[2], out indices uint3 t[1]", ""), 1, "count is larger");
}

Test(stages, modes_that_exclude_each_other_are_refused) {
    expect_error("-T ps_6_0", "[[vk::depth_unchanged]] float main() : SV_DepthLessEqual { return 0; }", 1,
                 "more than one promise about its depth");
    expect_error("-T ds_6_0", "[domain(\"tri\")] [domain(\"quad\")] float4 main() : SV_Position { return 0; }", 1,
                 "more than one domain");
}

Test(stages, the_viewport_mask_has_its_capability) {
    expect_spirv("-T ms_6_5 -fspv-target-env=vulkan1.2",
                 "struct M { [[vk::builtin(\"ViewportMaskNV\")]] int mask[1] : MASK; };" MESH(
                     "out vertices V v[3], out indices uint3 t[1], out primitives M m[1]", "m[0].mask[0] = 3;"),
                 "OpCapability ShaderViewportMaskNV", "SPV_NV_viewport_array2");
}

Test(stages, maximal_reconvergence_excludes_calls_of_other_shaders) {
    const char *flags = "-T lib_6_3 -fspv-target-env=vulkan1.2 -fspv-enable-maximal-reconvergence";
    expect_error(flags, "struct P { int n; }; [shader(\"miss\")] void main(inout P p) {\nCallShader(0, p); }", 2,
                 "invokes others");
}

Test(stages, the_ray_flag_for_micromaps_has_its_capability) {
    expect_spirv("-T cs_6_5 -fspv-target-env=vulkan1.2",
                 "RaytracingAccelerationStructure scene; [numthreads(1, 1, 1)] void main() { RayQuery<0> query;"
                 "query.TraceRayInline(scene, RAY_FLAG_FORCE_OMM_2_STATE, 255, (RayDesc)1); }",
                 "OpCapability RayTracingOpacityMicromap", "SPV_EXT_opacity_micromap");
}

#define DISPATCH(one, other) \
    "struct P { uint n; }; groupshared P a, b, both[2]; [numthreads(1, 1, 1)] void main(uint id : SV_GroupID) {" \
    "if (id) DispatchMesh(1, 1, 1, " one ");\nelse DispatchMesh(2, 1, 1, " other "); }"

Test(stages, an_amplification_shader_has_one_payload_variable) {
    const char *flags = "-T as_6_5 -fspv-target-env=vulkan1.2 -O0";
    const char *text = disassembly_of(flags, DISPATCH("both[0]", "both[1]"));
    cr_expect_eq(count_occurrences(text, "OpVariable %_ptr_TaskPayload"), 1, "%s", text);
    expect_error(flags, DISPATCH("a", "b"), 1, "Vulkan allows one");
}

Test(stages, wrong_mesh_signatures_are_refused) {
    const char *flags = "-T ms_6_5 -fspv-target-env=vulkan1.2";
    expect_error(flags, MESH("out vertices V v[3]", ""), 1, "marked 'indices'");
    expect_error(flags, MESH("out vertices V v[3], out indices uint2 t[1]", ""), 1, "'uint3'");
    expect_error(flags, MESH("out vertices V v[3], out indices uint3 t[1], out primitives P p[2]", ""), 1,
                 "same length");
}

Test(stages, a_library_has_an_entry_point_for_each_marked_function) {
    expect_spirv(
        "-T lib_6_3 -fspv-target-env=vulkan1.2",
        "struct P { float4 c; }; struct R { float4 tint; }; [[vk::shader_record_ext]] ConstantBuffer<R> record;"
        "[shader(\"miss\")] void sky(inout P p) { p.c = record.tint; }"
        "[shader(\"closesthit\")] void hit(inout P p, BuiltInTriangleIntersectionAttributes a) { p.c.xy = "
        "a.barycentrics; }",
        "%sky \"sky\"", "%hit \"hit\"", "IncomingRayPayload", "HitAttribute", "ShaderRecordBufferKHR");
}

Test(stages, semantics_are_recorded_on_request) {
    expect_spirv("-T ps_6_0 -fspv-reflect",
                 "Texture2D<float2> t; float4 main(uint2 at : PLACE) : SV_Target { return t[at].x; }", "\"PLACE\"",
                 "\"texture2d:<float2>\"");
}

Test(stages, glslang_counts_locations_and_needs_no_semantics) {
    expect_interface("-T ps_6_0 --dialect=glslang",
                     "struct O { float4 a; float4 b : SV_Target2; }; O main([[vk::location(5)]] float x, float y[2], "
                     "float z : SV_VertexID) { return (O)x; }",
                     "x: float32, location 5", "y: [2] float32, location 0", "z: float32, location 2",
                     "@entryPointOutput.a: float32x4, location 3");
}

Test(stages, glslang_puts_patch_constants_after_control_points) {
    expect_interface("-T ds_6_0 --dialect=glslang",
                     "struct K { float e[3] : SV_TessFactor; float k : K; }; struct V { float4 p : P; };"
                     "[domain(\"tri\")] [partitioning(\"integer\")] float4 main(K c, OutputPatch<V, 3> v) : "
                     "SV_Position { return v[0].p * c.k; }",
                     "v.p: [3] float32x4, location 0", "c.k: float32, patch, location 1", "mode SpacingEqual");
}

Test(stages, an_output_that_is_never_written_is_not_stored) {
    expect_spirv("-T ps_6_0 -Os",
                 "void main(out float4 a : SV_Target0, out float4 b : SV_Target1, out uint c : SV_Coverage) { a = 1; }",
                 "!Location 1", "!SampleMask");
}

Test(stages, an_unused_payload_stays) {
    expect_spirv("-T lib_6_3 -fspv-target-env=vulkan1.2 -Os",
                 "struct P { float4 c; }; [shader(\"miss\")] void sky(inout P p) {}", "IncomingRayPayload");
}

Test(stages, a_forbidden_extension_is_reported_at_its_variable) {
    expect_error("-T vs_6_1 -fspv-extension=SPV_KHR_device_group",
                 "float main(\nuint view : SV_ViewID) : A { return view; }", 2, "SPV_KHR_multiview");
}

Test(stages, oversized_signatures_are_refused) {
    expect_error("-T vs_6_0", "void main(out float c[1000000] : SV_ClipDistance) {}", 1, "at most 32");
    expect_error("-T ds_6_0", "[domain(\"quad\")] void main(float e[5] : SV_TessFactor) {}", 1, "at most 4");
    expect_error("-T vs_6_0", "struct E {}; struct S { E e[4000]; }; void main(S s[4000]) {}", 1, "more than 4096");
}

Test(stages, exports_need_an_environment_with_linkage) {
    expect_spirv("-T lib_6_3 -fspv-target-env=universal1.5", "export float f(float a) { return a; }",
                 "LinkageAttributes \"f\" Export");
    expect_error("-T lib_6_3", "export float f(float a) { return a; }", 1, "universal1.5");
    expect_error("-T lib_6_3", "float f(float a) { return a; }", 1, "[shader(");
}

Test(stages, a_pixel_shader_may_share_a_struct_that_holds_the_point_size) {
    expect_compiles(
        "-T ps_6_0",
        "struct Varyings { [[vk::location(0)]] float a : A; [[vk::builtin(\"PointSize\")]] float size : PSIZE; };"
        "float4 main(Varyings v) : SV_Target { return v.a; }");
    expect_interface(
        "-T ps_6_0 --dialect=glslang",
        "struct Varyings { [[vk::location(0)]] float a : A; [[vk::builtin(\"PointSize\")]] float size : PSIZE; };"
        "float main(Varyings v) : SV_Target { return v.a; }",
        "v.a: float32, location 0", "v.size: float32, location 1");
}

Test(stages, a_compute_shader_takes_the_signature_of_generated_code) {
    expect_output("struct Nothing {}; struct Ids { uint2 id : SV_DispatchThreadID; }; RWStructuredBuffer<uint> data;\n"
                  "[numthreads(2, 1, 1)] Nothing main(Ids ids, uint id : SV_DispatchThreadID, out Nothing other) {\n"
                  "    data[id] = ids.id.x + 7;\n"
                  "    return other;\n"
                  "}",
                  UINTS(7, 8));
    expect_error("", "struct Something { float x : X; };\n[numthreads(1, 1, 1)] void main(out Something s) {}", 2,
                 "cannot have this output");
}
