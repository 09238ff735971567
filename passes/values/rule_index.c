// Finds the rules that may apply to an opcode.
#include "passes/values/rule_index.h"

#include "passes/values/rules/common.h"

const Rule *const rule_tables[] = {composite_rules,  identity_rules, lane_rules,     vector_rules, matrix_rules,
                                   boolean_rules,    select_rules,   integer_rules,  bit_rules,    float_rules,
                                   definition_rules, fusion_rules,   constant_rules, field_rules,  NULL};

static void prepend(RuleIndex *index, RuleLink **list, const Rule *rule) {
    RuleLink *link = ARENA_NEW(index->arena, RuleLink);
    *link = (RuleLink){rule, *list};
    *list = link;
}

static void add_rule(RuleIndex *index, const Rule *rule) {
    if (rule->root_traits != 0)
        prepend(index, &index->by_traits, rule);
    for (uint32_t i = 0; i < MOST_ROOTS && rule->roots[i] != 0; i++)
        prepend(index, &index->by_root[rule->roots[i]], rule);
}

static RuleIndex *create_index(Arena *arena) {
    RuleIndex *index = ARENA_NEW(arena, RuleIndex);
    index->arena = arena;
    return index;
}

RuleIndex *index_rules(Arena *arena, const Options *options) {
    RuleIndex *index = create_index(arena);
    for (size_t table = COUNT_OF(rule_tables) - 1; table-- > 0;) {
        const Rule *rule = rule_tables[table];
        while (rule->rewrite != NULL)
            rule++;
        while (rule != rule_tables[table]) {
            rule--;
            bool is_wanted = true;
            FOR_EACH(name, options->disabled_rules)
                is_wanted &= strcmp(*name, rule->name) != 0;
            if (is_wanted)
                add_rule(index, rule);
        }
    }
    return index;
}

RuleIndex *index_one_rule(Arena *arena, const Rule *rule) {
    RuleIndex *index = create_index(arena);
    add_rule(index, rule);
    return index;
}

void complete_rules(RuleIndex *index, IrOp op) {
    RuleLink **place = &index->by_root[op];
    for (const RuleLink *link = index->by_traits; link != NULL; link = link->next) {
        if ((link->rule->root_traits & ir_opcodes[op].traits) != 0) {
            prepend(index, place, link->rule);
            place = &(*place)->next;
        }
    }
    index->is_complete[op] = true;
}

const Rule *optional_rule(uint32_t number) {
    for (const Rule *const *table = rule_tables; *table != NULL; table++) {
        for (const Rule *rule = *table; rule->rewrite != NULL; rule++) {
            if (rule->tier != TIER_FOLD && number-- == 0)
                return rule;
        }
    }
    return NULL;
}
