// Buffers are redeclared with what is used of them, which is still found where it was.
#include "tests/support/run.h"

#define PIXEL "-T ps_6_0 -Os"

Test(trim_buffers, unused_members_go_and_offsets_stay) {
    const char *source = "struct Light { float4 unused; float4 colour; };\n"
                         "cbuffer Frame { float4 first; Light light; float4 last; };\n"
                         "float4 main() : SV_Target { return light.colour; }";
    const char *listing = disassembly_of(PIXEL, source);
    expect_text(listing, "0 Offset 32");
    cr_expect_eq(count_occurrences(listing, " Offset "), 1);
    cr_expect_eq(count_occurrences(disassembly_of(PIXEL " --keep-members", source), " Offset "), 5);
    cr_expect_eq(count_occurrences(disassembly_of("-T ps_6_0 -O3", source), " Offset "), 5);
}

Test(trim_buffers, a_vector_loses_the_lanes_that_are_never_read) {
    expect_spirv(PIXEL, "float4 tint; float main() : SV_Target { return tint.z; }", "Offset 8", "!OpTypeVector");
}

Test(trim_buffers, members_keep_their_scalar_types_and_a_buffer_stays_read_only) {
    expect_spirv(PIXEL, "StructuredBuffer<int> b; float main(uint i : I) : SV_Target { return asfloat(b[i]); }",
                 "OpTypeRuntimeArray %int", "NonWritable");
}

Test(trim_buffers, a_preserved_buffer_keeps_its_binding) {
    expect_spirv(PIXEL " -fspv-preserve-bindings",
                 "cbuffer Unused : register(b5) { float4 a[4]; float b; }; float4 main() : SV_Target { return 1; }",
                 "Binding 5", "!OpTypeArray");
}

Test(trim_buffers, what_remains_is_found_where_it_was) {
    expect_compute("struct Item { float a; float b; float2 c; float4 d; };\n"
                   "RWStructuredBuffer<float> output : register(u0); StructuredBuffer<Item> items : register(t1);\n"
                   "StructuredBuffer<float4> one : register(t2);\n"
                   "cbuffer Frame : register(b3) { float4 table[2]; float4 pick; };\n"
                   "[numthreads(1, 1, 1)] void main() {\n"
                   "    uint i = pick.y, count, stride; items.GetDimensions(count, stride);\n"
                   "    output[0] = items[i].d.y; output[1] = one[i].z; output[2] = dot(table[1].zw, float2(1, 10));\n"
                   "    output[3] = count;\n"
                   "}",
                   .bindings = {{.expect = FLOATS(13, 7, 87, 2)},
                                {.data = FLOATS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)},
                                {.data = FLOATS(1, 2, 3, 4, 5, 6, 7, 8)},
                                {BIND_UNIFORM_BUFFER, .data = FLOATS(1, 2, 3, 4, 5, 6, 7, 8, 0, 1, 0, 0)}});
}

Test(trim_buffers, a_matrix_loses_its_unread_rows_and_columns_in_either_order) {
    const char *source = "RWStructuredBuffer<float4> output : register(u0);\n"
                         "cbuffer Frame : register(b1) { ORDER float4x4 m; float3 v; };\n"
                         "[numthreads(1, 1, 1)] void main() { output[0] = float4(mul((float3x3)m, v), 0); }";
    Values data = FLOATS(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 1, 10, 100, 0);
    expect_spirv("-Os -DORDER=", source, "OpTypeMatrix %v3float 3", "!OpVectorShuffle");
    expect_compute(source, .flags = "-DORDER=row_major",
                   .bindings = {{.expect = FLOATS(321, 765, 1209, 0)}, {BIND_UNIFORM_BUFFER, .data = data}});
    expect_compute(source, .flags = "-DORDER=column_major",
                   .bindings = {{.expect = FLOATS(951, 1062, 1173, 0)}, {BIND_UNIFORM_BUFFER, .data = data}});
}

