// Qualified names and template arguments, and the decision whether a `<` opens such arguments.
#include "parse/parser.h"

// Bounds the lookahead, so that a run of comparisons is not scanned again for each of them.
enum { LONGEST_ARGUMENT_LIST = 4096 };

uint32_t skip_angles(Parser *parser, uint32_t start) {
    uint32_t angles = 1;
    uint32_t brackets = 0;
    for (uint32_t distance = start + 1; distance < start + LONGEST_ARGUMENT_LIST; distance++) {
        TokenKind kind = peek(parser, distance).kind;
        if (kind == TOKEN_END || kind == TOKEN_SEMICOLON || kind == TOKEN_LEFT_BRACE || kind == TOKEN_RIGHT_BRACE)
            return 0;
        if (kind == TOKEN_LEFT_PARENTHESIS || kind == TOKEN_LEFT_BRACKET) {
            brackets++;
        } else if (kind == TOKEN_RIGHT_PARENTHESIS || kind == TOKEN_RIGHT_BRACKET) {
            if (brackets-- == 0)
                return 0;
        } else if (brackets == 0 && kind == TOKEN_LESS) {
            angles += kind_is_name(peek(parser, distance - 1).kind);
        } else if (brackets == 0 && (kind == TOKEN_GREATER || kind == TOKEN_SHIFT_RIGHT)) {
            uint32_t closed = kind == TOKEN_GREATER ? 1 : 2;
            if (closed >= angles)
                return distance + (closed == angles);
            angles -= closed;
        }
    }
    return 0;
}

static bool takes_arguments(const Word *word, Symbol symbol) {
    if (symbol.kind != SYMBOL_BUILTIN_TYPE)
        return symbol.is_template;
    return word->type.kind == SYNTAX_TYPE_VECTOR || word->type.kind == SYNTAX_TYPE_MATRIX ||
           word->type.kind == SYNTAX_TYPE_OBJECT;
}

// For a name of unknown meaning before a `<`: a method, a built-in function, a member of a dependent
// type, or one that its class declares further down.
static bool looks_like_template(Parser *parser, const Word *word, bool is_member) {
    // No comparison has a type on its right.
    if (peek(parser, 1).kind == TOKEN_GREATER || type_is_ahead(parser, 1))
        return true;
    if (!(is_member && word->use.names_template) &&
        !((is_member || parser->record_depth > 0) && peek(parser, 2).kind == TOKEN_GREATER))
        return false;
    uint32_t end = skip_angles(parser, 0);
    return end != 0 && (peek(parser, end).kind == TOKEN_LEFT_PARENTHESIS || peek(parser, end).kind == TOKEN_SCOPE);
}

NameAhead look_ahead_at_name(Parser *parser, uint32_t start) {
    Token first = peek(parser, start);
    if (first.kind == TOKEN_IDENTIFIER && is_whole_name(parser, start))
        return (NameAhead){.symbol = find_symbol(parser, first.word), .last_part = start, .end = start + 1};
    bool is_qualified = first.kind == TOKEN_SCOPE;
    NameAhead name = {.symbol.members = parser->global_scope, .end = start + is_qualified};
    for (;;) {
        bool is_marked = is_qualified && peek(parser, name.end).kind == KEYWORD_TEMPLATE;
        name.last_part = name.end + is_marked;
        Token part = peek(parser, name.last_part);
        if (part.kind != TOKEN_IDENTIFIER)
            return (NameAhead){.last_part = start, .end = start};
        name.symbol =
            is_qualified ? find_symbol_in(parser, name.symbol.members, part.word) : find_symbol(parser, part.word);
        name.end = name.last_part + 1;
        if (peek(parser, name.end).kind == TOKEN_LESS && (is_marked || takes_arguments(part.word, name.symbol))) {
            uint32_t end = skip_angles(parser, name.end);
            name.end = end != 0 ? end : name.end;
        }
        if (peek(parser, name.end).kind != TOKEN_SCOPE || name.symbol.kind == SYMBOL_BUILTIN_TYPE)
            return name;
        name.end++;
        is_qualified = true;
    }
}

void expect_closing_angle(Parser *parser) {
    static const uint8_t remainders[TOKEN_KIND_COUNT] = {
        [TOKEN_SHIFT_RIGHT] = TOKEN_GREATER,
        [TOKEN_GREATER_EQUAL] = TOKEN_ASSIGN,
        [TOKEN_SHIFT_RIGHT_ASSIGN] = TOKEN_GREATER_EQUAL,
    };
    if (remainders[parser->token->kind] != TOKEN_END)
        parser->token->kind = remainders[parser->token->kind];
    else
        expect(parser, TOKEN_GREATER);
}

