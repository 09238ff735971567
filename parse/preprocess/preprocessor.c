// The stream of tokens: from the token put back, else from the innermost expansion, else from the file.
#include "parse/preprocess/preprocessor.h"

static Word *word_without_splices(Context *context, const char *text, size_t length) {
    char *joined = arena_allocate(context->arena, length);
    return intern_word(context, joined, remove_splices(text, length, joined));
}

static inline Token make_token(Context *context, const char *text, Lexeme lexeme, SourceLocation location) {
    Token token = {.kind = lexeme.kind, .flags = lexeme.flags, .location = location};
    if (lexeme.flags & TOKEN_HAS_SPLICE)
        token.word = word_without_splices(context, text + lexeme.offset, lexeme.length);
    else if (kind_has_word(lexeme.kind))
        token.word = intern_hashed_word(context, text + lexeme.offset, lexeme.length, lexeme.hash);
    return token;
}

Token token_from_lexeme(Context *context, const char *text, Lexeme lexeme, SourceLocation location) {
    return make_token(context, text, lexeme, location);
}

static Word *first_word_of(Context *context, const OpenFile *file, StoredLexeme lexeme) {
    const char *text = file->scanner.start + lexeme.offset;
    uint32_t length = file->stored.lengths[lexeme.spelling];
    return lexeme.flags & TOKEN_HAS_SPLICE ? word_without_splices(context, text, length)
                                           : intern_word(context, text, length);
}

static inline Token read_stored(Context *context, OpenFile *file) {
    StoredLexeme lexeme = *file->stored.next;
    file->stored.next += lexeme.kind != TOKEN_END;
    file->last_offset = lexeme.offset;
    Word **word = &file->stored.words[lexeme.spelling];
    if ((*word == NULL) & (lexeme.spelling != 0)) // one branch, which is seldom taken
        *word = first_word_of(context, file, lexeme);
    return (Token){.kind = lexeme.kind, .flags = lexeme.flags, .location = file->start + lexeme.offset, .word = *word};
}

static inline __attribute__((always_inline)) Token read_from_file(Preprocessor *preprocessor) {
    OpenFile *file = &preprocessor->file;
    file->token_count++;
    if (file->stored.next != NULL)
        return read_stored(preprocessor->context, file);
    Lexeme lexeme = scan(&file->scanner);
    file->last_offset = lexeme.offset;
    return make_token(preprocessor->context, file->scanner.start, lexeme, file->start + lexeme.offset);
}

TokenBuffer *take_buffer(Preprocessor *preprocessor) {
    TokenBuffer *buffer = preprocessor->free_buffers;
    if (buffer == NULL)
        return ARENA_NEW(preprocessor->arena, TokenBuffer);
    preprocessor->free_buffers = buffer->next_free;
    buffer->tokens.count = 0;
    return buffer;
}

void release_buffer(Preprocessor *preprocessor, TokenBuffer *buffer) {
    if (buffer == NULL)
        return;
    buffer->next_free = preprocessor->free_buffers;
    preprocessor->free_buffers = buffer;
}

void put_back(Preprocessor *preprocessor, Token token) {
    preprocessor->pending = token;
    preprocessor->has_pending = true;
}

Token read_unexpanded(Preprocessor *preprocessor) {
    if (preprocessor->has_pending) {
        preprocessor->has_pending = false;
        return preprocessor->pending;
    }
    // An expansion stays on the stack until something after its last token is asked for, so that token cannot restart
    // it.
    for (; preprocessor->replays.count > 0; preprocessor->replays.count--) {
        Replay *replay = &LIST_LAST(preprocessor->replays);
        if (replay->next != replay->end)
            return take_from_replay(replay);
        if (replay->macro == NULL)
            return (Token){.kind = TOKEN_END};
        replay->macro->is_expanding = false;
        release_buffer(preprocessor, replay->buffer);
    }
    return read_from_file(preprocessor);
}

