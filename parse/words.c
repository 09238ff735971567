// The words that the language gives a meaning: keywords, modifiers and the names of built-in types.
#include "parse/parse.h"
#include "parse/token.h"

static const char *const punctuators[TOKEN_KIND_COUNT] = {
    [TOKEN_DIRECTIVE] = "#",
#define PUNCTUATOR(enumerator, spelling) [TOKEN_##enumerator] = (spelling),
#include "parse/punctuators.def"
#undef PUNCTUATOR
};

static const struct {
    const char *spelling;
    TokenKind keyword;
    bool is_reserved;
} keywords[] = {
#define KEYWORD(enumerator, spelling, is_reserved) {spelling, KEYWORD_##enumerator, is_reserved},
#include "parse/keywords.def"
#undef KEYWORD
    {"_Static_assert", KEYWORD_STATIC_ASSERT, false},
    {"__decltype", KEYWORD_DECLTYPE, false},
};

static const struct {
    const char *spelling;
    Modifiers modifiers; // none for a word that is accepted and means nothing
    bool is_reserved;
} modifiers[] = {
    {"static", MODIFIER_STATIC, true},
    {"const", MODIFIER_CONST, true},
    {"constexpr", MODIFIER_CONST, false},
    {"extern", MODIFIER_EXTERN, true},
    {"uniform", MODIFIER_UNIFORM, true},
    {"groupshared", MODIFIER_GROUPSHARED, true},
    {"shared", 0, false},
    {"volatile", MODIFIER_VOLATILE, true},
    {"inline", MODIFIER_INLINE, true},
    {"export", MODIFIER_EXPORT, false},
    {"precise", MODIFIER_PRECISE, false},
    {"in", MODIFIER_IN, true},
    {"out", MODIFIER_OUT, true},
    {"inout", MODIFIER_IN | MODIFIER_OUT, true},
    {"row_major", MODIFIER_ROW_MAJOR, true},
    {"column_major", MODIFIER_COLUMN_MAJOR, true},
    {"snorm", MODIFIER_SNORM, false},
    {"unorm", MODIFIER_UNORM, false},
    {"linear", MODIFIER_LINEAR, false},
    {"center", 0, false},
    {"centroid", MODIFIER_CENTROID, false},
    {"nointerpolation", MODIFIER_NO_INTERPOLATION, true},
    {"noperspective", MODIFIER_NO_PERSPECTIVE, true},
    {"sample", MODIFIER_SAMPLE, false},
    {"globallycoherent", MODIFIER_GLOBALLY_COHERENT, false},
    {"reordercoherent", MODIFIER_GLOBALLY_COHERENT, false},
    {"point", MODIFIER_POINT, false},
    {"line", MODIFIER_LINE, false},
    {"triangle", MODIFIER_TRIANGLE, false},
    {"lineadj", MODIFIER_LINE_ADJACENCY, false},
    {"triangleadj", MODIFIER_TRIANGLE_ADJACENCY, false},
    {"vertices", MODIFIER_VERTICES, false},
    {"primitives", MODIFIER_PRIMITIVES, false},
    {"indices", MODIFIER_INDICES, false},
    {"payload", MODIFIER_PAYLOAD, false},
};

