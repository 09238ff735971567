// Checks that a pass has heeded passes/analysis/effects.h. The IR's own verifier sees one module; this compares two.
#pragma once

#include "ssa/verifier.h"

typedef struct Placements Placements;

// Notes where the instructions with effects stand, before a function pass.
Placements *record_placements(Arena *arena, const IrFunction *function);
// Compares that with where they stand now. A pass that `decides_branches` finds that a branch is always taken or
// that a loop ends, and so may take code out of them, copy it or drop it.
IrFault find_misplacement(Arena *arena, const Placements *before, const IrFunction *function, bool decides_branches);

// A function with effects that its summary denies.
IrFault find_false_summary(const IrModule *module);
// How many variables are accessed through an index that must be uniform. Once a module is legal, no pass adds one.
uint32_t count_dynamically_indexed(const IrModule *module);

// These tell whether a pass has changed more than it says.
uint64_t hash_code(const IrFunction *function);
uint64_t hash_declarations(const IrModule *module);
