// Writes diagnostics for Visual Studio and for services that read SARIF.
#include "driver/formats.h"

#include "base/json.h"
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

static const char *uri_of(Arena *arena, const char *path) {
    static const char unreserved[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    Text uri = {.arena = arena};
    text_append(&uri, path[0] == '/' ? "file://" : "");
    for (const char *next = path; *next != '\0'; next++)
        text_format(&uri, strchr(unreserved, *next) != NULL ? "%c" : "%%%02X", (unsigned char)*next);
    return text_string(&uri);
}

// A single brace would start a placeholder.
static void write_message(Json *json, const char *message) {
    Text text = {.arena = json->text->arena};
    for (const char *next = message; *next != '\0'; next++) {
        text_append_bytes(&text, next, 1);
        text_append_bytes(&text, next, *next == '{' || *next == '}');
    }
    json_open(json, "message", '{');
    json_string(json, "text", text_string(&text));
    json_close(json, '}');
}

// SARIF counts characters, where the other formats count bytes.
static uint32_t column_in_characters(SourceLine line) {
    uint32_t column = line.column;
    for (uint32_t index = 0; index + 1 < line.column && index < line.length; index++)
        column -= ((uint8_t)line.text[index] & 0xC0) == 0x80 && column > 1;
    return column;
}

static void write_physical_location(Json *json, Context *context, SourceLocation location) {
    SourcePosition position = source_position(context->sources, location);
    json_open(json, "physicalLocation", '{');
    json_open(json, "artifactLocation", '{');
    json_string(json, "uri", uri_of(context->arena, position.path));
    json_close(json, '}');
    if (position.line > 0) { // `#line 0` names no region
        json_open(json, "region", '{');
        json_number(json, "startLine", position.line);
        json_number(json, "startColumn", column_in_characters(source_line(context->sources, location)));
        json_close(json, '}');
    }
    json_close(json, '}');
}

// Writes one result, with the notes after it as related locations. Returns the index after those.
static uint32_t write_result(Json *json, Context *context, uint32_t first) {
    const Diagnostic *diagnostics = context->diagnostics.list.items, *diagnostic = &diagnostics[first];
    json_open(json, NULL, '{');
    json_string(json, "ruleId", diagnostic->warning_name != NULL ? diagnostic->warning_name : "hlslc");
    json_string(json, "level", severity_names[diagnostic->severity]);
    write_message(json, diagnostic->message);
    if (diagnostic->location != 0) {
        json_open(json, "locations", '[');
        json_open(json, NULL, '{');
        write_physical_location(json, context, diagnostic->location);
        json_close(json, '}');
        json_close(json, ']');
    }
    json_open(json, "relatedLocations", '[');
    uint32_t next = first + 1;
    for (; next < context->diagnostics.list.count && diagnostics[next].severity == SEVERITY_NOTE; next++) {
        json_open(json, NULL, '{');
        json_number(json, "id", next - first);
        write_message(json, diagnostics[next].message);
        if (diagnostics[next].location != 0)
            write_physical_location(json, context, diagnostics[next].location);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
    return next;
}

static void write_run(Json *json, Context *context) {
    json_open(json, NULL, '{');
    json_open(json, "tool", '{');
    json_open(json, "driver", '{');
    json_string(json, "name", "hlslc");
    json_string(json, "version", HLSLC_VERSION);
    json_close(json, '}');
    json_close(json, '}');
    json_string(json, "columnKind", "unicodeCodePoints");
    json_open(json, "results", '[');
    for (uint32_t next = 0; next < context->diagnostics.list.count;)
        next = write_result(json, context, next);
    json_close(json, ']');
    json_close(json, '}');
}

void format_sarif_diagnostics(Context *context, Text *output) {
    Json *json = &(Json){.text = output};
    json_open(json, NULL, '{');
    json_string(json, "$schema",
                "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json");
    json_string(json, "version", "2.1.0");
    json_open(json, "runs", '[');
    write_run(json, context);
    json_close(json, ']');
    json_close(json, '}');
}
