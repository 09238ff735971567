// The preprocessor's state, and what its parts call in each other. Tokens are produced on demand.
#pragma once

#include "base/map.h"
#include "parse/preprocess/scanned_file.h"
#include "parse/preprocess/scanner.h"

typedef enum MacroKind {
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_NUMBER, // predefined: `value`
    MACRO_LINE,
    MACRO_FILE,
    MACRO_COUNTER,
    MACRO_PRAGMA,
    MACRO_HAS_INCLUDE,
    MACRO_HAS_FEATURE, // __has_attribute and its kin, which all answer no
} MacroKind;

typedef struct Macro {
    const Token *body;
    uint32_t body_length;
    uint32_t value;
    SourceLocation location;
    uint16_t parameter_count; // the variadic one included
    MacroKind kind : 8;
    bool is_variadic : 1;
    bool has_paste : 1;
    bool is_expanding : 1;
} Macro;

// A token list that goes back to a pool, so that memory follows the depth of expansions and not their number.
typedef struct TokenBuffer {
    TokenList tokens;
    uint32_t most_held;
    struct TokenBuffer *next_free;
} TokenBuffer;

typedef struct TokenRange {
    const Token *first;
    uint32_t count;
} TokenRange;

// Tokens that are read before the file goes on.
typedef struct Replay {
    const Token *next, *end;
    Macro *macro;        // NULL for a macro argument, whose end reads as TOKEN_END
    TokenBuffer *buffer; // to release at the end, or NULL
    uint32_t location_shift;
} Replay;

typedef enum ArgumentState { ARGUMENT_UNUSED, ARGUMENT_AS_WRITTEN, ARGUMENT_EXPANDED } ArgumentState;

// Where its tokens lie in the buffers of its macro's use.
typedef struct MacroArgument {
    uint32_t start, count;
    uint32_t expanded_start, expanded_count;
    ArgumentState state;
} MacroArgument;

// A file that has been read.
typedef struct KnownFile {
    const char *path;
    FileContents contents;
    StoredCursor first_stored;  // zero unless it was scanned ahead of time
    struct KnownFile *original; // the first that is the same file, under whatever path; it holds `is_included_once`
    bool is_included_once;
    const Word *guard; // while this macro is defined, including the file yields nothing
} KnownFile;

typedef struct OpenFile {
    Scanner scanner;
    StoredCursor stored; // read in place of the scanner, if the file was scanned ahead of time
    SourceLocation start;
    uint32_t last_offset; // of the lexeme read last
    uint32_t token_count; // read so far, skipped text aside
    SourceFile *source;
    KnownFile *known;
    uint32_t outer_conditions;
    // An include guard is an #ifndef that is the first thing in its file, and whose #endif is the last.
    const Word *guard;
    uint32_t token_count_after_guard;
} OpenFile;

typedef struct Condition {
    SourceLocation location;
    bool was_taken, has_else;
} Condition;

typedef struct SavedMacro {
    Macro *macro;
    struct SavedMacro *previous;
} SavedMacro;

typedef struct Preprocessor {
    Context *context;
    Arena *arena;
    const FileReader *reader;
    SourceLocation main_start;

    OpenFile file;
    LIST(OpenFile) including_files;
    Map known_files;            // by the id of a path, of a normalized path or of an identity
    Map other_cases;            // the list of files in any letter case, by the id of a path
    Text path, normalized_path; // scratch
    uint32_t include_count;
    LIST(Condition) conditions;

    LIST(Replay) replays;
    LIST(MacroArgument) arguments; // of the uses that are being read or substituted
    Token pending;                 // read ahead and put back
    bool has_pending;
    uint8_t inherited_flags; // the spacing of a macro's name, for the first token that replaces it
    TokenBuffer *free_buffers;
    Text pasted; // scratch
    uint32_t argument_depth;
    uint32_t expansion_work, final_token_count;
    uint32_t use_count, held_tokens; // of macros; the sum of each buffer's `most_held`
    SourceLocation latest_use;       // of a macro that needs buffers
    uint32_t counter;
    uint32_t uses_of_place; // of __LINE__, __FILE__ and __COUNTER__
    Map known_arguments;    // while no macro changes
    size_t known_bytes;     // that those have taken so far
    bool in_directive;

    bool keeps_pragmas;
    const char *declared_stage; // the word in #pragma shader_stage, or NULL
    SourceLocation stage_pragma;
    uint8_t matrix_order; // TOKEN_ROW_MAJOR, TOKEN_COLUMN_MAJOR or zero
    const WarningRule *warning_rules;
    uint32_t warning_rule_count;
    LIST(const WarningRule *) saved_warning_rules;
    Map saved_macros; // by the id of the name
} Preprocessor;

// ---- preprocessor.c

