// A debugger on the interpreter. It reads NonSemantic.Shader.DebugInfo.100, and stops wherever a line begins or a
// variable has moved. It knows nothing of how the compiler writes those instructions.
#pragma once

#include "base/list.h"
#include "tests/random/interpreter/interpreter.h"

// The two ways to tell which statement about a variable is in force.
typedef enum Reading {
    BY_EXECUTION, // the one that was passed last, in this call
    BY_POSITION,  // as in RenderDoc: of those in the scopes around the instruction, the innermost that stands last
    READING_COUNT,
} Reading;

// A scalar or a bit-field, as its debug type has it shown. A float is shown as the integer that it is.
typedef struct ShownLeaf {
    bool is_known;
    uint32_t value;
} ShownLeaf;

typedef struct ShownVariable {
    const char *name;
    bool may_have_other_signs; // the module has a struct or an array that differs from its type only in those
    LIST(ShownLeaf) leaves;
} ShownVariable;

typedef struct Stop {
    uint32_t line;
    Reading reading;
    LIST(const char *) functions;  // the current one, and those that it is inlined into
    LIST(ShownVariable) variables; // in scope
} Stop;

// Returns what is wrong, or NULL. The stop lasts until then.
typedef const char *StopHandler(void *owner, const Stop *stop);

// For one invocation. Each stop is handled once for each reading.
const char *debug_module(Arena *arena, const uint32_t *words, size_t word_count, Run *run, StopHandler *handle,
                         void *owner);
