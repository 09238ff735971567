// Lists the steps, and links those that start alike.
#include "passes/outline/steps.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/regions.h"

static void list_region(Listing *listing, const IrRegion *region);

static void place_phis(const IrJoin *join) {
    FOR_EACH(phi, join->phis)
        share_number(join->owner, *phi);
}

static void list_control(Listing *listing, const IrControl *control) {
    place_phis(&control->results);
    FOR_EACH(region, control->regions) {
        place_phis(&(*region)->entry);
        list_region(listing, *region);
    }
}

static uint32_t latest_start_for(const Listing *listing, const IrValue *instruction) {
    if (!ir_has_trait(instruction, IR_EXITS))
        return can_be_outlined(instruction) ? UINT32_MAX : 0;
    return feeds_phis(instruction) ? place_of(listing, ir_exit_target(instruction)->owner) : 0;
}

static void list_region(Listing *listing, const IrRegion *region) {
    IR_FOR_EACH(instruction, region) {
        uint32_t place = give_number(&listing->places, instruction);
        ListedStep step = {.instruction = instruction, .latest_start = latest_start_for(listing, instruction)};
        step.form = step.latest_start != 0 ? (uint32_t)hash_form(instruction) : 0;
        LIST_PUSH(listing->arena, listing->steps, step);
        listing->operand_count += instruction->operand_count;
        if (ir_has_trait(instruction, IR_HAS_REGIONS))
            list_control(listing, instruction->control);
        listing->steps.items[place].end = listing->steps.count;
    }
}

static uint64_t first_forms(const ListedStep *start) {
    return (uint64_t)start[0].form << 32 | start[1].form;
}

// The places are their own keys, in a table that never has to grow.
static void link_alike_starts(Listing *listing) {
    ListedStep *steps = listing->steps.items;
    uint32_t mask = UINT32_MAX >> (__builtin_clz(listing->steps.count) - 1);
    uint32_t *later = ARENA_ARRAY(listing->arena, uint32_t, mask + 1);
    for (uint32_t place = listing->steps.count - 2; place > 0; place--) {
        if (!can_hold(listing, place, place) || steps[place + 1].latest_start == 0)
            continue;
        uint64_t forms = first_forms(&steps[place]);
        uint32_t at = (uint32_t)hash_combine(0, forms) & mask;
        while (later[at] != 0 && first_forms(&steps[later[at]]) != forms)
            at = (at + 1) & mask;
        steps[place].next_alike = later[at];
        later[at] = place;
    }
}

Listing list_steps(Arena *arena, IrModule *module) {
    Listing listing = {.arena = arena, .places = start_numbering(module)};
    LIST_PUSH(arena, listing.steps, (ListedStep){0});
    FOR_EACH(function, module->functions)
        list_region(&listing, (*function)->body);
    LIST_PUSH(arena, listing.steps, (ListedStep){0});
    link_alike_starts(&listing);
    return listing;
}

bool is_same_result(const IrValue *one, const IrValue *other) {
    if (one->op != IR_PHI || other->op != IR_PHI)
        return one->op == other->op;
    const IrRegion *region = one->join->region, *other_region = other->join->region;
    return ir_phi_index(one) == ir_phi_index(other) &&
           (region == NULL || other_region == NULL ? region == other_region
                                                   : ir_region_index(region) == ir_region_index(other_region));
}
