// Compiles random programs at each level and under a random order of passes, and has their family judge the modules.
// A failure is reduced before it is shown. docs/testing.md lists the variables that choose the programs.
#pragma once

#include "base/list.h"
#include "tests/support/chance.h"
#include "tests/support/compile.h"

enum { CONFIGURATIONS = 4 };

// One module of one program.
typedef struct Trial {
    const struct Family *family;
    void *program;
    const char *flags;
    bool is_optimized, has_random_passes;
    bool uses_driver; // as well as the interpreter
} Trial;

// Setting one takes a part out of the program.
typedef LIST(bool *) Drops;

typedef struct Family {
    void *(*generate)(Arena *arena, uint64_t seed);
    const char *(*print)(const void *program);
    // All but the level.
    const char *(*choose_flags)(const void *program, uint64_t *random);
    // In the order in which the reducer should try them.
    Drops (*list_drops)(void *program);
    // NULL if the module is right.
    const char *(*find_difference)(Trial trial, const char *source, const hlslc_result *result);
} Family;

// Of that many programs, unless the environment asks for another number.
void expect_right_modules_for(const Family *family, uint32_t seed_count);

static inline void expect_right_modules(const Family *family) {
    expect_right_modules_for(family, 200);
}
