// The order in which passes run.
#pragma once

#include "passes/pass.h"

#define FUNCTION_PASS(enumerator, name, run, properties, summary) PASS_##enumerator,
#define MODULE_PASS FUNCTION_PASS
#define CALLS_PASS FUNCTION_PASS
typedef enum PassId {
    PASS_NONE,
#include "passes/passes.def"
    PASS_COUNT,
} PassId;
#undef FUNCTION_PASS
#undef MODULE_PASS
#undef CALLS_PASS

enum { MOST_PASSES_IN_STEP = 20 };

// The passes run in order, and again while one of them changes something, at most `rounds` times.
typedef struct Step {
    uint8_t rounds;
    PassId passes[MOST_PASSES_IN_STEP];
} Step;

// Each list ends with a step of no rounds. `--passes` replaces the optimizing steps, and -O0 leaves out the
// optimizing and the polishing steps.
extern const Step preparing_steps[], optimizing_steps[], legalizing_steps[], polishing_steps[], finishing_steps[];

// Function passes only. The first is what `clean-up` repeats; the second is the part of it that legalization needs.
extern const Step cleaning_step, resolving_step;

typedef struct Level {
    bool optimizes;
    Tuning tuning;
    PassId left_out[MOST_PASSES_IN_STEP];
} Level;

// By OptimizationLevel.
extern const Level levels[];

// The reason of the first constraint in order.c that the lists of steps break, or NULL. They end with NULL.
const char *find_broken_order(const Step *const *stages);

// For `clean-up`: some rounds of the cleaning step on one function.
bool clean_up_rounds(Optimizer *optimizer, IrFunction *function, uint8_t rounds);
// Those that `--search` tries to leave out, up to PASS_NONE.
extern const PassId doubtful_passes[];
