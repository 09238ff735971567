// Sequences of declarations, and the kinds that start with a keyword: templates, namespaces, buffers, `using`.
#include "parse/parser.h"

SyntaxDeclaration *create_declaration(Parser *parser, SyntaxDeclarationKind kind, SourceLocation location) {
    SyntaxDeclaration *declaration = ARENA_NEW(parser->arena, SyntaxDeclaration);
    declaration->kind = kind;
    declaration->location = location;
    return declaration;
}

// `typename T::U value` declares a value.
static bool type_parameter_is_ahead(Parser *parser) {
    TokenKind after_name = peek(parser, 2).kind;
    return (at(parser, KEYWORD_TYPENAME) || at(parser, KEYWORD_CLASS)) &&
           !(peek(parser, 1).kind == TOKEN_IDENTIFIER && (after_name == TOKEN_SCOPE || after_name == TOKEN_LESS));
}

static const SyntaxTemplateHead *parse_template_head(Parser *parser, const SyntaxTemplateHead *outer);

static SyntaxTemplateParameter parse_template_parameter(Parser *parser) {
    SyntaxTemplateParameter parameter = {.location = here(parser)};
    parameter.is_template = at(parser, KEYWORD_TEMPLATE);
    if (parameter.is_template) {
        // Its own parameters name nothing, and its arguments are checked when it is used.
        enter_nesting(parser);
        parse_template_head(parser, NULL);
        close_scopes(parser, parser->open_scopes.count - 1);
        leave_nesting(parser);
    }
    if (type_parameter_is_ahead(parser))
        advance(parser);
    else
        parameter.value_type = parse_type(parser, &(TypeSite){.scope_level = parser->open_scopes.count - 1});
    if (at(parser, TOKEN_ELLIPSIS))
        report_syntax_error(parser, here(parser), "variadic templates are unsupported in HLSL");
    if (at(parser, TOKEN_IDENTIFIER)) {
        Token name = advance(parser);
        parameter.name = name.word->name;
        parameter.location = name.location;
        declare(parser, name.word,
                (Symbol){.kind = parameter.value_type != NULL ? SYMBOL_CONSTANT : SYMBOL_TYPE,
                         .is_template = parameter.is_template,
                         .is_parameter = true});
    }
    if (!accept(parser, TOKEN_ASSIGN))
        return parameter;
    if (parameter.value_type != NULL)
        parameter.default_argument.value = parse_constant(parser, true);
    else
        parameter.default_argument.type = parse_abstract_type(parser);
    return parameter;
}

// Leaves the parameters' scope open.
static const SyntaxTemplateHead *parse_template_head(Parser *parser, const SyntaxTemplateHead *outer) {
    SyntaxTemplateHead *head = ARENA_NEW(parser->arena, SyntaxTemplateHead);
    head->outer = outer;
    parser->open_ends++;
    require_hlsl_2021(parser, advance(parser).location, "templates");
    expect(parser, TOKEN_LESS);
    open_scope(parser, NULL);
    if (!parser->is_lost && !at(parser, TOKEN_GREATER)) {
        do {
            LIST_PUSH(parser->arena, head->parameters, parse_template_parameter(parser));
        } while (continues_list(parser));
    }
    expect_closing_angle(parser);
    return head;
}

static void parse_namespace(Parser *parser, SyntaxDeclaration *declaration) {
    declaration->kind = SYNTAX_NAMESPACE;
    advance(parser);
    if (at(parser, TOKEN_IDENTIFIER)) {
        Token name = advance(parser);
        declaration->name = simple_name(parser, name);
        declaration->location = name.location;
        Symbol symbol = find_symbol_at(parser, parser->open_scopes.count - 1, name.word);
        if (symbol.kind != SYMBOL_NAMESPACE) {
            symbol = (Symbol){.kind = SYMBOL_NAMESPACE, .members = create_scope(parser)};
            declare(parser, name.word, symbol);
        }
        open_scope(parser, symbol.members);
    }
    if (declaration->name == NULL || !at(parser, TOKEN_SCOPE)) {
        parse_braced_declarations(parser, PLACE_FILE, &declaration->members);
        return;
    }
    // `namespace A::B` is short for two namespaces.
    SyntaxDeclaration *inner = create_declaration(parser, SYNTAX_NAMESPACE, here(parser));
    LIST_PUSH(parser->arena, declaration->members, inner);
    enter_nesting(parser);
    parse_namespace(parser, inner);
    leave_nesting(parser);
}

