// Finds the constant tables of a module.
#include "passes/declarations/tables.h"

// Most modules have none, and the constants tell so sooner than the code.
static bool may_have_tables(const IrModule *module) {
    FOR_EACH(constant, module->all_constants) {
        if ((*constant)->op == IR_CONSTANT_COMPOSITE && (*constant)->type->kind == IR_TYPE_ARRAY &&
            (*constant)->use_count > 0)
            return true;
    }
    return false;
}

bool improve_each_table(Optimizer *optimizer, bool (*improve)(Optimizer *optimizer, IrValue *table)) {
    if (!may_have_tables(optimizer->module))
        return false;
    ValueTable is_listed = {.arena = optimizer->scratch};
    IrValueList tables = {0};
    FOR_EACH(function, optimizer->module->functions) {
        IR_FOR_EACH_INSTRUCTION(instruction, (*function)->body) {
            if (!is_lookup(instruction) || value_lookup(&is_listed, ir_operand(instruction, 0)).is_set)
                continue;
            value_cell(&is_listed, ir_operand(instruction, 0))->is_set = true;
            LIST_PUSH(optimizer->scratch, tables, ir_operand(instruction, 0));
        }
    }
    bool has_changed = false;
    FOR_EACH(table, tables)
        has_changed |= improve(optimizer, *table);
    return has_changed;
}

bool is_used_by_code(const IrValue *constant) {
    // A few uses tell, and a common constant has very many.
    enum { MOST_USES = 256 };
    uint32_t count = 0;
    IR_FOR_EACH_USE(use, constant) {
        if (!ir_is_constant(use->user) || ++count > MOST_USES)
            return true;
    }
    return false;
}

static IrValue *trimmed_row(IrModule *module, IrValue *row, uint32_t columns) {
    IrValue *cells[MOST_COLUMNS];
    const IrType *types[MOST_COLUMNS];
    uint32_t count = 0;
    for (; columns != 0 && ir_is_composite(row->type); columns &= columns - 1, count++) {
        cells[count] = ir_constant_part(module, row, (uint32_t)__builtin_ctz(columns));
        types[count] = cells[count]->type;
    }
    if (count <= 1)
        return count == 1 ? cells[0] : row;
    const IrType *type = row->type->kind == IR_TYPE_VECTOR ? ir_vector_type(module, types[0], count)
                                                           : ir_struct_type(module, types, count);
    return ir_constant_composite(module, type, cells);
}

IrValue **take_columns(const Optimizer *optimizer, const IrValue *table, uint32_t columns) {
    IrValue **rows = ARENA_ARRAY(optimizer->scratch, IrValue *, table->type->count);
    for (uint32_t row = 0; row < table->type->count; row++)
        rows[row] = trimmed_row(optimizer->module, ir_constant_part(optimizer->module, table, row), columns);
    return rows;
}
