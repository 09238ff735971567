// Finds the constant tables of a module.
#include "passes/declarations/tables.h"

bool improve_each_table(Optimizer *optimizer, bool (*improve)(Optimizer *optimizer, IrValue *table)) {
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
