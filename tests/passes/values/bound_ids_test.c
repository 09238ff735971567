// What the size of the workgroup tells about a thread's id.
#include "tests/support/run.h"

#define SHADER(size, body) \
    "RWStructuredBuffer<uint> output; [numthreads(" size ")]" \
    "void main(uint index : SV_GroupIndex, uint3 id : SV_GroupThreadID) {" body "}"

Test(bound_ids, what_no_thread_reaches_is_dropped) {
    const char *source = SHADER("4, 2, 1", "if (index < 8) output[index] = index / 8 + (id.y & 1) + id.x % 4;");
    expect_spirv("-O3", source, "!OpULessThan", "!OpUDiv", "!OpBitwiseAnd", "!OpUMod");
    expect_output(source, UINTS(0, 1, 2, 3, 1, 2, 3, 4));
}

Test(bound_ids, what_the_last_thread_reaches_stays) {
    expect_output(SHADER("3, 3, 1", "output[index] = index / 8 * 100 + (id.y & 1) * 10 + id.x % 2;"),
                  UINTS(0, 1, 0, 10, 11, 10, 0, 1, 100));
}
