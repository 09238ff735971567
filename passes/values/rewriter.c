// Applies the rewrite rules. A sweep in program order sees every operand before its users, and steps back over what a
// rule has just built. Further sweeps look only at the instructions whose operands have lost other users since.
#include "passes/values/rewriter.h"

#include "passes/analysis/likeness.h"
#include "passes/values/rule_index.h"

// Every rewrite shrinks the code or leads to a canonical form, so the walk ends. The fuel bounds it if rules disagree.
enum { REWRITES_PER_VALUE = 4, MOST_SWEEPS = 4, REVISITED_DEPTH = 4 };

typedef uint8_t Tiers; // a bit for each

typedef struct Agenda {
    Tiers all;
    Tiers unmet; // by an instruction that has not changed since the rules last ran
} Agenda;

enum { FOLDS = 1 << TIER_FOLD, SIMPLIFIES = FOLDS | 1 << TIER_SIMPLIFY, COMBINES = SIMPLIFIES | 1 << TIER_COMBINE };

static const Agenda agendas[TIER_COUNT] = {
    [TIER_FOLD] = {FOLDS, FOLDS},
    [TIER_SIMPLIFY] = {SIMPLIFIES, 0},
    [TIER_COMBINE] = {COMBINES, COMBINES},
    [TIER_FUSE] = {SIMPLIFIES | 1 << TIER_FUSE, 1 << TIER_FUSE},
};

typedef struct Walk {
    Rewriter rewriter;
    RuleIndex *rules;
    Agenda agenda;
    bool is_forced;
    uint32_t rewrite_count;
    IrValueList unused;
    uint32_t first_sweep; // of the current function
    ValueTable to_revisit;
    bool needs_another_sweep;
} Walk;

static bool may_rewrite_exactly(const Rewriter *rewriter, const IrValue *instruction) {
    return (rewriter->rule->properties & RULE_INEXACT) == 0 &&
           !(rewriter->keeps_float_arithmetic && instruction->op != IR_SELECT && computes_with_floats(instruction));
}

bool may_look_into(Rewriter *rewriter, const IrValue *instruction) {
    uint16_t exactness = instruction->flags & IR_EXACTNESS;
    if (((instruction->flags ^ rewriter->flags) & IR_RELAXED) != 0 ||
        (exactness != 0 && !may_rewrite_exactly(rewriter, instruction)))
        return false;
    rewriter->flags |= exactness;
    return true;
}

Ledger *ledger_on_trial(Rewriter *rewriter) {
    if (!rewriter->is_on_trial) {
        rewriter->freed = ledger_begin_trial(&rewriter->ledger, rewriter->root);
        rewriter->words_per_operation = words_per_operation_at(rewriter->optimizer, rewriter->function, rewriter->root);
    }
    rewriter->is_on_trial = true;
    return &rewriter->ledger;
}

bool dies_with_root(Rewriter *rewriter, const IrValue *instruction) {
    return instruction == rewriter->root || ledger_is_freed(ledger_on_trial(rewriter), instruction);
}

static int64_t weigh(const Rewriter *rewriter, Price price) {
    bool heeds_work = (rewriter->rule->properties & RULE_RESHAPES) == 0;
    return words_in(price) + (heeds_work ? (int64_t)work_in(price) * rewriter->words_per_operation : 0);
}

IrValue *cheaper(Rewriter *rewriter, IrValue *first, IrValue *second) {
    if (first == NULL || second == NULL || first == second)
        return first != NULL ? first : second;
    Ledger *ledger = ledger_on_trial(rewriter);
    return weigh(rewriter, ledger_price(ledger, second)) < weigh(rewriter, ledger_price(ledger, first)) ? second
                                                                                                        : first;
}

// Rules that encode their root anew mostly find it as it is.
static bool repeats_root(const Rewriter *rewriter, const IrValue *proposal) {
    return is_draft(proposal) && proposal->flags == rewriter->root->flags &&
           is_same_operation(proposal, rewriter->root);
}

// A higher rank is better, and zero is not worth having.
static uint32_t rank_proposal(Rewriter *rewriter, IrValue *proposal) {
    uint8_t properties = rewriter->rule->properties;
    if ((properties & RULE_ALWAYS) != 0)
        return UINT32_MAX;
    if ((properties & RULE_ON_TIE) == 0 && repeats_root(rewriter, proposal))
        return 0;
    Price price = ledger_price(ledger_on_trial(rewriter), proposal) + ((Price)rewriter->hidden_work << 32);
    int64_t gain = weigh(rewriter, rewriter->freed) - weigh(rewriter, price);
    // Every rewrite shrinks the code or leads to a canonical form, whatever work it saves, so that none undoes another.
    bool is_shorter = words_in(price) < words_in(rewriter->freed) + ((properties & RULE_ON_TIE) != 0);
    return is_shorter && gain >= ((properties & RULE_ON_TIE) == 0) ? 1 + (uint32_t)gain : 0;
}

