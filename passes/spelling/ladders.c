// The comparisons that a ladder is made of.
#include "passes/spelling/ladders.h"
#include "passes/analysis/cost.h"

// A comparison of the selector with a constant holds for one value, or for those up to a bound, or for all others.
static const struct {
    IrOp op;
    bool outcome, is_bound, includes_constant;
} comparisons[] = {
    {IR_INT_EQUAL, true, false, true},          {IR_INT_NOT_EQUAL, false, false, true},
    {IR_UNSIGNED_LESS, true, true, false},      {IR_UNSIGNED_GREATER_EQUAL, false, true, false},
    {IR_UNSIGNED_LESS_EQUAL, true, true, true}, {IR_UNSIGNED_GREATER, false, true, true},
};

Rung rung_of(const IrValue *test) {
    size_t row = 0;
    while (row < COUNT_OF(comparisons) && comparisons[row].op != test->op)
        row++;
    const IrValue *key = row < COUNT_OF(comparisons) ? ir_operand(test, 1) : NULL;
    if (key == NULL || key->op != IR_CONSTANT || key->type->width != 32)
        return (Rung){0};
    uint32_t words = cost_of_instruction(test) + (key->use_count == 1 ? cost_of_constant(key) : 0);
    return (Rung){.selector = ir_operand(test, 0),
                  .outcome = comparisons[row].outcome,
                  .is_bound = comparisons[row].is_bound,
                  .first = comparisons[row].is_bound ? 0 : key->bits,
                  .end = key->bits + comparisons[row].includes_constant,
                  .words = test->use_count == 1 ? words : 0};
}

bool add_rung(Ladder *ladder, Rung rung) {
    uint32_t count = ladder->keys.count;
    ladder->selector = ladder->selector != NULL ? ladder->selector : rung.selector;
    for (uint64_t key = rung.first; rung.selector == ladder->selector && key < rung.end; key++) {
        void **slot = map_slot(&ladder->has_key, ladder->arena, key);
        if (*slot == NULL)
            LIST_PUSH(ladder->arena, ladder->keys, key);
        *slot = ladder;
    }
    return ladder->keys.count > count;
}
