// What the model derives from each word and each instruction: the facts of ids, their lists, and the scope.
#include <assert.h>

#include "model.h"

enum { MOST_STALE = 32, ACTION_OF_EXTENDED = 512, ACTION_OF_DECORATION = 1024, ACTION_OF_MEMBER = 1536 };

// ---- Lists

void spvpack_unlist(Model *model, uint32_t id) {
    Id *ids = model->ids;
    if (!ids[id].is_listed)
        return;
    Link link = ids[id].link;
    *(link.newer != 0 ? &ids[link.newer].link.older : &model->module.lists[ids[id].class]) = link.older;
    if (link.older != 0)
        ids[link.older].link.newer = link.newer;
    ids[id].is_listed = false;
}

static void list_first(Model *model, uint32_t id, uint32_t class) {
    spvpack_unlist(model, id);
    Id *ids = model->ids;
    uint16_t *first = &model->module.lists[class];
    ids[id].class = (uint8_t) class;
    ids[id].link = (Link){.older = *first};
    ids[id].is_listed = true;
    if (*first != 0)
        ids[*first].link.newer = (uint16_t)id;
    *first = (uint16_t)id;
}

void spvpack_drop_unused(Model *model, uint32_t id) {
    Id *ids = model->ids;
    if (!ids[id].is_unused)
        return;
    Link link = ids[id].unused;
    *(link.newer != 0 ? &ids[link.newer].unused.older : &model->module.lists[LIST_UNUSED]) = link.older;
    if (link.older != 0)
        ids[link.older].unused.newer = link.newer;
    ids[id].is_unused = false;
}

static void add_unused(Model *model, uint32_t id) {
    uint16_t *first = &model->module.lists[LIST_UNUSED];
    model->ids[id].unused = (Link){.older = *first};
    model->ids[id].is_unused = true;
    if (*first != 0)
        model->ids[*first].unused.newer = (uint16_t)id;
    *first = (uint16_t)id;
}

// A declaration is fresh only up to the next code. A local that is out of scope stays, since a phi may yet name it.
uint32_t spvpack_find_unused(Model *model, uint32_t id) {
    for (uint32_t step = 0; id != 0 && step < MOST_STALE; step++) {
        const Id *item = &model->ids[id];
        if (is_global(item) && item->definition < model->module.last_code)
            spvpack_drop_unused(model, id);
        else if (!is_out_of_scope(model, item))
            return id;
        id = item->unused.older;
    }
    return 0;
}

// ---- Types

uint32_t spvpack_member_type(const Model *model, uint32_t type, uint32_t index) {
    return operand_of(model, type, opcode_of(model, type) == OP_TYPE_STRUCT ? index : 0, ROLE_TYPE);
}

static uint32_t shape_of_type(const Model *model, uint32_t type) {
    bool is_32_bits = operand_of(model, type, 0, ROLE_NUMBER) == 32;
    uint32_t second = operand_of(model, type, 1, ROLE_NUMBER);
    uint32_t element = model->ids[operand_of(model, type, 0, ROLE_TYPE)].shape;
    switch (opcode_of(model, type)) {
    case OP_TYPE_VOID: return SHAPE_VOID;
    case OP_TYPE_BOOL: return SHAPE_BOOL;
    case OP_TYPE_INT: return !is_32_bits ? SHAPE_OTHER_INT : second != 0 ? SHAPE_INT : SHAPE_UINT;
    case OP_TYPE_FLOAT: return is_32_bits ? SHAPE_FLOAT : SHAPE_OTHER_FLOAT;
    case OP_TYPE_VECTOR: return element < SHAPE_MATRIX ? element / 4 * 4 + (second - 1) % 4 : SHAPE_OPAQUE;
    case OP_TYPE_MATRIX: return SHAPE_MATRIX;
    case OP_TYPE_ARRAY:
    case OP_TYPE_RUNTIME_ARRAY:
    case OP_TYPE_STRUCT: return SHAPE_AGGREGATE;
    case OP_TYPE_POINTER: return SHAPE_POINTER;
    default: return SHAPE_OPAQUE;
    }
}

// ---- Words

static void take_number(Model *model, uint32_t word) {
    Instruction *current = &model->current;
    uint32_t opcode = current->row->opcode, *series = spvpack_series_of(model);
    if (series != NULL)
        *series = word;
    if (opcode == OP_EXT_INST && current->slot == 1)
        current->action = ACTION_OF_EXTENDED + (word + (current->row->section == SECTION_GLOBALS ? 256 : 0)) % 512;
    else if (opcode == OP_DECORATE && current->slot == 1)
        current->action = ACTION_OF_DECORATION + word % 512;
    else if (opcode == OP_MEMBER_DECORATE && current->slot == 2)
        current->action = ACTION_OF_MEMBER + word % 512;
    else if ((opcode == OP_MEMBER_DECORATE || opcode == OP_MEMBER_NAME) && current->slot == 1)
        model->module.last_member = word;
    else if (opcode == OP_COMPOSITE_EXTRACT)
        current->part = spvpack_member_type(model, current->part, word);
    current->numbers = mix(current->numbers, word);
}

