// The part of `simplify-flow` that concerns switches.
#pragma once

#include "passes/pass.h"

// Gives the code of the wrapper's region to the region around it, if `if`s can do the job of its breaks.
bool unwrap(Optimizer *optimizer, IrFunction *function, IrValue *wrapper);
// Drops the cases of a switch that cannot run or that do nothing.
bool simplify_cases(Optimizer *optimizer, IrValue *switch_instruction);
