// Dispatches directives, and carries out the small ones. Each handler reads its line up to and including the end.
#include "parse/preprocess/literals.h"
#include "parse/preprocess/preprocessor.h"

void read_line(Preprocessor *preprocessor, TokenList *tokens) {
    do {
        LIST_PUSH(preprocessor->arena, *tokens, read_unexpanded(preprocessor));
    } while (!ends_input(LIST_LAST(*tokens)));
}

void skip_line(Preprocessor *preprocessor) {
    while (!ends_input(read_unexpanded(preprocessor))) {
    }
}

void expect_end_of_line(Preprocessor *preprocessor, const char *directive) {
    Token token = read_unexpanded(preprocessor);
    if (ends_input(token))
        return;
    report_warning(preprocessor->context, "extra-tokens", token.location, "extra tokens at end of #%s directive",
                   directive);
    skip_line(preprocessor);
}

// Reports an error at a token that was read, and drops the rest of the line.
static void refuse_line(Preprocessor *preprocessor, Token token, const char *message) {
    report_error(preprocessor->context, token.location, "%s", message);
    put_back(preprocessor, token);
    skip_line(preprocessor);
}

Word *read_macro_name(Preprocessor *preprocessor, SourceLocation *location) {
    Token name = read_unexpanded(preprocessor);
    *location = name.location;
    if (name.kind == TOKEN_IDENTIFIER && name.word->keyword != KEYWORD_DEFINED)
        return name.word;
    if (name.kind == TOKEN_STRAY)
        report_stray_token(preprocessor->context, name);
    refuse_line(preprocessor, name, "expected a macro name");
    return NULL;
}

void append_tokens(Text *text, const Token *tokens, uint32_t count) {
    for (uint32_t index = 0; index < count && !ends_input(tokens[index]); index++) {
        if (index > 0 && (tokens[index].flags & TOKEN_AFTER_SPACE))
            text_append(text, " ");
        text_append(text, token_spelling(tokens[index]));
    }
}

static SourceMark current_mark(const Preprocessor *preprocessor) {
    SourceLocation location = preprocessor->file.start + preprocessor->file.last_offset;
    SourceMark mark = source_mark(preprocessor->context->sources, location);
    mark.location = location;
    return mark;
}

void mark_warning_rules(Preprocessor *preprocessor) {
    if (preprocessor->warning_rule_count == 0)
        return;
    SourceMark mark = current_mark(preprocessor);
    if (mark.warning_rules == preprocessor->warning_rules)
        return;
    mark.warning_rules = preprocessor->warning_rules;
    source_add_mark(preprocessor->context->sources, preprocessor->file.source, mark);
}

static void undefine_macro(Preprocessor *preprocessor) {
    SourceLocation location = 0;
    Word *word = read_macro_name(preprocessor, &location);
    if (word == NULL)
        return;
    set_macro(preprocessor, word, NULL);
    expect_end_of_line(preprocessor, "undef");
}

// `#line 12 "file"`, and the `# 12 "file" 1` that other preprocessors write.
static void set_line(Preprocessor *preprocessor, Token number) {
    uint64_t line = 0;
    const char *digit = token_spelling(number);
    for (; is_digit(*digit) && line <= INT32_MAX; digit++)
        line = line * 10 + (uint64_t)(*digit - '0');
    if (number.kind != TOKEN_NUMBER || *digit != '\0' || line > INT32_MAX) {
        refuse_line(preprocessor, number, "#line needs a line number");
        return;
    }
    Token path = read_expanded(preprocessor);
    if (!ends_input(path))
        skip_line(preprocessor);
    if (preprocessor->context->options->ignores_line_directives)
        return;

    SourceMap *sources = preprocessor->context->sources;
    SourceMark mark = current_mark(preprocessor);
    mark.line_shift = (uint32_t)line - (source_line(sources, mark.location).number + 1);
    if (path.kind == TOKEN_STRING) {
        Text text = {.arena = preprocessor->arena};
        append_unquoted(&text, path);
        mark.path = text_string(&text);
    }
    source_add_mark(sources, preprocessor->file.source, mark);
}

static void report_message(Preprocessor *preprocessor, Token directive) {
    TokenBuffer *line = take_buffer(preprocessor);
    read_line(preprocessor, &line->tokens);
    Text message = {.arena = preprocessor->arena};
    append_tokens(&message, line->tokens.items, line->tokens.count);
    release_buffer(preprocessor, line);
    if (directive.word->keyword == KEYWORD_ERROR)
        report_error(preprocessor->context, directive.location, "%s",
                     message.length > 0 ? text_string(&message) : "#error");
    else
        report_warning(preprocessor->context, "#warnings", directive.location, "%s", text_string(&message));
}

static void run_named_directive(Preprocessor *preprocessor, Token name) {
    switch (name.kind == TOKEN_IDENTIFIER ? name.word->keyword : TOKEN_END) {
    case KEYWORD_DEFINE: run_define(preprocessor); break;
    case KEYWORD_UNDEF: undefine_macro(preprocessor); break;
    case KEYWORD_INCLUDE: run_include(preprocessor, name); break;
    case KEYWORD_PRAGMA: run_pragma_directive(preprocessor, name); break;
    case KEYWORD_LINE: set_line(preprocessor, read_expanded(preprocessor)); break;
    case KEYWORD_ERROR:
    case KEYWORD_WARNING: report_message(preprocessor, name); break;
    case KEYWORD_IF:
    case KEYWORD_IFDEF:
    case KEYWORD_IFNDEF:
    case KEYWORD_ELIF:
    case KEYWORD_ELSE:
    case KEYWORD_ENDIF: run_conditional(preprocessor, name); break;
    default:
        if (token_is_word(name, "version"))
            report_fatal(preprocessor->context, name.location,
                         "#version marks GLSL source, and only HLSL can be compiled");
        refuse_line(preprocessor, name, "invalid preprocessing directive");
    }
}

void run_directive(Preprocessor *preprocessor) {
    preprocessor->in_directive = true;
    Token name = read_unexpanded(preprocessor);
    if (name.kind == TOKEN_NUMBER)
        set_line(preprocessor, name);
    else if (!ends_input(name))
        run_named_directive(preprocessor, name);
    preprocessor->in_directive = false;
}
