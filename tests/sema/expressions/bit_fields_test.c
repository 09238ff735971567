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
