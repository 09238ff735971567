// Declarations that start with a type: variables, fields, typedefs, parameters and functions.
#include "parse/parser.h"

static void add_declarator(Parser *parser, SyntaxDeclaration *declaration, SyntaxDeclarator declarator) {
    if (declaration->declarators.count == 0)
        declaration->location = declarator.location;
    LIST_PUSH(parser->arena, declaration->declarators, declarator);
}

// The scopes of the name's qualifiers are left open.
static SyntaxDeclarator parse_declarator_name(Parser *parser) {
    SyntaxDeclarator declarator = {.location = here(parser)};
    if (at(parser, TOKEN_IDENTIFIER) && parser->token->word->type.is_reserved &&
        !parser->language.dialect.type_names_as_variables)
        report_expected(parser, "a name");
    else if (at(parser, TOKEN_IDENTIFIER) && is_whole_name(parser, 0))
        declarator.name = simple_name(parser, advance(parser));
    else
        declarator.name = parse_name(parser, NAME_IN_DECLARATOR, NULL);
    if (declarator.name != NULL)
        declarator.location = declarator.name->location;
    return declarator;
}

static void declare_name(Parser *parser, const SyntaxDeclaration *declaration, const SyntaxName *name,
                         const TypeSite *site) {
    if (name == NULL || name->qualifier != NULL || name->has_arguments)
        return;
    Symbol symbol = {.kind = SYMBOL_VALUE, .is_template = site->is_template};
    if (declaration->kind == SYNTAX_TYPEDEF)
        symbol = (Symbol){.kind = SYMBOL_TYPE, .members = site->members};
    declare_at(parser, site->scope_level, name->name->word, symbol);
}

// What follows a variable's name.
static void finish_variable(Parser *parser, SyntaxDeclaration *declaration, SyntaxDeclarator declarator, Place place,
                            const TypeSite *site) {
    parse_dimensions(parser, &declarator.dimensions);
    parse_annotations(parser, place, &declarator, &declaration->attributes);
    declare_name(parser, declaration, declarator.name, site);
    if (place != PLACE_PARAMETER)
        skip_state_block(parser);
    if (!parser->is_lost && accept(parser, TOKEN_ASSIGN)) {
        declarator.initializer = parse_initializer(parser);
        if (place == PLACE_PARAMETER) // a semantic may also follow the default argument
            parse_annotations(parser, place, &declarator, &declaration->attributes);
    }
    add_declarator(parser, declaration, declarator);
}

// A single variable in parentheses: a parameter, whose name may be left out, or a condition.
static SyntaxDeclaration *parse_single_variable(Parser *parser) {
    SyntaxDeclaration *declaration = create_declaration(parser, SYNTAX_VARIABLES, here(parser));
    TypeSite site = {.attributes = &declaration->attributes, .scope_level = parser->open_scopes.count - 1};
    parse_attributes(parser, &declaration->attributes);
    if (at(parser, TOKEN_ELLIPSIS))
        report_syntax_error(parser, here(parser), "variadic functions are unsupported in HLSL");
    declaration->type = parse_type(parser, &site);
    SyntaxDeclarator declarator = {.location = declaration->type->location};
    if (at(parser, TOKEN_IDENTIFIER))
        declarator = parse_declarator_name(parser);
    finish_variable(parser, declaration, declarator, PLACE_PARAMETER, &site);
    return declaration;
}

SyntaxDeclaration *parse_condition_declaration(Parser *parser) {
    SyntaxDeclaration *declaration = parse_single_variable(parser);
    const SyntaxDeclarator *declarator = &declaration->declarators.items[0];
    if (declarator->name == NULL || declarator->initializer == NULL)
        report_expected(parser, declarator->name == NULL ? "a name" : "'='");
    return parser->is_lost ? NULL : declaration;
}

static void parse_parameters(Parser *parser, SyntaxDeclaration *function) {
    enter_nesting(parser);
    expect(parser, TOKEN_LEFT_PARENTHESIS);
    if (token_is_word(*parser->token, "void") && peek(parser, 1).kind == TOKEN_RIGHT_PARENTHESIS)
        advance(parser);
    if (!parser->is_lost && !at(parser, TOKEN_RIGHT_PARENTHESIS)) {
        do {
            LIST_PUSH(parser->arena, function->members, parse_single_variable(parser));
        } while (continues_list(parser) &&
                 !(parser->language.dialect.loose_declarations && at(parser, TOKEN_RIGHT_PARENTHESIS)));
    }
    expect(parser, TOKEN_RIGHT_PARENTHESIS);
    leave_nesting(parser);
}

