// Variables lose the members that nothing reads, and hold the same.
#include "tests/support/run.h"

Test(trim_variables, a_member_that_is_only_written_goes_with_its_capability) {
    const char *source = "struct Inner { double unread; uint kept; }; struct Item { Inner inner; uint other, last; };\n"
                         "groupshared Item items[2]; RWStructuredBuffer<uint> output;\n"
                         "[numthreads(2, 1, 1)] void main(uint i : SV_GroupIndex) {\n"
                         "    Item item = {1.0, i + 5, 7, 8}; items[i] = item; items[i].other = 9;\n"
                         "    GroupMemoryBarrierWithGroupSync();\n"
                         "    output[i] = items[1 - i].inner.kept * 10 + items[1 - i].last;\n"
                         "}";
    expect_spirv("-Os", source, "!Float64", "!uint_9");
    expect_output(source, UINTS(68, 58));
}
