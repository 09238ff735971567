// Computes once what two branches both compute, before the control flow that parts them. An access to memory or to an
// image moves only to a place from where it was certain to run, and a convergent operation never moves.
#include "passes/analysis/effects.h"
#include "passes/analysis/likeness.h"
#include "passes/analysis/operations.h"
#include "passes/edit/control.h"

// The exits passed so far that lead out of the control flow around the walk.
typedef struct Exits {
    uint32_t breaks, continues, returns;
} Exits;

typedef struct Hoister {
    Arena *scratch;
    Operations latest;
    Exits exits;
    ValueTable exits_before; // their sum, at each control instruction
    bool has_changed;
} Hoister;

static uint32_t exit_count(const Hoister *hoister) {
    return hoister->exits.breaks + hoister->exits.continues + hoister->exits.returns;
}

static bool is_certain_to_run(const Hoister *hoister, const IrValue *earlier, const IrValue *later,
                              const IrValue *control) {
    bool are_in_both_arms =
        control->op == IR_IF && earlier->region->parent == control && later->region->parent == control;
    return (are_in_both_arms || later->region == control->region) &&
           value_lookup(&hoister->exits_before, control).number == exit_count(hoister);
}

// Makes `earlier` visible at `later`, if it may move that far.
static bool bring_into_view(const Hoister *hoister, IrValue *earlier, const IrValue *later) {
    IrValue *control = earlier;
    while (!ir_region_contains(control->region, later->region))
        control = control->region->parent;
    if (control == earlier)
        return true;
    if (!can_speculate(earlier) &&
        !(can_join_branches(effects_of(earlier)) && is_certain_to_run(hoister, earlier, later, control)))
        return false;
    for (uint32_t i = 0; control->op == IR_LOOP && i < earlier->operand_count; i++) {
        if (!is_defined_outside(ir_operand(earlier, i), control))
            return false;
    }
    ir_move_before(earlier, control);
    return true;
}

static void hoist_instruction(Hoister *hoister, IrValue *instruction) {
    IrValue **slot = operation_slot(&hoister->latest, hash_operation(instruction));
    IrValue *earlier = *slot;
    if (earlier != NULL && earlier->flags == instruction->flags && is_same_operation(earlier, instruction) &&
        bring_into_view(hoister, earlier, instruction)) {
        ir_replace(instruction, earlier);
        hoister->has_changed = true;
    } else {
        *slot = instruction;
    }
}

static bool may_have_twin(const IrValue *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (ir_operand(instruction, i)->use_count < 2)
            return false;
    }
    return instruction->op != IR_VARIABLE && can_sink(effects_of(instruction));
}

static void hoist_from_region(Hoister *hoister, IrRegion *region) {
    IR_FOR_EACH(instruction, region) {
        if (ir_has_trait(instruction, IR_HAS_REGIONS)) {
            Exits outer = hoister->exits;
            value_cell(&hoister->exits_before, instruction)->number = exit_count(hoister);
            FOR_EACH(nested, instruction->control->regions)
                hoist_from_region(hoister, *nested);
            hoister->exits.breaks = instruction->op != IR_IF ? outer.breaks : hoister->exits.breaks;
            hoister->exits.continues = instruction->op == IR_LOOP ? outer.continues : hoister->exits.continues;
        } else if (instruction != region->last && may_have_twin(instruction)) {
            hoist_instruction(hoister, instruction);
        } else {
            hoister->exits.returns += has_effect(instruction, EFFECT_ENDS_INVOCATION);
        }
    }
    hoister->exits.breaks += region->last->op == IR_BREAK;
    hoister->exits.continues += region->last->op == IR_CONTINUE;
    hoister->exits.returns += !feeds_phis(region->last);
}

bool hoist_pass(Optimizer *optimizer, IrFunction *function) {
    Hoister hoister = {.scratch = optimizer->scratch,
                       .latest = start_operations(optimizer->scratch),
                       .exits_before = {.arena = optimizer->scratch}};
    hoist_from_region(&hoister, function->body);
    return hoister.has_changed;
}
