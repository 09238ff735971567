// The parser's state, and what its parts call in each other. It never backtracks: where the grammar is ambiguous, it
// looks ahead.
#pragma once

#include "base/language.h"
#include "base/limits.h"
#include "base/map.h"
#include "parse/parse.h"
#include "parse/token.h"

// The parser knows of names only what the grammar needs: which are types, and which are templates.
typedef enum SymbolKind {
    SYMBOL_UNKNOWN,
    SYMBOL_VALUE,
    SYMBOL_CONSTANT, // an enumerator or a non-type template parameter
    SYMBOL_NAMESPACE,
    SYMBOL_TYPE,
    SYMBOL_BUILTIN_TYPE, // described by its word
} SymbolKind;

// A base class, or a namespace named by `using`.
typedef struct Import {
    struct Scope *scope;
    bool is_dependent; // on a template's parameters: only qualified names reach it
} Import;

typedef struct Scope {
    uint32_t id;
    uint32_t last_search;
    LIST(Import) imports;
} Scope;

typedef struct Symbol {
    SymbolKind kind;
    bool is_template;
    bool is_parameter; // of a template
    Scope *members;    // or NULL
} Symbol;

// Where a declaration stands.
typedef enum Place { PLACE_FILE, PLACE_BUFFER, PLACE_RECORD, PLACE_BLOCK, PLACE_PARAMETER } Place;

typedef struct Parser {
    Context *context;
    Arena *arena;
    Language language;
    struct Preprocessor *preprocessor;
    struct TrailWalk *walk; // or NULL. The preprocessor's tokens then come through it
    SyntaxUnit unit;        // so far

    // A window on the token stream. `token` is the current one, and always lies before `window_end`.
    Token *token, *window_end, *window;
    uint32_t window_capacity;
    Token previous;

    Map symbols;               // by scope and name
    Map imports;               // by both scopes
    LIST(Scope *) open_scopes; // NULL for a block that declares nothing of interest
    Scope *global_scope, *vk_scope;
    uint32_t scope_count, search_count;
    uint32_t parameter_uses;                  // rises whenever a template's parameter is found
    uint32_t searched_imports;                // by all searches together
    SyntaxNameList undeclared_names;          // when a template used them; a struct may yet declare them
    LIST(struct DeclaredWord) declared_words; // as of when the parser was last suspended

    // For telling which declarations are self-contained
    uint32_t open_ends;         // rises at a template, a prototype, a forward declaration and any open-ended word
    bool has_open_operator;     // outside a struct. Code can use it without naming it
    uint32_t namespace_level;   // of the declaration in progress
    LIST(Word *) declared_here; // by that one, at that level

    uint32_t nesting, statement_depth, operator_depth, record_depth, template_depth;
    uint32_t embedded_height;   // of the tallest expression within a type or name, in the current statement
    bool in_template_arguments; // `>` ends the expression
    bool is_lost; // after a syntax error, until the statement or declaration is left; further errors are not reported
} Parser;

// ---- parser.c: the cursor, errors and limits

Parser *create_parser(Context *context, Arena *arena, struct Preprocessor *preprocessor, struct TrailWalk *walk);
// Returns false at the end of the source.
bool parse_next_of_unit(Parser *parser);
// Makes the window reach `distance` tokens beyond the current one.
void extend_window(Parser *parser, uint32_t distance);

static inline Token peek(Parser *parser, uint32_t distance) {
    if (distance >= parser->window_end - parser->token)
        extend_window(parser, distance);
    return parser->token[distance];
}

static inline bool at(const Parser *parser, TokenKind kind) {
    return parser->token->kind == kind;
}

static inline SourceLocation here(const Parser *parser) {
    return parser->token->location;
}

// Returns the token that was current.
static inline Token advance(Parser *parser) {
    parser->previous = *parser->token++;
    if (parser->token == parser->window_end)
        extend_window(parser, 0);
    return parser->previous;
}

static inline bool accept(Parser *parser, TokenKind kind) {
    if (!at(parser, kind))
        return false;
    advance(parser);
    return true;
}

// Reports "expected WHAT" at the current token, unless the parser is lost already. It is lost afterwards.
void report_expected(Parser *parser, const char *what);
void report_syntax_error(Parser *parser, SourceLocation location, const char *message);
void report_missing_token(Parser *parser, TokenKind kind);

static inline void expect(Parser *parser, TokenKind kind) {
    if (!accept(parser, kind))
        report_missing_token(parser, kind);
}

// Whether a comma announces another item of a list.
static inline bool continues_list(Parser *parser) {
    return !parser->is_lost && accept(parser, TOKEN_COMMA);
}

// Skips to the end of the broken statement or declaration, after which errors are reported again.
void recover(Parser *parser);
// From an opening bracket to past its partner.
void skip_brackets(Parser *parser);
void require_hlsl_2021(Parser *parser, SourceLocation location, const char *feature);
_Noreturn void report_too_deep(Parser *parser, const char *what, int limit);

static inline void enter_nesting(Parser *parser) {
    if (++parser->nesting > LIMIT_NESTING)
        report_too_deep(parser, "brackets are", LIMIT_NESTING);
}

static inline void leave_nesting(Parser *parser) {
    parser->nesting--;
}

// ---- scopes.c

