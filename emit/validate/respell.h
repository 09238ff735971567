// Copies of a module for a validator that is older than the module. Ids keep their numbers.
#pragma once

#include "emit/validate/spirv_tools.h"

// Without what the extensions that the validator does not know have added to SPIR-V.
IrWords without_unknown_features(Context *context, IrWords words, const StringList *unknown_extensions);
// Without the shading rates of a mesh shader's primitives, which older validators take for one number.
IrWords without_mesh_shading_rates(Context *context, IrWords words);
