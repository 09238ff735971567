// time_dispatch MODULE ENTRY X Y [BINDING...]: runs a compute shader on lavapipe, on random data. Prints the seconds
// until its machine code was ready, and those of its fastest run.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/gpu.h"

enum { SIDE = 256, VALUE_COUNT = SIDE * SIDE * 4, CONSTANTS_SIZE = 1024, MOST_WORDS = 1 << 20, REPETITIONS = 10 };

static float floats[VALUE_COUNT];
static uint32_t integers[VALUE_COUNT], words[MOST_WORDS];

static const struct {
    const char *name;
    GpuBinding binding;
} binding_kinds[] = {
    {"none", {0}},
    {"constants", {.kind = BIND_UNIFORM_BUFFER, .data = {VALUES_FLOAT, CONSTANTS_SIZE, floats}}},
    {"floats", {.data = {VALUES_FLOAT, sizeof floats, floats}}},
    {"uints", {.data = {VALUES_UINT, sizeof integers, integers}}},
    {"texture", {BIND_TEXTURE, {VALUES_FLOAT, sizeof floats, floats}, .channels = 4, .width = SIDE, .height = SIDE}},
    {"image", {BIND_RW_TEXTURE, {VALUES_FLOAT, sizeof floats, floats}, .channels = 4, .width = SIDE, .height = SIDE}},
    {"sampler", {.kind = BIND_SAMPLER, .linear = true}},
};

static void fill_with_noise(void) {
    uint32_t state = 1;
    for (size_t i = 0; i < VALUE_COUNT; i++) {
        state = state * 1664525 + 1013904223;
        integers[i] = state;
        floats[i] = (float)(state >> 8) / (1 << 24);
    }
}

static GpuBinding binding_named(const char *name) {
    for (size_t i = 0; i < sizeof binding_kinds / sizeof binding_kinds[0]; i++) {
        if (strcmp(binding_kinds[i].name, name) == 0)
            return binding_kinds[i].binding;
    }
    fprintf(stderr, "unknown kind of binding '%s'\n", name);
    exit(EXIT_FAILURE);
}

int main(int argument_count, char **arguments) {
    enum { MODULE = 1, ENTRY_POINT, GROUPS_X, GROUPS_Y, FIRST_BINDING };
    if (argument_count < FIRST_BINDING || argument_count > FIRST_BINDING + GPU_BINDINGS)
        return EXIT_FAILURE;
    FILE *module = fopen(arguments[MODULE], "rb");
    if (module == NULL)
        return EXIT_FAILURE;
    size_t word_count = fread(words, sizeof words[0], MOST_WORDS, module);
    fclose(module);

    fill_with_noise();
    GpuBinding bindings[GPU_BINDINGS] = {0};
    for (int i = FIRST_BINDING; i < argument_count; i++)
        bindings[i - FIRST_BINDING] = binding_named(arguments[i]);
    GpuOutcome outcome = gpu_run(&(GpuWork){
        .shaders[GPU_COMPUTE] = {words, word_count, arguments[ENTRY_POINT]},
        .bindings = bindings,
        .groups = {strtoul(arguments[GROUPS_X], NULL, 10), strtoul(arguments[GROUPS_Y], NULL, 10)},
        .repetitions = REPETITIONS,
    });
    double until_ready = outcome.pipeline_seconds + outcome.first_run_seconds - outcome.best_run_seconds;
    printf("%.6f %.6f\n", until_ready, outcome.best_run_seconds);
    gpu_free_outcome(&outcome);
    return EXIT_SUCCESS;
}