static inline bool names_macro(Token token) {
    return token.kind == TOKEN_IDENTIFIER && token.word->macro != NULL && !(token.flags & TOKEN_NEVER_EXPANDS);
}

// Returns true if the token is consumed, and the next one is to be read in its place.
static bool consume_special_token(Preprocessor *preprocessor, Token *token) {
    switch (token->kind) {
    case TOKEN_IDENTIFIER: return expand_macro(preprocessor, token);
    case TOKEN_DIRECTIVE: run_directive(preprocessor); return true;
    case TOKEN_OPEN_COMMENT: report_fatal(preprocessor->context, token->location, "unterminated /* comment");
    case TOKEN_END: return preprocessor->replays.count == 0 && leave_file(preprocessor);
    default: return false;
    }
}

static inline bool is_special(Token token) {
    return kind_is_special(token.kind) || names_macro(token);
}

static Token expand_from(Preprocessor *preprocessor, Token token) {
    for (;;) {
        token.flags |= preprocessor->inherited_flags;
        preprocessor->inherited_flags = 0;
        if (!is_special(token) || !consume_special_token(preprocessor, &token))
            return token;
        token = read_unexpanded(preprocessor);
    }
}

Token read_expanded(Preprocessor *preprocessor) {
    return expand_from(preprocessor, read_unexpanded(preprocessor));
}

// Most of a file that was scanned ahead of time needs only copying. Stops before the first token that needs more.
static uint32_t copy_stored_tokens(Preprocessor *preprocessor, Token *tokens, uint32_t capacity) {
    OpenFile *file = &preprocessor->file;
    const StoredLexeme *lexemes = file->stored.next;
    Word *const *words = file->stored.words;
    SourceLocation start = file->start;
    uint8_t matrix_order = preprocessor->matrix_order;
    uint32_t count = 0;
    for (; count < capacity && !kind_is_special(lexemes[count].kind); count++) {
        StoredLexeme lexeme = lexemes[count];
        Word *word = words[lexeme.spelling];
        TokenKind kind = lexeme.kind;
        if (kind_has_word(kind)) {
            if (word == NULL || (kind == TOKEN_IDENTIFIER && word->macro != NULL))
                break;
            kind = word->is_reserved ? word->keyword : kind;
        }
        tokens[count] = (Token){kind, (uint8_t)(lexeme.flags | matrix_order), 0, start + lexeme.offset, word};
    }
    if (count > 0)
        file->last_offset = lexemes[count - 1].offset;
    file->token_count += count;
    file->stored.next += count;
    return count;
}

uint32_t preprocess_run(Preprocessor *preprocessor, Token tokens[RUN_LENGTH]) {
    uint32_t count = 0;
    do {
        bool is_from_file = preprocessor->replays.count == 0 && !preprocessor->has_pending;
        if (is_from_file && preprocessor->file.stored.next != NULL)
            count += copy_stored_tokens(preprocessor, tokens + count, RUN_LENGTH - count - 1);
        Token token = is_from_file ? read_from_file(preprocessor) : read_unexpanded(preprocessor);
        if (is_special(token))
            token = expand_from(preprocessor, token);
        if (token.kind == TOKEN_IDENTIFIER && token.word->is_reserved)
            token.kind = token.word->keyword;
        token.flags |= preprocessor->matrix_order;
        tokens[count++] = token;
    } while (count < RUN_LENGTH && tokens[count - 1].kind != TOKEN_END);
    count_final_tokens(preprocessor, count, tokens[count - 1].location);
    return count;
}

Preprocessor *start_preprocessor(Context *context, const FileReader *reader) {
    Preprocessor *preprocessor = ARENA_NEW(context->arena, Preprocessor);
    preprocessor->context = context;
    preprocessor->arena = context->arena;
    preprocessor->reader = reader;
    preprocessor->path = preprocessor->normalized_path = preprocessor->pasted = (Text){.arena = context->arena};
    define_language_words(context);
    define_builtin_macros(preprocessor);
    open_main_file(preprocessor);
    return preprocessor;
}
