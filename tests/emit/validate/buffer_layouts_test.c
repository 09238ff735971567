// Layouts that Vulkan forbids are refused at the member, wherever the buffer is and whichever dialect made it.
#include "tests/support/run.h"

#define USE(value) \
    "\nRWStructuredBuffer<float> o; [numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { o[i] = " value "; }"
#define NESTED "struct Pair { float a; float2 b; };\nstruct Item { float c; Pair pair; };\n"

Test(buffer_layouts, a_straddling_vector_is_refused_in_every_kind_of_memory) {
    static const char *const sources[] = {
        NESTED "StructuredBuffer<Item> items;" USE("length(items[i].pair.b)"),
        NESTED "[[vk::push_constant]] Item item;" USE("length(item.pair.b)"),
        NESTED "uint64_t at;" USE("length(vk::BufferPointer<Item>(at).Get().pair.b)"),
        NESTED "uint64_t at;" USE("length(vk::RawBufferLoad<Item>(at).pair.b)"),
    };
    for (size_t index = 0; index < sizeof sources / sizeof sources[0]; index++) {
        expect_error("-O0", sources[index], 2, "straddles 16 bytes");
        expect_error("-O3 -fspv-enable-maximal-reconvergence", sources[index], 2, "straddles 16 bytes");
        expect_compiles("-fvk-use-scalar-layout", sources[index]);
        expect_compiles("-fvk-use-gl-layout", sources[index]);
        expect_compiles("-Vd", sources[index]);
    }
    expect_error("--dialect=glslang -O3", sources[0], 2, "straddles 16 bytes");
}

Test(buffer_layouts, halves_straddle_behind_a_pointer) {
    expect_error("-T cs_6_2 -enable-16bit-types -O3",
                 "struct Pair { half a; half2 b; };\nstruct Item { float3 c; Pair pair; }; uint64_t at;" USE(
                     "length(vk::BufferPointer<Item>(at).Get().pair.b)"),
                 2, "straddles 16 bytes");
}

Test(buffer_layouts, a_later_element_of_an_array_may_be_the_one) {
    expect_error("-O3",
                 "struct Pair { float a; float2 b; float2 c; };\nstruct Row { Pair pairs[2]; };"
                 "StructuredBuffer<Row> rows;" USE("length(rows[0].pairs[i].b)"),
                 2, "straddles 16 bytes");
}

Test(buffer_layouts, an_unused_buffer_is_no_fault_at_any_level) {
    expect_compiles("", NESTED "StructuredBuffer<Item> items;" USE("1"));
}

Test(buffer_layouts, glslang_cannot_misplace_a_member) {
    expect_error("--dialect=glslang -O3", "cbuffer C {\n float a[2] : packoffset(c1.y); };" USE("a[i]"), 2,
                 "offset 20 though it is aligned to 16");
}

Test(buffer_layouts, glslang_fills_the_last_row_of_a_matrix) {
    expect_compute("RWStructuredBuffer<float> o : register(u0);"
                   "cbuffer C : register(b1) { row_major float2x2 m; float z; };"
                   "[numthreads(1, 1, 1)] void main() { o[0] = mul(m, float2(z, 1)).y; }",
                   .flags = "--dialect=glslang",
                   .bindings = {{.expect = FLOATS(41)}, {BIND_UNIFORM_BUFFER, .data = FLOATS(1, 2, 3, 4, 5, 6, 7, 8)}});
}

// Its stride of 24 bytes suits the matrices only as their member lays them out.
Test(buffer_layouts, an_array_of_matrices_behind_a_pointer_is_reached_through_its_struct) {
    static const char source[] =
        "struct Item { float x; float2x3 m[3]; float2x3 n[2][3]; }; uint64_t at; groupshared float2x3 copy[3];"
        "[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {"
        "    vk::BufferPointer<Item> p = vk::BufferPointer<Item>(at);"
        "    copy = p.Get().m; float2x3 all[2][3] = p.Get().n; GroupMemoryBarrierWithGroupSync();"
        "    p.Get().n[i] = copy; p.Get().x = all[i][i][1][2] + p.Get().m[i][0][1];"
        "}";
    expect_spirv("-O0", source, "ArrayStride 24", "!OpTypePointer PhysicalStorageBuffer %_arr_");
    expect_spirv("-O3", source, "ArrayStride 24", "!OpTypePointer PhysicalStorageBuffer %_arr_");
    expect_compiles("-fspv-target-env=vulkan1.2", source);
}

Test(buffer_layouts, a_trimmed_struct_of_halves_needs_no_more_alignment_than_before) {
    expect_spirv("-T cs_6_2 -enable-16bit-types -fvk-use-scalar-layout -Os",
                 "struct Item { half4 unused[3]; half used; }; StructuredBuffer<Item> items;" USE("items[i].used"),
                 "ArrayStride 26", "Offset 24");
}
