// Types with their modifiers, and the lookahead that tells a type from an expression.
#include "parse/parser.h"

static bool is_type(Symbol symbol) {
    return symbol.kind == SYMBOL_TYPE || symbol.kind == SYMBOL_BUILTIN_TYPE;
}

// Words such as `sample` and `point` are modifiers only if a type or a declarator follows.
static bool modifier_is_ahead(Parser *parser, uint32_t start) {
    Token token = peek(parser, start);
    if (token.kind != TOKEN_IDENTIFIER || !token.word->is_modifier)
        return token.kind == KEYWORD_MODIFIER;
    if (!kind_is_name(peek(parser, start + 1).kind))
        return false;
    // In `payload p`, the word may name a struct.
    Token third = peek(parser, start + 2);
    return !is_type(find_symbol(parser, token.word)) || kind_is_name(third.kind) || third.kind == TOKEN_LESS ||
           third.kind == TOKEN_SCOPE;
}

static bool tag_is_ahead(Parser *parser, uint32_t start) {
    Token token = peek(parser, start);
    if (token_is_keyword(token, KEYWORD_INTERFACE))
        return peek(parser, start + 1).kind == TOKEN_IDENTIFIER && !is_type(find_symbol(parser, token.word));
    return token.kind == KEYWORD_STRUCT || token.kind == KEYWORD_CLASS || token.kind == KEYWORD_ENUM;
}

static bool decltype_is_ahead(Parser *parser, uint32_t start) {
    return token_is_keyword(peek(parser, start), KEYWORD_DECLTYPE) &&
           peek(parser, start + 1).kind == TOKEN_LEFT_PARENTHESIS;
}

static bool type_keyword_is_ahead(Parser *parser, uint32_t start) {
    Token token = peek(parser, start);
    if (!kind_is_name(token.kind) || (token.word->keyword == TOKEN_IDENTIFIER && !token.word->is_modifier))
        return false;
    return token.kind == KEYWORD_UNSIGNED || token.kind == KEYWORD_TYPENAME || modifier_is_ahead(parser, start) ||
           tag_is_ahead(parser, start) || decltype_is_ahead(parser, start) || layout_is_ahead(parser, start);
}

// `unsigned int(x)` and `typename T::U(x)` construct values.
static bool keyword_starts_call(Parser *parser, uint32_t start) {
    TokenKind kind = peek(parser, start).kind;
    return (kind == KEYWORD_UNSIGNED || kind == KEYWORD_TYPENAME) &&
           peek(parser, look_ahead_at_name(parser, start + 1).end).kind == TOKEN_LEFT_PARENTHESIS;
}

bool type_is_ahead(Parser *parser, uint32_t start) {
    if (type_keyword_is_ahead(parser, start))
        return !keyword_starts_call(parser, start);
    if (!starts_name(peek(parser, start)))
        return false;
    NameAhead name = look_ahead_at_name(parser, start);
    return is_type(name.symbol) && peek(parser, name.end).kind != TOKEN_LEFT_PARENTHESIS;
}

bool declaration_is_ahead(Parser *parser) {
    if (type_keyword_is_ahead(parser, 0))
        return !keyword_starts_call(parser, 0);
    if (!starts_name(*parser->token))
        return false;
    NameAhead name = look_ahead_at_name(parser, 0);
    TokenKind next = peek(parser, name.end).kind;
    if (is_type(name.symbol))
        return next != TOKEN_LEFT_PARENTHESIS;
    // No expression has two names in a row, or a type after a `<`.
    if (next == TOKEN_LESS && name.symbol.kind == SYMBOL_UNKNOWN && type_is_ahead(parser, name.end + 1))
        return peek(parser, skip_angles(parser, name.end)).kind == TOKEN_IDENTIFIER;
    return name.end > 0 && (next == TOKEN_IDENTIFIER || next == KEYWORD_MODIFIER);
}

static void parse_modifiers(Parser *parser, Modifiers *modifiers, SyntaxAttributes *attributes) {
    for (;;) {
        if (modifier_is_ahead(parser, 0))
            *modifiers |= advance(parser).word->modifiers;
        else if (accept(parser, KEYWORD_UNSIGNED))
            *modifiers |= MODIFIER_UNSIGNED;
        else if (attributes == NULL || parser->is_lost)
            return;
        else if (layout_is_ahead(parser, 0))
            parse_layout(parser, attributes);
        else if (at(parser, TOKEN_LEFT_BRACKET) &&
                 (peek(parser, 1).kind == TOKEN_LEFT_BRACKET || parser->previous.kind == KEYWORD_MODIFIER))
            parse_attributes(parser, attributes);
        else
            return;
    }
}

static void fill_builtin_type(SyntaxType *type, BuiltinType builtin) {
    type->kind = builtin.kind;
    type->rows = builtin.rows;
    type->columns = builtin.columns;
    if (builtin.kind == SYNTAX_TYPE_OBJECT)
        type->object = builtin.element;
    else
        type->scalar = builtin.element;
}

