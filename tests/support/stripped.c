#define SPV_ENABLE_UTILITY_CODE
#include "tests/support/stripped.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum { HEADER_WORDS = 5, BOUND_WORD = 3 };

// The instructions that count, and for each id its place among their results.
typedef struct Stripped {
    const uint32_t **instructions;
    uint32_t count;
    uint32_t *numbers, bound;
} Stripped;

static SpvOp opcode_of(const uint32_t *instruction) {
    return *instruction & SpvOpCodeMask;
}

static uint32_t length_of(const uint32_t *instruction) {
    return *instruction >> SpvWordCountShift;
}

static bool is_debug_instruction(const uint32_t *instruction, uint32_t *debug_set) {
    switch (opcode_of(instruction)) {
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpString:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpLine: return true;
    case SpvOpExtension: return strcmp((const char *)(instruction + 1), "SPV_KHR_non_semantic_info") == 0;
    case SpvOpExtInstImport:
        if (strcmp((const char *)(instruction + 2), "NonSemantic.Shader.DebugInfo.100") == 0)
            *debug_set = instruction[1];
        return *debug_set == instruction[1];
    case SpvOpExtInst: return instruction[3] == *debug_set;
    default: return false;
    }
}

static bool is_type_or_constant(SpvOp opcode) {
    return opcode == SpvOpUndef || (opcode >= SpvOpTypeVoid && opcode <= SpvOpConstantNull);
}

// With a `model`, the types and constants beyond its own are left out.
static Stripped strip(ModuleWords module, const Stripped *model) {
    Stripped stripped = {(const uint32_t **)calloc(module.count, sizeof(uint32_t *)),
                         .numbers = calloc(module.words[BOUND_WORD], sizeof(uint32_t)),
                         .bound = module.words[BOUND_WORD]};
    uint32_t debug_set = 0;
    for (const uint32_t *next = module.words + HEADER_WORDS; next < module.words + module.count;
         next += length_of(next)) {
        bool is_beyond =
            model != NULL && is_type_or_constant(opcode_of(next)) &&
            (stripped.count >= model->count || opcode_of(model->instructions[stripped.count]) == SpvOpFunction);
        if (is_debug_instruction(next, &debug_set) || is_beyond)
            continue;
        bool has_result, has_type;
        SpvHasResultAndType(opcode_of(next), &has_result, &has_type);
        stripped.instructions[stripped.count++] = next;
        if (has_result)
            stripped.numbers[next[1 + has_type]] = stripped.count;
    }
    return stripped;
}

// As literals or as ids.
static bool words_agree(const Stripped *one, uint32_t word, const Stripped *other, uint32_t other_word) {
    return word == other_word || (word < one->bound && other_word < other->bound && one->numbers[word] != 0 &&
                                  one->numbers[word] == other->numbers[other_word]);
}

static const uint32_t *find_difference(const Stripped *plain, const Stripped *described) {
    for (uint32_t i = 0; i < plain->count; i++) {
        const uint32_t *instruction = plain->instructions[i];
        if (i >= described->count || *instruction != *described->instructions[i])
            return instruction;
        for (uint32_t word = 1; word < length_of(instruction); word++) {
            if (!words_agree(plain, instruction[word], described, described->instructions[i][word]))
                return instruction + word;
        }
    }
    return plain->count == described->count ? NULL : plain->instructions[0];
}

size_t find_change_by_debug_information(ModuleWords plain, ModuleWords described) {
    Stripped stripped[2] = {strip(plain, NULL)};
    stripped[1] = strip(described, &stripped[0]);
    const uint32_t *difference = find_difference(&stripped[0], &stripped[1]);
    for (int i = 0; i < 2; i++) {
        free((void *)stripped[i].instructions);
        free(stripped[i].numbers);
    }
    return difference != NULL ? (size_t)(difference - plain.words) : 0;
}
