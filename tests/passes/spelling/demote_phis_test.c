// Webs of phis become variables where that is shorter, and still compute the same.
#include "tests/support/run.h"

#define SWAPS \
    "int a = 1, b = 2;" \
    "[loop] for (int i = 0; i < 4; i++) {" \
    "  [branch] if (input[i] > 0) { [branch] if (input[i] > 1) { [branch] if (input[i] > 2) {" \
    "    int old = a; a = b; b = old * 10; } } }" \
    "  [branch] if (input[i] == 7) break;" \
    "}" \
    "output[0] = a; output[1] = b;"

Test(demote_phis, values_that_trade_places_in_a_loop_stay_apart) {
    const char *source = "StructuredBuffer<int> input; RWStructuredBuffer<int> output : register(u1);"
                         "[numthreads(1, 1, 1)] void main() {" SWAPS "}";
    expect_spirv("-Os", source, "OpTypePointer Function");
    expect_spirv("-O3", source, "!OpTypePointer Function");
    expect_body("", SWAPS, INTS(3, 2, 3, 3), INTS(20, 100));
    expect_body("", SWAPS, INTS(0, 7, 3, 3), INTS(2, 10));
}
