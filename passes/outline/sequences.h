// Finds the sequences of steps that recur with other inputs, for outlining.
#pragma once

#include "passes/analysis/calls.h"
#include "passes/outline/steps.h"

typedef struct Sequence {
    int32_t gain; // in words, roughly
    uint32_t length, count;
    uint32_t *starts;
} Sequence;

typedef LIST(Sequence) Sequences;

// Those that would gain from a function, by their first starts. They may overlap.
Sequences find_sequences(const Listing *listing, const CallGraph *graph);
