// Generated template programs must compute what a C++ compiler computes, and be refused where it finds an ambiguity.
// HLSLC_FIRST_SEED and HLSLC_TEMPLATE_SEEDS choose them. answers.py writes a failing one out.
#define _POSIX_C_SOURCE 200809L
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>

#include "tests/support/chance.h"
#include "tests/support/run.h"
#include "tests/support/shell.h"

enum { PROGRAMS_AT_ONCE = 50, PROBES = 8 }; // as in programs.py

TestSuite(generated, IN_SCRATCH_FOLDER);

// Returns the number of programs.
static size_t expect_answers(void) {
    uint32_t answers[PROGRAMS_AT_ONCE * PROBES];
    size_t count = 0;
    const char *text = read_file("accepted.txt");
    for (char *end; *text != '\0' && count < sizeof answers / sizeof *answers; text = end + 1)
        answers[count++] = (uint32_t)strtoul(text, &end, 10);
    if (count > 0)
        expect_output(read_file("accepted.hlsl"), ((Values){VALUES_UINT, count * sizeof *answers, answers}));
    return count / PROBES;
}

static size_t expect_refusals(void) {
    glob_t paths;
    if (glob("refused-*.hlsl", 0, NULL, &paths) != 0)
        return 0;
    size_t count = paths.gl_pathc;
    for (size_t i = 0; i < count; i++) {
        hlslc_result *result = try_compile("", read_file(paths.gl_pathv[i]));
        const char *errors = hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS);
        // A duplicate makes its uses ambiguous for g++, and is dropped by hlslc.
        cr_expect(strstr(errors, "ambiguous") != NULL || strstr(errors, "error: redefinition") != NULL,
                  "no ambiguity is reported in %s", paths.gl_pathv[i]);
        hlslc_result_free(result);
    }
    globfree(&paths);
    return count;
}

Test(generated, programs_agree_with_cpp) {
    uint64_t first = number_from_environment("HLSLC_FIRST_SEED", 1);
    uint64_t count = number_from_environment("HLSLC_TEMPLATE_SEEDS", 100), accepted = 0, refused = 0;
    for (uint64_t done = 0; done < count; done += PROGRAMS_AT_ONCE) {
        uint64_t size = count - done < PROGRAMS_AT_ONCE ? count - done : PROGRAMS_AT_ONCE;
        (void)fprintf(stderr, "answers.py %" PRIu64 " %" PRIu64 "\n", first + done, size);
        must_run("rm -f *; python3 -B \"$SOURCE_ROOT/tests/sema/templates/answers.py\" %" PRIu64 " %" PRIu64,
                 first + done, size);
        accepted += expect_answers();
        refused += expect_refusals();
    }
    (void)fprintf(stderr, "%" PRIu64 " programs were run, and %" PRIu64 " had to be refused\n", accepted, refused);
    cr_expect(count < PROGRAMS_AT_ONCE || 2 * accepted >= count, "C++ takes too few of the programs");
}
