// What the passes on constant tables share. A table is a constant array, and a lookup a dynamic extract from one.
#pragma once

#include "passes/analysis/operands.h"
#include "passes/pass.h"

// The rows of a table with only the columns in a mask. A scalar is its own only column, and so is a column that
// remains alone.
enum { MOST_COLUMNS = 32 };
IrValue **take_columns(const Optimizer *optimizer, const IrValue *table, uint32_t columns);

// Calls `improve` for each table that has a lookup, and returns whether one of the calls changed anything.
bool improve_each_table(Optimizer *optimizer, bool (*improve)(Optimizer *optimizer, IrValue *table));
// Whether an instruction needs the constant, so that it stays when a table goes.
bool is_used_by_code(const IrValue *constant);
