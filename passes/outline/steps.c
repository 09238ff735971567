// Lists the steps, and links those that start alike.
#include "passes/outline/steps.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/regions.h"

static void list_region(Listing *listing, IrFunction *function, const IrRegion *region) {
    IR_FOR_EACH(instruction, region) {
        uint32_t place = listing->steps.count;
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            listing->steps.items[place_of(listing, ir_operand(instruction, i))].last_use = place;
        value_cell(&listing->places, instruction)->number = place;
        bool is_admitted = ir_has_trait(instruction, IR_EXITS) ? feeds_phis(instruction) : can_be_outlined(instruction);
        LIST_PUSH(listing->arena, listing->steps,
                  (ListedStep){.instruction = is_admitted ? instruction : NULL, .function = function});
        for (uint32_t i = 0; ir_has_trait(instruction, IR_HAS_REGIONS) && i < instruction->control->regions.count; i++)
            list_region(listing, function, ir_region(instruction, i));
        listing->steps.items[place].end = listing->steps.count;
    }
}

static void link_alike_starts(Listing *listing) {
    Map later = map_with_room(listing->arena);
    uint64_t form = 0;
    for (uint32_t place = listing->steps.count - 1; place-- > 0;) {
        ListedStep *step = &listing->steps.items[place];
        if (step[0].instruction == NULL)
            continue;
        uint64_t next_form = form;
        form = hash_form(step[0].instruction);
        step->form = (uint32_t)form;
        if (ir_has_trait(step[0].instruction, IR_EXITS) || step[1].instruction == NULL)
            continue;
        void **next = map_slot(&later, listing->arena, hash_combine(form * 3, next_form));
        step->next_alike = *next != NULL ? (uint32_t)((ListedStep *)*next - listing->steps.items) : 0;
        *next = step;
    }
}

Listing list_steps(Arena *arena, const IrModule *module) {
    Listing listing = {.arena = arena, .places = {.arena = arena}};
    LIST_PUSH(arena, listing.steps, (ListedStep){0});
    FOR_EACH(function, module->functions)
        list_region(&listing, *function, (*function)->body);
    LIST_PUSH(arena, listing.steps, (ListedStep){0});
    link_alike_starts(&listing);
    return listing;
}

bool can_hold(const Listing *listing, uint32_t start, uint32_t place) {
    const IrValue *instruction = listing->steps.items[place].instruction;
    return instruction != NULL &&
           (!ir_has_trait(instruction, IR_EXITS) || place_of(listing, ir_exit_target(instruction)->owner) >= start);
}

bool is_same_result(const IrValue *one, const IrValue *other) {
    if (one->op != IR_PHI || other->op != IR_PHI)
        return one->op == other->op;
    const IrRegion *region = one->join->region, *other_region = other->join->region;
    return ir_phi_index(one) == ir_phi_index(other) &&
           (region == NULL || other_region == NULL ? region == other_region
                                                   : ir_region_index(region) == ir_region_index(other_region));
}
