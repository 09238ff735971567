// Compiles random programs at each level and under a random order of passes, runs them on lavapipe, and compares with
// the evaluator. A failure is reduced before it is shown. HLSLC_FIRST_SEED and HLSLC_SEEDS choose the programs.
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/random/program.h"
#include "tests/support/compile.h"
#include "tests/support/gpu.h"

static const char *const pass_names[] = {
#define FUNCTION_PASS(enumerator, name, ...) name,
#define MODULE_PASS FUNCTION_PASS
#include "passes/passes.def"
};

static const char *const packing_flags[] = {"", "-fvk-use-gl-layout", "-fvk-use-dx-layout", "-fvk-use-scalar-layout"};

// The reducer makes a program lack a declaration whenever it drops one too many.
typedef enum Verdict { AGREES, CRASHES, LACKS_DECLARATION, IS_REFUSED, IS_INVALID, DIFFERS } Verdict;

static const char *const verdict_texts[] = {[CRASHES] = "crashes the compiler or the driver",
                                            [LACKS_DECLARATION] = "lacks a declaration",
                                            [IS_REFUSED] = "is refused",
                                            [IS_INVALID] = "gives an invalid module",
                                            [DIFFERS] = "computes a wrong result"};

enum { CONFIGURATIONS = 4, SEEDS_IN_A_BATCH = 20 };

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

static bool runs_as_evaluated(const RandomProgram *program, const hlslc_result *result) {
    Outcome expected = evaluate_program(program);
    if (!expected.is_finished)
        return true;
    GpuBinding bindings[GPU_BINDINGS] = {
        {.data = ZEROS(1)},
        {.data = values_of(pack_buffer(program, program->storage, program->memory.items))},
        {BIND_UNIFORM_BUFFER, .data = values_of(pack_buffer(program, program->uniform, program->memory.items))},
    };
    GpuWork work = {.bindings = bindings, .groups = {1, 1, 1}};
    GpuShader *shader = &work.shaders[GPU_COMPUTE];
    shader->words = hlslc_result_spirv(result, &shader->word_count);
    shader->entry_point = "main";
    GpuOutcome found = gpu_run(&work);
    bool agrees = *(const uint32_t *)found.contents[0] == expected.checksum &&
                  same_words(pack_buffer(program, program->storage, expected.memory), found.contents[1]);
    gpu_free_outcome(&found);
    return agrees;
}

static Verdict judge(const RandomProgram *program, const char *flags, bool shows_messages) {
    hlslc_result *result = try_compile(flags, print_program(program));
    const char *messages = hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS);
    (void)fputs(shows_messages ? messages : "", stderr);
    Verdict verdict = strstr(messages, "bug") != NULL          ? IS_INVALID
                      : strstr(messages, "undeclared") != NULL ? LACKS_DECLARATION
                                                               : IS_REFUSED;
    // The default layout of a nested struct can break Vulkan's rules, and is then rightly refused.
    if (program->packing == PACKING_DEFAULT && strstr(messages, "straddles 16 bytes") != NULL)
        verdict = AGREES;
    if (hlslc_result_status(result) == HLSLC_SUCCESS)
        verdict = runs_as_evaluated(program, result) ? AGREES : DIFFERS;
    hlslc_result_free(result);
    return verdict;
}

// All work is done in child processes, so that a crash is a verdict like any other.
static Verdict verdict_of(pid_t child) {
    int status = 0;
    cr_assert(child > 0 && waitpid(child, &status, 0) == child);
    return WIFEXITED(status) && WEXITSTATUS(status) <= DIFFERS ? (Verdict)WEXITSTATUS(status) : CRASHES;
}

static Verdict judge_in_child(const RandomProgram *program, const char *flags, bool shows_messages) {
    pid_t child = fork();
    if (child == 0) {
        if (!shows_messages)
            close(STDERR_FILENO);
        _exit((int)judge(program, flags, shows_messages));
    }
    return verdict_of(child);
}

