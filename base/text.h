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
