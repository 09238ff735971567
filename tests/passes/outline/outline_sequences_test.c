// Recurring sequences with branches in them become one function.
#include "tests/support/run.h"

#define TWINS \
    "template <int A, int B> [noinline] int Curve(int x) { int y = x * A + 1; [branch] if (y > B) y -= B;" \
    "  y = y * y + A; [branch] if (y > 50) y /= x; y ^= x; [branch] if (y < A) y += B; return y * 3; }\n"
#define CALLS "output[0] = Curve<2, 5>(input[0]); output[1] = Curve<7, 9>(input[1]);"

Test(outline_sequences, functions_that_differ_in_constants_share_their_code) {
    const char *text = disassembly_of("-Os", TWINS "StructuredBuffer<int> input : register(t1);"
                                                   "RWStructuredBuffer<int> output;"
                                                   "[numthreads(1, 1, 1)] void main() {" CALLS "}");
    cr_expect_eq(count_occurrences(text, "OpSelectionMerge"), 3, "%s", text);
    expect_body(TWINS, CALLS, INTS(3, 4), INTS(15, 291));
}

// Each turn starts with a branch on the comparison in which the turn before it ends.
#define CHAINED \
    "\n#define TURN(k) [branch] if (is_large) output[1] += x * k; x = (x * k + 3) ^ (x >> 2); x = x * x % 101;" \
    "is_large = x > 40;\n"
#define CHAINED_BODY "uint x = input[0]; bool is_large = x > 1; TURN(3) TURN(7) TURN(5) output[0] = x + is_large;"

Test(outline_sequences, a_comparison_may_pass_from_one_occurrence_to_the_next) {
    uint32_t x = 9, total = 0;
    bool is_large = true;
    for (const uint32_t *factor = (const uint32_t[]){3, 7, 5, 0}; *factor != 0; factor++) {
        total += is_large ? x * *factor : 0;
        x = (x * *factor + 3) ^ (x >> 2);
        x = x * x % 101;
        is_large = x > 40;
    }
    expect_body(CHAINED, CHAINED_BODY, UINTS(9), UINTS(x + is_large, total));
}

Test(outline_sequences, a_parameter_that_only_relaxed_operations_read_is_relaxed) {
    expect_spirv("-Os",
                 "#define MIX(n) output[n] = sin((min16float)input[n] * 3) * cos((min16float)input[n + 8] * 5);\n"
                 "RWStructuredBuffer<float> input, output;"
                 "[numthreads(1, 1, 1)] void main() { MIX(0) output[9] = 1; MIX(3) MIX(1) }",
                 "OpFunctionParameter", "!OpCopyObject");
}
