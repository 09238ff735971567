// Predicts what copies of a region will cost once constants are folded and equal values are shared, without making
// them. Inlining and unrolling decide by it.
#pragma once

#include "passes/pass.h"

typedef struct Estimate {
    Optimizer *optimizer;
    ValueTable guesses; // of what each value turns into in the copy
    Map counted;        // by number
    uint32_t scope;     // copies share values only within one scope
    uint32_t fresh_count;
    uint32_t words, steps;

    // For unrolling: the loop, and how many of its exits were met under a condition that is not known.
    const IrValue *loop;
    uint32_t uncertain_breaks, uncertain_continues;
} Estimate;

Estimate start_estimate(Optimizer *optimizer);
// Says that a parameter or a phi stands for a value from outside.
void assume_value(Estimate *estimate, const IrValue *value, IrValue *outside);
void assume_unknown(Estimate *estimate, const IrValue *value);
// Gives the join's phis what is known of the operands of `source`, from `first` on.
void assume_edge(Estimate *estimate, const IrJoin *join, const IrValue *source, uint32_t first);
// NULL unless the value is known to be a constant.
IrValue *estimated_constant(const Estimate *estimate, IrValue *value);
// For one without regions.
void estimate_instruction(Estimate *estimate, const IrValue *instruction);
// Adds one copy. Returns the exit that ends it, which is not counted.
const IrValue *estimate_region(Estimate *estimate, const IrRegion *region);
