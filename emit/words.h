// A SPIR-V module under construction. Ids are provisional until the sections are joined: one may be left undefined or
// be made an alias of another, and those that remain are numbered in order of definition.
#pragma once

#include "ssa/types.h"

typedef uint32_t Id;

enum { HEADER_WORDS = 5, HEADER_BOUND = 3 };

// In the order of the module's layout.
typedef enum SectionId {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_ENTRY_POINTS, // after the memory model
    SECTION_MODES,
    SECTION_STRINGS,
    SECTION_NAMES,
    SECTION_DECORATIONS,
    SECTION_DECLARATIONS,
    SECTION_DEBUG, // the declarations of source-level debug information
    SECTION_FUNCTIONS,
    SECTION_BLOCKS, // no part of the module: what the blocks of the current function hold
    SECTION_COUNT,
} SectionId;

typedef enum WordRole { WORD_LITERAL, WORD_ID, WORD_RESULT } WordRole;

typedef struct Word {
    uint32_t value;
    WordRole role;
} Word;

typedef struct Section {
    Arena *arena;
    LIST(Word) words;
    uint32_t last_instruction;
    bool has_overlong_instruction;
} Section;

typedef struct Writer {
    Arena *arena;
    Section sections[SECTION_COUNT];
    LIST(Id) aliases; // for each id, itself or what it stands for
} Writer;

void writer_start(Writer *writer, Arena *arena);
Id writer_new_id(Writer *writer);
void writer_alias(Writer *writer, Id alias, Id target);
Id writer_resolve(const Writer *writer, Id id);

static inline uint32_t writer_size(const Writer *writer, SectionId section) {
    return writer->sections[section].words.count;
}

// Empty if an instruction has more words than SPIR-V can count.
IrWords writer_finish(Writer *writer, Arena *arena, uint32_t version);

void put_text(Section *section, const char *text, size_t length);
// Whole instructions from another section.
void put_instructions(Section *section, const Section *source, uint32_t start, uint32_t end);

static inline void put_word(Section *section, Word word) {
    LIST_PUSH(section->arena, section->words, word);
    section->words.items[section->last_instruction].value += 1 << SpvWordCountShift;
    section->has_overlong_instruction |= section->words.count - section->last_instruction > UINT16_MAX;
}

static inline void put_literal(Section *section, uint32_t literal) {
    put_word(section, (Word){literal, WORD_LITERAL});
}

static inline void put_id(Section *section, Id id) {
    put_word(section, (Word){id, WORD_ID});
}

static inline void put_result(Section *section, Id id) {
    put_word(section, (Word){id, WORD_RESULT});
}

static inline void put_literals(Section *section, const uint32_t *literals, uint32_t count) {
    for (uint32_t index = 0; index < count; index++)
        put_literal(section, literals[index]);
}

static inline void put_ids(Section *section, const Id *ids, uint32_t count) {
    for (uint32_t index = 0; index < count; index++)
        put_id(section, ids[index]);
}

void put_string(Section *section, const char *text);

// Starts an instruction, whose operands the `put` functions then add to the section.
static inline Section *writer_begin(Writer *writer, SectionId section_id, SpvOp opcode) {
    Section *section = &writer->sections[section_id];
    section->last_instruction = section->words.count;
    LIST_PUSH(section->arena, section->words, (Word){1 << SpvWordCountShift | opcode, WORD_LITERAL});
    return section;
}
