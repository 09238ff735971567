// Compares modules but for their debug information.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct ModuleWords {
    const uint32_t *words;
    size_t count;
} ModuleWords;

// Zero if `described` is `plain`, instruction for instruction, with only names, sources, lines and non-semantic debug
// instructions added, and after the declarations of `plain` the types and constants that those need. Otherwise the
// place of the first word of `plain` that it lacks.
size_t find_change_by_debug_information(ModuleWords plain, ModuleWords described);