static const struct {
    const char *spelling;
    SyntaxTypeKind kind;
    uint8_t element;
    bool is_reserved;
} types[] = {
    {"void", SYNTAX_TYPE_VOID, 0, true},
    {"auto", SYNTAX_TYPE_AUTO, 0, false},
    {"string", SYNTAX_TYPE_STRING, 0, false},
    {"vector", SYNTAX_TYPE_VECTOR, 0, false},
    {"matrix", SYNTAX_TYPE_MATRIX, 0, false},
    {"sampler", SYNTAX_TYPE_OBJECT, OBJECT_SAMPLER, false},
    {"bool", SYNTAX_TYPE_NUMERIC, SCALAR_BOOL, true},
    {"int", SYNTAX_TYPE_NUMERIC, SCALAR_INT, true},
    {"uint", SYNTAX_TYPE_NUMERIC, SCALAR_UINT, false},
    {"dword", SYNTAX_TYPE_NUMERIC, SCALAR_UINT, false},
    {"half", SYNTAX_TYPE_NUMERIC, SCALAR_HALF, false},
    {"float", SYNTAX_TYPE_NUMERIC, SCALAR_FLOAT, true},
    {"double", SYNTAX_TYPE_NUMERIC, SCALAR_DOUBLE, true},
    {"min10float", SYNTAX_TYPE_NUMERIC, SCALAR_MIN10_FLOAT, false},
    {"min16float", SYNTAX_TYPE_NUMERIC, SCALAR_MIN16_FLOAT, false},
    {"min12int", SYNTAX_TYPE_NUMERIC, SCALAR_MIN12_INT, false},
    {"min16int", SYNTAX_TYPE_NUMERIC, SCALAR_MIN16_INT, false},
    {"min16uint", SYNTAX_TYPE_NUMERIC, SCALAR_MIN16_UINT, false},
    {"int16_t", SYNTAX_TYPE_NUMERIC, SCALAR_INT16, false},
    {"uint16_t", SYNTAX_TYPE_NUMERIC, SCALAR_UINT16, false},
    {"int32_t", SYNTAX_TYPE_NUMERIC, SCALAR_INT, false},
    {"uint32_t", SYNTAX_TYPE_NUMERIC, SCALAR_UINT, false},
    {"int64_t", SYNTAX_TYPE_NUMERIC, SCALAR_INT64, false},
    {"uint64_t", SYNTAX_TYPE_NUMERIC, SCALAR_UINT64, false},
    {"float16_t", SYNTAX_TYPE_NUMERIC, SCALAR_FLOAT16, false},
    {"float32_t", SYNTAX_TYPE_NUMERIC, SCALAR_FLOAT, false},
    {"float64_t", SYNTAX_TYPE_NUMERIC, SCALAR_DOUBLE, false},
    {"int8_t4_packed", SYNTAX_TYPE_NUMERIC, SCALAR_PACKED_INT8, false},
    {"uint8_t4_packed", SYNTAX_TYPE_NUMERIC, SCALAR_PACKED_UINT8, false},
};

static const struct {
    const char *spelling;
    ObjectKind in_direct3d9;
} effect_samplers[] = {
    {"sampler", OBJECT_SAMPLED_TEXTURE_2D},       {"sampler1D", OBJECT_SAMPLED_TEXTURE_1D},
    {"sampler2D", OBJECT_SAMPLED_TEXTURE_2D},     {"sampler3D", OBJECT_SAMPLED_TEXTURE_3D},
    {"samplerCUBE", OBJECT_SAMPLED_TEXTURE_CUBE},
};

const BinaryOperator binary_operators[TOKEN_KIND_COUNT] = {
    [TOKEN_OR] = {OPERATOR_LOGICAL_OR, 1, false},
    [TOKEN_AND] = {OPERATOR_LOGICAL_AND, 2, false},
    [TOKEN_BAR] = {OPERATOR_BIT_OR, 3, false},
    [TOKEN_CARET] = {OPERATOR_BIT_XOR, 4, false},
    [TOKEN_AMPERSAND] = {OPERATOR_BIT_AND, 5, false},
    [TOKEN_EQUAL] = {OPERATOR_EQUAL, 6, false},
    [TOKEN_NOT_EQUAL] = {OPERATOR_NOT_EQUAL, 6, false},
    [TOKEN_LESS] = {OPERATOR_LESS, 7, false},
    [TOKEN_GREATER] = {OPERATOR_GREATER, 7, false},
    [TOKEN_LESS_EQUAL] = {OPERATOR_LESS_EQUAL, 7, false},
    [TOKEN_GREATER_EQUAL] = {OPERATOR_GREATER_EQUAL, 7, false},
    [TOKEN_SHIFT_LEFT] = {OPERATOR_SHIFT_LEFT, 8, false},
    [TOKEN_SHIFT_RIGHT] = {OPERATOR_SHIFT_RIGHT, 8, false},
    [TOKEN_PLUS] = {OPERATOR_ADD, 9, false},
    [TOKEN_MINUS] = {OPERATOR_SUBTRACT, 9, false},
    [TOKEN_STAR] = {OPERATOR_MULTIPLY, 10, false},
    [TOKEN_SLASH] = {OPERATOR_DIVIDE, 10, false},
    [TOKEN_PERCENT] = {OPERATOR_REMAINDER, 10, false},
    [TOKEN_ASSIGN] = {OPERATOR_NONE, 0, true},
    [TOKEN_PLUS_ASSIGN] = {OPERATOR_ADD, 0, true},
    [TOKEN_MINUS_ASSIGN] = {OPERATOR_SUBTRACT, 0, true},
    [TOKEN_STAR_ASSIGN] = {OPERATOR_MULTIPLY, 0, true},
    [TOKEN_SLASH_ASSIGN] = {OPERATOR_DIVIDE, 0, true},
    [TOKEN_PERCENT_ASSIGN] = {OPERATOR_REMAINDER, 0, true},
    [TOKEN_AMPERSAND_ASSIGN] = {OPERATOR_BIT_AND, 0, true},
    [TOKEN_BAR_ASSIGN] = {OPERATOR_BIT_OR, 0, true},
    [TOKEN_CARET_ASSIGN] = {OPERATOR_BIT_XOR, 0, true},
    [TOKEN_SHIFT_LEFT_ASSIGN] = {OPERATOR_SHIFT_LEFT, 0, true},
    [TOKEN_SHIFT_RIGHT_ASSIGN] = {OPERATOR_SHIFT_RIGHT, 0, true},
};

