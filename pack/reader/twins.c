// Finds the earlier instruction that the next one will resemble, in this module or in an ancestor, and translates its
// ids.

#include "model.h"

enum { MOST_SKIPPED = 48, DEEPEST_DETOUR = 6, LONGEST_TWIN = 256, TRUSTED_RUN = 2 };

static uint32_t section_at(const Model *model, uint32_t position) {
    return row_in(model->words[position])->section;
}

static uint32_t translate(const Model *model, uint32_t id) {
    const Id *item = &model->ids[id];
    uint32_t first_id = model->module.first_id;
    if (id >= first_id && is_global(item) && item->class != CLASS_GLOBAL + SHAPE_POINTER)
        return id;
    if (item->copy >= first_id)
        return item->copy;
    if (id >= first_id)
        return id;
    uint32_t equal = is_global(item) ? recall_id(model, item->hash) : 0;
    return model->ids[equal].hash == item->hash ? equal : 0;
}

uint32_t spvpack_counterpart(const Model *model, uint32_t position) {
    uint32_t id = model->words[position];
    return model->ids[id].mention == position ? model->id_count : translate(model, id);
}

// The id that a declaration defines, or that a name or a decoration describes. Zero for other instructions.
static uint32_t subject_at(const Model *model, uint32_t position) {
    uint32_t last = after(model, position) - 1;
    if (last == position || section_at(model, position) == SECTION_CODE)
        return 0;
    if (model->roles[last] == ROLE_RESULT)
        return model->words[last];
    return model->roles[position + 1] == ROLE_TARGET ? model->words[position + 1] : 0;
}

// This module may have declared the same things at other times.
static uint32_t skip_what_is_declared(const Model *model, uint32_t position) {
    for (uint32_t step = 0; step < MOST_SKIPPED && is_instruction(model, position); step++) {
        uint32_t subject = subject_at(model, position);
        if (subject == 0 || !is_global(&model->ids[subject]) || translate(model, subject) == 0)
            break;
        position = after(model, position);
    }
    return position;
}

// The definition of the first global that the instruction needs and that this module lacks, or zero.
static uint32_t find_missing_declaration(const Model *model, uint32_t position) {
    uint32_t end = at_most(after(model, position), position + LONGEST_TWIN);
    for (uint32_t at = position + 1; at < end; at++) {
        uint32_t id = model->words[at];
        if (is_id_role(model->roles[at]) && model->roles[at] != ROLE_RESULT && is_global(&model->ids[id]) &&
            translate(model, id) == 0)
            return model->ids[id].definition;
    }
    return 0;
}

static void set_twin(Twin *twin, uint32_t position) {
    twin->position = position;
    twin->word = position + 1;
}

static bool describes_what_is_here(const Model *model, uint32_t position) {
    return is_instruction(model, position) && section_at(model, position) < SECTION_GLOBALS &&
           count_in(model->words[position]) != 0 && model->roles[position + 1] == ROLE_TARGET &&
           translate(model, model->words[position + 1]) != 0;
}

void spvpack_choose_twin(Model *model) {
    Twin *twin = &model->module.twin;
    twin->is_refuted = twin->has_differed = false;
    if (describes_what_is_here(model, twin->aside)) {
        set_twin(twin, twin->aside);
        return;
    }
    twin->trail = skip_what_is_declared(model, twin->trail);
    uint32_t position = is_instruction(model, twin->trail) ? twin->trail : 0;
    for (uint32_t depth = 0; position != 0 && position < model->module.start && depth < DEEPEST_DETOUR; depth++) {
        uint32_t missing = find_missing_declaration(model, position);
        if (missing == 0)
            break;
        position = missing;
    }
    set_twin(twin, position);
}

// Where code comes in place of an expected declaration, the code after that declaration may still be its twin.
void spvpack_align_twin(Model *model) {
    Twin *twin = &model->module.twin;
    const Row *row = model->current.row;
    if (twin->position == 0 || row_in(model->words[twin->position]) == row)
        return;
    note_difference(twin);
    for (uint32_t step = 0; step < MOST_SKIPPED && row->section == SECTION_CODE; step++) {
        if (!is_instruction(model, twin->trail) || section_at(model, twin->trail) == SECTION_CODE)
            break;
        twin->trail = after(model, twin->trail);
    }
    set_twin(twin, is_instruction(model, twin->trail) && row_in(model->words[twin->trail]) == row ? twin->trail : 0);
}

uint32_t spvpack_twin_word(const Model *model, Role role) {
    const Twin *twin = &model->module.twin;
    if (twin->position == 0)
        return 0;
    uint32_t end = after(model, twin->position);
    if (role == ROLE_RESULT)
        return end - 1;
    if (role == ROLE_RESULT_TYPE && model->current.row->form == FORM_TYPE_LAST)
        return end - 2;
    return twin->word < end && model->roles[twin->word] == role ? twin->word : 0;
}

// Notes that the history goes on here after such a key, and returns where it went on the last time.
static uint32_t exchange(Model *model, uint32_t key) {
    uint32_t position = recall(model, key);
    remember(model, key, model->position);
    return is_instruction(model, position) ? position : 0;
}

// The less telling a key, the worse the trail must have done to be left for it.
static void look_for_trail(Model *model) {
    Twin *twin = &model->module.twin;
    uint32_t *outlines = model->module.outlines;
    uint32_t by_three = exchange(model, mix(KEY3(model->current.outline, outlines[0], outlines[1]), 3));
    uint32_t by_one = exchange(model, mix(model->current.outline, 1));
    outlines[1] = outlines[0];
    outlines[0] = model->current.outline;
    if (by_three != 0 && twin->run < TRUSTED_RUN)
        twin->trail = by_three;
    else if (by_one != 0 && (twin->outcomes & 3) < OUTCOME_SIMILAR)
        twin->trail = by_one;
}

void spvpack_follow_twin(Model *model, Outcome outcome) {
    Twin *twin = &model->module.twin;
    uint32_t opcode = model->current.row->opcode, next = twin->position != 0 ? after(model, twin->position) : 0;
    twin->outcomes = twin->outcomes << 2 | outcome;
    twin->run = outcome == OUTCOME_COPY ? twin->run + 1 : 0;

    if (twin->position != 0 && twin->position == twin->trail)
        twin->trail = next;
    if (model->current.row->section != SECTION_CODE) {
        uint32_t found = exchange(model, mix(model->current.hash, 0));
        bool is_taken = outcome != OUTCOME_COPY && found != 0 && found < model->module.start;
        twin->aside = is_taken ? found : next;
        twin->trail = is_taken && model->module.last_code == 0 ? found : twin->trail;
        return;
    }
    twin->aside = 0;
    look_for_trail(model);
    // A function or a block that a twin has announced goes on as the twin's did.
    if (opcode == OP_FUNCTION || (opcode == OP_LABEL && outcome != OUTCOME_COPY)) {
        uint32_t definition = model->ids[model->ids[model->words[model->position - 1]].original].definition;
        if (is_instruction(model, definition))
            twin->trail = after(model, definition);
    }
}
