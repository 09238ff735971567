// Runs trials in child processes, and reduces the first that fails.
#define _DEFAULT_SOURCE
#include "tests/random/trials.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"

static const char *const pass_names[] = {
#define FUNCTION_PASS(enumerator, name, ...) name,
#define MODULE_PASS FUNCTION_PASS
#define CALLS_PASS FUNCTION_PASS
#include "passes/passes.def"
};

// The reducer makes a program lack a declaration whenever it drops one too many.
typedef enum Verdict { AGREES, CRASHES, LACKS_DECLARATION, IS_REFUSED, IS_INVALID, DIFFERS } Verdict;

static const char *const verdict_texts[] = {[CRASHES] = "crashes or hangs the compiler or the driver",
                                            [LACKS_DECLARATION] = "lacks a declaration",
                                            [IS_REFUSED] = "is refused",
                                            [IS_INVALID] = "gives an invalid module",
                                            [DIFFERS] = "computes a wrong result"};

enum { MOST_PROCESSOR_SECONDS = 20 };

static Verdict judge(Trial trial) {
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = MOST_PROCESSOR_SECONDS}, NULL);
    const char *source = trial.family->print(trial.program);
    hlslc_result *result = try_compile(trial.flags, source);
    const char *problem = hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS);
    Verdict verdict = strstr(problem, "bug") != NULL          ? IS_INVALID
                      : strstr(problem, "undeclared") != NULL ? LACKS_DECLARATION
                                                              : IS_REFUSED;
    if (hlslc_result_status(result) == HLSLC_SUCCESS) {
        problem = trial.family->find_difference(trial, source, result);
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
    const char *before = trial.family->print(trial.program);
    *is_dropped = true;
    *is_dropped = strcmp(before, trial.family->print(trial.program)) == 0 || judge_in_child(trial, false) == verdict;
    return *is_dropped;
}

static void reduce(Trial trial, Verdict verdict) {
    Drops drops = trial.family->list_drops(trial.program);
    for (bool progresses = true; progresses;) {
        progresses = false;
        FOR_EACH(is_dropped, drops)
            progresses |= try_dropping(trial, verdict, *is_dropped);
    }
}

static const char *random_passes(Arena *arena, uint64_t *random) {
    Text text = {.arena = arena};
    for (uint32_t i = 0, count = 5 + random_below(random, 40); i < count; i++)
        text_format(&text, "%s%s", i == 0 ? "-Os --passes=" : ",",
                    pass_names[random_below(random, COUNT_OF(pass_names))]);
    return text_string(&text);
}

static Trial trial_for(Arena *arena, const Family *family, void *program, uint64_t seed, uint32_t configuration) {
    static const char *const levels[] = {"-O0", "-Os", "-O3"};
    uint64_t random = seed * CONFIGURATIONS + configuration,
             interval = number_from_environment("HLSLC_DRIVER_EVERY", CONFIGURATIONS);
    const char *flags = family->choose_flags(program, &random);
    const char *level = configuration < COUNT_OF(levels) ? levels[configuration] : random_passes(arena, &random);
    return (Trial){family,
                   program,
                   arena_format(arena, "%s %s", flags, level),
                   .is_optimized = configuration > 0,
                   .has_random_passes = configuration >= COUNT_OF(levels),
                   .uses_driver = interval > 0 && (seed + configuration) % interval == 0};
}

// Says what the first failure is, and shows its program if it is to be reduced.
static void show_failure(Arena *arena, const Family *family, uint64_t seed) {
    void *program = family->generate(arena, seed);
    for (uint32_t configuration = 0; configuration < CONFIGURATIONS; configuration++) {
        Trial trial = trial_for(arena, family, program, seed, configuration);
        Verdict verdict = judge_in_child(trial, false);
        if (verdict == AGREES)
            continue;
        (void)fprintf(stderr, "Seed %llu %s with %s\n", (unsigned long long)seed, verdict_texts[verdict], trial.flags);
        if (number_from_environment("HLSLC_REDUCE", true)) {
            reduce(trial, verdict);
            judge_in_child(trial, true);
            (void)fprintf(stderr, "%s\n", family->print(program));
        }
        return;
    }
}

// Returns the first seed that fails, or `end`. The child notes its progress where this process can see it.
static uint64_t run_until_failure(Arena *arena, const Family *family, uint64_t first, uint64_t end) {
    uint64_t *seed = mmap(NULL, sizeof *seed, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    cr_assert(seed != MAP_FAILED);
    pid_t child = fork();
    if (child == 0) {
        for (*seed = first; *seed < end; ++*seed) {
            void *program = family->generate(arena, *seed);
            for (uint32_t configuration = 0; configuration < CONFIGURATIONS; configuration++) {
                if (judge(trial_for(arena, family, program, *seed, configuration)) != AGREES)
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

void expect_right_modules_for(const Family *family, uint32_t seed_count) {
    uint64_t first = number_from_environment("HLSLC_FIRST_SEED", 1);
    uint64_t end = first + number_from_environment("HLSLC_SEEDS", seed_count);
    Arena arena = {.on_exhausted = abort_on_exhaustion};
    uint64_t seed = run_until_failure(&arena, family, first, end);
    if (seed != end)
        show_failure(&arena, family, seed);
    cr_expect(seed == end, "seed %llu fails", (unsigned long long)seed);
    arena_release(&arena);
}
