// The interpreter's declarations, memory, composites and control flow. The module has passed the validator.
#include "tests/random/interpreter.h"

#include <setjmp.h>
#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>
#include <string.h>

extern inline void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

enum { HEADER_WORDS = 5, MOST_INSTRUCTIONS = 1 << 24 };

typedef const uint32_t *Instruction;

// A member's decorations, in words.
typedef struct Member {
    uint32_t offset, matrix_stride;
    bool is_row_major;
} Member;

// What a pointer points at. Outside buffers, the scalars of a value follow each other.
typedef struct Place {
    const struct Entity *type, *variable;
    uint32_t offset, lane_stride;
    Member member; // that it lies in
} Place;

// Whatever has an id. Nothing recurses, so each value has lanes of its own.
typedef struct Entity {
    Instruction definition;
    const struct Entity *type;
    uint32_t size;          // in lanes: of a value, a type's values or a variable's contents
    Lane *lanes, *arriving; // the second for a phi
    Place place;            // of a pointer
    uint32_t count, stride; // of a type's parts; the stride as it is decorated
    LIST(Member) members;   // of a struct
    bool is_buffer;
    uint32_t binding;
} Entity;

typedef struct Interpreter {
    Arena *arena;
    const Words *buffers;
    Entity *entities;
    uint32_t thread, entry_point, instruction_count;
    const char *problem;
    jmp_buf escape;
} Interpreter;

static SpvOp opcode_of(Instruction instruction) {
    return *instruction & SpvOpCodeMask;
}

static uint32_t length_of(Instruction instruction) {
    return *instruction >> SpvWordCountShift;
}

static Entity *operand(const Interpreter *interpreter, Instruction instruction, uint32_t word) {
    return &interpreter->entities[instruction[word]];
}

static void require(Interpreter *interpreter, bool holds, const char *problem) {
    if (holds)
        return;
    interpreter->problem = problem;
    longjmp(interpreter->escape, 1);
}

static uint32_t known_scalar(Interpreter *interpreter, const Entity *value) {
    require(interpreter, value->lanes[0] != UNDEFINED, "an undefined value decides a branch or an index");
    return (uint32_t)value->lanes[0];
}

static void copy_lanes(Lane *to, const Lane *from, uint32_t count) {
    memcpy(to, from, count * sizeof *to);
}

static void copy_value(Entity *to, const Entity *from) {
    copy_lanes(to->lanes, from->lanes, to->size);
    to->place = from->place;
}

// ---- Memory

static Place part_of_place(Interpreter *interpreter, Place place, uint32_t index) {
    const Entity *type = place.type;
    SpvOp form = opcode_of(type->definition);
    require(interpreter, index < type->count, "an index is out of range");
    place.type = operand(interpreter, type->definition, form == SpvOpTypeStruct ? 2 + index : 2);
    if (!place.variable->is_buffer) {
        for (uint32_t i = 0; form == SpvOpTypeStruct && i < index; i++)
            place.offset += operand(interpreter, type->definition, 2 + i)->size;
        place.offset += form == SpvOpTypeStruct ? 0 : index * place.type->size;
    } else if (form == SpvOpTypeStruct) {
        place.member = type->members.items[index];
        place.offset += place.member.offset;
    } else if (form == SpvOpTypeMatrix) {
        place.offset += index * (place.member.is_row_major ? 1 : place.member.matrix_stride);
        place.lane_stride = place.member.is_row_major ? place.member.matrix_stride : 1;
    } else {
        place.offset += index * (form == SpvOpTypeVector ? place.lane_stride : type->stride);
    }
    return place;
}

static void transfer(Interpreter *interpreter, Place place, Lane *lanes, bool is_store) {
    for (uint32_t i = 0; i < place.type->count; i++) {
        Place part = part_of_place(interpreter, place, i);
        transfer(interpreter, part, lanes, is_store);
        lanes += part.type->size;
    }
    if (place.type->count > 0 || place.type->size == 0)
        return;
    if (!place.variable->is_buffer) {
        Lane *cell = &place.variable->lanes[place.offset];
        *(is_store ? cell : lanes) = *(is_store ? lanes : cell);
        return;
    }
    const Words *buffer = &interpreter->buffers[place.variable->binding];
    require(interpreter, place.offset < buffer->count, "an access lies beyond its buffer");
    if (!is_store)
        *lanes = buffer->items[place.offset];
    require(interpreter, *lanes != UNDEFINED, "an undefined value is stored in a buffer");
    buffer->items[place.offset] = (uint32_t)*lanes;
}

