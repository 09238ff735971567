#include "tests/random/interpreter/debugger.h"

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>
#include <stdlib.h>

#include "tests/random/interpreter/interpreter_parts.h"

#define DEBUG(name) NonSemanticShaderDebugInfo100##name

enum { HEADER_WORDS = 5, BOUND_WORD = 3, KIND_WORD = 4, FIRST_OPERAND = 5, MOST_LANES = 256 };

// A DebugDeclare or a DebugValue.
typedef struct Statement {
    Instruction instruction;
    uint32_t scope, inlining; // that it stands in
    uint32_t passed_at;
} Statement;

// What is known of an id.
typedef struct Record {
    LIST(uint32_t) variables;     // of a scope
    LIST(Statement *) statements; // of a variable, in the order of the module
    Statement *statement;         // that it is
    bool may_have_other_signs;    // of a variable
} Record;

typedef struct Debugger {
    Interpreter *interpreter;
    Arena *arena, scratch;
    StopHandler *handle;
    void *owner;
    Record *records;
    LIST(Instruction) globals;
    LIST(uint32_t) aggregate_types;
    uint32_t time;
} Debugger;

// Where a call is.
typedef struct Position {
    uint32_t scope, inlining, line, entered_at;
    bool has_news;
} Position;

static Instruction definition(const Debugger *debugger, uint32_t id) {
    return entity_of(debugger->interpreter, id)->definition;
}

static uint32_t operand_count(Instruction instruction) {
    return length_of(instruction) - FIRST_OPERAND;
}

static Instruction debug_operand(const Debugger *debugger, Instruction instruction, uint32_t index) {
    return definition(debugger, instruction[FIRST_OPERAND + index]);
}

static uint32_t number_operand(const Debugger *debugger, Instruction instruction, uint32_t index) {
    return debug_operand(debugger, instruction, index)[3];
}

static const char *text_operand(const Debugger *debugger, Instruction instruction, uint32_t index) {
    return (const char *)(debug_operand(debugger, instruction, index) + 2);
}

// ---- Types

static uint32_t part_count(const Debugger *debugger, Instruction type) {
    if (type[KIND_WORD] == DEBUG(DebugTypeComposite))
        return operand_count(type) - 9;
    return type[KIND_WORD] == DEBUG(DebugTypeBasic) ? 0 : number_operand(debugger, type, 1);
}

static Instruction part_type(const Debugger *debugger, Instruction type, uint32_t index) {
    if (type[KIND_WORD] != DEBUG(DebugTypeComposite))
        return debug_operand(debugger, type, 0);
    return debug_operand(debugger, debug_operand(debugger, type, 9 + index), 1);
}

static uint32_t lane_count(const Debugger *debugger, Instruction type) {
    uint32_t count = type[KIND_WORD] == DEBUG(DebugTypeBasic);
    for (uint32_t i = 0; i < part_count(debugger, type); i++)
        count += lane_count(debugger, part_type(debugger, type, i));
    return count;
}

typedef enum Match { MATCH_NONE, MATCH_BUT_FOR_SIGNS, MATCH_EXACT } Match;

// Of a SPIR-V type and a debug type. A buffer holds a bool as an integer.
static Match match_types(const Debugger *debugger, const Entity *type, Instruction described) {
    Instruction defined = type->definition;
    SpvOp opcode = opcode_of(defined);
    if (described[KIND_WORD] == DEBUG(DebugTypeBasic)) {
        uint32_t encoding = number_operand(debugger, described, 2);
        if (encoding == DEBUG(Float) || encoding == DEBUG(Boolean))
            return type->size == 1 && (opcode == SpvOpTypeFloat) == (encoding == DEBUG(Float)) ? MATCH_EXACT
                                                                                               : MATCH_NONE;
        return opcode != SpvOpTypeInt                      ? MATCH_NONE
               : defined[3] == (encoding == DEBUG(Signed)) ? MATCH_EXACT
                                                           : MATCH_BUT_FOR_SIGNS;
    }
    Match match = type->count == part_count(debugger, described) ? MATCH_EXACT : MATCH_NONE;
    for (uint32_t i = 0; match != MATCH_NONE && i < type->count; i++) {
        const Entity *part = operand(debugger->interpreter, defined, opcode == SpvOpTypeStruct ? 2 + i : 2);
        Match own = match_types(debugger, part, part_type(debugger, described, i));
        match = own < match ? own : match;
    }
    return match;
}

static bool is_aggregate(Instruction type) {
    return type[KIND_WORD] == DEBUG(DebugTypeComposite) || type[KIND_WORD] == DEBUG(DebugTypeArray);
}

