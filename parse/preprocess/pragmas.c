// #pragma and _Pragma. A pragma's tokens end in one that ends the input, so looking ahead stops there.
#include "parse/preprocess/literals.h"
#include "parse/preprocess/preprocessor.h"

static const char *unquoted(Preprocessor *preprocessor, const Token *token) {
    Text text = {.arena = preprocessor->arena};
    for (; token->kind == TOKEN_STRING; token++)
        append_unquoted(&text, *token);
    return text_string(&text);
}

// The single token in `(token)`, or NULL.
static const Token *sole_operand(const Token *tokens) {
    bool is_enclosed =
        tokens[0].kind == TOKEN_LEFT_PARENTHESIS && !ends_input(tokens[1]) && tokens[2].kind == TOKEN_RIGHT_PARENTHESIS;
    return is_enclosed ? &tokens[1] : NULL;
}

static void warn_of_malformed(Preprocessor *preprocessor, const Token *name, const char *expected) {
    report_warning(preprocessor->context, "ignored-pragmas", name->location, "'#pragma %s' is ignored: expected %s",
                   token_spelling(*name), expected);
}

static void include_once(Preprocessor *preprocessor, const Token *name) {
    (void)name;
    preprocessor->file.known->original->is_included_once = true;
}

static void pack_matrix(Preprocessor *preprocessor, const Token *name) {
    const Token *order = sole_operand(name + 1);
    if (order != NULL && equal_ignoring_case(token_spelling(*order), "row_major"))
        preprocessor->matrix_order = TOKEN_ROW_MAJOR;
    else if (order != NULL && equal_ignoring_case(token_spelling(*order), "column_major"))
        preprocessor->matrix_order = TOKEN_COLUMN_MAJOR;
    else
        warn_of_malformed(preprocessor, name, "(row_major) or (column_major)");
}

static void declare_stage(Preprocessor *preprocessor, const Token *name) {
    Context *context = preprocessor->context;
    const Token *stage = sole_operand(name + 1);
    if (!context->options->reads_stage_pragma)
        return;
    if (stage == NULL) {
        report_error(context, name->location, "expected a stage, as in '#pragma shader_stage(fragment)'");
    } else if (preprocessor->declared_stage == NULL) {
        preprocessor->declared_stage = token_spelling(*stage);
        preprocessor->stage_pragma = stage->location;
    } else if (strcmp(preprocessor->declared_stage, token_spelling(*stage)) != 0) {
        report_error(context, stage->location, "the stage was declared as '%s' before", preprocessor->declared_stage);
    }
}

static void show_message(Preprocessor *preprocessor, const Token *name) {
    const Token *text = name + 1 + (name[1].kind == TOKEN_LEFT_PARENTHESIS);
    report_warning(preprocessor->context, "#pragma-messages", name->location, "%s", unquoted(preprocessor, text));
}

static void push_or_pop_macro(Preprocessor *preprocessor, const Token *name) {
    const Token *operand = sole_operand(name + 1);
    if (operand == NULL || operand->kind != TOKEN_STRING) {
        warn_of_malformed(preprocessor, name, "(\"NAME\")");
        return;
    }
    const char *text = unquoted(preprocessor, operand);
    Word *word = intern_word(preprocessor->context, text, strlen(text));
    void **slot = map_slot(&preprocessor->saved_macros, preprocessor->arena, word->name->id);
    SavedMacro *saved = *slot;
    if (token_is_word(*name, "push_macro")) {
        *slot =
            arena_copy(preprocessor->arena, &(SavedMacro){.macro = word->macro, .previous = saved}, sizeof(SavedMacro));
    } else if (saved != NULL) {
        set_macro(preprocessor, word, saved->macro);
        *slot = saved->previous;
    }
}

static void add_warning_rule(Preprocessor *preprocessor, const Token *verb, WarningAction action) {
    const char *flag = unquoted(preprocessor, verb + 1);
    if (strncmp(flag, "-W", 2) != 0)
        return;
    WarningRule rule = {.name = flag + 2, .action = action, .previous = preprocessor->warning_rules};
    preprocessor->warning_rules = arena_copy(preprocessor->arena, &rule, sizeof rule);
    preprocessor->warning_rule_count++;
}

