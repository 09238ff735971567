// The passes on declarations: buffers, variables and the interface.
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

#define LOADS_IN(source) count_occurrences(disassembly_of(PIXEL " --keep-members", source), "OpLoad")

Test(gather_accesses, a_small_struct_that_is_all_read_is_loaded_once) {
    cr_expect_eq(LOADS_IN("struct S { float4 a, b; }; S s; float4 main() : SV_Target { return s.a * s.b; }"), 1);
}

Test(gather_accesses, a_block_is_reached_through_chains) {
    cr_expect_eq(LOADS_IN("float4 a, b; float4 main() : SV_Target { return a * b; }"), 2);
}

Test(gather_accesses, a_guarded_member_is_not_read_early) {
    cr_expect_eq(LOADS_IN("struct S { float4 a, b; }; S s;\n"
                          "float4 main() : SV_Target { [branch] if (any(s.a)) return s.a; return sin(s.b); }"),
                 2);
}

Test(gather_accesses, a_part_of_a_member_does_not_stand_for_all_of_it) {
    cr_expect_eq(LOADS_IN("struct S { float4 a; float4x4 m; }; S s;\n"
                          "float4 main() : SV_Target { return s.a * s.m._11; }"),
                 2);
    cr_expect_eq(LOADS_IN("struct S { float4 a, b[1][3]; }; S s;\n"
                          "float4 main() : SV_Target { return s.a * s.b[0][0]; }"),
                 2);
}

Test(gather_accesses, an_unread_member_of_a_payload_stays_unread) {
    expect_spirv("-T lib_6_3 -Os -fspv-target-env=vulkan1.2 --keep-members",
                 "struct P { float a, b, c; }; RWStructuredBuffer<float> o;\n"
                 "[shader(\"miss\")] void main(inout P p) { o[0] = p.a / p.b; }",
                 "!OpLoad %_struct");
}

Test(gather_accesses, a_large_struct_is_not_loaded_whole) {
    cr_expect_eq(
        LOADS_IN("struct S { float4x4 a, b, c, d, e; }; S s;\n"
                 "float4 main() : SV_Target { return mul(s.a, mul(s.b, mul(s.c, mul(s.d, mul(s.e, 1..xxxx))))); }"),
        5);
}

// Assigning a whole struct in MSL writes its padding too.
Test(gather_accesses, an_element_is_not_stored_whole_over_a_member_that_went) {
    const char *source = "struct S { int a, other, b; }; RWStructuredBuffer<S> s;\n"
                         "[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { s[i].a = i + 1; s[i].b = i + 3; }";
    cr_expect_eq(count_occurrences(disassembly_of("-Os", source), "OpStore"), 2);
    expect_compute(source, .bindings = {{.data = INTS(7, 8, 7, 7, 9, 7), .expect = INTS(1, 8, 3, 2, 9, 4)}});
}

Test(expand_memory, a_block_that_the_source_copies_is_read_member_by_member) {
    const char *source = "struct S { float4 a, b; }; ConstantBuffer<S> block; RWStructuredBuffer<S> copies;\n"
                         "[numthreads(1, 1, 1)] void main(uint i : SV_GroupID) { copies[i] = block; }";
    const char *levels[] = {"-O0", "-O3", "-Os"};
    for (size_t i = 0; i < sizeof levels / sizeof *levels; i++)
        cr_expect_eq(count_occurrences(disassembly_of(levels[i], source), "OpLoad %v4float"), 2, "%s", levels[i]);
}

Test(expand_memory, a_long_array_is_copied_by_a_loop) {
    const char *source = "struct Table { uint entries[80]; }; RWStructuredBuffer<Table> tables;\n"
                         "[numthreads(1, 1, 1)] void main() {\n"
                         "    Table copy = tables[0]; copy.entries[copy.entries[0]] = 9; tables[0] = copy;\n"
                         "}";
    cr_expect_lt(size_of_module("-Os", source), 1500);
    expect_compute(source, .bindings = {{.data = (Values){VALUES_UINT, 320, (uint32_t[80]){2, 5, 6, 7}},
                                         .expect = UINTS(2, 5, 9, 7)}});
}

Test(unused_interface, inputs_go_and_outputs_for_the_next_stage_stay) {
    const char *source = "void main(float4 unused : A, out float4 p : SV_Position, out float2 unset : B) { p = 1; }";
    expect_spirv("-T vs_6_0 -Os", source, "!Input", "Location 0");
    expect_spirv("-T vs_6_0 -Os -fspv-preserve-interface", source, "Input");
}

Test(gather_accesses, the_members_of_an_element_are_stored_together) {
    const char *source =
        "struct Pair { int a; float b; }; RWStructuredBuffer<Pair> pairs;\n"
        "[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) { pairs[i].a = -1 - i; pairs[i].b = 0; }";
    cr_expect_eq(count_occurrences(disassembly_of("-Os", source), "OpStore"), 1);
    expect_compute(source, .bindings = {{.data = INTS(7, 7, 7, 7), .expect = INTS(-1, 0, -2, 0)}});
}

Test(gather_accesses, a_store_does_not_pass_a_load_that_may_see_it) {
    expect_compute("struct Pair { int a, b; }; RWStructuredBuffer<Pair> pairs;\n"
                   "[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex, uint j : SV_GroupID) {\n"
                   "    pairs[i].a = 5; pairs[i].b = pairs[j].a + 1;\n"
                   "}",
                   .bindings = {{.data = INTS(1, 2), .expect = INTS(5, 6)}});
}

