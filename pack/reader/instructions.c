// Codes a stream's instructions: each as a copy of its twin, or else as its row and its operands.
#include "model.h"

enum { LONGEST_COPY = 256 };

static uint32_t row_number(const Row *row) {
    return (uint32_t)(row - spvpack_rows);
}

static uint32_t family_of(uint32_t row) {
    uint32_t family = 0;
    while (row >= spvpack_family_starts[family + 1])
        family++;
    return family;
}

static void start_instruction(Model *model, uint32_t row) {
    uint32_t position = model->position++;
    model->words[position] = make_head(row, 0);
    model->roles[position] = OUTCOME_NONE;
    model->current =
        (Instruction){.row = &spvpack_rows[row], .position = position, .action = row, .hash = row, .outline = row};
    model->current.predecessor = model->ids[model->module.block].block;
}

// A result is a new id, or one that is awaited as such a result.
static bool is_allowed(const Model *model, Role role, uint32_t id, const Row *row) {
    if (id >= model->id_count)
        return id < model->module.id_limit;
    return id >= model->module.first_id &&
           (role != ROLE_RESULT || model->ids[id].class == awaited_class_of(role, row->opcode));
}

// ---- Copies

// Translates the twin's words. Returns false if one has no counterpart.
static bool draft_copy(const Model *model, uint32_t *draft) {
    uint32_t twin = model->module.twin.position, count = count_in(model->words[twin]), new_ids = 0;
    if (twin == 0 || count > LONGEST_COPY || count >= model->module.end - model->position)
        return false;
    for (uint32_t index = 0; index < count; index++) {
        uint32_t at = twin + 1 + index, role = model->roles[at];
        draft[index] = is_id_role(role) ? spvpack_counterpart(model, at) : model->words[at];
        if (!is_id_role(role))
            continue;
        if (draft[index] == model->id_count)
            draft[index] += new_ids++;
        if (!is_allowed(model, (Role)role, draft[index], row_in(model->words[twin])))
            return false;
    }
    return true;
}

static bool is_draft_wanted(const Model *model, const uint32_t *draft) {
    uint32_t head = model->words[model->module.twin.position];
    bool is_equal = model->stream != NULL && wanted_word(model, model->position) == head;
    for (uint32_t index = 0; is_equal && index < count_in(head); index++)
        is_equal = wanted_word(model, model->position + 1 + index) == draft[index];
    return is_equal;
}

// Three bits: whether the copy would use the newest unused result, name a value that is out of scope, and leave a
// value otherwise used than the twin did.
static uint32_t describe_uses(const Model *model, const uint32_t *draft, uint32_t newest) {
    uint32_t twin = model->module.twin.position, uses = 0;
    for (uint32_t index = 0; index < count_in(model->words[twin]); index++) {
        uint32_t at = twin + 1 + index;
        if (!is_id_role(model->roles[at]) || draft[index] >= model->id_count)
            continue;
        const Id *id = &model->ids[draft[index]];
        uses |= draft[index] == newest;
        if (model->roles[at] == ROLE_VALUE)
            uses |=
                2u * is_out_of_scope(model, id) + 4u * (id->is_unused != (model->ids[model->words[at]].use_count == 1));
    }
    return uses;
}

static bool code_whether_copy(Model *model, const uint32_t *draft) {
    const Module *module = &model->module;
    const Twin *twin = &module->twin;
    uint32_t row = model->words[twin->position] & 0xFFFF, run = bit_length(twin->run);
    uint32_t newest = newest_unused(model), uses = describe_uses(model, draft, newest);
    uint32_t place = 2u * (twin->position < module->start) + (twin->position == twin->trail);
    Features features = {TOPIC_COPY,
                         {
                             KEY2(place, run),
                             KEY3(row, place, at_most(run, 3)),
                             KEY4(uses, is_global(&model->ids[newest]), newest != 0, place),
                             KEY3(row, module->actions[0], uses),
                             KEY3(model->roles[twin->position], place, at_most(run, 3)),
                         }};
    return spvpack_code_bit(&model->coder, &features, 0, is_draft_wanted(model, draft));
}

