// Debian's lavapipe has no cooperative matrices: tests/conformance/own checks their values.
#include "tests/support/compile.h"

#define FLAGS "-T cs_6_2 -enable-16bit-types -fspv-target-env=vulkan1.3"
#define SHADER(declarations, body) \
    "#include <vk/khr/cooperative_matrix.h>\nusing namespace vk; RWStructuredBuffer<float4> data;" \
    "static const CooperativeMatrixLayout rows = CooperativeMatrixLayoutRowMajorKHR;" \
    "template <typename T> using Sum = khr::CooperativeMatrixAccumulator<T, ScopeSubgroup, 16, 8>;" declarations \
    "[numthreads(32, 1, 1)] void main() { " body " }"

static void expect_refusal(const char *flags, const char *source, const char *text) {
    hlslc_result *result = try_compile(flags, source);
    expect_text(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS), "error: ", text);
    hlslc_result_free(result);
}

Test(cooperative_matrices, they_bring_their_extension_and_memory_model) {
    const char *source =
        SHADER("static Sum<half> kept;", "kept = Sum<half>::Load<rows>(data, 0, 2); kept.Store<rows>(data, 32, 2);");
    expect_compiles(FLAGS, source);
    expect_spirv(FLAGS, source, "SPV_KHR_cooperative_matrix", "OpMemoryModel Logical Vulkan");
    expect_spirv(FLAGS, SHADER("", "data[0] = 1;"), "!SPV_KHR_cooperative_matrix", "OpMemoryModel Logical GLSL450");
}

Test(cooperative_matrices, an_integer_is_widened_with_its_own_sign) {
    expect_spirv(FLAGS, SHADER("", "Sum<uint16_t>::Splat(1).cast<int>().Store<rows>(data, 0, 2);"), "OpUConvert",
                 "OpBitcast", "!OpSConvert");
    expect_spirv(FLAGS, SHADER("", "Sum<int16_t>::Splat(1).cast<uint>().Store<rows>(data, 0, 2);"), "OpSConvert",
                 "OpBitcast", "!OpUConvert");
}

Test(cooperative_matrices, a_choice_is_a_branch) {
    expect_spirv(
        FLAGS,
        SHADER("",
               "Sum<float> a = Sum<float>::Splat(1), b = a + a; if (data[0].x > 0) a = b; a.Store<rows>(data, 0, 2);"),
        "OpPhi", "!OpSelect ");
}

// An undefined value would give way to the other one.
Test(cooperative_matrices, a_cast_from_zero_and_a_static_are_zero) {
#define MAYBE_SET "if (data[0].x > 0) m = Sum<float>::Splat(5); m.Store<rows>(data, 0, 2);"
    expect_spirv(FLAGS, SHADER("", "Sum<float> m = (Sum<float>)0;" MAYBE_SET), "OpConstantNull", "OpPhi");
    expect_spirv(FLAGS, SHADER("static Sum<float> m;", MAYBE_SET), "OpConstantNull", "OpPhi");
    expect_error(FLAGS, SHADER("", "Sum<float> m = (Sum<float>)1;" MAYBE_SET), 2, "use its 'Splat'");
}

Test(cooperative_matrices, misuse_is_refused) {
    expect_error(FLAGS, SHADER("Sum<int> loose;", "loose.Store<rows>(data, 0, 2);"), 2, "only be a local or a static");
    expect_refusal(FLAGS, SHADER("", "Sum<bool> m;"), "components are integers or floats");
    expect_refusal(FLAGS, SHADER("", "khr::CooperativeMatrixA<int, ScopeDevice, 8, 8> m;"),
                   "a subgroup or a workgroup");
    expect_refusal(FLAGS, SHADER("StructuredBuffer<float2x2> other;", "Sum<int>::Load<rows>(other, 0, 2);"),
                   "memory of scalars or vectors");
    expect_refusal(FLAGS, SHADER("", "Sum<int>::Load<MemoryAccessAlignedMask, rows>(data, 0, 2);"),
                   "needs a further operand");
    expect_refusal(FLAGS, SHADER("", "Sum<int> m; cooperativeMatrixMultiplyAdd(m, m, m);"), "no matching");
    expect_refusal(FLAGS, SHADER("groupshared Sum<int> shared_sum;", "shared_sum.Store<rows>(data, 0, 2);"),
                   "only be a local or a static");
    expect_refusal("", SHADER("", ""), "need -fspv-target-env=vulkan1.1");
    expect_refusal("-fspv-target-env=vulkan1.1", SHADER("", "Sum<int>::Load<rows>(data, 0, 2);"), "vulkan1.1spirv1.4");
}
