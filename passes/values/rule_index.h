// The tables of rewrite rules, and their index by opcode.
#pragma once

#include "passes/values/rewriter.h"

// Each table ends with an empty row, and the list of them with NULL.
extern const Rule *const rule_tables[];

typedef struct RuleLink {
    const Rule *rule;
    struct RuleLink *next;
} RuleLink;

// Each list is in the order of the tables.
typedef struct RuleIndex {
    RuleLink *by_root[IR_OP_COUNT], *by_traits;
} RuleIndex;

// Those that a pass of `tier` applies, without the tiers before `first`.
const RuleIndex *index_rules(Arena *arena, const Options *options, RuleTier first, RuleTier tier);
const RuleIndex *index_one_rule(Arena *arena, const Rule *rule);
// Counts through the rules that legalization does not need. NULL past the last.
const Rule *optional_rule(uint32_t number);
