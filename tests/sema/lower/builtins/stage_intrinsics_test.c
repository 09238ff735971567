// Intrinsics that belong to one kind of stage: rays, meshes and attribute evaluation.
#include <string.h>

#include "tests/support/run.h"

#define RAY_FLAGS "-T lib_6_5 -fspv-target-env=vulkan1.2"

Test(stage_intrinsics, rays_with_one_payload_type_share_its_variable) {
    const char *text = disassembly_of(
        RAY_FLAGS, "RaytracingAccelerationStructure scene; RWBuffer<float> output; struct Payload { float light; };"
                   "[shader(\"raygeneration\")] void main() { RayDesc ray = {0, 0, 0, 0, DispatchRaysIndex(), 9};"
                   "    Payload a = {1}, b = {2}; TraceRay(scene, RAY_FLAG_NONE, 255, 0, 1, 0, ray, a);"
                   "    TraceRay(scene, RAY_FLAG_CULL_OPAQUE, 255, 0, 1, 0, ray, b); CallShader(3, b);"
                   "    output[0] = a.light + b.light; }");
    expect_text(text, "LaunchId", "OpExecuteCallableKHR");
    cr_expect_eq(count_occurrences(text, "OpTraceRayKHR"), 2);
    cr_expect_eq(count_occurrences(text, "OpVariable %_ptr_RayPayload"), 1);
}

Test(stage_intrinsics, hit_shaders) {
    expect_spirv(
        RAY_FLAGS,
        "struct Payload { float3 place; }; struct Hit { float2 uv; };"
        "[shader(\"intersection\")] void find() { Hit hit = {ObjectRayOrigin().xy}; ReportHit(RayTMin(), 0, hit); }"
        "[shader(\"anyhit\")] void test(inout Payload payload, Hit hit) {"
        "    payload.place = mul(ObjectToWorld3x4(), hit.uv.xyxy);"
        "    if (InstanceID() == 0) IgnoreHit(); AcceptHitAndEndSearch(); }",
        "OpReportIntersectionKHR", "ObjectToWorld", "OpIgnoreIntersectionKHR", "OpTerminateRayKHR");
}

Test(stage_intrinsics, the_payload_of_a_mesh_dispatch_is_not_copied) {
    expect_spirv("-T as_6_5 -fspv-target-env=vulkan1.3",
                 "struct Payload { uint ids[4]; }; groupshared Payload shared_payload;"
                 "[numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {"
                 "    shared_payload.ids[id] = id; DispatchMesh(2, 1, 1, shared_payload); }",
                 "TaskPayloadWorkgroupEXT", "OpEmitMeshTasksEXT", "! Workgroup");
}

Test(stage_intrinsics, snapped_offsets_count_sixteenths_of_a_pixel) {
    expect_render("float shifted(float2 uv) { return EvaluateAttributeSnapped(uv.x, int2(-8, 0)); }"
                  "float4 main(float2 uv : TEXCOORD0) : SV_Target {"
                  "    return float4(shifted(uv), EvaluateAttributeSnapped(uv, int2(0, 4)).y, "
                  "EvaluateAttributeCentroid(uv.yx)); }",
                  .probes = {{1, 2, FLOATS(0.25f, 0.6875f, 0.625f, 0.375f)}});
}

// SPIRV-Cross writes shaders so: the inputs go to statics, which the other functions read.
Test(stage_intrinsics, an_input_is_evaluated_through_a_static) {
    expect_render(
        "static float2 place; static int2 offset; void choose(int x) { offset = int2(x, 0); }"
        "float shifted() { return EvaluateAttributeSnapped(place.x, offset); }"
        "float4 main(float2 uv : TEXCOORD0) : SV_Target {"
        "    place = uv; choose(-8); float left = shifted(); choose(4); return float4(left, shifted(), 0, 1); }",
        .probes = {{1, 2, FLOATS(0.25f, 0.4375f, 0, 1)}});
}

