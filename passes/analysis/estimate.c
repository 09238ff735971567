// Walks a region as if it were copied and simplified, and counts what would remain.
#include "passes/analysis/estimate.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/fold/fold.h"
#include "passes/analysis/regions.h"

enum { MOST_FOLDED_OPERANDS = 16 };

typedef struct Guess {
    IrValue *value;  // a constant or a value from outside; or NULL
    uint32_t number; // that equal values share
} Guess;

Estimate start_estimate(Optimizer *optimizer) {
    return (Estimate){.optimizer = optimizer, .guesses = {.arena = optimizer->scratch}};
}

static inline Guess guess_of(const Estimate *estimate, IrValue *value) {
    const Guess *guess = value_lookup(&estimate->guesses, value).pointer;
    return guess != NULL ? *guess : (Guess){value, value->id + 1};
}

static inline void set_guess(Estimate *estimate, const IrValue *value, Guess guess) {
    ValueCell *cell = value_cell(&estimate->guesses, value);
    if (cell->pointer == NULL)
        cell->pointer = ARENA_NEW(estimate->optimizer->scratch, Guess);
    *(Guess *)cell->pointer = guess;
}

void assume_value(Estimate *estimate, const IrValue *value, IrValue *outside) {
    set_guess(estimate, value, (Guess){outside, outside->id + 1});
}

void assume_unknown(Estimate *estimate, const IrValue *value) {
    set_guess(estimate, value, (Guess){NULL, UINT32_MAX - estimate->fresh_count++});
}

void assume_edge(Estimate *estimate, const IrJoin *join, const IrValue *source, uint32_t first) {
    // All at once, since a loop's phis may feed each other.
    Guess *guesses = ARENA_ARRAY(estimate->optimizer->scratch, Guess, join->phis.count);
    for (uint32_t i = 0; i < join->phis.count; i++)
        guesses[i] = guess_of(estimate, ir_operand(source, first + i));
    for (uint32_t i = 0; i < join->phis.count; i++)
        set_guess(estimate, join->phis.items[i], guesses[i]);
}

IrValue *estimated_constant(const Estimate *estimate, IrValue *value) {
    IrValue *known = guess_of(estimate, value).value;
    return known != NULL && ir_is_constant(known) ? known : NULL;
}

static bool count_once(Estimate *estimate, uint64_t key) {
    void **slot = map_slot(&estimate->counted, estimate->optimizer->scratch, key);
    bool is_new = *slot == NULL;
    *slot = estimate;
    return is_new;
}

static IrValue *fold_with_guesses(const Estimate *estimate, const IrValue *instruction) {
    IrUse operands[MOST_FOLDED_OPERANDS];
    if (instruction->operand_count > MOST_FOLDED_OPERANDS || instruction->operand_count == 0)
        return NULL;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        operands[i] = (IrUse){.value = estimated_constant(estimate, ir_operand(instruction, i))};
        if (operands[i].value == NULL)
            return NULL;
    }
    IrValue copy = *instruction;
    copy.operands = operands;
    return fold_instruction(estimate->optimizer->module, &copy);
}

static bool is_zero(const IrValue *constant) {
    return constant->op == IR_CONSTANT_NULL || (constant->op == IR_CONSTANT && constant->bits == 0);
}

// The operand that the instruction comes down to, given that operand `index` is this constant; -1 if none.
static int surviving_operand(const IrValue *instruction, int index, const IrValue *constant) {
    bool is_true = constant->op == IR_CONSTANT && constant->bits == 1;
    if (!is_zero(constant) && !is_true)
        return -1;
    switch (instruction->op) {
    case IR_SELECT: return index != 0 ? -1 : is_true ? 1 : 2;
    case IR_LOGICAL_AND:
    case IR_INT_MUL: return is_true ? 1 - index : index;
    case IR_LOGICAL_OR: return is_true ? index : 1 - index;
    case IR_FLOAT_MUL: return is_true ? -1 : index;
    case IR_INT_ADD:
    case IR_FLOAT_ADD:
    case IR_BIT_OR: return is_true ? -1 : 1 - index;
    default: return -1;
    }
}

// Whether the instruction disappears, in which case its guess is set.
static bool simplifies_away(Estimate *estimate, const IrValue *instruction) {
    IrValue *folded = fold_with_guesses(estimate, instruction);
    if (folded != NULL) {
        assume_value(estimate, instruction, folded);
        return true;
    }
    for (int i = 0; i < 2 && i < (int)instruction->operand_count; i++) {
        const IrValue *constant = estimated_constant(estimate, ir_operand(instruction, i));
        int survivor = constant != NULL ? surviving_operand(instruction, i, constant) : -1;
        if (survivor >= 0) {
            set_guess(estimate, instruction, guess_of(estimate, ir_operand(instruction, survivor)));
            return true;
        }
    }
    if (instruction->op != IR_EXTRACT || instruction->literal_count != 1)
        return false;
    const IrValue *whole = guess_of(estimate, ir_operand(instruction, 0)).value;
    if (whole == NULL || whole->op != IR_CONSTRUCT || whole->operand_count != whole->type->count)
        return false;
    assume_value(estimate, instruction, ir_operand(whole, instruction->literals[0]));
    return true;
}

