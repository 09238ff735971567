// Drops from a constant table of structs or vectors the columns that nothing reads, and those that hold one value.
#include "passes/declarations/tables.h"
#include "ssa/debug.h"

// Putting a row together again takes about this much.
enum { WORDS_OF_CONSTRUCT = 7 };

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

static bool varies(const Optimizer *optimizer, const IrValue *table, uint32_t column) {
    IrValue *const *cells = take_columns(optimizer, table, 1U << column);
    return memcmp((const void *)cells, (const void *)(cells + 1), (table->operand_count - 1) * sizeof(IrValue *)) != 0;
}

// A mask; zero if the table is to stay as it is.
static uint32_t columns_to_keep(const Optimizer *optimizer, const IrValue *table) {
    uint32_t kept = 0, count = table->type->element->count;
    IR_FOR_EACH_USE(lookup, table) {
        if (!is_lookup(lookup->user))
            return 0;
        IR_FOR_EACH_USE(use, lookup->user)
            kept |= columns_read(use);
    }
    bool pays_to_rebuild = table->operand_count > WORDS_OF_CONSTRUCT * (table->use_count + 1);
    for (uint32_t column = 0; column < MOST_COLUMNS; column++) {
        if (column >= count || (pays_to_rebuild && !varies(optimizer, table, column)))
            kept &= ~(1U << column);
    }
    return (uint32_t)__builtin_popcount(kept) < count ? kept : 0;
}

// The lookup's users get a whole row, which the next clean-up sees through.
static void redirect_lookup(IrModule *module, IrValue *lookup, IrValue *trimmed, uint32_t kept) {
    IrBuilder builder = ir_builder_before(module, NULL, lookup);
    IrValue *row = IR_BUILD(&builder, IR_EXTRACT_DYNAMIC, trimmed->type->element, trimmed, ir_operand(lookup, 1));
    IrValue *cells[MOST_COLUMNS];
    for (uint32_t column = 0, taken = 0; column < lookup->type->count; column++) {
        if ((kept >> column & 1) == 0)
            cells[column] = ir_constant_part(module, ir_operand(ir_operand(lookup, 0), 0), column);
        else
            cells[column] = __builtin_popcount(kept) == 1 ? row : ir_build_extract(&builder, row, taken++);
    }
    ir_forget_value(lookup);
    ir_replace(lookup, ir_build_construct(&builder, lookup->type, cells, lookup->type->count));
}

static bool trim_table(Optimizer *optimizer, IrValue *table) {
    IrModule *module = optimizer->module;
    const IrType *row_type = table->type->element;
    if ((row_type->kind != IR_TYPE_STRUCT && row_type->kind != IR_TYPE_VECTOR) || row_type->count > MOST_COLUMNS)
        return false;
    uint32_t kept = columns_to_keep(optimizer, table);
    if (kept == 0)
        return false;
    IrValue **rows = take_columns(optimizer, table, kept);
    IrValue *trimmed = ir_constant_composite(module, ir_array_type(module, rows[0]->type, table->operand_count), rows);
    IR_FOR_EACH_USE(lookup, table)
        redirect_lookup(module, lookup->user, trimmed, kept);
    return true;
}

bool trim_tables_pass(Optimizer *optimizer) {
    return improve_each_table(optimizer, trim_table);
}