// The question is only worth asking while the twin does well.
static bool code_copy(Model *model) {
    Twin *twin = &model->module.twin;
    uint32_t draft[LONGEST_COPY];
    if ((twin->outcomes & 3) != OUTCOME_COPY || !draft_copy(model, draft))
        return false;
    twin->is_refuted = !code_whether_copy(model, draft);
    if (twin->is_refuted)
        return false;
    uint32_t head = model->words[twin->position];
    start_instruction(model, head & 0xFFFF);
    for (uint32_t index = 0; index < count_in(head); index++)
        spvpack_take_word(model, (Role)model->roles[twin->position + 1 + index], draft[index]);
    return true;
}

// ---- Instructions that are spelled out

static uint32_t code_row(Model *model) {
    const Module *module = &model->module;
    const Twin *twin = &module->twin;
    const uint32_t *actions = module->actions;
    const Id *first = &model->ids[newest_unused(model)];
    uint32_t twin_row = twin->position != 0 ? model->words[twin->position] & 0xFFFF : ROW_COUNT;
    uint32_t awaited = model->ids[module->lists[CLASS_AWAITED_VALUE]].type;
    Features features = {
        TOPIC_FAMILY,
        {
            0,
            KEY2(actions[0], first->class),
            KEY2(actions[0], actions[1]),
            KEY3(module->last_code_action, is_global(first) ? first->hash : first->class, module->last_code == 0),
            KEY4(first->class, model->ids[module->lists[CLASS_AWAITED_LABEL]].last_site, awaited != 0,
                 awaited == first->type),
        }};
    uint32_t wanted = wanted_word(model, model->position) & 0xFFFF, trust = twin->position != 0 ? trust_of(twin) : 0;
    uint32_t hinted = family_of(twin_row % ROW_COUNT);
    uint32_t family =
        spvpack_code_bits(&model->coder, &features, 0, FAMILY_BITS, family_of(wanted), (Hint){trust, hinted});
    uint32_t start = spvpack_family_starts[family];
    features.topic = TOPIC_ROW;
    for (uint32_t i = 1; i < FEATURE_COUNT; i++)
        features.keys[i] = KEY2(features.keys[i], family);
    uint32_t rank = spvpack_code_number(&model->coder, &features, wanted - start,
                                        (Hint){hinted == family ? trust : 0, twin_row - start});
    model->is_damaged |= rank >= spvpack_family_starts[family + 1] - start;
    return model->is_damaged ? 0 : start + rank;
}

static uint32_t closing_words(const Row *row) {
    return row->form == FORM_TYPE_LAST ? 2 : row->form != FORM_NO_RESULT;
}

static bool has_more_operands(const Model *model, uint32_t head) {
    return model->current.slot + 2 < count_in(model->words[head]);
}

static bool lacks_constituents(const Model *model) {
    uint32_t type = model->current.type, slot = model->current.slot;
    uint32_t length = operand_of(model, operand_of(model, type, 1, ROLE_VALUE), 1, ROLE_CONSTANT) +
                      operand_of(model, type, 1, ROLE_NUMBER);
    return length != 0 ? slot < length : spvpack_member_type(model, type, slot) != 0;
}

// What tells best whether operands are still due: the phi before, the callee's first call, or a type.
static uint32_t describe_what_is_due(const Model *model) {
    const Instruction *current = &model->current;
    uint32_t phi = model->module.last_phi, call = model->ids[current->first].mention - 1;
    switch (current->row->opcode) {
    case OP_PHI:
        return KEY3(current->slot % 2, current->predecessor != 0, phi == 0 ? 0 : 1 + has_more_operands(model, phi));
    case OP_FUNCTION_CALL: return is_instruction(model, call) ? 1 + has_more_operands(model, call) : 0;
    case OP_CONSTANT_COMPOSITE: return lacks_constituents(model);
    case OP_COMPOSITE_CONSTRUCT: return current->lanes;
    default: return model->ids[current->part].shape;
    }
}

