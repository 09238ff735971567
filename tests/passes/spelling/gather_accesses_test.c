// A small struct is accessed whole only where the source accesses all of it.
#include "tests/support/run.h"

#define LOADS_IN(source) count_occurrences(disassembly_of("-T ps_6_0 -Os --keep-members", source), "OpLoad")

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
