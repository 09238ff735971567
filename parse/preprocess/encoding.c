// Turns a file as it was saved into what the scanner reads. Only a byte order mark tells an encoding: none is guessed.
#include "parse/parse.h"

enum { HIGH_SURROGATE = 0xD800, LOW_SURROGATE = 0xDC00, SURROGATE_MASK = 0xFC00 };

// UTF-32's mark starts as that of little-endian UTF-16 does.
static bool is_utf16(FileContents contents) {
    if (contents.size < 2 || contents.size % 2 != 0 || (contents.size >= 4 && !memcmp(contents.bytes + 2, "\0", 2)))
        return false;
    return memcmp(contents.bytes, "\xFF\xFE", 2) == 0 || memcmp(contents.bytes, "\xFE\xFF", 2) == 0;
}

// Zero past the end.
static uint32_t unit_at(FileContents contents, size_t offset) {
    const unsigned char *bytes = (const unsigned char *)contents.bytes;
    size_t high = bytes[0] == 0xFF;
    return offset < contents.size ? (uint32_t)bytes[offset + high] << 8 | bytes[offset + 1 - high] : 0;
}

static char *put_utf8(char *next, uint32_t code) {
    static const uint8_t leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *next++ = (char)(leads[following] | code >> 6 * following);
    while (following-- > 0)
        *next++ = (char)(0x80 | (code >> 6 * following & 0x3F));
    return next;
}

static FileContents from_utf16(Arena *arena, FileContents contents) {
    char *text = arena_allocate(arena, contents.size / 2 * 3 + 1), *next = text;
    for (size_t offset = 2; offset < contents.size; offset += 2) {
        uint32_t code = unit_at(contents, offset), second = unit_at(contents, offset + 2);
        if ((code & SURROGATE_MASK) == HIGH_SURROGATE && (second & SURROGATE_MASK) == LOW_SURROGATE) {
            code = 0x10000 + ((code - HIGH_SURROGATE) << 10) + (second - LOW_SURROGATE);
            offset += 2;
        }
        next = put_utf8(next, code);
    }
    contents.bytes = text;
    contents.size = (size_t)(next - text);
    return contents;
}

// CRs beside an LF are part of its line break. There are two in a file whose line breaks were converted twice.
static FileContents without_lone_returns(Arena *arena, FileContents contents) {
    const char *start = contents.bytes, *end = start + contents.size;
    char *copy = NULL;
    for (const char *next = start; next < end && (next = memchr(next, '\r', (size_t)(end - next))) != NULL;) {
        const char *first = next;
        while (next < end && *next == '\r')
            next++;
        if ((next < end && *next == '\n') || (first > start && first[-1] == '\n'))
            continue;
        if (copy == NULL)
            contents.bytes = copy = arena_copy_text(arena, start, contents.size);
        memset(copy + (first - start), '\n', (size_t)(next - first));
    }
    return contents;
}

FileContents decode_text(Arena *arena, FileContents contents) {
    if (contents.size == 0)
        return contents;
    return without_lone_returns(arena, is_utf16(contents) ? from_utf16(arena, contents) : contents);
}
