// Growth of lists. Most stay tiny, so the first allocation is small.
#include "base/list.h"

#include <string.h>

enum { FIRST_ALLOCATION_SIZE = 32 };

void *list_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t item_size) {
    size_t wanted = count > 0 ? (size_t)count * 2 : (FIRST_ALLOCATION_SIZE + item_size - 1) / item_size;
    // A count that does not fit is reported as exhausted memory.
    void *grown = arena_allocate(arena, wanted <= UINT32_MAX ? wanted * item_size : SIZE_MAX / 2);
    if (count > 0)
        memcpy(grown, items, count * item_size);
    *capacity = (uint32_t)wanted;
    return grown;
}