Test(trim_buffers, a_runtime_array_keeps_its_start_and_its_length) {
    const char *source =
        "struct Particle { float3 position; float mass; };\n"
        "RWStructuredBuffer<float> output : register(u0); StructuredBuffer<Particle> all : register(t1);\n"
        "[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { output[i] = all[i].mass; }";
    expect_spirv("-Os", source, "1 Offset 12", "!0 Offset 12", "ArrayStride 16");
    expect_compute(source, .bindings = {{.expect = FLOATS(4, 8)}, {.data = FLOATS(1, 2, 3, 4, 5, 6, 7, 8)}});
}

Test(trim_buffers, one_filler_stands_for_a_run_of_unused_members) {
    const char *source = "struct Item { float a, b, c, d, e, f, g, h, i, j, k; };\n"
                         "RWStructuredBuffer<float> output : register(u0); StructuredBuffer<Item> all : register(t1);\n"
                         "[numthreads(2, 1, 1)] void main(uint n : SV_GroupIndex) { output[n] = all[n].f; }";
    expect_spirv("-Os", source, "1 Offset 20", "2 Offset 24", "!3 Offset", "ArrayStride 44");
    expect_compute(source, .bindings = {{.expect = FLOATS(5, 16)},
                                        {.data = FLOATS(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17,
                                                        18, 19, 20, 21)}});
}

Test(trim_buffers, a_row_major_matrix_stays_square) {
    const char *source = "ORDER float4x4 m; float3 main(float4 v : V) : SV_Target { return mul(v, m).xyz; }";
    expect_spirv(PIXEL " -DORDER=column_major", source, "RowMajor", "OpTypeMatrix %v4float 4");
    expect_spirv(PIXEL " -DORDER=row_major", source, "ColMajor", "OpTypeMatrix %v3float 4");
}

Test(trim_buffers, a_matrix_keeps_the_stride_that_its_shape_implies) {
    const char *source = "struct S { row_major float4x4 m; }; StructuredBuffer<S> s;\n"
                         "float2 main(float4 v : V) : SV_Target { return mul(v, s[0].m).xy; }";
    expect_spirv(PIXEL, source, "MatrixStride 16", "OpTypeMatrix %v4float 4");
    expect_spirv(PIXEL, "row_major float4x4 m; float2 main(float4 v : V) : SV_Target { return mul(v, m).xy; }",
                 "OpTypeMatrix %v4float 4");
}

Test(pack_members, neighbours_share_their_decorations_and_keep_their_values) {
    const char *source = "RWStructuredBuffer<float> output : register(u0);\n"
                         "cbuffer Frame : register(b1) { float a, b, c, d; float4 e, f, g, h, i; float j; };\n"
                         "[numthreads(1, 1, 1)] void main() {\n"
                         "    output[0] = a + 10 * b + 100 * c + 1000 * d;\n"
                         "    output[1] = dot(e, f) + dot(g, h) + length(i) + j;\n"
                         "}";
    expect_spirv("-Os", source, "Offset 16", "!Offset 8", "!Offset 32", "Offset 96");
    expect_compute(source, .bindings = {{.expect = FLOATS(4321, 31)},
                                        {BIND_UNIFORM_BUFFER, .data = FLOATS(1, 2, 3, 4, 1, 0, 0, 0, 2, 0, 0, 0, 0, 3,
                                                                             0, 0, 0, 4, 0, 0, 0, 0, 8, 0, 9)}});
}

Test(pack_members, a_vector_is_not_made_where_the_stride_would_misalign_it) {
    expect_spirv(PIXEL,
                 "struct S { float a, b, c, d, e; }; StructuredBuffer<S> s;\n"
                 "float main(uint i : I) : SV_Target { return s[i].a / s[i].b - s[i].c / s[i].d; }",
                 "Offset 4", "Offset 12");
}

Test(pack_members, a_writable_buffer_keeps_its_scalars) {
    expect_spirv("-Os",
                 "struct S { uint a, b, c, d; }; RWStructuredBuffer<S> s;\n"
                 "[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {\n"
                 "    s[i].a = 1; s[i + 1].b = 2; s[i + 2].c = 3; s[i + 3].d = 4;\n"
                 "}",
                 "!OpTypeVector");
}

Test(pack_members, a_guarded_scalar_is_not_read_with_its_neighbour) {
    expect_spirv(PIXEL, "float a, b; float main() : SV_Target { [branch] if (a > 0) return a; return sin(b); }",
                 "OpAccessChain");
}
