// Compiles random programs at each level and under a random order of passes, runs them, and compares with the
// evaluator. A failure is reduced before it is shown. docs/testing.md lists the variables that choose the programs.
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/random/interpreter.h"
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

static const char *const verdict_texts[] = {[CRASHES] = "crashes or hangs the compiler or the driver",
                                            [LACKS_DECLARATION] = "lacks a declaration",
                                            [IS_REFUSED] = "is refused",
                                            [IS_INVALID] = "gives an invalid module",
                                            [DIFFERS] = "computes a wrong result"};

enum { CONFIGURATIONS = 4, MOST_PROCESSOR_SECONDS = 20 };

typedef struct Trial {
    const RandomProgram *program;
    const char *flags;
    bool uses_driver; // as well as the interpreter
} Trial;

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

static void pack_buffers(const RandomProgram *program, Outcome state, Words buffers[BINDING_COUNT]) {
    buffers[0] = (Words){arena_copy(program->arena, &state.checksum, sizeof state.checksum), 1, 1};
    for (uint32_t binding = 1; binding < BINDING_COUNT; binding++)
        buffers[binding] = pack_buffer(program, program->buffers[binding], state.memory);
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

// NULL if the module leaves the buffers as the evaluator does.
static const char *find_difference(const RandomProgram *program, const hlslc_result *result, bool is_on_driver) {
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
        problem = interpret_module(program->arena, shader.words, shader.word_count, program->thread, found);
    for (uint32_t binding = 0; problem == NULL && binding < BINDING_COUNT; binding++) {
        if (!same_words(expected[binding], found[binding].items))
            problem = arena_format(program->arena, "binding %u differs after %s", binding,
                                   is_on_driver ? "lavapipe, but not after the interpreter" : "the interpreter");
    }
    return problem;
}

static Verdict judge(Trial trial) {
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MOST_PROCESSOR_SECONDS}, NULL);
    hlslc_result *result = try_compile(trial.flags, print_program(trial.program));
    const char *problem = hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS);
    Verdict verdict = strstr(problem, "bug") != NULL          ? IS_INVALID
                      : strstr(problem, "undeclared") != NULL ? LACKS_DECLARATION
                                                              : IS_REFUSED;
    if (hlslc_result_status(result) == HLSLC_SUCCESS) {
        problem = find_difference(trial.program, result, false);
        if (problem == NULL && trial.uses_driver)
            problem = find_difference(trial.program, result, true);
        verdict = problem == NULL ? AGREES : DIFFERS;
    }
    if (problem != NULL)
        (void)fprintf(stderr, "%s\n", problem);
    hlslc_result_free(result);
    return verdict;
}

// All work is done in child processes, so that a crash is a verdict like any other.
static Verdict verdict_of(pid_t child) {
    int status = 0;
    cr_assert(child > 0 && waitpid(child, &status, 0) == child);
    return WIFEXITED(status) && WEXITSTATUS(status) <= DIFFERS ? (Verdict)WEXITSTATUS(status) : CRASHES;
}

static Verdict judge_in_child(Trial trial, bool shows_messages) {
    pid_t child = fork();
    if (child == 0) {
        if (!shows_messages)
            close(STDERR_FILENO);
        _exit((int)judge(trial));
    }
    return verdict_of(child);
}

// Keeps the change if the program still fails in the same way.
static bool try_dropping(Trial trial, Verdict verdict, bool *is_dropped) {
    if (*is_dropped)
        return false;
    const char *before = print_program(trial.program);
    *is_dropped = true;
    *is_dropped = strcmp(before, print_program(trial.program)) == 0 || judge_in_child(trial, false) == verdict;
    return *is_dropped;
}

static void reduce(Trial trial, Verdict verdict) {
    const RandomProgram *program = trial.program;
    for (bool progresses = true; progresses;) {
        progresses = false;
        // Outer statements come first, and take what they hold with them.
        FOR_EACH(step, program->steps)
            progresses |= try_dropping(trial, verdict, &(*step)->is_removed);
        for (uint32_t i = program->terms.count; i-- > 0;)
            progresses |= try_dropping(trial, verdict, &program->terms.items[i]->is_zeroed);
    }
}

