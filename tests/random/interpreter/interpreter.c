// The interpreter's declarations: types, constants, variables and their decorations.
#define SPV_ENABLE_UTILITY_CODE
#include "tests/random/interpreter/interpreter_parts.h"

enum { HEADER_WORDS = 5, BOUND_WORD = 3 };

static void decorate_member(Interpreter *interpreter, Instruction instruction) {
    Entity *type = operand(interpreter, instruction, 1);
    while (type->members.count <= instruction[2])
        LIST_PUSH(interpreter->arena, type->members, (Member){0});
    Member *member = &type->members.items[instruction[2]];
    if (instruction[3] == SpvDecorationOffset)
        member->offset = instruction[4] / sizeof(uint32_t);
    if (instruction[3] == SpvDecorationMatrixStride)
        member->matrix_stride = instruction[4] / sizeof(uint32_t);
    member->is_row_major |= instruction[3] == SpvDecorationRowMajor;
}

static void decorate(Interpreter *interpreter, Instruction instruction) {
    Entity *entity = operand(interpreter, instruction, 1);
    switch (instruction[2]) {
    case SpvDecorationArrayStride: entity->stride = instruction[3] / sizeof(uint32_t); break;
    case SpvDecorationBinding:
        require(interpreter, instruction[3] < MOST_BINDINGS, "a binding is out of range");
        entity->resource = &interpreter->run->resources[instruction[3]];
        break;
    case SpvDecorationBuiltIn: entity->is_position = instruction[3] == SpvBuiltInPosition; break;
    case SpvDecorationCoherent: entity->is_coherent = true; break;
    case SpvDecorationNoContraction: entity->is_exact = true; break;
    case SpvDecorationNonUniform: entity->is_non_uniform = true; break;
    default: break;
    }
}

// Sizes a type. Labels and the other things without a type stay empty.
static void define_untyped(Interpreter *interpreter, Instruction instruction, Entity *type) {
    switch (opcode_of(instruction)) {
    case SpvOpTypeFloat: type->is_half = instruction[2] == 16; // fall through
    case SpvOpTypeBool:
    case SpvOpTypeInt: type->size = 1; break;
    case SpvOpTypeRuntimeArray: type->count = UINT32_MAX; break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
        type->count = opcode_of(instruction) == SpvOpTypeArray
                          ? known_scalar(interpreter, operand(interpreter, instruction, 3))
                          : instruction[3];
        type->size = type->count * operand(interpreter, instruction, 2)->size;
        type->is_half = operand(interpreter, instruction, 2)->is_half;
        break;
    case SpvOpTypeStruct:
        for (; type->count < length_of(instruction) - 2; type->count++)
            type->size += operand(interpreter, instruction, 2 + type->count)->size;
        break;
    default: break;
    }
}

static void define_variable(Interpreter *interpreter, Instruction instruction, Entity *variable) {
    if (instruction[3] == SpvStorageClassPushConstant)
        variable->resource = &interpreter->run->resources[PUSH_CONSTANTS];
    if (variable->is_position)
        variable->lanes = interpreter->run->resources[POSITIONS].words + 4 * interpreter->invocation;
    if (instruction[3] == SpvStorageClassWorkgroup) {
        variable->lanes = interpreter->tables[0][instruction[2]].lanes;
        variable->is_coherent = true;
    }
    start_variable(interpreter, variable);
}

static void define_value(Interpreter *interpreter, Instruction instruction, Entity *value) {
    SpvOp opcode = opcode_of(instruction);
    value->type = operand(interpreter, instruction, 1);
    value->size = (opcode == SpvOpVariable ? operand(interpreter, value->type->definition, 3) : value->type)->size;
    value->lanes = ARENA_ARRAY(interpreter->arena, Lane, value->size + 1);
    switch (opcode) {
    case SpvOpConstantTrue: value->lanes[0] = lane_of(1); break;
    case SpvOpConstant:
        value->lanes[0] = lane_of(value->type->is_half ? bits_of_half(instruction[3]) : instruction[3]);
        break;
    case SpvOpConstantComposite: construct(interpreter, instruction, value); break;
    case SpvOpVariable: define_variable(interpreter, instruction, value); break;
    case SpvOpPhi: value->arriving = ARENA_ARRAY(interpreter->arena, Lane, value->size + 1); break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: check_constant_indices(interpreter, instruction); break;
    default: break;
    }
}

static void declare(Interpreter *interpreter, Instruction instruction) {
    bool has_result, has_type;
    SpvHasResultAndType(opcode_of(instruction), &has_result, &has_type);
    if (opcode_of(instruction) == SpvOpExtInstImport && strstr((const char *)(instruction + 2), "DebugInfo") != NULL)
        interpreter->debug_set = instruction[1];
    if (has_result) {
        Entity *entity = operand(interpreter, instruction, has_type ? 2 : 1);
        entity->definition = instruction;
        (has_type ? define_value : define_untyped)(interpreter, instruction, entity);
    } else if (opcode_of(instruction) == SpvOpDecorate) {
        decorate(interpreter, instruction);
    } else if (opcode_of(instruction) == SpvOpMemberDecorate) {
        decorate_member(interpreter, instruction);
    } else if (opcode_of(instruction) == SpvOpEntryPoint) {
        interpreter->entry_point = instruction[2];
    }
}

static void run_module(Interpreter *interpreter, const uint32_t *words, size_t word_count) {
    Invocations all = (1u << interpreter->run->thread_count) - 1;
    FOR_EACH_INVOCATION(interpreter, all) {
        interpreter->tables[interpreter->invocation] = ARENA_ARRAY(interpreter->arena, Entity, words[BOUND_WORD]);
        for (Instruction next = words + HEADER_WORDS; next < words + word_count; next += length_of(next))
            declare(interpreter, next);
    }
    run_entry_point(interpreter, all);
}

const char *interpret_module(Arena *arena, const uint32_t *words, size_t word_count, Run *run) {
    Interpreter *interpreter = ARENA_NEW(arena, Interpreter);
    *interpreter = (Interpreter){.arena = arena, .run = run};
    if (setjmp(interpreter->escape) == 0)
        run_module(interpreter, words, word_count);
    return interpreter->problem;
}
