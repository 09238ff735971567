// The parser's entry point, its window on the token stream, and the reporting of and recovery from syntax errors.
#include "parse/parser.h"

#include "parse/preprocess/literals.h"
#include "parse/preprocess/preprocessor.h"
#include "parse/trail.h"

enum { FIRST_WINDOW_CAPACITY = 256 };

void extend_window(Parser *parser, uint32_t distance) {
    uint32_t count = (uint32_t)(parser->window_end - parser->token);
    size_t needed = (size_t)distance + RUN_LENGTH;
    if ((size_t)(parser->token - parser->window) + needed > parser->window_capacity) {
        // Growing before the window is half full keeps the moves rare under a long lookahead.
        if (2 * needed > parser->window_capacity) {
            parser->window_capacity = (uint32_t)(4 * needed);
            parser->window = ARENA_ARRAY(parser->arena, Token, parser->window_capacity);
        }
        parser->token = memmove(parser->window, parser->token, count * sizeof(Token));
    }
    while (count <= distance)
        count += parser->walk != NULL ? take_run(parser->walk, parser->token + count)
                                      : preprocess_run(parser->preprocessor, parser->token + count);
    parser->window_end = parser->token + count;
}

void report_syntax_error(Parser *parser, SourceLocation location, const char *message) {
    if (!parser->is_lost && at(parser, TOKEN_STRAY))
        report_stray_token(parser->context, *parser->token);
    else if (!parser->is_lost)
        report_error(parser->context, location, "%s", message);
    parser->is_lost = true;
}

void report_expected(Parser *parser, const char *what) {
    if (parser->is_lost)
        return;
    const char *message =
        at(parser, TOKEN_END)
            ? arena_format(parser->arena, "expected %s at the end of the file", what)
            : arena_format(parser->arena, "expected %s before '%.80s'", what, token_spelling(*parser->token));
    report_syntax_error(parser, here(parser), message);
}

// A forgotten semicolon at the end of a line is pointed out there, and parsing goes on as if it were present.
static bool reports_forgotten_semicolon(Parser *parser) {
    bool ends_line =
        (parser->token->flags & TOKEN_STARTS_LINE) || at(parser, TOKEN_RIGHT_BRACE) || at(parser, TOKEN_END);
    if (parser->is_lost || !ends_line || at(parser, TOKEN_STRAY))
        return false;
    SourceMap *sources = parser->context->sources;
    SourceLocation location = source_resolve(sources, parser->previous.location);
    if (source_expansion(sources, location) == NULL) {
        SourceLine line = source_line(sources, location);
        size_t length = strlen(token_spelling(parser->previous));
        location += line.column - 1 + length <= line.length ? (uint32_t)length : 0;
    }
    report_error(parser->context, location, "expected ';' after '%.80s'", token_spelling(parser->previous));
    return true;
}

void report_missing_token(Parser *parser, TokenKind kind) {
    if (parser->is_lost || (kind == TOKEN_SEMICOLON && reports_forgotten_semicolon(parser)))
        return;
    report_expected(parser, arena_format(parser->arena, "'%s'", punctuator_spelling(kind)));
}

void recover(Parser *parser) {
    bool is_finished = parser->previous.kind == TOKEN_SEMICOLON;
    for (uint32_t depth = 0; !is_finished && !at(parser, TOKEN_END);) {
        if (depth == 0 && at(parser, TOKEN_RIGHT_BRACE))
            break;
        TokenKind kind = advance(parser).kind;
        depth += kind == TOKEN_LEFT_BRACE;
        depth -= kind == TOKEN_RIGHT_BRACE;
        is_finished = depth == 0 && (kind == TOKEN_SEMICOLON || kind == TOKEN_RIGHT_BRACE);
    }
    // At the end of the file, every construct that is still open would complain in turn.
    parser->is_lost = at(parser, TOKEN_END);
}

void skip_brackets(Parser *parser) {
    TokenKind opening = advance(parser).kind;
    TokenKind closing = opening + 1; // punctuators.def lists brackets in pairs
    for (uint32_t depth = 1; depth > 0; advance(parser)) {
        if (at(parser, TOKEN_END)) {
            report_missing_token(parser, closing);
            return;
        }
        depth += at(parser, opening);
        depth -= at(parser, closing);
    }
}

void require_hlsl_2021(Parser *parser, SourceLocation location, const char *feature) {
    if (!parser->language.is_2021_or_later)
        report_error(parser->context, location, "%s need HLSL 2021 (-HV 2021)", feature);
}

void report_too_deep(Parser *parser, const char *what, int limit) {
    report_fatal(parser->context, here(parser), "%s nested deeper than the limit of %d", what, limit);
}

Parser *create_parser(Context *context, Arena *arena, Preprocessor *preprocessor, TrailWalk *walk) {
    Parser *parser = ARENA_NEW(arena, Parser);
    *parser = (Parser){
        .context = context,
        .arena = arena,
        .language = language_of(context->options),
        .preprocessor = preprocessor,
        .walk = walk,
        .unit = {.arena = arena, .start = preprocessor->main_start},
        .window = ARENA_ARRAY(arena, Token, FIRST_WINDOW_CAPACITY),
        .window_capacity = FIRST_WINDOW_CAPACITY,
    };
    parser->token = parser->window_end = parser->window;
    extend_window(parser, 0);
    open_global_scope(parser);
    parser->declared_here.count = 0;
    return parser;
}

Parser *start_parser(Context *context, const FileReader *reader, Arena *arena) {
    return create_parser(context, arena, start_preprocessor(context, reader), NULL);
}

bool parse_next_of_unit(Parser *parser) {
    if (at(parser, TOKEN_END))
        return false;
    if (at(parser, TOKEN_RIGHT_BRACE)) {
        if (!has_errors(parser->context)) // otherwise, it may be what recovery left over
            report_error(parser->context, here(parser), "extraneous closing brace");
        advance(parser);
    } else {
        parse_next_declaration(parser, PLACE_FILE, &parser->unit.declarations);
    }
    if (parser->walk != NULL)
        note_end_of_declaration(parser->walk);
    return true;
}

const SyntaxUnit *unit_so_far(const Parser *parser) {
    return &parser->unit;
}

const SyntaxUnit *finish_parsing(Parser *parser) {
    while (parse_next_of_unit(parser)) {
    }
    assert(parser->nesting == 0 && parser->statement_depth == 0 && parser->open_scopes.count == 1);
    parser->unit.undeclared_names = names_never_declared(parser);
    parser->unit.declared_stage = parser->preprocessor->declared_stage;
    parser->unit.stage_pragma = parser->preprocessor->stage_pragma;
    return &parser->unit;
}
