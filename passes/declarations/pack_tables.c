// Packs a constant table of small integers into words, at -Os. An entry costs one word in the table and up to four for
// its constant; unpacking costs a few instructions at each look-up.
#include "passes/analysis/cost.h"
#include "passes/analysis/fold/fold.h"
#include "passes/declarations/tables.h"

enum { WORD_BITS = 32, MOST_ENTRY_BITS = 16, LEAST_ENTRIES = 16, MOST_ENTRIES = 4096, WORDS_OF_CONSTANT = 4 };

typedef struct Table {
    const Optimizer *optimizer;
    IrModule *module;
    Arena *scratch;
    IrValue *constant;
    const IrType *entry;           // a 32-bit integer, or a vector of them
    uint32_t count;                // of entries
    IrValueList lanes[MOST_LANES]; // of the entries, one row after the other
    IrValueList lookups;           // each gives an entry
    Map counted;
    uint32_t words; // that go with the table
    uint32_t lane_bits, entry_bits;
} Table;

static bool find_lookups(Table *table, IrValue *array) {
    IR_FOR_EACH_USE(use, array) {
        IrValue *user = use->user;
        bool is_constant_step = user->op == IR_EXTRACT && user->literal_count == 1 && array->op == IR_EXTRACT_DYNAMIC;
        if (user->op != IR_EXTRACT_DYNAMIC && !is_constant_step)
            return false;
        if (user->type == table->entry)
            LIST_PUSH(table->scratch, table->lookups, user);
        else if (!find_lookups(table, user))
            return false;
    }
    return true;
}

static void collect(Table *table, IrValue *part) {
    void **is_counted = map_slot(&table->counted, table->scratch, pointer_key(part));
    if (*is_counted == NULL && (part == table->constant || part->type->kind == IR_TYPE_ARRAY || !is_used_by_code(part)))
        table->words += cost_of_constant(part);
    *is_counted = part;
    for (uint32_t lane = 0;
         part->type->kind == IR_TYPE_ARRAY && part->type->element == table->entry && lane < ir_lane_count(table->entry);
         lane++) {
        IrValue *const *cells = take_columns(table->optimizer, part, 1U << lane);
        for (uint32_t row = 0; row < part->type->count; row++)
            LIST_PUSH(table->scratch, table->lanes[lane], cells[row]);
    }
    for (uint32_t i = 0; part->type->kind == IR_TYPE_ARRAY && i < part->type->count; i++)
        collect(table, ir_constant_part(table->module, part, i));
}

static bool choose_widths(Table *table) {
    uint64_t all = 1;
    for (uint32_t lane = 0; lane < ir_lane_count(table->entry); lane++) {
        FOR_EACH(cell, table->lanes[lane])
            all |= (*cell)->bits;
    }
    table->lane_bits = 64 - (uint32_t)__builtin_clzll(all);
    for (table->entry_bits = 1; table->entry_bits < table->lane_bits * ir_lane_count(table->entry);)
        table->entry_bits *= 2;
    return table->entry_bits <= MOST_ENTRY_BITS;
}

static IrValue *packed_constant(const Table *table) {
    uint32_t per_word = WORD_BITS / table->entry_bits, count = (table->count + per_word - 1) / per_word;
    IrValue **words = ARENA_ARRAY(table->scratch, IrValue *, count);
    for (uint32_t word = 0; word < count; word++) {
        uint32_t bits = 0;
        for (uint32_t i = word * per_word; i < (word + 1) * per_word && i < table->count; i++) {
            for (uint32_t lane = 0; lane < ir_lane_count(table->entry); lane++)
                bits |= (uint32_t)table->lanes[lane].items[i]->bits
                        << (i % per_word * table->entry_bits + lane * table->lane_bits);
        }
        words[word] = ir_constant_int32(table->module, bits);
    }
    return ir_constant_composite(table->module, ir_array_type(table->module, words[0]->type, count), words);
}

static bool pays(const Table *table) {
    enum { WORDS_OF_LOOKUP = 21, WORDS_OF_ROW_STEP = 10, WORDS_OF_LANE = 12, WORDS_OF_DECLARATIONS = 16 };
    uint32_t count = (table->count * table->entry_bits + WORD_BITS - 1) / WORD_BITS;
    uint32_t lookup = WORDS_OF_LOOKUP + (table->constant->type->element != table->entry ? WORDS_OF_ROW_STEP : 0) +
                      (ir_lane_count(table->entry) - 1) * WORDS_OF_LANE;
    return count * (WORDS_OF_CONSTANT + 1) + table->lookups.count * lookup + WORDS_OF_DECLARATIONS < table->words;
}

static IrValue *flat_index(IrBuilder *builder, const IrValue *lookup) {
    const IrValue *array = ir_operand(lookup, 0);
    IrValue *index =
        lookup->op == IR_EXTRACT ? ir_constant_int32(builder->module, lookup->literals[0]) : ir_operand(lookup, 1);
    if (ir_is_constant(array))
        return index;
    IrValue *first = ir_build_with_constant(builder, IR_INT_MUL, flat_index(builder, array), array->type->count);
    return IR_BUILD(builder, IR_INT_ADD, index->type, first, index);
}

static void rewrite_lookup(const Table *table, IrValue *lookup, IrValue *packed) {
    IrBuilder builder = ir_builder_before(table->module, NULL, lookup);
    builder.flags = 0;
    uint32_t per_word = WORD_BITS / table->entry_bits, lane_count = ir_lane_count(table->entry);
    IrValue *index = flat_index(&builder, lookup), *lanes[4];
    IrValue *word = IR_BUILD(&builder, IR_EXTRACT_DYNAMIC, index->type, packed,
                             ir_build_with_constant(&builder, IR_UNSIGNED_DIV, index, per_word));
    IrValue *start = ir_build_with_constant(
        &builder, IR_INT_MUL, ir_build_with_constant(&builder, IR_UNSIGNED_REM, index, per_word), table->entry_bits);
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        IrValue *offset =
            lane == 0 ? start : ir_build_with_constant(&builder, IR_INT_ADD, start, lane * table->lane_bits);
        lanes[lane] = IR_BUILD(&builder, IR_UNSIGNED_BIT_FIELD, word->type, word, offset,
                               ir_constant_int32(table->module, table->lane_bits));
    }
    ir_replace(lookup, ir_build_construct(&builder, table->entry, lanes, lane_count));
}

static bool pack_table(Optimizer *optimizer, IrValue *constant) {
    Table table = {.optimizer = optimizer,
                   .module = optimizer->module,
                   .scratch = optimizer->scratch,
                   .constant = constant,
                   .entry = constant->type};
    uint64_t count = 1;
    for (; table.entry->kind == IR_TYPE_ARRAY && count <= MOST_ENTRIES; table.entry = table.entry->element)
        count *= table.entry->count;
    if (count < LEAST_ENTRIES || count > MOST_ENTRIES ||
        ir_scalar_type(table.entry) != ir_int_type(table.module, WORD_BITS))
        return false;
    table.count = (uint32_t)count;
    collect(&table, constant);
    if (!find_lookups(&table, constant) || !choose_widths(&table) || !pays(&table))
        return false;
    IrValue *packed = packed_constant(&table);
    FOR_EACH(lookup, table.lookups)
        rewrite_lookup(&table, *lookup, packed);
    return true;
}

bool pack_tables_pass(Optimizer *optimizer) {
    return improve_each_table(optimizer, pack_table);
}