// As RenderDoc does with structs, arrays and globals, a debugger may show the signs that SPIR-V has.
static void require_signs(const Debugger *debugger, uint32_t id, bool is_address, Instruction described) {
    const Entity *value = entity_of(debugger->interpreter, id);
    if (opcode_of(value->definition) != SpvOpUndef)
        require(debugger->interpreter,
                match_types(debugger, is_address ? value->place.type : value->type, described) != MATCH_BUT_FOR_SIGNS,
                "a variable and its value differ in signs");
}

static bool has_twin_with_other_signs(const Debugger *debugger, Instruction described) {
    FOR_EACH(type, debugger->aggregate_types) {
        if (is_aggregate(described) &&
            match_types(debugger, entity_of(debugger->interpreter, *type), described) == MATCH_BUT_FOR_SIGNS)
            return true;
    }
    return false;
}

// A member whose name is "a:3 b:5" holds bit-fields.
static void add_scalar(Debugger *debugger, ShownVariable *variable, Instruction type, const char *name, Lane lane) {
    uint32_t encoding = number_operand(debugger, type, 2), bits = lane.bits;
    bool is_known = (lane.marks & UNDEFINED) == 0;
    if (encoding == DEBUG(Float))
        bits = real_of(bits) > -1e9F && real_of(bits) < 1e9F ? (uint32_t)(int32_t)real_of(bits) : bits;
    if (strchr(name, ':') == NULL)
        LIST_PUSH(&debugger->scratch, variable->leaves,
                  (ShownLeaf){is_known, encoding == DEBUG(Boolean) ? bits != 0 : bits});
    for (const char *colon = strchr(name, ':'); colon != NULL; colon = strchr(colon + 1, ':')) {
        uint32_t spare = 32 - (uint32_t)strtoul(colon + 1, NULL, 10);
        uint32_t field =
            encoding == DEBUG(Signed) ? (uint32_t)((int32_t)(bits << spare) >> spare) : bits << spare >> spare;
        LIST_PUSH(&debugger->scratch, variable->leaves, (ShownLeaf){is_known, field});
        bits = (uint32_t)((uint64_t)bits >> (32 - spare));
    }
}

static const Lane *add_leaves(Debugger *debugger, ShownVariable *variable, Instruction type, const char *name,
                              const Lane *lanes) {
    if (type[KIND_WORD] == DEBUG(DebugTypeBasic))
        add_scalar(debugger, variable, type, name, *lanes++);
    for (uint32_t i = 0; i < part_count(debugger, type); i++) {
        bool is_member = type[KIND_WORD] == DEBUG(DebugTypeComposite);
        lanes = add_leaves(debugger, variable, part_type(debugger, type, i),
                           is_member ? text_operand(debugger, debug_operand(debugger, type, 9 + i), 0) : "", lanes);
    }
    return lanes;
}

// ---- Values

static void read_lanes(const Debugger *debugger, uint32_t id, bool is_address, Lane *lanes, uint32_t count) {
    Interpreter *interpreter = debugger->interpreter;
    const Entity *value = entity_of(interpreter, id);
    if (opcode_of(value->definition) == SpvOpUndef) {
        for (uint32_t i = 0; i < count; i++)
            lanes[i].marks = UNDEFINED;
        return;
    }
    require(interpreter, !is_address || value->place.type != NULL, "a variable is at an address that is not computed");
    require(interpreter, (is_address ? value->place.type->size : value->size) == count,
            "a variable and its value differ in size");
    if (is_address)
        read_place(interpreter, value->place, lanes);
    else
        copy_lanes(lanes, value->lanes, count);
}

static void apply_statement(const Debugger *debugger, Instruction statement, Instruction type, Lane *lanes) {
    for (uint32_t step = 3; step < operand_count(statement); step++) {
        uint32_t index = number_operand(debugger, statement, step);
        require(debugger->interpreter, index < part_count(debugger, type), "a variable has no such part");
        for (uint32_t i = 0; i < index; i++)
            lanes += lane_count(debugger, part_type(debugger, type, i));
        type = part_type(debugger, type, index);
    }
    bool is_address =
        statement[KIND_WORD] == DEBUG(DebugDeclare) || operand_count(debug_operand(debugger, statement, 2)) > 0;
    read_lanes(debugger, statement[FIRST_OPERAND + 1], is_address, lanes, lane_count(debugger, type));
    if (is_aggregate(type))
        require_signs(debugger, statement[FIRST_OPERAND + 1], is_address, type);
}

// Zero for a function.
static uint32_t parent_of(const Debugger *debugger, uint32_t scope) {
    Instruction block = definition(debugger, scope);
    return block[KIND_WORD] == DEBUG(DebugLexicalBlock) ? block[FIRST_OPERAND + 3] : 0;
}

