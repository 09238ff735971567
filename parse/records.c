// Structs, classes, interfaces and enums.
#include "parse/parser.h"

// The scopes of a qualified name's qualifiers are left open. A specialization shares its template's members.
static Scope *declare_tag(Parser *parser, const SyntaxName *name, Symbol found, const TypeSite *site) {
    if (name == NULL)
        return create_scope(parser);
    Word *word = name->name->word;
    if (name->qualifier == NULL && !name->has_arguments)
        found = find_symbol_at(parser, site->scope_level, word);
    if (found.kind == SYMBOL_TYPE && found.members != NULL)
        return found.members;
    Symbol symbol = {.kind = SYMBOL_TYPE, .is_template = site->is_template, .members = create_scope(parser)};
    declare_at(parser, site->scope_level, word, symbol);
    return symbol.members;
}

static void parse_bases(Parser *parser, SyntaxDeclaration *record) {
    do {
        if (token_is_word(*parser->token, "public") && starts_name(peek(parser, 1)))
            advance(parser);
        TypeSite site = {.scope_level = parser->open_scopes.count - 1};
        uint32_t parameter_uses = parser->parameter_uses;
        enter_nesting(parser);
        LIST_PUSH(parser->arena, record->bases, parse_bare_type(parser, &site));
        leave_nesting(parser);
        import_scope(parser, (Import){site.members, .is_dependent = parser->parameter_uses != parameter_uses});
    } while (continues_list(parser));
}

static void parse_record_body(Parser *parser, SyntaxDeclaration *record, Scope *members) {
    open_scope(parser, members);
    if (accept(parser, TOKEN_COLON))
        parse_bases(parser, record);
    parser->record_depth++;
    parse_braced_declarations(parser, PLACE_RECORD, &record->members);
    parser->record_depth--;
}

static void parse_enum_body(Parser *parser, SyntaxDeclaration *enumeration) {
    enter_nesting(parser);
    if (accept(parser, TOKEN_COLON))
        enumeration->type = parse_bare_type(parser, &(TypeSite){.scope_level = parser->open_scopes.count - 1});
    bool has_braces = accept(parser, TOKEN_LEFT_BRACE);
    if (enumeration->is_scoped)
        open_scope(parser, NULL);
    while (has_braces && at(parser, TOKEN_IDENTIFIER)) {
        Token name = advance(parser);
        SyntaxDeclarator enumerator = {.name = simple_name(parser, name), .location = name.location};
        if (accept(parser, TOKEN_ASSIGN))
            enumerator.initializer = parse_constant(parser, false);
        declare(parser, name.word, (Symbol){.kind = SYMBOL_CONSTANT});
        LIST_PUSH(parser->arena, enumeration->declarators, enumerator);
        if (!continues_list(parser))
            break;
    }
    if (has_braces)
        expect(parser, TOKEN_RIGHT_BRACE);
    leave_nesting(parser);
}

void parse_tagged_type(Parser *parser, SyntaxType *type, TypeSite *site) {
    uint32_t outer_scopes = parser->open_scopes.count;
    bool is_enum = at(parser, KEYWORD_ENUM);
    SyntaxDeclaration *declaration =
        create_declaration(parser, is_enum ? SYNTAX_ENUM : SYNTAX_RECORD, advance(parser).location);
    declaration->is_scoped = is_enum && (accept(parser, KEYWORD_CLASS) || accept(parser, KEYWORD_STRUCT));
    parse_attributes(parser, &declaration->attributes);
    Symbol found = {.kind = SYMBOL_UNKNOWN};
    if (starts_name(*parser->token))
        declaration->name = parse_name(parser, NAME_IN_DECLARATOR, &found);
    if (declaration->name != NULL)
        declaration->location = declaration->name->location;

    bool has_body = at(parser, TOKEN_LEFT_BRACE) || at(parser, TOKEN_COLON);
    if (has_body || (declaration->name != NULL && at(parser, TOKEN_SEMICOLON))) {
        type->kind = SYNTAX_TYPE_DEFINITION;
        type->definition = declaration;
        site->members = declare_tag(parser, declaration->name, found, site);
        declaration->is_definition = has_body;
        parser->open_ends += !has_body;
        if (is_enum)
            parse_enum_body(parser, declaration);
        else if (has_body)
            parse_record_body(parser, declaration, site->members);
    } else if (declaration->name != NULL) {
        type->kind = SYNTAX_TYPE_NAMED;
        type->name = declaration->name;
        type->follows_struct = !is_enum;
        type->name->name->word->use.is_declared = true;
        site->members = found.members;
    } else {
        report_expected(parser, "a name or '{'");
    }
    close_scopes(parser, outer_scopes);
}
