// The model of SPIR-V, which the reader and the writer share. Whatever it computes is part of the format.
//
// It codes a *stream*: a module's instructions in an order that brings each declaration to its first use, and each
// decoration to its target, with the ids numbered as they are first mentioned. The streams of a record's ancestors come
// before its own in one *history*, and their ids before its ids. A position is an index into that history.
#pragma once

#include "coder.h"
#include "format.h"
#include "grammar.h"

// What a type is, in five bits: for a scalar or a vector, its kind plus its further lanes.
enum {
    SHAPE_FLOAT = 0,
    SHAPE_UINT = 4,
    SHAPE_INT = 8,
    SHAPE_BOOL = 12,
    SHAPE_OTHER_FLOAT = 16,
    SHAPE_OTHER_INT = 20,
    SHAPE_MATRIX = 24,
    SHAPE_AGGREGATE,
    SHAPE_POINTER,
    SHAPE_OPAQUE,
    SHAPE_VOID,
    SHAPE_BITS = 5,
};

// An id is in one list of its class, most recently used first. A value's class is its shape, plus CLASS_GLOBAL.
enum {
    CLASS_NEW = 29, // no list: an id that is mentioned here for the first time
    CLASS_AWAITED_VALUE,
    CLASS_LOOP, // labels of loop headers
    CLASS_GLOBAL = 1 << SHAPE_BITS,
    CLASS_TYPE = CLASS_GLOBAL + 29,
    CLASS_FUNCTION,
    CLASS_NONE,
    CLASS_AWAITED_LABEL,
    CLASS_AWAITED_FUNCTION,
    LIST_UNUSED, // results that nothing has used yet, newest first. They are in the list of their class too
    LIST_COUNT,
};

typedef struct Link {
    uint16_t newer, older;
} Link;

// All that is known of an id. Id zero stands for none, and is never changed.
typedef struct Id {
    uint32_t hash;       // of what it is, whatever its number and its module
    uint32_t definition; // its position; zero while the id is awaited
    uint32_t mention;    // the position of the word that first named it
    union {
        uint32_t last_use; // the position of the instruction
        uint32_t number;   // in the file, once the stream has ended
    };
    uint16_t type;
    uint16_t action; // that defined it
    uint16_t last_site;
    uint16_t copy;     // what took its place when an instruction that has it was last a twin
    uint16_t original; // the id whose place it took
    uint16_t block;    // of its definition. For a label, the first block that branches to it
    union {
        Link unused;
        struct { // of a label
            uint16_t last_predecessor, next_predecessor;
        };
    };
    Link link;
    uint8_t class, shape, use_count;
    uint8_t last_numbers; // of the last instruction that took it apart
    bool is_listed, is_unused;
    bool is_closed; // a label whose block no longer dominates the current one
} Id;

// The instruction that is being coded.
typedef struct Instruction {
    const Row *row;
    uint32_t position;
    uint32_t action;   // its row, or which extended instruction or decoration it is
    uint32_t slot;     // how many operands it has so far
    uint32_t previous; // its last operand that is a value or a target
    uint32_t first;    // its first
    uint32_t type;
    uint32_t part;    // the type that its indices have reached, or that its operands are to fill
    uint32_t lanes;   // of the values so far
    uint32_t numbers; // a hash of the literals so far
    uint32_t hash, outline;
    uint32_t predecessor; // that the next pair of a phi is expected to name
} Instruction;

// An earlier instruction that the next is expected to resemble.
typedef struct Twin {
    uint32_t position; // zero for none
    uint32_t word;     // the position of its next operand
    uint32_t trail;    // where the code that is being followed goes on
    uint32_t aside;    // what follows the last declaration that had a twin
    uint32_t outcomes; // two bits for each instruction: an Outcome
    uint32_t run;      // of copies
    bool is_refuted;   // the instruction is known to be no copy, and has not yet differed
    bool has_differed;
} Twin;

typedef enum Outcome { OUTCOME_NONE, OUTCOME_OTHER, OUTCOME_SIMILAR, OUTCOME_COPY } Outcome;

// A module's first words, after the magic number.
typedef struct ModuleHeader {
    uint32_t version, generator, bound, schema;
} ModuleHeader;

typedef enum Numbering { NUMBERED_BY_DEFINITION, NUMBERED_BY_MENTION, NUMBERED_FREELY } Numbering;