// A later statement has a higher rank, and one that is not in force has none.
static uint64_t rank_of(const Debugger *debugger, const Statement *statement, const Position *position,
                        Instruction here, Reading reading) {
    if (reading == BY_EXECUTION)
        return statement->inlining == position->inlining && statement->passed_at > position->entered_at
                   ? statement->passed_at
                   : 0;
    uint64_t depth = UINT16_MAX;
    for (uint32_t scope = position->scope; scope != 0 && statement->instruction < here; depth--) {
        if (scope == statement->scope)
            return depth << 32 | statement->instruction[2];
        scope = parent_of(debugger, scope);
    }
    return 0;
}

// Applies the statements in the order of their ranks, from the last that covers the whole variable.
static void read_local(const Debugger *debugger, uint32_t id, const Position *position, Instruction here,
                       Reading reading, Lane *lanes) {
    const Record *record = &debugger->records[id];
    uint64_t applied = 0;
    FOR_EACH(statement, record->statements) {
        uint64_t rank = rank_of(debugger, *statement, position, here, reading);
        applied = operand_count((*statement)->instruction) == 3 && rank > applied ? rank - 1 : applied;
    }
    for (;;) {
        const Statement *next = NULL;
        uint64_t lowest = UINT64_MAX;
        FOR_EACH(statement, record->statements) {
            uint64_t rank = rank_of(debugger, *statement, position, here, reading);
            next = rank > applied && rank < lowest ? *statement : next;
            lowest = next == *statement ? rank : lowest;
        }
        if (next == NULL)
            return;
        apply_statement(debugger, next->instruction, debug_operand(debugger, definition(debugger, id), 1), lanes);
        applied = lowest;
    }
}

static void add_variable(Debugger *debugger, Stop *stop, Instruction declaration, const Position *position,
                         Instruction here) {
    Instruction type = debug_operand(debugger, declaration, 1);
    ShownVariable variable = {.name = text_operand(debugger, declaration, 0),
                              .may_have_other_signs = debugger->records[declaration[2]].may_have_other_signs};
    Lane lanes[MOST_LANES];
    uint32_t count = lane_count(debugger, type);
    if (count == 0 || count > MOST_LANES)
        return;
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = (Lane){.marks = UNDEFINED};
    if (declaration[KIND_WORD] == DEBUG(DebugGlobalVariable)) {
        read_lanes(debugger, declaration[FIRST_OPERAND + 7], true, lanes, count);
        require_signs(debugger, declaration[FIRST_OPERAND + 7], true, type);
    } else {
        read_local(debugger, declaration[2], position, here, stop->reading, lanes);
    }
    add_leaves(debugger, &variable, type, "", lanes);
    LIST_PUSH(&debugger->scratch, stop->variables, variable);
}

static void add_function(Debugger *debugger, Stop *stop, uint32_t scope) {
    while (parent_of(debugger, scope) != 0)
        scope = parent_of(debugger, scope);
    LIST_PUSH(&debugger->scratch, stop->functions, text_operand(debugger, definition(debugger, scope), 0));
}

static void stop_at(Debugger *debugger, const Position *position, Instruction here, Reading reading) {
    Stop stop = {position->line, .reading = reading};
    add_function(debugger, &stop, position->scope);
    for (uint32_t inlining = position->inlining; inlining != 0;) {
        Instruction call = definition(debugger, inlining);
        add_function(debugger, &stop, call[FIRST_OPERAND + 1]);
        inlining = operand_count(call) > 2 ? call[FIRST_OPERAND + 2] : 0;
    }
    for (uint32_t scope = position->scope; scope != 0; scope = parent_of(debugger, scope)) {
        FOR_EACH(variable, debugger->records[scope].variables)
            add_variable(debugger, &stop, definition(debugger, *variable), position, here);
    }
    FOR_EACH(global, debugger->globals)
        add_variable(debugger, &stop, *global, position, here);
    const char *problem = debugger->handle(debugger->owner, &stop);
    arena_reset(&debugger->scratch);
    require(debugger->interpreter, problem == NULL, problem);
}

// ---- Running

static void follow_scope(Position *position, Instruction instruction) {
    if (instruction[KIND_WORD] == DEBUG(DebugScope)) {
        position->scope = instruction[FIRST_OPERAND];
        position->inlining = operand_count(instruction) > 1 ? instruction[FIRST_OPERAND + 1] : 0;
    } else if (instruction[KIND_WORD] == DEBUG(DebugNoScope)) {
        position->scope = 0;
    }
}

