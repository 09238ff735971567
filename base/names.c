// The table of interned names, and the comparison of spellings.
#include "base/names.h"

enum { FIRST_CAPACITY = 1024 };

uint32_t hash_text(const char *text, size_t length) {
    if (length <= SHORT_TEXT) {
        char padded[SHORT_TEXT] = {0};
        if (length > 0)
            memcpy(padded, text, length);
        return hash_padded_text(padded, length);
    }
    // Four chains keep the multiplier busy on a module's many bytes.
    uint64_t hash = length, second = 0, third = 0, fourth = 0;
    size_t offset = 0;
    for (; offset + 32 < length; offset += 32) {
        hash = hash_combine(hash, load_eight_bytes(text + offset));
        second = hash_combine(second, load_eight_bytes(text + offset + 8));
        third = hash_combine(third, load_eight_bytes(text + offset + 16));
        fourth = hash_combine(fourth, load_eight_bytes(text + offset + 24));
    }
    if (offset > 0)
        hash = hash_combine(hash_combine(hash_combine(hash_combine(hash, 0), second), third), fourth);
    for (; offset + 8 < length; offset += 8)
        hash = hash_combine(hash, load_eight_bytes(text + offset));
    return (uint32_t)hash_combine(hash_combine(hash, load_eight_bytes(text + length - 8)), 0);
}

static void grow(NameTable *table, Arena *arena) {
    uint32_t capacity = table->capacity > 0 ? table->capacity * 4 : FIRST_CAPACITY;
    Name **slots = ARENA_ARRAY(arena, Name *, capacity);
    for (uint32_t old = 0; old < table->capacity; old++) {
        if (table->slots[old] == NULL)
            continue;
        uint32_t index = table->slots[old]->hash & (capacity - 1);
        while (slots[index] != NULL)
            index = (index + 1) & (capacity - 1);
        slots[index] = table->slots[old];
    }
    table->slots = slots;
    table->capacity = capacity;
}

// The slot that holds the spelling, or else the empty one where it belongs.
static inline Name **probe(const NameTable *table, const char *text, size_t length, uint32_t hash) {
    uint32_t mask = table->capacity - 1;
    for (uint32_t index = hash & mask;; index = (index + 1) & mask) {
        const Name *name = table->slots[index];
        if (name == NULL || (name->hash == hash && name->length == length && memcmp(name->text, text, length) == 0))
            return &table->slots[index];
    }
}

const Name *names_find(const NameTable *table, const char *text, size_t length) {
    return table->count > 0 ? *probe(table, text, length, hash_text(text, length)) : NULL;
}

Name *names_intern_hashed(NameTable *table, Arena *arena, const char *text, size_t length, uint32_t hash) {
    if (table->count >= table->capacity / 2)
        grow(table, arena);
    Name **slot = probe(table, text, length, hash);
    if (*slot != NULL)
        return *slot;
    Name *name = arena_allocate(arena, sizeof(Name) + length + 1); // one line of the cache holds both, as a rule
    name->text = length > 0 ? memcpy(name + 1, text, length) : (const char *)(name + 1);
    name->length = (uint32_t)length;
    name->hash = hash;
    name->id = ++table->count;
    *slot = name;
    return name;
}

const Name *names_intern(NameTable *table, Arena *arena, const char *text, size_t length) {
    return names_intern_hashed(table, arena, text, length, hash_text(text, length));
}

bool equal_ignoring_case(const char *left, const char *right) {
    for (; to_lower_case(*left) == to_lower_case(*right); left++, right++) {
        if (*left == '\0')
            return true;
    }
    return false;
}
