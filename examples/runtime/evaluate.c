// evaluate 'x * x + 1': compiles an expression into a compute shader at run time, and runs it on Vulkan for x = 0 to 7.
#include <string.h>

#include "dispatch.h"
#include "hlslc.h"

static const char source[] = "[[vk::binding(0)]] RWStructuredBuffer<float> results;\n"
                             "[numthreads(1, 1, 1)] void main(uint id : SV_DispatchThreadID) {\n"
                             "    float x = id;\n"
                             "    results[id] = EXPRESSION;\n"
                             "}\n";

int main(int argument_count, char **arguments) {
    char definition[1024];
    snprintf(definition, sizeof definition, "EXPRESSION=%s", argument_count > 1 ? arguments[1] : "x * x");
    const char *flags[] = {"-T", "cs_6_0", "-Os", "-D", definition};
    hlslc_result *result = hlslc_compile("evaluate.hlsl", source, strlen(source), flags, 5, NULL);
    fputs(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS), stderr);
    if (hlslc_result_status(result) != HLSLC_SUCCESS)
        return EXIT_FAILURE;

    size_t word_count;
    const uint32_t *words = hlslc_result_spirv(result, &word_count);
    run_and_print(words, word_count * sizeof *words);
    hlslc_result_free(result);
    return EXIT_SUCCESS;
}