static void take_value(Model *model, uint32_t id) {
    Instruction *current = &model->current;
    uint32_t opcode = current->row->opcode, shape = model->ids[id].shape;
    if (current->first == 0) {
        current->first = id;
        if (current->row->form != FORM_TYPE_FIRST)
            current->part = shape == SHAPE_POINTER ? pointee_of(model, id) : model->ids[id].type;
    } else if (opcode == OP_ACCESS_CHAIN) {
        current->part = spvpack_member_type(model, current->part, operand_of(model, id, 1, ROLE_CONSTANT));
    }
    current->lanes += shape < SHAPE_MATRIX ? shape % 4 + 1 : 16;
    current->previous = id;
}

// The predecessors of a block form a list, in the order of their branches.
static void take_branch(Model *model, Id *label) {
    uint32_t opcode = model->current.row->opcode, block = model->module.block;
    if (opcode == OP_LOOP_MERGE || opcode == OP_SELECTION_MERGE || label->class != CLASS_AWAITED_LABEL || block == 0)
        return;
    if (label->block == 0)
        label->block = (uint16_t)block;
    else if (label->last_predecessor != block)
        model->ids[label->last_predecessor].next_predecessor = (uint16_t)block;
    label->last_predecessor = (uint16_t)block;
}

static void take_target(Model *model, uint32_t id) {
    uint32_t *last = &model->module.targets[model->current.row->section == SECTION_NAMES];
    if (*last != id)
        model->module.last_member = UINT32_MAX;
    *last = model->current.first = model->current.previous = id;
}

static void take_use(Model *model, Role role, uint32_t id) {
    Id *item = &model->ids[id];
    spvpack_drop_unused(model, id);
    if (item->is_listed && item->link.newer != 0 && role != ROLE_PREDECESSOR)
        list_first(model, id, item->class);
    if (item->use_count == 0 && role == ROLE_VALUE && is_global(item))
        model->module.last_introduced = id;
    if (item->use_count < UINT8_MAX)
        item->use_count++;
    item->last_use = model->current.position;
    item->last_site = (uint16_t)site_of(&model->current, role);
}

static void take_id(Model *model, Role role, uint32_t id) {
    Instruction *current = &model->current;
    Module *module = &model->module;
    assert(id >= module->first_id && id <= model->id_count && id < module->id_limit);
    Id *item = &model->ids[id];
    if (id == model->id_count) {
        model->id_count++;
        *item = (Id){.mention = model->position, .class = CLASS_NONE, .shape = SHAPE_VOID};
        if (role != ROLE_RESULT)
            list_first(model, id, awaited_class_of(role, 0));
    }
    switch (role) {
    case ROLE_RESULT: return;
    case ROLE_TARGET: take_target(model, id); return;
    case ROLE_INTERFACE: current->previous = id; return;
    case ROLE_SET: module->set = id; return;
    case ROLE_VALUE: take_value(model, id); break;
    case ROLE_TYPE:
    case ROLE_FUNCTION:
        current->first = current->first != 0 ? current->first : id;
        current->previous = id;
        break;
    case ROLE_LABEL: take_branch(model, item); break;
    case ROLE_PREDECESSOR:
        current->predecessor = item->class == CLASS_NONE || item->class == CLASS_LOOP ? item->next_predecessor : 0;
        break;
    case ROLE_RESULT_TYPE:
        if (current->row->form == FORM_TYPE_LAST)
            remember(model, signature_of(model), id);
        else
            current->part = id;
        current->type = id;
        break;
    default: break;
    }
    take_use(model, role, id);
}

// Twins are linked by their ids, also where those differ. A constant is itself wherever it stands, though.
static void link_to_twin(Model *model, Role role, uint32_t word) {
    Twin *twin = &model->module.twin;
    uint32_t at = spvpack_twin_word(model, role);
    if (at != 0 && is_id_role(role)) {
        Id *original = &model->ids[model->words[at]];
        if (!is_global(original) || role == ROLE_RESULT || original->class == CLASS_GLOBAL + SHAPE_POINTER)
            original->copy = (uint16_t)word;
        if (model->ids[word].mention == model->position)
            model->ids[word].original = (uint16_t)model->words[at];
    }
    if (role == ROLE_STRING && word >> 24 == 0) {
        for (; at != 0 && model->words[at] >> 24 != 0; at++)
            twin->word++;
    }
    twin->word += at != 0 && (role != ROLE_STRING || word >> 24 == 0);
}

void spvpack_take_word(Model *model, Role role, uint32_t word) {
    Instruction *current = &model->current;
    assert(model->position < model->module.end);
    uint32_t deep = word, shallow = word;
    if (is_id_role(role)) {
        take_id(model, role, word);
        const Id *id = &model->ids[word];
        deep = id->hash;
        shallow = is_global(id) ? id->hash : id->action;
    } else {
        take_number(model, word);
    }
    link_to_twin(model, role, word);
    if (role != ROLE_RESULT) {
        current->hash = mix(current->hash, deep);
        current->outline = mix(current->outline, shallow);
    }
    current->slot += role != ROLE_RESULT_TYPE && (role != ROLE_STRING || word >> 24 == 0);
    model->words[model->position] = word;
    model->roles[model->position++] = (uint8_t)role;
}

