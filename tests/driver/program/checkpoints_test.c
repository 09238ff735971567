// Which jobs start from a checkpoint.
#include <stdio.h>

#include "driver/program/checkpoints.h"
#include "driver/program/job.h"
#include "tests/support/shell.h"

TestSuite(checkpoints, IN_SCRATCH_FOLDER);

enum { FUNCTION_COUNT = 200, NEARLY_ALL = FUNCTION_COUNT - 10, AMPLE_BUDGET = 32 << 20 };

typedef struct Trial {
    Job job;
    Checkpoints *checkpoints;
    uint32_t ready_count;
} Trial;

static bool recall_nothing(Compilation *compilation) {
    (void)compilation;
    return false;
}

static FrontEnd start_front_end(Compilation *compilation, const FileReader *reader) {
    Trial *trial = (Trial *)compilation;
    FrontEnd front_end = start_from_checkpoint(trial->checkpoints, compilation->context, reader);
    trial->ready_count = unit_so_far(front_end.parser)->declarations.count;
    return front_end;
}

// Returns the number of declarations in the checkpoint that the job has started from, or else has made.
static uint32_t run_trial(Checkpoints *checkpoints, const char *flags) {
    static const Shortcuts shortcuts = {.recall_all = recall_nothing, .start_front_end = start_front_end};
    Arena arena = {0};
    Trial trial = {
        .job = {.compilation = {.arena = &arena, .shortcuts = &shortcuts}, .invocation = {.program_name = "hlslc"}},
        .checkpoints = checkpoints};
    const char *line = arena_format(&arena, "-T cs_6_0 -fsyntax-only %s", flags);
    split_arguments(&arena, line, strlen(line), &trial.job.invocation.arguments);
    run_job(&trial.job);
    bool must_fail = strstr(flags, "-WX") != NULL;
    cr_assert((trial.job.compilation.status == HLSLC_FAILURE) == must_fail, "%s\n%s", flags,
              trial.job.compilation.diagnostics);
    leave_checkpoints(checkpoints, trial.job.compilation.context);
    arena_release(&arena);
    return trial.ready_count;
}

static void write_sources(void) {
    Arena arena = {0};
    Text header = {.arena = &arena};
    text_append(&header, "#ifndef FIRST\n#define FIRST 1\n#endif\nfloat warns(float2 v) { return v * FIRST; }\n");
    for (uint32_t number = 0; number < FUNCTION_COUNT; number++)
        text_format(&header, "float f%u(float x) { return x * %u + 1; }\n", number, number);
    write_file("common.h", text_string(&header));
    write_file("a.hlsl", "#include \"common.h\"\n[numthreads(1, 1, 1)] void main() {}\n");
    write_file("sub/b.hlsl", "#define OWN\n#include \"../common.h\"\nfloat4 paint() : SV_Target { return f7(2); }\n");
    arena_release(&arena);
}

Test(checkpoints, serve_every_job_with_the_same_first_tokens_and_language) {
    static const struct {
        const char *flags;
        bool is_served;
    } cases[] = {
        {"a.hlsl", true},
        {"sub/b.hlsl -T ps_6_6 -E paint", true},
        {"a.hlsl -DFIRST=1 -DOTHER -Os -Zi -w -I sub -fspv-target-env=vulkan1.3", true},
        {"a.hlsl -DFIRST=2", false},
        {"a.hlsl -Zpr", false},
        {"a.hlsl -HV 2018", false},
        {"a.hlsl -WX", false},
        {"a.hlsl --search", false},
    };
    write_sources();
    Checkpoints checkpoints = {.budget = AMPLE_BUDGET};
    cr_expect(run_trial(&checkpoints, "a.hlsl") == 0);
    cr_expect(run_trial(&checkpoints, "sub/b.hlsl -T ps_6_0 -E paint") >= NEARLY_ALL);
    cr_assert_not_null(checkpoints.saved);
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        uint32_t count = run_trial(&checkpoints, cases[index].flags);
        cr_expect(cases[index].is_served ? count >= NEARLY_ALL : count == 0, "%s: %u", cases[index].flags, count);
    }
    release_checkpoints(&checkpoints);
}

Test(checkpoints, are_not_made_of_declarations_with_errors) {
    write_sources();
    Checkpoints checkpoints = {.budget = AMPLE_BUDGET};
    for (int turn = 0; turn < 3; turn++)
        cr_expect(run_trial(&checkpoints, "a.hlsl -WX") == 0);
    cr_expect_null(checkpoints.saved);
    release_checkpoints(&checkpoints);
}

Test(checkpoints, keep_within_their_budget) {
    enum { BUDGET = 2 << 20, VARIANT_COUNT = 40 };
    write_sources();
    Checkpoints checkpoints = {.budget = BUDGET};
    uint32_t served_count = 0;
    for (uint32_t turn = 0; turn < 3 * VARIANT_COUNT; turn++) {
        char flags[64];
        (void)snprintf(flags, sizeof flags, "a.hlsl -DFIRST=%u", turn / 3);
        served_count += run_trial(&checkpoints, flags) >= NEARLY_ALL;
        cr_expect(arena_size(&checkpoints.arena) <= BUDGET / 4);
    }
    cr_expect(served_count > VARIANT_COUNT);
    cr_expect(run_trial(&checkpoints, "a.hlsl -DFIRST=0") == 0);
    release_checkpoints(&checkpoints);
}

Test(checkpoints, serve_jobs_that_take_turns_though_not_all_fit) {
    enum { VARIANT_COUNT = 10, ROUND_COUNT = 20 };
    write_sources();
    Checkpoints checkpoints = {.budget = AMPLE_BUDGET};
    uint32_t unserved_count = 0;
    for (uint32_t turn = 0; turn < ROUND_COUNT * VARIANT_COUNT; turn++) {
        char flags[64];
        (void)snprintf(flags, sizeof flags, "a.hlsl -DFIRST=%u", turn % VARIANT_COUNT);
        unserved_count += run_trial(&checkpoints, flags) == 0 && turn >= VARIANT_COUNT;
    }
    // If every job made an image, each would be gone before its turn came again.
    cr_expect(unserved_count > 0 && unserved_count < ROUND_COUNT * VARIANT_COUNT / 3, "%u", unserved_count);
    release_checkpoints(&checkpoints);
}

Test(checkpoints, free_the_trees_of_a_job_that_failed) {
    write_sources();
    Checkpoints checkpoints = {.budget = AMPLE_BUDGET};
    run_trial(&checkpoints, "a.hlsl -WX");
    cr_expect(checkpoints.trees.chunks == NULL && checkpoints.trees.spare_chunks == NULL);
    release_checkpoints(&checkpoints);
}
