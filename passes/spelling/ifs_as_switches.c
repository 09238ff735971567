// Spells `if (x == k)` as a switch, at -Os. A case takes two words, where a comparison takes five and a constant.
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/regions.h"
#include "passes/spelling/ladders.h"

enum { MOST_CASES = 8, COST_CASE = 2 };

// A condition that has the value `outcome` just if the selector is one of the ladder's keys.
typedef struct Cases {
    Ladder ladder;
    bool outcome;
    uint32_t freed_words;
} Cases;

static bool find_cases(Cases *cases, const IrValue *test, uint32_t depth) {
    if (test->use_count != 1 || test->region == NULL || depth == MOST_CASES)
        return false;
    if (test->op == (cases->outcome ? IR_LOGICAL_OR : IR_LOGICAL_AND)) {
        cases->freed_words += cost_of_instruction(test);
        return find_cases(cases, ir_operand(test, 0), depth + 1) && find_cases(cases, ir_operand(test, 1), depth + 1);
    }
    Rung rung = rung_of(test);
    if (rung.selector == NULL || rung.outcome != cases->outcome || rung.end - rung.first > MOST_CASES)
        return false;
    add_rung(&cases->ladder, rung);
    cases->freed_words += rung.words;
    return rung.selector == cases->ladder.selector && cases->ladder.keys.count <= MOST_CASES;
}

static void turn_into_switch(IrModule *module, IrValue *branch, const Cases *cases) {
    IrRegion *chosen = ir_region(branch, cases->outcome ? IR_THEN : IR_ELSE);
    FOR_EACH(key, cases->ladder.keys)
        LIST_PUSH(module->arena, chosen->case_values, *key);
    FOR_EACH(arm, branch->control->regions) {
        (*arm)->is_default = *arm != chosen;
        if (yields(*arm))
            (*arm)->last->op = IR_BREAK;
    }
    branch->op = IR_SWITCH;
    ir_set_operand(branch, 0, cases->ladder.selector);
}

// The emitter has a shorter form for a bare `continue`, and for an arm with code beside one that leaves.
static bool needs_the_same_blocks(const IrValue *branch) {
    for (uint32_t arm = IR_THEN; arm <= IR_ELSE; arm++) {
        const IrRegion *own = ir_region(branch, arm), *other = ir_region(branch, 1 - arm);
        if (own->first->op == IR_CONTINUE || (!yields(own) && !(yields(other) && is_empty_region(other))))
            return false;
    }
    return true;
}

static bool respell(Optimizer *optimizer, IrValue *branch) {
    if ((branch->flags & (IR_HINT_BRANCH | IR_HINT_FLATTEN)) != 0 || !needs_the_same_blocks(branch))
        return false;
    for (uint32_t outcome = 0; outcome < 2; outcome++) {
        Cases cases = {.ladder = {.arena = optimizer->scratch}, .outcome = outcome};
        // Without its cases, a switch is one word shorter than a conditional branch.
        if (find_cases(&cases, ir_operand(branch, 0), 0) && cases.ladder.keys.count > 0 &&
            cases.ladder.keys.count * COST_CASE <= cases.freed_words) {
            turn_into_switch(optimizer->module, branch, &cases);
            return true;
        }
    }
    return false;
}

// What keeps an `if` from becoming a switch. It would catch a break, and it may run apart the invocations whose
// selectors differ. They need not meet again after it either, unless all of them reach its end.
enum { HOLDS_BREAK = 1, HOLDS_CONVERGENT = 2, HOLDS_OTHER_EXIT = 4 };

typedef struct Respeller {
    Optimizer *optimizer;
    uint32_t obstacles; // those that count in this function
    bool has_changed;
} Respeller;

static uint32_t respell_in_region(Respeller *respeller, const IrRegion *region) {
    IrOp exit = region->last->op;
    bool leaves = exit == IR_CONTINUE || !feeds_phis(region->last);
    uint32_t obstacles = exit == IR_BREAK ? HOLDS_BREAK : leaves ? HOLDS_OTHER_EXIT : 0;
    IR_FOR_EACH(instruction, region) {
        if (!ir_has_trait(instruction, IR_HAS_REGIONS)) {
            obstacles |= needs_invocations_together(instruction) ? HOLDS_CONVERGENT : 0;
            continue;
        }
        uint32_t inner = 0;
        FOR_EACH(nested, instruction->control->regions)
            inner |= respell_in_region(respeller, *nested);
        obstacles |= instruction->op == IR_IF ? inner : inner & ~HOLDS_BREAK;
        if (instruction->op == IR_IF && (inner & respeller->obstacles) == 0)
            respeller->has_changed |= respell(respeller->optimizer, instruction);
    }
    return obstacles;
}

bool ifs_as_switches_pass(Optimizer *optimizer, IrFunction *function) {
    Respeller respeller = {optimizer, HOLDS_BREAK | HOLDS_CONVERGENT, false};
    if (holds_convergent(function->body))
        respeller.obstacles |= HOLDS_OTHER_EXIT;
    respell_in_region(&respeller, function->body);
    return respeller.has_changed;
}
