// Writes seeds into the corpus folders of the fuzzers.
#define _POSIX_C_SOURCE 200809L

#include "tests/support/seeds.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SEED = 6000, PATH_SIZE = 4096 };

void keep_as_seed(const char *target, const char *flags, const char *text) {
    const char *folder = getenv("HLSLC_SEED_FOLDER");
    if (folder == NULL || strlen(text) > LONGEST_SEED)
        return;
    char path[PATH_SIZE];
    (void)snprintf(path, sizeof path, "%s/%s-corpus/test-XXXXXX", folder, target);
    FILE *file = fdopen(mkstemp(path), "w");
    cr_assert(file != NULL, "cannot write %s", path);
    (void)fprintf(file, "%s%s%s", flags != NULL ? flags : "", flags != NULL ? "\n" : "", text);
    cr_assert(fclose(file) == 0);
}
