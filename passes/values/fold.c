// Evaluates operations on constants, and applies the rules that legalization needs.
#include "passes/values/rewriter.h"

bool fold_pass(Optimizer *optimizer, IrFunction *function) {
    return rewrite_function(optimizer, function, TIER_FOLD);
}
