// Which indices must be the same for all invocations that use them together, and which values surely are.
#pragma once

#include "ssa/ir.h"

// Whether the pointer leads to an array of images, samplers or buffers that the application binds.
bool points_at_descriptor_array(const IrType *pointer);
// Whether that operand of a chain picks a descriptor, or an element of an array in push constants. Such an index must
// be dynamically uniform, and one into descriptors needs a device feature unless it is a constant. A vector or a matrix
// in push constants counts as an array, since trimming may have made it from one.
bool is_restricted_index(const IrValue *chain, uint32_t operand);
// Whether the pointer depends on such an index that is neither a constant nor declared NonUniform.
bool needs_uniform_index(const IrValue *pointer);
// Whether all invocations that compute the value together get the same. Errs towards no.
bool is_uniform(Arena *scratch, IrValue *value);
