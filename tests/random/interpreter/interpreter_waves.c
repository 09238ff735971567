// Wave operations on scalar integers and bools, among the invocations that are together.
#include "tests/random/interpreter/interpreter_parts.h"

typedef struct Reduction {
    SpvOp opcode;
    uint32_t step, identity;
} Reduction;

static const Reduction reductions[] = {
    {SpvOpGroupNonUniformIAdd, SpvOpIAdd, 0},
    {SpvOpGroupNonUniformUMax, EXTENDED + GLSLstd450UMax, 0},
    {SpvOpGroupNonUniformBitwiseXor, SpvOpBitwiseXor, 0},
    {SpvOpGroupNonUniformAny, SpvOpLogicalOr, 0},
    {SpvOpGroupNonUniformAll, SpvOpLogicalAnd, 1},
};

// An instruction with an operation has it between the scope and the value.
static bool is_exclusive_scan(Instruction instruction) {
    return length_of(instruction) == 6 && instruction[4] == SpvGroupOperationExclusiveScan;
}

static Lane *value_of(Interpreter *interpreter, Instruction instruction) {
    return operand(interpreter, instruction, length_of(instruction) - 1)->lanes;
}

static void give_to_all(Interpreter *interpreter, Instruction instruction, Invocations invocations, Lane result) {
    FOR_EACH_INVOCATION(interpreter, invocations)
        operand(interpreter, instruction, 2)->lanes[0] = result;
}

static void reduce(Interpreter *interpreter, Instruction instruction, Invocations invocations, Reduction reduction) {
    Lane total = lane_of(reduction.identity);
    FOR_EACH_INVOCATION(interpreter, invocations) {
        operand(interpreter, instruction, 2)->lanes[0] = total;
        compute_integer(reduction.step, (Lane[4]){total, *value_of(interpreter, instruction)}, &total);
    }
    if (!is_exclusive_scan(instruction))
        give_to_all(interpreter, instruction, invocations, total);
}

static Lane ballot(Interpreter *interpreter, Instruction instruction, Invocations invocations) {
    Invocations set = 0;
    FOR_EACH_INVOCATION(interpreter, invocations)
        set |= known_scalar(interpreter, operand(interpreter, instruction, 4)) << interpreter->invocation;
    return lane_of(set);
}

static void count_ballot(Interpreter *interpreter, Instruction instruction, Invocations invocations) {
    FOR_EACH_INVOCATION(interpreter, invocations) {
        uint32_t counted = is_exclusive_scan(instruction) ? (1u << interpreter->invocation) - 1 : UINT32_MAX;
        operand(interpreter, instruction, 2)->lanes[0] =
            lane_of((uint32_t)__builtin_popcount(value_of(interpreter, instruction)->bits & counted));
    }
}

bool run_together(Interpreter *interpreter, Instruction instruction, Invocations invocations) {
    enter_first(interpreter, invocations);
    switch (opcode_of(instruction)) {
    case SpvOpControlBarrier:
        require(interpreter, invocations + 1 == 1u << interpreter->run->thread_count, "only some come to a barrier");
        return true;
    case SpvOpGroupNonUniformElect:
        give_to_all(interpreter, instruction, invocations, lane_of(false));
        give_to_all(interpreter, instruction, invocations & (0 - invocations), lane_of(true));
        return true;
    case SpvOpGroupNonUniformBroadcastFirst:
        give_to_all(interpreter, instruction, invocations, *value_of(interpreter, instruction));
        return true;
    case SpvOpGroupNonUniformBallot:
        give_to_all(interpreter, instruction, invocations, ballot(interpreter, instruction, invocations));
        return true;
    case SpvOpGroupNonUniformBallotBitCount: count_ballot(interpreter, instruction, invocations); return true;
    default: break;
    }
    for (const Reduction *reduction = reductions; reduction < reductions + COUNT_OF(reductions); reduction++) {
        if (reduction->opcode == opcode_of(instruction)) {
            reduce(interpreter, instruction, invocations, *reduction);
            return true;
        }
    }
    return false;
}
