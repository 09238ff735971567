// Growable arrays that live in an arena. A zeroed list is empty.
#pragma once

#include "base/arena.h"

#define LIST(Type) \
    struct { \
        Type *items; \
        uint32_t count, capacity; \
    }

// Returns storage with room for more items, holding a copy of the first `count`.
void *list_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t item_size);

// The value is computed before the list grows, so it may itself read or extend the list.
#define LIST_PUSH(arena, list, ...) \
    do { \
        __typeof__(*(list).items) pushed_item = __VA_ARGS__; \
        if ((list).count >= (list).capacity) \
            (list).items = list_grow(arena, (list).items, (list).count, &(list).capacity, sizeof pushed_item); \
        (list).items[(list).count++] = pushed_item; \
    } while (0)

#define LIST_LAST(list) ((list).items[(list).count - 1])

// `item` points at each element in turn. The list must not grow meanwhile.
#define FOR_EACH(item, list) \
    for (__typeof__(*(list).items) *item = (list).items; item && item != (list).items + (list).count; item++)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
