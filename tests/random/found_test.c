// Faults that random programs have found, reduced and pinned.
#include "tests/support/run.h"

Test(found, a_named_buffer_struct_is_returned_under_vulkan_1_3) {
    expect_compute(
        "struct Pair { uint2 a; float b; }; RWStructuredBuffer<Pair> pairs; Pair get(uint i) { return pairs[i]; }"
        "[numthreads(1, 1, 1)] void main() { pairs[0].a = get(1).a; }",
        .flags = "-fspv-target-env=vulkan1.3",
        .bindings = {{.data = UINTS(0, 0, 0, 0, 5, 6, 0, 0), .expect = UINTS(5, 6)}});
}

Test(found, a_swizzle_goes_to_an_inout_parameter_that_is_only_read) {
    expect_body("int first(inout int2 v) { return v.x; }", "int3 v = input[0]; output[0] = first(v.zy);", INTS(7),
                INTS(7));
}

Test(found, an_unchanged_inout_argument_is_still_copied_back) {
    expect_body("void f(inout int a, inout int b) { a = 5; }", "int x = input[0]; f(x, x); output[0] = x;", INTS(7),
                INTS(7));
}

Test(found, a_call_follows_a_switch_that_always_returns) {
    expect_body("void put() { output[0] = 2; }", "output[0] = 1; switch (input[0]) { default: case 1: return; } put();",
                INTS(0), INTS(1));
}

Test(found, a_nested_vector_that_straddles_is_the_sources_fault) {
    expect_error(
        "-O3",
        "struct Inner { uint a; int2 b; };\nstruct Outer { uint c; Inner inner; }; RWStructuredBuffer<Outer> data;\n"
        "[numthreads(1, 1, 1)] void main() { data[0].inner.b = 1; }",
        2, "straddles 16 bytes");
}

Test(found, a_lane_is_not_chosen_before_the_test_of_its_index) {
    expect_spirv("-T ps_6_0 -Os",
                 "float main(float4 v : V, uint i : I) : SV_Target { float x = 0; if (i < 4) x = v[i]; return x; }",
                 "OpSelectionMerge", "!OpSelect ");
}

Test(found, a_continue_leaves_two_switches) {
    expect_body("",
                "for (int i = 0; i < input[0]; i++) switch (i & 1) { case 0:"
                "    switch (i & 2) { case 0: continue; } output[0] += i; }",
                INTS(8), INTS(2 + 6));
}

Test(found, literal_indices_stay_in_push_constants_that_are_trimmed_to_a_vector) {
    expect_spirv(
        "-Os",
        "struct Push { uint values[4]; }; [[vk::push_constant]] Push push; RWStructuredBuffer<uint> sums;\n"
        "#define ADD(k) for (uint i = 0; i < lane; i++) sums[lane] = sums[lane] * 31 + push.values[k] % 7;\n"
        "[numthreads(8, 1, 1)] void main(uint lane : SV_GroupIndex) { if (lane < 3) { ADD(0) } else { ADD(1) } }",
        "!OpFunctionCall");
}

Test(found, a_constant_index_comes_out_of_a_call_beside_a_value_that_varies) {
    const char *source =
        "StructuredBuffer<uint> layers[4]; RWStructuredBuffer<uint> sums;"
        "uint pick(uint n, out uint k) {"
        "    k = n + 1; uint s = 0; for (uint i = 0; i < sums[n]; i++) s = s * 3 + sums[i] / (i + n); return s; }"
        "[numthreads(1, 1, 1)] void main() { uint k; sums[0] = pick(0, k); sums[1] = layers[k][0];"
        "    sums[2] = pick(1, k); sums[3] = layers[k][0]; sums[4] = pick(2, k); sums[5] = layers[k][0]; }";
    expect_spirv("-O0", source, "%layers %uint_1", "%layers %uint_2", "%layers %uint_3");
    expect_spirv("-O3", source, "%layers %uint_1", "%layers %uint_2", "%layers %uint_3");
}

Test(found, no_filler_lies_inside_a_matrix_of_the_scalar_layout) {
    expect_compiles("-fvk-use-scalar-layout",
                    "struct T { row_major float2x3 m; uint2 u; }; cbuffer U { T v; }; RWStructuredBuffer<float4> o;"
                    "[numthreads(1, 1, 1)] void main() { o[0] = v.m[0].xzzy; o[1] = v.u.xyyx; }");
}

Test(found, a_member_of_an_object_in_a_buffer_is_copied_out_after_the_call) {
    expect_compute("struct T { uint n; uint f(); }; RWStructuredBuffer<T> data;"
                   "uint g(out uint n) { n = 1; return data[0].n; } uint T::f() { return g(n); }"
                   "[numthreads(1, 1, 1)] void main() { data[1].n = data[0].f(); }",
                   .bindings = {{.data = UINTS(7, 0), .expect = UINTS(1, 7)}});
}
