// Writes each diagnostic with its include chain, source line, caret and macro expansions.
#include "driver/render.h"

enum {
    WIDEST_EXCERPT = 200, // of a longer line, only the part around the caret is shown
    MACRO_NOTES_SHOWN = 6,
    INCLUDES_SHOWN = 16,
};

static const char bold[] = "\033[1m";
static const char green[] = "\033[1;32m";
static const char plain[] = "\033[0m";

static const struct {
    const char *label, *colour;
} severities[] = {
    [SEVERITY_NOTE] = {"note", "\033[1;36m"},
    [SEVERITY_WARNING] = {"warning", "\033[1;35m"},
    [SEVERITY_ERROR] = {"error", "\033[1;31m"},
};

typedef struct Renderer {
    SourceMap *sources;
    Text *output;
    bool colour;
    SourceLocation last_include; // an include chain is not repeated for the next diagnostic
} Renderer;

static void set_style(Renderer *renderer, const char *style) {
    if (renderer->colour)
        text_append(renderer->output, style);
}

static void render_include_chain(Renderer *renderer, SourceLocation include, uint32_t depth) {
    if (include == 0 || depth == INCLUDES_SHOWN)
        return;
    render_include_chain(renderer, source_file(renderer->sources, include)->included_at, depth + 1);
    SourcePosition position = source_position(renderer->sources, include);
    text_format(renderer->output, "In file included from %s:%u:\n", position.path, position.line);
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static void render_excerpt(Renderer *renderer, SourceLocation location) {
    SourceLine line = source_line(renderer->sources, location);
    uint32_t caret = line.column - 1 < line.length ? line.column - 1 : line.length;
    uint32_t start = line.length > WIDEST_EXCERPT && caret > WIDEST_EXCERPT / 2 ? caret - WIDEST_EXCERPT / 2 : 0;
    uint32_t end = line.length - start > WIDEST_EXCERPT ? start + WIDEST_EXCERPT : line.length;

    text_append(renderer->output, start > 0 ? "..." : "");
    for (uint32_t index = start; index < end; index++) {
        bool is_control = (unsigned char)line.text[index] < ' ' && line.text[index] != '\t';
        text_append_bytes(renderer->output, is_control ? "?" : &line.text[index], 1);
    }
    text_append(renderer->output, end < line.length ? "...\n" : "\n");

    text_append(renderer->output, start > 0 ? "   " : "");
    for (uint32_t index = start; index < caret; index++) {
        if (!continues_character(line.text[index]))
            text_append(renderer->output, line.text[index] == '\t' ? "\t" : " ");
    }
    set_style(renderer, green);
    text_append(renderer->output, "^");
    set_style(renderer, plain);
    text_append(renderer->output, "\n");
}

static void render_message(Renderer *renderer, const Diagnostic *diagnostic) {
    const SourceFile *file = source_file(renderer->sources, diagnostic->location);
    if (file != NULL && file->included_at != renderer->last_include && diagnostic->severity != SEVERITY_NOTE) {
        render_include_chain(renderer, file->included_at, 0);
        renderer->last_include = file->included_at;
    }
    set_style(renderer, bold);
    if (file != NULL) {
        SourcePosition position = source_position(renderer->sources, diagnostic->location);
        text_format(renderer->output, "%s:%u:%u: ", position.path, position.line, position.column);
    } else {
        text_append(renderer->output, "hlslc: ");
    }
    set_style(renderer, severities[diagnostic->severity].colour);
    text_format(renderer->output, "%s: ", severities[diagnostic->severity].label);
    set_style(renderer, plain);
    set_style(renderer, diagnostic->severity != SEVERITY_NOTE ? bold : "");
    text_append(renderer->output, diagnostic->message);
    if (diagnostic->warning_name != NULL)
        text_format(renderer->output, " [%s-W%s]", diagnostic->severity == SEVERITY_ERROR ? "-Werror," : "",
                    diagnostic->warning_name);
    set_style(renderer, plain);
    text_append(renderer->output, "\n");
    if (file != NULL)
        render_excerpt(renderer, diagnostic->location);
}

// Outermost macro first. Of a long chain, the innermost ones are shown.
static void render_expansions(Renderer *renderer, SourceLocation location, uint32_t depth) {
    const SourceExpansion *expansion = source_expansion(renderer->sources, location);
    if (expansion == NULL || depth == MACRO_NOTES_SHOWN)
        return;
    render_expansions(renderer, expansion->use, depth + 1);
    Diagnostic note = {
        .severity = SEVERITY_NOTE,
        .location = expansion->definition + (location - expansion->start),
        .message = arena_format(renderer->output->arena, "expanded from macro '%s'", expansion->macro_name),
    };
    render_message(renderer, &note);
}

void render_diagnostics(Context *context, bool colour, Text *output) {
    Renderer renderer = {.sources = context->sources, .output = output, .colour = colour};
    FOR_EACH(diagnostic, context->diagnostics.list) {
        render_message(&renderer, diagnostic);
        render_expansions(&renderer, diagnostic->location, 0);
    }
}
