// Writes preprocessed source that compiles to the same module, with #line directives that keep every line's origin.
#include "base/limits.h"
#include "parse/preprocess/literals.h"
#include "parse/preprocess/preprocessor.h"

enum { MOST_BLANK_LINES = 8, WIDEST_INDENT = 120 };

typedef struct Printer {
    SourceMap *sources;
    Text *output;
    Text joined;             // scratch
    SourcePosition position; // of the line being written
    Token previous;          // on this line, or a TOKEN_END
} Printer;

static void end_line(Printer *printer) {
    text_append(printer->output, "\n");
    printer->position.line++;
    printer->previous = (Token){.kind = TOKEN_END};
}

static void move_to(Printer *printer, SourcePosition position) {
    bool is_same_file = printer->position.path != NULL && strcmp(printer->position.path, position.path) == 0;
    if (is_same_file && position.line - printer->position.line <= MOST_BLANK_LINES) {
        while (printer->position.line != position.line)
            end_line(printer);
        return;
    }
    if (printer->previous.kind != TOKEN_END)
        end_line(printer);
    text_format(printer->output, "#line %u \"", position.line);
    append_escaped(printer->output, position.path);
    text_append(printer->output, "\"\n");
    printer->position = position;
}

// Whether the two would be read back as other tokens if nothing stood between them.
static bool would_merge(Printer *printer, Token left, Token right) {
    Text *joined = &printer->joined;
    joined->length = 0;
    text_append(joined, token_spelling(left));
    size_t left_length = joined->length;
    text_append(joined, token_spelling(right));
    Scanner scanner = scanner_for_fragment(joined->data, joined->length);
    return scan(&scanner).length != left_length || (left.kind == TOKEN_DOT && right.kind == TOKEN_DOT);
}

static void print_token(Printer *printer, Token token) {
    bool is_pragma = token.kind == TOKEN_KEPT_PRAGMA;
    if (is_pragma && printer->previous.kind != TOKEN_END)
        end_line(printer);
    if ((token.flags & TOKEN_STARTS_LINE) || printer->previous.kind == TOKEN_END) {
        SourcePosition position = source_position(printer->sources, token.location);
        move_to(printer, position);
        if (printer->previous.kind == TOKEN_END && !is_pragma && position.column <= WIDEST_INDENT)
            text_format(printer->output, "%*s", (int)position.column - 1, "");
    }
    if (printer->previous.kind != TOKEN_END &&
        ((token.flags & TOKEN_AFTER_SPACE) || would_merge(printer, printer->previous, token)))
        text_append(printer->output, " ");
    text_append(printer->output, token_spelling(token));
    printer->previous = token;
    if (is_pragma)
        end_line(printer);
}

void preprocess_source(Context *context, const FileReader *reader, Text *output) {
    Preprocessor *preprocessor = start_preprocessor(context, reader);
    preprocessor->keeps_pragmas = true;
    Printer printer = {.sources = context->sources, .output = output, .joined = {.arena = context->arena}};
    for (Token token = read_expanded(preprocessor); token.kind != TOKEN_END; token = read_expanded(preprocessor)) {
        count_final_tokens(preprocessor, 1, token.location);
        print_token(&printer, token);
        if (output->length > LIMIT_SOURCE_SIZE)
            report_fatal(context, token.location, "the preprocessed source exceeds the limit of %d MB",
                         LIMIT_SOURCE_SIZE >> 20);
    }
    if (printer.previous.kind != TOKEN_END)
        end_line(&printer);
}
