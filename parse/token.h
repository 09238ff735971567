// Tokens, and the record that the preprocessor and the parser keep for each distinct spelling.
#pragma once

#include "base/context.h"
#include "parse/syntax.h"

typedef enum TokenKind {
    TOKEN_END,       // of a file, of a macro argument, or of all input
    TOKEN_DIRECTIVE, // the `#` that starts a line
    TOKEN_END_OF_DIRECTIVE,
    TOKEN_OPEN_COMMENT, // a `/*` that is never closed
    TOKEN_PARAMETER,    // in a macro's body
#define PUNCTUATOR(enumerator, spelling) TOKEN_##enumerator,
#include "parse/punctuators.def"
#undef PUNCTUATOR
    // From here on, a token has a word.
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_STRAY,       // a character that starts no token, or a literal without its closing quote
    TOKEN_KEPT_PRAGMA, // only in preprocessed output
    TOKEN_IDENTIFIER,
    // To the preprocessor, these are all identifiers.
    KEYWORD_MODIFIER,
#define KEYWORD(enumerator, spelling, is_reserved) KEYWORD_##enumerator,
#include "parse/keywords.def"
#undef KEYWORD
    TOKEN_KIND_COUNT,
} TokenKind;

enum {
    TOKEN_AFTER_SPACE = 1 << 0,
    TOKEN_STARTS_LINE = 1 << 1,
    TOKEN_HAS_SPLICE = 1 << 2,    // a backslash and a line break lie within its text
    TOKEN_NEVER_EXPANDS = 1 << 3, // it named a macro while that was being expanded
    TOKEN_ROW_MAJOR = 1 << 4,     // the `#pragma pack_matrix` in force
    TOKEN_COLUMN_MAJOR = 1 << 5,
};

typedef struct BuiltinType {
    bool exists;
    bool is_reserved; // no variable may take the name
    bool needs_vk_scope;
    uint8_t kind;    // a SyntaxTypeKind
    uint8_t element; // a ScalarKind or an ObjectKind
    uint8_t rows, columns;
} BuiltinType;

// What the parser has learnt of a word from the declarations so far.
typedef struct WordUse {
    const void *global_symbol; // while no other scope declares the word
    bool is_declared : 1;      // anywhere, as anything
    bool has_symbols : 1;      // some scope declares it; for all other words, looking up is needless
    bool names_template : 1;   // in some scope
    bool is_open_ended : 1;    // a declaration of it in a namespace is not self-contained
} WordUse;

typedef struct Word {
    Name *name;
    struct Word *earlier; // in the context's chain
    union {
        struct Macro *macro;           // of an identifier
        const struct Literal *literal; // of a number, once it has been read
    };
    WordUse use;
    Modifiers modifiers;
    uint16_t parameter; // its position from 1, while a macro with such a parameter is being defined
    uint8_t keyword;    // a TokenKind; TOKEN_IDENTIFIER if it is no keyword
    bool is_reserved;
    BuiltinType type;
    bool is_repeated; // it has been spelled more than once
    bool is_modifier;
} Word;

typedef struct Token {
    TokenKind kind : 8;
    uint8_t flags;
    uint16_t parameter; // of a TOKEN_PARAMETER, from 0
    SourceLocation location;
    Word *word;
} Token;

typedef LIST(Token) TokenList;

// The parser takes this many tokens from the preprocessor at a time.
enum { RUN_LENGTH = 64 };

// The kinds that the preprocessor has to act on, whatever macros are defined.
static inline bool kind_is_special(TokenKind kind) {
    return kind <= TOKEN_OPEN_COMMENT;
}

// The punctuators from `~` on, all of which are operators.
static inline bool kind_is_operator(TokenKind kind) {
    return kind >= TOKEN_TILDE && kind < TOKEN_NUMBER;
}

static inline bool kind_has_word(TokenKind kind) {
    return kind >= TOKEN_NUMBER;
}

// An identifier or any keyword.
static inline bool kind_is_name(TokenKind kind) {
    return kind >= TOKEN_IDENTIFIER;
}

// Also true for a keyword that is not reserved, whose kind is TOKEN_IDENTIFIER.
static inline bool token_is_keyword(Token token, TokenKind keyword) {
    return kind_is_name(token.kind) && token.word->keyword == keyword;
}

static inline bool token_is_word(Token token, const char *text) {
    return kind_is_name(token.kind) && name_is(token.word->name, text);
}

const char *punctuator_spelling(TokenKind kind);
const char *token_spelling(Token token);

// Enters the keywords, modifiers and built-in type names. It must come before any other word is made.
void define_language_words(Context *context);
Word *create_word(Context *context, Name *name);
Word *intern_word(Context *context, const char *text, size_t length);

static inline Word *intern_hashed_word(Context *context, const char *text, size_t length, uint32_t hash) {
    Name *name = names_intern_hashed(&context->names, context->name_arena, text, length, hash);
    if (name->word == NULL)
        return create_word(context, name);
    name->word->is_repeated = true;
    return name->word;
}

typedef struct BinaryOperator {
    uint8_t operation;  // an Operator
    uint8_t precedence; // higher binds tighter; zero if the token is no binary operator
    bool assigns;
} BinaryOperator;

extern const BinaryOperator binary_operators[TOKEN_KIND_COUNT];
