// Holds a finished module against SPIR-V's universal limits.
#include "base/limits.h"
#include "emit/validate/spirv_tools.h"

enum { MOST_GLOBALS = 65535, MOST_NESTING = 1023 };

static const char *find_excess(SpvOp opcode, uint32_t length) {
    switch (opcode) {
    case SpvOpTypeStruct: return length > 2 + 16383 ? "16383 members in a struct or a buffer" : NULL;
    case SpvOpTypeFunction: return length > 3 + 255 ? "255 parameters of a function that is not inlined" : NULL;
    case SpvOpSwitch: return length > 3 + 2 * 16383 ? "16383 cases in a switch" : NULL;
    default: return NULL;
    }
}

const char *passed_spirv_limit(IrWords words) {
    if (words.count == 0)
        return "65535 words in an instruction, such as a long array or string";
    const char *excess = words.items[HEADER_BOUND] > LIMIT_IDS ? "4194303 ids" : NULL;
    uint32_t merge_blocks[MOST_NESTING], depth = 0, global_count = 0;
    FOR_EACH_IN_MODULE(instruction, words) {
        if (excess != NULL)
            break;
        switch (opcode_of(instruction)) {
        case SpvOpLabel: depth -= depth > 0 && merge_blocks[depth - 1] == instruction[1]; break;
        case SpvOpSelectionMerge:
        case SpvOpLoopMerge:
            if (depth == MOST_NESTING)
                return "1023 branches and loops inside each other";
            merge_blocks[depth++] = instruction[1];
            break;
        case SpvOpVariable:
            if (instruction[3] != SpvStorageClassFunction && ++global_count > MOST_GLOBALS)
                return "65535 global variables";
            break;
        default: excess = find_excess(opcode_of(instruction), length_of(instruction));
        }
    }
    return excess;
}
