// Collects diagnostics, and decides from flags and pragmas what becomes of each warning.
#include "base/diagnostics.h"

#include <stdio.h>

#include "base/context.h"
#include "base/limits.h"

// Warnings that DXC does not give unless asked. Builds with -WX must not meet them by surprise.
static const char *const optional_warnings[] = {"dropped-attributes", "undef", "unknown-pragmas"};

// Flags that govern other warnings besides the one of their own name.
static const struct {
    const char *group, *member;
} warning_groups[] = {
    {"all", "unknown-pragmas"},
    {"unused", "unused-result"},
    {"unused-value", "unused-result"},
};

static bool governs(const char *flag, const char *name) {
    if (strcmp(flag, name) == 0 || strcmp(flag, "everything") == 0)
        return true;
    for (size_t index = 0; index < COUNT_OF(warning_groups); index++) {
        if (strcmp(warning_groups[index].group, flag) == 0 && strcmp(warning_groups[index].member, name) == 0)
            return true;
    }
    return false;
}

static bool governs_after(const char *prefix, const char *flag, const char *name) {
    return strncmp(flag, prefix, strlen(prefix)) == 0 && governs(flag + strlen(prefix), name);
}

// Such a warning can be turned off by its name, but not with all the others.
static bool is_error_by_default(const Options *options, const char *name) {
    return strcmp(name, "return-type") == 0 && !options->dialect.loose_declarations;
}

static WarningAction action_from_flags(const Options *options, const char *name) {
    bool is_enabled = true;
    for (size_t index = 0; index < COUNT_OF(optional_warnings); index++)
        is_enabled &= strcmp(optional_warnings[index], name) != 0;
    bool all_are_errors = options->warnings_are_errors;
    bool is_error = is_error_by_default(options, name);
    // A message is no fault, and DXC may know a name that we do not.
    bool is_exempt = strcmp(name, "#pragma-messages") == 0 || strcmp(name, "unknown-warning-option") == 0;
    FOR_EACH(item, options->warning_flags) {
        const char *flag = *item;
        if (strcmp(flag, "error") == 0 || strcmp(flag, "no-error") == 0) {
            all_are_errors = flag[0] == 'e';
        } else if (governs_after("error=", flag, name)) {
            is_enabled = is_error = true;
            is_exempt = false;
        } else if (governs_after("no-error=", flag, name)) {
            is_exempt = true;
        } else if (governs_after("no-", flag, name)) {
            is_enabled = false;
        } else if (governs(flag, name)) {
            is_enabled = true;
        }
    }
    if (!is_enabled)
        return WARNING_IGNORE;
    return (is_error || all_are_errors) && !is_exempt ? WARNING_AS_ERROR : WARNING_REPORT;
}

static WarningAction action_at(const Context *context, const char *name, SourceLocation location) {
    name = name != NULL ? name : "";
    if (context->options->suppress_warnings && !is_error_by_default(context->options, name))
        return WARNING_IGNORE;
    const WarningRule *rule = source_mark(context->sources, location).warning_rules;
    while (rule != NULL && !governs(rule->name, name))
        rule = rule->previous;
    if (rule == NULL)
        return action_from_flags(context->options, name);
    return rule->action == WARNING_REPORT && context->options->warnings_are_errors ? WARNING_AS_ERROR : rule->action;
}

// The list always keeps a free place, for report_exhausted_memory.
static void append(Context *context, Diagnostic diagnostic) {
    Diagnostics *diagnostics = &context->diagnostics;
    while (diagnostics->list.count + 2 > diagnostics->list.capacity)
        diagnostics->list.items = list_grow(context->arena, diagnostics->list.items, diagnostics->list.capacity,
                                            &diagnostics->list.capacity, sizeof diagnostic);
    diagnostics->list.items[diagnostics->list.count++] = diagnostic;
    diagnostics->error_count += diagnostic.severity == SEVERITY_ERROR;
    diagnostics->warning_count += diagnostic.severity == SEVERITY_WARNING;
    diagnostics->drops_notes = false;
}

// A message may quote names and strings of any length.
__attribute__((format(printf, 2, 0))) static const char *format_message(Arena *arena, const char *format,
                                                                        va_list arguments) {
    char text[LIMIT_MESSAGE_SIZE + 1];
    if (vsnprintf(text, sizeof text, format, arguments) <= LIMIT_MESSAGE_SIZE)
        return arena_copy_text(arena, text, strlen(text));
    int length = LIMIT_MESSAGE_SIZE - (int)strlen("...");
    while (length > 0 && (text[length] & 0xC0) == 0x80) // within a UTF-8 character
        length--;
    return arena_format(arena, "%.*s...", length, text);
}

