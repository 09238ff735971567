// Appending to a string that doubles as it grows.
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

// Makes room for `length` more bytes and a terminator.
static void reserve(Text *text, size_t length) {
    if (text->length + length < text->capacity)
        return;
    size_t capacity = (text->length + length) * 2 + FIRST_CAPACITY;
    char *data = arena_allocate(text->arena, capacity);
    if (text->length > 0)
        memcpy(data, text->data, text->length);
    text->data = data;
    text->capacity = capacity;
}

void text_append_bytes(Text *text, const char *bytes, size_t length) {
    reserve(text, length);
    if (length > 0)
        memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void text_append(Text *text, const char *string) {
    text_append_bytes(text, string, strlen(string));
}

void text_format(Text *text, const char *format, ...) {
    for (size_t length = 0;;) {
        reserve(text, length);
        va_list arguments;
        va_start(arguments, format);
        int written = vsnprintf(text->data + text->length, text->capacity - text->length, format, arguments);
        va_end(arguments);
        length = written > 0 ? (size_t)written : 0;
        if (text->length + length < text->capacity) {
            text->length += length;
            return;
        }
    }
}

void text_append_decimal(Text *text, const char *printed) {
    size_t whole_length = strspn(printed, "+-0123456789einfa");
    text_append_bytes(text, printed, whole_length);
    if (printed[whole_length] != '\0')
        text_format(text, ".%s", printed + whole_length + strcspn(printed + whole_length, "0123456789"));
}

const char *text_string(const Text *text) {
    return text->length > 0 ? text->data : "";
}

size_t utf8_sequence_length(const unsigned char *text) {
    if (text[0] < 0xC2 || text[0] > 0xF4)
        return 0;
    unsigned char lowest = text[0] == 0xE0 ? 0xA0 : text[0] == 0xF0 ? 0x90 : 0x80;
    unsigned char highest = text[0] == 0xED ? 0x9F : text[0] == 0xF4 ? 0x8F : 0xBF;
    if (text[1] < lowest || text[1] > highest)
        return 0;
    size_t length = text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
    for (size_t i = 2; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
    }
    return length;
}

const char *as_utf8(Arena *arena, const char *string) {
    Text converted = {.arena = arena};
    const char *pending = string;
    for (const char *next = string; *next != '\0'; next++) {
        unsigned char byte = (unsigned char)*next;
        size_t length = byte < 0x80 ? 1 : utf8_sequence_length((const unsigned char *)next);
        if (length > 0) {
            next += length - 1;
            continue;
        }
        text_append_bytes(&converted, pending, (size_t)(next - pending));
        text_append_bytes(&converted, (char[]){(char)(0xC0 | byte >> 6), (char)(0x80 | (byte & 0x3F))}, 2);
        pending = next + 1;
    }
    if (pending == string)
        return string;
    text_append(&converted, pending);
    return text_string(&converted);
}
