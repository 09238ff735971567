// What the linked SPIRV-Tools can be asked, and the means to walk a finished module.
#pragma once

#include "emit/emit.h"
#include "emit/words.h"

// NULL if the module is valid, and otherwise the validator's text.
const char *find_validator_complaint(Context *context, IrWords words);
// `instruction` is an OpExtension.
bool is_known_extension(Context *context, const uint32_t *instruction);

// What the parser makes of a module. Both arrays have an entry for each word.
typedef struct Reading {
    bool *is_unknown; // at the first word of an instruction that it cannot parse
    WordRole *roles;  // in such an instruction, only the result and its type are told from literals
} Reading;

Reading read_module(Context *context, IrWords words);
// NULL if the module cannot be parsed.
const char *list_module(Context *context, IrWords words, bool has_friendly_names);

static inline SpvOp opcode_of(const uint32_t *instruction) {
    return *instruction & SpvOpCodeMask;
}

static inline uint32_t length_of(const uint32_t *instruction) {
    return *instruction >> SpvWordCountShift;
}

static inline uint32_t first_word(SpvOp opcode, uint32_t length) {
    return length << SpvWordCountShift | opcode;
}

// It says something about the module or an id, and nothing depends on it.
static inline bool is_annotation(const uint32_t *instruction) {
    SpvOp opcode = opcode_of(instruction);
    return opcode == SpvOpCapability || opcode == SpvOpExecutionMode || opcode == SpvOpExecutionModeId ||
           opcode == SpvOpDecorate || opcode == SpvOpDecorateId || opcode == SpvOpDecorateString ||
           opcode == SpvOpMemberDecorate || opcode == SpvOpMemberDecorateString;
}

static inline void append_words(Arena *arena, IrWords *list, const uint32_t *words, uint32_t count) {
    for (uint32_t index = 0; index < count; index++)
        LIST_PUSH(arena, *list, words[index]);
}

#define FOR_EACH_IN_MODULE(instruction, words) \
    for (const uint32_t *instruction = (words).items + HEADER_WORDS; instruction < (words).items + (words).count; \
         instruction += length_of(instruction))
