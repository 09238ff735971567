// The value of an expression that writes a bit-field is what the field then holds.
#include "tests/support/run.h"

Test(bit_fields, an_assignment_gives_the_truncated_value) {
    expect_body("struct Bits { int pad : 5; int small : 4; uint64_t gap : 7; uint64_t wide : 33; };",
                "Bits b = (Bits)0; int copy; output[0] = copy = b.small = input[0]; output[1] = b.pad;"
                "output[2] = int((b.wide = uint64_t(input[0]) << 32) >> 32);",
                INTS(27), INTS(-5, 0, 1));
}

Test(bit_fields, an_update_gives_the_truncated_value) {
    expect_body("struct Ring { uint tail : 2; uint head : 2; };",
                "Ring ring = {0, input[0]}; output[0] = ++ring.head; output[1] = --ring.head; output[2] = ring.head++;"
                "output[3] = ring.head -= 2; output[4] = ring.head *= 3; output[5] = ring.head <<= 1;",
                UINTS(3), UINTS(0, 3, 3, 2, 2, 0));
}

Test(bit_fields, a_write_to_shared_memory_gives_the_truncated_value) {
    expect_body("struct Ring { int tail : 3; int head : 3; }; groupshared Ring ring;",
                "ring = (Ring)0; output[0] = ring.head += input[0]; output[1] = ring.tail;", INTS(4), INTS(-4, 0));
}

Test(bit_fields, a_constant_holds_the_truncated_value) {
    expect_body("struct Bits { uint low : 3; int high : 3; }; static const Bits list[2] = {0, 0, 13, 13};"
                "static const uint first = (uint)list[1]; static const int filled = ((Bits)7).high;",
                "int sized[list[1].low]; output[0] = first; output[1] = filled; output[2] = sizeof(sized);", INTS(0),
                INTS(5, -1, 20));
}

Test(bit_fields, a_cast_from_or_to_a_scalar_takes_the_shared_integer) {
    expect_body(
        "struct Handle { int index : 4; int tag : 4; uint other; }; struct Outer { Handle handle; };",
        "Handle h = (Handle)input[0]; output[0] = h.index; output[1] = h.tag; output[2] = h.other;"
        "Outer made = {1, 2, 3}; output[3] = (uint)made; int sized[(uint)(Handle)0x21]; output[4] = sizeof(sized);",
        INTS(0xE1), INTS(1, -2, 0xE1, 0x21, 4 * 0x21));
}

#define STRUCTS \
    "struct S { uint a : 4, b : 4, c; }; struct Nested { S s; uint d : 3, e : 5; }; struct Derived : S { uint d : 3, " \
    "e : 5; };" \
    "struct Long { int a : 4, b : 4; uint c, d, e; }; struct Three { uint p, q, r; }; struct Four { uint p, q, r, s; " \
    "};"

// The values in the next four tests are those of DXC's modules.
Test(bit_fields, a_cast_from_a_struct_gives_the_integer_for_each_field) {
    expect_body(
        STRUCTS,
        "Long l = {input[0], 2, 3, 4, 5}; uint4 v = (uint4)l; output[0] = v.x; output[1] = v.y; output[2] = v.z;"
        "Derived d = {input[0], 2, 3, 4, 5}; output[3] = ((float3)d).y; output[4] = ((uint[3])d)[2];"
        "Nested n = {input[0], 2, 3, 4, 5}; output[5] = ((uint1x2)n)._12; output[6] = ((Three)l).q;",
        UINTS(1), UINTS(0x21, 0x21, 3, 0x21, 3, 0x21, 0x21));
}

Test(bit_fields, a_cast_to_a_struct_takes_a_scalar_for_each_integer) {
    expect_body(
        STRUCTS,
        "S s = (S)uint3(input[0], 7, 9); output[0] = s.a; output[1] = s.b; output[2] = s.c;"
        "uint2x4 m = {input[0], 2, 0x0B, 4, 5, 6, 7, 8}; Derived d = (Derived)m; output[3] = d.d; output[4] = d.e;"
        "S list[2] = (S[2])m; output[5] = list[1].a; output[6] = list[1].c;"
        "Four f = {input[0], 5, 6, 7}; output[7] = ((S)f).b; output[8] = ((S)f).c;",
        UINTS(0x21), UINTS(1, 2, 7, 3, 1, 0x0B, 4, 2, 5));
}

Test(bit_fields, an_array_gives_each_integer_once_and_fills_field_by_field) {
    expect_body(STRUCTS,
                "uint list[3] = {input[0], 7, 9}; S s = (S)list; output[0] = s.a; output[1] = s.b; output[2] = s.c;"
                "Long longs[1] = {input[0], 2, 3, 4, 5}; uint3 v = (uint3)longs; output[3] = v.x; output[4] = v.y;"
                "S pair[2] = {s, 4, 5, 6}; output[5] = (uint)pair; output[6] = ((S)pair).b;",
                UINTS(0x21), UINTS(1, 7, 9, 0x21, 3, 0x71, 7));
}

Test(bit_fields, like_structs_and_lists_go_field_by_field) {
    expect_body(STRUCTS,
                "Three t = {input[0], 5, 6}; S s = (S)t; output[0] = s.a; output[1] = s.b; output[2] = s.c;"
                "S listed = {uint3(input[0], 2, 3)}; output[3] = listed.b;",
                UINTS(0x21), UINTS(1, 5, 6, 2));
}

Test(bit_fields, constant_casts_agree_with_those_at_run_time) {
    expect_body(
        STRUCTS
        "static const Long l = {-1, 2, 3, 4, 5}; static const S list[2] = (S[2])uint2x4(1, 2, 0x43, 5, 0, 0, 0, 0);"
        "static const Nested n = (Nested)uint2x4(0x21, 2, 0x0B, 0, 0, 0, 0, 0);"
        "template <uint N> uint known() { return N; }",
        "output[0] = known<((uint3)l).y>(); output[1] = known<((uint3)l).z>(); output[2] = known<list[1].b>();"
        "output[3] = known<list[1].c>(); output[4] = known<n.e>(); output[5] = known<((uint4)list).z>();",
        UINTS(0), UINTS(0x2F, 3, 4, 5, 1, 0x43));
}

Test(bit_fields, bools_share_an_integer) {
    expect_body("struct Flags { bool a : 1; bool b : 1; uint rest : 4; bool c : 2; uint after; };",
                "Flags f = (Flags)input[0]; output[0] = f.a; output[1] = f.b; output[2] = f.rest; output[3] = f.a = 4;"
                "f.b = false; f.c = true; output[4] = (uint)f; output[5] = sizeof(Flags);"
                "Flags g = {false, 7, 3, true, 0}; output[6] = (uint)g; output[7] = ((Flags)2).a + 2 * ((Flags)2).b;",
                UINTS(22), UINTS(0, 1, 5, 1, 85, 8, 78, 2));
}

Test(bit_fields, a_width_of_zero_does_not_end_the_integer) {
    expect_body("struct Bits { uint low : 3; uint : 0; uint high : 3; };",
                "Bits b = (Bits)0; b.high = input[0]; output[0] = (uint)b; output[1] = sizeof(Bits);", UINTS(5),
                UINTS(40, 4));
}
