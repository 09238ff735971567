// Finds expressions that recur throughout a module, for outlining.
#pragma once

#include "passes/analysis/calls.h"
#include "passes/outline/expression_graph.h"

enum { MOST_SLOTS = 120 };

typedef enum SlotKind {
    SLOT_OPEN,      // differs between the occurrences, so it would be a parameter
    SLOT_FIXED,     // one constant or global
    SLOT_REPEATED,  // the value of the earlier slot `link`
    SLOT_OPERATION, // its operands are the slots from `link` on
} SlotKind;

typedef struct PatternSlot {
    uint8_t kind;
    uint8_t link;
    uint8_t operand_count; // zero unless it is an operation
    uint8_t references;    // how many operands in the pattern have its value
    bool is_rigid;         // SPIR-V wants a constant here
} PatternSlot;

typedef struct SlotSet {
    uint64_t low, high;
} SlotSet;

// An occurrence has a value for each slot. Slot 0 is the root, and the only value that is needed outside.
typedef struct Pattern {
    PatternSlot slots[MOST_SLOTS];
    uint32_t slot_count;
    // Of the open slots: all, those that the occurrences may agree about, and those that two of them may
    SlotSet open, pending, fertile;
    union {
        uint32_t first_row; // of its occurrences, during the search; these may overlap
        uint32_t *roots;    // the nodes of those, once the pattern is found
    };
    uint32_t occurrence_count;
    int32_t words, parameter_count; // of its operations, and of its open slots
    bool holds_call;
    // In words: what the function costs, and what each call saves
    int32_t overhead, saving;
    int32_t refund; // if all occurrences are outlined: for the functions that are then left with one call
    uint32_t order; // in which it was found
} Pattern;

typedef LIST(Pattern *) Patterns;

static inline int32_t pattern_gain(const Pattern *pattern, uint32_t occurrence_count) {
    int32_t refund = occurrence_count == pattern->occurrence_count ? pattern->refund : 0;
    return pattern->saving * (int32_t)occurrence_count - pattern->overhead + refund;
}

// Those that would gain at least so many words.
Patterns find_patterns(Optimizer *optimizer, const CallGraph *calls, const ExpressionGraph *graph, int32_t least_gain);
