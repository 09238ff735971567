// Codes bytes: the strings of a module, and entries that are no module. Both stand in the history, four to a word.
#include "model.h"

enum { TEXT_MASK = 4 * MOST_CHAIN_WORDS - 1, LONG_RUN = 4 };

typedef struct Cursor {
    uint32_t offset;  // in the history, in bytes
    uint64_t recent;  // the last eight bytes, the newest lowest
    uint32_t word;    // a hash of the letters since the last other byte or capital
    uint32_t setting; // 1 in a name, 2 in another string, and 0 in plain bytes
    uint32_t match, run;

} Cursor;

static uint32_t byte_at(const Model *model, uint32_t offset) {
    offset &= TEXT_MASK;
    return model->words[offset / 4] >> offset % 4 * 8 & 0xFF;
}

// A recalled offset is checked, since it may be anything.
static bool is_written(const Cursor *cursor, uint32_t offset) {
    return offset >= 4 && offset < cursor->offset;
}

static void follow_byte(Model *model, Cursor *cursor, uint32_t byte) {
    uint32_t *word = &model->words[(cursor->offset & TEXT_MASK) / 4], shift = cursor->offset % 4 * 8;
    *word = (shift == 0 ? 0 : *word) | byte << shift;
    bool is_hit = cursor->match != 0 && byte_at(model, cursor->match) == byte;
    cursor->run = is_hit ? cursor->run + 1 : 0;
    cursor->match += cursor->match != 0;
    cursor->offset++;
    cursor->recent = cursor->recent << 8 | byte;
    cursor->word = byte >= 'a' && byte <= 'z'   ? mix(cursor->word, byte)
                   : byte >= 'A' && byte <= 'Z' ? mix(0, byte + 32)
                                                : 0;

    uint32_t low = (uint32_t)cursor->recent, high = (uint32_t)(cursor->recent >> 32);
    uint32_t keys[] = {mix(low & 0xFFFFFF, 2), mix(mix(low, high), 8)}, lengths[] = {3, 8};
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t found = recall(model, keys[i]);
        remember(model, keys[i], cursor->offset);
        if (cursor->run < lengths[i] && is_written(cursor, found) && found != cursor->match) {
            cursor->match = found;
            cursor->run = lengths[i];
        }
    }
}

static uint32_t code_byte(Model *model, Cursor *cursor, uint32_t wanted) {
    uint32_t recent = (uint32_t)cursor->recent, run = at_most(cursor->run, 15) + at_most(cursor->run / 16, 7);
    uint32_t expected = cursor->match != 0 ? byte_at(model, cursor->match) : 256;
    Hint hint = {cursor->match != 0 ? 1 + run : 0, expected};
    bool is_expected = false;
    if (cursor->match != 0 && cursor->run >= LONG_RUN) {
        Features question = {TOPIC_TEXT_MATCH,
                             {KEY2(run, cursor->setting), expected, KEY2(recent & 0xFF, expected),
                              KEY2(recent & 0xFFFFFF, expected), KEY3(recent, cursor->recent >> 32, expected)}};
        is_expected = spvpack_code_bit(&model->coder, &question, 0, wanted == expected);
        hint.trust = 32;
    }
    Features features = {TOPIC_TEXT,
                         {0, KEY2(recent & 0xFF, cursor->setting), recent & 0xFFFF, cursor->setting, cursor->word}};
    uint32_t byte = is_expected ? expected : spvpack_code_bits(&model->coder, &features, 0, 8, wanted, hint);
    follow_byte(model, cursor, byte);
    return byte;
}

uint32_t spvpack_code_string(Model *model) {
    uint32_t twin = spvpack_twin_word(model, ROLE_STRING), start = model->position;
    Cursor cursor = {.offset = 4 * start,
                     .recent = model->current.action % 256 << 8,
                     .setting = model->current.row->section == SECTION_NAMES ? 1 : 2,
                     .match = 4 * twin};
    uint32_t byte = 1;
    while (byte != 0 && cursor.offset < 4 * model->module.end && !has_overrun(&model->coder))
        byte = code_byte(model, &cursor, wanted_word(model, cursor.offset / 4) >> cursor.offset % 4 * 8 & 0xFF);
    model->is_damaged |= byte != 0;
    uint32_t count = model->is_damaged ? 0 : (cursor.offset + 3) / 4 - start;
    if (twin == 0 || cursor.run < cursor.offset - 4 * start)
        note_difference(&model->module.twin);
    return count;
}

void spvpack_code_bytes(Model *model, const uint8_t *input, uint8_t *output, uint32_t size) {
    Cursor cursor = {.offset = 4 * model->position, .match = 4 * model->module.start};
    cursor.match = is_written(&cursor, cursor.match) ? cursor.match : 0;
    model->module.start = model->position;
    for (uint32_t i = 0; i < size && !has_overrun(&model->coder); i++) {
        uint32_t byte = code_byte(model, &cursor, input != NULL ? input[i] : 0);
        if (output != NULL)
            output[i] = (uint8_t)byte;
    }
    model->position += (size + 3) / 4;
}
