// Value numbering: an instruction gives way to an equal one that is in scope. Dominance is nesting, so one walk does
// it.
#include "passes/analysis/likeness.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/exactness.h"
#include "passes/analysis/operations.h"
#include "passes/pass.h"

// An exact result also serves where an inexact one would do, so exactness is merged, not compared.
enum { MERGED_FLAGS = IR_EXACTNESS };

static uint64_t key_of(const IrValue *instruction, uint32_t stretch) {
    return hash_combine(hash_operation(instruction), (uint64_t)stretch << 16 | (instruction->flags & ~MERGED_FLAGS));
}

static bool has_private_operand(const IrValue *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (ir_operand(instruction, i)->use_count == 1)
            return true;
    }
    return false;
}

// Most instructions are the only user of an operand, and so have no equal. They are only marked with the walk, and
// enter the table if that operand gains users.
bool number_values_pass(Optimizer *optimizer, IrFunction *function) {
    Operations latest = start_operations(optimizer->scratch);
    uint32_t walk = ir_start_walk(optimizer->module);
    uint32_t stretch = 1; // numbers the runs of code in which the same lanes are active
    bool has_changed = false;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        bool concerns_stretches = ir_has_trait(instruction, IR_EXITS | IR_HAS_REGIONS | IR_WRITES | IR_CONVERGENT);
        if (!concerns_stretches && has_private_operand(instruction)) {
            instruction->walk = walk;
            continue;
        }
        Effects effects = effects_of(instruction);
        if (ir_has_trait(instruction, IR_EXITS | IR_HAS_REGIONS) || (effects & IR_WRITES) != 0) {
            stretch++;
            continue;
        }
        if ((effects & IR_READS) != 0 || instruction->op == IR_VARIABLE)
            continue;
        bool is_bound_to_stretch = depends_on_active_lanes(instruction, effects);
        IrValue **slot = operation_slot(&latest, key_of(instruction, is_bound_to_stretch * stretch));
        IrValue *earlier = *slot;
        if (earlier == NULL || !is_same_operation(earlier, instruction) ||
            !ir_region_contains(earlier->region, instruction->region)) {
            *slot = instruction;
            continue;
        }
        IrValue *user = earlier->use_count == 1 ? earlier->uses->user : NULL;
        if (user != NULL && user->walk == walk)
            *operation_slot(&latest, key_of(user, 0)) = user;
        earlier->flags |= instruction->flags;
        ir_replace(instruction, earlier);
        has_changed = true;
    }
    return has_changed;
}
