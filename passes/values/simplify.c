// Applies the cheap rules to what has changed.
#include "passes/values/rewriter.h"

bool simplify_pass(Optimizer *optimizer, IrFunction *function) {
    return rewrite_function(optimizer, function, TIER_SIMPLIFY);
}
