// The intrinsics that work on bits, at each width.
#include "tests/support/run.h"

Test(bit_intrinsics, words) {
    expect_body("",
                "uint u = input[0]; int s = input[1];"
                "output[0] = countbits(u); output[1] = firstbitlow(u); output[2] = firstbithigh(u);"
                "output[3] = firstbithigh(s); output[4] = firstbithigh((uint)s); output[5] = reversebits(u);"
                "output[6] = firstbitlow(input[2]); output[7] = firstbithigh(input[2]);",
                UINTS(0x1230, 0xFFFFFF00, 0), UINTS(4, 4, 12, 7, 31, 0x0C480000, 0xFFFFFFFF, 0xFFFFFFFF));
}

Test(bit_intrinsics, double_words) {
    expect_body(
        "",
        "uint64_t high = input[0], both = input[1], none = input[2];"
        "output[0] = countbits(both); output[1] = firstbitlow(high); output[2] = firstbitlow(both);"
        "output[3] = firstbithigh(both); output[4] = firstbithigh(both & 0xFFFF); output[5] = firstbitlow(none);"
        "output[6] = firstbithigh(none); output[7] = firstbithigh(~(int64_t)high); output[8] = reversebits(both);",
        UINT64S(0x10000000000, 0x300000006, 0),
        UINT64S(4, 40, 1, 33, 2, 0xFFFFFFFF, 0xFFFFFFFF, 40, 0x60000000C0000000));
}

Test(bit_intrinsics, half_words) {
    expect_compute("RWStructuredBuffer<uint> data;"
                   "[numthreads(1, 1, 1)] void main() { uint16_t u = (uint16_t)data[0];"
                   "    data[0] = countbits((int16_t)u); data[1] = reversebits(u); data[2] = firstbithigh((int16_t)u);"
                   "    data[3] = firstbithigh(u); data[4] = asuint16(asfloat16(u) * 2); }",
                   .flags = "-T cs_6_2 -enable-16bit-types",
                   .bindings = {{.data = UINTS(0xC400, 0, 0, 0, 0), .expect = UINTS(3, 0x23, 13, 15, 0xC800)}});
}

Test(bit_intrinsics, halves_in_words) {
    expect_body(
        "",
        "uint2 packed = f32tof16(asfloat(uint2(input[0], input[1]))); output[0] = packed.x; output[1] = packed.y;"
        "output[2] = asuint(f16tof32(packed | 0xABCD0000).y);",
        UINTS(0x3F800000, 0xC0000000), UINTS(0x3C00, 0xC000, 0xC0000000));
}

Test(bit_intrinsics, doubles_split_and_join) {
    expect_body("",
                "double2 d = asdouble(uint2(input[0], 0), uint2(input[1], input[1])); uint2 low, high;"
                "asuint(d * 2, low, high); output[0] = low.x; output[1] = low.y; output[2] = high.y;",
                UINTS(5, 0x3FF00000), UINTS(5, 0, 0x40000000));
}

Test(bit_intrinsics, literals_are_reinterpreted_as_32_bits) {
    expect_body("",
                "output[0] = asuint(1.0); output[1] = asuint(asfloat(0xFFC00001)); output[2] = asuint(-2) + input[0];",
                UINTS(0), UINTS(0x3F800000, 0xFFC00001, 0xFFFFFFFE));
}

Test(bit_intrinsics, packing_needs_no_8_bit_integers) {
    const char *source = "RWStructuredBuffer<uint> data;"
                         "[numthreads(1, 1, 1)] void main() { int4 v = int4(data[0], data[1], data[2], data[3]);"
                         "    data[0] = pack_u8(v); data[1] = pack_clamp_u8(v); data[2] = pack_clamp_s8(v);"
                         "    data[3] = unpack_s8s32(pack_s8(v)).y + 1000 * unpack_u8u32(pack_u8(v)).y; }";
    expect_compute(
        source, .flags = "-T cs_6_6",
        .bindings = {{.data = INTS(1, -2, 300, -200), .expect = UINTS(0x382CFE01, 0x00FF0001, 0x807FFE01, 253998)}});
    expect_spirv("-T cs_6_6", source, "!Int8");
}

Test(bit_intrinsics, packed_dot_products) {
    expect_compute("RWStructuredBuffer<int> data;"
                   "[numthreads(1, 1, 1)] void main() { uint a = data[0], b = data[1];"
                   "    data[0] = dot4add_i8packed(a, b, 100); data[1] = dot4add_u8packed(a, b, 100); }",
                   .flags = "-T cs_6_4 -fspv-target-env=vulkan1.3",
                   .bindings = {{.data = UINTS(0x010203FF, 0x01010102), .expect = INTS(104, 616)}});
}

Test(bit_intrinsics, msad4_slides_over_the_source_and_skips_zero_bytes) {
    expect_body("",
                "uint4 sums = msad4(input[0], uint2(input[1], input[2]), uint4(0, 100, 200, 300));"
                "output[0] = sums.x; output[1] = sums.y; output[2] = sums.z; output[3] = sums.w;",
                UINTS(0x04000201, 0x04030201, 0x08070605), UINTS(0, 103, 206, 309));
}

Test(bit_intrinsics, add_uint64_carries) {
    expect_body("",
                "uint4 sum = AddUint64(uint4(input[0], 1, input[1], 1), uint4(2, 10, 2, 10));"
                "output[0] = sum.x; output[1] = sum.y; output[2] = sum.z; output[3] = sum.w;",
                UINTS(0xFFFFFFFF, 5), UINTS(1, 12, 7, 11));
}

Test(bit_intrinsics, colours_become_bytes) {
    expect_body("",
                "int4 bytes = D3DCOLORtoUBYTE4(float4(input[0], input[1], 0, 1));"
                "output[0] = bytes.x; output[1] = bytes.y; output[2] = bytes.z; output[3] = bytes.w;",
                FLOATS(1.0f / 255, 0.5f), INTS(0, 127, 1, 255));
}
