// Bytes to lexemes. Scanning depends on no macro, option or compilation, so its results can be shared.
#pragma once

#include "parse/parse.h"
#include "parse/token.h"

typedef struct Lexeme {
    uint32_t offset, length;
    uint32_t hash; // of the text, if the kind has a word
    TokenKind kind : 8;
    uint8_t flags;
} Lexeme;

typedef struct Scanner {
    const char *start, *next, *end;
    bool starts_line, in_directive;
} Scanner;

FileContents without_byte_order_mark(FileContents contents);
Scanner scanner_for_file(FileContents contents);
// For text from within a line, in which `#` starts no directive.
Scanner scanner_for_fragment(const char *text, size_t length);

Lexeme scan(Scanner *scanner);
// From the start of a line, passes over everything before the next TOKEN_DIRECTIVE, TOKEN_OPEN_COMMENT or TOKEN_END.
void skip_to_directive(Scanner *scanner);
// Passes over a directive's remaining lexemes, its TOKEN_END_OF_DIRECTIVE included.
void skip_rest_of_directive(Scanner *scanner);
// Copies a lexeme's text without its line splices, and returns the new length.
size_t remove_splices(const char *text, size_t length, char *output);

static inline bool is_digit(char character) {
    return character >= '0' && character <= '9';
}
