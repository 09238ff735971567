// Expressions, by precedence climbing. No function returns NULL: what cannot be parsed is a SYNTAX_ERROR.
#include "parse/parser.h"
#include "parse/preprocess/literals.h"

static const uint8_t prefix_operators[TOKEN_KIND_COUNT] = {
    [TOKEN_PLUS] = OPERATOR_PLUS,
    [TOKEN_MINUS] = OPERATOR_NEGATE,
    [TOKEN_NOT] = OPERATOR_LOGICAL_NOT,
    [TOKEN_TILDE] = OPERATOR_BIT_NOT,
    [TOKEN_INCREMENT] = OPERATOR_PRE_INCREMENT,
    [TOKEN_DECREMENT] = OPERATOR_PRE_DECREMENT,
};

static const SyntaxExpression *parse_unary(Parser *parser);

static SyntaxExpression *create(Parser *parser, SyntaxExpressionKind kind, SourceLocation location) {
    SyntaxExpression *expression = ARENA_NEW(parser->arena, SyntaxExpression);
    expression->kind = kind;
    expression->location = location;
    expression->height = 1;
    return expression;
}

static void rise_above(Parser *parser, SyntaxExpression *expression, uint32_t height) {
    if (height >= LIMIT_EXPRESSION_DEPTH)
        report_fatal(parser->context, expression->location, "the expression is deeper than the limit of %d operations",
                     LIMIT_EXPRESSION_DEPTH);
    if (height >= expression->height)
        expression->height = (uint16_t)(height + 1);
}

static const SyntaxExpression *adopt(Parser *parser, SyntaxExpression *parent, const SyntaxExpression *child) {
    rise_above(parser, parent, child->height);
    return child;
}

// Starts a node at the current token, which is its operator.
static SyntaxExpression *create_after(Parser *parser, SyntaxExpressionKind kind, const SyntaxExpression *left) {
    SyntaxExpression *expression = create(parser, kind, advance(parser).location);
    expression->left = adopt(parser, expression, left);
    return expression;
}

static void adopt_arguments(Parser *parser, SyntaxExpression *parent) {
    FOR_EACH(argument, parent->arguments)
        adopt(parser, parent, *argument);
}

static void set_type(Parser *parser, SyntaxExpression *expression, const SyntaxType *type) {
    expression->type = type;
    if (type->kind != SYNTAX_TYPE_NUMERIC || type->dimensions.count > 0)
        rise_above(parser, expression, parser->embedded_height);
}

static const SyntaxExpression *with_name(Parser *parser, SyntaxExpression *expression, NameUse use) {
    if (at(parser, TOKEN_IDENTIFIER) && is_whole_name(parser, 0)) {
        expression->name = simple_name(parser, advance(parser));
        return expression;
    }
    expression->name = parse_name(parser, use, NULL);
    if (expression->name == NULL)
        return create(parser, SYNTAX_ERROR, expression->location);
    if (expression->name->has_arguments || expression->name->qualifier != NULL)
        rise_above(parser, expression, parser->embedded_height);
    return expression;
}

// Operators that nest to the right recurse before their height is known.
static const SyntaxExpression *parse_operand(Parser *parser, SyntaxExpression *parent,
                                             const SyntaxExpression *(*parse)(Parser *parser)) {
    rise_above(parser, &(SyntaxExpression){.location = parent->location}, ++parser->operator_depth);
    const SyntaxExpression *operand = parse(parser);
    parser->operator_depth--;
    return adopt(parser, parent, operand);
}

// Inside brackets, `>` compares again. The result is for close_bracket.
static bool open_bracket(Parser *parser, TokenKind opening) {
    bool was_in_arguments = parser->in_template_arguments;
    enter_nesting(parser);
    expect(parser, opening);
    parser->in_template_arguments = false;
    return was_in_arguments;
}

static void close_bracket(Parser *parser, TokenKind closing, bool was_in_arguments) {
    expect(parser, closing);
    leave_nesting(parser);
    parser->in_template_arguments = was_in_arguments;
}

static const SyntaxExpression *parse_parenthesized(Parser *parser) {
    bool outer = open_bracket(parser, TOKEN_LEFT_PARENTHESIS);
    const SyntaxExpression *expression = parse_expression(parser);
    close_bracket(parser, TOKEN_RIGHT_PARENTHESIS, outer);
    if (expression->kind != SYNTAX_NAME)
        return expression;
    SyntaxExpression *name = arena_copy(parser->arena, expression, sizeof *expression);
    name->is_parenthesized = true;
    return name;
}

