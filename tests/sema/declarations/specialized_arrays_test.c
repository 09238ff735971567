// Arrays whose lengths come from specialization constants. Each runs with other values than the defaults.
#include "tests/support/run.h"

#define CONSTANTS \
    "[[vk::constant_id(0)]] const uint N = 2; [[vk::constant_id(1)]] const int M = -1; [[vk::constant_id(2)]] const " \
    "bool WIDE = false;" \
    "RWStructuredBuffer<uint> output;"
#define MAIN(body) "[numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) { " body " }"

Test(specialized_arrays, they_grow_with_their_constants) {
    expect_compute(CONSTANTS
                   "static const uint TOTAL = (N << 1) + M + (WIDE ? 3 : 0) + WIDE; groupshared uint tile[TOTAL], "
                   "after[N]; static uint counts[N][2];" MAIN(
                       "uint local[N]; for (uint i = 0; i < N; i++) after[i] = local[i] = 10 * i; for (uint j = zero; "
                       "j < TOTAL; j++) tile[j] = j;"
                       "counts[N - 1][1] += 5; output[0] = tile[TOTAL - 1 + zero]; output[1] = after[N - 1 + zero]; "
                       "output[2] = local[zero + N - 2];"
                       "output[3] = counts[zero + N - 1][1] + counts[3][0]; output[4] = N > 5 ? local[5] : 0;"),
                   .specialization = INTS(6, 2, 1), .bindings = {{.expect = UINTS(17, 50, 40, 5, 50)}});
}

Test(specialized_arrays, they_are_copied_and_passed) {
    expect_compute(CONSTANTS "struct List { uint count; uint items[N + 1]; }; void push(inout List list, uint item) { "
                             "list.items[list.count++] = item; }"
                             "uint last(uint items[N + 1]) { items[0] = 9; return items[N]; } uint third(const List "
                             "list) { return list.items[2]; }" MAIN(
                                 "List list = (List)0; for (uint i = 0; i <= N; i++) push(list, i * i + zero); List "
                                 "copy = list; copy.items[2] = 1;"
                                 "output[0] = last(copy.items); output[1] = third(list); output[2] = copy.items[0];"),
                   .specialization = UINTS(5), .bindings = {{.expect = UINTS(25, 4, 0)}});
}

Test(specialized_arrays, they_size_descriptors_and_buffers) {
    expect_compute(CONSTANTS
                   "StructuredBuffer<uint> sources[N]; cbuffer Lights { uint unused; uint4 lights[N]; };" MAIN(
                       "for (uint i = 0; i < N; i++) output[i] = lights[i].y; output[3] = sources[2][0];"),
                   .specialization = UINTS(3),
                   .bindings = {{.expect = UINTS(1, 2, 3, 30)},
                                {.data = UINTS(10, 20, 30), .count = 3},
                                {BIND_UNIFORM_BUFFER, .data = UINTS(0, 0, 0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0)}});
    expect_spirv(
        "", CONSTANTS "cbuffer Lights { uint4 lights[N]; uint after; };" MAIN("output[0] = lights[zero].x + after;"),
        "Offset 32");
}

Test(specialized_arrays, a_function_reads_one_in_its_buffer) {
    expect_compute(
        CONSTANTS
        "struct Lights { uint4 all[N]; uint last() { return all[N - 1].y; } }; ConstantBuffer<Lights> lights;"
        "[noinline] uint second(uint4 list[N]) { return list[1].y; } uint both(Lights l) { return l.last() + "
        "second(l.all); }" MAIN("output[0] = lights.last(); output[1] = second(lights.all); output[2] = both(lights);"),
        .specialization = UINTS(3),
        .bindings = {{.expect = UINTS(30, 20, 50)},
                     {BIND_UNIFORM_BUFFER, .data = UINTS(0, 10, 0, 0, 0, 20, 0, 0, 0, 30, 0, 0)}});
}

