// Changes to operands, and to the places of instructions.
#include "ssa/edit.h"

#include "ssa/debug.h"

void ir_set_use(IrUse *use, IrValue *value) {
    if (use->value != NULL) {
        *use->link = use->next;
        if (use->next != NULL)
            use->next->link = use->link;
        use->value->is_unchanged &= --use->value->use_count > IR_FEW_USES;
    }
    use->user->is_unchanged = false;
    use->value = value;
    if (value == NULL)
        return;
    use->next = value->uses;
    use->link = &value->uses;
    if (use->next != NULL)
        use->next->link = &use->next;
    value->uses = use;
    value->use_count++;
}

void ir_relocate_use(IrUse *to, IrUse *from) {
    if (to == from)
        return;
    *to = *from;
    from->value = NULL;
    if (to->value == NULL)
        return;
    *to->link = to;
    if (to->next != NULL)
        to->next->link = &to->next;
}

void ir_set_operands(IrModule *module, IrValue *user, IrValue *const *values, uint32_t count) {
    if (count > user->operand_count)
        ir_insert_operands(module, user, user->operand_count, NULL, count - user->operand_count);
    else
        ir_remove_operands(user, count, user->operand_count - count);
    for (uint32_t i = 0; i < count; i++)
        ir_set_operand(user, i, values[i]);
}

void ir_insert_operands(IrModule *module, IrValue *user, uint32_t index, IrValue *const *values, uint32_t count) {
    assert(index <= user->operand_count);
    if (count == 0)
        return;
    ir_count_growth(module, user->operand_count + count, user->location);
    IrUse *operands = ARENA_ARRAY(ir_arena_for(module, user->op), IrUse, user->operand_count + count);
    for (uint32_t i = 0; i < user->operand_count; i++)
        ir_relocate_use(&operands[i < index ? i : i + count], &user->operands[i]);
    for (uint32_t i = 0; i < count; i++) {
        operands[index + i].user = user;
        ir_set_use(&operands[index + i], values != NULL ? values[i] : NULL);
    }
    user->operands = operands;
    user->operand_count += count;
}

void ir_append_operand(IrModule *module, IrValue *user, IrValue *value) {
    ir_insert_operands(module, user, user->operand_count, &value, 1);
}

void ir_remove_operands(IrValue *user, uint32_t index, uint32_t count) {
    assert(index + count <= user->operand_count);
    for (uint32_t i = index; i < index + count; i++)
        ir_set_operand(user, i, NULL);
    for (uint32_t i = index + count; i < user->operand_count; i++)
        ir_relocate_use(&user->operands[i - count], &user->operands[i]);
    user->operand_count -= count;
}

void ir_filter_operands(IrValue *user, uint32_t first, const bool *is_dropped, uint32_t count) {
    uint32_t kept = first;
    for (uint32_t i = first; i < user->operand_count; i++) {
        if (i < first + count && is_dropped[i - first])
            ir_set_operand(user, i, NULL);
        else
            ir_relocate_use(&user->operands[kept++], &user->operands[i]);
    }
    user->operand_count = kept;
}

IrValue **ir_operand_values(Arena *arena, const IrValue *user) {
    IrValue **values = ARENA_ARRAY(arena, IrValue *, user->operand_count);
    for (uint32_t i = 0; i < user->operand_count; i++)
        values[i] = ir_operand(user, i);
    return values;
}

void ir_set_literals(IrModule *module, IrValue *instruction, const uint32_t *literals, uint32_t count) {
    instruction->literals = count > 0 ? arena_copy(module->arena, literals, count * sizeof *literals) : NULL;
    instruction->literal_count = count;
}

void ir_replace_uses(IrValue *old, IrValue *replacement) {
    assert(old != replacement || old->uses == NULL);
    if (ir_debug_of(old) != NULL)
        ir_debug_replace(ir_debug_of(old), old, replacement);
    while (old != replacement && old->uses != NULL)
        ir_set_use(old->uses, replacement);
}

static void detach(IrValue *instruction) {
    IrRegion *region = instruction->region;
    if (region == NULL)
        return;
    *(instruction->previous != NULL ? &instruction->previous->next : &region->first) = instruction->next;
    *(instruction->next != NULL ? &instruction->next->previous : &region->last) = instruction->previous;
    region->knows_controls &= !ir_has_trait(instruction, IR_HAS_REGIONS);
    instruction->region = NULL;
    instruction->previous = instruction->next = NULL;
}

static void place(IrValue *instruction, IrRegion *region, IrValue *before) {
    assert(before == NULL || before->region == region);
    if (instruction == before)
        return;
    detach(instruction);
    region->knows_controls &= !ir_has_trait(instruction, IR_HAS_REGIONS);
    instruction->region = region;
    instruction->next = before;
    instruction->previous = before != NULL ? before->previous : region->last;
    *(instruction->previous != NULL ? &instruction->previous->next : &region->first) = instruction;
    *(before != NULL ? &before->previous : &region->last) = instruction;
}

void ir_move(IrValue *instruction, IrRegion *region, IrValue *before) {
    if (instruction->region != NULL && instruction != before && ir_debug_of(instruction) != NULL)
        ir_debug_move(ir_debug_of(instruction), instruction, region, before);
    place(instruction, region, before);
}

void ir_move_range(IrValue *first, const IrValue *end, IrRegion *region, IrValue *before) {
    // An exit that stays behind may now come before the code that led to it.
    if (first != end && end != NULL && ir_has_trait(end, IR_EXITS))
        ir_forget_sites(end, NULL);
    while (first != end) {
        IrValue *next = ir_following(first);
        place(first, region, before);
        first = next;
    }
}

void ir_remove_redundant(IrValue *instruction) {
    if (ir_has_trait(instruction, IR_HAS_REGIONS)) {
        FOR_EACH(region, instruction->control->regions)
            ir_remove_from((*region)->first);
    }
    ir_remove_operands(instruction, 0, instruction->operand_count);
    detach(instruction);
}

void ir_remove(IrValue *instruction) {
    if ((instruction->op == IR_STORE || instruction->op == IR_VARIABLE) && ir_debug_of(instruction) != NULL)
        ir_debug_remove(ir_debug_of(instruction), instruction);
    ir_remove_redundant(instruction);
}

void ir_remove_from(IrValue *first) {
    while (first != NULL) {
        IrValue *next = first->next;
        ir_remove_redundant(first);
        first = next;
    }
}

void ir_replace(IrValue *instruction, IrValue *replacement) {
    ir_replace_uses(instruction, replacement);
    ir_remove(instruction);
}

IrRegion *ir_defining_region(const IrValue *value) {
    if (value->op != IR_PHI)
        return value->region;
    return value->join->region != NULL ? value->join->region : value->join->owner->region;
}

bool ir_region_contains(const IrRegion *outer, const IrRegion *inner) {
    while (inner != NULL && inner != outer)
        inner = inner->parent != NULL ? inner->parent->region : NULL;
    return inner != NULL;
}

IrBuilder ir_builder_after(IrModule *module, IrFunction *function, const IrValue *value) {
    IrValue *before = function->body->first;
    if (value->op == IR_PHI)
        before = value->join->region != NULL ? value->join->region->first : value->join->owner->next;
    else if (value->region != NULL)
        before = value->next;
    while (before->op == IR_VARIABLE)
        before = before->next;
    IrBuilder builder = ir_builder_before(module, function, before);
    builder.flags = 0;
    builder.site = NULL;
    return builder;
}