static const char *random_passes(Arena *arena, uint64_t *random) {
    Text text = {.arena = arena};
    for (uint32_t i = 0, count = 5 + random_below(random, 40); i < count; i++)
        text_format(&text, "%s%s", i == 0 ? "-Os --passes=" : ",",
                    pass_names[random_below(random, COUNT_OF(pass_names))]);
    return text_string(&text);
}

static Trial trial_for(const RandomProgram *program, uint64_t seed, uint32_t configuration) {
    static const char *const levels[] = {"-Os", "-O3", "-O0"};
    static const char *const extras[] = {"", "", "", "", "--inline=always", "--keep-members", "-Gis", "-Zi"};
    uint64_t random = seed * CONFIGURATIONS + configuration,
             interval = number_from_environment("HLSLC_DRIVER_EVERY", CONFIGURATIONS);
    uint32_t version = random_below(&random, 4), extra = random_below(&random, COUNT_OF(extras));
    const char *level =
        configuration < COUNT_OF(levels) ? levels[configuration] : random_passes(program->arena, &random);
    return (Trial){program,
                   arena_format(program->arena, "-fspv-target-env=vulkan1.%u %s %s %s", version,
                                packing_flags[program->packing], extras[extra], level),
                   interval > 0 && (seed + configuration) % interval == 0};
}

// Says what the first failure is, and shows its program if it is to be reduced.
static void show_failure(Arena *arena, uint64_t seed) {
    const RandomProgram *program = generate_program(arena, seed);
    for (uint32_t configuration = 0; configuration < CONFIGURATIONS; configuration++) {
        Trial trial = trial_for(program, seed, configuration);
        Verdict verdict = judge_in_child(trial, false);
        if (verdict == AGREES)
            continue;
        (void)fprintf(stderr, "Seed %llu %s with %s\n", (unsigned long long)seed, verdict_texts[verdict], trial.flags);
        if (number_from_environment("HLSLC_REDUCE", true)) {
            reduce(trial, verdict);
            judge_in_child(trial, true);
            (void)fprintf(stderr, "%s\n", print_program(program));
        }
        return;
    }
}

// Returns the first seed that fails, or `end`. The child notes its progress where this process can see it.
static uint64_t run_until_failure(Arena *arena, uint64_t first, uint64_t end) {
    uint64_t *seed = mmap(NULL, sizeof *seed, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cr_assert(seed != MAP_FAILED);
    pid_t child = fork();
    if (child == 0) {
        for (*seed = first; *seed < end; ++*seed) {
            const RandomProgram *program = generate_program(arena, *seed);
            for (uint32_t configuration = 0; configuration < CONFIGURATIONS; configuration++) {
                if (judge(trial_for(program, *seed, configuration)) != AGREES)
                    _exit(DIFFERS);
            }
            arena_reset(arena);
        }
        _exit(AGREES);
    }
    uint64_t reached = verdict_of(child) == AGREES ? end : *seed;
    munmap(seed, sizeof *seed);
    return reached;
}

static void abort_on_exhaustion(void *owner) {
    (void)owner;
    abort();
}

Test(differential, random_programs_compute_what_the_evaluator_does) {
    // Lavapipe spends a third less on each module this way.
    setenv("GALLIVM_PERF", "nopt", false);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", false);
    uint64_t first = number_from_environment("HLSLC_FIRST_SEED", 1);
    uint64_t end = first + number_from_environment("HLSLC_SEEDS", 200);
    Arena arena = {.on_exhausted = abort_on_exhaustion};
    uint64_t seed = run_until_failure(&arena, first, end);
    if (seed != end)
        show_failure(&arena, seed);
    cr_expect(seed == end, "seed %llu fails", (unsigned long long)seed);
    arena_release(&arena);
}
