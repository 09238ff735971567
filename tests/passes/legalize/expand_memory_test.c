// Aggregates are copied to and from buffers in parts or by a loop.
#include "tests/support/run.h"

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

Test(expand_memory, a_small_struct_that_is_only_taken_apart_is_not_copied) {
    const char *listing =
        disassembly_of("-T ps_6_0 -Os --keep-members",
                       "struct S { float3 a[12]; }; S s; float3 main() : SV_Target {\n"
                       "    return sin(s.a[0] / s.a[1]) / cos(s.a[2] - s.a[3]) + pow(s.a[8], s.a[9]) -\n"
                       "           exp(s.a[4] * s.a[5]) / log(s.a[6] + s.a[7]) * cross(s.a[10], s.a[11]);\n"
                       "}");
    expect_text(listing, "!OpLoopMerge");
    cr_expect_eq(count_occurrences(listing, "OpLoad"), 1, "%s", listing);
}
