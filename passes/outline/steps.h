// All instructions of a module in one list, in which runs that recur can be compared place by place.
#pragma once

#include "passes/analysis/likeness.h"
#include "passes/outline/numbering.h"

// What an instruction owns follows it in the list.
typedef struct ListedStep {
    IrValue *instruction;
    uint32_t end;          // the place after all that it owns
    uint32_t latest_start; // of a run that may hold it, or zero: an exit must lead to a place in the run
    uint32_t next_alike;   // the next place whose first two steps are alike, or zero
    uint32_t form;         // equal for instructions that are alike, and so a quick way to tell most others apart
} ListedStep;

typedef struct Listing {
    Arena *arena;
    LIST(ListedStep) steps; // the first and the last hold no instruction
    Numbering places;
    uint32_t operand_count; // of all steps
} Listing;

Listing list_steps(Arena *arena, IrModule *module);

// A phi has the place of its control instruction. Zero for what stands in no region.
static inline uint32_t place_of(const Listing *listing, const IrValue *value) {
    return number_of(&listing->places, value);
}

static inline bool can_hold(const Listing *listing, uint32_t start, uint32_t place) {
    return start <= listing->steps.items[place].latest_start;
}

// Whether two values of the same place, or of two places with like instructions, are the same result or phi of it.
bool is_same_result(const IrValue *one, const IrValue *other);