// Keeps the change if the program still fails in the same way.
static bool try_dropping(const RandomProgram *program, const char *flags, Verdict verdict, bool *is_dropped) {
    if (*is_dropped)
        return false;
    const char *before = print_program(program);
    *is_dropped = true;
    *is_dropped = strcmp(before, print_program(program)) == 0 || judge_in_child(program, flags, false) == verdict;
    return *is_dropped;
}

static void reduce(const RandomProgram *program, const char *flags, Verdict verdict) {
    for (bool progresses = true; progresses;) {
        progresses = false;
        // Outer statements come first, and take what they hold with them.
        FOR_EACH(step, program->steps)
            progresses |= try_dropping(program, flags, verdict, &(*step)->is_removed);
        for (uint32_t i = program->terms.count; i-- > 0;)
            progresses |= try_dropping(program, flags, verdict, &program->terms.items[i]->is_zeroed);
    }
}

static const char *random_passes(Arena *arena, uint64_t *random) {
    Text text = {.arena = arena};
    for (uint32_t i = 0, count = 5 + random_below(random, 40); i < count; i++)
        text_format(&text, "%s%s", i == 0 ? "-Os --passes=" : ",",
                    pass_names[random_below(random, COUNT_OF(pass_names))]);
    return text_string(&text);
}

static void abort_on_exhaustion(void *owner) {
    (void)owner;
    abort();
}

static const char *flags_for(const RandomProgram *program, uint64_t seed, int configuration) {
    static const char *const levels[] = {"-Os", "-O3", "-O0"};
    return arena_format(
        program->arena, "-fspv-target-env=vulkan1.%d %s %s", seed % 2 == 0 ? 1 : 3, packing_flags[program->packing],
        configuration < (int)COUNT_OF(levels) ? levels[configuration] : random_passes(program->arena, &seed));
}

static bool all_agree(Arena *arena, uint64_t first, uint64_t end) {
    pid_t child = fork();
    if (child != 0)
        return verdict_of(child) == AGREES;
    for (uint64_t seed = first; seed < end; seed++) {
        const RandomProgram *program = generate_program(arena, seed);
        for (int configuration = 0; configuration < CONFIGURATIONS; configuration++) {
            if (judge(program, flags_for(program, seed, configuration), false) != AGREES)
                _exit(DIFFERS);
        }
    }
    _exit(AGREES);
}

static void show_failure(Arena *arena, uint64_t seed) {
    const RandomProgram *program = generate_program(arena, seed);
    for (int configuration = 0; configuration < CONFIGURATIONS; configuration++) {
        const char *flags = flags_for(program, seed, configuration);
        Verdict verdict = judge_in_child(program, flags, false);
        if (verdict == AGREES)
            continue;
        (void)fprintf(stderr, "Seed %llu %s with %s\n", (unsigned long long)seed, verdict_texts[verdict], flags);
        reduce(program, flags, verdict);
        judge_in_child(program, flags, true);
        (void)fprintf(stderr, "%s\n", print_program(program));
        return;
    }
}

static uint64_t number_from_environment(const char *name, uint64_t otherwise) {
    const char *text = getenv(name);
    return text != NULL ? strtoull(text, NULL, 10) : otherwise;
}

Test(differential, random_programs_compute_what_the_evaluator_does) {
    uint64_t first = number_from_environment("HLSLC_FIRST_SEED", 1),
             count = number_from_environment("HLSLC_SEEDS", 100);
    Arena arena = {.on_exhausted = abort_on_exhaustion};
    for (uint64_t start = first; start < first + count; start += SEEDS_IN_A_BATCH) {
        uint64_t end = start + SEEDS_IN_A_BATCH < first + count ? start + SEEDS_IN_A_BATCH : first + count;
        if (all_agree(&arena, start, end))
            continue;
        cr_expect_fail("a seed from %llu on fails", (unsigned long long)start);
        for (uint64_t seed = start; seed < end; seed++) {
            if (!all_agree(&arena, seed, seed + 1))
                show_failure(&arena, seed);
            arena_reset(&arena);
        }
    }
    arena_release(&arena);
}
