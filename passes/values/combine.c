// Applies the rules that search.
#include "passes/values/rewriter.h"

bool combine_pass(Optimizer *optimizer) {
    return rewrite_module(optimizer, TIER_COMBINE, false);
}