static bool code_whether_more(Model *model, Role role) {
    const Instruction *current = &model->current;
    const Module *module = &model->module;
    uint32_t wanted = count_in(wanted_word(model, current->position));
    uint32_t site = site_of(current, role),
             twin = module->twin.position == 0 ? 0 : 1 + (spvpack_twin_word(model, role) != 0);
    const Id *newest = &model->ids[newest_unused(model)];
    Features features = {TOPIC_MORE,
                         {
                             KEY2(site, current->numbers),
                             KEY2(describe_what_is_due(model), current->action),
                             KEY2(twin, trust_of(&module->twin)),
                             KEY4(site, newest->class, newest->shape, model->ids[current->previous].class),
                             KEY4(site, twin, current->lanes, model->ids[current->first].action),

                         }};
    bool is_more = model->position - current->position - 1 + closing_words(current->row) < wanted;
    is_more = spvpack_code_bit(&model->coder, &features, 0, is_more);
    if (twin != 0 && is_more != (twin == 2))
        note_difference(&model->module.twin);
    return is_more;
}

static void compare_with_twin(Model *model, Role role, uint32_t word) {
    Twin *twin = &model->module.twin;
    uint32_t at = spvpack_twin_word(model, role);
    if (at == 0 || word != (is_id_role(role) ? spvpack_counterpart(model, at) : model->words[at]))
        note_difference(twin);
}

static void code_operand(Model *model, Role role) {
    model->is_damaged |= model->position == model->module.end;
    if (model->is_damaged)
        return;
    if (role == ROLE_STRING) {
        for (uint32_t count = spvpack_code_string(model); count > 0; count--)
            spvpack_take_word(model, role, model->words[model->position]);
        return;
    }
    uint32_t word = is_id_role(role) ? spvpack_code_id(model, role) : spvpack_code_literal(model, role);
    model->is_damaged |=
        is_id_role(role) && (word > model->id_count || !is_allowed(model, role, word, model->current.row));
    if (model->is_damaged)
        return;
    compare_with_twin(model, role, word);
    spvpack_take_word(model, role, word);
}

static Outcome spell_out(Model *model) {
    bool had_twin = model->module.twin.position != 0;
    start_instruction(model, code_row(model));
    spvpack_align_twin(model);
    const Row *row = model->current.row;
    if (row->form == FORM_TYPE_FIRST)
        code_operand(model, ROLE_RESULT_TYPE);
    RoleCursor cursor = {.next = row->operands};
    for (Role role = next_role(&cursor); role != ROLE_NONE && !model->is_damaged; role = next_role(&cursor)) {
        if (cursor.is_optional && !code_whether_more(model, role))
            break;
        code_operand(model, role);
    }
    if (row->form == FORM_TYPE_LAST)
        code_operand(model, ROLE_RESULT_TYPE);
    if (row->form != FORM_NO_RESULT)
        code_operand(model, ROLE_RESULT);
    const Twin *twin = &model->module.twin;
    if (twin->position == 0)
        return had_twin ? OUTCOME_OTHER : OUTCOME_NONE;
    return twin->has_differed ? OUTCOME_SIMILAR : OUTCOME_COPY;
}

static void code_instruction(Model *model) {
    model->current.position = model->position;
    spvpack_choose_twin(model);
    Outcome outcome = code_copy(model) ? OUTCOME_COPY : spell_out(model);
    const Instruction *current = &model->current;
    uint32_t count = model->position - current->position - 1;
    model->is_damaged |=
        count > (uint32_t)MOST_OPERANDS + (current->row->opcode == OP_UNKNOWN) || has_overrun(&model->coder);
    if (model->is_damaged)
        return;
    model->words[current->position] = make_head(row_number(current->row), count);
    model->roles[current->position] = (uint8_t)outcome;
    spvpack_finish_instruction(model);
    spvpack_follow_twin(model, outcome);
}

void spvpack_code_module(Model *model, const Record *record) {
    model->module = (Module){
        .start = model->position,
        .end = model->position + record->word_count,
        .first_id = model->id_count,
        .id_limit = model->id_count + record->id_count,
        .twin = {.trail = model->module.start, .outcomes = model->module.start != 0 ? OUTCOME_COPY : OUTCOME_NONE},
    };
    model->current = (Instruction){0};
    while (model->position < model->module.end && !model->is_damaged)
        code_instruction(model);
    model->is_damaged |= model->id_count != model->module.id_limit;
    if (!model->is_damaged)
        spvpack_code_numbering(model);
}