static void control_warnings(Preprocessor *preprocessor, const Token *name) {
    if (!token_is_word(name[1], "diagnostic"))
        return;
    const Token *verb = name + 2;
    if (token_is_word(*verb, "push"))
        LIST_PUSH(preprocessor->arena, preprocessor->saved_warning_rules, preprocessor->warning_rules);
    else if (token_is_word(*verb, "pop") && preprocessor->saved_warning_rules.count > 0)
        preprocessor->warning_rules =
            preprocessor->saved_warning_rules.items[--preprocessor->saved_warning_rules.count];
    else if (token_is_word(*verb, "ignored"))
        add_warning_rule(preprocessor, verb, WARNING_IGNORE);
    else if (token_is_word(*verb, "warning"))
        add_warning_rule(preprocessor, verb, WARNING_REPORT);
    else if (token_is_word(*verb, "error") || token_is_word(*verb, "fatal"))
        add_warning_rule(preprocessor, verb, WARNING_AS_ERROR);
    mark_warning_rules(preprocessor);
}

static const struct {
    const char *name;
    void (*run)(Preprocessor *preprocessor, const Token *name);
    bool is_spent; // it has no place in preprocessed output
} pragmas[] = {
    {"once", include_once, true},           {"pack_matrix", pack_matrix, false},
    {"message", show_message, false},       {"push_macro", push_or_pop_macro, true},
    {"pop_macro", push_or_pop_macro, true}, {"dxc", control_warnings, false},
    {"clang", control_warnings, false},     {"shader_stage", declare_stage, false},
};

static void run_pragma(Preprocessor *preprocessor, const TokenList *tokens, SourceLocation location) {
    size_t index = 0;
    while (index < COUNT_OF(pragmas) && !equal_ignoring_case(token_spelling(tokens->items[0]), pragmas[index].name))
        index++;
    bool is_known = index < COUNT_OF(pragmas);
    if (is_known)
        pragmas[index].run(preprocessor, tokens->items);
    else
        report_warning(preprocessor->context, "unknown-pragmas", location, "unknown pragma ignored");

    if (preprocessor->keeps_pragmas && !(is_known && pragmas[index].is_spent)) {
        Text text = {.arena = preprocessor->arena};
        text_append(&text, "#pragma ");
        append_tokens(&text, tokens->items, tokens->count);
        put_back(preprocessor, (Token){.kind = TOKEN_KEPT_PRAGMA,
                                       .location = location,
                                       .word = intern_word(preprocessor->context, text.data, text.length)});
    }
}

void run_pragma_directive(Preprocessor *preprocessor, Token directive) {
    TokenBuffer *line = take_buffer(preprocessor);
    // Like clang, expand macros in the operand of pack_matrix and of message, but not in others.
    Token token = read_unexpanded(preprocessor);
    bool expands = token_is_word(token, "pack_matrix") || token_is_word(token, "message");
    LIST_PUSH(preprocessor->arena, line->tokens, token);
    while (!ends_input(LIST_LAST(line->tokens)))
        LIST_PUSH(preprocessor->arena, line->tokens,
                  expands ? read_expanded(preprocessor) : read_unexpanded(preprocessor));
    run_pragma(preprocessor, &line->tokens, directive.location);
    release_buffer(preprocessor, line);
}

static bool read_operator_part(Preprocessor *preprocessor, TokenKind kind, Token *token) {
    // As in an argument, a further _Pragma is not carried out here, which bounds the recursion.
    preprocessor->argument_depth++;
    *token = read_expanded(preprocessor);
    preprocessor->argument_depth--;
    if (token->kind != kind)
        put_back(preprocessor, *token);
    return token->kind == kind;
}

void run_pragma_operator(Preprocessor *preprocessor, Token name) {
    Token parenthesis;
    Token string;
    if (!read_operator_part(preprocessor, TOKEN_LEFT_PARENTHESIS, &parenthesis) ||
        !read_operator_part(preprocessor, TOKEN_STRING, &string) ||
        !read_operator_part(preprocessor, TOKEN_RIGHT_PARENTHESIS, &parenthesis)) {
        report_error(preprocessor->context, name.location, "_Pragma takes a parenthesized string literal");
        return;
    }
    charge_expansion(preprocessor, string.word->name->length, name.location);
    Text text = {.arena = preprocessor->arena};
    append_unquoted(&text, string);
    Scanner scanner = scanner_for_fragment(text_string(&text), text.length);
    TokenBuffer *line = take_buffer(preprocessor);
    do {
        LIST_PUSH(preprocessor->arena, line->tokens,
                  token_from_lexeme(preprocessor->context, scanner.start, scan(&scanner), name.location));
    } while (!ends_input(LIST_LAST(line->tokens)));
    run_pragma(preprocessor, &line->tokens, name.location);
    release_buffer(preprocessor, line);
}
