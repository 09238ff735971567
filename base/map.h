// A hash map from 64-bit keys to pointers. It cannot be iterated, so no output depends on an address.
#pragma once

#include "base/arena.h"

typedef struct MapEntry MapEntry;

// A zeroed map is empty.
typedef struct Map {
    MapEntry *entries;
    uint32_t count, capacity;
    void *at_zero; // the value of the key that marks an entry as empty, which `count` leaves out
} Map;

// NULL if the key is absent.
void *map_find(const Map *map, uint64_t key);
// The key's value cell, NULL when new. It is valid until the next insertion.
void **map_slot(Map *map, Arena *arena, uint64_t key);

// Empty, with room for some dozens of keys. It spares a map that is made again and again its first growths.
Map map_with_room(Arena *arena);

static inline uint64_t pointer_key(const void *pointer) {
    return (uint64_t)(uintptr_t)pointer;
}

static inline uint64_t hash_combine(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15u;
    return hash ^ (hash >> 32);
}
