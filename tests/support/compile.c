// Compiles test sources through the public library, and checks what comes of them.
#include "tests/support/compile.h"

#include "driver/flags/command.h"
#include "tests/support/seeds.h"

static const char *const levels[] = {"-O0", "-O", "-Os"};

static bool starts_with(const char *flags, const char *start) {
    return flags != NULL && strncmp(flags, start, strlen(start)) == 0;
}

// Later flags win, so `flags` can override the profile, and `last_flags` the level.
static hlslc_result *compile_with(const char *flags, const char *last_flags, const char *source) {
    Arena arena = {0};
    const char *line = arena_format(&arena, "-T cs_6_0 --verify-ir %s %s", flags ? flags : "", last_flags);
    if (starts_with(flags, "--as="))
        line = arena_format(&arena, "%s --verify-ir %s", flags, last_flags);
    keep_as_seed("compiler", line, source);
    StringList arguments = {0};
    split_arguments(&arena, line, strlen(line), &arguments);
    hlslc_result *result = hlslc_compile("test.hlsl", source, strlen(source), arguments.items, arguments.count, NULL);
    arena_release(&arena);
    return result;
}

static const char *diagnostics_of(const hlslc_result *result) {
    return hlslc_result_text(result, HLSLC_TEXT_DIAGNOSTICS);
}

hlslc_result *try_compile(const char *flags, const char *source) {
    return compile_with(flags, "", source);
}

hlslc_result *must_compile_with(const char *flags, const char *last_flags, const char *source) {
    hlslc_result *result = compile_with(flags, last_flags, source);
    cr_assert(hlslc_result_status(result) == HLSLC_SUCCESS, "does not compile with %s %s:\n%s", flags ? flags : "",
              last_flags, diagnostics_of(result));
    return result;
}

hlslc_result *must_compile(const char *flags, const char *source) {
    return must_compile_with(flags, "", source);
}

void expect_compiles(const char *flags, const char *source) {
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        hlslc_result *result = must_compile_with(flags, levels[i], source);
        const hlslc_diagnostic *diagnostic;
        for (size_t index = 0; (diagnostic = hlslc_result_diagnostic(result, index)) != NULL; index++)
            cr_expect(diagnostic->severity != HLSLC_WARNING, "warns:\n%s", diagnostics_of(result));
        hlslc_result_free(result);
    }
}

static bool has_diagnostic(const hlslc_result *result, hlslc_severity severity, unsigned line, const char *text) {
    const hlslc_diagnostic *diagnostic;
    for (size_t index = 0; (diagnostic = hlslc_result_diagnostic(result, index)) != NULL; index++) {
        if (diagnostic->severity == severity && diagnostic->line == line && strstr(diagnostic->message, text) != NULL)
            return true;
    }
    return false;
}

void expect_error(const char *flags, const char *source, unsigned line, const char *text) {
    hlslc_result *result = try_compile(flags, source);
    cr_expect(hlslc_result_status(result) == HLSLC_FAILURE && has_diagnostic(result, HLSLC_ERROR, line, text),
              "no error '%s' on line %u of:\n%s\nThe diagnostics are:\n%s", text, line, source, diagnostics_of(result));
    hlslc_result_free(result);
}

void expect_warning(const char *flags, const char *source, unsigned line, const char *text) {
    hlslc_result *result = must_compile(flags, source);
    cr_expect(has_diagnostic(result, HLSLC_WARNING, line, text),
              "no warning '%s' on line %u of:\n%s\nThe diagnostics are:\n%s", text, line, source,
              diagnostics_of(result));
    hlslc_result_free(result);
}

const char *disassembly_of(const char *flags, const char *source) {
    static hlslc_result *latest;
    hlslc_result_free(latest);
    const char *request = starts_with(flags, "--as=glslang") ? "-H" : starts_with(flags, "--as=glslc") ? "-S" : "-Fc -";
    latest = must_compile_with(flags, request, source);
    return hlslc_result_text(latest, HLSLC_TEXT_DISASSEMBLY);
}

size_t size_of_module(const char *flags, const char *source) {
    hlslc_result *result = must_compile(flags, source);
    size_t word_count;
    hlslc_result_spirv(result, &word_count);
    hlslc_result_free(result);
    return word_count * sizeof(uint32_t);
}

size_t count_occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (const char *next = strstr(text, part); next != NULL; next = strstr(next + strlen(part), part))
        count++;
    return count;
}

void expect_parts(const char *text, const char *const *parts) {
    for (; *parts != NULL; parts++) {
        const char *part = *parts;
        if (part[0] == '!')
            cr_expect(strstr(text, part + 1) == NULL, "'%s' should not be in:\n%s", part + 1, text);
        else
            cr_expect(strstr(text, part) != NULL, "'%s' should be in:\n%s", part, text);
    }
}
