// Control flow. Invocations that part at a branch meet again at its merge block, at a loop's continue target and after
// a call, and nowhere else. A switch parts all that have different selectors, even if they go to the same case.
#include "tests/random/interpreter/interpreter_parts.h"

enum { MOST_INSTRUCTIONS = 1 << 21 };

// A block at which invocations wait for each other.
typedef struct Meeting {
    uint32_t label;
    Invocations arrived;
    struct Meeting *outer;
} Meeting;

// Invocations that are together.
typedef struct Group {
    Invocations invocations;
    uint32_t label;    // of their block
    uint32_t call;     // the id that takes their function's result
    Meeting *meetings; // of the constructs round them
} Group;

// How a block ends. The merge instruction may be NULL.
typedef struct Ending {
    Instruction merge, terminator;
} Ending;

static void run_group(Interpreter *interpreter, Group group);

static Instruction after(Instruction instruction) {
    return instruction + length_of(instruction);
}

static bool is_line(Instruction instruction) {
    return opcode_of(instruction) == SpvOpLine || opcode_of(instruction) == SpvOpNoLine;
}

// All phis of a block take their values at once, so these are noted before any changes.
static void arrive(Interpreter *interpreter, uint32_t label, uint32_t from) {
    Instruction phi = after(entity_of(interpreter, label)->definition);
    for (; opcode_of(phi) == SpvOpPhi || is_line(phi); phi = after(phi)) {
        for (uint32_t word = 3; !is_line(phi) && word < length_of(phi); word += 2) {
            const Entity *value = operand(interpreter, phi, word);
            if (phi[word + 1] == from)
                copy_lanes(operand(interpreter, phi, 2)->arriving, value->lanes, value->size);
        }
    }
}

static void call(Interpreter *interpreter, uint32_t function, const uint32_t *arguments, Group group) {
    Instruction next = after(entity_of(interpreter, function)->definition);
    for (; opcode_of(next) != SpvOpLabel; next = after(next)) {
        if (is_line(next))
            continue;
        FOR_EACH_INVOCATION(interpreter, group.invocations)
            copy_value(operand(interpreter, next, 2), entity_of(interpreter, *arguments));
        arguments++;
    }
    group.label = next[1];
    run_group(interpreter, group);
}

static Ending run_block(Interpreter *interpreter, Group group) {
    Ending ending = {0};
    for (Instruction next = after(entity_of(interpreter, group.label)->definition);; next = after(next)) {
        if (interpreter->run->observe != NULL && opcode_of(next) != SpvOpPhi)
            interpreter->run->observe(interpreter, next);
        if (is_debug_instruction(interpreter, next))
            continue;
        require(interpreter, ++interpreter->instruction_count < MOST_INSTRUCTIONS, "the run does not end");
        switch (opcode_of(next)) {
        case SpvOpLine:
        case SpvOpNoLine: break;
        case SpvOpSelectionMerge:
        case SpvOpLoopMerge: ending.merge = next; break;
        case SpvOpFunctionCall:
            call(interpreter, next[3], next + 4, (Group){.invocations = group.invocations, .call = next[2]});
            break;
        case SpvOpUnreachable: require(interpreter, false, "OpUnreachable is reached"); break;
        case SpvOpReturnValue:
            FOR_EACH_INVOCATION(interpreter, group.invocations)
                copy_value(entity_of(interpreter, group.call), operand(interpreter, next, 1));
            return ending;
        case SpvOpReturn: return ending;
        case SpvOpBranch:
        case SpvOpBranchConditional:
        case SpvOpSwitch: ending.terminator = next; return ending;
        default:
            if (access_memory(interpreter, next, group.invocations) ||
                run_together(interpreter, next, group.invocations))
                break;
            FOR_EACH_INVOCATION(interpreter, group.invocations)
                compute(interpreter, next);
        }
    }
}

// Invocations stay together if this is the same for them.
static uint32_t choice_at(Interpreter *interpreter, Instruction branch) {
    if (opcode_of(branch) == SpvOpBranch)
        return branch[1];
    uint32_t value = known_scalar(interpreter, operand(interpreter, branch, 1));
    return opcode_of(branch) == SpvOpSwitch ? value : branch[value ? 2 : 3];
}

static uint32_t successor(Instruction branch, uint32_t choice) {
    if (opcode_of(branch) != SpvOpSwitch)
        return choice;
    for (uint32_t word = 3; word < length_of(branch); word += 2) {
        if (branch[word] == choice)
            return branch[word + 1];
    }
    return branch[2];
}

// Runs each part of the group until it comes to a meeting or returns.
static void take_branch(Interpreter *interpreter, Group group, Instruction branch, Meeting *meetings) {
    while (enter_first(interpreter, group.invocations)) {
        uint32_t choice = choice_at(interpreter, branch);
        Group part = {.label = successor(branch, choice), .call = group.call, .meetings = meetings};
        FOR_EACH_INVOCATION(interpreter, group.invocations) {
            if (choice_at(interpreter, branch) != choice)
                continue;
            part.invocations |= 1u << interpreter->invocation;
            arrive(interpreter, part.label, group.label);
        }
        group.invocations &= ~part.invocations;
        run_group(interpreter, part);
    }
}

// The header has run once.
static void run_loop(Interpreter *interpreter, Group group, Ending header, Meeting *end) {
    while (group.invocations != 0) {
        Meeting again = {.label = group.label, .outer = end}, continuing = {.label = header.merge[2], .outer = end};
        take_branch(interpreter, group, header.terminator, continuing.label == again.label ? &again : &continuing);
        run_group(interpreter, (Group){continuing.arrived, continuing.label, group.call, &again});
        group.invocations = again.arrived;
        if (group.invocations != 0)
            run_block(interpreter, group);
    }
}

static bool joins_meeting(Group group) {
    for (Meeting *meeting = group.meetings; meeting != NULL; meeting = meeting->outer) {
        if (meeting->label == group.label) {
            meeting->arrived |= group.invocations;
            return true;
        }
    }
    return false;
}

static void run_group(Interpreter *interpreter, Group group) {
    while (group.invocations != 0 && !joins_meeting(group)) {
        Ending ending = run_block(interpreter, group);
        if (ending.terminator == NULL)
            return;
        if (ending.merge == NULL) {
            take_branch(interpreter, group, ending.terminator, group.meetings);
            return;
        }
        Meeting end = {.label = ending.merge[1], .outer = group.meetings};
        if (opcode_of(ending.merge) == SpvOpLoopMerge)
            run_loop(interpreter, group, ending, &end);
        else
            take_branch(interpreter, group, ending.terminator, &end);
        group.invocations = end.arrived;
        group.label = end.label;
    }
}

void run_entry_point(Interpreter *interpreter, Invocations invocations) {
    call(interpreter, interpreter->entry_point, &interpreter->entry_point, (Group){.invocations = invocations});
}
