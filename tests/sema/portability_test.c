// What Direct3D or DXC takes, and a port should not have to edit.
#include "tests/support/interface.h"
#include "tests/support/run.h"

#define MAIN(body) "[numthreads(1, 1, 1)] void main() { " body " }"

Test(portability, names_may_have_letters_outside_ascii) {
    expect_body("\n#define \xC3\x89T\xC3\x89 3\n#define JOIN(a, b) a##b\nstruct Gr\xC3\xB6\xC3\x9F"
                "e { int \xE5\xB9\x85; };",
                "Gr\xC3\xB6\xC3\x9F"
                "e \xCE\xB1 = {input[0]}; int x\xCE\xB1 = \xC3\x89T\xC3\x89;"
                "output[0] = \xCE\xB1.\xE5\xB9\x85 * JOIN(x, \xCE\xB1);",
                INTS(5), INTS(15));
    expect_error("",
                 MAIN("int a\xC3\x97"
                      "b;"),
                 1, "stray byte 0xC3");
    expect_error("", MAIN("int a\xE2\x80\x8B;"), 1, "zero-width space");
    expect_error("", MAIN("int a\xEF\xBC\x9B"), 1, "stray byte 0xEF");
    expect_error("", "int a\xE5\xB9", 1, "stray byte 0xE5");
}

Test(portability, an_array_may_be_empty) {
    expect_body(
        "template <uint N> struct List { int before; int items[N]; int after;"
        "  int sum() { int all = before + after; for (uint i = 0; i < N; i++) all += items[i]++; return all; } };",
        "List<0> none = {input[0], 2}; List<1> one = {1, input[0], 2}; float local[0];"
        "output[0] = none.sum(); output[1] = one.sum(); output[2] = sizeof(none);",
        INTS(5), INTS(7, 8, 8));
    expect_body("struct List { int items[0]; };",
                "List lists[2]; int i = 0, j = input[0]; lists[i++].items[j++] = 1; output[0] = i; output[1] = j;",
                INTS(5), INTS(1, 6));
    expect_error("", "Texture2D none[0];" MAIN(""), 1, "must be positive");
}

Test(portability, a_length_of_zero_fails_a_substitution) {
    expect_body("template <int N> int pick(int list[N], int) { return 1; } template <int N> int pick(int list[1], "
                "float) { return 2; }",
                "int list[1] = {0}; output[0] = pick<0>(list, 0); output[1] = pick<1>(list, 0);", INTS(0), INTS(2, 1));
}

Test(portability, an_unused_buffer_may_hold_resources) {
#define BUFFERS \
    "struct Holder { Texture2D image; float f; }; StructuredBuffer<Texture2D> images; ConstantBuffer<Holder> held;" \
    "RWStructuredBuffer<float> output;\n"
    expect_compute(BUFFERS MAIN("output[0] = 1;"), .bindings = {[2] = {.expect = FLOATS(1)}});
    expect_error("", BUFFERS MAIN("output[0] = images[0][uint2(0, 0)].x;"), 2, "a buffer cannot hold a 'Texture2D");
    expect_error("", BUFFERS MAIN("output[0] = held.f;"), 1, "a buffer cannot hold a 'Texture2D");
}

Test(portability, a_local_effect_object_is_ignored) {
    expect_warning("", MAIN("texture old; BlendState state;"), 1, "effect object ignored");
}

Test(portability, the_first_register_counts_whatever_its_profile) {
    const char *source =
        "Texture2D t : register(vs, t3) : register(ps, t5); float4 main() : SV_Target { return t.Load(0); }";
    expect_spirv("-T ps_6_0", source, "Binding 3");
    expect_spirv("-T ps_6_0 --dialect=glslang", source, "Binding 5");
}

Test(portability, arrays_with_the_same_scalars_convert_implicitly) {
    expect_body("struct Pair { int a, b; }; void swap(inout Pair pairs[2]) { Pair first = pairs[0]; pairs[0] = "
                "pairs[1]; pairs[1] = first; }",
                "int2 vectors[2] = {input[0], 2, 3, 4}; Pair pairs[2] = vectors; int flat[4] = pairs; swap(vectors);"
                "output[0] = pairs[1].a; output[1] = flat[0]; output[2] = vectors[1].x;",
                INTS(7), INTS(3, 7, 7));
    expect_error("", "struct Pair { float a, b; };" MAIN("int2 v[1] = {1, 2}; Pair p[1] = v;"), 1, "cannot convert");
    const char *to_struct = "struct Pair { int a, b; };" MAIN("int v[2] = {1, 2}; Pair p = v;");
    expect_compiles("-HV 2018", to_struct);
    expect_error("", to_struct, 1, "cannot convert");
}