void parse_arguments(Parser *parser, SyntaxExpressionList *arguments) {
    bool outer = open_bracket(parser, TOKEN_LEFT_PARENTHESIS);
    if (!parser->is_lost && !at(parser, TOKEN_RIGHT_PARENTHESIS)) {
        do {
            LIST_PUSH(parser->arena, *arguments, parse_initializer(parser));
        } while (continues_list(parser));
    }
    close_bracket(parser, TOKEN_RIGHT_PARENTHESIS, outer);
}

const char *parse_strings(Parser *parser) {
    Text text = {.arena = parser->context->type_arena}; // it may become part of the IR
    while (at(parser, TOKEN_STRING)) {
        append_unquoted(&text, advance(parser));
        if (text.length > LIMIT_SOURCE_SIZE)
            report_fatal(parser->context, here(parser), "the string exceeds the limit of %d MB",
                         LIMIT_SOURCE_SIZE >> 20);
    }
    return text_string(&text);
}

static const SyntaxExpression *parse_literal(Parser *parser) {
    Token token = advance(parser);
    Literal literal = {.scalar = SCALAR_BOOL, .integer = token.kind == KEYWORD_TRUE};
    if (!kind_is_name(token.kind))
        literal = read_literal(parser->context, token);
    SyntaxExpression *expression = create(parser, SYNTAX_LITERAL, token.location);
    expression->literal.scalar = literal.scalar;
    if (literal.is_real)
        expression->literal.real = literal.real;
    else
        expression->literal.integer = literal.integer;
    return expression;
}

static const SyntaxExpression *parse_construction(Parser *parser) {
    SyntaxExpression *expression = create(parser, SYNTAX_CONSTRUCT, here(parser));
    set_type(parser, expression, parse_bare_type(parser, &(TypeSite){.scope_level = parser->open_scopes.count - 1}));
    parse_arguments(parser, &expression->arguments);
    adopt_arguments(parser, expression);
    return parser->is_lost ? create(parser, SYNTAX_ERROR, expression->location) : expression;
}

static const SyntaxExpression *parse_static_cast(Parser *parser) {
    SyntaxExpression *cast = create(parser, SYNTAX_CAST, advance(parser).location);
    enter_nesting(parser);
    advance(parser);
    set_type(parser, cast, parse_abstract_type(parser));
    expect_closing_angle(parser);
    leave_nesting(parser);
    cast->left = adopt(parser, cast, parse_parenthesized(parser));
    return cast;
}

static bool construction_is_ahead(Parser *parser) {
    NameAhead name = look_ahead_at_name(parser, 0);
    if (name.symbol.kind == SYMBOL_VALUE && parser->language.dialect.type_names_as_variables)
        return peek(parser, name.last_part).word->type.kind == SYNTAX_TYPE_NUMERIC &&
               peek(parser, name.end).kind == TOKEN_LEFT_PARENTHESIS;
    // A member that its class declares further down may be named like a type.
    return (name.symbol.kind == SYMBOL_TYPE || name.symbol.kind == SYMBOL_BUILTIN_TYPE) &&
           peek(parser, name.end).kind == TOKEN_LEFT_PARENTHESIS;
}

static const SyntaxExpression *parse_named(Parser *parser) {
    TokenKind next = peek(parser, 1).kind;
    if (next == TOKEN_LEFT_PARENTHESIS || !is_whole_name(parser, 0) || !at(parser, TOKEN_IDENTIFIER)) {
        if (next == TOKEN_LESS && token_is_keyword(*parser->token, KEYWORD_STATIC_CAST))
            return parse_static_cast(parser);
        if (construction_is_ahead(parser) ||
            (next == TOKEN_LEFT_PARENTHESIS && token_is_keyword(*parser->token, KEYWORD_DECLTYPE)))
            return parse_construction(parser);
    }
    const SyntaxExpression *named = with_name(parser, create(parser, SYNTAX_NAME, here(parser)), NAME_IN_EXPRESSION);
    if (parser->template_depth > 0 && named->kind == SYNTAX_NAME && !at(parser, TOKEN_LEFT_PARENTHESIS))
        expect_declaration(parser, named->name);
    return named;
}