static bool parse_buffer(Parser *parser, SyntaxDeclaration *declaration) {
    declaration->kind = SYNTAX_BUFFER;
    declaration->is_texture_buffer = advance(parser).kind == KEYWORD_TBUFFER;
    SyntaxDeclarator declarator = {.location = here(parser)};
    if (at(parser, TOKEN_IDENTIFIER)) {
        declarator.name = simple_name(parser, advance(parser));
    } else if (parser->language.dialect.loose_declarations) {
        declarator.name =
            simple_name(parser, (Token){.word = intern_word(parser->context, "", 0), .location = here(parser)});
    } else {
        report_expected(parser, "the buffer's name");
        return false;
    }
    declaration->location = declarator.location;
    parse_annotations(parser, PLACE_FILE, &declarator, &declaration->attributes);
    LIST_PUSH(parser->arena, declaration->declarators, declarator);
    parse_braced_declarations(parser, PLACE_BUFFER, &declaration->members);
    return true;
}

static void parse_alias(Parser *parser, SyntaxDeclaration *declaration, TypeSite site) {
    Token name = advance(parser);
    declaration->kind = SYNTAX_TYPEDEF;
    declaration->location = name.location;
    parse_attributes(parser, &declaration->attributes);
    expect(parser, TOKEN_ASSIGN);
    TypeSite aliased = {.scope_level = site.scope_level};
    declaration->type = parse_type(parser, &aliased);
    SyntaxDeclarator declarator = {.name = simple_name(parser, name), .location = name.location};
    parse_dimensions(parser, &declarator.dimensions);
    LIST_PUSH(parser->arena, declaration->declarators, declarator);
    declare_at(parser, site.scope_level, name.word,
               (Symbol){.kind = SYMBOL_TYPE, .is_template = site.is_template, .members = aliased.members});
}

static bool parse_using(Parser *parser, SyntaxDeclaration *declaration, TypeSite site) {
    advance(parser);
    TokenKind next = peek(parser, 1).kind;
    if (at(parser, TOKEN_IDENTIFIER) && (next == TOKEN_ASSIGN || next == TOKEN_LEFT_BRACKET)) {
        parse_alias(parser, declaration, site);
    } else {
        declaration->kind = accept(parser, KEYWORD_NAMESPACE) ? SYNTAX_USING_NAMESPACE : SYNTAX_USING;
        bool is_type = accept(parser, KEYWORD_TYPENAME);
        Symbol symbol;
        declaration->name = parse_name(parser, NAME_IN_EXPRESSION, &symbol);
        if (declaration->name == NULL)
            return false;
        declaration->name->name->word->use.is_declared = true;
        symbol.kind = is_type ? SYMBOL_TYPE : symbol.kind;
        if (declaration->kind == SYNTAX_USING_NAMESPACE)
            import_scope(parser, (Import){.scope = symbol.members});
        else if (symbol.kind != SYMBOL_UNKNOWN)
            declare(parser, declaration->name->name->word, symbol);
    }
    expect(parser, TOKEN_SEMICOLON);
    return true;
}

static void parse_static_assert(Parser *parser, SyntaxDeclaration *declaration) {
    declaration->kind = SYNTAX_STATIC_ASSERT;
    advance(parser);
    expect(parser, TOKEN_LEFT_PARENTHESIS);
    declaration->condition = parse_constant(parser, false);
    if (continues_list(parser))
        declaration->message = parse_strings(parser);
    expect(parser, TOKEN_RIGHT_PARENTHESIS);
    expect(parser, TOKEN_SEMICOLON);
}

// A buffer may stand after modifiers and layout qualifiers, as a type would.
static bool buffer_is_ahead(Parser *parser) {
    uint32_t distance = 0;
    while (peek(parser, distance).kind == KEYWORD_MODIFIER)
        distance++;
    return peek(parser, distance).kind == KEYWORD_CBUFFER || peek(parser, distance).kind == KEYWORD_TBUFFER;
}

static void parse_prefixes(Parser *parser, SyntaxDeclaration *declaration, TypeSite *site) {
    for (uint32_t head_count = 0; !parser->is_lost;) {
        parse_attributes(parser, &declaration->attributes);
        if (layout_is_ahead(parser, 0)) {
            parse_layout(parser, &declaration->attributes);
        } else if (at(parser, KEYWORD_TEMPLATE)) {
            if (++head_count > LIMIT_NESTING)
                report_too_deep(parser, "templates are", LIMIT_NESTING);
            declaration->template_head = parse_template_head(parser, declaration->template_head);
            site->is_template = true;
        } else {
            return;
        }
    }
}

