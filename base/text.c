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
