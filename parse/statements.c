// Statements. No function returns NULL: what cannot be parsed is a SYNTAX_EMPTY.
#include "parse/parser.h"

static const SyntaxStatement *parse_statement(Parser *parser);

static SyntaxStatement *create(Parser *parser) {
    SyntaxStatement *statement = ARENA_NEW(parser->arena, SyntaxStatement);
    statement->location = here(parser);
    return statement;
}

// The body of a branch or a loop. Labels are statements of their own, so here they need a block to hold them.
static const SyntaxStatement *parse_body(Parser *parser) {
    uint32_t outer_scopes = parser->open_scopes.count;
    open_scope(parser, NULL);
    const SyntaxStatement *body = parse_statement(parser);
    if (body->kind == SYNTAX_CASE) {
        SyntaxStatement *block = create(parser);
        block->kind = SYNTAX_BLOCK;
        LIST_PUSH(parser->arena, block->statements, body);
        while (LIST_LAST(block->statements)->kind == SYNTAX_CASE)
            LIST_PUSH(parser->arena, block->statements, parse_statement(parser));
        block->end = parser->previous.location;
        body = block;
    }
    close_scopes(parser, outer_scopes);
    return body;
}

static void parse_condition(Parser *parser, SyntaxStatement *statement) {
    if (!parser->is_lost && declaration_is_ahead(parser))
        statement->declaration = parse_condition_declaration(parser);
    if (statement->declaration == NULL)
        statement->expression = parse_expression(parser);
}

// After an error between a statement's parentheses, its body can still be checked.
static void close_header(Parser *parser) {
    if (!at(parser, TOKEN_RIGHT_PARENTHESIS))
        report_missing_token(parser, TOKEN_RIGHT_PARENTHESIS);
    while (!at(parser, TOKEN_RIGHT_PARENTHESIS) && !at(parser, TOKEN_LEFT_BRACE) && !at(parser, TOKEN_RIGHT_BRACE) &&
           !at(parser, TOKEN_END))
        advance(parser);
    accept(parser, TOKEN_RIGHT_PARENTHESIS);
    parser->is_lost &= !at(parser, TOKEN_LEFT_BRACE);
}

// `if`, `while` and `switch`.
static void parse_conditioned(Parser *parser, SyntaxStatement *statement, SyntaxStatementKind kind) {
    statement->kind = kind;
    advance(parser);
    expect(parser, TOKEN_LEFT_PARENTHESIS);
    uint32_t outer_scopes = parser->open_scopes.count;
    open_scope(parser, NULL);
    parse_condition(parser, statement);
    close_header(parser);
    statement->body = parse_body(parser);
    if (kind == SYNTAX_IF && accept(parser, KEYWORD_ELSE))
        statement->otherwise = parse_body(parser);
    close_scopes(parser, outer_scopes);
}

static void parse_do(Parser *parser, SyntaxStatement *statement) {
    statement->kind = SYNTAX_DO;
    advance(parser);
    statement->body = parse_body(parser);
    if (!accept(parser, KEYWORD_WHILE))
        report_expected(parser, "'while'");
    expect(parser, TOKEN_LEFT_PARENTHESIS);
    statement->expression = parse_expression(parser);
    expect(parser, TOKEN_RIGHT_PARENTHESIS);
    expect(parser, TOKEN_SEMICOLON);
}

static bool declaration_keyword_is_ahead(Parser *parser) {
    return at(parser, KEYWORD_TYPEDEF) || at(parser, KEYWORD_USING) ||
           token_is_keyword(*parser->token, KEYWORD_STATIC_ASSERT);
}

// A declaration or an expression, with its semicolon.
static void parse_simple_statement(Parser *parser, SyntaxStatement *statement) {
    if (declaration_keyword_is_ahead(parser) || declaration_is_ahead(parser)) {
        statement->declaration = parse_declaration(parser, PLACE_BLOCK, statement->attributes);
        statement->kind = statement->declaration != NULL ? SYNTAX_DECLARATION : SYNTAX_EMPTY;
        statement->attributes = (SyntaxAttributes){0};
        return;
    }
    statement->expression = parse_expression(parser);
    expect(parser, TOKEN_SEMICOLON);
    statement->kind = parser->is_lost ? SYNTAX_EMPTY : SYNTAX_EXPRESSION;
}

