// Whatever its jobs share, a batch gives each what a single run would: generated sets of permutations show that.
#include "base/list.h"
#include "base/text.h"
#include "tests/support/chance.h"
#include "tests/support/shell.h"

TestSuite(sharing, IN_SCRATCH_FOLDER);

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
    "#if @\ntemplate <> float scaled<int>(int v) { return 5; }\n#endif\n",
    "#if @\nfloat JOIN(broken, __COUNTER__)() { return missing; }\n#endif\n",
    "#if @\nfloat JOIN(unfinished, __COUNTER__)() { return 1 }\n#endif\n",
    "#if @\n#pragma dxc diagnostic error \"-Wconversion\"\n#endif\n",
    "#if @\n#undef NARROW\n#define NARROW(v) v\n#endif\n",
    "#if @\nfloat library1(float2 v) { return 0; }\n#endif\n",
    "#if @ == 1\n}\n#endif\n",
    "float;\n",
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
    "x += scaled(int(x)) + library3(x);\n",
    "#if @ == 1\nx += scaled(results);\n#endif\n",
    "#if @\nx += library40(x, x);\n#endif\n",
    "#if @\nx += library17(x);\n#endif\n",
};

static const char *const macro_flags[] = {
    "",    "",       "-D@",         "-D@=0",     "-D@=1",        "'-D @=2'",
    "-U@", "-D@=M0", "-D@=1 -D@=0", "-DIDLE~=~", "'-DIDLE~=##'", "-DWIDE=transform[0]",
};

static const char *const settings[] = {
    "-I two",     "-I one -Os", "-I one -O0",  "-I one -Zi",      "-I one -fspv-debug=vulkan-with-source",
    "-I one -WX", "-I one -w",  "-I one -Zpr", "-I one -HV 202x", "-I one --diagnostics-format=sarif",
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

// Enough for a checkpoint, with a few warnings.
static void append_library(Text *text, uint32_t first) {
    enum { FUNCTION_COUNT = 32, WARNS_ONE_IN = 16 };
    for (uint32_t number = first * FUNCTION_COUNT; number < (first + 1) * FUNCTION_COUNT; number++)
        text_format(text,
                    "float library%u(float2 v) { static float n = %u; n += v.y; return %s * n * shared_factor; }\n",
                    number, number, number % WARNS_ONE_IN == 1 ? "NARROW(v)" : "dot(v, v.yx)");
}

static void write_sources(Arena *arena, uint64_t *random) {
    Text header = {.arena = arena}, source = {.arena = arena};
    text_append(&header, "#define PASTE(a, b) a##b\n#define JOIN(a, b) PASTE(a, b)\nstatic float shared_factor = 2;\n");
    text_append(&header,
                "#define NARROW(v) v\ntemplate <typename T> float scaled(T v) { return v * shared_factor; }\n");
    APPEND_PIECES(&header, random, declarations);
    append_library(&header, 0);
    APPEND_PIECES(&header, random, declarations);
    append_library(&header, 1);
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
    must_run("(echo; cat common.h) >moved.h; (echo; sed s/common.h/moved.h/ a.hlsl) >b.hlsl");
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

static void expect_same_as_single_runs(const char *subject) {
    must_run("rm -rf out singles; mkdir out; sh -f jobs; mv out singles; ls singles/*.spv");
    for (int threads = 1; threads <= 3; threads += 2) {
        ShellResult result = run_shell("rm -rf out; mkdir out; hlslc --batch jobs -j %d; diff -r singles out", threads);
        cr_assert(result.status == 0, "%s, -j %d:\n%s", subject, threads, result.output);
    }
}

// $BATCH_SETS and $BATCH_SEED make it a longer search.
Test(sharing, a_batch_writes_what_single_runs_do) {
    uint64_t first = number_from_environment("BATCH_SEED", 1);
    for (uint64_t seed = first; seed < first + number_from_environment("BATCH_SETS", SET_COUNT); seed++) {
        Arena arena = {0};
        uint64_t random = seed;
        write_sources(&arena, &random);
        write_jobs(&arena, &random);
        expect_same_as_single_runs(arena_format(&arena, "seed %llu", (unsigned long long)seed));
        arena_release(&arena);
    }
}

Test(sharing, a_checkpoint_holds_all_that_a_later_job_needs) {
    static const char *const beginnings[] = {
        // The parser makes this name, which is no token.
        "template <typename T> T f(T a) { return operator+; }\n",
        // A trial that fails brings about a warning.
        "template <typename T> struct S { static const float v = float2(1, 2); };"
        "template <typename T> typename S<T>::type f(T a) { return 1; } float f(float a) { return 2; }"
        "static float x = f(1);\n",
    };
    for (size_t index = 0; index < COUNT_OF(beginnings); index++) {
        Arena arena = {0};
        Text source = {.arena = &arena}, jobs = {.arena = &arena};
        text_format(&source, "#ifndef PLAIN\n%s#endif\n", beginnings[index]);
        text_append(&source, "#define NARROW(v) v.x\nstatic float shared_factor = 2;\n");
        append_library(&source, 0);
        append_library(&source, 1);
        text_append(&source, "[numthreads(SIZE, 1, 1)] void main() {}\n");
        write_file("a.hlsl", text_string(&source));
        static const char *const flags[] = {"", "", "", "-WX", "-w", "-DPLAIN"};
        for (size_t job = 0; job < COUNT_OF(flags); job++)
            text_format(&jobs, "hlslc -T cs_6_0 a.hlsl -DSIZE=%zu %s -Fo out/%zu.spv -Fe out/%zu.log\n", job + 1,
                        flags[job], job, job);
        write_file("jobs", text_string(&jobs));
        expect_same_as_single_runs(beginnings[index]);
        arena_release(&arena);
    }
}
