// Recognizes a ladder: comparisons of one integer with constants, which a switch can stand for.
#pragma once

#include "passes/pass.h"

// A comparison that has the value `outcome` just if the selector is one of the keys from `first` up to `end`.
typedef struct Rung {
    IrValue *selector; // NULL if the value is no such comparison
    bool outcome, is_bound;
    uint64_t first, end;
    uint32_t words; // that go away with its only user
} Rung;

// Start one with `{.arena = scratch}`.
typedef struct Ladder {
    Arena *arena;
    IrValue *selector;
    LIST(uint64_t) keys;
    Map has_key;
} Ladder;

Rung rung_of(const IrValue *test);
// Adds the keys that are new, and returns whether there were any. A rung with another selector has none.
bool add_rung(Ladder *ladder, Rung rung);