__attribute__((format(printf, 3, 0))) static void report(Context *context, Diagnostic diagnostic, const char *format,
                                                         va_list arguments) {
    uint32_t limit = context->options->error_limit != 0 ? context->options->error_limit : LIMIT_ERRORS;
    if (diagnostic.severity == SEVERITY_ERROR && context->diagnostics.error_count >= limit &&
        !context->diagnostics.are_tentative) {
        append(context, (Diagnostic){.severity = SEVERITY_ERROR, .message = "too many errors; stopping now"});
        longjmp(context->escape, 1);
    }
    if (!context->diagnostics.holds_warnings)
        diagnostic.location = source_resolve(context->sources, diagnostic.location);
    diagnostic.message = format_message(context->arena, format, arguments);
    append(context, diagnostic);
}

#define REPORT_WITH_ARGUMENTS(...) \
    do { \
        va_list arguments; \
        va_start(arguments, format); \
        report(context, (Diagnostic){.location = location, __VA_ARGS__}, format, arguments); \
        va_end(arguments); \
    } while (0)

void report_error(Context *context, SourceLocation location, const char *format, ...) {
    REPORT_WITH_ARGUMENTS(.severity = SEVERITY_ERROR);
}

void report_warning(Context *context, const char *name, SourceLocation location, const char *format, ...) {
    WarningAction action = action_at(context, name, location);
    // To drop one of the held warnings would be wrong, and an error tells whoever holds them to give up.
    if (context->diagnostics.holds_warnings && action != WARNING_AS_ERROR)
        action = context->diagnostics.warning_count < LIMIT_WARNINGS ? WARNING_REPORT : WARNING_AS_ERROR;
    if (action == WARNING_IGNORE || context->diagnostics.are_tentative ||
        (action == WARNING_REPORT && context->diagnostics.warning_count >= LIMIT_WARNINGS)) {
        context->diagnostics.drops_notes = true;
        context->diagnostics.dropped_count++;
        return;
    }
    REPORT_WITH_ARGUMENTS(.severity = action == WARNING_AS_ERROR ? SEVERITY_ERROR : SEVERITY_WARNING,
                          .warning_name = name);
}

void report_note(Context *context, SourceLocation location, const char *format, ...) {
    if (!context->diagnostics.drops_notes)
        REPORT_WITH_ARGUMENTS(.severity = SEVERITY_NOTE);
}

void report_fatal(Context *context, SourceLocation location, const char *format, ...) {
    REPORT_WITH_ARGUMENTS(.severity = SEVERITY_ERROR);
    longjmp(context->escape, 1);
}

void withdraw_errors(Context *context, const Diagnostics *earlier) {
    Diagnostics *diagnostics = &context->diagnostics;
    assert(earlier->list.count <= diagnostics->list.count);
    uint32_t kept_count = earlier->list.count;
    for (uint32_t index = kept_count; index < diagnostics->list.count; index++) {
        if (diagnostics->list.items[index].severity == SEVERITY_WARNING)
            diagnostics->list.items[kept_count++] = diagnostics->list.items[index];
    }
    diagnostics->list.count = kept_count;
    diagnostics->error_count = earlier->error_count;
    diagnostics->drops_notes = earlier->drops_notes;
}

void repeat_warnings(Context *context, DiagnosticList held) {
    FOR_EACH(diagnostic, held) {
        if (diagnostic->severity == SEVERITY_NOTE)
            report_note(context, diagnostic->location, "%s", diagnostic->message);
        else
            report_warning(context, diagnostic->warning_name, diagnostic->location, "%s", diagnostic->message);
    }
}

bool has_warning_as_error(const Context *context, DiagnosticList held) {
    FOR_EACH(diagnostic, held) {
        if (diagnostic->severity == SEVERITY_WARNING &&
            action_at(context, diagnostic->warning_name, diagnostic->location) == WARNING_AS_ERROR)
            return true;
    }
    return false;
}

void report_exhausted_memory(Context *context) {
    Diagnostics *diagnostics = &context->diagnostics;
    if (diagnostics->list.count < diagnostics->list.capacity)
        diagnostics->list.items[diagnostics->list.count++] =
            (Diagnostic){.severity = SEVERITY_ERROR, .message = "out of memory"};
    diagnostics->error_count++;
    diagnostics->is_memory_exhausted = true;
    longjmp(context->escape, 1);
}
