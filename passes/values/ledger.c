// Counts references to instructions, constants and types, for real and on trial.
#include "passes/values/ledger.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/work.h"

enum {
    COST_IMPORT = 6,
    DEEPEST_RELEASE = 6, // what lies further from the root is taken to stay, which bounds the work of a trial
    MOST_NEW_TYPES = 64, // rules make only vectors and matrices
};

// Returns whether the count passes between zero and one.
static inline bool count(Ledger *ledger, uint32_t *counter, uint32_t base, int change) {
    uint32_t before = base + *counter;
    if (ledger->is_pricing && (int32_t)before > 0) // it would only rise further, until it is undone
        return false;
    *counter += (uint32_t)change;
    LIST_PUSH(ledger->arena, ledger->trial, (LedgerEntry){counter, (uint32_t)change});
    return before == (change > 0 ? 0 : 1);
}

static inline bool count_in_table(Ledger *ledger, const IrValue *value, uint32_t base, int change) {
    if (ledger->is_pricing && (int32_t)(base + value_lookup(&ledger->counts, value).number) > 0)
        return false;
    return count(ledger, &value_cell(&ledger->counts, value)->number, base, change);
}

static void undo_to(Ledger *ledger, uint32_t length) {
    for (; ledger->trial.count > length; ledger->trial.count--)
        *LIST_LAST(ledger->trial).counter -= LIST_LAST(ledger->trial).change;
}

static uint32_t count_type(Ledger *ledger, const IrType *type, int change) {
    type = type->value;
    if (type->id >= ledger->type_capacity || !count(ledger, &ledger->type_uses[type->id], 0, change))
        return 0;
    switch (type->kind) {
    case IR_TYPE_BOOL: return 2;
    case IR_TYPE_FLOAT: return 3;
    case IR_TYPE_INT:
    case IR_TYPE_POINTER: return 4;
    case IR_TYPE_VECTOR:
    case IR_TYPE_MATRIX:
    case IR_TYPE_ARRAY: return 4 + count_type(ledger, type->element, change);
    default: return 0;
    }
}

static uint32_t count_declarations(Ledger *ledger, const IrValue *value, int change) {
    if (ledger->type_uses == NULL)
        return 0;
    bool imports = ir_has_trait(value, IR_EXTENDED) && count(ledger, &ledger->extended_uses, 0, change);
    return count_type(ledger, value->type, change) + (imports ? COST_IMPORT : 0);
}

static inline Price count_value(Ledger *ledger, IrValue *value, int change, uint32_t depth);

static Price count_contents(Ledger *ledger, const IrValue *value, int change, uint32_t depth) {
    Price price = ir_is_constant(value) ? cost_of_constant(value)
                                        : cost_of_instruction(value) | (Price)work_of_instruction(value) << 32;
    price += count_declarations(ledger, value, change);
    for (uint32_t i = 0; i < value->operand_count; i++)
        price += count_value(ledger, ir_operand(value, i), change, depth + 1);
    return price;
}

// Returns the price of what comes to life, or dies.
static inline Price count_value(Ledger *ledger, IrValue *value, int change, uint32_t depth) {
    bool passes_zero = false;
    if (ledger->counts_only_moves && !moves_lanes(value) && !ir_is_constant(value))
        return 0;
    if (is_draft(value)) {
        passes_zero = count(ledger, &value->use_count, 0, change);
    } else if (ir_is_constant(value)) {
        uint32_t base = ledger->type_uses != NULL ? 0 : value->use_count;
        passes_zero = count_in_table(ledger, value, base, change);
    } else if (is_disposable(value) && (change > 0 || depth <= DEEPEST_RELEASE)) {
        passes_zero = count_in_table(ledger, value, value->use_count, change);
    }
    return passes_zero ? count_contents(ledger, value, change, depth) : 0;
}

void ledger_record_instruction(Ledger *ledger, const IrValue *instruction, int change) {
    if (ledger->type_uses == NULL)
        return;
    count_declarations(ledger, instruction, change);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (ir_is_constant(ir_operand(instruction, i)))
            count_value(ledger, ir_operand(instruction, i), change, 0);
    }
    ledger->trial.count = 0;
}

void ledger_record_uses(Ledger *ledger, IrValue *value, uint32_t count) {
    for (uint32_t i = 0; i < count && ledger->type_uses != NULL && ir_is_constant(value); i++)
        count_value(ledger, value, 1, 0);
    ledger->trial.count = 0;
}

void ledger_take_census(Ledger *ledger, const IrModule *module) {
    ledger->type_capacity = module->type_count + MOST_NEW_TYPES;
    ledger->type_uses = ARENA_ARRAY(ledger->arena, uint32_t, ledger->type_capacity);
    FOR_EACH(global, module->globals) {
        if ((*global)->value->op == IR_GLOBAL && (*global)->value->use_count > 0)
            count_type(ledger, (*global)->value->type->element, 1);
    }
    FOR_EACH(function, module->functions) {
        FOR_EACH(parameter, (*function)->parameters)
            count_type(ledger, (*parameter)->type, 1);
        IR_FOR_EACH_INSTRUCTION(instruction, (*function)->body)
            ledger_record_instruction(ledger, instruction, 1);
    }
    ledger->trial.count = 0;
}

Price ledger_begin_trial(Ledger *ledger, const IrValue *instruction) {
    return count_contents(ledger, instruction, -1, 0);
}

static Price count_and_undo(Ledger *ledger, IrValue *value) {
    uint32_t length = ledger->trial.count;
    ledger->is_pricing = true;
    Price price = count_value(ledger, value, 1, 0);
    ledger->is_pricing = false;
    undo_to(ledger, length);
    return price;
}

// A search asks again and again for its best draft, which lasts only as long as the trial and so can keep its price.
// Without a census, that would change with each constant that a rule makes.
Price ledger_price(Ledger *ledger, IrValue *value) {
    if (!is_draft(value) || ledger->type_uses == NULL)
        return count_and_undo(ledger, value);
    if (value->bits == 0)
        value->bits = count_and_undo(ledger, value);
    return value->bits;
}

Price ledger_price_of_moves(Ledger *ledger, IrValue *value) {
    ledger->counts_only_moves = true;
    Price price = count_and_undo(ledger, value);
    ledger->counts_only_moves = false;
    return price;
}

bool ledger_is_freed(const Ledger *ledger, const IrValue *instruction) {
    return is_draft(instruction) || instruction->use_count + value_lookup(&ledger->counts, instruction).number == 0;
}

void ledger_end_trial(Ledger *ledger) {
    undo_to(ledger, 0);
}
