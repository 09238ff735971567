// Gives each ordinary stage variable its location.
#include <stdlib.h>

#include "sema/lower/interface/number_set.h"
#include "sema/lower/interface/stages/signature.h"

typedef struct Locator {
    Lowering *lowering;
    NumberSet taken; // the index for dual-source blending is the upper half of each number
} Locator;

static void place(Locator *locator, const StageVariable *variable, uint32_t location) {
    Lowering *lowering = locator->lowering;
    IrDecorations *decorations = &variable->node->global->decorations;
    const IrDecoration *index = ir_find_decoration(decorations, SpvDecorationIndex);
    uint64_t number = (uint64_t)(index != NULL ? index->literals.items[0] : 0) << 32 | location;
    if (find_free_numbers(&locator->taken, number, variable->location_count) != number &&
        ir_find_decoration(decorations, SpvDecorationComponent) == NULL)
        report_error(lowering->context, variable->declaration->location, "location %u of %s is already taken", location,
                     describe_point(variable->port.point));
    take_numbers(lowering->arena, &locator->taken, number, variable->location_count);
    ir_decorate_with(lowering->module, decorations, SpvDecorationLocation, location);
}

static int compare_semantics(const void *left_pointer, const void *right_pointer) {
    const StageVariable *left = *(const StageVariable *const *)left_pointer;
    const StageVariable *right = *(const StageVariable *const *)right_pointer;
    int order = strcmp(left->semantic.text, right->semantic.text);
    return order != 0 ? order : left < right ? -1 : 1;
}

// Hull and domain shaders declare control points and patch constants in any order, so only the alphabet makes
// their locations agree.
static bool is_alphabetical(const Lowering *lowering, bool of_outputs) {

    return lowering->options->alphabetical_stage_order || lowering->stage == (of_outputs ? STAGE_HULL : STAGE_DOMAIN);
}

// Inline SPIR-V may have made it a built-in, or placed it.
static bool needs_location(const StageVariable *variable) {
    if (variable->builtin != NULL)
        return false;
    const IrDecorations *decorations = &variable->node->global->decorations;
    return ir_find_decoration(decorations, SpvDecorationLocation) == NULL &&
           ir_find_decoration(decorations, SpvDecorationBuiltIn) == NULL;
}

static bool needs_location_among(const StageVariable *variable, bool of_outputs) {
    return ((variable->port.point & OUTPUT_POINTS) != 0) == of_outputs && needs_location(variable);
}

// A pixel shader's PointSize is an ordinary input here, but a built-in to the peers, and so has no location to give.
static bool stands_for_builtin(const StageVariable *variable) {
    return find_attribute(&variable->declaration->attributes, "vk::builtin") != NULL;
}

static void place_anywhere(Locator *locator, const StageVariable *variable) {
    place(locator, variable, (uint32_t)find_free_numbers(&locator->taken, 0, variable->location_count));
}

// Explicit locations are neither skipped nor counted, but the others follow the last target.
static void count_locations(Locator *locator, bool of_outputs) {
    const Signature *signature = locator->lowering->interface->signature;
    uint32_t next = 0;
    FOR_EACH(variable, signature->variables) {
        if (of_outputs && variable->is_target && variable->semantic.index >= next)
            next = variable->semantic.index + 1;
    }
    FOR_EACH(variable, signature->variables) {
        if (!needs_location_among(variable, of_outputs))
            continue;
        if (variable->has_location || variable->is_target) {
            place(locator, variable, variable->has_location ? variable->location : variable->semantic.index);
            continue;
        }
        if (!stands_for_builtin(variable))
            place(locator, variable, next);
        next += variable->location_count;
    }
    FOR_EACH(variable, signature->variables) {
        if (needs_location_among(variable, of_outputs))
            place_anywhere(locator, variable);
    }
}

void assign_locations(Lowering *lowering, bool of_outputs) {
    Locator locator = {.lowering = lowering};
    if (lowering->options->dialect.counted_locations) {
        count_locations(&locator, of_outputs);
        return;
    }
    LIST(const StageVariable *) unplaced = {0};
    bool has_explicit_locations = false;
    FOR_EACH(variable, lowering->interface->signature->variables) {
        if (!needs_location_among(variable, of_outputs))
            continue;
        has_explicit_locations |= variable->has_location;
        if (variable->has_location || variable->is_target)
            place(&locator, variable, variable->has_location ? variable->location : variable->semantic.index);
        else
            LIST_PUSH(lowering->arena, unplaced, variable);
    }
    uint32_t first = 0;
    while (first < unplaced.count && stands_for_builtin(unplaced.items[first]))
        first++;
    if (first < unplaced.count && has_explicit_locations)
        report_error(lowering->context, unplaced.items[first]->declaration->location,
                     "this %s needs a vk::location, because another has one", of_outputs ? "output" : "input");
    if (unplaced.count > 1 && is_alphabetical(lowering, of_outputs) && !has_errors(lowering->context))
        qsort(unplaced.items, unplaced.count, sizeof *unplaced.items, compare_semantics);
    FOR_EACH(variable, unplaced)
        place_anywhere(&locator, *variable);
}
