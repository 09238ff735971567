// Turns runs of code that differ only in their inputs into calls of one function.
#pragma once

#include "passes/analysis/calls.h"
#include "passes/analysis/likeness.h"

// Consecutive instructions of one region, with all that they own.
typedef struct Run {
    Shape shape; // of the run and its prelude; first, so that its callbacks find the run
    IrValue *first, *last;
    IrValueList results; // the values that are used after the run
    IrValueList prelude; // computed before the run, and computed anew in the function
    LIST(IrUse *) slots; // the operands that may differ from one occurrence to the next

    uint32_t words;   // that go away with the run
    struct Run *twin; // the next run of the same shape
} Run;

// Outlines those of the run and its twins that are still there and have the same shape, where that is shorter. It
// empties the optimizer's `function_scratch`.
bool outline_twins(Optimizer *optimizer, const CallGraph *graph, Run *first);
