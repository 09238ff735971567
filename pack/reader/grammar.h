// What the format knows of SPIR-V. It includes none of Khronos's headers, so that no update of those can change it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SPIRV_MAGIC = 0x07230203, SPIRV_HEADER_WORDS = 5, MOST_OPERANDS = 0xFFFE };

// The opcodes that the model treats apart.
enum {
    OP_NAME = 5,
    OP_MEMBER_NAME = 6,
    OP_LINE = 8,
    OP_EXT_INST_IMPORT = 11,
    OP_EXT_INST = 12,
    OP_TYPE_VOID = 19,
    OP_TYPE_BOOL = 20,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_MATRIX = 24,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_RUNTIME_ARRAY = 29,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_TYPE_FUNCTION = 33,
    OP_CONSTANT = 43,
    OP_CONSTANT_COMPOSITE = 44,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_LOAD = 61,
    OP_STORE = 62,
    OP_ACCESS_CHAIN = 65,
    OP_DECORATE = 71,
    OP_MEMBER_DECORATE = 72,
    OP_VECTOR_SHUFFLE = 79,
    OP_COMPOSITE_CONSTRUCT = 80,
    OP_COMPOSITE_EXTRACT = 81,
    OP_PHI = 245,
    OP_LOOP_MERGE = 246,
    OP_SELECTION_MERGE = 247,
    OP_LABEL = 248,
    OP_RETURN_VALUE = 254,
    OP_UNKNOWN = 0xFFFF, // its first operand is the true opcode
};

enum { DECORATION_LOCATION = 30, DECORATION_BINDING = 33, DECORATION_OFFSET = 35 };

// The parts of a module, in the order of the file.
typedef enum Section {
    SECTION_PREAMBLE,
    SECTION_ENTRIES,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_ANNOTATIONS,
    SECTION_GLOBALS,
    SECTION_CODE,
    SECTION_COUNT,
} Section;

// Whether there is a result, which is coded last, and whether its type is coded before the operands or after them.
typedef enum ResultForm { FORM_NO_RESULT, FORM_UNTYPED, FORM_TYPE_FIRST, FORM_TYPE_LAST } ResultForm;

typedef enum Role {
    ROLE_NONE = 0,
    ROLE_NUMBER = 'n',
    ROLE_CONSTANT = 'c', // the first word of a constant's value
    ROLE_STRING = 's',
    ROLE_VALUE = 'v',
    ROLE_TYPE = 't',
    ROLE_LABEL = 'l',
    ROLE_PREDECESSOR = 'p', // in a phi
    ROLE_FUNCTION = 'f',
    ROLE_TARGET = 'a', // of a name or a decoration
    ROLE_INTERFACE = 'e',
    ROLE_SET = 'x', // of extended instructions
    ROLE_RESULT_TYPE = 'T',
    ROLE_RESULT = 'R',
} Role;

typedef struct Row {
    uint16_t opcode;
    uint8_t section, form;
    char operands[16]; // roles. The instruction may end anywhere after a ? or a *, and what follows a * repeats
} Row;

enum {
    FAMILY_BITS = 3,
    FAMILY_COUNT = 1 << FAMILY_BITS,
    ROW_COUNT = 387,
    FIRST_UNKNOWN_ROW = ROW_COUNT - SECTION_COUNT
};

extern const Row spvpack_rows[ROW_COUNT];
extern const uint16_t spvpack_family_starts[FAMILY_COUNT + 1];

typedef struct RoleCursor {
    const char *next, *repeated;
    bool is_optional; // the role that was returned last
} RoleCursor;

// ROLE_NONE if the instruction can have no further operand.
static inline Role next_role(RoleCursor *cursor) {
    if (*cursor->next == '\0' && cursor->repeated)
        cursor->next = cursor->repeated;
    if (*cursor->next == '*')
        cursor->repeated = cursor->next + 1;
    if (*cursor->next == '*' || *cursor->next == '?') {
        cursor->is_optional = true;
        cursor->next++;
    }
    return *cursor->next == '\0' ? ROLE_NONE : (Role)*cursor->next++;
}

static inline bool is_id_role(uint32_t role) {
    return role != ROLE_NUMBER && role != ROLE_CONSTANT && role != ROLE_STRING;
}

// In the stream, an instruction starts with the count of the words that follow, and its row.
static inline uint32_t make_head(uint32_t row, uint32_t count) {
    return count << 16 | row;
}

static inline uint32_t count_in(uint32_t head) {
    return head >> 16;
}

static inline const Row *row_in(uint32_t head) {
    return &spvpack_rows[head & 0xFFFF];
}

// A file has the result's type and the result first. Returns how far from the head the stream has the file's operand.
static inline uint32_t place_in_stream(uint32_t head, uint32_t index) {
    switch (row_in(head)->form) {
    case FORM_UNTYPED: return index == 0 ? count_in(head) : index;
    case FORM_TYPE_FIRST: return index == 0 ? 1 : index == 1 ? count_in(head) : index;
    case FORM_TYPE_LAST: return index < 2 ? count_in(head) - 1 + index : index - 1;
    default: return index + 1;
    }
}
