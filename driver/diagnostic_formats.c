// Writes diagnostics for Visual Studio and for services that read SARIF.
#include "driver/formats.h"

#include "driver/hlslc.h"

static const char *const severity_names[] = {
    [SEVERITY_NOTE] = "note",
    [SEVERITY_WARNING] = "warning",
    [SEVERITY_ERROR] = "error",
};

void format_msvc_diagnostics(Context *context, Text *output) {
    FOR_EACH(diagnostic, context->diagnostics.list) {
        if (diagnostic->location == 0) {
            text_append(output, "hlslc");
        } else {
            SourcePosition position = source_position(context->sources, diagnostic->location);
            text_format(output, "%s(%u,%u)", position.path, position.line, position.column);
        }
        text_format(output, ": %s: %s", severity_names[diagnostic->severity], diagnostic->message);
        if (diagnostic->warning_name != NULL)
            text_format(output, " [-W%s]", diagnostic->warning_name);
        text_append(output, "\n");
    }
}

static void append_uri(Text *output, const char *path) {
    static const char unreserved[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    text_append(output, path[0] == '/' ? "\"file://" : "\"");
    for (const char *next = path; *next != '\0'; next++)
        text_format(output, strchr(unreserved, *next) != NULL ? "%c" : "%%%02X", (unsigned char)*next);
    text_append(output, "\"");
}

static void append_message(Text *output, const Diagnostic *diagnostic) {
    text_append(output, "\"message\": {\"text\": ");
    text_append_json(output, diagnostic->message);
    text_append(output, "}");
}

static void append_physical_location(Context *context, SourceLocation location, Text *output) {
    SourcePosition position = source_position(context->sources, location);
    text_append(output, "\"physicalLocation\": {\"artifactLocation\": {\"uri\": ");
    append_uri(output, position.path);
    text_format(output, "}, \"region\": {\"startLine\": %u, \"startColumn\": %u}}", position.line, position.column);
}

// Appends one result, with the notes after it as related locations. Returns the diagnostic after those.
static const Diagnostic *append_result(Context *context, const Diagnostic *first, const Diagnostic *end, Text *output) {
    text_format(output, "\n  {\"ruleId\": \"%s\", \"level\": \"%s\", ",
                first->warning_name ? first->warning_name : "hlslc", severity_names[first->severity]);
    append_message(output, first);
    if (first->location != 0) {
        text_append(output, ", \"locations\": [{");
        append_physical_location(context, first->location, output);
        text_append(output, "}]");
    }
    text_append(output, ", \"relatedLocations\": [");
    const Diagnostic *note = first + 1;
    for (; note != end && note->severity == SEVERITY_NOTE; note++) {
        text_format(output, "%s{\"id\": %d, ", note == first + 1 ? "" : ", ", (int)(note - first));
        append_message(output, note);
        if (note->location != 0) {
            text_append(output, ", ");
            append_physical_location(context, note->location, output);
        }
        text_append(output, "}");
    }
    text_append(output, "]}");
    return note;
}

void format_sarif_diagnostics(Context *context, Text *output) {
    text_append(output, "{\"version\": \"2.1.0\", \"runs\": [{\"tool\": {\"driver\": {\"name\": \"hlslc\", "
                        "\"version\": \"" HLSLC_VERSION "\"}}, \"results\": [");
    if (context->diagnostics.list.count > 0) {
        const Diagnostic *next = context->diagnostics.list.items, *end = next + context->diagnostics.list.count;
        while ((next = append_result(context, next, end, output)) != end)
            text_append(output, ",");
    }
    text_append(output, "\n]}]}\n");
}
