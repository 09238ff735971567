// Specialization constants in [numthreads].
#include "tests/support/run.h"

#define SIZES "[[vk::constant_id(0)]] const int width = 2; [[vk::constant_id(1)]] const uint depth = 1;\n"

static const char counting_shader[] = SIZES "RWStructuredBuffer<uint> counts;\n"
                                            "[numthreads(width, 3, depth)] void main(uint3 id : SV_GroupThreadID) {\n"
                                            "    InterlockedAdd(counts[0], 1);\n"
                                            "    InterlockedMax(counts[1], id.x * 100 + id.y * 10 + id.z);\n"
                                            "}\n";

Test(workgroup_size, follows_the_constants_or_their_defaults) {
    expect_compute(counting_shader, .bindings = {{.expect = UINTS(6, 120)}});
    expect_compute(counting_shader, .specialization = UINTS(5, 2), .bindings = {{.expect = UINTS(30, 421)}});
}

Test(workgroup_size, is_spelled_as_the_target_allows) {
    expect_spirv("", counting_shader, "LocalSize 2 3 1", "BuiltIn WorkgroupSize");
    expect_spirv("-fspv-target-env=vulkan1.3", counting_shader, "LocalSizeId %width ", "!WorkgroupSize");
}

Test(workgroup_size, is_reflected) {
    hlslc_result *result = must_compile("-Os --reflect=-", counting_shader);
    expect_text(hlslc_result_text(result, HLSLC_TEXT_REFLECTION), "2,\n        3,\n        1\n",
                "\"x\": 0,\n        \"z\": 1\n", "!\"used\": false");
    hlslc_result_free(result);
}

Test(workgroup_size, what_cannot_be_specialized_is_refused) {
    expect_error("", SIZES "[numthreads(width * 2, 1, 1)] void main() {}", 2, "must be a constant integer");
    expect_error("", "[[vk::constant_id(0)]] const int none = 0;\n[numthreads(none, 1, 1)] void main() {}", 2,
                 "at least 1");
    const char *library = SIZES "[shader(\"compute\")] [numthreads(width, 1, 1)] void first() {}\n"
                                "[shader(\"compute\")] [numthreads(8, 1, 1)] void second() {}\n";
    expect_error("-T lib_6_3", library, 2, "several entry points");
    expect_compiles("-T lib_6_3 -fspv-target-env=vulkan1.3", library);
}

Test(workgroup_size, a_constant_outside_it_keeps_its_sign) {
    const char *source = SIZES "[[vk::constant_id(2)]] const int bias = -7; RWStructuredBuffer<uint> counts;\n"
                               "[numthreads(width, 1, depth)] void main() { counts[0] = 100u / bias; }";
    expect_spirv("-O0", source, "%bias = OpSpecConstant %int -7");
    expect_spirv("-O3", source, "%bias = OpSpecConstant %int -7", "%width = OpSpecConstant %uint 2");
    expect_spirv("-O3 -fspv-target-env=vulkan1.3", source, "%width = OpSpecConstant %int 2",
                 "%depth = OpSpecConstant %uint 1");
    expect_spirv("-Os", source, "!OpSpecConstant %int");
}

Test(workgroup_size, must_fit_32_bits) {
    expect_error("", "[numthreads(4096, 4096, 256)] void main() {}", 1, "counted in 32 bits");
}
