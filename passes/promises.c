// An instruction keeps its address while a function pass runs, so it is compared with a record of itself.
#include "passes/promises.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/regions.h"
#include "passes/analysis/uniformity.h"
#include "passes/pass.h"

typedef struct Placement {
    const IrValue *instruction, *guard;
    Effects effects;
    uint32_t switch_count;
    const IrValue *waiting_loop, *user; // of a read that may be awaited
} Placement;

struct Placements {
    LIST(Placement) items;
    ValueTable guards; // of the control instructions
    uint32_t convergent_count;
};

// The innermost construct that may keep some invocations from the instruction.
static IrValue *guard_of(const IrValue *instruction) {
    IrValue *parent = instruction->region->parent;
    while (parent != NULL && is_wrapper(parent))
        parent = parent->region->parent;
    return parent;
}

static uint32_t count_switches_around(const IrValue *instruction) {
    uint32_t count = 0;
    for (const IrValue *guard = guard_of(instruction); guard != NULL; guard = guard_of(guard))
        count += guard->op == IR_SWITCH;
    return count;
}

static bool is_convergent(Effects effects) {
    return !can_split_invocations(effects);
}

static Placement place(const IrValue *instruction, Effects effects) {
    Placement placement = {.instruction = instruction, .guard = guard_of(instruction), .effects = effects};
    if (is_convergent(effects))
        placement.switch_count = count_switches_around(instruction);
    if (may_be_awaited(instruction)) {
        placement.user = instruction->uses->user;
        placement.waiting_loop = placement.guard;
        while (placement.waiting_loop->op != IR_LOOP)
            placement.waiting_loop = guard_of(placement.waiting_loop);
    }
    return placement;
}

Placements *record_placements(Arena *arena, const IrFunction *function) {
    Placements *placements = ARENA_NEW(arena, Placements);
    placements->guards.arena = arena;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        Effects effects = effects_of(instruction);
        placements->convergent_count += is_convergent(effects);
        if (ir_has_trait(instruction, IR_HAS_REGIONS))
            value_cell(&placements->guards, instruction)->value = guard_of(instruction);
        else if (effects != 0 && !can_speculate(instruction))
            LIST_PUSH(arena, placements->items, place(instruction, effects));
    }
    return placements;
}

// Code after `if (c) { leave }` is guarded as well as code in its other arm.
static bool guards_what_follows(const IrValue *guard) {
    return guard->region != NULL && guard->op == IR_IF &&
           !(yields(ir_region(guard, IR_THEN)) && yields(ir_region(guard, IR_ELSE)));
}

static bool is_inside(const IrValue *instruction, const IrValue *control) {
    while (instruction != NULL && instruction != control)
        instruction = instruction->region->parent;
    return instruction != NULL;
}

static bool has_left_its_guard(const Placements *before, const Placement *placement) {
    const IrValue *now = guard_of(placement->instruction), *outer = placement->guard;
    if (outer == NULL || guards_what_follows(outer) || is_inside(placement->instruction, outer))
        return false;
    while (outer != NULL && outer != now)
        outer = value_lookup(&before->guards, outer).value;
    return outer == now;
}

// A read may take the value that the same turn has written.
static bool has_stopped_waiting(const Placement *placement) {
    const IrValue *loop = placement->waiting_loop;
    if (loop == NULL || loop->region == NULL)
        return loop != NULL;
    bool is_replaced = placement->instruction->region == NULL && placement->user->region != NULL;
    return is_replaced && (effects_within(loop) & (EFFECT_POLLS | IR_WRITES)) == 0;
}

static const char *judge(const Placements *before, const Placement *placement, bool decides_branches) {
    if (!decides_branches && has_stopped_waiting(placement))
        return "was awaited by a loop that no longer waits";
    if (placement->instruction->region == NULL)
        return NULL;
    if (is_convergent(placement->effects) && count_switches_around(placement->instruction) > placement->switch_count)
        return "needs its invocations together, and has come under a switch";
    if (decides_branches || !has_left_its_guard(before, placement))
        return NULL;
    if (!can_join_branches(placement->effects))
        return "depends on the invocations of its branch, and has left it";
    // Where the branch is still there, the instruction stands for twins in all of its arms.
    return placement->guard->region == NULL ? "may not be speculated, and has lost its branch" : NULL;
}

IrFault find_misplacement(Arena *arena, const Placements *before, const IrFunction *function, bool decides_branches) {
    FOR_EACH(placement, before->items) {
        const char *complaint = judge(before, placement, decides_branches);
        const IrValue *culprit = placement->instruction;
        if (complaint != NULL)
            return (IrFault){.message = arena_format(arena, "%s %s", ir_opcodes[culprit->op].name, complaint),
                             .location = culprit->location};
    }
    uint32_t convergent_count = 0;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body)
        convergent_count += is_convergent(effects_of(instruction));
    if (convergent_count > before->convergent_count && !decides_branches)
        return (IrFault){.message = "a convergent instruction has been copied", .location = function->location};
    return (IrFault){0};
}

// Reads and writes are left out: a function that comes to pass a variable by pointer has none that its callers can see.
IrFault find_false_summary(const IrModule *module) {
    FOR_EACH(function, module->functions) {
        Effects denied =
            (*function)->absent_effects & (IR_CONVERGENT | EFFECT_NEEDS_UNIFORM_INDEX | EFFECT_ENDS_INVOCATION);
        if (denied != 0 && (visible_effects(*function) & denied) != 0)
            return (IrFault){.message = "a function has effects that its summary denies",
                             .location = (*function)->location};
    }
    return (IrFault){0};
}

static bool is_indexed_dynamically(const IrValue *pointer) {
    IR_FOR_EACH_USE(use, pointer) {
        if (use->user->op == IR_CHAIN ? is_indexed_dynamically(use->user) : needs_uniform_index(pointer))
            return true;
    }
    return false;
}

uint32_t count_dynamically_indexed(const IrModule *module) {
    uint32_t count = 0;
    FOR_EACH(global, module->globals)
        count += (*global)->value->op == IR_GLOBAL && is_indexed_dynamically((*global)->value);
    return count;
}

uint64_t hash_code(const IrFunction *function) {
    uint64_t hash = hash_combine(function->result_type->id, function->parameters.count);
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        hash = hash_combine(hash_combine(hash, (uint64_t)instruction->id << 16 | instruction->flags), instruction->op);
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            hash = hash_combine(hash, ir_operand(instruction, i)->id);
    }
    return hash;
}

uint64_t hash_declarations(const IrModule *module) {
    uint64_t hash = module->functions.count;
    FOR_EACH(global, module->globals)
        hash = hash_combine(hash, (uint64_t)(*global)->value->type->id << 32 | (*global)->decorations.count);
    FOR_EACH(entry, module->entry_points)
        hash = hash_combine(hash, (*entry)->interface.count);
    return hash;
}
