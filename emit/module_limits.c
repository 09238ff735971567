// Holds a finished module against SPIR-V's universal limits, and predicts what validating it would cost.
#include "base/limits.h"
#include "emit/emit.h"
#include "emit/words.h"

enum { MOST_GLOBALS = 65535, MOST_NESTING = 1023 };

typedef struct Measures {
    const char *excess;
    uint64_t validator_steps;
} Measures;

static const char *find_excess(SpvOp opcode, uint32_t length) {
    switch (opcode) {
    case SpvOpTypeStruct: return length > 2 + 16383 ? "16383 members in a struct or a buffer" : NULL;
    case SpvOpTypeFunction: return length > 3 + 255 ? "255 parameters of a function that is not inlined" : NULL;
    case SpvOpSwitch: return length > 3 + 2 * 16383 ? "16383 cases in a switch" : NULL;
    default: return NULL;
    }
}

// For each construct around a block, the validator may walk all the blocks before it.
static Measures measure(IrWords words) {
    Measures measures = {.excess = words.items[HEADER_BOUND] > LIMIT_IDS ? "4194303 ids" : NULL};
    uint32_t merge_blocks[MOST_NESTING], depth = 0, block_count = 0, global_count = 0;
    for (uint32_t at = HEADER_WORDS; at < words.count && measures.excess == NULL;
         at += words.items[at] >> SpvWordCountShift) {
        const uint32_t *instruction = &words.items[at];
        SpvOp opcode = *instruction & SpvOpCodeMask;
        switch (opcode) {
        case SpvOpFunction: block_count = 0; break;
        case SpvOpLabel:
            depth -= depth > 0 && merge_blocks[depth - 1] == instruction[1];
            measures.validator_steps += (uint64_t)++block_count * (depth + 1);
            break;
        case SpvOpSelectionMerge:
        case SpvOpLoopMerge:
            if (depth == MOST_NESTING)
                measures.excess = "1023 branches and loops inside each other";
            else
                merge_blocks[depth++] = instruction[1];
            break;
        case SpvOpVariable:
            if (instruction[3] != SpvStorageClassFunction && ++global_count > MOST_GLOBALS)
                measures.excess = "65535 global variables";
            break;
        default: measures.excess = find_excess(opcode, *instruction >> SpvWordCountShift);
        }
    }
    return measures;
}

const char *passed_spirv_limit(IrWords words) {
    return words.count == 0 ? "65535 words in an instruction, such as a long array or string" : measure(words).excess;
}

bool is_too_slow_to_validate(IrWords words) {
    return measure(words).validator_steps > LIMIT_VALIDATOR_STEPS;
}
