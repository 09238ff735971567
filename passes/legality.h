// What SPIR-V demands of resources and of certain operands, and the means to meet those demands.
#pragma once

#include "passes/pass.h"

// A value that is not yet in the form that its user needs.
typedef struct Demand {
    IrValue *user, *value;
    const char *message; // NULL if the module is valid even so, but needs an optional feature
} Demand;

typedef LIST(Demand) Demands;

Demands find_demands(const Optimizer *optimizer, const IrFunction *function);
// Whether a function may keep a parameter of this type.
bool is_legal_parameter_type(const IrType *type);

// Replaces IR_COUNTER_OF and IR_INPUT_OF wherever their operand is known.
bool resolve_abstract_pointers(Optimizer *optimizer, IrFunction *function);
// Replaces each choice between resources, made at run time, by a choice of index or by a switch around each use.
bool resolve_resource_choices(Optimizer *optimizer, IrFunction *function);
