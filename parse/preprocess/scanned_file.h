// A file that was scanned ahead of time. Its lexemes number their spellings, so that a compilation looks each up once.
#pragma once

#include "parse/parse.h"
#include "parse/token.h"

typedef struct StoredLexeme {
    uint32_t offset;
    TokenKind kind : 8;
    uint32_t flags : 3;
    uint32_t spelling : 21; // from 1, if the kind has a word; LARGEST_SCANNED_FILE leaves no room for more
} StoredLexeme;

struct ScannedFile {
    uint32_t lexeme_count, spelling_count;
    StoredLexeme lexemes[]; // the last is TOKEN_END; after it come the spellings' lengths
};

// A place in a scanned file.
typedef struct StoredCursor {
    const StoredLexeme *next;
    const uint32_t *lengths; // this and `words` by spelling
    Word **words;            // NULL until they are first read
} StoredCursor;

StoredCursor start_stored_cursor(Arena *arena, const ScannedFile *file);
// As their namesakes in scanner.h do.
void skip_stored_to_directive(StoredCursor *cursor);
void skip_stored_rest_of_directive(StoredCursor *cursor);
