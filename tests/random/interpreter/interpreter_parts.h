// What the interpreter's files share. The module has passed the validator.
#pragma once

#include <setjmp.h>
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#include "base/list.h"
#include "tests/random/interpreter/interpreter.h"

typedef const uint32_t *Instruction;

// A member's decorations, in words.
typedef struct Member {
    uint32_t offset, matrix_stride;
    bool is_row_major;
} Member;

// What a pointer points at. Outside resources, the scalars of a value follow each other.
typedef struct Place {
    const struct Entity *type, *variable;
    uint32_t element; // of an array of descriptors
    uint32_t offset, lane_stride;
    Member member; // that it lies in
} Place;

// Whatever has an id, as one invocation sees it. Nothing recurses, so each value has lanes of its own.
typedef struct Entity {
    Instruction definition;
    const struct Entity *type;
    uint32_t size;          // in lanes: of a value, a type's values or a variable's contents
    Lane *lanes, *arriving; // the second for a phi
    Place place;            // of a pointer, or of the image that a value is
    uint32_t count, stride; // of a type's parts; the stride as it is decorated
    LIST(Member) members;   // of a struct
    const Resource *resource;
    bool is_half, is_coherent, is_exact, is_non_uniform, is_position;
} Entity;

typedef struct Interpreter {
    Arena *arena;
    Run *run;
    Entity *tables[WAVE_SIZE];
    uint32_t invocation; // the current one
    uint32_t entry_point, debug_set, instruction_count;
    const char *problem;
    jmp_buf escape;
} Interpreter;

static inline SpvOp opcode_of(Instruction instruction) {
    return *instruction & SpvOpCodeMask;
}

static inline uint32_t length_of(Instruction instruction) {
    return *instruction >> SpvWordCountShift;
}

static inline Entity *entity_of(const Interpreter *interpreter, uint32_t id) {
    return &interpreter->tables[interpreter->invocation][id];
}

static inline Entity *operand(const Interpreter *interpreter, Instruction instruction, uint32_t word) {
    return entity_of(interpreter, instruction[word]);
}

static inline bool is_debug_instruction(const Interpreter *interpreter, Instruction instruction) {
    return opcode_of(instruction) == SpvOpExtInst && instruction[3] == interpreter->debug_set;
}

static inline void require(Interpreter *interpreter, bool holds, const char *problem) {
    if (holds)
        return;
    interpreter->problem = problem;
    longjmp(interpreter->escape, 1);
}

static inline bool enter_first(Interpreter *interpreter, Invocations invocations) {
    if (invocations != 0)
        interpreter->invocation = (uint32_t)__builtin_ctz(invocations);
    return invocations != 0;
}

// Makes each the current one in turn.
#define FOR_EACH_INVOCATION(interpreter, invocations) \
    for (Invocations rest = (invocations); enter_first(interpreter, rest); rest &= rest - 1)

static inline uint32_t known_scalar(Interpreter *interpreter, const Entity *value) {
    require(interpreter, !(value->lanes->marks & UNDEFINED), "an undefined value decides a branch or an index");
    if (value->lanes->marks & UNSPECIFIED)
        interpreter->run->astray |= 1u << interpreter->invocation;
    return value->lanes->bits;
}

static inline void copy_lanes(Lane *to, const Lane *from, uint32_t count) {
    memcpy(to, from, count * sizeof *to);
}

static inline void copy_value(Entity *to, const Entity *from) {
    copy_lanes(to->lanes, from->lanes, to->size);
    to->place = from->place;
}

// ---- interpreter_flow.c

void run_entry_point(Interpreter *interpreter, Invocations invocations);

// ---- interpreter_memory.c

void start_variable(Interpreter *interpreter, Entity *variable);
Place part_of_place(Interpreter *interpreter, Place place, uint32_t index);
void read_place(Interpreter *interpreter, Place place, Lane *lanes);
// Returns false if the instruction is none that works on pointers or images.
bool access_memory(Interpreter *interpreter, Instruction instruction, Invocations invocations);
void check_constant_indices(Interpreter *interpreter, Instruction chain);

// ---- interpreter_waves.c

// Returns false if the instruction is no wave operation and no barrier.
bool run_together(Interpreter *interpreter, Instruction instruction, Invocations invocations);

// ---- interpreter_values.c

void construct(Interpreter *interpreter, Instruction instruction, Entity *result);
void compute(Interpreter *interpreter, Instruction instruction);

// ---- interpreter_integers.c and interpreter_reals.c

// Instructions of GLSL.std.450 are numbered after those of the core.
enum { EXTENDED = 1 << 16 };

// How floats are computed by one instruction.
typedef struct Arithmetic {
    bool is_half, marks_freedoms;
} Arithmetic;

// These return false if the instruction is none of theirs. Operands that it does not have are zero.
bool compute_integer(uint32_t opcode, const Lane operands[4], Lane *result);
bool compute_real(Arithmetic arithmetic, uint32_t opcode, const Lane operands[4], Lane *result);
// Of whole vectors and matrices.
bool compute_geometry(Arithmetic arithmetic, uint32_t opcode, const Entity *left, const Entity *right, Entity *result);

uint32_t bits_of_half(uint32_t half);
