// The tables of rewrite rules, and their index by opcode.
#pragma once

#include "passes/values/rewriter.h"

// Each table ends with an empty row, and the list of them with NULL.
extern const Rule *const rule_tables[];

typedef struct RuleLink {
    const Rule *rule;
    struct RuleLink *next;
} RuleLink;

// Of all tiers. Each list is in the order of the tables.
typedef struct RuleIndex {
    Arena *arena;
    RuleLink *by_root[IR_OP_COUNT], *by_traits;
    bool is_complete[IR_OP_COUNT]; // so that the list starts with the rules for the opcode's traits
} RuleIndex;

// Without the rules that the options disable.
RuleIndex *index_rules(Arena *arena, const Options *options);
RuleIndex *index_one_rule(Arena *arena, const Rule *rule);
void complete_rules(RuleIndex *index, IrOp op);

static inline const RuleLink *rules_for(RuleIndex *index, IrOp op) {
    if (!index->is_complete[op])
        complete_rules(index, op);
    return index->by_root[op];
}

// Counts through the rules that legalization does not need. NULL past the last.
const Rule *optional_rule(uint32_t number);
