// Faults that random programs have found, reduced and pinned.
#include "tests/support/run.h"

Test(found, a_named_buffer_struct_is_returned_under_vulkan_1_3) {
    expect_compute(
        "struct Pair { uint2 a; float b; }; RWStructuredBuffer<Pair> pairs; Pair get(uint i) { return pairs[i]; }"
        "[numthreads(1, 1, 1)] void main() { pairs[0].a = get(1).a; }",
        .flags = "-fspv-target-env=vulkan1.3",
        .bindings = {{.data = UINTS(0, 0, 0, 0, 5, 6, 0, 0), .expect = UINTS(5, 6)}});
}