static bool parse_function(Parser *parser, SyntaxDeclaration *function, SyntaxDeclarator declarator, Place place,
                           const TypeSite *site) {
    if (function->kind == SYNTAX_TYPEDEF) {
        report_syntax_error(parser, here(parser), "function types are unsupported in HLSL");
        return false;
    }
    function->kind = SYNTAX_FUNCTION;
    declare_name(parser, function, declarator.name, site);
    open_scope(parser, NULL);
    parse_parameters(parser, function);
    if (at(parser, KEYWORD_MODIFIER) && parser->token->word->modifiers == MODIFIER_CONST)
        function->is_const_method = accept(parser, KEYWORD_MODIFIER);
    parse_dimensions(parser, &declarator.dimensions);
    parse_annotations(parser, PLACE_PARAMETER, &declarator, &function->attributes);
    add_declarator(parser, function, declarator);
    if (parser->is_lost)
        return false;
    if (!at(parser, TOKEN_LEFT_BRACE)) {
        parser->open_ends++;
        expect(parser, TOKEN_SEMICOLON);
        return true;
    }
    if (place == PLACE_BLOCK) {
        report_syntax_error(parser, here(parser), "a function cannot be defined inside another");
        return false;
    }
    function->body = parse_block(parser);
    return true;
}

static bool parse_conversion(Parser *parser, SyntaxDeclaration *function, Place place, TypeSite site) {
    SyntaxDeclarator declarator = parse_declarator_name(parser);
    function->is_conversion = true;
    function->type = parse_type(parser, &site);
    return declarator.name != NULL && parse_function(parser, function, declarator, place, &site);
}

// After `struct S {}`: whether the next line starts another declaration, so that a semicolon is missing.
static bool follows_unfinished_definition(Parser *parser, const SyntaxType *type) {
    if (type->kind != SYNTAX_TYPE_DEFINITION || !(parser->token->flags & TOKEN_STARTS_LINE))
        return false;
    TokenKind next = peek(parser, 1).kind;
    return !at(parser, TOKEN_IDENTIFIER) || kind_is_name(next) || (next == TOKEN_LESS && type_is_ahead(parser, 0));
}

static bool parse_variables(Parser *parser, SyntaxDeclaration *declaration, Place place, const TypeSite *site) {
    do {
        uint32_t outer_scopes = parser->open_scopes.count;
        bool is_padding = place == PLACE_RECORD && at(parser, TOKEN_COLON);
        SyntaxDeclarator declarator =
            is_padding ? (SyntaxDeclarator){.location = here(parser)} : parse_declarator_name(parser);
        if (parser->is_lost)
            break;
        if (!is_padding && declaration->declarators.count == 0 && at(parser, TOKEN_LEFT_PARENTHESIS))
            return parse_function(parser, declaration, declarator, place, site);
        finish_variable(parser, declaration, declarator, place, site);
        close_scopes(parser, outer_scopes);
    } while (continues_list(parser));
    expect(parser, TOKEN_SEMICOLON);
    return declaration->declarators.count > 0 || declaration->type->kind == SYNTAX_TYPE_DEFINITION;
}

bool parse_typed_declaration(Parser *parser, SyntaxDeclaration *declaration, Place place, TypeSite site) {
    if (at(parser, KEYWORD_OPERATOR))
        return parse_conversion(parser, declaration, place, site);
    if (accept(parser, KEYWORD_TYPEDEF))
        declaration->kind = SYNTAX_TYPEDEF;
    declaration->type = parse_type(parser, &site);
    bool is_definition = declaration->type->kind == SYNTAX_TYPE_DEFINITION;
    if (parser->is_lost)
        return is_definition;
    if (place == PLACE_RECORD && at(parser, TOKEN_LEFT_PARENTHESIS)) {
        report_syntax_error(parser, declaration->type->location,
                            "a method needs a return type; HLSL has no constructors");
        return false;
    }
    if (accept(parser, TOKEN_SEMICOLON)) {
        if (!is_definition)
            report_warning(parser->context, "missing-declarations", declaration->location,
                           "declaration does not declare anything");
        return is_definition;
    }
    if (follows_unfinished_definition(parser, declaration->type)) {
        expect(parser, TOKEN_SEMICOLON);
        return true;
    }
    return parse_variables(parser, declaration, place, &site);
}
