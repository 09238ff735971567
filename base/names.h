// Interned identifiers: within one compilation, equal spellings are one pointer.
#pragma once

#include <stdbool.h>
#include <string.h>

#include "base/map.h"

typedef struct Name {
    const char *text; // terminated
    uint32_t length;
    uint32_t hash;
    uint32_t id;       // dense from 1, in order of first appearance
    struct Word *word; // what the preprocessor and the parser know of this spelling, or NULL
} Name;

typedef struct NameTable {
    Name **slots;
    uint32_t count, capacity;
} NameTable;

const Name *names_intern(NameTable *table, Arena *arena, const char *text, size_t length);
// NULL if the spelling has not been interned.
const Name *names_find(const NameTable *table, const char *text, size_t length);
uint32_t hash_text(const char *text, size_t length);
// For a caller that has the spelling's hash_text already.
Name *names_intern_hashed(NameTable *table, Arena *arena, const char *text, size_t length, uint32_t hash);

enum { SHORT_TEXT = 16 };

static inline uint64_t load_eight_bytes(const void *bytes) {
    uint64_t value = 0;
    memcpy(&value, bytes, sizeof value);
    return value;
}

// Equals hash_text. Where SHORT_TEXT bytes can be read, masks take the place of branches on the length.
static inline uint32_t hash_padded_text(const char *text, size_t length) {
    static const int8_t masks[2 * SHORT_TEXT] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    if (length > SHORT_TEXT)
        return hash_text(text, length);
    uint64_t first = load_eight_bytes(text) & load_eight_bytes(masks + SHORT_TEXT - length);
    uint64_t second = load_eight_bytes(text + 8) & load_eight_bytes(masks + SHORT_TEXT + 8 - length);
    return (uint32_t)hash_combine(hash_combine(0, first), second ^ second >> 29);
}

static inline bool name_is(const Name *name, const char *text) {
    return name != NULL && strcmp(name->text, text) == 0;
}

// ASCII only, so that no result depends on the locale.
static inline char to_lower_case(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

bool equal_ignoring_case(const char *left, const char *right);
