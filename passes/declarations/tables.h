// What the passes on constant tables share. A table is a constant array, and a lookup a dynamic extract from one.
#pragma once

#include "passes/analysis/operands.h"
#include "passes/pass.h"

static inline IrValue *table_cell(IrModule *module, const IrValue *table, uint32_t row, uint32_t column) {
    return ir_constant_part(module, ir_operand(table, row), column);
}

// Calls `improve` for each table that has a lookup, and returns whether one of the calls changed anything.
bool improve_each_table(Optimizer *optimizer, bool (*improve)(Optimizer *optimizer, IrValue *table));
// Whether an instruction needs the constant, so that it stays when a table goes.
bool is_used_by_code(const IrValue *constant);
