// Scans a whole file into lexemes that compilations share, and skips over those.
#include "parse/preprocess/scanned_file.h"

#include "parse/preprocess/scanner.h"

const ScannedFile *scan_file(Arena *arena, FileContents contents, size_t *size) {
    Scanner scanner = scanner_for_file(decode_text(arena, contents));
    NameTable spellings = {0};
    LIST(StoredLexeme) lexemes = {0};
    LIST(uint32_t) lengths = {0};
    LIST_PUSH(arena, lengths, 0);
    do {
        Lexeme lexeme = scan(&scanner);
        uint32_t spelling = 0;
        if (kind_has_word(lexeme.kind))
            spelling =
                names_intern_hashed(&spellings, arena, scanner.start + lexeme.offset, lexeme.length, lexeme.hash)->id;
        if (spelling == lengths.count)
            LIST_PUSH(arena, lengths, lexeme.length);
        LIST_PUSH(arena, lexemes, (StoredLexeme){lexeme.offset, lexeme.kind, lexeme.flags, spelling});
    } while (LIST_LAST(lexemes).kind != TOKEN_END);

    *size = sizeof(ScannedFile) + lexemes.count * sizeof(StoredLexeme) + lengths.count * sizeof(uint32_t);
    ScannedFile *file = arena_allocate(arena, *size);
    *file = (ScannedFile){lexemes.count, lengths.count};
    memcpy(file->lexemes, lexemes.items, lexemes.count * sizeof(StoredLexeme));
    memcpy(file->lexemes + lexemes.count, lengths.items, lengths.count * sizeof(uint32_t));
    return file;
}

StoredCursor start_stored_cursor(Arena *arena, const ScannedFile *file) {
    return (StoredCursor){.next = file->lexemes,
                          .lengths = (const uint32_t *)(file->lexemes + file->lexeme_count),
                          .words = ARENA_ARRAY(arena, Word *, file->spelling_count)};
}

void skip_stored_to_directive(StoredCursor *cursor) {
    const StoredLexeme *next = cursor->next;
    while (!kind_is_special(next->kind) || next->kind == TOKEN_END_OF_DIRECTIVE)
        next++;
    cursor->next = next;
}

void skip_stored_rest_of_directive(StoredCursor *cursor) {
    while (cursor->next++->kind != TOKEN_END_OF_DIRECTIVE) {
    }
}
