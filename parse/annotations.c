// What decorates a declaration: attributes, layout qualifiers, semantics, registers, pack offsets and bit widths.
#include "parse/parser.h"
#include "parse/preprocess/literals.h"
#include "parse/preprocess/scanner.h"

enum { BYTES_PER_REGISTER = 16, BYTES_PER_COMPONENT = 4, LARGEST_PACK_REGISTER = UINT32_MAX / BYTES_PER_REGISTER };

// ---- Attributes

static bool append_lower_case_word(Parser *parser, Text *name) {
    if (!kind_is_name(parser->token->kind)) {
        report_expected(parser, "the name of an attribute");
        return false;
    }
    size_t start = name->length;
    text_append(name, token_spelling(advance(parser)));
    for (size_t index = start; index < name->length; index++)
        name->data[index] = to_lower_case(name->data[index]);
    return true;
}

static void parse_attribute(Parser *parser, SyntaxAttributes *attributes) {
    SyntaxAttribute attribute = {.location = here(parser)};
    Text name = {.arena = parser->arena};
    while (append_lower_case_word(parser, &name) && accept(parser, TOKEN_SCOPE))
        text_append(&name, "::");
    attribute.name = intern(parser->context, text_string(&name));
    if (at(parser, TOKEN_LEFT_PARENTHESIS))
        parse_arguments(parser, &attribute.arguments);
    if (!parser->is_lost)
        LIST_PUSH(parser->arena, *attributes, attribute);
}

void parse_attributes(Parser *parser, SyntaxAttributes *attributes) {
    while (at(parser, TOKEN_LEFT_BRACKET) && !parser->is_lost) {
        advance(parser);
        bool is_doubled = accept(parser, TOKEN_LEFT_BRACKET);
        do {
            if (!at(parser, TOKEN_RIGHT_BRACKET))
                parse_attribute(parser, attributes);
        } while (continues_list(parser));
        expect(parser, TOKEN_RIGHT_BRACKET);
        if (is_doubled)
            expect(parser, TOKEN_RIGHT_BRACKET);
    }
}

bool layout_is_ahead(Parser *parser, uint32_t start) {
    return parser->language.dialect.layout_qualifiers && token_is_keyword(peek(parser, start), KEYWORD_LAYOUT) &&
           peek(parser, start + 1).kind == TOKEN_LEFT_PARENTHESIS;
}

// A qualifier that says the same as a Vulkan attribute becomes that attribute.
static const Name *parse_layout_name(Parser *parser) {
    static const char *const shared[] = {"binding",  "constant_id", "input_attachment_index",
                                         "location", "offset",      "push_constant"};
    Text word = {.arena = parser->arena};
    append_lower_case_word(parser, &word);
    const char *scope = "layout";
    for (size_t index = 0; index < COUNT_OF(shared); index++)
        scope = strcmp(shared[index], text_string(&word)) == 0 ? "vk" : scope;
    return intern(parser->context, arena_format(parser->arena, "%s::%s", scope, text_string(&word)));
}

void parse_layout(Parser *parser, SyntaxAttributes *attributes) {
    advance(parser);
    enter_nesting(parser);
    advance(parser);
    while (!at(parser, TOKEN_RIGHT_PARENTHESIS)) {
        SyntaxAttribute attribute = {.location = here(parser)};
        attribute.name = parse_layout_name(parser);
        if (accept(parser, TOKEN_ASSIGN))
            LIST_PUSH(parser->arena, attribute.arguments, parse_constant(parser, false));
        if (!parser->is_lost)
            LIST_PUSH(parser->arena, *attributes, attribute);
        if (!continues_list(parser))
            break;
    }
    expect(parser, TOKEN_RIGHT_PARENTHESIS);
    leave_nesting(parser);
}

// ---- After a colon

// Whether the text is all digits, of a number that fits.
static bool read_index(const char *text, uint32_t *index) {
    uint64_t value = 0;
    const char *digit = text;
    for (; is_digit(*digit) && value <= UINT32_MAX; digit++)
        value = value * 10 + (uint64_t)(*digit - '0');
    *index = (uint32_t)value;
    return digit > text && *digit == '\0' && value <= UINT32_MAX;
}

static bool read_space(const char *text, uint32_t *space) {
    static const char prefix[] = "space";
    size_t length = 0;
    while (prefix[length] != '\0' && to_lower_case(text[length]) == prefix[length])
        length++;
    return prefix[length] == '\0' && read_index(text + length, space);
}