static const SyntaxExpression *parse_primary(Parser *parser) {
    SourceLocation location = here(parser);
    switch (parser->is_lost ? TOKEN_END : parser->token->kind) {
    case TOKEN_IDENTIFIER:
    case TOKEN_SCOPE:
    case KEYWORD_OPERATOR: return parse_named(parser);
    case TOKEN_NUMBER:
    case TOKEN_CHARACTER:
    case KEYWORD_TRUE:
    case KEYWORD_FALSE: return parse_literal(parser);
    case TOKEN_LEFT_PARENTHESIS: return parse_parenthesized(parser);
    case KEYWORD_THIS: return create(parser, SYNTAX_THIS, advance(parser).location);
    case KEYWORD_UNSIGNED:
    case KEYWORD_TYPENAME: return parse_construction(parser);
    case TOKEN_STRING: {
        SyntaxExpression *expression = create(parser, SYNTAX_STRING, location);
        expression->string = parse_strings(parser);
        return expression;
    }
    default: report_expected(parser, "an expression"); return create(parser, SYNTAX_ERROR, location);
    }
}

// Returns NULL if no postfix operator follows.
static const SyntaxExpression *parse_postfix_operator(Parser *parser, const SyntaxExpression *left) {
    SyntaxExpression *expression = NULL;
    switch (parser->token->kind) {
    case TOKEN_ARROW: report_syntax_error(parser, here(parser), "operator '->' is unsupported in HLSL"); return NULL;
    case TOKEN_DOT: return with_name(parser, create_after(parser, SYNTAX_MEMBER, left), NAME_AFTER_DOT);
    case TOKEN_LEFT_BRACKET: {
        expression = create(parser, SYNTAX_INDEX, here(parser));
        expression->left = adopt(parser, expression, left);
        bool outer = open_bracket(parser, TOKEN_LEFT_BRACKET);
        expression->right = adopt(parser, expression, parse_expression(parser));
        close_bracket(parser, TOKEN_RIGHT_BRACKET, outer);
        return expression;
    }
    case TOKEN_LEFT_PARENTHESIS:
        // A call is known by the name of what it calls.
        expression = create(parser, SYNTAX_CALL, left->kind == SYNTAX_MEMBER ? left->name->location : left->location);
        expression->left = adopt(parser, expression, left);
        parse_arguments(parser, &expression->arguments);
        adopt_arguments(parser, expression);
        return parser->is_lost ? create(parser, SYNTAX_ERROR, expression->location) : expression;
    case TOKEN_INCREMENT:
    case TOKEN_DECREMENT:
        expression = create_after(parser, SYNTAX_UNARY, left);
        expression->operation =
            parser->previous.kind == TOKEN_INCREMENT ? OPERATOR_POST_INCREMENT : OPERATOR_POST_DECREMENT;
        return expression;
    default: return NULL;
    }
}

static const SyntaxExpression *parse_postfix(Parser *parser) {
    const SyntaxExpression *expression = parse_primary(parser);
    for (const SyntaxExpression *longer = NULL;
         !parser->is_lost && (longer = parse_postfix_operator(parser, expression)) != NULL;)
        expression = longer;
    return expression;
}

// At an opening parenthesis.
static bool cast_is_ahead(Parser *parser) {
    if (type_is_ahead(parser, 1))
        return true;
    if (!starts_name(peek(parser, 1)))
        return false;
    // A name of unknown meaning is a type if an operand follows directly.
    NameAhead name = look_ahead_at_name(parser, 1);
    if (name.symbol.kind != SYMBOL_UNKNOWN || peek(parser, name.end).kind != TOKEN_RIGHT_PARENTHESIS)
        return false;
    Token next = peek(parser, name.end + 1);
    return !(next.flags & TOKEN_STARTS_LINE) && (next.kind == TOKEN_IDENTIFIER || next.kind == TOKEN_NUMBER ||
                                                 next.kind == TOKEN_TILDE || next.kind == TOKEN_NOT);
}

static void parse_parenthesized_type(Parser *parser, SyntaxExpression *expression) {
    bool outer = open_bracket(parser, TOKEN_LEFT_PARENTHESIS);
    set_type(parser, expression, parse_abstract_type(parser));
    close_bracket(parser, TOKEN_RIGHT_PARENTHESIS, outer);
}

static const SyntaxExpression *parse_sizeof(Parser *parser) {
    SyntaxExpression *expression = create(parser, SYNTAX_SIZEOF, advance(parser).location);
    if (at(parser, TOKEN_LEFT_PARENTHESIS) && type_is_ahead(parser, 1))
        parse_parenthesized_type(parser, expression);
    else
        expression->left = parse_operand(parser, expression, parse_unary);
    return expression;
}

