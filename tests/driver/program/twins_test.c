// Which jobs are twins.
#include "driver/program/checkpoints.h"
#include "driver/program/job.h"
#include "driver/program/twins.h"
#include "tests/support/shell.h"

TestSuite(twins, IN_SCRATCH_FOLDER);

typedef enum Sharing { NOTHING, BACK_END, ALL } Sharing;

typedef struct Trial {
    Job job;
    TwinSearch search;
    Checkpoints checkpoints;
    Sharing sharing;
} Trial;

static bool recall_all(Compilation *compilation) {
    Trial *trial = (Trial *)compilation;
    trial->sharing = recall_twin_by_command(&trial->search, compilation) ? ALL : NOTHING;
    return trial->sharing == ALL;
}

static FrontEnd start_front_end(Compilation *compilation, const FileReader *reader) {
    return start_from_checkpoint(&((Trial *)compilation)->checkpoints, compilation->context, reader);
}

static bool recall_back_end(Compilation *compilation) {
    Trial *trial = (Trial *)compilation;
    trial->sharing = recall_twin_by_module(&trial->search, compilation) ? BACK_END : NOTHING;
    return trial->sharing == BACK_END;
}

static bool accept_module(Compilation *compilation, IrWords words) {
    (void)compilation;
    return words.count > 0;
}

static Sharing run_trial(TwinCache *cache, const char *flags) {
    static const Shortcuts shortcuts = {recall_all, start_front_end, recall_back_end, accept_module};
    Arena arena = {0};
    Trial trial = {
        .job = {.compilation = {.arena = &arena, .shortcuts = &shortcuts}, .invocation = {.program_name = "hlslc"}},
        .search = {.cache = cache, .arena = &arena}};
    const char *line = arena_format(&arena, "-T cs_6_0 -Fo a.spv %s", flags);
    split_arguments(&arena, line, strlen(line), &trial.job.invocation.arguments);
    run_job(&trial.job);
    cr_assert(trial.job.compilation.status == HLSLC_SUCCESS, "%s\n%s", flags, trial.job.compilation.diagnostics);
    remember_twin(&trial.search, &trial.job.compilation);
    release_checkpoints(&trial.checkpoints);
    arena_release(&arena);
    return trial.sharing;
}

static const char shader[] = "#define JOIN(a, b) a##b\n"
                             "RWBuffer<float> results;\n"
                             "float uncalled() { return UNCALLED; }\n"
                             "#if 0\nSKIPPED\n#endif\n"
                             "#if LEVEL > 5 || JOIN(PAS, TED)\n#define VALUE 2\n#else\n#define VALUE 1\n#endif\n"
                             "[numthreads(1, 1, 1)] void main() {\n"
                             "#ifdef WARNS\n    results[1] = WARNS;\n#endif\n"
                             "#ifdef LATE\n    RWBuffer<float> none; none[0] = 1;\n#endif\n"
                             "    results[0] = VALUE;\n}\n";

Test(twins, share_what_their_differences_cannot_reach) {
    static const struct {
        const char *first, *second;
        Sharing sharing;
    } cases[] = {
        {"a.hlsl", "a.hlsl -Fo other.spv -Vn other -MT other", ALL},
        {"a.hlsl -DIDLE=1", "a.hlsl -D IDLE=(2) -UOTHER", ALL},
        {"a.hlsl", "-DSKIPPED a.hlsl", ALL},
        {"a.hlsl -DWARNS=results[0].xx", "a.hlsl -DWARNS=results[0].xx -DIDLE", BACK_END},
        {"a.hlsl -DLEVEL=1", "a.hlsl -DLEVEL=2", BACK_END},
        {"a.hlsl", "a.hlsl -UUNCALLED -DUNCALLED=7", BACK_END},
        {"a.hlsl", "a.hlsl -DIDLE=1 -DIDLE=2", BACK_END},
        {"a.hlsl", "a.hlsl -DIDLE(x)=x", BACK_END},
        {"a.hlsl", "b.hlsl", BACK_END},
        {"a.hlsl", "a.hlsl -DLEVEL=6", NOTHING},
        {"a.hlsl", "a.hlsl -DPASTED", NOTHING},
        {"a.hlsl -DLEVEL=INNER", "a.hlsl -DLEVEL=INNER -DINNER=6", NOTHING},
        {"a.hlsl", "a.hlsl -Os", NOTHING},
        {"a.hlsl", "a.hlsl --reflect=a.json", NOTHING},
        {"a.hlsl --search", "b.hlsl --search", NOTHING},
        {"a.hlsl -Zi", "a.hlsl -Zi", NOTHING},
        {"a.hlsl -DLATE", "a.hlsl -DLATE -DIDLE", ALL},
        {"a.hlsl -DLATE -w", "b.hlsl -DLATE -w", NOTHING},
    };
    write_file("a.hlsl", shader);
    must_run("(echo; cat a.hlsl) >b.hlsl");
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        TwinCache cache;
        start_twin_cache(&cache, SIZE_MAX);
        Arena arena = {0};
        cr_expect(run_trial(&cache, arena_format(&arena, "-DUNCALLED=3 %s", cases[index].first)) == NOTHING);
        Sharing sharing = run_trial(&cache, arena_format(&arena, "-DUNCALLED=3 %s", cases[index].second));
        cr_expect(sharing == cases[index].sharing, "%s, then %s: %d", cases[index].first, cases[index].second, sharing);
        arena_release(&arena);
        release_twin_cache(&cache);
    }
}

Test(twins, are_forgotten_beyond_the_budget) {
    enum { BUDGET = 20000 };
    write_file("a.hlsl", shader);
    TwinCache cache;
    start_twin_cache(&cache, BUDGET);
    Arena arena = {0};
    for (uint32_t value = 0; value < 40; value++) {
        const char *flags = arena_format(&arena, "a.hlsl -DUNCALLED=1 -DWARNS=%u", value);
        cr_expect(run_trial(&cache, flags) == NOTHING);
        cr_expect(run_trial(&cache, flags) == ALL);
        cr_expect(cache.size < (size_t)2 * BUDGET);
    }
    cr_expect(run_trial(&cache, "a.hlsl -DUNCALLED=1 -DWARNS=0") == NOTHING);
    arena_release(&arena);
    release_twin_cache(&cache);
}
