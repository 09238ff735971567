// Changes to control flow that several passes make.
#pragma once

#include "passes/analysis/regions.h"
#include "passes/pass.h"

IrValue *build_wrapper(IrBuilder *builder);

// Reroutes every `return`, or every `continue` of the loop around the region, until only `if`s hold them.
void lift_exits(Optimizer *optimizer, IrFunction *function, IrRegion *region, IrOp op);

// Leaves the loop's body with at most one `continue`, at its end.
void gather_continues(Optimizer *optimizer, IrFunction *function, IrValue *loop);
// Moves the code of the continuing region to the end of the body, where it may end the invocation or never finish.
void empty_continuing_region(Optimizer *optimizer, IrFunction *function, IrValue *loop);
// How often the body is entered at most; 0 if that is not known or the copies would take more than `most_words`.
uint32_t count_turns(Optimizer *optimizer, const IrValue *loop, uint32_t most_words, uint32_t most_steps);
// Fails for zero turns, and for a body that never reaches its end.
bool unroll(Optimizer *optimizer, IrFunction *function, IrValue *loop, uint32_t turns);
// Unrolls whatever it costs. Fails if the number of turns is not a constant within the limits.
bool force_unrolling(Optimizer *optimizer, IrFunction *function, IrValue *loop);

// Replaces the join's phis by operands of `source`, from `first` on. The phis stay in the join, unused.
void resolve_phis(const IrJoin *join, const IrValue *source, uint32_t first);
// Replaces a control instruction by one of its regions, from which no exit but the last leads to its results.
void splice_region(IrValue *control, IrRegion *region);
// Moves the code of the only arm that yields to after the `if`, which loses its results.
void hoist_yielding_arm(IrValue *branch, IrRegion *arm);
// Appends to `region` a copy of all that follows the `if`, with the operands of `yield` for its results.
void copy_tail_after(Optimizer *optimizer, IrFunction *function, const IrValue *branch, const IrValue *yield,
                     IrRegion *region);
// Gives `outer` a phi for each of `inner`, which takes over its uses.
void pass_results_on(IrModule *module, const IrJoin *inner, IrJoin *outer);
// Removes the phis that have only one source, and those that repeat another.
bool simplify_phis(Optimizer *optimizer, IrJoin *join, IrEdges edges);