static SyntaxTemplateArgument parse_template_argument(Parser *parser) {
    if (type_is_ahead(parser, 0))
        return (SyntaxTemplateArgument){.type = parse_abstract_type(parser)};
    return (SyntaxTemplateArgument){.value = parse_constant(parser, true)};
}

static void parse_template_arguments(Parser *parser, SyntaxTemplateArguments *arguments) {
    enter_nesting(parser);
    advance(parser);
    if (!at(parser, TOKEN_GREATER) && !at(parser, TOKEN_SHIFT_RIGHT)) {
        do {
            LIST_PUSH(parser->arena, *arguments, parse_template_argument(parser));
        } while (continues_list(parser));
    }
    expect_closing_angle(parser);
    leave_nesting(parser);
}

SyntaxName *simple_name(Parser *parser, Token token) {
    SyntaxName *name = ARENA_NEW(parser->arena, SyntaxName);
    parser->open_ends += token.word->use.is_open_ended;
    name->name = token.word->name;
    name->location = token.location;
    return name;
}

// `operator+`, `operator[]` or `operator()` as one identifier. Before a type, it is `operator` alone.
static Token parse_operator_name(Parser *parser) {
    Token name = advance(parser);
    require_hlsl_2021(parser, name.location, "overloaded operators");
    if (kind_has_word(parser->token->kind))
        return name;
    Token first = *parser->token;
    const char *second = "";
    if (first.kind == TOKEN_LEFT_PARENTHESIS || first.kind == TOKEN_LEFT_BRACKET) {
        advance(parser);
        second = punctuator_spelling(first.kind + 1);
        expect(parser, first.kind + 1);
    } else if (first.kind == TOKEN_COMMA || kind_is_operator(first.kind) || first.kind == TOKEN_ARROW) {
        advance(parser);
    } else {
        report_expected(parser, "an operator");
    }
    const char *spelling = arena_format(parser->arena, "operator%s%s", token_spelling(first), second);
    name.word = intern_word(parser->context, spelling, strlen(spelling));
    return name;
}

static bool has_arguments(Parser *parser, NameUse use, const Word *word, Symbol symbol, bool is_member) {
    switch (use) {
    case NAME_OF_TYPE: return symbol.kind != SYMBOL_BUILTIN_TYPE || takes_arguments(word, symbol);
    // Unless this is a specialization, the `<` starts an effect annotation.
    case NAME_IN_DECLARATOR: return symbol.is_template && skip_angles(parser, 0) != 0;
    default:
        return takes_arguments(word, symbol) ||
               (symbol.kind == SYMBOL_UNKNOWN && looks_like_template(parser, word, is_member));
    }
}

// `symbol` holds the qualifier's meaning on entry, and the part's on return.
static SyntaxName *parse_name_part(Parser *parser, NameUse use, bool is_qualified, Symbol *symbol) {
    bool is_member = is_qualified || use == NAME_AFTER_DOT;
    bool is_marked = is_member && accept(parser, KEYWORD_TEMPLATE);
    if (!at(parser, TOKEN_IDENTIFIER) && !at(parser, KEYWORD_OPERATOR)) {
        report_expected(parser, use == NAME_OF_TYPE ? "a type" : "a name");
        return NULL;
    }
    Token token = at(parser, TOKEN_IDENTIFIER) ? advance(parser) : parse_operator_name(parser);
    SyntaxName *name = simple_name(parser, token);
    if (is_qualified)
        *symbol = find_symbol_in(parser, symbol->members, token.word);
    else if (use != NAME_AFTER_DOT || at(parser, TOKEN_SCOPE))
        *symbol = find_symbol(parser, token.word);
    name->has_arguments =
        at(parser, TOKEN_LESS) && (is_marked || has_arguments(parser, use, token.word, *symbol, is_member));
    if (name->has_arguments)
        parse_template_arguments(parser, &name->arguments);
    return name;
}

SyntaxName *parse_name(Parser *parser, NameUse use, Symbol *symbol) {
    bool is_global = accept(parser, TOKEN_SCOPE);
    Symbol meaning = {.members = parser->global_scope};
    SyntaxName *name = parse_name_part(parser, use, is_global, &meaning);
    if (name != NULL)
        name->is_global = is_global;
    for (uint32_t count = 1; name != NULL && meaning.kind != SYMBOL_BUILTIN_TYPE && accept(parser, TOKEN_SCOPE);
         count++) {
        if (count > LIMIT_NESTING)
            report_too_deep(parser, "the name is", LIMIT_NESTING);
        if (use == NAME_IN_DECLARATOR)
            open_scope(parser, meaning.members);
        const SyntaxName *qualifier = name;
        name = parse_name_part(parser, use, true, &meaning);
        if (name != NULL)
            name->qualifier = qualifier;
    }
    if (symbol != NULL)
        *symbol = meaning;
    return name;
}
