// Counts references to instructions, constants and types, for real and on trial.
#include "passes/values/ledger.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/work.h"

enum {
    COST_IMPORT = 6,
    DEEPEST_RELEASE = 6, // what lies further from the root is taken to stay, which bounds the work of a trial
    MOST_NEW_TYPES = 64, // rules make only vectors and matrices
};

static const uint8_t words_of_type[IR_TYPE_FOREIGN + 1] = {
    [IR_TYPE_BOOL] = 2,   [IR_TYPE_FLOAT] = 3,  [IR_TYPE_INT] = 4,   [IR_TYPE_POINTER] = 4,
    [IR_TYPE_VECTOR] = 4, [IR_TYPE_MATRIX] = 4, [IR_TYPE_ARRAY] = 4,
};

static bool has_census(const Ledger *ledger) {
    return ledger->types != NULL;
}

// NULL if the type is taken as paid for.
static Account *account_of_type(const Ledger *ledger, const IrType *type) {
    return type->value->id < ledger->type_capacity ? &ledger->types[type->value->id] : NULL;
}

// The type that comes and goes with this one, or NULL.
static const IrType *element_of(const IrType *type) {
    type = type->value;
    return ir_is_composite(type) && type->kind != IR_TYPE_STRUCT ? type->element : NULL;
}

static inline Account *account_of(Ledger *ledger, const IrValue *value) {
    ValueCell *cell = value_cell(&ledger->accounts, value);
    if (cell->pointer == NULL)
        cell->pointer = ARENA_NEW(ledger->accounts.arena, Account);
    return cell->pointer;
}

// ---- The census

// Returns whether the count passes between zero and one.
static bool count(Account *account, int change) {
    account->uses += (uint32_t)change;
    return account->uses == (change > 0);
}

static inline void count_type(Ledger *ledger, const IrType *type, int change) {
    while (type != NULL && account_of_type(ledger, type) != NULL && count(account_of_type(ledger, type), change))
        type = element_of(type);
}

static void count_contents(Ledger *ledger, const IrValue *value, int change) {
    count_type(ledger, value->type, change);
    if (ir_has_trait(value, IR_EXTENDED))
        count(&ledger->import, change);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *operand = ir_operand(value, i);
        if (ir_is_constant(operand) && count(account_of(ledger, operand), change))
            count_contents(ledger, operand, change);
    }
}

void ledger_record_instruction(Ledger *ledger, const IrValue *instruction, int change) {
    if (has_census(ledger))
        count_contents(ledger, instruction, change);
}

void ledger_record_uses(Ledger *ledger, const IrValue *value, uint32_t use_count) {
    for (uint32_t i = 0; i < use_count && has_census(ledger) && ir_is_constant(value); i++) {
        if (count(account_of(ledger, value), 1))
            count_contents(ledger, value, 1);
    }
}

void ledger_take_census(Ledger *ledger, const IrModule *module) {
    ledger->type_capacity = module->type_count + MOST_NEW_TYPES;
    ledger->types = ARENA_ARRAY(ledger->accounts.arena, Account, ledger->type_capacity);
    FOR_EACH(global, module->globals) {
        if ((*global)->value->op == IR_GLOBAL && (*global)->value->use_count > 0)
            count_type(ledger, (*global)->value->type->element, 1);
    }
    FOR_EACH(function, module->functions) {
        FOR_EACH(parameter, (*function)->parameters)
            count_type(ledger, (*parameter)->type, 1);
        IR_FOR_EACH_INSTRUCTION(instruction, (*function)->body)
            count_contents(ledger, instruction, 1);
    }
}

// ---- Trials

static uint32_t released_uses(const Ledger *ledger, const Account *account) {
    return account != NULL && account->trial == ledger->trial ? account->released : 0;
}

static Account *on_trial(const Ledger *ledger, Account *account) {
    if (account->trial != ledger->trial) {
        account->trial = ledger->trial;
        account->released = 0;
        account->own = 0;
    }
    return account;
}

static uint32_t uses_of_constant(const Ledger *ledger, const IrValue *constant, const Account *account) {
    return has_census(ledger) ? account->uses : constant->use_count;
}

static Price own_price(const IrValue *value) {
    return ir_is_constant(value) ? cost_of_constant(value)
                                 : cost_of_instruction(value) | (Price)work_of_instruction(value) << 32;
}

