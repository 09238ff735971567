// Unrolls a loop with a constant number of turns where that is smaller. Other loops stay, with their hints, for the
// driver to unroll.
#include "passes/analysis/cost.h"
#include "passes/analysis/decisions.h"
#include "passes/edit/control.h"

enum { MOST_STEPS = 1 << 13 }; // instructions walked in trying one loop
// Trying a loop walks all that it holds, so trying each loop of a deep nest would take quadratic time.
enum { MOST_INNER_NESTING = 16 };

enum { CLOSE_FACTOR = 3 }; // a search tries nothing that the estimate finds larger by more

// The estimate misses some of what the rewrite rules find once the indices into vectors, tables and local arrays are
// constants, so the copies of a loop that has such indices get three eighths more.
static uint32_t allowance_for_copies(const IrValue *loop) {
    uint32_t words = cost_of_tree(loop);
    IR_FOR_EACH_INSTRUCTION(instruction, ir_region(loop, IR_BODY)) {
        bool is_local_chain = instruction->op == IR_CHAIN && (instruction->type->storage == SpvStorageClassFunction ||
                                                              instruction->type->storage == SpvStorageClassPrivate);
        if (is_local_chain || instruction->op == IR_EXTRACT_DYNAMIC || instruction->op == IR_INSERT_DYNAMIC)
            return words * 11 / 8;
    }
    return words;
}

static bool unroll_if_smaller(Optimizer *optimizer, IrFunction *function, IrValue *loop) {
    uint32_t words = allowance_for_copies(loop), turns = count_turns(optimizer, loop, words, MOST_STEPS);
    if (is_searching(optimizer)) {
        uint32_t with_more_room = count_turns(optimizer, loop, CLOSE_FACTOR * words, MOST_STEPS);
        turns =
            with_more_room > 0 && decide(optimizer, DECIDE_UNROLLING, loop->location, turns > 0) ? with_more_room : 0;
    }
    return has_room_for(optimizer->module, (uint64_t)words * turns) && unroll(optimizer, function, loop, turns);
}

// A loop around one that was unrolled waits until the copies are folded.
static bool unroll_in_region(Optimizer *optimizer, IrFunction *function, IrRegion *region) {
    bool has_changed = false;
    IR_FOR_EACH_CONTROL(control, region) {
        bool has_changed_inside = false;
        FOR_EACH(nested, control->control->regions)
            has_changed_inside |= unroll_in_region(optimizer, function, *nested);
        if (has_changed_inside)
            has_changed = true;
        else if (control->op == IR_LOOP && (control->flags & IR_HINT_LOOP) == 0 &&
                 deepest_nesting(ir_region(control, IR_BODY)) <= MOST_INNER_NESTING)
            has_changed |= unroll_if_smaller(optimizer, function, control);
    }
    return has_changed;
}

bool unroll_pass(Optimizer *optimizer, IrFunction *function) {
    return unroll_in_region(optimizer, function, function->body);
}