// A local array whose indices become constants is likely to be promoted.
static bool leaves_memory(const Estimate *estimate, const IrValue *instruction) {
    const IrValue *chain = instruction;
    if (instruction->op == IR_LOAD || instruction->op == IR_STORE)
        chain = ir_operand(instruction, 0);
    if (chain->op != IR_CHAIN || ir_operand(chain, 0)->op != IR_VARIABLE)
        return false;
    bool was_dynamic = false;
    for (uint32_t i = 1; i < chain->operand_count; i++) {
        if (estimated_constant(estimate, ir_operand(chain, i)) == NULL)
            return false;
        was_dynamic |= !ir_is_constant(ir_operand(chain, i));
    }
    return was_dynamic;
}

static void count_new_constants(Estimate *estimate, const IrValue *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrValue *constant = estimated_constant(estimate, ir_operand(instruction, i));
        if (constant != NULL && constant->use_count == 0 && count_once(estimate, pointer_key(constant)))
            estimate->words += cost_of_first_use(constant);
    }
}

void estimate_instruction(Estimate *estimate, const IrValue *instruction) {
    if (simplifies_away(estimate, instruction))
        return;
    assume_unknown(estimate, instruction);
    if (leaves_memory(estimate, instruction))
        return;
    if (!is_ordered(effects_of(instruction)) && instruction->op != IR_VARIABLE) {
        uint64_t hash = hash_combine(hash_combine(estimate->scope + 1, instruction->op), instruction->type->id);
        hash = hash_combine(hash, instruction->op == IR_CALL ? instruction->callee->body->last->id : 0);
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            hash = hash_combine(hash, guess_of(estimate, ir_operand(instruction, i)).number);
        for (uint32_t i = 0; i < instruction->literal_count; i++)
            hash = hash_combine(hash, instruction->literals[i]);
        set_guess(estimate, instruction, (Guess){NULL, (uint32_t)hash | 1}); // zero is no number
        if (!count_once(estimate, hash))
            return;
    }
    estimate->words += cost_of_instruction(instruction);
    count_new_constants(estimate, instruction);
}

// As in `a && i < 4`, once the second test fails. NULL unless that result of an `if` is one constant either way.
static IrValue *constant_of_both_arms(const Estimate *estimate, const IrValue *control, uint32_t index) {
    if (control->op != IR_IF || !yields(ir_region(control, IR_THEN)) || !yields(ir_region(control, IR_ELSE)))
        return NULL;
    IrValue *constant = estimated_constant(estimate, ir_operand(ir_region(control, IR_THEN)->last, index));
    return constant == estimated_constant(estimate, ir_operand(ir_region(control, IR_ELSE)->last, index)) ? constant
                                                                                                          : NULL;
}

static void estimate_uncertain_control(Estimate *estimate, const IrValue *control) {
    estimate->words += cost_of_instruction(control);
    FOR_EACH(region, control->control->regions) {
        FOR_EACH(phi, (*region)->entry.phis)
            assume_unknown(estimate, *phi);
        const IrValue *exit = estimate_region(estimate, *region);
        estimate->words += cost_of_instruction(exit);
        count_new_constants(estimate, exit);
        if ((exit->op == IR_BREAK || exit->op == IR_CONTINUE) && ir_exit_target(exit)->owner == estimate->loop)
            *(exit->op == IR_BREAK ? &estimate->uncertain_breaks : &estimate->uncertain_continues) += 1;
    }
    for (uint32_t i = 0; i < control->control->results.phis.count; i++) {
        IrValue *constant = constant_of_both_arms(estimate, control, i);
        if (constant != NULL)
            assume_value(estimate, control->control->results.phis.items[i], constant);
        else
            assume_unknown(estimate, control->control->results.phis.items[i]);
    }
}

// The one region that runs, if the control instruction is decided and that region ends it in one way.
static const IrRegion *decided_region(const Estimate *estimate, const IrValue *control) {
    const IrValue *selector = control->op != IR_LOOP ? estimated_constant(estimate, ir_operand(control, 0)) : NULL;
    if (selector == NULL || selector->op != IR_CONSTANT)
        return NULL;
    if (control->op == IR_IF)
        return ir_region(control, selector->bits != 0 ? IR_THEN : IR_ELSE);
    const IrRegion *region = ir_region(control, find_case(control, selector->bits));
    IrEdges breaks = {0};
    ir_collect_exits(estimate->optimizer->scratch, &breaks, region, IR_BREAK);
    bool is_plain = breaks.count == (region->last->op == IR_BREAK) && region->last->op != IR_FALLTHROUGH;
    return is_plain && region->entry.phis.count == 0 ? region : NULL;
}

const IrValue *estimate_region(Estimate *estimate, const IrRegion *region) {
    for (const IrValue *instruction = region->first; instruction != region->last;
         instruction = ir_following(instruction)) {
        estimate->steps++;
        if (!ir_has_trait(instruction, IR_HAS_REGIONS)) {
            estimate_instruction(estimate, instruction);
            continue;
        }
        const IrRegion *decided = decided_region(estimate, instruction);
        if (decided == NULL) {
            estimate_uncertain_control(estimate, instruction);
            continue;
        }
        const IrValue *exit = estimate_region(estimate, decided);
        if (exit->op != (instruction->op == IR_IF ? IR_YIELD : IR_BREAK))
            return exit;
        assume_edge(estimate, &instruction->control->results, exit, 0);
    }
    return region->last;
}
