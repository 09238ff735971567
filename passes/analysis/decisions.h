// The choices that a pass makes by an estimate, and that `--search` settles by compiling both ways.
#pragma once

#include "passes/pass.h"
#include "passes/passes.h"

// Returns the answer that a search has fixed, or else the estimate. `subject` is the same in every compilation of the
// source: a location, or the number of a pass.
bool decide(const Optimizer *optimizer, DecisionKind kind, uint32_t subject, bool estimate);

static inline bool is_searching(const Optimizer *optimizer) {
    return optimizer->options->decisions != NULL;
}