Test(portability, an_array_is_rather_regrouped_than_converted) {
    expect_body(
        "int pick(float list[4]) { return 1; } int pick(int2 list[2]) { return 2; }",
        "float2 pairs[2] = (float2[2])0; int flat[4] = (int[4])0; output[0] = pick(pairs); output[1] = pick(flat);",
        INTS(0), INTS(1, 2));
}

Test(portability, a_load_may_have_a_varying_offset) {
    const char *source =
        "RWStructuredBuffer<float> output; Texture2DArray<float> image; StructuredBuffer<int2> offsets;" MAIN(
            "output[0] = image.Load(int4(1, 0, 1, 0), offsets[0]);");
    expect_compute(source, .flags = "-T cs_6_7",
                   .bindings = {{.expect = FLOATS(7)},
                                {BIND_TEXTURE, .data = FLOATS(1, 2, 3, 4, 5, 6, 7, 8), .shape = SHAPE_2D_ARRAY,
                                 .width = 2, .height = 2, .depth = 2},
                                {.data = INTS(-1, 1)}});
    expect_error("-T cs_6_6", source, 1, "offset must be a constant");
}

Test(portability, a_sample_may_have_a_varying_offset_where_vulkan_is_not_asked) {
    const char *source =
        "Texture2D image; SamplerState s; float4 main(int2 by : BY) : SV_Target { return image.Sample(s, 0, by); }";
    expect_spirv("-T ps_6_7 -fspv-target-env=universal1.5", source, " Offset %", "ImageGatherExtended");
    expect_spirv("-T ps_6_7 -Vd", source, " Offset %");
    expect_error("-T ps_6_7", source, 1, "offset must be a constant");
    expect_spirv(
        "-T ps_6_7 -O0 -Vd",
        "Texture2D image; SamplerState s; static int2 by; [noinline] float4 look() { return image.Sample(s, 0, by); }"
        "float4 main() : SV_Target { by = 2; return look(); }",
        "ConstOffset", "!ImageGatherExtended");
}

Test(portability, a_hull_shader_needs_no_control_point_id) {
    expect_render(
        "struct V { float4 at : SV_Position; }; struct P { float shade : SHADE; };"
        "struct F { float outer[3] : SV_TessFactor; float inner : SV_InsideTessFactor; };"
        "V vs(uint id : SV_VertexID) { return (V)0; } F factors() { return (F)1; }"
        "[domain(\"tri\")] [partitioning(\"integer\")] [outputtopology(\"triangle_cw\")] [outputcontrolpoints(3)]"
        "[patchconstantfunc(\"factors\")] P hs() { return (P)0.25; }"
        "[domain(\"tri\")] float4 ds(F f, OutputPatch<P, 3> p, float3 at : SV_DomainLocation) : SV_Position {"
        "  return float4(at.xy * 4 - 1, p[0].shade + p[1].shade + p[2].shade, 1); }"
        "float4 main(float4 at : SV_Position) : SV_Target { return at.z; }",
        .vertex = "vs", .hull = "hs", .domain = "ds", .probes = {{1, 1, FLOATS(0.75f)}});
}

Test(portability, the_first_thread_hands_over_a_local_payload) {
    const char *flags = "-T as_6_5 -fspv-target-env=vulkan1.2";
#define TASK(body) \
    "struct Load { uint n; }; void send(Load l) { DispatchMesh(1, 1, 1, l); } groupshared Load both[2];" \
    "[numthreads(4, 1, 1)] void main(uint3 id : SV_GroupThreadID) { Load own = {id.x}; " body " }"
    expect_spirv(flags, TASK("DispatchMesh(1, 1, 1, own);"), "TaskPayloadWorkgroupEXT", "LocalInvocationIndex",
                 "OpBranchConditional");
    expect_compiles(flags, TASK("send(own);"));
    expect_compiles(flags, TASK("send((Load)3);"));
    expect_compiles(flags,
                    "struct Given { uint n; }; ConstantBuffer<Given> given;" TASK("DispatchMesh(1, 1, 1, given);"));
    expect_spirv(flags, TASK("both[1] = own; DispatchMesh(1, 1, 1, both[1]);"), "!OpBranchConditional");
}

Test(portability, helper_lanes_can_be_included_on_vulkan_1_0) {
    expect_spirv("-T ps_6_7", "[WaveOpsIncludeHelperLanes] float4 main() : SV_Target { return 1; }",
                 "SPV_KHR_quad_control");
}

