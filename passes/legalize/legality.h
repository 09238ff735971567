// What SPIR-V demands of resources and of certain operands, and the means to meet those demands.
#pragma once

#include "passes/analysis/operands.h"
#include "passes/edit/functions.h"

// A value that is not yet in the form that its user needs.
typedef struct Demand {
    IrValue *user, *value;
    const char *message; // NULL if the module is valid even so, but needs an optional feature
    bool is_waivable;    // only the validator's rules for Vulkan refuse the value as it is
} Demand;

typedef LIST(Demand) Demands;

Demands find_demands(const Optimizer *optimizer, const IrFunction *function);

// One step towards constants in the operands that are better off with one. Returns whether there was such a step.
bool expose_constants(Optimizer *optimizer, const CallGraph *graph);

// For an IR_INPUT_OF of a swizzle or a conversion: moves the evaluations that use it to the operands.
bool evaluate_before_rearranging(Optimizer *optimizer, IrFunction *function, IrValue *input_of);
// Once its input is known: replaces or refuses an evaluation of a type that SPIR-V cannot interpolate.
void fit_interpolation(Optimizer *optimizer, IrFunction *function, IrValue *evaluation);
// Replaces each choice between resources, made at run time, by a choice of index or by a switch around each use.
bool resolve_resource_choices(Optimizer *optimizer, IrFunction *function);
// Replaces each access at a varying index into a local array that holds resources by a switch over its elements.
bool spread_varying_indices(Optimizer *optimizer, IrFunction *function);

// A part of `expand-memory`. Returns whether it changed anything.
bool bypass_matrix_arrays(Optimizer *optimizer, IrFunction *function);
