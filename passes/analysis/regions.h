// Questions about regions and their nesting.
#pragma once

#include "ssa/edit.h"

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

// The index of the case that a selector leads to.
uint32_t find_case(const IrValue *switch_instruction, uint64_t selector);
// Whether a value that is visible inside the control instruction is also visible before it.
bool is_defined_outside(const IrValue *value, const IrValue *control);
// The innermost loop whose continuing region holds this one, or NULL. No exit may lead out of that region.
IrValue *loop_continued_by(const IrRegion *region);
uint32_t nesting_depth(const IrRegion *region);
// How many branches and loops lie inside each other in the region.
uint32_t deepest_nesting(const IrRegion *region);
// Adds the control instructions in and below the region, in program order.
void list_controls(Arena *arena, IrValueList *controls, const IrRegion *region);
// Adds the conditions and selectors that decide whether an exit inside `owner` is taken.
void list_conditions_of_exit(Arena *arena, IrValueList *conditions, const IrValue *exit, const IrValue *owner);