// Returns whether that was the last use.
static bool release(const Ledger *ledger, Account *account, uint32_t uses) {
    return ++on_trial(ledger, account)->released == uses;
}

// Returns the price of all that dies with the value.
static Price release_contents(Ledger *ledger, const IrValue *value, Price own, uint32_t depth) {
    Price price = own;
    if (has_census(ledger) && ir_has_trait(value, IR_EXTENDED) && release(ledger, &ledger->import, ledger->import.uses))
        price += COST_IMPORT;
    for (const IrType *type = value->type; type != NULL; type = element_of(type)) {
        Account *account = account_of_type(ledger, type);
        if (account == NULL || !release(ledger, account, account->uses))
            break;
        price += words_of_type[type->value->kind];
    }
    for (uint32_t i = 0; i < value->operand_count; i++) {
        const IrValue *operand = ir_operand(value, i);
        bool is_constant = ir_is_constant(operand);
        if (!is_constant && (depth >= DEEPEST_RELEASE || !is_disposable(operand)))
            continue;
        Account *account = account_of(ledger, operand);
        if (release(ledger, account, is_constant ? uses_of_constant(ledger, operand, account) : operand->use_count)) {
            account->own = own_price(operand);
            price += release_contents(ledger, operand, account->own, depth + 1);
        }
    }
    return price;
}

Price ledger_begin_trial(Ledger *ledger, const IrValue *instruction) {
    ledger->trial++;
    return release_contents(ledger, instruction, own_price(instruction), 0);
}

bool ledger_is_freed(const Ledger *ledger, const IrValue *instruction) {
    return is_draft(instruction) ||
           instruction->use_count == released_uses(ledger, value_lookup(&ledger->accounts, instruction).pointer);
}

// ---- Prices

// Returns whether the current pricing has to pay: nothing else needs the thing, and it has not paid already.
static bool charge(const Ledger *ledger, Account *account, uint32_t uses) {
    if (uses != released_uses(ledger, account) || account->pricing == ledger->pricing)
        return false;
    account->pricing = ledger->pricing;
    return true;
}

static inline Price charge_value(Ledger *ledger, IrValue *value);

static Price charge_contents(Ledger *ledger, const IrValue *value, Account *account) {
    if (on_trial(ledger, account)->own == 0)
        account->own = own_price(value);
    Price price = account->own;
    if (has_census(ledger) && ir_has_trait(value, IR_EXTENDED) && charge(ledger, &ledger->import, ledger->import.uses))
        price += COST_IMPORT;
    for (const IrType *type = value->type; type != NULL; type = element_of(type)) {
        Account *of_type = account_of_type(ledger, type);
        if (of_type == NULL || !charge(ledger, of_type, of_type->uses))
            break;
        price += words_of_type[type->value->kind];
    }
    for (uint32_t i = 0; i < value->operand_count; i++)
        price += charge_value(ledger, ir_operand(value, i));
    return price;
}

// Returns the price of all that comes to life with the value.
static inline Price charge_value(Ledger *ledger, IrValue *value) {
    if (ir_is_constant(value)) {
        Account *account = account_of(ledger, value);
        return charge(ledger, account, uses_of_constant(ledger, value, account))
                   ? charge_contents(ledger, value, account)
                   : 0;
    }
    if (ledger->prices_only_moves ? !moves_lanes(value) : !is_draft(value) && !is_disposable(value))
        return 0;
    Account *account = is_draft(value) ? &((Draft *)value)->account : account_of(ledger, value);
    return charge(ledger, account, value->use_count) ? charge_contents(ledger, value, account) : 0;
}

static Price find_price(Ledger *ledger, IrValue *value, bool only_moves) {
    ledger->pricing++;
    ledger->prices_only_moves = only_moves;
    return charge_value(ledger, value);
}

// A search asks again and again for its best draft, which lasts only as long as the trial and so can keep its price.
// Without a census, that would change with each constant that a rule makes.
Price ledger_price(Ledger *ledger, IrValue *value) {
    if (!is_draft(value) || !has_census(ledger))
        return find_price(ledger, value, false);
    Draft *draft = (Draft *)value;
    if (draft->price == 0)
        draft->price = find_price(ledger, value, false);
    return draft->price;
}

Price ledger_price_of_moves(Ledger *ledger, IrValue *value) {
    return find_price(ledger, value, true);
}
