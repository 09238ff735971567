// The engine behind the rewrite rules in passes/values/rules/.
//
// A rule looks at one instruction, its root, and proposes an equal value. It builds that from drafts, which cost
// nothing until they are chosen. The engine prices every proposal with the ledger and keeps the smallest, so a rule
// need not ask whether its operands have other uses, or whether a constant exists already.
#pragma once

#include "passes/analysis/exactness.h"
#include "passes/analysis/fold/fold.h"
#include "passes/analysis/work.h"
#include "passes/values/ledger.h"

typedef struct Rewriter Rewriter;

// The operands are NULL where there are none.
typedef struct Root {
    IrValue *value;
    IrOp op;
    const IrType *type;
    IrValue *left, *right, *third;
} Root;

// Each pass applies the rules of its tier, and those of the first two if they come before it.
typedef enum RuleTier {
    TIER_FOLD,     // what legalization needs
    TIER_SIMPLIFY, // cheap, and a help to other passes
    TIER_COMBINE,  // searches, and needs the census
    TIER_FUSE,     // hides patterns from the other rules, so it comes last
    TIER_COUNT,
} RuleTier;

typedef enum RuleProperty {
    RULE_INEXACT = 1 << 0,      // a driver may round its result otherwise, so it keeps away from exact values
    RULE_ALWAYS = 1 << 1,       // taken without asking the price
    RULE_ON_TIE = 1 << 2,       // taken if it is no larger; it must lead to a form that no rule leads away from
    RULE_EITHER_ORDER = 1 << 3, // tried again with `left` and `right` exchanged, if the root commutes
    RULE_RESHAPES = 1 << 4,     // adds or drops only lanes that a driver does not compute, so words alone decide
} RuleProperty;

enum { MOST_ROOTS = 10 };

typedef struct Rule {
    const char *name;
    IrValue *(*rewrite)(Rewriter *rewriter, const Root *root); // NULL if the rule does not apply
    RuleTier tier;
    uint8_t properties;
    uint16_t roots[MOST_ROOTS];
    uint16_t root_traits; // instead of `roots`: every opcode with one of these
} Rule;

// The rest of the arguments are the opcodes of its roots.
#define RULE(function, tier, properties, ...) \
    { #function, function, tier, properties, {__VA_ARGS__ }, 0 }
#define RULE_FOR_TRAITS(function, tier, properties, traits) \
    { #function, function, tier, properties, {0 }, traits }

bool rewrite_function(Optimizer *optimizer, IrFunction *function, RuleTier tier);
// With the prices of types and of the import of GLSL.std.450, which only the whole module can tell.
bool rewrite_module(Optimizer *optimizer, RuleTier tier, bool is_import_paid);
// Applies one rule wherever it proposes something, whatever the price, and returns how often. This tests a rule alone.
uint32_t force_rule(Optimizer *optimizer, IrFunction *function, const Rule *rule);

// For rules

typedef struct KeptDraft {
    struct DraftStorage *storage;
    uint32_t fingerprint;
} KeptDraft;

struct Rewriter {
    IrModule *module;
    IrFunction *function;
    Arena *scratch;
    RuleTier tier;
    const Optimizer *optimizer;
    uint32_t words_per_operation;   // at the root
    const uint32_t *workgroup_size; // see OptimizerMemory
    bool keeps_float_arithmetic;    // as FLOATS_ALTERED demands
    Ledger ledger;
    uint32_t sweep; // the `walk` of the instructions that it has left behind

    IrValue *root;
    const Rule *rule;
    uint16_t flags;       // for drafts: the root's, and the exactness of all that the rule has looked into
    uint32_t hidden_work; // which the rule knows that its proposals add to the root's neighbours
    LIST(KeptDraft) drafts;
    uint32_t draft_count; // the others wait to be used again
    bool is_on_trial;
    Price freed;
    IrValue *best;
    uint32_t best_rank;
};

static inline bool may_round(const Rewriter *rewriter) {
    return (rewriter->flags & IR_EXACTNESS) == 0;
}

// Whether the current rule may take the instruction apart.
bool may_look_into(Rewriter *rewriter, const IrValue *instruction);

// The value if the opcode made it and the rule may look into it; otherwise NULL. Takes NULL.
static inline IrValue *defined_by(Rewriter *rewriter, IrValue *value, IrOp op) {
    return value != NULL && value->op == op && may_look_into(rewriter, value) ? value : NULL;
}

// The first operand of `defined_by`, or NULL.
static inline IrValue *operand_of(Rewriter *rewriter, IrValue *value, IrOp op) {
    return defined_by(rewriter, value, op) != NULL ? ir_operand(value, 0) : NULL;
}

// The one instruction that uses the value, or NULL.
static inline IrValue *sole_user(const IrValue *value) {
    return value->use_count == 1 ? value->uses->user : NULL;
}

// A rule with several proposals offers them one by one. Takes NULL.
void offer(Rewriter *rewriter, IrValue *proposal);
// The first on a tie. Either may be NULL.
IrValue *cheaper(Rewriter *rewriter, IrValue *first, IrValue *second);
// What pricing needs; the root is supposed gone in it.
Ledger *ledger_on_trial(Rewriter *rewriter);
// Whether only the root needs the instruction.
bool dies_with_root(Rewriter *rewriter, const IrValue *instruction);

// These give a constant, an operand or an equal instruction in scope where they can, and otherwise a draft. They give
// NULL if an operand is NULL, so that a rule need only test its final result.
IrValue *draft_with_literals(Rewriter *rewriter, IrOp op, const IrType *type, IrValue *const *operands, uint32_t count,
                             const uint32_t *literals, uint32_t literal_count);

#define DRAFT(rewriter, op, type, ...) \
    draft_with_literals(rewriter, op, type, (IrValue *const[]){__VA_ARGS__}, \
                        sizeof((IrValue *const[]){__VA_ARGS__}) / sizeof(void *), NULL, 0)

// The result has the type of the first operand.
IrValue *draft_unary(Rewriter *rewriter, IrOp op, IrValue *operand);
IrValue *draft_binary(Rewriter *rewriter, IrOp op, IrValue *left, IrValue *right);
// The instruction with one operand changed.
IrValue *draft_with_operand(Rewriter *rewriter, const IrValue *instruction, uint32_t index, IrValue *operand);

// For the engine

// Turns the drafts that the value needs into instructions before the root.
IrValue *commit_drafts(Rewriter *rewriter, IrValue *value);
// The result of a binary operation if an identity such as x * 1 gives it, or NULL.
IrValue *apply_identity(Rewriter *rewriter, const IrValue *instruction);
