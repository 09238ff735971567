// A string under construction. Start one with `Text text = {.arena = arena}`.
#pragma once

#include "base/arena.h"

typedef struct Text {
    Arena *arena;
    char *data;
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *string);
void text_append_bytes(Text *text, const char *bytes, size_t length);
__attribute__((format(printf, 2, 3))) void text_format(Text *text, const char *format, ...);
// A number from printf, with a point whatever the locale had it write.
void text_append_decimal(Text *text, const char *printed);
// Terminated, and never NULL.
const char *text_string(const Text *text);

// Zero if `text` does not start with a well-formed sequence of two or more bytes.
size_t utf8_sequence_length(const unsigned char *text);
// Bytes that are not UTF-8 are taken as Latin-1. A string without any is not copied.
const char *as_utf8(Arena *arena, const char *string);