static void start_variable(Interpreter *interpreter, Entity *variable) {
    Instruction instruction = variable->definition;
    for (uint32_t i = 0; i < variable->size; i++)
        variable->lanes[i] = length_of(instruction) > 4 ? operand(interpreter, instruction, 4)->lanes[i] : UNDEFINED;
    for (uint32_t i = 0; instruction[3] == SpvStorageClassInput && i < variable->size; i++)
        variable->lanes[i] = i == 0 ? interpreter->thread : 0; // its id or its index
    variable->place = (Place){operand(interpreter, variable->type->definition, 3), variable, .lane_stride = 1};
}

// The lanes of `whole` that an instruction's literal indexes, from `word` on, select.
static Lane *selected_lanes(Interpreter *interpreter, const Entity *whole, Instruction instruction, uint32_t word) {
    Place place = {.type = whole->type, .variable = whole};
    for (; word < length_of(instruction); word++)
        place = part_of_place(interpreter, place, instruction[word]);
    return whole->lanes + place.offset;
}

// ---- Values

// A matrix is its columns. A vector is a row on the left, and a column on the right.
static void multiply(Entity *result, const Entity *left, const Entity *right, uint32_t inner) {
    uint32_t rows = left->size / inner;
    for (uint32_t i = 0; i < result->size; i++) {
        result->lanes[i] = 0;
        for (uint32_t k = 0; k < inner; k++) {
            Lane terms[4] = {left->lanes[k * rows + i % rows], right->lanes[i / rows * inner + k]};
            compute_lane(SpvOpFMul, terms, &terms[0]);
            compute_lane(SpvOpFAdd, (Lane[4]){result->lanes[i], terms[0]}, &result->lanes[i]);
        }
    }
}

// Of two by two, which a rewrite rule makes; the programs themselves ask for none.
static Lane determinant(const Lane *matrix) {
    Lane products[4] = {0}, difference = 0;
    compute_lane(SpvOpFMul, (Lane[4]){matrix[0], matrix[3]}, &products[0]);
    compute_lane(SpvOpFMul, (Lane[4]){matrix[1], matrix[2]}, &products[1]);
    compute_lane(SpvOpFSub, products, &difference);
    return difference;
}

static void compute_lanes(Interpreter *interpreter, Instruction instruction, Entity *result) {
    bool is_extended = opcode_of(instruction) == SpvOpExtInst;
    uint32_t opcode = is_extended ? EXTENDED + instruction[4] : opcode_of(instruction), first = is_extended ? 5 : 3;
    if (opcode == EXTENDED + GLSLstd450Determinant && operand(interpreter, instruction, first)->size == 4) {
        result->lanes[0] = determinant(operand(interpreter, instruction, first)->lanes);
        return;
    }
    bool is_known = length_of(instruction) <= first + 4;
    for (uint32_t lane = 0; is_known && lane < result->size; lane++) {
        Lane operands[4] = {0};
        for (uint32_t word = first; word < length_of(instruction); word++) {
            const Entity *value = operand(interpreter, instruction, word);
            operands[word - first] = value->lanes[value->size == 1 ? 0 : lane];
        }
        is_known = compute_lane(opcode, operands, &result->lanes[lane]);
    }
    if (!is_known)
        require(interpreter, false, arena_format(interpreter->arena, "the interpreter lacks opcode %#x", opcode));
}

static void construct(Interpreter *interpreter, Instruction instruction, Entity *result) {
    for (uint32_t word = 3, done = 0; word < length_of(instruction); word++) {
        const Entity *part = operand(interpreter, instruction, word);
        copy_lanes(result->lanes + done, part->lanes, part->size);
        done += part->size;
    }
}

static void shuffle(Entity *result, const Entity *left, const Entity *right, const uint32_t *choices) {
    for (uint32_t i = 0; i < result->size; i++) {
        result->lanes[i] = choices[i] == UINT32_MAX  ? UNDEFINED
                           : choices[i] < left->size ? left->lanes[choices[i]]
                                                     : right->lanes[choices[i] - left->size];
    }
}

static Lane *chosen_lane(Interpreter *interpreter, const Entity *vector, const Entity *index) {
    require(interpreter, known_scalar(interpreter, index) < vector->size, "a lane is out of range");
    return &vector->lanes[index->lanes[0]];
}

