// What the passes on control flow share.
#pragma once

#include "passes/pass.h"

static inline bool is_empty_region(const IrRegion *region) {
    return region->first == region->last;
}

static inline bool yields(const IrRegion *region) {
    return region->last->op == IR_YIELD;
}

static inline bool feeds_phis(const IrValue *instruction) {
    return ir_opcodes[instruction->op].spirv == SpvOpBranch || instruction->op == IR_REPEAT_IF;
}

// A wrapper is a switch with only its default case: a region that `break` can leave from any depth of `if`s. Inlining
// and unrolling make them freely, and `unwrap` removes those that are not needed.
static inline bool is_wrapper(const IrValue *instruction) {
    return instruction->op == IR_SWITCH && instruction->control->regions.count == 1;
}

IrValue *build_wrapper(IrBuilder *builder);
// Gives the code of the wrapper's region to the region around it, if `if`s can do the job of its breaks.
bool unwrap(Optimizer *optimizer, IrFunction *function, IrValue *wrapper);
// The index of the case that a selector leads to.
uint32_t find_case(const IrValue *switch_instruction, uint64_t selector);
// Drops the cases of a switch that cannot run or that do nothing.
bool simplify_cases(Optimizer *optimizer, IrValue *switch_instruction);

// Turns `exits`, which are all of one kind and stand in a loop or a switch, into breaks that set a flag, and takes the
// exit after the control instruction if the flag is set. `own` are the edges that its results had before.
void reroute_exits(Optimizer *optimizer, IrFunction *function, IrValue *control, IrEdges own, IrEdges exits);
// Reroutes every `return`, or every `continue` of the loop around the region, until only `if`s hold them.
void lift_exits(Optimizer *optimizer, IrFunction *function, IrRegion *region, IrOp op);

// Leaves the loop's body with at most one `continue`, at its end.
void gather_continues(Optimizer *optimizer, IrFunction *function, IrValue *loop);
// Moves the code of the continuing region to the end of the body, where it may end the invocation or never finish.
void empty_continuing_region(Optimizer *optimizer, IrFunction *function, IrValue *loop);
// Unrolls whatever it costs. Fails if the number of turns is not a constant within the limits.
bool force_unrolling(Optimizer *optimizer, IrFunction *function, IrValue *loop);

// Whether a value that is visible inside the control instruction is also visible before it.
bool is_defined_outside(const IrValue *value, const IrValue *control);
// The innermost loop whose continuing region holds this one, or NULL. No exit may lead out of that region.
IrValue *loop_continued_by(const IrRegion *region);
uint32_t nesting_depth(const IrRegion *region);
// Adds the conditions and selectors that decide whether an exit inside `owner` is taken.
void list_conditions_of_exit(Arena *arena, IrValueList *conditions, const IrValue *exit, const IrValue *owner);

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
// How many branches and loops lie inside each other in the region.
uint32_t deepest_nesting(const IrRegion *region);
