// Offsets, strides and matrix order under each layout rule.
#include "tests/support/interface.h"
#include "tests/support/run.h"

#define MEMBERS \
    "struct Inner { float3 v; };\n" \
    "struct Data { float a; float3 b; Inner c; float2x3 d; row_major float2x3 e; int f[3]; float g; };\n"
#define USE_DATA(read) "RWBuffer<float> o; [numthreads(1, 1, 1)] void main() { o[0] = " read "; }"

static const char constant_data[] = MEMBERS "ConstantBuffer<Data> data;" USE_DATA("data.g");
static const char storage_data[] = MEMBERS "StructuredBuffer<Data> data;" USE_DATA("data[0].g");

Test(layout, packs_vectors_in_constant_buffers_by_default) {
    expect_interface("", constant_data, "b: float32x3, offset 4", "c: Inner, offset 16",
                     "d: float32x3x2, offset 32, column_major, matrix stride 16",
                     "e: float32x3x2, offset 80, row_major, matrix stride 16", "f: [3] (stride 16) int32, offset 112",
                     "g: float32, offset 160");
}

Test(layout, packs_arrays_in_storage_buffers_by_default) {
    expect_interface("", storage_data, "(stride 112) Data", "offset 32, column_major, matrix stride 8",
                     "f: [3] (stride 4) int32, offset 96", "g: float32, offset 108");
}

Test(layout, gl_layout_aligns_vectors) {
    expect_interface("-fvk-use-gl-layout", constant_data, "b: float32x3, offset 16", "g: float32, offset 176");
    expect_interface("-fvk-use-gl-layout", storage_data, "b: float32x3, offset 16", "g: float32, offset 124");
}

Test(layout, dx_layout_fills_the_last_register_of_an_array) {
    expect_interface("-fvk-use-dx-layout", constant_data, "g: float32, offset 148");
    expect_interface("-fvk-use-dx-layout", storage_data, "(stride 92) Data",
                     "offset 28, column_major, matrix stride 8");
}

Test(layout, scalar_layout_pads_a_struct_to_its_widest_scalar) {
    expect_interface("-fvk-use-scalar-layout",
                     "struct S { double a; float b; }; cbuffer C { S s; float z; };" USE_DATA("z"),
                     "z: float32, offset 16");
}

Test(layout, a_vector_never_straddles_a_register) {
    expect_interface("", "cbuffer C { float3 a; float2 b; float3 c; double2 d; };" USE_DATA("c.x"),
                     "b: float32x2, offset 16", "c: float32x3, offset 32", "d: float64x2, offset 48");
}

Test(layout, dx_layout_gives_each_column_of_a_thin_matrix_a_register) {
    expect_compute(
        "RWStructuredBuffer<float> o; cbuffer C { float1x2 m; float z; };"
        "[numthreads(1, 1, 1)] void main() { float1x2 c = m; o[0] = c._11; o[1] = m._12; o[2] = z; }",
        .flags = "-fvk-use-dx-layout",
        .bindings = {{.expect = FLOATS(1, 5, 6)}, {BIND_UNIFORM_BUFFER, .data = FLOATS(1, 2, 3, 4, 5, 6, 7, 8)}});
}

Test(layout, matrix_order_decides_what_is_read) {
    const char *source = "RWStructuredBuffer<float> o; cbuffer C { float2x2 m; };"
                         "[numthreads(1, 1, 1)] void main() { o[0] = m[0][1]; }";
    GpuBinding constants = {BIND_UNIFORM_BUFFER, .data = FLOATS(1, 2, 0, 0, 3, 4, 0, 0)};
    expect_compute(source, .bindings = {{.expect = FLOATS(3)}, constants});
    expect_compute(source, .flags = "-Zpr", .bindings = {{.expect = FLOATS(2)}, constants});
}

Test(layout, bools_are_integers_in_buffers) {
    expect_compute("struct S { bool a; bool2 b; }; RWStructuredBuffer<S> o;"
                   "[numthreads(1, 1, 1)] void main() { S s = o[0]; s.a = !s.a; o[0] = s; }",
                   .bindings = {{.data = UINTS(7, 9, 0, 0), .expect = UINTS(0, 1, 0)}});
}

Test(layout, explicit_offsets_win) {
    expect_interface("", "cbuffer C { float a : packoffset(c2.y); float b; float c : packoffset(c0); };" USE_DATA("a"),
                     "a: float32, offset 36", "b: float32, offset 40", "c: float32, offset 0");
    expect_interface("", "struct S { [[vk::offset(8)]] float a; float b; }; [[vk::push_constant]] S s;" USE_DATA("s.b"),
                     "push_constant s: type.PushConstant.S", "b: float32, offset 12");
}

