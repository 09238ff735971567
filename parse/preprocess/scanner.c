// Finds where tokens start and end. The text has no terminator, and a backslash may splice lines at any place.
#include "parse/preprocess/scanner.h"

// One letter for each ASCII code. Within a line of skipped text, only the notable characters matter.
enum { CLASS_WORD = 'w', CLASS_SPACE = 's', CLASS_NOTABLE = '!' };
static const char classes[256] = "s........s!sss............s....."
                                 "s.!.w..!.......!wwwwwwwwww......"
                                 ".wwwwwwwwwwwwwwwwwwwwwwwwww.!..w"
                                 ".wwwwwwwwwwwwwwwwwwwwwwwwww.....";

static const uint8_t single_punctuators[256] = {
    ['('] = TOKEN_LEFT_PARENTHESIS,
    [')'] = TOKEN_RIGHT_PARENTHESIS,
    ['['] = TOKEN_LEFT_BRACKET,
    [']'] = TOKEN_RIGHT_BRACKET,
    ['{'] = TOKEN_LEFT_BRACE,
    ['}'] = TOKEN_RIGHT_BRACE,
    [','] = TOKEN_COMMA,
    [';'] = TOKEN_SEMICOLON,
    ['?'] = TOKEN_QUESTION,
    [':'] = TOKEN_COLON,
    ['.'] = TOKEN_DOT,
    ['#'] = TOKEN_HASH,
    ['~'] = TOKEN_TILDE,
    ['!'] = TOKEN_NOT,
    ['='] = TOKEN_ASSIGN,
    ['+'] = TOKEN_PLUS,
    ['-'] = TOKEN_MINUS,
    ['*'] = TOKEN_STAR,
    ['/'] = TOKEN_SLASH,
    ['%'] = TOKEN_PERCENT,
    ['&'] = TOKEN_AMPERSAND,
    ['|'] = TOKEN_BAR,
    ['^'] = TOKEN_CARET,
    ['<'] = TOKEN_LESS,
    ['>'] = TOKEN_GREATER,
};

// What a punctuator becomes when `=` follows it, or its own character again.
static const struct {
    uint8_t with_equals, doubled;
} longer_punctuators[TOKEN_NUMBER] = {
    [TOKEN_COLON] = {0, TOKEN_SCOPE},
    [TOKEN_HASH] = {0, TOKEN_PASTE},
    [TOKEN_NOT] = {TOKEN_NOT_EQUAL, 0},
    [TOKEN_ASSIGN] = {TOKEN_EQUAL, 0},
    [TOKEN_PLUS] = {TOKEN_PLUS_ASSIGN, TOKEN_INCREMENT},
    [TOKEN_MINUS] = {TOKEN_MINUS_ASSIGN, TOKEN_DECREMENT},
    [TOKEN_STAR] = {TOKEN_STAR_ASSIGN, 0},
    [TOKEN_SLASH] = {TOKEN_SLASH_ASSIGN, 0},
    [TOKEN_PERCENT] = {TOKEN_PERCENT_ASSIGN, 0},
    [TOKEN_AMPERSAND] = {TOKEN_AMPERSAND_ASSIGN, TOKEN_AND},
    [TOKEN_BAR] = {TOKEN_BAR_ASSIGN, TOKEN_OR},
    [TOKEN_CARET] = {TOKEN_CARET_ASSIGN, 0},
    [TOKEN_LESS] = {TOKEN_LESS_EQUAL, TOKEN_SHIFT_LEFT},
    [TOKEN_GREATER] = {TOKEN_GREATER_EQUAL, TOKEN_SHIFT_RIGHT},
    [TOKEN_SHIFT_LEFT] = {TOKEN_SHIFT_LEFT_ASSIGN, 0},
    [TOKEN_SHIFT_RIGHT] = {TOKEN_SHIFT_RIGHT_ASSIGN, 0},
};

static inline char class_of(char character) {
    return classes[(unsigned char)character];
}

static inline char character_at(const char *place, const char *end) {
    return (char)(place < end ? *place : '\0');
}

// Runs are short: a version with SSE2 measured slower than this loop.
static inline const char *skip_class(const char *place, const char *end, char class) {
    while (place < end && class_of(*place) == class)
        place++;
    return place;
}

// ---- Splices and comments

// Like clang, this allows blanks between the backslash and the line break.
static const char *skip_splices_slowly(const char *place, const char *end) {
    while (character_at(place, end) == '\\') {
        const char *after = place + 1;
        while (after < end && class_of(*after) == CLASS_SPACE)
            after++;
        if (character_at(after, end) != '\n')
            break;
        place = after + 1;
    }
    return place;
}