void offer(Rewriter *rewriter, IrValue *proposal) {
    if (proposal == NULL || proposal == rewriter->root)
        return;
    uint32_t rank = rank_proposal(rewriter, proposal);
    if (rank > rewriter->best_rank) {
        rewriter->best = proposal;
        rewriter->best_rank = rank;
    }
}

static Walk *create_walk_with_rules(Optimizer *optimizer, RuleTier tier, RuleIndex *rules) {
    Arena *scratch = optimizer->scratch;
    Walk *walk = ARENA_NEW(scratch, Walk);
    walk->rules = rules;
    walk->agenda = agendas[tier];
    walk->to_revisit.arena = scratch;
    walk->rewriter = (Rewriter){.module = optimizer->module,
                                .scratch = scratch,
                                .tier = tier,
                                .optimizer = optimizer,
                                .workgroup_size = optimizer->memory->workgroup_size,
                                .keeps_float_arithmetic = float_control_of(optimizer->module) == FLOATS_ALTERED,
                                .ledger = {.accounts = {.arena = scratch}}};
    if (tier >= TIER_COMBINE)
        ledger_take_census(&walk->rewriter.ledger, optimizer->module);
    return walk;
}

static Walk *create_walk(Optimizer *optimizer, RuleTier tier) {
    if (optimizer->memory->rules == NULL)
        optimizer->memory->rules = index_rules(optimizer->module->arena, optimizer->options);
    return create_walk_with_rules(optimizer, tier, optimizer->memory->rules);
}

static inline void try_rule(Rewriter *rewriter, const Rule *rule, const Root *root) {
    rewriter->rule = rule;
    rewriter->flags = root->value->flags;
    rewriter->hidden_work = 0;
    if (is_exact(root->value) && !may_rewrite_exactly(rewriter, root->value))
        return;
    offer(rewriter, rule->rewrite(rewriter, root));
    if ((rule->properties & RULE_EITHER_ORDER) != 0 && ir_has_trait(root->value, IR_COMMUTES)) {
        Root exchanged = *root;
        exchanged.left = root->right;
        exchanged.right = root->left;
        offer(rewriter, rule->rewrite(rewriter, &exchanged));
    }
}

// NULL if the instruction is best as it is.
static IrValue *choose_replacement(Walk *walk, Tiers tiers, IrValue *instruction) {
    Rewriter *rewriter = &walk->rewriter;
    rewriter->root = instruction;
    rewriter->draft_count = rewriter->best_rank = 0;
    rewriter->best = walk->is_forced ? NULL : fold_instruction(rewriter->module, instruction);
    if (rewriter->best != NULL)
        return rewriter->best;
    uint32_t count = instruction->operand_count;
    Root root = {.value = instruction,
                 .op = instruction->op,
                 .type = instruction->type,
                 .left = ir_operand(instruction, 0),
                 .right = count > 1 ? ir_operand(instruction, 1) : NULL,
                 .third = count > 2 ? ir_operand(instruction, 2) : NULL};
    for (const RuleLink *link = rules_for(walk->rules, root.op); link != NULL && rewriter->best_rank != UINT32_MAX;
         link = link->next) {
        if ((tiers >> link->rule->tier & 1) != 0)
            try_rule(rewriter, link->rule, &root);
    }
    rewriter->is_on_trial = false;
    return rewriter->best;
}

// A rule looks some way into its root's operands, so a change to a value concerns the users of its users too.
static void revisit_users(Walk *walk, const IrValue *value) {
    IR_FOR_EACH_USE(use, value) {
        const IrValue *user = use->user;
        for (uint32_t depth = 0; user != NULL && depth < REVISITED_DEPTH; depth++, user = sole_user(user)) {
            value_cell(&walk->to_revisit, user)->is_set = true;
            walk->needs_another_sweep |= user->walk == walk->rewriter.sweep;
        }
    }
}

// Also removes what only the instruction used, so that the use counts that rules see are true.
static void dispose(Walk *walk, IrValue *instruction) {
    LIST_PUSH(walk->rewriter.scratch, walk->unused, instruction);
    while (walk->unused.count > 0) {
        IrValue *unused = walk->unused.items[--walk->unused.count];
        ledger_record_instruction(&walk->rewriter.ledger, unused, -1);
        for (uint32_t i = 0; i < unused->operand_count; i++) {
            IrValue *operand = ir_operand(unused, i);
            ir_set_operand(unused, i, NULL);
            if (operand->use_count == 0 && is_disposable(operand))
                LIST_PUSH(walk->rewriter.scratch, walk->unused, operand);
            else if (operand->use_count <= IR_FEW_USES && is_disposable(operand))
                revisit_users(walk, operand);
        }
        ir_remove(unused);
    }
}