// ---- Instructions

// The open blocks are the current one and its dominators. Each has the next of them as its `type`.
static void close_blocks(Model *model, uint32_t last_kept_position) {
    Module *module = &model->module;
    while (module->block != 0 && model->ids[module->block].definition > last_kept_position) {
        model->ids[module->block].is_closed = true;
        module->block = model->ids[module->block].type;
    }
}

static void define_label(Model *model, uint32_t id) {
    Id *label = &model->ids[id];
    if (label->block != 0)
        close_blocks(model, model->ids[label->block].definition);
    label->type = (uint16_t)model->module.block;
    label->class = CLASS_NONE;
    model->module.block = id;
    model->module.last_phi = 0;
}

static void define_value(Model *model, uint32_t id) {
    const Instruction *current = &model->current;
    Module *module = &model->module;
    Id *item = &model->ids[id];
    bool is_code = current->row->section == SECTION_CODE;
    item->type = (uint16_t)current->type;
    item->block = is_code ? (uint16_t)(module->block != 0 ? module->block : module->function) : 0;
    if (current->row->section == SECTION_GLOBALS && current->row->form == FORM_UNTYPED) {
        item->shape = (uint8_t)shape_of_type(model, id);
        list_first(model, id, CLASS_TYPE);
    } else {
        item->shape = model->ids[current->type].shape;
        list_first(model, id, item->shape + (is_code ? 0u : CLASS_GLOBAL));
    }
    if (item->use_count == 0 && item->class != SHAPE_VOID && current->row->opcode != OP_EXT_INST_IMPORT)
        add_unused(model, id);
}

static void define(Model *model, uint32_t id) {
    Instruction *current = &model->current;
    Module *module = &model->module;
    Id *item = &model->ids[id];
    uint32_t opcode = current->row->opcode;
    if (opcode == OP_FUNCTION_PARAMETER)
        current->hash = mix(current->hash, module->parameter_count++);
    spvpack_unlist(model, id);
    item->hash = current->hash;
    item->definition = item->last_use = current->position;
    item->action = (uint16_t)current->action;
    if (opcode == OP_LABEL) {
        define_label(model, id);
    } else if (opcode == OP_FUNCTION) {
        item->type = (uint16_t)current->type;
        list_first(model, id, CLASS_FUNCTION);
        module->function = id;
        module->parameter_count = 0;
    } else {
        define_value(model, id);
    }
    if (opcode == OP_EXT_INST_IMPORT)
        module->set = id;
    if (is_global(item))
        remember(model, item->hash, id);
}

// An awaited id has the type that its phi or its call gives it.
static void give_types_to_awaited(Model *model) {
    const Instruction *current = &model->current;
    for (uint32_t at = current->position + 1; at < model->position; at++) {
        if (model->roles[at] != ROLE_VALUE && model->roles[at] != ROLE_FUNCTION)
            continue;
        Id *item = &model->ids[model->words[at]];
        if (item->mention == at && item->definition == 0)
            item->type = (uint16_t)current->type;
    }
}

static void end_function(Model *model) {
    Module *module = &model->module;
    close_blocks(model, 0);
    if (module->function != 0)
        model->ids[module->function].is_closed = true;
    while (module->lists[LIST_UNUSED] != 0)
        spvpack_drop_unused(model, module->lists[LIST_UNUSED]);
}

void spvpack_finish_instruction(Model *model) {
    const Instruction *current = &model->current;
    Module *module = &model->module;
    uint32_t opcode = current->row->opcode;
    if (current->row->form != FORM_NO_RESULT)
        define(model, model->words[model->position - 1]);
    if (opcode == OP_PHI || opcode == OP_FUNCTION_CALL)
        give_types_to_awaited(model);
    if (opcode == OP_COMPOSITE_EXTRACT || opcode == OP_VECTOR_SHUFFLE)
        model->ids[current->first].last_numbers = (uint8_t)current->numbers;
    if (opcode == OP_PHI)
        module->last_phi = current->position;
    if (opcode == OP_LOOP_MERGE && module->block != 0)
        list_first(model, module->block, CLASS_LOOP);
    if (opcode == OP_FUNCTION_END)
        end_function(model);
    // Variables of one type differ by their decorations.
    if (opcode == OP_DECORATE && opcode_of(model, current->first) == OP_VARIABLE) {
        model->ids[current->first].hash = current->hash;
        remember(model, current->hash, current->first);
    }
    if (current->row->section == SECTION_CODE) {
        module->last_code = current->position;
        module->last_code_action = current->action;
    }

    module->actions[1] = module->actions[0];
    module->actions[0] = current->action;
}
