// The model's memory, and reading one record with it.
#include "model.h"

#include <assert.h>
#include <string.h>

#include "hlslc_pack.h"

enum { FEWEST_CELLS = 1 << 12, MOST_CELLS = 1 << 18, CELLS_PER_WORD = 8 };
enum { FEWEST_MEMORIES = 1 << 9, MOST_MEMORIES = 1 << 18 };

static uint32_t table_size(uint32_t wanted, uint32_t least, uint32_t most) {
    while (least < wanted && least < most)
        least *= 2;
    return least;
}

static uint32_t cells_for(uint32_t word_count) {
    return table_size(word_count * CELLS_PER_WORD, FEWEST_CELLS, MOST_CELLS);
}

static uint32_t memories_for(uint32_t word_count) {
    return table_size(word_count, FEWEST_MEMORIES, MOST_MEMORIES);
}

// Position zero and id zero stand for none. Plain bytes that exceed the history go round in it.
static uint32_t history_for(uint32_t word_count) {
    return at_most(word_count + 1, MOST_CHAIN_WORDS);
}

static_assert(sizeof(Model) + (MOST_CHAIN_IDS + 1) * sizeof(Id) + MOST_MEMORIES * sizeof(uint32_t) +
                      MOST_CHAIN_WORDS * (sizeof(uint32_t) + 1) + MOST_CELLS * sizeof(int16_t) <=
                  HLSLC_PACK_MOST_SCRATCH,
              "the promised bound");

size_t spvpack_model_size(uint32_t word_count, uint32_t id_count) {
    return sizeof(Model) + (id_count + 1) * sizeof(Id) + memories_for(word_count) * sizeof(uint32_t) +
           history_for(word_count) * (sizeof(uint32_t) + 1) + cells_for(word_count) * sizeof(int16_t);
}

Model *spvpack_start_model(void *memory, uint32_t word_count, uint32_t id_count) {
    Model *model = memory;
    *model = (Model){.coder.weights = &spvpack_weights, .position = 1, .id_count = 1};
    model->ids = (Id *)(model + 1);
    model->memory = (uint32_t *)(model->ids + id_count + 1);
    model->words = model->memory + memories_for(word_count);
    model->coder.cells = (int16_t *)(model->words + history_for(word_count));
    model->roles = (uint8_t *)(model->coder.cells + cells_for(word_count));
    model->ids[0] = (Id){.class = CLASS_NONE, .shape = SHAPE_VOID};
    model->words[0] = model->memory[0] = 0;
    model->coder.cells[0] = 0;
    model->roles[0] = ROLE_NONE;
    return model;
}

// Both halves of a doubled table start as the old one, so that every key finds what it had.
static uint32_t grow_table(void *table, size_t item_size, uint32_t mask, uint32_t count) {
    for (uint32_t old = mask + 1; old < count; old *= 2)
        memcpy((char *)table + old * item_size, table, old * item_size);
    return count - 1;
}

void spvpack_grow_tables(Model *model, const Record *record) {
    uint32_t word_count = model->position - 1 + words_of(record);
    Coder *coder = &model->coder;
    coder->cell_mask = grow_table(coder->cells, sizeof *coder->cells, coder->cell_mask, cells_for(word_count));
    model->memory_mask = grow_table(model->memory, sizeof *model->memory, model->memory_mask, memories_for(word_count));
}

bool spvpack_read_record(Model *model, const Record *record, uint8_t *output) {
    spvpack_grow_tables(model, record);
    spvpack_start_reading(&model->coder, record->code, record->code_size);
    if (record->word_count == 0)
        spvpack_code_bytes(model, NULL, output, record->size);
    else
        spvpack_code_module(model, record);
    if (model->is_damaged || model->coder.offset != record->code_size + 3)
        return false;
    return record->word_count == 0 || output == NULL || spvpack_lay_out(model, output, record->size);
}
