// `--search` settles the optimizer's close choices by measuring.
#include "tests/support/run.h"

// The estimate does not see that unrolling lets six of the nine turns go.
#define BODY \
    "float taps[9]; int count = 0;" \
    "for (int y = -1; y < 2; y++) for (int x = -1; x < 2; x++) {" \
    "  float value = input[4 + x + 3 * y]; taps[count++] = (value * value + x) / (value + 3) * input[9]; }" \
    "output[0] = taps[0] + taps[4] + taps[8];"
#define SHADER \
    "StructuredBuffer<float> input : register(t1); RWStructuredBuffer<float> output;" \
    "[numthreads(1, 1, 1)] void main() {" BODY "}"

Test(search, it_finds_a_smaller_module_that_computes_the_same) {
    cr_expect_lt(size_of_module("-Os --search", SHADER), size_of_module("-Os", SHADER));
    expect_compute(SHADER, .flags = "--search",
                   .bindings = {{.expect = FLOATS(4)}, {.data = FLOATS(1, 0, 0, 0, 3, 0, 0, 0, 1, 2)}});
}

Test(search, no_trials_are_no_search) {
    cr_expect_eq(size_of_module("-Os --search=0", SHADER), size_of_module("-Os", SHADER));
}
