// The table of interned names, and the comparison of spellings.
#include "base/names.h"

enum { FIRST_CAPACITY = 1024, LONGEST_SUGGESTION = 63 };

uint32_t hash_text(const char *text, size_t length) {
    if (length <= SHORT_TEXT) {
        char padded[SHORT_TEXT] = {0};
        if (length > 0)
            memcpy(padded, text, length);
        return hash_padded_text(padded, length);
    }
    uint64_t hash = length;
    for (size_t offset = 0; offset + 8 < length; offset += 8)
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
    Name *name = ARENA_NEW(arena, Name);
    name->text = arena_copy_text(arena, text, length);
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

static uint32_t smaller(uint32_t left, uint32_t right) {
    return left < right ? left : right;
}

// Counts in half edits: a change of letter case costs one; any other change, or a swap of neighbours, costs two.
static uint32_t edit_distance(const char *left, size_t left_length, const char *right, size_t right_length) {
    uint32_t rows[3][LONGEST_SUGGESTION + 1] = {0};
    for (uint32_t column = 0; column <= right_length; column++)
        rows[0][column] = 2 * column;
    for (uint32_t row = 1; row <= left_length; row++) {
        uint32_t *current = rows[row % 3];
        const uint32_t *above = rows[(row + 2) % 3];
        current[0] = 2 * row;
        for (uint32_t column = 1; column <= right_length; column++) {
            char from = left[row - 1];
            char to = right[column - 1];
            uint32_t change = (uint32_t)(from != to) + (uint32_t)(to_lower_case(from) != to_lower_case(to));
            current[column] = smaller(above[column - 1] + change, smaller(above[column], current[column - 1]) + 2);
            if (row > 1 && column > 1 && from == right[column - 2] && to == left[row - 2])
                current[column] = smaller(current[column], rows[(row + 1) % 3][column - 2] + 2);
        }
    }
    return rows[left_length % 3][right_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate) {
    size_t wanted_length = strlen(suggestion->wanted);
    size_t length = strlen(candidate);
    size_t allowed_edits = wanted_length / 3;
    if (wanted_length > LONGEST_SUGGESTION || length > LONGEST_SUGGESTION || length > wanted_length + allowed_edits ||
        wanted_length > length + allowed_edits)
        return;
    uint32_t distance = edit_distance(suggestion->wanted, wanted_length, candidate, length);
    if (distance == 0 || (distance > 2 * allowed_edits && !equal_ignoring_case(suggestion->wanted, candidate)))
        return;
    if (suggestion->best == NULL || distance < suggestion->distance) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
