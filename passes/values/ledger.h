// Prices a rewrite before it is made. The ledger counts references, so it sees what would die with an instruction and
// what a replacement would keep alive or add: instructions, constants, types and the import of GLSL.std.450.
#pragma once

#include "passes/analysis/effects.h"
#include "passes/pass.h"

// Words in the low half and work in the high half, so that one addition sums both.
typedef uint64_t Price;

static inline uint32_t words_in(Price price) {
    return (uint32_t)price;
}

static inline uint32_t work_in(Price price) {
    return (uint32_t)(price >> 32);
}

// What the ledger knows of one thing that has a price. Trials and pricings are numbered, so that none need be undone.
typedef struct Account {
    uint32_t uses;     // by the census, of all but instructions
    uint32_t pricing;  // the last one that has paid for it
    uint32_t trial;    // the one for which the rest holds
    uint32_t released; // uses that are supposed gone
    Price own;         // of a value, without its operands and its type; zero until it is needed
} Account;

// Start one with `{.accounts = {.arena = scratch}}`. Until it has a census, types and the import are taken as paid for.
typedef struct Ledger {
    ValueTable accounts;
    Account *types; // by id; NULL without a census
    uint32_t type_capacity;
    Account import;
    uint32_t trial, pricing;
    bool prices_only_moves;
} Ledger;

// An instruction that a rule proposes. It stands in no region, and in no list of uses.
typedef struct Draft {
    IrValue value; // `next` is the instruction that it has become
    Account account;
    Price price; // zero until it is known
} Draft;

static inline bool is_draft(const IrValue *value) {
    return ir_is_among(value->op, IR_INSTRUCTIONS) && value->region == NULL;
}

static inline bool moves_lanes(const IrValue *value) {
    return value->op == IR_CONSTRUCT || value->op == IR_EXTRACT || value->op == IR_INSERT || value->op == IR_SHUFFLE;
}

void ledger_take_census(Ledger *ledger, const IrModule *module);
// Keeps the census right when an instruction comes (1) or goes (-1), and when a constant gains uses.
void ledger_record_instruction(Ledger *ledger, const IrValue *instruction, int change);
void ledger_record_uses(Ledger *ledger, const IrValue *value, uint32_t count);

// Supposes that the instruction is gone, and returns what this frees. The trial lasts until the code is changed.
Price ledger_begin_trial(Ledger *ledger, const IrValue *instruction);
// What it takes to have the value, in the trial's state.
Price ledger_price(Ledger *ledger, IrValue *value);
// The same, but taking all other instructions than extracts, inserts, shuffles and constructs as paid for. That is
// quicker, and enough to compare ways of moving the same lanes.
Price ledger_price_of_moves(Ledger *ledger, IrValue *value);
// Whether nothing but the trial's instruction needs this one.
bool ledger_is_freed(const Ledger *ledger, const IrValue *instruction);
