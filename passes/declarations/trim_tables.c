// Drops from a constant table of structs or vectors the columns that nothing reads, and those that hold one value.
#include "passes/declarations/tables.h"

// Putting a row together again takes about this much.
enum { MOST_COLUMNS = 32, WORDS_OF_CONSTRUCT = 7 };

static uint32_t columns_read(const IrUse *use) {
    const IrValue *user = use->user;
    if (user->op != IR_SHUFFLE)
        return user->op == IR_EXTRACT ? 1U << user->literals[0] : UINT32_MAX;
    uint32_t start = ir_use_index(use) == 0 ? 0 : ir_operand(user, 0)->type->count, columns = 0;
    for (uint32_t index = 0; index < user->literal_count; index++) {
        if (user->literals[index] - start < use->value->type->count)
            columns |= 1U << (user->literals[index] - start);
    }
    return columns;
}

static bool varies(IrModule *module, const IrValue *table, uint32_t column) {
    for (uint32_t row = 1; row < table->operand_count; row++) {
        if (table_cell(module, table, row, column) != table_cell(module, table, 0, column))
            return true;
    }
    return false;
}

// A mask; zero if the table is to stay as it is.
static uint32_t columns_to_keep(IrModule *module, const IrValue *table) {
    uint32_t kept = 0, count = table->type->element->count;
    IR_FOR_EACH_USE(lookup, table) {
        if (!is_lookup(lookup->user))
            return 0;
        IR_FOR_EACH_USE(use, lookup->user)
            kept |= columns_read(use);
    }
    bool pays_to_rebuild = table->operand_count > WORDS_OF_CONSTRUCT * (table->use_count + 1);
    for (uint32_t column = 0; column < MOST_COLUMNS; column++) {
        if (column >= count || (pays_to_rebuild && !varies(module, table, column)))
            kept &= ~(1U << column);
    }
    return (uint32_t)__builtin_popcount(kept) < count ? kept : 0;
}

static IrValue *trimmed_row(IrModule *module, const IrValue *table, uint32_t row, uint32_t kept) {
    IrValue *cells[MOST_COLUMNS];
    const IrType *types[MOST_COLUMNS];
    uint32_t count = 0;
    for (uint32_t rest = kept; rest != 0; rest &= rest - 1, count++) {
        cells[count] = table_cell(module, table, row, (uint32_t)__builtin_ctz(rest));
        types[count] = cells[count]->type;
    }
    if (count == 1)
        return cells[0];
    bool is_vector = table->type->element->kind == IR_TYPE_VECTOR;
    const IrType *type =
        is_vector ? ir_vector_type(module, table->type->element->element, count) : ir_struct_type(module, types, count);
    return ir_constant_composite(module, type, cells);
}

// The lookup's users get a whole row, which the next clean-up sees through.
static void redirect_lookup(IrModule *module, IrValue *lookup, IrValue *trimmed, uint32_t kept) {
    IrBuilder builder = ir_builder_before(module, NULL, lookup);
    IrValue *row = IR_BUILD(&builder, IR_EXTRACT_DYNAMIC, trimmed->type->element, trimmed, ir_operand(lookup, 1));
    IrValue *cells[MOST_COLUMNS];
    for (uint32_t column = 0, taken = 0; column < lookup->type->count; column++) {
        if ((kept >> column & 1) == 0)
            cells[column] = table_cell(module, ir_operand(lookup, 0), 0, column);
        else
            cells[column] = __builtin_popcount(kept) == 1 ? row : ir_build_extract(&builder, row, taken++);
    }
    ir_replace(lookup, ir_build_construct(&builder, lookup->type, cells, lookup->type->count));
}

static bool trim_table(Optimizer *optimizer, IrValue *table) {
    IrModule *module = optimizer->module;
    const IrType *row_type = table->type->element;
    if ((row_type->kind != IR_TYPE_STRUCT && row_type->kind != IR_TYPE_VECTOR) || row_type->count > MOST_COLUMNS)
        return false;
    uint32_t kept = columns_to_keep(module, table);
    if (kept == 0)
        return false;
    IrValue **rows = ARENA_ARRAY(optimizer->scratch, IrValue *, table->operand_count);
    for (uint32_t row = 0; row < table->operand_count; row++)
        rows[row] = trimmed_row(module, table, row, kept);
    IrValue *trimmed = ir_constant_composite(module, ir_array_type(module, rows[0]->type, table->operand_count), rows);
    IR_FOR_EACH_USE(lookup, table)
        redirect_lookup(module, lookup->user, trimmed, kept);
    return true;
}

bool trim_tables_pass(Optimizer *optimizer) {
    return improve_each_table(optimizer, trim_table);
}
