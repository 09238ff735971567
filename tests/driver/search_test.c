// `--search` settles the optimizer's close choices by measuring.
#include <string.h>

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

Test(search, no_member_is_read_that_the_source_does_not_read) {
    expect_spirv(
        "-O3 --search",
        "struct Item { float a, b, c, d, e, unread; }; StructuredBuffer<Item> items; RWStructuredBuffer<float> output;"
        "[numthreads(1, 1, 1)] void main(uint id : SV_GroupIndex) {"
        "  Item item = items[id]; output[0] = item.a * item.b + item.c * item.d + item.e; }",
        "OpLoad %float", "!OpLoad %Item");
}

static bool count_reads(void *count, const char *path, const char **bytes, size_t *size) {
    ++*(unsigned *)count;
    *bytes = SHADER;
    *size = strlen(SHADER);
    return strcmp(path, "library/shader.h") == 0;
}

Test(search, the_trials_ask_for_no_include_again) {
    const char source[] = "#include \"shader.h\"\n";
    const char *const flags[] = {"-Tcs_6_0", "-Ilibrary", "-Os", "--search"};
    unsigned reads = 0;
    hlslc_result *result =
        hlslc_compile("a.hlsl", source, strlen(source), flags, 4, &(hlslc_includer){count_reads, &reads});
    size_t word_count = 0;
    cr_assert_not_null(hlslc_result_spirv(result, &word_count));
    cr_expect_eq(reads, 2); // beside the source, and then in the folder
    cr_expect_eq(word_count * sizeof(uint32_t), size_of_module("-Os --search", SHADER));
    hlslc_result_free(result);
}
