// Moves a function's instructions next to each other, in program order. Passes leave them scattered among several times
// as many dead ones, and once that outgrows the processor's caches, every walk waits for memory.
#include "ssa/edit.h"

static IrValue *relocate_value(Arena *arena, IrValue *old) {
    IrValue *value = arena_allocate(arena, sizeof(IrValue) + old->operand_count * sizeof(IrUse));
    *value = *old;
    if (value->uses != NULL)
        value->uses->link = &value->uses;
    for (IrUse *use = value->uses; use != NULL; use = use->next)
        use->value = value;
    value->operands = (IrUse *)(value + 1);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        ir_relocate_use(&value->operands[i], &old->operands[i]);
        value->operands[i].user = value;
    }
    if (value->literal_count > 0)
        value->literals = arena_copy(arena, value->literals, value->literal_count * sizeof(uint32_t));
    return value;
}

static void relocate_phis(Arena *arena, IrJoin *join, IrValue *owner) {
    join->owner = owner;
    FOR_EACH(phi, join->phis) {
        *phi = relocate_value(arena, *phi);
        (*phi)->join = join;
    }
}

static IrRegion *relocate_region(Arena *arena, const IrRegion *old, IrValue *parent);

static void relocate_regions(Arena *arena, IrValue *owner) {
    IrControl *control = owner->control = arena_copy(arena, owner->control, sizeof *control);
    control->regions.capacity = control->regions.count;
    control->regions.items =
        (IrRegion **)arena_copy(arena, (void *)control->regions.items, control->regions.count * sizeof(IrRegion *));
    FOR_EACH(region, control->regions)
        *region = relocate_region(arena, *region, owner);
    relocate_phis(arena, &control->results, owner);
}

static IrRegion *relocate_region(Arena *arena, const IrRegion *old, IrValue *parent) {
    IrRegion *region = arena_copy(arena, old, sizeof *region);
    region->parent = parent;
    region->entry.region = region;
    relocate_phis(arena, &region->entry, parent);
    region->last = NULL;
    region->knows_controls = false;
    for (IrValue **link = &region->first; *link != NULL; link = &region->last->next) {
        prefetch_along(*link, FORWARDS);
        IrValue *instruction = *link = relocate_value(arena, *link);
        instruction->region = region;
        instruction->previous = region->last;
        region->last = instruction;
        if (ir_has_trait(instruction, IR_HAS_REGIONS))
            relocate_regions(arena, instruction);
    }
    return region;
}

void ir_move_code(IrModule *module, IrFunction *function) {
    function->body = relocate_region(module->code_arena, function->body, NULL);
}
