// Redeclares a vector or a matrix in a buffer without the lanes, rows and columns that are never read.
#pragma once

#include "passes/declarations/block_layouts.h"
#include "ssa/edit.h"

// Both change `member` and replace its `loads` only where an extract or a shuffle then goes away, and return whether
// they did. The users get a value of the old type, which the next clean-up sees through. The caller retypes the chains.

// `chained_lanes` is a mask of the lanes that are accessed through chains of their own.
bool narrow_vector_member(IrModule *module, IrMember *member, IrValueList loads, uint32_t chained_lanes);
bool narrow_matrix_member(IrModule *module, IrMember *member, IrValueList loads, Packing rule);
