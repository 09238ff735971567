// The order in which passes run.
#pragma once

#include "passes/pass.h"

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

// For module passes that need a function in shape before they decide. Returns whether it changed.
bool clean_up_function(Optimizer *optimizer, IrFunction *function);
// Heeds no --disable-pass.
bool resolve_function(Optimizer *optimizer, IrFunction *function);
