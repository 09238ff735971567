// Fuzzes the whole compiler, or with -DONLY_PREPROCESSOR the preprocessor. An input's first line holds its flags.
// The property: a valid module or an error that has a place, and nothing else.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver/hlslc.h"

enum { LONGEST_FLAGS = 256, MOST_ARGUMENTS = 32 };

static bool read_nothing(void *user, const char *path, const char **bytes, size_t *size) {
    (void)user, (void)path;
    *bytes = NULL;
    *size = 0;
    return false;
}

static bool is_acceptable(const hlslc_result *result) {
    if (hlslc_result_status(result) != HLSLC_FAILURE)
        return true;
    const hlslc_diagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = hlslc_result_diagnostic(result, i)) != NULL; i++) {
        if (diagnostic->severity == HLSLC_ERROR)
            return diagnostic->path != NULL && strstr(diagnostic->message, "compiler bug") == NULL;
    }
    return false;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    const char *end = memchr(data, '\n', size < LONGEST_FLAGS ? size : LONGEST_FLAGS);
    // A response file would be read from the disk.
    if (end == NULL || memchr(data, '@', (size_t)(end - data)) != NULL)
        return 0;
    char flags[LONGEST_FLAGS] = {0};
    memcpy(flags, data, (size_t)(end - data));
#ifdef ONLY_PREPROCESSOR
    const char *arguments[MOST_ARGUMENTS] = {"-P"};
#else
    const char *arguments[MOST_ARGUMENTS] = {"--verify-ir"};
#endif
    size_t count = 1;
    for (char *word = strtok(flags, " "); word != NULL && count < MOST_ARGUMENTS; word = strtok(NULL, " "))
        arguments[count++] = word;

    hlslc_result *result = hlslc_compile("fuzz.hlsl", end + 1, size - (size_t)(end + 1 - data), arguments, count,
                                         &(hlslc_includer){.read = read_nothing});
    if (!is_acceptable(result)) {
        (void)fputs(hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS), stderr);
        abort();
    }
    hlslc_result_free(result);
    return 0;
}
