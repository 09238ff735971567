// Open addressing with linear probing, at most half full.
#include "base/map.h"

enum { FIRST_CAPACITY = 16, ROOMY_CAPACITY = 128, SMALL_CAPACITY = 256 };

struct MapEntry {
    uint64_t key;
    void *value;
};

// The entry that holds the key, or else the empty one where it belongs.
static MapEntry *probe(const Map *map, uint64_t key) {
    uint32_t mask = map->capacity - 1;
    uint32_t index = (uint32_t)hash_combine(key >> 32, key) & mask;
    while (map->entries[index].key != key && map->entries[index].key != 0)
        index = (index + 1) & mask;
    return &map->entries[index];
}

static void grow(Map *map, Arena *arena) {
    uint32_t factor = map->capacity <= SMALL_CAPACITY ? 4 : 2;
    Map grown = *map;
    grown.capacity = map->capacity > 0 ? map->capacity * factor : FIRST_CAPACITY;
    grown.entries = ARENA_ARRAY(arena, MapEntry, grown.capacity);
    for (uint32_t index = 0; index < map->capacity; index++) {
        if (map->entries[index].key != 0)
            *probe(&grown, map->entries[index].key) = map->entries[index];
    }
    *map = grown;
}

Map map_with_room(Arena *arena) {
    return (Map){.entries = ARENA_ARRAY(arena, MapEntry, ROOMY_CAPACITY), .capacity = ROOMY_CAPACITY};
}

void *map_find(const Map *map, uint64_t key) {
    return key == 0 ? map->at_zero : map->count > 0 ? probe(map, key)->value : NULL;
}

void **map_slot(Map *map, Arena *arena, uint64_t key) {
    if (key == 0)
        return &map->at_zero;
    if (map->count >= map->capacity / 2)
        grow(map, arena);
    MapEntry *entry = probe(map, key);
    if (entry->key == 0) {
        entry->key = key;
        map->count++;
    }
    return &entry->value;
}
