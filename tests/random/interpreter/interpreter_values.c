// The instructions that compute a value from other values, in one invocation.
#include "tests/random/interpreter/interpreter_parts.h"

// The lanes of `whole` that an instruction's literal indexes, from `word` on, select.
static Lane *selected_lanes(Interpreter *interpreter, const Entity *whole, Instruction instruction, uint32_t word) {
    Place place = {.type = whole->type, .variable = whole};
    for (; word < length_of(instruction); word++)
        place = part_of_place(interpreter, place, instruction[word]);
    return whole->lanes + place.offset;
}

static void compute_arithmetic(Interpreter *interpreter, Instruction instruction, Entity *result) {
    bool is_extended = opcode_of(instruction) == SpvOpExtInst;
    uint32_t opcode = is_extended ? EXTENDED + instruction[4] : opcode_of(instruction), first = is_extended ? 5 : 3;
    bool is_known = length_of(instruction) > first && length_of(instruction) <= first + 4;
    Arithmetic arithmetic = {result->type->is_half, interpreter->run->marks_freedoms && !result->is_exact};
    if (is_known && compute_geometry(arithmetic, opcode, operand(interpreter, instruction, first),
                                     operand(interpreter, instruction, length_of(instruction) - 1), result))
        return;
    for (uint32_t lane = 0; is_known && lane < result->size; lane++) {
        Lane operands[4] = {0};
        for (uint32_t word = first; word < length_of(instruction); word++) {
            const Entity *value = operand(interpreter, instruction, word);
            operands[word - first] = value->lanes[value->size == 1 ? 0 : lane];
        }
        is_known = compute_integer(opcode, operands, &result->lanes[lane]) ||
                   compute_real(arithmetic, opcode, operands, &result->lanes[lane]);
    }
    if (!is_known)
        require(interpreter, false, arena_format(interpreter->arena, "the interpreter lacks opcode %#x", opcode));
}

void construct(Interpreter *interpreter, Instruction instruction, Entity *result) {
    for (uint32_t word = 3, done = 0; word < length_of(instruction); word++) {
        const Entity *part = operand(interpreter, instruction, word);
        copy_lanes(result->lanes + done, part->lanes, part->size);
        done += part->size;
    }
}

static void shuffle(Entity *result, const Entity *left, const Entity *right, const uint32_t *choices) {
    for (uint32_t i = 0; i < result->size; i++) {
        result->lanes[i] = choices[i] == UINT32_MAX  ? (Lane){.marks = UNDEFINED}
                           : choices[i] < left->size ? left->lanes[choices[i]]
                                                     : right->lanes[choices[i] - left->size];
    }
}

static Lane *chosen_lane(Interpreter *interpreter, const Entity *vector, const Entity *index) {
    require(interpreter, known_scalar(interpreter, index) < vector->size, "a lane is out of range");
    return &vector->lanes[index->lanes->bits];
}

void compute(Interpreter *interpreter, Instruction instruction) {
    require(interpreter, length_of(instruction) > 3, "the interpreter lacks an opcode that has no operands");
    Entity *result = operand(interpreter, instruction, 2);
#define OPERAND(number) operand(interpreter, instruction, 3 + (number))
    switch (opcode_of(instruction)) {
    case SpvOpVariable: start_variable(interpreter, result); break;
    case SpvOpPhi: copy_lanes(result->lanes, result->arriving, result->size); break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        result->place = OPERAND(0)->place;
        for (uint32_t i = 1; i < length_of(instruction) - 3; i++)
            result->place = part_of_place(interpreter, result->place, known_scalar(interpreter, OPERAND(i)));
        break;
    case SpvOpSampledImage:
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
    case SpvOpTranspose:
        for (uint32_t i = 0, rows = OPERAND(0)->type->count; i < result->size; i++)
            result->lanes[i] = OPERAND(0)->lanes[i % rows * result->type->count + i / rows];
        break;
    case SpvOpAny:
    case SpvOpAll:
        result->lanes[0] = OPERAND(0)->lanes[0];
        for (uint32_t i = 1; i < OPERAND(0)->size; i++)
            compute_integer(opcode_of(instruction) == SpvOpAny ? SpvOpLogicalOr : SpvOpLogicalAnd,
                            (Lane[4]){result->lanes[0], OPERAND(0)->lanes[i]}, result->lanes);
        break;
    default: compute_arithmetic(interpreter, instruction, result);
    }
#undef OPERAND
}
