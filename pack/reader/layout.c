// From a stream back to a file: the header, the numbers of the ids, and the order of the instructions.
#include "model.h"

static uint32_t code_plainly(Model *model, uint32_t field, uint32_t wanted, uint32_t likely) {
    Features features = {TOPIC_NUMBERING, {0, field, field, field, field}};
    if (spvpack_code_bit(&model->coder, &features, UINT32_MAX, wanted == likely))
        return likely;
    return spvpack_code_number(&model->coder, &features, wanted, (Hint){0});
}

static void number_by_definition(Model *model) {
    const Module *module = &model->module;
    uint32_t counts[SECTION_COUNT] = {0}, before[SECTION_COUNT] = {0};
    for (uint32_t head = module->start; head < module->end; head = after(model, head)) {
        const Row *row = row_in(model->words[head]);
        if (row->form != FORM_NO_RESULT)
            model->ids[model->words[after(model, head) - 1]].number = ++counts[row->section];
    }
    for (uint32_t section = 1; section < SECTION_COUNT; section++)
        before[section] = before[section - 1] + counts[section - 1];
    for (Id *id = model->ids + module->first_id; id < model->ids + model->id_count; id++)
        id->number += id->definition != 0 ? before[row_in(model->words[id->definition])->section] : 0;
}

static void number_by_mention(Model *model) {
    const Module *module = &model->module;
    uint32_t count = 0;
    for (uint32_t section = 0; section < SECTION_COUNT; section++) {
        for (uint32_t head = module->start; head < module->end; head = after(model, head)) {
            uint32_t words = row_in(model->words[head])->section == section ? count_in(model->words[head]) : 0;
            for (uint32_t index = 0; index < words; index++) {
                uint32_t at = head + place_in_stream(model->words[head], index);
                if (is_id_role(model->roles[at]) && model->ids[model->words[at]].number == 0)
                    model->ids[model->words[at]].number = ++count;
            }
        }
    }
}

// Each number is coded as its step from the one before.
static void number_freely(Model *model) {
    uint32_t first_id = model->module.first_id, last = 0, before_last = 0, last_step = 0;
    for (uint32_t id = first_id; id < model->id_count && !has_overrun(&model->coder); id++) {
        Id *item = &model->ids[id];
        const Id *original = &model->ids[item->original];
        Hint hint = {item->original != 0,
                     item->original != 0 ? fold_sign(original->number - original[-1].number - 1) : 0};
        Features features = {TOPIC_NUMBERING,
                             {0, KEY2(item->action, item[-1].action), fold_sign(before_last - last), item->action,
                              bit_length(last_step)}};
        uint32_t wanted = model->stream != NULL ? model->stream->numbers[id - first_id + 1] : 0;
        last_step = spvpack_code_number(&model->coder, &features, fold_sign(wanted - last - 1), hint);
        before_last = last;
        last = item->number = last + 1 + unfold_sign(last_step);
    }
}

void spvpack_code_numbering(Model *model) {
    static const Stream unknown = {0};
    const Stream *stream = model->stream != NULL ? model->stream : &unknown;
    for (uint32_t id = model->module.first_id; id < model->id_count; id++)
        model->ids[id].number = 0;
    switch (code_plainly(model, 0, stream->numbering, NUMBERED_BY_DEFINITION)) {
    case NUMBERED_BY_DEFINITION: number_by_definition(model); break;
    case NUMBERED_BY_MENTION: number_by_mention(model); break;
    case NUMBERED_FREELY: number_freely(model); break;
    default: model->is_damaged = true;
    }
    uint32_t highest = 0;
    for (uint32_t id = model->module.first_id; id < model->id_count; id++)
        highest = model->ids[id].number > highest ? model->ids[id].number : highest;
    ModuleHeader *header = &model->header;
    header->version = code_plainly(model, 1, stream->header.version, header->version);
    header->generator = code_plainly(model, 2, stream->header.generator, header->generator);
    header->bound = highest + 1 + code_plainly(model, 3, stream->header.bound - highest - 1, 0);
    header->schema = code_plainly(model, 4, stream->header.schema, header->schema);
}

// An unknown instruction has its opcode as one more word.
static uint32_t size_in_file(uint32_t head) {
    return count_in(head) + (row_in(head)->opcode != OP_UNKNOWN);
}

static void lay_out_instruction(const Model *model, uint32_t head, uint8_t *output) {
    uint32_t size = size_in_file(model->words[head]), opcode = row_in(model->words[head])->opcode;
    uint32_t skipped = opcode == OP_UNKNOWN;
    store_word(output, size << 16 | (skipped ? model->words[head + 1] & 0xFFFF : opcode));
    for (uint32_t index = 1; index < size; index++) {
        uint32_t at = head + place_in_stream(model->words[head], index - 1 + skipped), word = model->words[at];
        store_word(output + 4 * index, is_id_role(model->roles[at]) ? model->ids[word].number : word);
    }
}

bool spvpack_lay_out(const Model *model, uint8_t *output, uint32_t size) {
    const Module *module = &model->module;
    uint32_t starts[SECTION_COUNT + 1] = {SPIRV_HEADER_WORDS};
    for (uint32_t head = module->start; head < module->end; head = after(model, head))
        starts[row_in(model->words[head])->section + 1] += size_in_file(model->words[head]);
    for (uint32_t section = 0; section < SECTION_COUNT; section++)
        starts[section + 1] += starts[section];
    if (4 * starts[SECTION_COUNT] != size)
        return false;
    const ModuleHeader *header = &model->header;
    uint32_t first_words[] = {SPIRV_MAGIC, header->version, header->generator, header->bound, header->schema};
    for (uint32_t index = 0; index < SPIRV_HEADER_WORDS; index++)
        store_word(output + 4 * index, first_words[index]);
    for (uint32_t head = module->start; head < module->end; head = after(model, head)) {
        uint32_t *start = &starts[row_in(model->words[head])->section];
        lay_out_instruction(model, head, output + 4 * *start);
        *start += size_in_file(model->words[head]);
    }
    return true;
}
