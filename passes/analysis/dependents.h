// Follows a value forwards, to what is computed from it.
#pragma once

#include "ssa/edit.h"

// The phi that takes the operand of an exit, a loop or a switch; NULL if the operand is a condition or a selector, or
// leaves the function. A value of a switch goes to each case that has phis, and `case_index` picks one.
IrValue *phi_fed_by(const IrUse *use, uint32_t case_index);
// How many values of `case_index` there are.
static inline uint32_t count_fed_joins(const IrValue *user) {
    return user->op == IR_SWITCH ? user->control->regions.count : 1;
}

typedef enum Sighting { SIGHTING_NONE, SIGHTING_FURTHER, SIGHTING_FOUND } Sighting;
// Whether `judge` finds a use of the value, or of a result or phi that it sends the search on to. A search that grows
// long ends with yes.
bool may_flow_into(const IrValue *value, Sighting (*judge)(const IrUse *use));
