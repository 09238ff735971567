// What the two halves of the generator share.
#pragma once

#include "tests/random/program.h"

typedef LIST(const Cells *) CellsList;

// Where a statement was begun. Starting from there again gives its echo: much the same code with other constants and
// variables, which is what the passes that share code look for.
typedef struct Mark {
    uint64_t random;
    uint32_t depth, visible_count;
    const Cells *last_visible;
} Mark;

typedef struct Generator {
    RandomProgram *program;
    Arena *arena;
    uint64_t random;
    uint64_t noise;      // for what varies in an echo
    uint32_t echo_noise; // of 8 leaves, how many vary
    bool is_echoing;
    LIST(Mark) marks;
    uint32_t name_count, callable_count, operator_count;
    const Shape *vectors[KIND_COUNT][5], *matrices[5][5];
    CellsList visible;
    const Cells *table; // or NULL
    const Routine *routine;
    uint32_t loop_depth, switch_depth;
    int steps_left;
} Generator;

static inline uint32_t below(Generator *generator, uint32_t limit) {
    return random_below(&generator->random, limit);
}

static inline bool one_in(Generator *generator, uint32_t chances) {
    return below(generator, chances) == 0;
}

uint32_t random_leaf(Generator *generator, Kind kind);
// Its floats are small enough to be stored.
Term *random_value(Generator *generator, const Shape *shape, uint32_t depth);
// Any part of a visible variable, or one of this shape if that is given; NULL if none is found.
Term *random_target(Generator *generator, const Shape *shape);
// A scalar int or uint, by preference a bit-field; NULL if none is found.
Term *random_integer_target(Generator *generator);
Term *random_vector_in(Generator *generator, Term *whole);
// A vector in a row of the table, which is chosen at run time.
Term *random_table_entry(Generator *generator);
// A call that gives a result of any shape; NULL if none can be made.
Term *random_call(Generator *generator);
// A scalar bool, which may call functions.
Term *random_condition(Generator *generator);
Term *variable_term(Generator *generator, const Cells *cells);
// A constant from 0 to 4, or a value that is masked to 0 to 3.
Term *random_count(Generator *generator);
Term *equals_constant(Generator *generator, Term *value, uint32_t constant);