static void parse_for(Parser *parser, SyntaxStatement *statement) {
    statement->kind = SYNTAX_FOR;
    advance(parser);
    expect(parser, TOKEN_LEFT_PARENTHESIS);
    uint32_t outer_scopes = parser->open_scopes.count;
    open_scope(parser, NULL);
    if (!parser->is_lost && !accept(parser, TOKEN_SEMICOLON)) {
        SyntaxStatement *initializer = create(parser);
        parse_attributes(parser, &initializer->attributes);
        parse_simple_statement(parser, initializer);
        statement->initializer = initializer;
    }
    if (!at(parser, TOKEN_SEMICOLON))
        parse_condition(parser, statement);
    expect(parser, TOKEN_SEMICOLON);
    if (!at(parser, TOKEN_RIGHT_PARENTHESIS))
        statement->step = parse_expression(parser);
    close_header(parser);
    statement->body = parse_body(parser);
    close_scopes(parser, outer_scopes);
}

static void parse_label(Parser *parser, SyntaxStatement *statement) {
    statement->kind = SYNTAX_CASE;
    if (advance(parser).kind == KEYWORD_CASE)
        statement->expression = parse_constant(parser, false);
    expect(parser, TOKEN_COLON);
}

static void parse_jump(Parser *parser, SyntaxStatement *statement, SyntaxStatementKind kind) {
    statement->kind = kind;
    advance(parser);
    if (kind == SYNTAX_RETURN && !at(parser, TOKEN_SEMICOLON))
        statement->expression = at(parser, TOKEN_LEFT_BRACE) ? parse_initializer(parser) : parse_expression(parser);
    expect(parser, TOKEN_SEMICOLON);
}

static void parse_braces(Parser *parser, SyntaxStatement *block) {
    uint32_t outer_scopes = parser->open_scopes.count;
    block->kind = SYNTAX_BLOCK;
    enter_nesting(parser);
    expect(parser, TOKEN_LEFT_BRACE);
    open_scope(parser, NULL);
    parser->is_lost = false;
    while (!at(parser, TOKEN_RIGHT_BRACE) && !at(parser, TOKEN_END)) {
        parser->previous.kind = TOKEN_END; // so that recovery does not take the last semicolon for this statement's
        LIST_PUSH(parser->arena, block->statements, parse_statement(parser));
        if (parser->is_lost)
            recover(parser);
    }
    block->end = here(parser);
    expect(parser, TOKEN_RIGHT_BRACE);
    close_scopes(parser, outer_scopes);
    leave_nesting(parser);
}

const SyntaxStatement *parse_block(Parser *parser) {
    SyntaxStatement *block = create(parser);
    parse_braces(parser, block);
    return block;
}

static void parse_unattributed(Parser *parser, SyntaxStatement *statement) {
    switch (parser->token->kind) {
    case TOKEN_SEMICOLON: advance(parser); break;
    case TOKEN_LEFT_BRACE: parse_braces(parser, statement); break;
    case KEYWORD_IF: parse_conditioned(parser, statement, SYNTAX_IF); break;
    case KEYWORD_WHILE: parse_conditioned(parser, statement, SYNTAX_WHILE); break;
    case KEYWORD_SWITCH: parse_conditioned(parser, statement, SYNTAX_SWITCH); break;
    case KEYWORD_DO: parse_do(parser, statement); break;
    case KEYWORD_FOR: parse_for(parser, statement); break;
    case KEYWORD_CASE:
    case KEYWORD_DEFAULT: parse_label(parser, statement); break;
    case KEYWORD_BREAK: parse_jump(parser, statement, SYNTAX_BREAK); break;
    case KEYWORD_CONTINUE: parse_jump(parser, statement, SYNTAX_CONTINUE); break;
    case KEYWORD_DISCARD: parse_jump(parser, statement, SYNTAX_DISCARD); break;
    case KEYWORD_RETURN: parse_jump(parser, statement, SYNTAX_RETURN); break;
    default: parse_simple_statement(parser, statement);
    }
}

static const SyntaxStatement *parse_statement(Parser *parser) {
    SyntaxStatement *statement = create(parser);
    // The braces of a branch or a loop are counted as brackets, and not as one more statement.
    uint32_t weight = !at(parser, TOKEN_LEFT_BRACE);
    parser->statement_depth += weight;
    if (parser->statement_depth > LIMIT_STATEMENT_DEPTH)
        report_too_deep(parser, "statements are", LIMIT_STATEMENT_DEPTH);
    parser->embedded_height = 0;
    parse_attributes(parser, &statement->attributes);
    statement->location = here(parser);
    if (!parser->is_lost)
        parse_unattributed(parser, statement);
    parser->statement_depth -= weight;
    return statement;
}
