// Recurring control flow becomes a function, and still computes the same.
#include "tests/support/run.h"

#define REDUCTION(first_step) \
    "RWStructuredBuffer<uint> output; groupshared uint2 best[16];\n" \
    "#define STEP(n) if (id < n) { uint2 other = best[id + n]; if (other.x > best[id].x) best[id] = other; } " \
    "GroupMemoryBarrierWithGroupSync();\n" \
    "[numthreads(16, 1, 1)] void main(uint id : SV_GroupIndex) { best[id] = uint2(id * 7 % 16, id); " \
    "GroupMemoryBarrierWithGroupSync();" first_step \
    " STEP(4) STEP(2) STEP(1) output[0] = best[0].x; output[1] = best[0].y; }"

Test(outline_regions, the_steps_of_a_reduction_share_a_function) {
    const char *text = disassembly_of("-Os", REDUCTION("STEP(8)"));
    cr_expect_eq(count_occurrences(text, "OpSelectionMerge"), 2, "%s", text);
    cr_expect_eq(count_occurrences(text, "OpControlBarrier"), 5, "%s", text);
    expect_output(REDUCTION("STEP(8)"), UINTS(15, 9));
}

Test(outline_regions, a_step_that_differs_in_an_operation_stays_apart) {
    expect_output(REDUCTION("if (id < 8) { uint2 other = best[id + 8]; if (other.x < best[id].x) best[id] = other; } "
                            "GroupMemoryBarrierWithGroupSync();"),
                  UINTS(7, 1));
}

Test(outline_regions, only_the_smallest_level_outlines) {
    expect_spirv("-O3", REDUCTION("STEP(8)"), "!OpFunctionCall");
    expect_spirv("-Os --inline=always", REDUCTION("STEP(8)"), "!OpFunctionCall");
}

Test(outline_regions, a_branch_that_leaves_its_loop_stays_in_it) {
    expect_body(
        "\n#define TRY(n) if (input[i] == n) { output[0] += n * i; output[1] ^= i + n; if (output[0] > 9) break; }\n",
        "for (int i = 0; i < 4; i++) { TRY(1) TRY(2) TRY(5) TRY(7) }", INTS(1, 2, 5, 7), INTS(12, 5));
}

#define TWO_SUMS \
    "\n#define SUMS(n) { int sum = 0, mix = 1; [loop] for (int i = 0; i < input[n]; i++) {" \
    "  sum += input[i] * i; mix = mix * 3 ^ input[i]; } total += sum / mix + mix; }\n"
#define THREE_TIMES "int total = 0; SUMS(0) SUMS(1) SUMS(2) output[0] = total;"

Test(outline_regions, several_results_travel_in_a_struct) {
    const char *text = disassembly_of("-Os", TWO_SUMS "StructuredBuffer<int> input : register(t1);"
                                                      "RWStructuredBuffer<int> output;"
                                                      "[numthreads(1, 1, 1)] void main() {" THREE_TIMES "}");
    cr_expect_eq(count_occurrences(text, "OpLoopMerge"), 1, "%s", text);
    expect_body(TWO_SUMS, THREE_TIMES, INTS(1, 2, 3), INTS(21));
}