// Statics, but no resources.
static bool is_readable_global(const Debugger *debugger, Instruction global) {
    Instruction value = debug_operand(debugger, global, 7);
    return opcode_of(value) == SpvOpVariable && value[3] == SpvStorageClassPrivate;
}

static void index_instruction(Debugger *debugger, Instruction instruction, Position *position) {
    uint32_t kind = instruction[KIND_WORD];
    follow_scope(position, instruction);
    if (kind == DEBUG(DebugLocalVariable)) {
        LIST_PUSH(debugger->arena, debugger->records[instruction[FIRST_OPERAND + 5]].variables, instruction[2]);
        debugger->records[instruction[2]].may_have_other_signs =
            has_twin_with_other_signs(debugger, debug_operand(debugger, instruction, 1));
    } else if (kind == DEBUG(DebugGlobalVariable) && is_readable_global(debugger, instruction)) {
        LIST_PUSH(debugger->arena, debugger->globals, instruction);
    } else if (kind == DEBUG(DebugDeclare) || kind == DEBUG(DebugValue)) {
        require(debugger->interpreter, position->scope != 0, "a variable is stated outside any scope");
        Statement *statement = debugger->records[instruction[2]].statement = ARENA_NEW(debugger->arena, Statement);
        *statement = (Statement){instruction, position->scope, .inlining = position->inlining};
        LIST_PUSH(debugger->arena, debugger->records[instruction[FIRST_OPERAND]].statements, statement);
    }
}

// All of the calls that are under way.
typedef struct Session {
    Debugger debugger;
    const uint32_t *words, *end;
    LIST(Position) calls;
} Session;

static void index_module(Session *session) {
    Position position = {0};
    for (Instruction next = session->words + HEADER_WORDS; next < session->end; next += length_of(next)) {
        if (is_debug_instruction(session->debugger.interpreter, next))
            index_instruction(&session->debugger, next, &position);
        if (opcode_of(next) == SpvOpTypeStruct || opcode_of(next) == SpvOpTypeArray)
            LIST_PUSH(session->debugger.arena, session->debugger.aggregate_types, next[1]);
        position.scope = opcode_of(next) == SpvOpLabel ? 0 : position.scope;
    }
}

static void pass_debug_instruction(Debugger *debugger, Position *position, Instruction instruction) {
    follow_scope(position, instruction);
    if (instruction[KIND_WORD] == DEBUG(DebugLine))
        position->line = number_operand(debugger, instruction, 1);
    if (instruction[KIND_WORD] == DEBUG(DebugNoLine))
        position->line = 0;
    if (debugger->records[instruction[2]].statement != NULL)
        debugger->records[instruction[2]].statement->passed_at = ++debugger->time;
    position->has_news = true;
}

static void observe(Interpreter *interpreter, Instruction instruction) {
    Session *session = interpreter->run->observer;
    Debugger *debugger = &session->debugger;
    SpvOp opcode = opcode_of(instruction);
    if (debugger->interpreter == NULL) {
        debugger->interpreter = interpreter;
        index_module(session);
        LIST_PUSH(debugger->arena, session->calls, (Position){0});
    }
    Position *position = &LIST_LAST(session->calls);
    bool is_debug = is_debug_instruction(interpreter, instruction);
    if (is_debug)
        pass_debug_instruction(debugger, position, instruction);
    if (!is_debug || instruction[KIND_WORD] == DEBUG(DebugLine)) {
        for (Reading reading = 0; reading < READING_COUNT && position->has_news; reading++) {
            if (position->scope != 0 && position->line != 0)
                stop_at(debugger, position, instruction, reading);
        }
        position->has_news = false;
    }
    if (opcode == SpvOpBranch || opcode == SpvOpBranchConditional || opcode == SpvOpSwitch)
        position->scope = position->line = 0;
    else if (opcode == SpvOpFunctionCall)
        LIST_PUSH(debugger->arena, session->calls, (Position){.entered_at = debugger->time});
    else if (opcode == SpvOpReturn || opcode == SpvOpReturnValue)
        session->calls.count--;
}

const char *debug_module(Arena *arena, const uint32_t *words, size_t word_count, Run *run, StopHandler *handle,
                         void *owner) {
    Session *session = ARENA_NEW(arena, Session);
    *session = (Session){.words = words, .end = words + word_count};
    session->debugger = (Debugger){.arena = arena,
                                   .scratch = {.on_exhausted = arena->on_exhausted},
                                   .handle = handle,
                                   .owner = owner,
                                   .records = ARENA_ARRAY(arena, Record, words[BOUND_WORD])};
    run->observe = observe;
    run->observer = session;
    const char *problem = interpret_module(arena, words, word_count, run);
    arena_release(&session->debugger.scratch);
    return problem;
}
