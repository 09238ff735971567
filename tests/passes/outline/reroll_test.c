// Turns that are written out become a loop, and still compute the same.
#include "tests/support/run.h"

#define WITH_BUFFERS(type, declarations, body) \
    declarations "StructuredBuffer<" type "> input : register(t1); RWStructuredBuffer<" type "> output;" \
                 "[numthreads(1, 1, 1)] void main() {" body "}"

static void expect_loops(const char *source, size_t count) {
    const char *text = disassembly_of("-Os", source);
    cr_expect_eq(count_occurrences(text, "OpLoopMerge"), count, "%s", text);
    cr_expect_eq(count_occurrences(text, " Unroll"), count, "%s", text);
}

#define SIXTEEN \
    "\n#define FOUR(n) TURN(n) TURN(n + 1) TURN(n + 2) TURN(n + 3)\n" \
    "#define SIXTEEN FOUR(0) FOUR(4) FOUR(8) FOUR(12)\n"

#define HASH SIXTEEN "#define TURN(n) sum = (sum ^ ((n) * 100 + 7)) * 3 + input[0];\n"
#define HASH_BODY "uint sum = input[1]; SIXTEEN output[0] = sum;"

Test(reroll, a_constant_with_a_stride_becomes_a_counter) {
    uint32_t sum = 5;
    for (uint32_t turn = 0; turn < 16; turn++)
        sum = (sum ^ (turn * 100 + 7)) * 3 + 2;
    expect_loops(WITH_BUFFERS("uint", HASH, HASH_BODY), 1);
    expect_body(HASH, HASH_BODY, UINTS(2, 5), UINTS(sum));
}

Test(reroll, only_the_smallest_level_rolls) {
    expect_spirv("-O3", WITH_BUFFERS("uint", HASH, HASH_BODY), "!OpLoopMerge");
}

#define ROUNDS SIXTEEN "#define TURN(n) { uint next = (a ^ ((n) * (n) * 977 + 13)) + b * c; a = b; b = c; c = next; }\n"
#define ROUNDS_BODY \
    "uint a = input[0], b = input[1], c = input[2]; SIXTEEN output[0] = a; output[1] = b; output[2] = c;"

Test(reroll, values_of_earlier_turns_are_carried_and_other_constants_are_looked_up) {
    uint32_t a = 1, b = 2, c = 3;
    for (uint32_t turn = 0; turn < 16; turn++) {
        uint32_t next = (a ^ (turn * turn * 977 + 13)) + b * c;
        a = b;
        b = c;
        c = next;
    }
    expect_loops(WITH_BUFFERS("uint", ROUNDS, ROUNDS_BODY), 1);
    expect_body(ROUNDS, ROUNDS_BODY, UINTS(1, 2, 3), UINTS(a, b, c));
}

#define BRANCHES SIXTEEN "#define TURN(n) [branch] if (input[0] > (n) + 1) { output[1] += (n) + 1; sum *= 3; }\n"
#define BRANCHES_BODY "uint sum = input[1]; SIXTEEN output[0] = sum;"

Test(reroll, a_turn_may_hold_a_branch) {
    expect_loops(WITH_BUFFERS("uint", BRANCHES, BRANCHES_BODY), 1);
    expect_body(BRANCHES, BRANCHES_BODY, UINTS(5, 2), UINTS(162, 10));
}

#define TAPS(step) SIXTEEN "#define TURN(n) sum += abs(input[0] - ((n) + 1) * " step ");\n"
#define TAPS_BODY "float sum = input[1]; SIXTEEN output[0] = sum;"

Test(reroll, floats_get_a_stride_only_if_no_sum_rounds) {
    expect_spirv("-Os", WITH_BUFFERS("float", TAPS("0.5"), TAPS_BODY), "OpLoopMerge", "!OpTypeArray");
    expect_spirv("-Os", WITH_BUFFERS("float", TAPS("0.1"), TAPS_BODY), "OpLoopMerge", "OpTypeArray");
    expect_body(TAPS("0.5"), TAPS_BODY, FLOATS(0, 1), FLOATS(69));
    expect_body(TAPS("0.1"), TAPS_BODY, FLOATS(0, 1), FLOATS(14.6f));
}

#define HALVING \
    "RWStructuredBuffer<uint> output; groupshared uint sums[512];\n" \
    "#define STEP(n) sums[id] = sum; GroupMemoryBarrierWithGroupSync(); sum += sums[id ^ n]; " \
    "GroupMemoryBarrierWithGroupSync();\n" \
    "[numthreads(512, 1, 1)] void main(uint id : SV_GroupIndex) { uint sum = id; STEP(256) STEP(128) STEP(64) " \
    "STEP(32) STEP(16) STEP(8) STEP(4) STEP(2) STEP(1) if (id == 3) output[0] = sum; }"

Test(reroll, a_distance_may_halve) {
    expect_loops(HALVING, 1);
    expect_output(HALVING, UINTS(511 * 256));
}

Test(reroll, the_index_of_a_descriptor_stays_a_constant) {
    expect_loops(SIXTEEN "#define TURN(n) sum = sum * 3 + layers[n][0];\n"
                         "StructuredBuffer<uint> layers[16]; RWStructuredBuffer<uint> output;"
                         "[numthreads(1, 1, 1)] void main() { uint sum = output[1]; SIXTEEN output[0] = sum; }",
                 0);
}

#define KEPT_BODY \
    "uint sum = input[1]; FOUR(0) FOUR(4) uint early = sum; FOUR(8) FOUR(12) output[0] = sum; output[1] = early;"

Test(reroll, a_value_of_a_middle_turn_outlives_the_rest) {
    uint32_t sums[17] = {5};
    for (uint32_t turn = 0; turn < 16; turn++)
        sums[turn + 1] = (sums[turn] ^ (turn * 100 + 7)) * 3 + 2;
    expect_body(HASH, KEPT_BODY, UINTS(2, 5), UINTS(sums[16], sums[8]));
}

Test(reroll, the_format_of_a_printf_stays_a_string) {
    expect_spirv("-Os",
                 WITH_BUFFERS("uint",
                              SIXTEEN
                              "#define STEP(n, format) sum = sum * sum + (sum >> 3) ^ (n) + 9; printf(format, sum);\n"
                              "#define TURN(n) STEP(n + 1, \"later %u\")\n",
                              "uint sum = input[0]; STEP(0, \"first %u\") SIXTEEN"),
                 "\"first %u\"", "\"later %u\"", "OpLoopMerge");
}

#define ROWS(order) \
    WITH_BUFFERS( \
        "float4", \
        SIXTEEN "cbuffer Constants { " order " float4x4 rows; }\n" \
                "#define TURN(n) v = frac(sin(v * rows[n].x) + cos(u * v)) * exp2(v) + sqrt(abs(v)) * u + log2(v);\n", \
        "float4 u = input[0], v = input[1]; FOUR(0) output[0] = v;")

// What HLSL calls column_major is RowMajor in SPIR-V.
Test(reroll, an_index_into_a_row_major_matrix_stays_a_constant) {
    expect_loops(ROWS("row_major"), 1);
    expect_spirv("-Os", ROWS("column_major"), "RowMajor", "!OpLoopMerge", "!OpFunctionParameter %uint");
}