Test(portability, a_local_array_with_resources_takes_varying_indices) {
    expect_compute("RWStructuredBuffer<uint> output; StructuredBuffer<uint> low, high;"
                   "struct Entry { StructuredBuffer<uint> source; uint weights[2]; };" MAIN(
                       "Entry entries[3] = {low, 1, 2, low, 3, 4, low, 5, 6}; uint one = low[0], two = low[1];"
                       "entries[one].weights[one] += 10; entries[two].source = high; entries[one - 1] = entries[two];"
                       "for (uint i = 0; i <= two; i++) output[i] = entries[i].source[0] * entries[i].weights[one];"),
                   .bindings = {{.expect = UINTS(600, 14, 600)}, {.data = UINTS(1, 2)}, {.data = UINTS(100)}});
}

Test(portability, integer_matrices_are_read_by_columns) {
    expect_compute("struct Cell { int first; int3x2 m; bool2x2 flags[2]; }; RWStructuredBuffer<int> output;"
                   "StructuredBuffer<Cell> cells; cbuffer Constants { uint2x3 wide; uint one; };"
                   "int sum(int3x2 m) { return m[0][1] + 10 * m._31; }" MAIN(
                       "Cell cell = cells[0]; output[0] = sum(cell.m); output[1] = cells[0].m[one].y; output[2] = "
                       "cells[0].m[2][one];"
                       "output[3] = cell.flags[one][0].y; output[4] = cells[0].flags[1]._21; output[5] = dot(wide[1], "
                       "uint3(1, 10, 100));"),
                   .flags = "-fvk-use-dx-layout",
                   .bindings = {{.expect = INTS(34, 5, 6, 1, 0, 642)},
                                {.data = INTS(9, 1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 0, 7, 0)},
                                {BIND_UNIFORM_BUFFER, .data = UINTS(1, 2, 0, 0, 3, 4, 0, 0, 5, 6, 1, 0)}});
}

Test(portability, integer_matrices_are_written_by_columns) {
    expect_compute(
        "RWStructuredBuffer<int2x2> cells; StructuredBuffer<int> one; void bump(inout int2x2 m) { m[1] += 100; }" MAIN(
            "cells[0] = int2x2(1, 2, 3, 4); cells[1][one[0]] = int2(5, 6); cells[2][0].y = 7; cells[2]._21_22 = "
            "int2(8, 9);"
            "InterlockedAdd(cells[0][0][one[0]], 20); bump(cells[1]); cells[3][0].yx = int2(1, 2);"),
        .bindings = {{.expect = INTS(1, 3, 22, 4, 0, 105, 0, 106, 0, 8, 7, 9, 2, 0, 1, 0)}, {.data = INTS(1)}});
    expect_compute("AppendStructuredBuffer<int2x2> cells;" MAIN("cells.Append(int2x2(1, 2, 3, 4));"),
                   .bindings = {{.expect = INTS(1, 3, 2, 4)}, {.expect = INTS(1)}});
    expect_compiles("-fspv-target-env=vulkan1.2",
                    "uint64_t at; struct S { int2x3 m[2]; }; [[vk::push_constant]] S pushed;" MAIN(
                        "vk::RawBufferStore(at, vk::RawBufferLoad<int2x3>(at + 64) + pushed.m[1]); "
                        "vk::BufferPointer<S>(at).Get() = pushed;"));
}

Test(portability, a_buffer_keeps_the_order_of_its_integer_matrices) {
#define ORDERS \
    "RWStructuredBuffer<int> output; StructuredBuffer<row_major int2x2> rows; StructuredBuffer<int2x2> columns;" \
    "int second(StructuredBuffer<int2x2> buffer) { return buffer[0][0][1]; }"
    expect_compute(ORDERS MAIN("output[0] = second(rows); output[1] = second(columns);"),
                   .bindings = {{.expect = INTS(2, 3)}, {.data = INTS(1, 2, 3, 4)}, {.data = INTS(1, 2, 3, 4)}});
    expect_error("", ORDERS MAIN("StructuredBuffer<int2x2> either = columns; either = rows;"), 1, "not copied");
    expect_error("", ORDERS "void change(StructuredBuffer<int2x2> b) { b = columns; }" MAIN("change(rows);"), 1,
                 "not copied");
    expect_error("",
                 ORDERS "struct Held { StructuredBuffer<row_major int2x2> b; }; Held held;" MAIN("Held copy = held;"),
                 1, "not copied");
    expect_error("",
                 ORDERS "StructuredBuffer<row_major int2x2> two[2];" MAIN("StructuredBuffer<int2x2> copy[2] = two;"), 1,
                 "not copied");
    const char *from_heap = MAIN("RWStructuredBuffer<row_major int2x2> b = ResourceDescriptorHeap[0]; b[0]._12 = 1;");
    expect_error("-T cs_6_6", from_heap, 1, "cannot come from a heap");
    expect_compiles("-T cs_6_6 -Zpr", from_heap);
}

