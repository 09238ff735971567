// Shrinks the critical section of a pixel shader's ordered views to the statements that touch shared memory, since
// overlapping pixels run it one after another. Both ends stay outside all control flow, where they run exactly once.
#include "passes/analysis/effects.h"
#include "passes/pass.h"

static bool needs_order(const IrValue *instruction) {
    if ((instruction->op == IR_LOAD || instruction->op == IR_STORE) && is_own_memory(ir_operand(instruction, 0)))
        return false;
    return instruction->op == IR_RETURN || is_ordered(effects_of(instruction));
}

static bool holds_ordered_work(const IrValue *statement) {
    for (uint32_t index = 0; ir_has_trait(statement, IR_HAS_REGIONS) && index < statement->control->regions.count;
         index++) {
        IR_FOR_EACH_INSTRUCTION(instruction, ir_region(statement, index)) {
            if (needs_order(instruction))
                return true;
        }
    }
    return needs_order(statement);
}

bool narrow_interlock_pass(Optimizer *optimizer, IrFunction *function) {
    (void)optimizer;
    IrValue *begin = NULL, *first = NULL, *last = NULL;
    IR_FOR_EACH(statement, function->body) {
        if (statement->op == IR_BEGIN_INTERLOCK) {
            begin = statement;
        } else if (statement->op == IR_END_INTERLOCK && first != NULL) {
            bool has_changed = begin->next != first || last->next != statement;
            ir_move_before(begin, first);
            if (last->next != statement)
                ir_move_before(statement, last->next);
            return has_changed;
        } else if (begin != NULL && holds_ordered_work(statement)) {
            first = first != NULL ? first : statement;
            last = statement;
        }
    }
    return false;
}