static void parse_named_type(Parser *parser, SyntaxType *type, TypeSite *site) {
    const Word *word = parser->token->word;
    if (at(parser, TOKEN_IDENTIFIER) && word->type.kind == SYNTAX_TYPE_NUMERIC && !word->use.has_symbols) {
        fill_builtin_type(type, advance(parser).word->type); // the common case needs no name
        return;
    }
    Symbol symbol;
    const SyntaxName *name = parse_name(parser, NAME_OF_TYPE, &symbol);
    if (name == NULL)
        return;
    word = name->name->word;
    // A variable that is named like a built-in type does not keep the type from being declared with.
    bool is_hidden = symbol.kind == SYMBOL_VALUE && word->type.exists && !word->type.needs_vk_scope;
    if (symbol.kind == SYMBOL_BUILTIN_TYPE || is_hidden) {
        fill_builtin_type(type, word->type);
        type->arguments = name->arguments;
        return;
    }
    if (symbol.kind == SYMBOL_UNKNOWN)
        refuse_unsupported_type(parser, name);
    expect_declaration(parser, name);
    type->kind = SYNTAX_TYPE_NAMED;
    type->name = name;
    site->members = symbol.members;
}

static void parse_decltype(Parser *parser, SyntaxType *type) {
    advance(parser);
    enter_nesting(parser);
    advance(parser);
    type->kind = SYNTAX_TYPE_DECLTYPE;
    bool is_opened = at(parser, TOKEN_LEFT_PARENTHESIS);
    bool was_in_arguments = parser->in_template_arguments;
    parser->in_template_arguments = false;
    type->expression = parse_expression(parser);
    parser->in_template_arguments = was_in_arguments;
    if (type->expression->height > parser->embedded_height)
        parser->embedded_height = type->expression->height;
    type->is_parenthesized = is_opened && parser->previous.kind == TOKEN_RIGHT_PARENTHESIS;
    expect(parser, TOKEN_RIGHT_PARENTHESIS);
    leave_nesting(parser);
}

static void parse_specifier(Parser *parser, SyntaxType *type, TypeSite *site) {
    type->location = here(parser);
    if (parser->token->flags & (TOKEN_ROW_MAJOR | TOKEN_COLUMN_MAJOR))
        type->pragma_order = parser->token->flags & TOKEN_ROW_MAJOR ? MODIFIER_ROW_MAJOR : MODIFIER_COLUMN_MAJOR;
    // What stands after an error, and for `unsigned` alone.
    type->kind = SYNTAX_TYPE_NUMERIC;
    type->scalar = SCALAR_INT;
    if ((type->modifiers & MODIFIER_UNSIGNED) &&
        !(at(parser, TOKEN_IDENTIFIER) && is_type(find_symbol(parser, parser->token->word))))
        return;
    if (tag_is_ahead(parser, 0)) {
        parse_tagged_type(parser, type, site);
    } else if (decltype_is_ahead(parser, 0)) {
        parse_decltype(parser, type);
    } else {
        accept(parser, KEYWORD_TYPENAME);
        parse_named_type(parser, type, site);
    }
}

SyntaxType *parse_bare_type(Parser *parser, TypeSite *site) {
    SyntaxType *type = ARENA_NEW(parser->arena, SyntaxType);
    type->modifiers = accept(parser, KEYWORD_UNSIGNED) ? MODIFIER_UNSIGNED : 0;
    parse_specifier(parser, type, site);
    return type;
}

SyntaxType *parse_type(Parser *parser, TypeSite *site) {
    SyntaxType *type = ARENA_NEW(parser->arena, SyntaxType);
    parse_modifiers(parser, &type->modifiers, site->attributes);
    parse_specifier(parser, type, site);
    // After a closing brace, a modifier on the next line belongs to the next declaration: a semicolon is missing.
    if (type->kind != SYNTAX_TYPE_DEFINITION || !(parser->token->flags & TOKEN_STARTS_LINE))
        parse_modifiers(parser, &type->modifiers, site->attributes);
    if (at(parser, TOKEN_AMPERSAND) || at(parser, TOKEN_AND) || at(parser, TOKEN_STAR)) {
        if (!parser->is_lost)
            report_error(parser->context, here(parser), "%s are unsupported in HLSL",
                         at(parser, TOKEN_STAR) ? "pointers" : "references");
        advance(parser);
    }
    return type;
}

void parse_dimensions(Parser *parser, SyntaxExpressionList *dimensions) {
    while (!parser->is_lost && at(parser, TOKEN_LEFT_BRACKET) && peek(parser, 1).kind != TOKEN_LEFT_BRACKET) {
        if (dimensions->count == LIMIT_NESTING)
            report_too_deep(parser, "array dimensions are", LIMIT_NESTING);
        enter_nesting(parser);
        advance(parser);
        LIST_PUSH(parser->arena, *dimensions, at(parser, TOKEN_RIGHT_BRACKET) ? NULL : parse_constant(parser, false));
        expect(parser, TOKEN_RIGHT_BRACKET);
        leave_nesting(parser);
    }
}

SyntaxType *parse_abstract_type(Parser *parser) {
    SyntaxType *type = parse_type(parser, &(TypeSite){.scope_level = parser->open_scopes.count - 1});
    parse_dimensions(parser, &type->dimensions);
    return type;
}