static bool parse_after_prefixes(Parser *parser, SyntaxDeclaration *declaration, Place place, TypeSite site) {
    declaration->location = here(parser);
    if (at(parser, KEYWORD_USING))
        return parse_using(parser, declaration, site);
    if (site.is_template)
        return parse_typed_declaration(parser, declaration, place, site);
    if (token_is_keyword(*parser->token, KEYWORD_STATIC_ASSERT)) {
        parse_static_assert(parser, declaration);
        return true;
    }
    if (place == PLACE_FILE || place == PLACE_BUFFER) {
        if (at(parser, KEYWORD_NAMESPACE)) {
            parse_namespace(parser, declaration);
            return true;
        }
        if (buffer_is_ahead(parser)) {
            while (accept(parser, KEYWORD_MODIFIER)) {
            }
            return parse_buffer(parser, declaration);
        }
    }
    if (place != PLACE_RECORD && skip_ignored_declaration(parser))
        return false;
    return !accept(parser, TOKEN_SEMICOLON) && parse_typed_declaration(parser, declaration, place, site);
}

// `template float twice<float>(float);` asks for what any use brings about anyway.
static void skip_explicit_instantiation(Parser *parser) {
    while (!at(parser, TOKEN_SEMICOLON) && !at(parser, TOKEN_LEFT_BRACE) && !at(parser, TOKEN_RIGHT_BRACE) &&
           !at(parser, TOKEN_END))
        advance(parser);
    expect(parser, TOKEN_SEMICOLON);
}

SyntaxDeclaration *parse_declaration(Parser *parser, Place place, SyntaxAttributes attributes) {
    if (at(parser, KEYWORD_TEMPLATE) && kind_is_name(peek(parser, 1).kind)) {
        skip_explicit_instantiation(parser);
        return NULL;
    }
    uint32_t outer_scopes = parser->open_scopes.count;
    SyntaxDeclaration *declaration = create_declaration(parser, SYNTAX_VARIABLES, here(parser));
    declaration->attributes = attributes;
    TypeSite site = {.attributes = &declaration->attributes, .scope_level = outer_scopes - 1};
    parse_prefixes(parser, declaration, &site);
    parser->template_depth += site.is_template;
    bool is_kept = !parser->is_lost && parse_after_prefixes(parser, declaration, place, site);
    parser->template_depth -= site.is_template;
    close_scopes(parser, outer_scopes);
    return is_kept ? declaration : NULL;
}

// A buffer's members are its namespace's. Words are judged by their spelling alone, which errs on the safe side.
static SyntaxDeclaration *parse_member_of_namespace(Parser *parser, Place place) {
    uint32_t outer_level = parser->namespace_level, first_word = parser->declared_here.count;
    uint32_t open_ends = parser->open_ends;
    parser->namespace_level = parser->open_scopes.count - 1;
    SyntaxDeclaration *declaration = parse_declaration(parser, place, (SyntaxAttributes){0});
    if (declaration != NULL && declaration->kind != SYNTAX_NAMESPACE) {
        declaration->is_self_contained = parser->open_ends == open_ends && !parser->has_open_operator;
        for (uint32_t index = first_word; !declaration->is_self_contained && index < parser->declared_here.count;
             index++) {
            Word *word = parser->declared_here.items[index];
            word->use.is_open_ended = true;
            parser->has_open_operator |= strncmp(word->name->text, "operator", strlen("operator")) == 0;
        }
    }
    parser->declared_here.count = first_word;
    parser->namespace_level = outer_level;
    return declaration;
}

void parse_next_declaration(Parser *parser, Place place, SyntaxDeclarationList *declarations) {
    if (accept(parser, TOKEN_SEMICOLON))
        return;
    parser->previous.kind = TOKEN_END; // so that recovery does not take the last semicolon for this declaration's
    parser->embedded_height = 0;
    const SyntaxDeclaration *declaration = place == PLACE_FILE || place == PLACE_BUFFER
                                               ? parse_member_of_namespace(parser, place)
                                               : parse_declaration(parser, place, (SyntaxAttributes){0});
    if (declaration != NULL)
        LIST_PUSH(parser->arena, *declarations, declaration);
    if (parser->is_lost)
        recover(parser);
}

void parse_braced_declarations(Parser *parser, Place place, SyntaxDeclarationList *declarations) {
    if (parser->is_lost || !accept(parser, TOKEN_LEFT_BRACE)) {
        report_missing_token(parser, TOKEN_LEFT_BRACE);
        return;
    }
    bool was_in_arguments = parser->in_template_arguments;
    parser->in_template_arguments = false;
    enter_nesting(parser);
    while (!at(parser, TOKEN_RIGHT_BRACE) && !at(parser, TOKEN_END))
        parse_next_declaration(parser, place, declarations);
    expect(parser, TOKEN_RIGHT_BRACE);
    leave_nesting(parser);
    parser->in_template_arguments = was_in_arguments;
}