Preprocessor *start_preprocessor(Context *context, const FileReader *reader);
// Fills the array with finished tokens, and returns how many. It stops early only after a TOKEN_END.
uint32_t preprocess_run(Preprocessor *preprocessor, Token tokens[RUN_LENGTH]);
Token token_from_lexeme(Context *context, const char *text, Lexeme lexeme, SourceLocation location);
Token read_unexpanded(Preprocessor *preprocessor);
Token read_expanded(Preprocessor *preprocessor);

void put_back(Preprocessor *preprocessor, Token token);
TokenBuffer *take_buffer(Preprocessor *preprocessor);
void release_buffer(Preprocessor *preprocessor, TokenBuffer *buffer);

static inline Token take_from_replay(Replay *replay) {
    Token token = *replay->next++;
    token.location += replay->location_shift;
    if (token.kind == TOKEN_IDENTIFIER && token.word->macro != NULL && token.word->macro->is_expanding)
        token.flags |= TOKEN_NEVER_EXPANDS;
    return token;
}

// NULL unless the next token comes from it.
static inline Replay *current_replay(const Preprocessor *preprocessor) {
    return preprocessor->has_pending || preprocessor->replays.count == 0 ? NULL : &LIST_LAST(preprocessor->replays);
}

static inline bool ends_input(Token token) {
    return token.kind == TOKEN_END || token.kind == TOKEN_END_OF_DIRECTIVE;
}

static inline bool is_optional_text(const Macro *macro, Token token) {
    return macro->is_variadic && token.kind == TOKEN_IDENTIFIER && name_is(token.word->name, "__VA_OPT__");
}

// ---- expansion.c

// Returns true if the name was consumed. Otherwise the token stands, though a built-in macro may have replaced it.
bool expand_macro(Preprocessor *preprocessor, Token *name);
// Counts against LIMIT_TOKENS what is parsed, printed or evaluated in an #if.
void count_final_tokens(Preprocessor *preprocessor, uint32_t count, SourceLocation location);
// Counts work against LIMIT_MACRO_TOKENS.
void charge_expansion(Preprocessor *preprocessor, size_t tokens, SourceLocation location);
// As source_add_expansion, with a fatal error in place of zero.
SourceLocation add_expansion(Preprocessor *preprocessor, const char *macro_name, SourceLocation definition,
                             uint32_t size, SourceLocation use);

// ---- known_arguments.c

// The preprocessor's counts, before an argument is expanded.
typedef struct Tally {
    uint32_t work, uses, uses_of_place, reports;
} Tally;

Tally take_tally(const Preprocessor *preprocessor);
// Keeps what an argument has come to, if that took long and must come out the same again.
void remember_argument(Preprocessor *preprocessor, TokenRange written, TokenRange expanded, Tally before);
// The number of tokens that it comes to is stored in `count`. NULL if it must be expanded.
const struct KnownArgument *find_known_argument(const Preprocessor *preprocessor, TokenRange written, uint32_t *count);
void repeat_argument(Preprocessor *preprocessor, const struct KnownArgument *known, TokenRange written,
                     Token *expanded);

// ---- directives.c

void run_directive(Preprocessor *preprocessor);
// Reads the rest of a directive's line without expanding it.
void read_line(Preprocessor *preprocessor, TokenList *tokens);
void skip_line(Preprocessor *preprocessor);
// Like skip_line, with a warning if anything is left.
void expect_end_of_line(Preprocessor *preprocessor, const char *directive);
// NULL, after an error, if the next token is no identifier.
Word *read_macro_name(Preprocessor *preprocessor, SourceLocation *location);
void append_tokens(Text *text, const Token *tokens, uint32_t count);
// Makes the current warning rules hold from the current place on.
void mark_warning_rules(Preprocessor *preprocessor);

// ---- macros.c

void run_define(Preprocessor *preprocessor);
// NULL undefines it.
void set_macro(Preprocessor *preprocessor, Word *word, Macro *macro);
void define_builtin_macros(Preprocessor *preprocessor);
// -D and -U as the text of a file, and its path.
#define COMMAND_LINE_PATH "<command line>"
FileContents command_line_macros(Preprocessor *preprocessor);

// ---- conditions.c

void run_conditional(Preprocessor *preprocessor, Token directive);
void report_open_conditions(Preprocessor *preprocessor);

// ---- condition_values.c

// Reads and evaluates the rest of an #if or #elif line. `negated_macro` is X if that is `!defined(X)`.
bool evaluate_condition(Preprocessor *preprocessor, const Word **negated_macro);

// ---- includes.c

void open_main_file(Preprocessor *preprocessor);
void run_include(Preprocessor *preprocessor, Token directive);
// Reads the operand of __has_include.
bool has_include(Preprocessor *preprocessor);
// Returns false at the end of the main file.
bool leave_file(Preprocessor *preprocessor);

// ---- builtin_headers.c

bool read_builtin_header(const char *path, bool is_file, FileContents *contents);
// tex2D and its kin.
FileContents direct3d9_prelude(void);

// ---- pragmas.c

void run_pragma_directive(Preprocessor *preprocessor, Token directive);
void run_pragma_operator(Preprocessor *preprocessor, Token name);
