// What the wrappers of the several stages share.
#pragma once

#include "sema/lower/interface/stages/signature.h"

typedef struct StageInfo {
    const char *name; // as in [shader("name")]
    SpvExecutionModel model;
    Point input, output; // of plain parameters and of the result; 0 if there are none
} StageInfo;

extern const StageInfo stage_infos[STAGE_COUNT];

// How the wrapper supplies one parameter.
typedef struct Argument {
    const StageNode *input, *output; // read before the call, and written after it
    const StageNode *bound;          // used in place
    IrValue *value;                  // what no variable holds
} Argument;

void lower_entry_point(Lowering *lowering, const Function *function, Stage stage, const char *name);
// The function with a body that this names, or NULL.
const Function *find_function(Lowering *lowering, const char *name);
bool is_uniform_parameter(const Lowering *lowering, const Variable *parameter);
// An array over vertices or primitives, or a patch.
const StageNode *declare_arrayed(Lowering *lowering, const Variable *parameter, Point point);

// A parameter that is one variable, which another shader fills or reads.
const StageNode *declare_payload(Lowering *lowering, const Variable *parameter, SpvStorageClass storage);

// Each of these returns false if the parameter is an ordinary one.
bool declare_geometry_parameter(Lowering *lowering, const Variable *parameter, Argument *argument);
bool declare_mesh_parameter(Lowering *lowering, const Variable *parameter, Argument *argument);
void check_geometry_parameters(Lowering *lowering);
void check_mesh_parameters(Lowering *lowering);

// ---- Execution modes

// Adds those that the entry point's attributes and the options ask for, and reports a missing attribute.
void add_declared_modes(Lowering *lowering);
// For when the signature has added its modes too.
void refuse_rival_modes(Lowering *lowering);
void add_mode(Lowering *lowering, SpvExecutionMode mode);
void add_mode_with(Lowering *lowering, SpvExecutionMode mode, uint32_t number);
