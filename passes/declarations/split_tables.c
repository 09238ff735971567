// Splits a constant table of vectors into one table for each lane, at -Os, so that its rows need no declarations. A
// table of up to four scalars becomes a vector, which needs no variable.
#include "passes/analysis/cost.h"
#include "passes/analysis/fold/fold.h"
#include "passes/analysis/work.h"
#include "passes/declarations/tables.h"

// A variable comes with the types of an array and of two pointers.
enum { COST_TABLE_TYPES = 12, COST_SHARE_OF_VECTOR_TYPE = 2 };

static bool fits_vectors(const IrValue *table) {
    return table->operand_count > 1 && table->operand_count <= MOST_LANES;
}

static uint32_t cost_of_rows(Arena *scratch, const IrValue *table) {
    ValueTable is_counted = {.arena = scratch};
    uint32_t cost = 0;
    for (uint32_t i = 0; i < table->operand_count && table->type->element->kind == IR_TYPE_VECTOR; i++) {
        const IrValue *row = ir_operand(table, i);
        cost += value_lookup(&is_counted, row).is_set || is_used_by_code(row) ? 0 : cost_of_constant(row);
        value_cell(&is_counted, row)->is_set = true;
    }
    return cost;
}

// What it takes to put the lanes together again, less the extracts that go.
static int32_t cost_of_reassembly(const IrValue *lookup) {
    int32_t extracts = 0, construct = 0;
    if (lookup->type->kind != IR_TYPE_VECTOR)
        return 0;
    IR_FOR_EACH_USE(use, lookup) {
        if (use->user->op == IR_EXTRACT)
            extracts += (int32_t)cost_of_instruction(use->user);
        else
            construct = (int32_t)cost_of_operation(IR_CONSTRUCT, lookup->type->count);
    }
    return construct - extracts;
}

static bool pays_to_split(const Optimizer *optimizer, const IrValue *table) {
    uint32_t lanes = ir_lane_count(table->type->element), lookup_count = 0;
    int32_t reassembly = 0;
    IR_FOR_EACH_USE(use, table) {
        if (!is_lookup(use->user))
            return false;
        lookup_count++;
        // Each lane becomes a lookup of its own, and one in a vector is a comparison and a select for each further row.
        uint32_t work = work_of_instruction(use->user),
                 split = lanes * (fits_vectors(table) ? 2 * (table->operand_count - 1) : work);
        reassembly += cost_of_reassembly(use->user) +
                      (split > work ? (int32_t)((split - work) * optimizer->tuning->words_per_operation) : 0);
    }
    uint32_t as_array = cost_of_constant(table) + COST_TABLE_VARIABLE + lookup_count * COST_CHAIN_AND_LOAD;
    uint32_t as_vector = cost_of_constant(table) + lookup_count * cost_of_operation(IR_EXTRACT_DYNAMIC, 2);
    uint32_t before = cost_of_rows(optimizer->scratch, table) + as_array + COST_TABLE_TYPES;
    uint32_t after =
        fits_vectors(table) ? lanes * as_vector + COST_SHARE_OF_VECTOR_TYPE : lanes * as_array + COST_TABLE_TYPES;
    return (int32_t)after + reassembly < (int32_t)before;
}

static IrValue *column_of(Optimizer *optimizer, const IrValue *table, uint32_t lane) {
    IrModule *module = optimizer->module;
    IrValue **cells = take_columns(optimizer, table, 1U << lane);
    const IrType *type = fits_vectors(table) ? ir_vector_type(module, cells[0]->type, table->operand_count)
                                             : ir_array_type(module, cells[0]->type, table->operand_count);
    return ir_constant_composite(module, type, cells);
}

static bool split_table(Optimizer *optimizer, IrValue *table) {
    const IrType *row = table->type->element;
    if (!ir_has_lanes(row) || !pays_to_split(optimizer, table))
        return false;
    IrValue *columns[MOST_LANES], *lanes[MOST_LANES];
    for (uint32_t lane = 0; lane < ir_lane_count(row); lane++)
        columns[lane] = column_of(optimizer, table, lane);
    IR_FOR_EACH_USE(use, table) {
        IrValue *lookup = use->user;
        IrBuilder builder = ir_builder_before(optimizer->module, NULL, lookup);
        for (uint32_t lane = 0; lane < ir_lane_count(row); lane++)
            lanes[lane] =
                IR_BUILD(&builder, IR_EXTRACT_DYNAMIC, ir_scalar_type(row), columns[lane], ir_operand(lookup, 1));
        ir_replace(lookup, ir_build_construct(&builder, row, lanes, ir_lane_count(row)));
    }
    return true;
}

bool split_tables_pass(Optimizer *optimizer) {
    return improve_each_table(optimizer, split_table);
}
