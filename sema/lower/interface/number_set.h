// The binding numbers or locations that are taken.
#pragma once

#include <stdbool.h>

#include "base/list.h"

typedef struct NumberRange {
    uint64_t first, end;
} NumberRange;

// Sorted ranges that do not touch. A zeroed set is empty.
typedef LIST(NumberRange) NumberSet;

void take_numbers(Arena *arena, NumberSet *set, uint64_t first, uint64_t count);
// The start of the first run of `count` free numbers at or after `from`.
uint64_t find_free_numbers(const NumberSet *set, uint64_t from, uint64_t count);