static void compute(Interpreter *interpreter, Instruction instruction) {
    Entity *result = operand(interpreter, instruction, 2);
#define OPERAND(number) operand(interpreter, instruction, 3 + (number))
    switch (opcode_of(instruction)) {
    case SpvOpLoad: transfer(interpreter, OPERAND(0)->place, result->lanes, false); break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        result->place = OPERAND(0)->place;
        for (uint32_t i = 1; i < length_of(instruction) - 3; i++)
            result->place = part_of_place(interpreter, result->place, known_scalar(interpreter, OPERAND(i)));
        break;
    case SpvOpCopyObject:
    case SpvOpCopyLogical: copy_value(result, OPERAND(0)); break;
    case SpvOpCompositeConstruct: construct(interpreter, instruction, result); break;
    case SpvOpCompositeExtract:
        copy_lanes(result->lanes, selected_lanes(interpreter, OPERAND(0), instruction, 4), result->size);
        break;
    case SpvOpCompositeInsert:
        copy_value(result, OPERAND(1));
        copy_lanes(selected_lanes(interpreter, result, instruction, 5), OPERAND(0)->lanes, OPERAND(0)->size);
        break;
    case SpvOpVectorShuffle: shuffle(result, OPERAND(0), OPERAND(1), instruction + 5); break;
    case SpvOpVectorExtractDynamic: result->lanes[0] = *chosen_lane(interpreter, OPERAND(0), OPERAND(1)); break;
    case SpvOpVectorInsertDynamic:
        copy_value(result, OPERAND(0));
        *chosen_lane(interpreter, result, OPERAND(2)) = OPERAND(1)->lanes[0];
        break;
    case SpvOpDot:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix: multiply(result, OPERAND(0), OPERAND(1), OPERAND(0)->type->count); break;
    case SpvOpOuterProduct: multiply(result, OPERAND(0), OPERAND(1), 1); break;
    case SpvOpTranspose:
        for (uint32_t i = 0, rows = OPERAND(0)->type->count; i < result->size; i++)
            result->lanes[i] = OPERAND(0)->lanes[i % rows * result->type->count + i / rows];
        break;
    case SpvOpAny:
    case SpvOpAll:
        result->lanes[0] = OPERAND(0)->lanes[0];
        for (uint32_t i = 1; i < OPERAND(0)->size; i++)
            compute_lane(opcode_of(instruction) == SpvOpAny ? SpvOpLogicalOr : SpvOpLogicalAnd,
                         (Lane[4]){result->lanes[0], OPERAND(0)->lanes[i]}, result->lanes);
        break;
    default: compute_lanes(interpreter, instruction, result);
    }
#undef OPERAND
}

// ---- Control flow

static bool is_line(Instruction instruction) {
    return opcode_of(instruction) == SpvOpLine || opcode_of(instruction) == SpvOpNoLine;
}

// All phis of a block take their values at once, so these are noted before any changes.
static void arrive(Interpreter *interpreter, Instruction label, uint32_t from) {
    for (Instruction phi = label + 2; opcode_of(phi) == SpvOpPhi || is_line(phi); phi += length_of(phi)) {
        for (uint32_t word = 3; !is_line(phi) && word < length_of(phi); word += 2) {
            const Entity *value = operand(interpreter, phi, word);
            if (phi[word + 1] == from)
                copy_lanes(operand(interpreter, phi, 2)->arriving, value->lanes, value->size);
        }
    }
}

// The label that a terminator goes to.
static Instruction successor(Interpreter *interpreter, Instruction branch) {
    uint32_t word = opcode_of(branch) == SpvOpBranch ? 1 : 2;
    uint32_t choice = word == 1 ? 0 : known_scalar(interpreter, operand(interpreter, branch, 1));
    if (opcode_of(branch) == SpvOpBranchConditional)
        word += !choice;
    for (uint32_t i = 3; opcode_of(branch) == SpvOpSwitch && i < length_of(branch); i += 2)
        word = branch[i] == choice ? i + 1 : word;
    return operand(interpreter, branch, word)->definition;
}