// Returns the instruction to look at next.
static IrValue *replace_root(Walk *walk, IrValue *replacement) {
    IrValue *root = walk->rewriter.root, *previous = root->previous;
    replacement = commit_drafts(&walk->rewriter, replacement);
    IrValue *first_new = previous != NULL ? previous->next : root->region->first;
    IrValue *next = first_new != root && !walk->is_forced ? first_new : root->next;
    ledger_record_uses(&walk->rewriter.ledger, replacement, root->use_count);
    if (walk->rewriter.sweep != walk->first_sweep)
        revisit_users(walk, root);
    ir_replace_uses(root, replacement);
    dispose(walk, root);
    walk->rewrite_count++;
    return next;
}

static bool is_root(const IrValue *instruction) {
    return instruction->operand_count > 0 && instruction->op != IR_VARIABLE &&
           !ir_has_trait(instruction, IR_EXITS | IR_HAS_REGIONS) &&
           (instruction->use_count > 0 || !is_disposable(instruction));
}

// How many operands lie between the instruction and a value that has changed since the rules last ran, up to
// REVISITED_DEPTH. The sweep leaves this in the note of each instruction.
static uint8_t distance_to_change(const Walk *walk, const IrValue *instruction) {
    if (!instruction->is_unchanged)
        return 0;
    uint32_t distance = REVISITED_DEPTH;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrValue *operand = ir_operand(instruction, i);
        uint32_t through = operand->note + (operand->walk == walk->rewriter.sweep ? 1 : REVISITED_DEPTH);
        distance = through < distance ? through : distance;
    }
    return (uint8_t)distance;
}

// All rules if the instruction is new, or something near it has changed since it was looked at.
static Tiers take_due_rules(Walk *walk, const IrValue *instruction, uint8_t distance) {
    if (value_lookup(&walk->to_revisit, instruction).is_set) {
        value_cell(&walk->to_revisit, instruction)->is_set = false;
        return walk->agenda.all;
    }
    if (instruction->walk >= walk->first_sweep)
        return 0;
    return distance < REVISITED_DEPTH ? walk->agenda.all : walk->agenda.unmet;
}

static void sweep(Walk *walk, const IrRegion *body) {
    uint64_t fuel = (uint64_t)REWRITES_PER_VALUE * walk->rewriter.module->value_count;
    for (IrValue *instruction = body->first; instruction != NULL && fuel > 0;) {
        uint8_t distance = walk->agenda.unmet != walk->agenda.all ? distance_to_change(walk, instruction) : 0;
        Tiers tiers = take_due_rules(walk, instruction, distance);
        IrValue *replacement = tiers != 0 && is_root(instruction) ? choose_replacement(walk, tiers, instruction) : NULL;
        if (replacement != NULL) {
            instruction = replace_root(walk, replacement);
            fuel--;
        } else {
            instruction->walk = walk->rewriter.sweep;
            instruction->note = distance;
            instruction->is_unchanged |= tiers != 0 && walk->rewriter.tier != TIER_FOLD;
            instruction = ir_next_instruction(instruction, body);
        }
    }
}

static bool walk_function(Walk *walk, IrFunction *function) {
    uint32_t count_before = walk->rewrite_count;
    walk->rewriter.function = function;
    walk->rewriter.sweep = walk->first_sweep = ir_start_walk(walk->rewriter.module);
    for (uint32_t count = 1;; count++) {
        walk->needs_another_sweep = false;
        sweep(walk, function->body);
        if (!walk->needs_another_sweep || count == MOST_SWEEPS || walk->is_forced)
            return walk->rewrite_count != count_before;
        walk->rewriter.sweep = ir_start_walk(walk->rewriter.module);
    }
}

bool rewrite_function(Optimizer *optimizer, IrFunction *function, RuleTier tier) {
    return walk_function(create_walk(optimizer, tier), function);
}

bool rewrite_module(Optimizer *optimizer, RuleTier tier, bool is_import_paid) {
    Walk *walk = create_walk(optimizer, tier);
    walk->rewriter.ledger.import.uses += is_import_paid && walk->rewriter.ledger.import.uses == 0;
    FOR_EACH(function, optimizer->module->functions) {
        if (walk_function(walk, *function))
            note_change(*function);
    }
    return walk->rewrite_count > 0;
}

uint32_t force_rule(Optimizer *optimizer, IrFunction *function, const Rule *rule) {
    Rule forced = *rule;
    forced.properties |= RULE_ALWAYS;
    Walk *walk = create_walk_with_rules(optimizer, rule->tier, index_one_rule(optimizer->scratch, &forced));
    walk->is_forced = true;
    walk->agenda.unmet = walk->agenda.all;
    walk_function(walk, function);
    return walk->rewrite_count;
}