Test(portability, a_global_struct_may_mix_resources_and_data) {
    expect_compute(
        "struct Inner { uint a : 4, b : 4; StructuredBuffer<uint> table; };"
        "struct Input { uint scale; StructuredBuffer<uint> source; Inner inner[2]; uint bias; };"
        "RWStructuredBuffer<uint> output; Input given; uint after;"
        "uint weigh(Input whole) { return whole.source[0] * whole.scale + whole.bias; }" MAIN(
            "output[0] = weigh(given); output[1] = given.inner[1].b + given.inner[1].table[0];"
            "output[2] = given.inner[after].a + given.inner[after].table[0];"),
        .bindings = {{.expect = UINTS(67, 304, 201)},
                     {.data = UINTS(20)},
                     {.data = UINTS(200)},
                     {.data = UINTS(300)},
                     {BIND_UNIFORM_BUFFER, .data = UINTS(3, 0, 0, 0, 0x21, 0, 0, 0, 0x43, 0, 0, 0, 7, 0, 0, 0, 0)}});
    expect_interface("",
                     "struct Input { Texture2D image; float4 size; }; cbuffer Pass : register(b4) { float first; Input "
                     "given : register(t2); };"
                     "Input loose : register(c3) : register(t7); RWBuffer<float4> o;" MAIN(
                         "o[0] = given.image[given.size.xy] + loose.image[loose.size.xy];"),
                     "given: Input, offset 16", "loose: Input, offset 48", "binding 2", "binding 7");
    expect_interface("",
                     "struct Input { Texture2D image; float4 size; }; cbuffer Pass { [[vk::offset(64)]] Input given; };"
                     "RWBuffer<float4> o;" MAIN("o[0] = given.image[given.size.xy];"),
                     "given: Input, offset 64");
    expect_error("", "struct Input { Texture2D image; float4 size; }; Input all[];" MAIN(""), 1, "needs a length");
}

Test(portability, the_data_of_a_static_with_resources_starts_as_zero) {
    expect_compute(
        "RWStructuredBuffer<uint> output; StructuredBuffer<uint> input;"
        "struct State { uint count; StructuredBuffer<uint> source; uint sums[2]; }; static State state, more[2];"
        "uint next() { static State own; own.source = input; return own.count += own.source[1]; }" MAIN(
            "state.source = input; if (input[0]) state.count = more[1].sums[1] = 5;"
            "output[0] = state.count + state.source[1]; output[1] = more[1].sums[1] + 1; next(); output[2] = next();"),
        .bindings = {{.expect = UINTS(7, 1, 14)}, {.data = UINTS(0, 7)}});
    expect_spirv("-Os -fspv-target-env=vulkan1.2",
                 "RWStructuredBuffer<uint> output; struct Node { uint count; vk::BufferPointer<uint> next; };"
                 "static Node node;" MAIN("if (output[1]) node.count = 5; output[0] = node.count;"),
                 "OpSelect", "!Int64");
}

Test(portability, glslang_takes_a_texture_of_a_small_struct) {
#define TEXEL(fields) \
    "struct Texel { " fields " }; RWStructuredBuffer<float> output; Texture2D<Texel> image; SamplerState s;"
    expect_compute(TEXEL("float2 a; float b;")
                       MAIN("output[0] = image.SampleLevel(s, 0, 0).b; output[1] = image[uint2(0, 0)].a.y;"
                            "Texel t = image.Load(0); output[2] = t.a.x; output[3] = image.GatherBlue(s, 0).w;"),
                   .flags = "--dialect=glslang",
                   .bindings = {{.expect = FLOATS(3, 2, 1, 3)},
                                {BIND_TEXTURE, .data = FLOATS(1, 2, 3, 4), .channels = 4},
                                {.kind = BIND_SAMPLER}});
    expect_error("--dialect=glslang", TEXEL("float a; int b;") MAIN(""), 1, "one scalar type");
    expect_error("--dialect=glslang", TEXEL("float4 a; float b;") MAIN(""), 1, "must fit");
    expect_error("--dialect=glslang", TEXEL("") MAIN(""), 1, "needs a field");
    expect_error("", TEXEL("float a;") MAIN(""), 1, "must be scalars or vectors");
}
