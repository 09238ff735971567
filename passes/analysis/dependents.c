// A bounded search along uses.
#include "passes/analysis/dependents.h"

enum { MOST_DEPENDENTS = 256 };

IrValue *phi_fed_by(const IrUse *use, uint32_t case_index) {
    const IrValue *user = use->user;
    uint32_t index = ir_use_index(use);
    if ((user->op == IR_IF || user->op == IR_SWITCH || user->op == IR_REPEAT_IF) && index-- == 0)
        return NULL;
    if (ir_has_trait(user, IR_HAS_REGIONS)) {
        const IrValueList *phis = &ir_region(user, case_index)->entry.phis;
        return phis->count > 0 ? phis->items[index] : NULL;
    }
    const IrJoin *join = ir_exit_target(user);
    if (join == NULL)
        return NULL;
    return index < join->phis.count ? join->phis.items[index]
                                    : join->owner->control->results.phis.items[index - join->phis.count];
}

typedef struct Dependents {
    const IrValue *items[MOST_DEPENDENTS];
    uint32_t count;
} Dependents;

// False if there is no room.
static bool add_dependent(Dependents *dependents, const IrValue *value) {
    for (uint32_t i = dependents->count; i-- > 0;) {
        if (dependents->items[i] == value)
            return true;
    }
    if (dependents->count == MOST_DEPENDENTS)
        return false;
    dependents->items[dependents->count++] = value;
    return true;
}

static bool add_results_of(Dependents *dependents, const IrUse *use) {
    if (!ir_has_trait(use->user, IR_EXITS | IR_HAS_REGIONS))
        return add_dependent(dependents, use->user);
    for (uint32_t i = 0; i < count_fed_joins(use->user); i++) {
        const IrValue *phi = phi_fed_by(use, i);
        if (phi != NULL && !add_dependent(dependents, phi))
            return false;
    }
    return true;
}

bool may_flow_into(const IrValue *value, Sighting (*judge)(const IrUse *use)) {
    Dependents dependents;
    dependents.items[0] = value;
    dependents.count = 1;
    for (uint32_t i = 0; i < dependents.count; i++) {
        IR_FOR_EACH_USE(use, dependents.items[i]) {
            Sighting sighting = judge(use);
            if (sighting == SIGHTING_FOUND || (sighting == SIGHTING_FURTHER && !add_results_of(&dependents, use)))
                return true;
        }
    }
    return false;
}
