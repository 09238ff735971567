// The stated limits. Each lies well above real shaders, and low enough for a thread with a 1 MB stack.
#pragma once

enum {
    LIMIT_NESTING = 256,           // brackets, blocks and template argument lists inside each other
    LIMIT_EXPRESSION_DEPTH = 1024, // the height of an expression's tree, long operator chains included
    LIMIT_STATEMENT_DEPTH = 512,   // statements inside each other, where each `else if` counts as one more
    LIMIT_INCLUDE_DEPTH = 200,
    LIMIT_INCLUDES = 1 << 15,    // #include directives carried out
    LIMIT_SOURCE_SIZE = 1 << 26, // bytes, with a file counted each time it is included
    LIMIT_MACRO_USES = 1 << 22,
    LIMIT_MACRO_TOKENS = 1 << 26, // read as arguments or produced, by all macro expansions together
    LIMIT_HELD_TOKENS = 1 << 22,  // that the expansions in progress have needed room for
    LIMIT_MACRO_PARAMETERS = 4096,
    LIMIT_TOKENS = 1 << 23,         // after macro expansion
    LIMIT_CHECKING_STEPS = 1 << 25, // in lookups and template instances; sema/checker.h has their weights
    LIMIT_TEMPLATE_DEPTH = 256,
    LIMIT_TYPE_DEPTH = 240,              // leaves room below SPIR-V's 255 for the types that are wrapped around one
    LIMIT_TYPE_MEMBERS = 1 << 16,        // of a struct and, each time they occur, of the structs in it
    LIMIT_TYPE_SCALARS = 1 << 28,        // in one array or struct
    LIMIT_CONSTRUCTED_SCALARS = 1 << 20, // in a value that a cast or an initializer list builds piece by piece
    LIMIT_GLOBAL_MEMBERS = 1 << 19,      // of the structs of all global variables together
    LIMIT_VECTOR_LANES = 1024,           // HLSL's own
    LIMIT_PARAMETERS = 1024,
    LIMIT_ENTRY_POINTS = 4096,
    LIMIT_STAGE_VARIABLES = 4096,  // and the structs and arrays around them
    LIMIT_SPLIT_PARTS = 1 << 16,   // of an array or a struct whose parts are separate variables or descriptors
    LIMIT_INLINED_WORDS = 1 << 20, // that the copies of one function may take, where inlining cannot be avoided
    LIMIT_INLINED_NESTING = 512,   // of control flow, once functions are inlined
    LIMIT_UNROLLED_TURNS = 1024,   // of a loop that must be unrolled; others just stay loops
    LIMIT_CALL_DEPTH = 1024,
    LIMIT_INSTRUCTIONS = 1 << 21, // that lowering and all passes together make
    LIMIT_OPERANDS = 1 << 24,     // of those instructions
    LIMIT_IDS = 4194303,          // SPIR-V's own
    LIMIT_BATCH_JOBS = 1 << 24,
    LIMIT_ERRORS = 50,
    LIMIT_REQUESTED_ERRORS = 10000, // by -ferror-limit
    LIMIT_WARNINGS = 1000,          // further ones are dropped
    LIMIT_LISTED_CANDIDATES = 64,   // in the notes of one error
    LIMIT_MESSAGE_SIZE = 8192,      // bytes; a longer message loses its end
};
