// A short, seeded round of each fuzz target, without libFuzzer. HLSLC_FIRST_SEED and HLSLC_SEEDS choose the mutations,
// and HLSLC_CORPUS the files that they start from.
#define _POSIX_C_SOURCE 200809L
#include <glob.h>
#include <stdio.h>

#include "driver/system/system.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/properties.h"
#include "tests/support/chance.h"
#include "tests/support/compile.h"

enum { CAPACITY = 1 << 15, MOST_MUTATIONS = 3 };

typedef LIST(const char *) Corpus;

static Arena arena;

static Corpus read_corpus(void) {
    glob_t paths;
    cr_assert(glob(getenv("HLSLC_CORPUS") ? getenv("HLSLC_CORPUS") : "tests/fuzz/seeds/*", 0, NULL, &paths) == 0);
    Corpus corpus = {0};
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        FileContents contents;
        cr_assert(system_read_file(&arena, paths.gl_pathv[i], &contents) == NULL);
        LIST_PUSH(&arena, corpus, contents.bytes);
    }
    globfree(&paths);
    return corpus;
}

static void run_round(Corpus corpus, bool (*holds)(const char *, size_t)) {
    uint64_t first = number_from_environment("HLSLC_FIRST_SEED", 1);
    for (uint64_t seed = first; seed < first + number_from_environment("HLSLC_SEEDS", 1000); seed++) {
        char text[CAPACITY];
        uint64_t random = seed;
        (void)snprintf(text, sizeof text, "%s", corpus.items[random_below(&random, corpus.count)]);
        size_t size = strlen(text);
        for (uint32_t count = 1 + random_below(&random, MOST_MUTATIONS); count > 0; count--)
            size = mutate_text(text, size, sizeof text, random_below(&random, UINT32_MAX));
        cr_expect(holds(text, size), "seed %llu:\n%.*s", (unsigned long long)seed, (int)size, text);
    }
}

Test(round, compiler) {
    run_round(read_corpus(), compiler_holds);
}

Test(round, preprocessor) {
    run_round(read_corpus(), preprocessor_holds);
}

Test(round, ir) {
    Corpus corpus = read_corpus();
    FOR_EACH(text, corpus) {
        hlslc_result *result = NULL;
        cr_assert(compile_input("--dump-ir", *text, strlen(*text), &result));
        cr_assert(hlslc_result_status(result) == HLSLC_SUCCESS, "%s",
                  hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS));
        *text = arena_format(&arena, "%s", hlslc_result_text(result, HLSLC_TEXT_DUMP));
        hlslc_result_free(result);
    }
    run_round(corpus, ir_holds);
}
