// The programs of program.h must compute what the evaluator does, on the interpreter and on lavapipe.
#define _DEFAULT_SOURCE
#include "tests/random/program_trials.h"
#include "tests/support/gpu.h"

static Values values_of(Words words) {
    return (Values){VALUES_UINT, words.count * sizeof(uint32_t), words.items};
}

// Floats may come out as either zero.
static bool same_words(Words expected, const uint32_t *found) {
    for (uint32_t i = 0; i < expected.count; i++) {
        if (expected.items[i] != found[i] && !(expected.items[i] == 0 && found[i] == 0x80000000))
            return false;
    }
    return true;
}

static void run_on_driver(GpuShader shader, const Words *buffers) {
    GpuBinding bindings[GPU_BINDINGS] = {[UNIFORM_BINDING].kind = BIND_UNIFORM_BUFFER};
    for (uint32_t binding = 0; binding < BINDING_COUNT; binding++)
        bindings[binding].data = values_of(buffers[binding]);
    GpuOutcome outcome = gpu_run(&(GpuWork){.shaders[GPU_COMPUTE] = shader, .bindings = bindings});
    for (uint32_t binding = 0; binding < BINDING_COUNT; binding++)
        memcpy(buffers[binding].items, outcome.contents[binding], bindings[binding].data.size);
    gpu_free_outcome(&outcome);
}

static const char *run_on_interpreter(const RandomProgram *program, GpuShader shader, const Words *buffers) {
    Run run = run_for(program, buffers);
    const char *problem = interpret_module(program->arena, shader.words, shader.word_count, &run);
    for (uint32_t binding = 0; binding < BINDING_COUNT; binding++) {
        for (uint32_t i = 0; i < buffers[binding].count; i++)
            buffers[binding].items[i] = run.resources[binding].words[i].bits;
    }
    return problem;
}

// NULL if the module leaves the buffers as the evaluator does.
static const char *compare_with_evaluator(const RandomProgram *program, const hlslc_result *result, bool is_on_driver) {
    Outcome outcome = evaluate_program(program);
    if (!outcome.is_finished) // the reducer has dropped an exit
        return NULL;
    Words found[BINDING_COUNT], expected[BINDING_COUNT];
    pack_buffers(program, (Outcome){.memory = program->memory.items}, found);
    pack_buffers(program, outcome, expected);
    GpuShader shader = {.entry_point = "main"};
    shader.words = hlslc_result_spirv(result, &shader.word_count);
    const char *problem = NULL;
    if (is_on_driver)
        run_on_driver(shader, found);
    else
        problem = run_on_interpreter(program, shader, found);
    for (uint32_t binding = 0; problem == NULL && binding < BINDING_COUNT; binding++) {
        if (!same_words(expected[binding], found[binding].items))
            problem = arena_format(program->arena, "binding %u differs after %s", binding,
                                   is_on_driver ? "lavapipe, but not after the interpreter" : "the interpreter");
    }
    return problem;
}

static const char *find_difference(Trial trial, const char *source, const hlslc_result *result) {
    (void)source;
    const char *problem = compare_with_evaluator(trial.program, result, false);
    return problem == NULL && trial.uses_driver ? compare_with_evaluator(trial.program, result, true) : problem;
}

static const char *choose_flags(const void *subject, uint64_t *random) {
    static const char *const extras[] = {"", "", "", "", "--inline=always", "--keep-members", "-Gis", "-Zi"};
    const RandomProgram *program = subject;
    const char *target = choose_target_flags(program, random);
    return arena_format(program->arena, "%s %s", target, extras[random_below(random, COUNT_OF(extras))]);
}

Test(differential, random_programs_compute_what_the_evaluator_does) {
    // Lavapipe spends a third less on each module this way.
    setenv("GALLIVM_PERF", "nopt", false);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", false);
    expect_right_modules(
        &(Family){generate_subject, print_subject, choose_flags, list_drops_of_subject, find_difference});
}