const char *punctuator_spelling(TokenKind kind) {
    return punctuators[kind] != NULL ? punctuators[kind] : "";
}

const char *token_spelling(Token token) {
    return token.word != NULL ? token.word->name->text : punctuator_spelling(token.kind);
}

static bool is_dimension(char digit) {
    return digit >= '1' && digit <= '4';
}

// The hundreds of names like float3 and uint16_t4x4 are recognized when first seen, from their scalar's name.
static BuiltinType find_shaped_type(const NameTable *names, const char *text, size_t length) {
    if (length < 4 || !is_dimension(text[length - 1]))
        return (BuiltinType){0};
    bool is_matrix = text[length - 2] == 'x' && is_dimension(text[length - 3]);
    const Name *scalar = names_find(names, text, length - (is_matrix ? 3 : 1));
    if (scalar == NULL || scalar->word == NULL)
        return (BuiltinType){0};
    BuiltinType type = scalar->word->type;
    if (type.kind != SYNTAX_TYPE_NUMERIC || type.columns != 0)
        return (BuiltinType){0};
    type.is_reserved = false;
    type.rows = is_matrix ? (uint8_t)(text[length - 3] - '0') : 0;
    type.columns = (uint8_t)(text[length - 1] - '0');
    return type;
}

Word *create_word(Context *context, Name *name) {
    Word *word = ARENA_NEW(context->arena, Word);
    word->name = name;
    word->earlier = context->latest_word;
    word->keyword = TOKEN_IDENTIFIER;
    word->type = find_shaped_type(&context->names, name->text, name->length);
    return context->latest_word = name->word = word;
}

void forget_words(Context *context) {
    for (; context->latest_word != NULL; context->latest_word = context->latest_word->earlier)
        context->latest_word->name->word = NULL;
}

Word *intern_word(Context *context, const char *text, size_t length) {
    return intern_hashed_word(context, text, length, hash_text(text, length));
}

static Word *word_for(Context *context, const char *spelling) {
    return intern_word(context, spelling, strlen(spelling));
}

static void define_object(Context *context, const char *spelling, ObjectKind object) {
    static const char scope[] = "vk::";
    bool is_scoped = strncmp(spelling, scope, strlen(scope)) == 0;
    word_for(context, spelling + (is_scoped ? strlen(scope) : 0))->type = (BuiltinType){
        .exists = true, .needs_vk_scope = is_scoped, .kind = SYNTAX_TYPE_OBJECT, .element = (uint8_t)object};
}

void define_language_words(Context *context) {
    for (size_t index = 0; index < COUNT_OF(keywords); index++) {
        Word *word = word_for(context, keywords[index].spelling);
        word->keyword = (uint8_t)keywords[index].keyword;
        word->is_reserved = keywords[index].is_reserved;
    }
    for (size_t index = 0; index < COUNT_OF(modifiers); index++) {
        Word *word = word_for(context, modifiers[index].spelling);
        word->is_modifier = true;
        word->modifiers = modifiers[index].modifiers;
        word->is_reserved = modifiers[index].is_reserved;
        if (word->is_reserved)
            word->keyword = KEYWORD_MODIFIER;
    }
    for (size_t index = 0; index < COUNT_OF(types); index++) {
        word_for(context, types[index].spelling)->type = (BuiltinType){.exists = true,
                                                                       .is_reserved = types[index].is_reserved,
                                                                       .kind = (uint8_t)types[index].kind,
                                                                       .element = types[index].element};
    }
    for (ObjectKind object = 0; object < OBJECT_KIND_COUNT; object++)
        define_object(context, object_spelling(object), object);
    const Dialect *dialect = &context->options->dialect;
    for (size_t index = 0; dialect->effect_syntax && index < COUNT_OF(effect_samplers); index++)
        define_object(context, effect_samplers[index].spelling,
                      dialect->direct3d9 ? effect_samplers[index].in_direct3d9 : OBJECT_SAMPLER);
}