static const SyntaxExpression *parse_unary(Parser *parser) {
    TokenKind kind = parser->is_lost ? TOKEN_END : parser->token->kind;
    SyntaxExpression *expression = NULL;
    if (prefix_operators[kind] != OPERATOR_NONE) {
        expression = create(parser, SYNTAX_UNARY, advance(parser).location);
        expression->operation = prefix_operators[kind];
    } else if (kind == TOKEN_LEFT_PARENTHESIS && cast_is_ahead(parser)) {
        expression = create(parser, SYNTAX_CAST, here(parser));
        parse_parenthesized_type(parser, expression);
    } else {
        return kind == KEYWORD_SIZEOF ? parse_sizeof(parser) : parse_postfix(parser);
    }
    expression->left = parse_operand(parser, expression, parse_unary);
    return expression;
}

static uint32_t precedence_ahead(const Parser *parser) {
    if (parser->is_lost ||
        (parser->in_template_arguments && (at(parser, TOKEN_GREATER) || at(parser, TOKEN_SHIFT_RIGHT))))
        return 0;
    return binary_operators[parser->token->kind].precedence;
}

static const SyntaxExpression *parse_binary(Parser *parser, uint32_t lowest_precedence) {
    const SyntaxExpression *left = parse_unary(parser);
    for (uint32_t precedence = 0; (precedence = precedence_ahead(parser)) >= lowest_precedence;) {
        SyntaxExpression *expression = create_after(parser, SYNTAX_BINARY, left);
        expression->operation = binary_operators[parser->previous.kind].operation;
        expression->right = adopt(parser, expression, parse_binary(parser, precedence + 1));
        left = expression;
    }
    return left;
}

static const SyntaxExpression *parse_assignment(Parser *parser);

static const SyntaxExpression *parse_conditional(Parser *parser) {
    const SyntaxExpression *condition = parse_binary(parser, 1);
    if (parser->is_lost || !at(parser, TOKEN_QUESTION))
        return condition;
    SyntaxExpression *expression = create(parser, SYNTAX_CONDITIONAL, advance(parser).location);
    expression->condition = adopt(parser, expression, condition);
    expression->left = parse_operand(parser, expression, parse_expression);
    expect(parser, TOKEN_COLON);
    expression->right = parse_operand(parser, expression, parse_assignment);
    return expression;
}

static const SyntaxExpression *parse_assignment(Parser *parser) {
    const SyntaxExpression *left = parse_conditional(parser);
    if (parser->is_lost || !binary_operators[parser->token->kind].assigns)
        return left;
    SyntaxExpression *expression = create_after(parser, SYNTAX_ASSIGN, left);
    expression->operation = binary_operators[parser->previous.kind].operation;
    expression->right = parse_operand(parser, expression, parse_initializer);
    return expression;
}

const SyntaxExpression *parse_expression(Parser *parser) {
    const SyntaxExpression *left = parse_assignment(parser);
    while (!parser->is_lost && at(parser, TOKEN_COMMA)) {
        SyntaxExpression *expression = create_after(parser, SYNTAX_BINARY, left);
        expression->operation = OPERATOR_COMMA;
        expression->right = adopt(parser, expression, parse_assignment(parser));
        left = expression;
    }
    return left;
}

const SyntaxExpression *parse_initializer(Parser *parser) {
    if (parser->is_lost || !at(parser, TOKEN_LEFT_BRACE))
        return parse_assignment(parser);
    SyntaxExpression *list = create(parser, SYNTAX_LIST, here(parser));
    bool outer = open_bracket(parser, TOKEN_LEFT_BRACE);
    while (!at(parser, TOKEN_RIGHT_BRACE)) {
        LIST_PUSH(parser->arena, list->arguments, adopt(parser, list, parse_initializer(parser)));
        if (!continues_list(parser))
            break;
    }
    if (!at(parser, TOKEN_RIGHT_BRACE))
        report_expected(parser, "',' or '}'");
    // Left open, the brace would be taken for the end of the enclosing block.
    while (!at(parser, TOKEN_RIGHT_BRACE) && !at(parser, TOKEN_SEMICOLON) && !at(parser, TOKEN_END)) {
        if (at(parser, TOKEN_LEFT_BRACE))
            skip_brackets(parser);
        else
            advance(parser);
    }
    close_bracket(parser, TOKEN_RIGHT_BRACE, outer);
    return parser->is_lost ? create(parser, SYNTAX_ERROR, list->location) : list;
}

const SyntaxExpression *parse_constant(Parser *parser, bool in_template_arguments) {
    bool outer = parser->in_template_arguments;
    parser->in_template_arguments = in_template_arguments;
    const SyntaxExpression *expression = parse_conditional(parser);
    parser->in_template_arguments = outer;
    if (expression->height > parser->embedded_height)
        parser->embedded_height = expression->height;
    return expression;
}