// One of `ps_5_0`, `t3`, `t3[2]` and `space1`.
static void parse_register_part(Parser *parser, Register *assignment) {
    if (!at(parser, TOKEN_IDENTIFIER)) {
        report_expected(parser, "a register such as 't0' or a space such as 'space1'");
        return;
    }
    Token token = advance(parser);
    const char *text = token_spelling(token);
    bool is_first = assignment->register_class == '\0' && !assignment->has_space;
    if (!assignment->has_space && read_space(text, &assignment->space)) {
        assignment->has_space = true;
    } else if (is_first && (text[1] == '\0' || read_index(text + 1, &assignment->number))) {
        assignment->register_class = to_lower_case(text[0]);
        if (strchr("btcsui", assignment->register_class) == NULL)
            report_error(parser->context, token.location,
                         "register type '%c' is unsupported; the types are b, c, i, s, t and u", text[0]);
        if (at(parser, TOKEN_LEFT_BRACKET) && peek(parser, 1).kind == TOKEN_NUMBER) {
            advance(parser);
            uint32_t offset = (uint32_t)read_literal(parser->context, advance(parser)).integer;
            if (parser->language.dialect.loose_declarations) // glslang adds it, DXC does not
                assignment->number += offset;
            expect(parser, TOKEN_RIGHT_BRACKET);
        }
    } else if (is_first && assignment->profile == NULL && at(parser, TOKEN_COMMA)) {
        assignment->profile = token.word->name;
    } else {
        report_error(parser->context, token.location,
                     "'%s' is neither a register such as 't0' nor a space such as 'space1'", text);
    }
}

static void parse_register(Parser *parser, Annotations *annotations) {
    Register assignment = {.location = advance(parser).location};
    expect(parser, TOKEN_LEFT_PARENTHESIS);
    do {
        parse_register_part(parser, &assignment);
    } while (continues_list(parser));
    expect(parser, TOKEN_RIGHT_PARENTHESIS);
    LIST_PUSH(parser->arena, annotations->registers, assignment);
}

static void parse_pack_offset(Parser *parser, Annotations *annotations) {
    static const char components[] = "xyzwrgba";
    advance(parser);
    expect(parser, TOKEN_LEFT_PARENTHESIS);
    const char *text = at(parser, TOKEN_IDENTIFIER) ? token_spelling(*parser->token) : "";
    uint32_t number = 0;
    if (to_lower_case(text[0]) != 'c' || (text[1] != '\0' && !read_index(text + 1, &number)) ||
        number > LARGEST_PACK_REGISTER) {
        report_expected(parser, "a constant register such as 'c0'");
        return;
    }
    advance(parser);
    annotations->has_pack_offset = true;
    annotations->pack_offset = number * BYTES_PER_REGISTER;
    if (accept(parser, TOKEN_DOT)) {
        text = at(parser, TOKEN_IDENTIFIER) ? token_spelling(*parser->token) : "";
        const char *component = strlen(text) == 1 ? strchr(components, text[0]) : NULL;
        if (component == NULL) {
            report_expected(parser, "one of the components x, y, z and w");
            return;
        }
        advance(parser);
        annotations->pack_offset += (uint32_t)(component - components) % 4 * BYTES_PER_COMPONENT;
    }
    expect(parser, TOKEN_RIGHT_PARENTHESIS);
}

// A lone name after a field's colon is a semantic, unless it is known as a constant.
static bool bit_width_is_ahead(Parser *parser) {
    if (!kind_is_name(parser->token->kind) || at(parser, KEYWORD_SIZEOF))
        return true;
    TokenKind next = peek(parser, 1).kind;
    return next == TOKEN_SCOPE || (next != TOKEN_LESS && binary_operators[next].precedence > 0) ||
           find_symbol(parser, parser->token->word).kind == SYMBOL_CONSTANT;
}

static void parse_annotation(Parser *parser, Annotations *annotations, SyntaxAttributes *attributes) {
    Token token = *parser->token;
    bool has_arguments = peek(parser, 1).kind == TOKEN_LEFT_PARENTHESIS;
    if (token_is_keyword(token, KEYWORD_REGISTER)) {
        parse_register(parser, annotations);
    } else if (token_is_keyword(token, KEYWORD_PACKOFFSET)) {
        parse_pack_offset(parser, annotations);
    } else if (layout_is_ahead(parser, 0)) {
        parse_layout(parser, attributes);
    } else if (has_arguments && (token_is_word(token, "read") || token_is_word(token, "write"))) {
        // Payload access qualifiers have no counterpart in SPIR-V.
        advance(parser);
        skip_brackets(parser);
    } else if (kind_is_name(token.kind)) {
        annotations->semantic = advance(parser).word->name;
        annotations->semantic_location = token.location;
    } else {
        report_expected(parser, "a semantic");
    }
}

void parse_annotations(Parser *parser, Place place, SyntaxDeclarator *declarator, SyntaxAttributes *attributes) {
    Annotations *annotations = NULL;
    while (!parser->is_lost) {
        if (at(parser, TOKEN_LESS)) {
            skip_effect_annotation(parser);
        } else if (at(parser, TOKEN_LEFT_BRACKET) && peek(parser, 1).kind == TOKEN_LEFT_BRACKET &&
                   !(parser->token->flags & TOKEN_STARTS_LINE)) {
            parse_attributes(parser, attributes);
        } else if (!accept(parser, TOKEN_COLON)) {
            return;
        } else if (place == PLACE_RECORD && (declarator->name == NULL || bit_width_is_ahead(parser))) {
            require_hlsl_2021(parser, here(parser), "bit-fields");
            declarator->bit_width = parse_constant(parser, false);
        } else {
            if (annotations == NULL) {
                annotations = ARENA_NEW(parser->arena, Annotations);
                *annotations = declarator->annotations != NULL ? *declarator->annotations : *annotations;
                declarator->annotations = annotations;
            }
            parse_annotation(parser, annotations, attributes);
        }
    }
}