Test(specialized_arrays, they_are_fields_of_a_struct_with_resources) {
    expect_compute(CONSTANTS "struct Given { StructuredBuffer<uint> sources[N]; uint4 scales[N]; }; Given given;" MAIN(
                       "output[0] = given.sources[2][0] * given.scales[N - 1].x;"),
                   .specialization = UINTS(3),
                   .bindings = {{.expect = UINTS(210)},
                                {.data = UINTS(10, 20, 30), .count = 3},
                                [3] = {BIND_UNIFORM_BUFFER, .data = UINTS(0, 0, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0)}});
    expect_error("", CONSTANTS "struct Given { Buffer<uint> b; }; Given all[N];" MAIN("output[0] = all[0].b[0];"), 1,
                 "specialization constants");
}

Test(specialized_arrays, they_lie_in_payloads) {
#define LOAD CONSTANTS "struct Load { uint items[N]; };"
    expect_compiles("-T as_6_5 -fspv-target-env=vulkan1.2",
                    LOAD "groupshared Load load;" MAIN("load.items[zero] = 1; DispatchMesh(1, 1, 1, load);"));
    expect_compiles("-T lib_6_5 -fspv-target-env=vulkan1.2",
                    LOAD "[shader(\"raygeneration\")] void main() {"
                         "Load load = (Load)0; CallShader(0, load); output[0] = load.items[N - 1]; }");
    expect_error("", LOAD "ByteAddressBuffer bytes;" MAIN("bytes.Load<Load>(0);"), 1, "specialized arrays");
    expect_error("", LOAD MAIN("WaveReadLaneFirst((Load)0);"), 1, "specialized arrays");
}

// Once specialized, a literal index past the end would make the module invalid.
Test(specialized_arrays, no_index_is_a_literal) {
    const char *source = CONSTANTS "uint pick(uint list[N]) { return N > 3 ? list[3] : list[0]; }" MAIN(
        "uint list[N]; list[0] = zero; if (N > 3) list[3] = 1; output[0] = pick(list);");
    expect_spirv("-O0", source, "!OpCompositeExtract", "!OpCompositeInsert");
    expect_spirv("-Os", source, "!OpCompositeExtract", "!OpCompositeInsert");
}

Test(specialized_arrays, a_template_takes_their_element_but_not_their_length) {
    expect_compute(CONSTANTS
                   "template <typename T> struct Length { static const uint value = 7; };"
                   "template <typename T, uint K> struct Length<T[K]> { static const uint value = K; }; template "
                   "<typename T> T last(T list[N]) { return list[N - 1]; }" MAIN(
                       "uint list[N]; list[N - 1] = 3; output[0] = Length<uint[N]>::value; output[1] = last(list);"),
                   .specialization = UINTS(5), .bindings = {{.expect = UINTS(7, 3)}});
}

Test(specialized_arrays, what_needs_each_element_is_refused) {
    expect_error("", CONSTANTS MAIN("uint list[N] = {1, 2};"), 1, "use a loop");
    expect_error("", CONSTANTS MAIN("uint list[N]; uint fixed[2] = list;"), 1, "use a loop");
    expect_error("", CONSTANTS MAIN("uint list[N]; output[0] = ((uint2)list).y;"), 1, "use a loop");
    expect_error("", CONSTANTS "struct S { uint list[N]; };" MAIN("S s = (S)1;"), 1, "use a loop");
    expect_error("", CONSTANTS "cbuffer C { uint4 given[N]; };" MAIN("uint4 copy[N] = given;"), 1, "use a loop");
    expect_error("", CONSTANTS "Buffer<uint> grid[N][2];" MAIN("output[0] = grid[0][1][0];"), 1, "use a loop");
    expect_error("-T ps_6_0", CONSTANTS "float main(float list[N] : LIST) : SV_Target { return list[0]; }", 1,
                 "specialization constants");
    expect_error("", CONSTANTS MAIN("uint list[N]; output[0] = sizeof(list);"), 1, "depends on specialization");
    expect_error("", CONSTANTS "struct S { uint list[N]; }; StructuredBuffer<S> all;" MAIN(""), 1, "cannot depend");
    expect_error("",
                 CONSTANTS "template <uint K> uint count(uint list[K]) { return K; }" MAIN(
                     "uint list[N]; output[0] = count(list);"),
                 1, "no matching");
    expect_error("", CONSTANTS MAIN("uint list[max(N, 2)];"), 1, "not a constant integer");
    expect_error("", CONSTANTS MAIN("uint list[M];"), 1, "must be positive");
}