// What a writer has to code. Its ids count from one.
typedef struct Stream {
    const uint32_t *words;
    const uint8_t *roles;
    ModuleHeader header;
    Numbering numbering;
    const uint32_t *numbers; // by id
} Stream;

// What starts anew with each module.
typedef struct Module {
    uint32_t start, end, first_id, id_limit;
    uint16_t lists[LIST_COUNT];
    uint32_t actions[2], outlines[2]; // of the last instructions
    uint32_t last_code, last_code_action, last_phi;
    uint32_t block, function, parameter_count, set;
    uint32_t targets[2];      // of the last name and the last decoration
    uint32_t last_listed;     // the last local that was taken from its list
    uint32_t last_escape;     // the length of the last number that named an id
    uint32_t last_introduced; // the last global value to have its first use
    uint32_t last_numbers[4]; // by Series
    uint32_t last_member;
    Twin twin;
} Module;

typedef struct Model {
    Coder coder;
    uint32_t *words;
    uint8_t *roles; // of the words. That of an instruction's head is its Outcome
    uint32_t position;
    Id *ids;
    uint32_t id_count;
    uint32_t *memory; // a hash table of positions and ids, which may forget and may err
    uint32_t memory_mask;

    bool is_damaged;
    const Stream *stream; // NULL in a reader
    ModuleHeader header;
    Module module;
    Instruction current;
} Model;

// ---- model.c

// The model and its tables are one block of memory, for a chain with so many words and ids.
size_t spvpack_model_size(uint32_t word_count, uint32_t id_count);
Model *spvpack_start_model(void *memory, uint32_t word_count, uint32_t id_count);
// Makes the tables as large as the format has them once this record is in the history.
void spvpack_grow_tables(Model *model, const Record *record);
// Decodes the next record of a chain, into `output` unless that is NULL. Returns false if the record is damaged.
bool spvpack_read_record(Model *model, const Record *record, uint8_t *output);

// ---- instructions.c

void spvpack_code_module(Model *model, const Record *record);

// ---- operands.c and literals.c

uint32_t spvpack_code_id(Model *model, Role role);
uint32_t spvpack_code_literal(Model *model, Role role);
// Of the literal that comes next: the last number of its series, from which it differs little. Or NULL.
uint32_t *spvpack_series_of(Model *model);

// ---- text.c

// Leaves the string's words from the position on, and returns their count.
uint32_t spvpack_code_string(Model *model);
void spvpack_code_bytes(Model *model, const uint8_t *input, uint8_t *output, uint32_t size);

// ---- ids.c

// Enters a word of the current instruction in the history, and in all that is derived from it.
void spvpack_take_word(Model *model, Role role, uint32_t word);
void spvpack_finish_instruction(Model *model);
void spvpack_unlist(Model *model, uint32_t id);
void spvpack_drop_unused(Model *model, uint32_t id);
// The newest unused result from this one on that an operand could name, or zero.
uint32_t spvpack_find_unused(Model *model, uint32_t id);
uint32_t spvpack_member_type(const Model *model, uint32_t type, uint32_t index);

// ---- twins.c

void spvpack_choose_twin(Model *model);
// Once the row is known. The twin is dropped unless it has that row.
void spvpack_align_twin(Model *model);
// The position of the twin's word for the operand that comes next, or zero.
uint32_t spvpack_twin_word(const Model *model, Role role);
// What the id at that position stands for in this module. It is `id_count` for a new id, and zero if none is known.
uint32_t spvpack_counterpart(const Model *model, uint32_t position);
void spvpack_follow_twin(Model *model, Outcome outcome);

// ---- layout.c

// Codes the module's header and how its ids are numbered, and leaves their numbers in them.
void spvpack_code_numbering(Model *model);
// Returns false unless the module has that size.
bool spvpack_lay_out(const Model *model, uint8_t *output, uint32_t size);

// ---- Small questions

// The word that a writer is to code next. A reader gets zero.
static inline uint32_t wanted_word(const Model *model, uint32_t position) {
    if (model->stream == NULL)
        return 0;
    uint32_t at = position - model->module.start;
    bool is_id = model->stream->roles[at] != ROLE_NONE && is_id_role(model->stream->roles[at]);
    return model->stream->words[at] + (is_id ? model->module.first_id - 1 : 0);
}

// Heads have an Outcome in the place of a role, and every role is a letter.
static inline bool is_instruction(const Model *model, uint32_t position) {
    return position != 0 && position < model->current.position && model->roles[position] <= OUTCOME_COPY;
}