static void run_function(Interpreter *interpreter, const Entity *function, const uint32_t *arguments, Entity *result) {
    uint32_t block = 0;
    for (Instruction next = function->definition;;) {
        Instruction instruction = next;
        next += length_of(instruction);
        require(interpreter, ++interpreter->instruction_count < MOST_INSTRUCTIONS, "the run does not end");
#define WORD(number) operand(interpreter, instruction, number)
        switch (opcode_of(instruction)) {
        case SpvOpFunction:
        case SpvOpLine:
        case SpvOpNoLine:
        case SpvOpSelectionMerge:
        case SpvOpLoopMerge: break;
        case SpvOpFunctionParameter: copy_value(WORD(2), &interpreter->entities[*arguments++]); break;
        case SpvOpLabel:
            arrive(interpreter, instruction, block);
            block = instruction[1];
            break;
        case SpvOpPhi: copy_lanes(WORD(2)->lanes, WORD(2)->arriving, WORD(2)->size); break;
        case SpvOpBranch:
        case SpvOpBranchConditional:
        case SpvOpSwitch: next = successor(interpreter, instruction); break;
        case SpvOpFunctionCall: run_function(interpreter, WORD(3), instruction + 4, WORD(2)); break;
        case SpvOpReturnValue: copy_value(result, WORD(1)); return;
        case SpvOpReturn: return;
        case SpvOpUnreachable: require(interpreter, false, "OpUnreachable is reached"); return;
        case SpvOpVariable: start_variable(interpreter, WORD(2)); break;
        case SpvOpStore: transfer(interpreter, WORD(1)->place, WORD(2)->lanes, true); break;
        default: compute(interpreter, instruction);
        }
#undef WORD
    }
}

// ---- Declarations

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

static void decorate(Entity *entity, Instruction instruction) {
    if (instruction[2] == SpvDecorationArrayStride)
        entity->stride = instruction[3] / sizeof(uint32_t);
    if (instruction[2] == SpvDecorationBinding) {
        entity->is_buffer = true;
        entity->binding = instruction[3];
    }
}

// Sizes a type. Labels and the other things without a type stay empty.
static void define_untyped(Interpreter *interpreter, Instruction instruction, Entity *type) {
    switch (opcode_of(instruction)) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat: type->size = 1; break;
    case SpvOpTypeRuntimeArray: type->count = UINT32_MAX; break;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeArray:
        type->count = opcode_of(instruction) == SpvOpTypeArray
                          ? known_scalar(interpreter, operand(interpreter, instruction, 3))
                          : instruction[3];
        type->size = type->count * operand(interpreter, instruction, 2)->size;
        break;
    case SpvOpTypeStruct:
        for (; type->count < length_of(instruction) - 2; type->count++)
            type->size += operand(interpreter, instruction, 2 + type->count)->size;
        break;
    default: break;
    }
}

static void define_value(Interpreter *interpreter, Instruction instruction, Entity *value) {
    SpvOp opcode = opcode_of(instruction);
    value->type = operand(interpreter, instruction, 1);
    value->size = (opcode == SpvOpVariable ? operand(interpreter, value->type->definition, 3) : value->type)->size;
    value->lanes = ARENA_ARRAY(interpreter->arena, Lane, value->size + 1);
    switch (opcode) {
    case SpvOpConstantTrue: value->lanes[0] = 1; break;
    case SpvOpConstant: value->lanes[0] = instruction[3]; break;
    case SpvOpConstantComposite: construct(interpreter, instruction, value); break;
    case SpvOpVariable: start_variable(interpreter, value); break;
    case SpvOpPhi: value->arriving = ARENA_ARRAY(interpreter->arena, Lane, value->size + 1); break;
    default: break;
    }
}

static void declare(Interpreter *interpreter, Instruction instruction) {
    bool has_result, has_type;
    SpvHasResultAndType(opcode_of(instruction), &has_result, &has_type);
    if (has_result) {
        Entity *entity = operand(interpreter, instruction, has_type ? 2 : 1);
        entity->definition = instruction;
        (has_type ? define_value : define_untyped)(interpreter, instruction, entity);
    } else if (opcode_of(instruction) == SpvOpDecorate) {
        decorate(operand(interpreter, instruction, 1), instruction);
    } else if (opcode_of(instruction) == SpvOpMemberDecorate) {
        decorate_member(interpreter, instruction);
    } else if (opcode_of(instruction) == SpvOpEntryPoint) {
        interpreter->entry_point = instruction[2];
    }
}

static void run_module(Interpreter *interpreter, const uint32_t *words, size_t word_count) {
    for (Instruction next = words + HEADER_WORDS; next < words + word_count; next += length_of(next))
        declare(interpreter, next);
    Entity *entry_point = &interpreter->entities[interpreter->entry_point];
    run_function(interpreter, entry_point, words, entry_point); // which takes no argument and gives no result
}

const char *interpret_module(Arena *arena, const uint32_t *words, size_t word_count, uint32_t thread,
                             const Words *buffers) {
    Interpreter *interpreter = ARENA_NEW(arena, Interpreter);
    *interpreter = (Interpreter){
        .arena = arena, .buffers = buffers, .thread = thread, .entities = ARENA_ARRAY(arena, Entity, words[3])};
    if (setjmp(interpreter->escape) == 0)
        run_module(interpreter, words, word_count);
    return interpreter->problem;
}