Test(layout, loose_globals_follow_the_highest_register) {
    expect_interface("", "float x : register(c10); float y; float z : register(c1); float w;" USE_DATA("y"),
                     "x: float32, offset 160", "y: float32, offset 164", "z: float32, offset 16",
                     "w: float32, offset 168");
}

Test(layout, overlapping_members_are_refused) {
    expect_error("", "cbuffer C { float4 a : packoffset(c0);\nfloat b : packoffset(c0.z); };" USE_DATA("b"), 2,
                 "overlaps 'a'");
}

Test(layout, glslang_fills_tails_in_a_cbuffer_but_not_in_loose_globals) {
    expect_interface("--dialect=glslang",
                     "cbuffer C { float a[2]; float b; float3 c; }; float d; float3 e;" USE_DATA("b + d"),
                     "b: float32, offset 20", "c: float32x3, offset 32", "$Global,", "e: float32x3, offset 16");
}

Test(layout, glslang_sizes_a_struct_as_if_it_were_not_packed) {
    expect_interface("--dialect=glslang", "struct S { float a; float3 b; }; StructuredBuffer<S> s;" USE_DATA("s[0].a"),
                     "@data: [] (stride 32) S", "b: float32x3, offset 4");
}

Test(layout, dx_layout_fills_the_last_row_of_a_matrix) {
    expect_compute(
        "RWStructuredBuffer<float> o; cbuffer C { row_major float2x2 m; float z; };"
        "[numthreads(1, 1, 1)] void main() { o[0] = mul(m, float2(z, 1)).y; o[1] = m[1][0]; }",
        .flags = "-fvk-use-dx-layout",
        .bindings = {{.expect = FLOATS(41, 5)}, {BIND_UNIFORM_BUFFER, .data = FLOATS(1, 2, 3, 4, 5, 6, 7, 8)}});
}

Test(layout, an_empty_struct_moves_nothing) {
    expect_interface("", "struct Empty {}; cbuffer C { float a; Empty e; float b; };" USE_DATA("b"),
                     "b: float32, offset 4");
}

Test(layout, an_empty_struct_leaves_the_padding_of_a_register_free) {
    expect_interface(
        "-fvk-use-dx-layout",
        "struct Empty {}; struct S { float a; Empty e; float b; }; cbuffer C { S s; float c; };" USE_DATA("c"),
        "e: Empty, offset 4", "c: float32, offset 8");
}

Test(layout, packoffset_must_align_a_double_under_dx_layout) {
    expect_error("-fvk-use-dx-layout", "cbuffer C { double d : packoffset(c0.y); };" USE_DATA("d"), 1,
                 "cannot place 'd' at offset 4; the next that it allows is 8");
}

Test(layout, an_array_of_empty_structs_takes_room) {
    expect_interface("", "struct Empty {}; cbuffer C { Empty e[2]; float b; };" USE_DATA("b"), "b: float32, offset 32");
}

Test(layout, the_order_of_a_matrix_element_belongs_to_the_declaration) {
    expect_compute(
        "RWStructuredBuffer<float> o; StructuredBuffer<row_major float2x2> rows; StructuredBuffer<float2x2> columns;"
        "float corner(StructuredBuffer<float2x2> b) { return b[0]._12; }"
        "[numthreads(1, 1, 1)] void main() { o[0] = rows[0]._12; o[1] = corner(columns); o[2] = corner(rows); }",
        .bindings = {{.expect = FLOATS(2, 3, 2)}, {.data = FLOATS(1, 2, 3, 4)}, {.data = FLOATS(1, 2, 3, 4)}});
}

Test(layout, a_matrix_of_integers_is_an_array_of_rows_or_of_columns) {
    expect_interface("", "cbuffer C { row_major int2x3 m; };" USE_DATA("m._11"), "m: [2] (stride 16) int32x3");
    expect_interface("", "cbuffer C { int2x3 m; };" USE_DATA("m._11"), "columns: [3] (stride 16) int32x2");
}

Test(layout, bit_fields_of_different_types_share_nothing) {
    expect_interface("", "struct S { uint a : 1; uint b : 1; int c : 1; }; StructuredBuffer<S> s;" USE_DATA("s[0].c"),
                     "c: int32, offset 4");
}

Test(layout, a_copied_bool_becomes_zero_or_one) {
    expect_compute(
        "struct S { bool a; uint b; }; RWStructuredBuffer<S> o; [numthreads(1, 1, 1)] void main() { o[1] = o[0]; }",
        .bindings = {{.data = UINTS(7, 9, 0, 0), .expect = UINTS(7, 9, 1, 9)}});
}

Test(layout, misaligned_members_are_refused) {
    expect_error("", "cbuffer C { float4 a : packoffset(c1.y); };" USE_DATA("a.x"), 1, "the next that it allows is 32");
    expect_error("", "struct S { [[vk::offset(2)]] float a; }; StructuredBuffer<S> s;" USE_DATA("s[0].a"), 1,
                 "offset 2");
}