Test(stage_intrinsics, matrices_are_evaluated_by_rows_and_flat_inputs_are_just_read) {
    expect_spirv("-T ps_6_0 -O0",
                 "float4 main(float2x4 m : M, float3x2 n : N) : SV_Target {"
                 "    return EvaluateAttributeCentroid(m)[1] + EvaluateAttributeAtSample(n._m21, 1); }",
                 "InterpolateAtCentroid", "InterpolateAtSample");
    expect_spirv("-T ps_6_0 -O0",
                 "float main(uint bits : B, double d : D) : SV_Target {"
                 "    return EvaluateAttributeCentroid(asfloat(bits)) + EvaluateAttributeCentroid(d); }",
                 "!Interpolate");
    expect_error("-T ps_6_2 -enable-16bit-types",
                 "float main(half x : X) : SV_Target {\n return EvaluateAttributeCentroid(x); }", 2, "16-bit input");
}

Test(stage_intrinsics, only_inputs_can_be_evaluated) {
    expect_error("-T ps_6_0", "float main(float x : X) : SV_Target {\n return EvaluateAttributeCentroid(sin(x)); }", 2,
                 "input");
}

Test(stage_intrinsics, printf_and_clocks) {
    expect_spirv("-T cs_6_0",
                 "[numthreads(1, 1, 1)] void main() { printf(\"%lu %f\", vk::ReadClock(vk::SubgroupScope), 1.5); }",
                 "NonSemantic.DebugPrintf", "\"%lu %f\"", "OpReadClockKHR");
}

Test(stage_intrinsics, a_query_adds_its_own_flags) {
    expect_spirv("-T cs_6_5 -fspv-target-env=vulkan1.2",
                 "RaytracingAccelerationStructure scene; RWBuffer<float> output;"
                 "void finish(inout RayQuery<RAY_FLAG_CULL_OPAQUE> query) { while (query.Proceed()) "
                 "query.CommitNonOpaqueTriangleHit(); }"
                 "[numthreads(1, 1, 1)] void main() { RayQuery<RAY_FLAG_CULL_OPAQUE> query; RayDesc ray = (RayDesc)1;"
                 "    query.TraceRayInline(scene, RAY_FLAG_CULL_BACK_FACING_TRIANGLES, 255, ray); finish(query);"
                 "    if (query.CommittedStatus() == COMMITTED_TRIANGLE_HIT) output[0] = query.CommittedRayT(); }",
                 "OpRayQueryInitializeKHR", " 80\n", "OpRayQueryConfirmIntersectionKHR",
                 "OpRayQueryGetIntersectionTKHR");
}

Test(stage_intrinsics, an_attribute_at_a_vertex_makes_its_input_an_array) {
    expect_spirv("-T ps_6_1",
                 "struct Input { nointerpolation float3 colour : COLOR; };"
                 "float3 edge(Input input) { return GetAttributeAtVertex(input.colour, 2) - input.colour; }"
                 "float3 main(Input input) : SV_Target { return edge(input); }",
                 "PerVertexKHR", "OpTypeArray");
}

Test(stage_intrinsics, an_untouched_payload_stays) {
    expect_spirv(RAY_FLAGS " -Os",
                 "struct Payload { float light; }; [shader(\"miss\")] void main(inout Payload payload) {}",
                 "IncomingRayPayload");
}

Test(stage_intrinsics, a_mesh_dispatch_reads_its_arguments_after_the_barrier) {
    const char *text =
        disassembly_of("-T as_6_5 -fspv-target-env=vulkan1.3",
                       "struct Payload { uint count; }; groupshared Payload payload;"
                       "[numthreads(4, 1, 1)] void main(uint id : SV_GroupIndex) {"
                       "    if (id == 3) payload.count = 2; DispatchMesh(payload.count, 1, 1, payload); }");
    const char *barrier = strstr(text, "OpControlBarrier");
    cr_assert_not_null(barrier);
    expect_text(barrier, "OpLoad");
}
