// Which jobs are twins, and that a batch gives each job what a single run would.
#include "driver/program/job.h"
#include "driver/program/twins.h"
#include "tests/support/chance.h"
#include "tests/support/shell.h"

TestSuite(twins, IN_SCRATCH_FOLDER);

// ---- What is shared

typedef enum Sharing { NOTHING, BACK_END, ALL } Sharing;

typedef struct Trial {
    Job job;
    TwinSearch search;
    Sharing sharing;
} Trial;

static bool recall_all(Compilation *compilation) {
    Trial *trial = (Trial *)compilation;
    trial->sharing = recall_twin_by_command(&trial->search, compilation) ? ALL : NOTHING;
    return trial->sharing == ALL;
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
    static const Shortcuts shortcuts = {recall_all, recall_back_end, accept_module};
    Arena arena = {0};
    Trial trial = {
        .job = {.compilation = {.arena = &arena, .shortcuts = &shortcuts}, .invocation = {.program_name = "hlslc"}},
        .search = {.cache = cache, .arena = &arena}};
    const char *line = arena_format(&arena, "-T cs_6_0 -Fo a.spv %s", flags);
    split_arguments(&arena, line, strlen(line), &trial.job.invocation.arguments);
    run_job(&trial.job);
    cr_assert(trial.job.compilation.status == HLSLC_SUCCESS, "%s\n%s", flags, trial.job.compilation.diagnostics);
    remember_twin(&trial.search, &trial.job.compilation);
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

// ---- Generated sets of permutations, beside single runs

enum { SET_COUNT = 6, JOBS_IN_SET = 40, MACRO_COUNT = 4, PIECES_IN_FILE = 2 };

// In all of these, `@` stands for one of the set's macros, and `~` for its number.
static const char *const declarations[] = {
    "#if @\n\n\n#endif\n",
    "#if @ == 1\n#line 70 \"renamed.h\"\n#endif\n",
    "#if @\n#pragma pack_matrix(row_major)\n#endif\n",
    "#if @\n#pragma dxc diagnostic ignored \"-Wuninitialized\"\n#endif\n",
    "#if @\n#pragma dxc diagnostic ignored \"-Wconversion\"\n#endif\n",
    "#ifdef @\n#include <extra.h>\n#endif\n",
    "#if @ > 1\n#warning high\n#endif\n",
    "#if @ == 2\n#error refused\n#endif\n",
    "#if JOIN(M, ~)\nstatic const uint JOIN(unused, __COUNTER__) = 1;\n#endif\n",
    "#if @\nTexture2D JOIN(unread, __COUNTER__);\n#endif\n",
    "#if @\nfloat JOIN(uncalled, __COUNTER__)(float2 v) { shared_factor = 3; return v; }\n#endif\n",
    "#pragma push_macro(\"@\")\n#undef @\n#pragma pop_macro(\"@\")\n",
    "#if 0\n@\n#endif\n",
};

static const char *const statements[] = {
    "x += __LINE__;\n",
    "#if @\nprintf(__FILE__);\n#endif\n",
    "#ifdef @\nx *= @;\n#endif\n",
    "#ifdef @\nif (false) x += @;\n#endif\n",
    "#if @\nx = sin(x);\n#else\n\nx = sin(x);\n#endif\n",
    "#if @\n{ RWBuffer<float> none; none[0] = x; }\n#endif\n",
    "{ RWBuffer<float> none; none[1] = x; }\n",
    "x += transform[1];\n",
    "#if @\n{ precise float y = x * x + 1; x = y; }\n#else\n{ float y = x * x + 1; x = y; }\n#endif\n",
    "#if @\n[loop]\n#endif\nfor (int i = 0; i < 2; i++) x += results[i];\n",
    "#ifdef EXTRA\nx += EXTRA;\n#endif\n",
    "#ifdef WIDE\nx += WIDE;\n#endif\n",
};

static const char *const macro_flags[] = {
    "",    "",       "-D@",         "-D@=0",     "-D@=1",        "'-D @=2'",
    "-U@", "-D@=M0", "-D@=1 -D@=0", "-DIDLE~=~", "'-DIDLE~=##'", "-DWIDE=transform[0]",
};

static const char *const settings[] = {
    "-I one", "-I two", "-I one -Os", "-I one -O0", "-I one -Zi", "-I one -WX", "-I one --diagnostics-format=sarif",
};

static void append_choice(Text *text, uint64_t *random, const char *const *choices, uint32_t count, uint32_t macro) {
    for (const char *next = choices[random_below(random, count)]; *next != '\0'; next++) {
        if (*next == '@' || *next == '~')
            text_format(text, "%s%u", *next == '@' ? "M" : "", macro);
        else
            text_append_bytes(text, next, 1);
    }
}

#define APPEND_PIECES(text, random, choices) \
    for (uint32_t piece = 0; piece < PIECES_IN_FILE; piece++) \
    append_choice(text, random, choices, COUNT_OF(choices), random_below(random, MACRO_COUNT))

static void write_sources(Arena *arena, uint64_t *random) {
    Text header = {.arena = arena}, source = {.arena = arena};
    text_append(&header, "#define PASTE(a, b) a##b\n#define JOIN(a, b) PASTE(a, b)\nstatic float shared_factor = 2;\n");
    APPEND_PIECES(&header, random, declarations);
    text_append(&source, "#include \"common.h\"\n");
    APPEND_PIECES(&source, random, declarations);
    text_append(&source, "RWBuffer<float> results;\ncbuffer Frame { float2x2 transform; };\n"
                         "[numthreads(1, 1, 1)] void main() {\nfloat x = transform[0][1] * shared_factor;\n");
    APPEND_PIECES(&source, random, statements);
    APPEND_PIECES(&source, random, statements);
    text_append(&source, "results[0] = x;\n}\n");
    write_file("common.h", text_string(&header));
    write_file("a.hlsl", text_string(&source));
    write_file("one/extra.h", "#define EXTRA 1\n");
    write_file("two/extra.h", "#define EXTRA 2\n");
    must_run("(echo; cat a.hlsl) >b.hlsl");
}

// Each line is a job and a command of the shell.
static void write_jobs(Arena *arena, uint64_t *random) {
    const char *few_settings[] = {"-I one", settings[random_below(random, COUNT_OF(settings))]};
    Text jobs = {.arena = arena};
    for (uint32_t job = 0; job < JOBS_IN_SET; job++) {
        text_format(&jobs, "hlslc -T cs_6_0 %s %s", few_settings[random_below(random, 3) == 0],
                    random_below(random, 4) == 0 ? "b.hlsl" : "a.hlsl");
        for (uint32_t turn = 0; turn < 2; turn++) {
            text_append(&jobs, " ");
            append_choice(&jobs, random, macro_flags, COUNT_OF(macro_flags), random_below(random, MACRO_COUNT));
        }
        text_format(&jobs, " -Fo out/%u.spv -Fe out/%u.log -MD -Fh out/%u.h -Vn module%u", job, job, job, job);
        text_format(&jobs, " -Fc out/%u.txt --reflect=out/%u.json\n", job, job);
    }
    write_file("jobs", text_string(&jobs));
}

// $BATCH_SETS and $BATCH_SEED make it a longer search.
Test(twins, a_batch_writes_what_single_runs_do) {
    uint64_t first = number_from_environment("BATCH_SEED", 1);
    for (uint64_t seed = first; seed < first + number_from_environment("BATCH_SETS", SET_COUNT); seed++) {
        Arena arena = {0};
        uint64_t random = seed;
        write_sources(&arena, &random);
        write_jobs(&arena, &random);
        must_run("rm -rf out singles; mkdir out; sh -f jobs; mv out singles; ls singles/*.spv");
        for (int threads = 1; threads <= 3; threads += 2) {
            ShellResult result =
                run_shell("rm -rf out; mkdir out; hlslc --batch jobs -j %d; diff -r singles out", threads);
            cr_assert(result.status == 0, "seed %llu, -j %d:\n%s", (unsigned long long)seed, threads, result.output);
        }
        arena_release(&arena);
    }
}