Test(gather_accesses, a_storage_block_gets_each_of_its_stores) {
    expect_output("RWStructuredBuffer<uint> output;\n"
                  "[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { output[0] = i + 3; output[1] = 4; }",
                  UINTS(3, 4));
}

Test(initializers, a_constant_output_needs_no_store) {
    const char *source = "float4 main() : SV_Target { return float4(1, 0, 0.5, 1); }";
    expect_spirv(PIXEL, source, "!OpStore");
    expect_render(source, .probes = {{1, 2, FLOATS(1, 0, 0.5f, 1)}});
}

Test(initializers, a_geometry_shader_stores_each_vertex) {
    expect_spirv("-T gs_6_0 -Os",
                 "struct V { float4 c : C; };\n"
                 "[maxvertexcount(3)] void main(point V v[1], inout PointStream<V> s) {\n"
                 "    V one = {1, 1, 1, 1}; [loop] for (int i = 0; i < v[0].c.x; i++) s.Append(one);\n"
                 "}",
                 "OpStore");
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

Test(share_loads, the_lanes_of_a_vector_are_loaded_once) {
    const char *listing =
        disassembly_of("-T ps_6_0 -O3", "float4 v, unused; float main() : SV_Target { return v.x / v.w - v.y; }");
    cr_expect_eq(count_occurrences(listing, "OpLoad"), 1, "%s", listing);
}

Test(share_loads, a_load_is_not_widened_to_a_matrix_or_for_a_guarded_lane) {
    expect_spirv("-T ps_6_0 -O3", "float4x4 m; float main() : SV_Target { return m._11 / m._23; }", "!OpLoad %mat");
    expect_spirv("-T ps_6_0 -O3", "float4 v; float main() : SV_Target { [branch] if (v.x > 0) return 1; return v.w; }",
                 "!OpLoad %v4float");
}

Test(thread_index, stands_for_the_id_only_in_a_workgroup_of_one_row) {
    const char *source =
        "RWStructuredBuffer<uint> output;\n"
        "[numthreads(2, ROWS, 1)] void main(uint3 id : SV_GroupThreadID, uint index : SV_GroupIndex) {\n"
        "    output[index] = id.x + 2 * id.y;\n"
        "}";
    expect_spirv("-Os -DROWS=1", source, "LocalInvocationIndex", "!LocalInvocationId");
    expect_compute(source, .flags = "-DROWS=1", .bindings = {{.expect = UINTS(0, 1)}});
    expect_compute(source, .flags = "-DROWS=2", .bindings = {{.expect = UINTS(0, 1, 2, 3)}});
    expect_spirv("-Os -DROWS=2", source, "LocalInvocationIndex", "LocalInvocationId");
}

Test(thread_index, is_not_added_to_a_shader_that_has_only_the_id) {
    expect_spirv("-Os",
                 "RWStructuredBuffer<uint> output;\n"
                 "[numthreads(2, 1, 1)] void main(uint3 id : SV_GroupThreadID) { output[id.x] = 1; }",
                 "LocalInvocationId", "!LocalInvocationIndex");
}

Test(trim_variables, a_member_that_is_only_written_goes_with_its_capability) {
    const char *source = "struct Inner { double unread; uint kept; }; struct Item { Inner inner; uint other, last; };\n"
                         "groupshared Item items[2]; RWStructuredBuffer<uint> output;\n"
                         "[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {\n"
                         "    Item item = {1.0, i + 5, 7, 8}; items[i] = item; items[i].other = 9;\n"
                         "    GroupMemoryBarrierWithGroupSync();\n"
                         "    output[i] = items[1 - i].inner.kept * 10 + items[1 - i].last;\n"
                         "}";
    expect_spirv("-Os", source, "!Float64", "!uint_9");
    expect_output(source, UINTS(68, 58));
}

Test(trim_tables, a_constant_table_keeps_the_column_that_is_read) {
    const char *source = "struct Row { uint a, b; }; static const Row rows[] = {{11, 12}, {13, 14}, {15, 16}};\n"
                         "RWStructuredBuffer<uint> output;\n"
                         "[numthreads(3, 1, 1)] void main(uint i : SV_GroupIndex) { output[i] = rows[i].b; }";
    expect_spirv("-Os", source, "!uint_13");
    expect_output(source, UINTS(12, 14, 16));
}

Test(trim_tables, a_column_of_one_value_is_put_back_after_the_lookup) {
    const char *source =
        "#define FOUR(n) uint3(n, 7, n + 1), uint3(n + 2, 7, n + 3), uint3(n + 4, 7, n), uint3(n, 7, n)\n"
        "static const uint3 rows[] = {FOUR(100010), FOUR(200020), FOUR(300030), FOUR(400040)};\n"
        "RWStructuredBuffer<uint4> output;\n"
        "[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) { output[i] = uint4(rows[i + 5], 1); }";
    expect_spirv("-Os --disable-pass=split-tables", source, "OpTypeArray %v2uint");
    expect_output(source, UINTS(200022, 7, 200023, 1));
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

Test(expand_memory, a_small_struct_that_is_only_taken_apart_is_not_copied) {
    const char *listing = disassembly_of(
        PIXEL " --keep-members", "struct S { float3 a[12]; }; S s; float3 main() : SV_Target {\n"
                                 "    return sin(s.a[0] / s.a[1]) / cos(s.a[2] - s.a[3]) + pow(s.a[8], s.a[9]) -\n"
                                 "           exp(s.a[4] * s.a[5]) / log(s.a[6] + s.a[7]) * cross(s.a[10], s.a[11]);\n"
                                 "}");
    expect_text(listing, "!OpLoopMerge");
    cr_expect_eq(count_occurrences(listing, "OpLoad"), 1, "%s", listing);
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
