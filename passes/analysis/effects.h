// The one place that says whether code may move, merge, be speculated or go. It refines the opcode table's traits by
// what an instruction works on, and answers alike for an instruction, a region and a call. Passes keep no lists of
// their own; passes/promises.h checks that they have heeded the answers.
#pragma once

#include "ssa/ir.h"

// A set of effects holds these and the traits IR_READS, IR_WRITES, IR_CONVERGENT and IR_GUARDED.
enum {
    // Reads memory that another invocation may write meanwhile, so that a loop around it may be waiting.
    EFFECT_POLLS = 1 << 12,
    // Goes through an index that must be the same for all invocations that run it together: one into descriptors,
    // unless it is NonUniform, or into an array in push constants.
    EFFECT_NEEDS_UNIFORM_INDEX = 1 << 13,
    // So what follows may not run.
    EFFECT_ENDS_INVOCATION = 1 << 14,
    TRAIT_EFFECTS = IR_READS | IR_WRITES | IR_CONVERGENT | IR_GUARDED,
    ALL_EFFECTS = TRAIT_EFFECTS | EFFECT_POLLS | EFFECT_NEEDS_UNIFORM_INDEX | EFFECT_ENDS_INVOCATION,
};

typedef uint16_t Effects;

// Memory

// What is left once all chains are stripped: a variable, a global, a parameter, or any other source of a pointer.
IrValue *pointer_root(const IrValue *pointer);
// Whether the memory holds one value for as long as the invocation runs.
bool is_read_only_pointer(const IrValue *pointer);
// Whether the memory is a variable or a stage variable of this invocation.
bool is_own_memory(const IrValue *pointer);
// Whether the memory may change with no instruction of this invocation in between.
bool is_volatile_pointer(const IrValue *pointer);

// Effects

Effects refine_effects(const IrValue *instruction, Effects traits);

// A load of read-only memory lacks IR_READS, and a call has what its callee's summary has. Nested regions are not
// looked at.
static inline Effects effects_of(const IrValue *instruction) {
    Effects traits = ir_opcodes[instruction->op].traits & TRAIT_EFFECTS;
    return traits != 0 ? refine_effects(instruction, traits) : 0;
}

// Whether any of these effects is among the instruction's. Most opcodes answer that by themselves.
static inline bool has_effect(const IrValue *instruction, Effects effects) {
    Effects traits = effects & TRAIT_EFFECTS;
    traits |= (effects & EFFECT_POLLS) != 0 ? IR_READS : 0;
    traits |= (effects & EFFECT_ENDS_INVOCATION) != 0 ? IR_WRITES : 0;
    traits |= (effects & EFFECT_NEEDS_UNIFORM_INDEX) != 0 ? TRAIT_EFFECTS : 0;
    return ir_has_trait(instruction, (IrTrait)traits) && (effects_of(instruction) & effects) != 0;
}

// The same with all that the instruction owns.
Effects effects_within(const IrValue *instruction);
// What a caller can tell of the function. One that waits has IR_WRITES, so that its calls stay.
Effects visible_effects(const IrFunction *function);

static inline void set_summary(IrFunction *function, Effects effects) {
    function->absent_effects = ALL_EFFECTS & ~effects;
}

// For a pass that adds an instruction to a function.
static inline void add_to_summary(IrFunction *function, const IrValue *instruction) {
    function->absent_effects &= (Effects)~effects_of(instruction);
}

// May it move?

// Whether it must keep its place among the other instructions that read or write.
static inline bool is_ordered(Effects effects) {
    return (effects & (IR_READS | IR_WRITES)) != 0;
}

// Whether it gives the same at any later place, for whichever of its invocations get there.
static inline bool can_sink(Effects effects) {
    return !is_ordered(effects) && (effects & IR_CONVERGENT) == 0;
}

// Whether a load of read-only memory must stay before it, since another resource may be bound to that memory.
bool fences_loads(const IrValue *instruction);

// Whether invocations run what follows one after another, so that no code should move there.
static inline bool starts_critical_section(const IrValue *instruction) {
    return instruction->op == IR_BEGIN_INTERLOCK;
}

// Whether it may run where the source would not have run it.
bool can_speculate(const IrValue *instruction);

// Whether it may stand in a new function that is called in its place.
bool can_be_outlined(const IrValue *instruction);

// May it merge?

// Whether one copy may serve the invocations of several branches together.
static inline bool can_join_branches(Effects effects) {
    return (effects & (IR_CONVERGENT | EFFECT_NEEDS_UNIFORM_INDEX)) == 0;
}

// Whether the construct around it may become one that need not keep its invocations together.
static inline bool can_split_invocations(Effects effects) {
    return (effects & IR_CONVERGENT) == 0;
}

// The opposite of that, for an instruction. It is quicker than finding all effects.
static inline bool needs_invocations_together(const IrValue *instruction) {
    return ir_has_trait(instruction, IR_CONVERGENT) && !can_split_invocations(effects_of(instruction));
}

bool holds_convergent(const IrRegion *region);

// Whether an equal instruction can stand for this one only if no branch or effect lies between them.
bool depends_on_active_lanes(const IrValue *instruction, Effects effects);

// May it go?

// Whether the instruction stays although nothing uses it. A store to a local variable goes with the variable.
bool has_lasting_effect(const IrValue *instruction);
// Whether a loop may be waiting for what the instruction reads. That loop stays, and reads anew in each turn.
bool may_be_awaited(const IrValue *instruction);

// Whether the rewrite rules may drop the value once nothing uses it.
static inline bool is_disposable(const IrValue *value) {
    return ir_is_among(value->op, IR_INSTRUCTIONS) && value->op != IR_VARIABLE &&
           !ir_has_trait(value, IR_WRITES | IR_EXITS | IR_HAS_REGIONS);
}
