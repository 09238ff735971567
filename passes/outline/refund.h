// What all kinds of outlining count in their favour, beside the code that recurs.
#pragma once

#include "passes/analysis/calls.h"

// The words that come back if so many instructions like this one become one: they may be all the calls of a function,
// which is then inlined.
int32_t refund_for(Arena *scratch, const CallGraph *graph, const IrValue *instruction, uint32_t count);