void open_global_scope(Parser *parser);
Scope *create_scope(Parser *parser);
// NULL opens a new block.
void open_scope(Parser *parser, Scope *scope);
void close_scopes(Parser *parser, uint32_t remaining);
// `level` is an index into `open_scopes`.
void declare_at(Parser *parser, uint32_t level, Word *word, Symbol symbol);
void declare(Parser *parser, Word *word, Symbol symbol);
// For a name that is used, and that no argument can lead to.
void expect_declaration(Parser *parser, const SyntaxName *name);
SyntaxNameList names_never_declared(Parser *parser);
void import_scope(Parser *parser, Import import);
Symbol find_symbol(Parser *parser, const Word *word);
Symbol find_symbol_in(Parser *parser, Scope *scope, const Word *word);
// In that scope alone, without its imports.
Symbol find_symbol_at(Parser *parser, uint32_t level, const Word *word);

// ---- names.c

typedef enum NameUse {
    NAME_IN_EXPRESSION,
    NAME_AFTER_DOT,
    NAME_OF_TYPE,       // any `<` opens template arguments
    NAME_IN_DECLARATOR, // the scopes of its qualifiers are left open
} NameUse;

// What lies ahead, as distances from the current token.
typedef struct NameAhead {
    Symbol symbol;
    uint32_t last_part, end;
} NameAhead;

NameAhead look_ahead_at_name(Parser *parser, uint32_t start);
// From a `<`, the distance to past its partner, or zero if it has none. Where a `>>` also closes an outer list, the
// result is that token's own distance.
uint32_t skip_angles(Parser *parser, uint32_t start);
// NULL after an error. `symbol` may be NULL.
SyntaxName *parse_name(Parser *parser, NameUse use, Symbol *symbol);
SyntaxName *simple_name(Parser *parser, Token token);
void expect_closing_angle(Parser *parser);

static inline bool starts_name(Token token) {
    return token.kind == TOKEN_IDENTIFIER || token.kind == TOKEN_SCOPE;
}

// Whether the identifier there is followed by neither a further part nor possible template arguments.
static inline bool is_whole_name(Parser *parser, uint32_t start) {
    TokenKind next = peek(parser, start + 1).kind;
    return next != TOKEN_SCOPE && next != TOKEN_LESS;
}

// ---- types.c

// What a declaration has learnt before its type is parsed, and what the type tells it in return.
typedef struct TypeSite {
    SyntaxAttributes *attributes; // receives those among the modifiers; NULL where none may stand
    uint32_t scope_level;         // where a struct or enum defined on the spot is declared
    bool is_template;
    Scope *members; // of the type, if known
} TypeSite;

// Whether a type starts there that is not the head of a constructor call such as `float2(x, y)`.
bool type_is_ahead(Parser *parser, uint32_t start);
// The same, where a name of unknown meaning counts as a type if a declarator follows.
bool declaration_is_ahead(Parser *parser);
// Never NULL.
SyntaxType *parse_type(Parser *parser, TypeSite *site);
// A type without a declarator, but perhaps with dimensions.
SyntaxType *parse_abstract_type(Parser *parser);
// A type without modifiers, for a constructor call or a base class.
SyntaxType *parse_bare_type(Parser *parser, TypeSite *site);
void parse_dimensions(Parser *parser, SyntaxExpressionList *dimensions);

// ---- records.c

// At `struct`, `class`, `interface` or `enum`.
void parse_tagged_type(Parser *parser, SyntaxType *type, TypeSite *site);

// ---- expressions.c

const SyntaxExpression *parse_expression(Parser *parser);
const SyntaxExpression *parse_initializer(Parser *parser);
// A conditional expression within a type, a name or a declarator.
const SyntaxExpression *parse_constant(Parser *parser, bool in_template_arguments);
// From the opening parenthesis on.
void parse_arguments(Parser *parser, SyntaxExpressionList *arguments);
const char *parse_strings(Parser *parser);

// ---- statements.c

const SyntaxStatement *parse_block(Parser *parser);

// ---- declarations.c

SyntaxDeclaration *create_declaration(Parser *parser, SyntaxDeclarationKind kind, SourceLocation location);
// With its semicolon. NULL if there is nothing to keep.
SyntaxDeclaration *parse_declaration(Parser *parser, Place place, SyntaxAttributes attributes);
// Or a lone semicolon.
void parse_next_declaration(Parser *parser, Place place, SyntaxDeclarationList *declarations);
void parse_braced_declarations(Parser *parser, Place place, SyntaxDeclarationList *declarations);

// ---- declarators.c

// The type and declarators of variables, a typedef or a function, and what ends them. Returns false if none was read.
bool parse_typed_declaration(Parser *parser, SyntaxDeclaration *declaration, Place place, TypeSite site);

// One initialized variable, as the condition of a statement.
SyntaxDeclaration *parse_condition_declaration(Parser *parser);

// ---- annotations.c

void parse_attributes(Parser *parser, SyntaxAttributes *attributes);
bool layout_is_ahead(Parser *parser, uint32_t start);
void parse_layout(Parser *parser, SyntaxAttributes *attributes);
// Everything after colons, `[[attributes]]` and effect annotations.
void parse_annotations(Parser *parser, Place place, SyntaxDeclarator *declarator, SyntaxAttributes *attributes);

// ---- ignored_syntax.c

// Techniques, state objects and ray-tracing subobjects. Returns false if the declaration ahead is none of them.
bool skip_ignored_declaration(Parser *parser);
void skip_effect_annotation(Parser *parser);
// `{ Filter = ...; }` or `= sampler_state { ... }`, if one is ahead.
void skip_state_block(Parser *parser);
// Stops the compilation if a name that is unknown as a type belongs to a feature that is not supported.
void refuse_unsupported_type(Parser *parser, const SyntaxName *name);
