// The properties that the fuzzers and the seeded round in CI check.
#include "tests/fuzz/properties.h"

#include <stdio.h>

#include "ssa/text/printer.h"
#include "ssa/text/reader.h"

enum { LONGEST_FLAGS = 256, MOST_ARGUMENTS = 32 };

static bool read_nothing(void *user, const char *path, const char **bytes, size_t *size) {
    (void)user, (void)path;
    *bytes = NULL;
    *size = 0;
    return false;
}

bool compile_input(const char *last_flag, const char *data, size_t size, hlslc_result **result) {
    const char *end = memchr(data, '\n', size < LONGEST_FLAGS ? size : LONGEST_FLAGS);
    // A response file would be read from the disk.
    if (end == NULL || memchr(data, '@', (size_t)(end - data)) != NULL)
        return false;
    char flags[LONGEST_FLAGS] = {0};
    memcpy(flags, data, (size_t)(end - data));
    const char *arguments[MOST_ARGUMENTS];
    size_t count = 0;
    for (char *word = strtok(flags, " "); word != NULL && count + 1 < MOST_ARGUMENTS; word = strtok(NULL, " "))
        arguments[count++] = word;
    arguments[count++] = last_flag;
    *result = hlslc_compile("fuzz.hlsl", end + 1, size - (size_t)(end + 1 - data), arguments, count,
                            &(hlslc_includer){.read = read_nothing});
    return true;
}

static bool is_acceptable(const hlslc_result *result) {
    if (hlslc_result_status(result) != HLSLC_FAILURE)
        return true;
    const hlslc_diagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = hlslc_result_diagnostic(result, i)) != NULL; i++) {
        if (diagnostic->severity == HLSLC_ERROR) {
            bool is_over_budget = strstr(diagnostic->message, "--max-size") != NULL;
            bool is_bug = strstr(diagnostic->message, "compiler bug: invalid IR") == diagnostic->message;
            return is_over_budget || (diagnostic->path != NULL && !is_bug);
        }
    }
    return false;
}

static bool ends_acceptably(const char *last_flag, const char *data, size_t size) {
    hlslc_result *result = NULL;
    bool holds = !compile_input(last_flag, data, size, &result) || is_acceptable(result);
    (void)fputs(holds ? "" : hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS), stderr);
    hlslc_result_free(result);
    return holds;
}

bool compiler_holds(const char *data, size_t size) {
    return ends_acceptably("--verify-ir", data, size);
}

bool preprocessor_holds(const char *data, size_t size) {
    return ends_acceptably("-P", data, size);
}

static const char *reprint(Context *context, const char *text) {
    const IrModule *module = ir_read_module(context, text);
    Text printed = {.arena = context->arena};
    if (module == NULL)
        return NULL;
    ir_print_module(module, &printed);
    return text_string(&printed);
}

static bool reads_back(Context *context, const char *text) {
    if (setjmp(context->escape) != 0)
        return true; // a limit
    const char *once = reprint(context, text);
    if (once == NULL && has_errors(context))
        return true;
    const char *twice = once != NULL ? reprint(context, once) : NULL;
    if (twice != NULL && strcmp(once, twice) == 0)
        return true;
    (void)fprintf(stderr, "printed as:\n%s\nand then as:\n%s\n", once ? once : "nothing", twice ? twice : "nothing");
    return false;
}

bool ir_holds(const char *data, size_t size) {
    Arena arena = {0};
    Context *context = context_create(&arena, &(Options){.spirv_version = SPIRV_VERSION(1, 0)});
    bool holds = reads_back(context, arena_copy_text(&arena, data, size));
    context_release(context);
    arena_release(&arena);
    return holds;
}