static inline const char *skip_splices(const char *place, const char *end) {
    return character_at(place, end) == '\\' ? skip_splices_slowly(place, end) : place;
}

static inline char next_character(const char *place, const char *end) {
    return character_at(skip_splices(place, end), end);
}

size_t remove_splices(const char *text, size_t length, char *output) {
    const char *end = text + length;
    size_t count = 0;
    for (const char *place = skip_splices(text, end); place < end; place = skip_splices(place + 1, end))
        output[count++] = *place;
    return count;
}

// In Shift-JIS, GBK and Big5, a character's second byte can be that of a backslash. A character of UTF-8 is whole
// without it.
static bool ends_two_byte_character(const char *start, const char *backslash) {
    const char *first = backslash;
    while (first > start && ((unsigned char)first[-1] & 0xC0) == 0x80)
        first--;
    int lead = first > start ? (unsigned char)first[-1] : 0;
    bool follows_utf8 = lead >= 0xC2 && backslash - first == 1 + (lead >= 0xE0) + (lead >= 0xF0);
    return backslash > start && (unsigned char)backslash[-1] >= 0x80 && !follows_utf8;
}

// Returns the line break that ends the comment.
static const char *skip_line_comment(const char *place, const char *end) {
    for (;;) {
        const char *line_break = memchr(place, '\n', (size_t)(end - place));
        if (line_break == NULL)
            return end;
        const char *last = line_break;
        while (last > place && class_of(last[-1]) == CLASS_SPACE)
            last--;
        if (last == place || last[-1] != '\\' || ends_two_byte_character(place, last - 1))
            return line_break;
        place = line_break + 1;
    }
}

static const char *skip_block_comment(const char *place, const char *end) {
    while ((place = memchr(place, '*', (size_t)(end - place))) != NULL) {
        while (character_at(place, end) == '*')
            place++;
        place = skip_splices(place, end);
        if (character_at(place, end) == '/')
            return place + 1;
    }
    return NULL;
}

// Returns the slash itself if no comment starts there, and NULL if the comment never ends.
static const char *skip_comment(const char *slash, const char *end) {
    const char *second = skip_splices(slash + 1, end);
    switch (character_at(second, end)) {
    case '/': return skip_line_comment(second + 1, end);
    case '*': return skip_block_comment(second + 1, end);
    default: return slash;
    }
}

// ---- Tokens

// Returns the closing quote, or else the end of the line.
static const char *find_closing_quote(const char *opening, const char *end) {
    bool is_escaped = false;
    const char *place = skip_splices(opening + 1, end);
    for (; place < end && *place != '\n'; place = skip_splices(place + 1, end)) {
        if (*place == *opening && !is_escaped)
            break;
        is_escaped = *place == '\\' && !is_escaped;
    }
    return place;
}

// C11's letters in the Basic Multilingual Plane, as under DXC, but for those that are invisible or look like
// punctuation.
static const struct {
    uint16_t first, last;
} wide_letters[] = {
    {0xA8, 0xA8},     {0xAA, 0xAA},     {0xAF, 0xAF},     {0xB2, 0xB5},     {0xB7, 0xBA},     {0xBC, 0xBE},
    {0xC0, 0xD6},     {0xD8, 0xF6},     {0xF8, 0x167F},   {0x1681, 0x180D}, {0x180F, 0x1FFF}, {0x203F, 0x2040},
    {0x2054, 0x2054}, {0x2070, 0x218F}, {0x2460, 0x24FF}, {0x2776, 0x2793}, {0x2C00, 0x2DFF}, {0x2E80, 0x2FFF},
    {0x3004, 0x3007}, {0x3021, 0x302F}, {0x3031, 0xD7FF}, {0xF900, 0xFD3D}, {0xFD40, 0xFDCF}, {0xFDF0, 0xFE44},
    {0xFE47, 0xFEFE}, {0xFF10, 0xFF19}, {0xFF21, 0xFF3A}, {0xFF41, 0xFF5A}, {0xFF66, 0xFFDC},
};

