// A thread's index stands for its id.
#include "tests/support/run.h"

Test(thread_index, stands_for_the_id_only_in_a_workgroup_of_one_row) {
    const char *source =
        "RWStructuredBuffer<uint> output;\n"
        "[numthreads(2, ROWS, 1)] void main(uint3 id : SV_GroupThreadID, uint index : SV_GroupIndex) {\n"
        "    output[index] = id.x + 2 * id.y;\n"
        "}";
    expect_spirv("-Os -DROWS=1", source, "LocalInvocationIndex", "!LocalInvocationId");
    expect_compute(source, .flags = "-DROWS=1", .bindings = {{.expect = UINTS(0, 1)}});
    expect_compute(source, .flags = "-DROWS=2", .bindings = {{.expect = UINTS(0, 1, 2, 3)}});
    expect_spirv("-Os -DROWS=2", source, "LocalInvocationIndex", "LocalInvocationId");
}

Test(thread_index, is_not_added_to_a_shader_that_has_only_the_id) {
    expect_spirv("-Os",
                 "RWStructuredBuffer<uint> output;\n"
                 "[numthreads(2, 1, 1)] void main(uint3 id : SV_GroupThreadID) { output[id.x] = 1; }",
                 "LocalInvocationId", "!LocalInvocationIndex");
}