// The position of the instruction that follows the one with this head.
static inline uint32_t after(const Model *model, uint32_t head) {
    return head + 1 + count_in(model->words[head]);
}

static inline uint32_t newest_unused(Model *model) {
    return spvpack_find_unused(model, model->module.lists[LIST_UNUSED]);
}

static inline uint32_t opcode_of(const Model *model, uint32_t id) {
    uint32_t definition = model->ids[id].definition;
    return definition == 0 ? 0 : row_in(model->words[definition])->opcode;
}

// A word of the id's definition, counted from zero in the order of the stream. Zero unless it has that role.
static inline uint32_t operand_of(const Model *model, uint32_t id, uint32_t index, Role role) {
    uint32_t at = model->ids[id].definition;
    bool exists = at != 0 && index < count_in(model->words[at]) && model->roles[at + 1 + index] == role;
    return exists ? model->words[at + 1 + index] : 0;
}

static inline uint32_t pointee_of(const Model *model, uint32_t value) {
    uint32_t type = model->ids[value].type;
    return model->ids[type].shape == SHAPE_POINTER ? operand_of(model, type, 1, ROLE_TYPE) : 0;
}

static inline uint32_t type_hash_of(const Model *model, uint32_t value) {
    return model->ids[model->ids[value].type].hash;
}

static inline bool is_global(const Id *id) {
    return id->class >= CLASS_GLOBAL && id->class <= CLASS_TYPE;
}

static inline bool is_out_of_scope(const Model *model, const Id *id) {
    return model->ids[id->block].is_closed;
}

static inline uint32_t awaited_class_of(uint32_t role, uint32_t opcode) {
    if (role == ROLE_LABEL || role == ROLE_PREDECESSOR || (role == ROLE_RESULT && opcode == OP_LABEL))
        return CLASS_AWAITED_LABEL;
    if (role == ROLE_FUNCTION || role == ROLE_TARGET || (role == ROLE_RESULT && opcode == OP_FUNCTION))
        return CLASS_AWAITED_FUNCTION;
    return CLASS_AWAITED_VALUE;
}

// The action and the operand's place in it. All further operands of a long instruction are alike.
static inline uint32_t site_of(const Instruction *instruction, Role role) {
    bool is_result = role == ROLE_RESULT || role == ROLE_RESULT_TYPE;
    uint32_t slot = instruction->row->opcode == OP_PHI ? instruction->slot % 2 : at_most(instruction->slot, 6);
    return instruction->action * 8 + (is_result ? 7 : slot);
}

static inline void note_difference(Twin *twin) {
    twin->has_differed = true;
    twin->is_refuted = false;
}

// How well the twin has done of late.
static inline uint32_t trust_of(const Twin *twin) {
    return 1 + ((twin->outcomes & 15) << 2 | (uint32_t)twin->is_refuted << 1 | twin->has_differed);
}

enum { MEMORY_VALUE_BITS = 21, MEMORY_VALUE_MASK = (1 << MEMORY_VALUE_BITS) - 1 };

// Keys that collide get each other's values, so whoever recalls one checks that it is of the right kind.
static inline uint32_t recall(const Model *model, uint32_t key) {
    uint32_t entry = model->memory[key & model->memory_mask];
    return (entry ^ key) >> MEMORY_VALUE_BITS == 0 ? entry & MEMORY_VALUE_MASK : 0;
}

static inline void remember(Model *model, uint32_t key, uint32_t value) {
    model->memory[key & model->memory_mask] = (key & ~(uint32_t)MEMORY_VALUE_MASK) | (value & MEMORY_VALUE_MASK);
}

static inline uint32_t recall_id(const Model *model, uint32_t key) {
    uint32_t id = recall(model, key);
    return id >= model->module.first_id && id < model->id_count ? id : 0;
}

// What a result's type most likely depends on.
static inline uint32_t signature_of(const Model *model) {
    const Instruction *current = &model->current;
    uint32_t opcode = current->row->opcode;
    if (opcode == OP_ACCESS_CHAIN)
        return mix(operand_of(model, model->ids[current->first].type, 0, ROLE_NUMBER), model->ids[current->part].hash);
    uint32_t size = opcode == OP_COMPOSITE_CONSTRUCT ? current->lanes : current->slot;
    return mix(KEY3(current->action, size, type_hash_of(model, current->first)),
               type_hash_of(model, current->previous));
}