// In bytes of UTF-8. Zero if no letter outside ASCII stands here.
static size_t wide_letter_length(const char *place, const char *end) {
    uint32_t code = (unsigned char)character_at(place, end);
    size_t length = code >= 0xE0 ? 3 : 2;
    if (code < 0xC2 || code >= 0xF0 || (size_t)(end - place) < length)
        return 0;
    code &= 0x1F;
    for (size_t index = 1; index < length; index++) {
        if (((unsigned char)place[index] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | ((unsigned char)place[index] & 0x3F);
    }
    for (size_t index = 0; index < COUNT_OF(wide_letters); index++) {
        if (code >= wide_letters[index].first && code <= wide_letters[index].last)
            return length == 2 || code >= 0x800 ? length : 0;
    }
    return 0;
}

static inline const char *scan_identifier(const char *place, const char *end, Lexeme *lexeme) {
    lexeme->kind = TOKEN_IDENTIFIER;
    for (;;) {
        place = skip_class(place, end, CLASS_WORD);
        char next = character_at(place, end);
        if (next != '\\' && (unsigned char)next < 0x80)
            return place;
        const char *resumed = skip_splices(place, end);
        size_t wide_length = wide_letter_length(resumed, end);
        if (wide_length == 0 && class_of(character_at(resumed, end)) != CLASS_WORD)
            return place;
        lexeme->flags |= resumed != place ? TOKEN_HAS_SPLICE : 0;
        place = resumed + wide_length;
    }
}

// C's preprocessing number, except that a swizzle ends it (1.xxx, 0.5.rr) and that 1.#INF is one.
static const char *scan_number(const char *place, const char *end, Lexeme *lexeme) {
    lexeme->kind = TOKEN_NUMBER;
    bool has_point = *place == '.';
    for (char previous = *place++;;) {
        const char *next = skip_splices(place, end);
        char character = character_at(next, end);
        if (character == '.') {
            char following = next_character(next + 1, end);
            if (has_point || following == 'x' || following == 'r')
                return place;
            has_point = true;
        } else if (character == '+' || character == '-') {
            if (to_lower_case(previous) != 'e' && to_lower_case(previous) != 'p')
                return place;
        } else if (character == '#') {
            if (previous != '.' || next_character(next + 1, end) != 'I')
                return place;
        } else if (class_of(character) != CLASS_WORD) {
            return place;
        }
        lexeme->flags |= next != place ? TOKEN_HAS_SPLICE : 0;
        previous = character;
        place = next + 1;
    }
}

static const char *scan_quoted(const char *opening, const char *end, Lexeme *lexeme) {
    const char *place = find_closing_quote(opening, end);
    lexeme->kind = TOKEN_STRAY;
    if (character_at(place, end) == *opening) {
        lexeme->kind = *opening == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
        place++;
    }
    lexeme->flags |= memchr(opening, '\n', (size_t)(place - opening)) != NULL ? TOKEN_HAS_SPLICE : 0;
    return place;
}

// A character outside ASCII is kept whole, so that a message can name it.
static const char *scan_stray(const char *place, const char *end, Lexeme *lexeme) {
    lexeme->kind = TOKEN_STRAY;
    bool leads = (unsigned char)*place++ >= 0xC0;
    while (leads && ((unsigned char)character_at(place, end) & 0xC0) == 0x80)
        place++;
    return place;
}

static const char *scan_dot(const char *place, const char *end, Lexeme *lexeme) {
    const char *second = skip_splices(place + 1, end);
    if (is_digit(character_at(second, end)))
        return scan_number(place, end, lexeme);
    bool is_ellipsis = character_at(second, end) == '.' && next_character(second + 1, end) == '.';
    lexeme->kind = is_ellipsis ? TOKEN_ELLIPSIS : TOKEN_DOT;
    return is_ellipsis ? skip_splices(second + 1, end) + 1 : place + 1;
}

static inline const char *scan_punctuator(const char *place, const char *end, Lexeme *lexeme) {
    char first = *place++;
    TokenKind kind = single_punctuators[(unsigned char)first];
    while (longer_punctuators[kind].with_equals != 0 || longer_punctuators[kind].doubled != 0) {
        const char *next = skip_splices(place, end);
        char character = character_at(next, end);
        TokenKind longer = TOKEN_END;
        if (character == '=')
            longer = longer_punctuators[kind].with_equals;
        else if (character == first)
            longer = longer_punctuators[kind].doubled;
        else if (character == '>' && kind == TOKEN_MINUS)
            longer = TOKEN_ARROW;
        if (longer == TOKEN_END)
            break;
        kind = longer;
        place = next + 1;
    }
    lexeme->kind = kind;
    return place;
}

static inline const char *scan_token(const char *place, const char *end, Lexeme *lexeme) {
    if (class_of(*place) == CLASS_WORD)
        return is_digit(*place) ? scan_number(place, end, lexeme) : scan_identifier(place, end, lexeme);
    if (*place == '.')
        return scan_dot(place, end, lexeme);
    if (single_punctuators[(unsigned char)*place] != 0)
        return scan_punctuator(place, end, lexeme);
    if (*place == '"' || *place == '\'')
        return scan_quoted(place, end, lexeme);
    return wide_letter_length(place, end) > 0 ? scan_identifier(place, end, lexeme) : scan_stray(place, end, lexeme);
}

// Stops at a token, at the end of a directive or at a comment that never ends, and marks the last in the lexeme.
static inline __attribute__((always_inline)) const char *skip_space(Scanner *scanner, Lexeme *lexeme) {
    const char *end = scanner->end;
    const char *place = scanner->next;
    for (;;) {
        const char *blanks = place;
        place = skip_class(place, end, CLASS_SPACE);
        lexeme->flags |= place != blanks ? TOKEN_AFTER_SPACE : 0;
        if (place == end || class_of(*place) != CLASS_NOTABLE)
            return place;
        const char *after = place + 1;
        if (*place == '\n' && !scanner->in_directive)
            scanner->starts_line = true;
        else
            after = *place == '/' ? skip_comment(place, end) : skip_splices(place, end);
        if (after == NULL)
            lexeme->kind = TOKEN_OPEN_COMMENT;
        if (after == NULL || after == place)
            return place;
        lexeme->flags |= *place != '\\' ? TOKEN_AFTER_SPACE : 0;
        place = after;
    }
}

Lexeme scan(Scanner *scanner) {
    Lexeme lexeme = {.kind = TOKEN_END};
    const char *start = skip_space(scanner, &lexeme);
    const char *end = scanner->end;
    lexeme.offset = (uint32_t)(start - scanner->start);
    if (start == end || *start == '\n' || lexeme.kind == TOKEN_OPEN_COMMENT) {
        scanner->next = scanner->in_directive ? start : end;
        if (scanner->in_directive)
            lexeme.kind = TOKEN_END_OF_DIRECTIVE;
        scanner->in_directive = false;
        return lexeme;
    }

    scanner->next = scan_token(start, end, &lexeme);
    lexeme.length = (uint32_t)(scanner->next - start);
    if (kind_has_word(lexeme.kind))
        lexeme.hash =
            end - start >= SHORT_TEXT ? hash_padded_text(start, lexeme.length) : hash_text(start, lexeme.length);
    if (scanner->starts_line) {
        scanner->starts_line = false;
        lexeme.flags |= TOKEN_STARTS_LINE;
        if (lexeme.kind == TOKEN_HASH) {
            lexeme.kind = TOKEN_DIRECTIVE;
            scanner->in_directive = true;
        }
    }
    return lexeme;
}

// ---- Inactive text

// Returns the line break, or a comment that never ends.
static const char *skip_rest_of_line(const char *place, const char *end) {
    for (;;) {
        while (place < end && class_of(*place) != CLASS_NOTABLE)
            place++;
        if (place == end || *place == '\n')
            return place;
        const char *after = NULL;
        if (*place == '/')
            after = skip_comment(place, end);
        else if (*place == '\\')
            after = skip_splices(place, end);
        else
            after = scan_quoted(place, end, &(Lexeme){0});
        if (after == NULL)
            return place;
        place = after == place ? place + 1 : after;
    }
}

void skip_rest_of_directive(Scanner *scanner) {
    scanner->next = skip_rest_of_line(scanner->next, scanner->end);
    scanner->in_directive = false;
}

void skip_to_directive(Scanner *scanner) {
    for (;;) {
        Lexeme lexeme = {.kind = TOKEN_END};
        const char *first = skip_space(scanner, &lexeme);
        scanner->next = first;
        if (first == scanner->end || lexeme.kind == TOKEN_OPEN_COMMENT ||
            (*first == '#' && next_character(first + 1, scanner->end) != '#'))
            return;
        scanner->next = skip_rest_of_line(first, scanner->end);
    }
}

// ---- Starting

FileContents without_byte_order_mark(FileContents contents) {
    static const char mark[] = "\xEF\xBB\xBF";
    if (contents.size == 0) {
        contents.bytes = "";
    } else if (contents.size >= strlen(mark) && memcmp(contents.bytes, mark, strlen(mark)) == 0) {
        contents.bytes += strlen(mark);
        contents.size -= strlen(mark);
    }
    return contents;
}

Scanner scanner_for_fragment(const char *text, size_t length) {
    return (Scanner){.start = text, .next = text, .end = text + length};
}

Scanner scanner_for_file(FileContents contents) {
    contents = without_byte_order_mark(contents);
    Scanner scanner = scanner_for_fragment(contents.bytes, contents.size);
    scanner.starts_line = true;
    return scanner;
}
