// Writes diagnostics for Visual Studio and for services that read SARIF.
#include "driver/formats.h"

#include "base/json.h"
#include "base/paths.h"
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
    size_t root = root_length(path);
    if (starts_with_drive(path)) {
        text_format(&uri, "file:///%.2s", path);
        path += 2;
    } else if (root > 0) {
        text_append(&uri, root == 1 ? "file://" : "file:"); // a network's path starts with its host
    }
    for (const char *next = path; *next != '\0'; next++) {
        unsigned char byte = is_path_separator(*next) ? '/' : *next;
        text_format(&uri, strchr(unreserved, byte) != NULL ? "%c" : "%%%02X", byte);
    }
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

// A line or a column of zero is left out.
static void write_physical_location(Json *json, SourcePosition position) {
    json_open(json, "physicalLocation", '{');
    json_open(json, "artifactLocation", '{');
    json_string(json, "uri", uri_of(json->text->arena, position.path));
    json_close(json, '}');
    if (position.line > 0) {
        json_open(json, "region", '{');
        json_number(json, "startLine", position.line);
        if (position.column > 0)
            json_number(json, "startColumn", position.column);
        json_close(json, '}');
    }
    json_close(json, '}');
}

static SourcePosition position_in_characters(Context *context, SourceLocation location) {
    SourcePosition position = source_position(context->sources, location);
    position.column = column_in_characters(source_line(context->sources, location));
    return position;
}

static void open_result(Json *json, const Diagnostic *diagnostic, SourcePosition position) {
    json_open(json, NULL, '{');
    json_string(json, "ruleId", diagnostic->warning_name != NULL ? diagnostic->warning_name : "hlslc");
    json_string(json, "level", severity_names[diagnostic->severity]);
    write_message(json, diagnostic->message);
    json_open(json, "locations", '[');
    json_open(json, NULL, '{');
    write_physical_location(json, position);
    json_close(json, '}');
    json_close(json, ']');
}

// Writes one result, with the notes after it as related locations. Returns the index after those.
static uint32_t write_result(Json *json, Context *context, const char *subject, uint32_t first) {
    const Diagnostic *diagnostics = context->diagnostics.list.items, *diagnostic = &diagnostics[first];
    open_result(json, diagnostic,
                diagnostic->location != 0 ? position_in_characters(context, diagnostic->location)
                                          : (SourcePosition){.path = subject});
    json_open(json, "relatedLocations", '[');
    uint32_t next = first + 1;
    for (; next < context->diagnostics.list.count && diagnostics[next].severity == SEVERITY_NOTE; next++) {
        json_open(json, NULL, '{');
        json_number(json, "id", next - first);
        write_message(json, diagnostics[next].message);
        if (diagnostics[next].location != 0)
            write_physical_location(json, position_in_characters(context, diagnostics[next].location));
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
    return next;
}

// In the document's array of results, as if others stood there already: each starts with a comma.
static Json among_results(Text *output) {
    return (Json){.text = output, .depth = 4};
}

void format_sarif_results(Context *context, const char *subject, Text *output) {
    Json json = among_results(output);
    for (uint32_t next = 0; next < context->diagnostics.list.count;)
        next = write_result(&json, context, subject, next);
}

void format_remark(Remark remark, bool is_sarif, Text *output) {
    if (!is_sarif) {
        text_format(output, "%s: %s: %s\n", remark.label != NULL ? remark.label : "hlslc",
                    severity_names[remark.severity], remark.message);
        return;
    }
    if (remark.label != NULL)
        remark.message = arena_format(output->arena, "%s: %s", remark.label, remark.message);
    Json json = among_results(output);
    open_result(&json, &(Diagnostic){.severity = remark.severity, .message = remark.message},
                (SourcePosition){.path = remark.path, .line = remark.line});
    json_close(&json, '}');
}

static void write_run(Json *json, const char *results) {
    json_open(json, NULL, '{');
    json_open(json, "tool", '{');
    json_open(json, "driver", '{');
    json_string(json, "name", "hlslc");
    json_string(json, "version", HLSLC_VERSION);
    json_close(json, '}');
    json_close(json, '}');
    json_string(json, "columnKind", "unicodeCodePoints");
    json_open(json, "results", '[');
    json->is_empty = results[0] == '\0';
    text_append(json->text, json->is_empty ? "" : results + strlen(","));
    json_close(json, ']');
    json_close(json, '}');
}

void format_sarif_document(const char *results, Text *output) {
    Json *json = &(Json){.text = output};
    json_open(json, NULL, '{');
    json_string(json, "$schema",
                "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json");
    json_string(json, "version", "2.1.0");
    json_open(json, "runs", '[');
    write_run(json, results);
    json_close(json, ']');
    json_close(json, '}');
}
