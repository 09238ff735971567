// A set of numbers, kept as ranges so that an array of a million descriptors costs no more than one.
#include "sema/lower/interface/number_set.h"

#include <string.h>

// The index of the first range that ends at or after `number`.
static uint32_t find_range(const NumberSet *set, uint64_t number) {
    uint32_t low = 0, high = set->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (set->items[middle].end < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void take_numbers(Arena *arena, NumberSet *set, uint64_t first, uint64_t count) {
    NumberRange merged = {first, first + count};
    uint32_t start = find_range(set, first), after = start, old_count = set->count;
    for (; after < old_count && set->items[after].first <= merged.end; after++) {
        NumberRange touched = set->items[after];
        merged.first = touched.first < merged.first ? touched.first : merged.first;
        merged.end = touched.end > merged.end ? touched.end : merged.end;
    }
    LIST_PUSH(arena, *set, merged); // makes room
    memmove(set->items + start + 1, set->items + after, (old_count - after) * sizeof merged);
    set->items[start] = merged;
    set->count = start + 1 + old_count - after;
}

uint64_t find_free_numbers(const NumberSet *set, uint64_t from, uint64_t count) {
    for (uint32_t index = find_range(set, from); index < set->count && set->items[index].first < from + count; index++)
        from = set->items[index].end;
    return from;
}
