// Random HLSL programs whose results are well defined, and known without the compiler.
//
// Floats only ever hold small integers, so that no reassociation can change them; the evaluator keeps them as
// integers. Indexes are reduced into range, divisors are positive, and only declarations and conditions call functions.
#pragma once

#include <stdbool.h>

#include "base/list.h"
#include "base/text.h"
#include "tests/support/chance.h"

enum { MOST_LEAVES = 48, LARGEST_STORED_FLOAT = 100 };

typedef enum Kind { KIND_INT, KIND_UINT, KIND_FLOAT, KIND_BOOL, KIND_COUNT } Kind;
typedef enum Form { FORM_VECTOR, FORM_MATRIX, FORM_ARRAY, FORM_STRUCT } Form; // a scalar is a vector of one

typedef struct Shape {
    Form form;
    Kind kind;
    uint32_t count; // of lanes, rows, elements or fields
    uint32_t leaves;
    const struct Shape *parts[4]; // a struct's fields; otherwise the first is the element or the row
    const char *name;
    bool is_row_major;
    bool is_derived;    // from its first part
    uint32_t widths[4]; // of the fields that are bit-fields; otherwise zero
} Shape;

// A parameter that takes a storage buffer is an alias. Its first cell holds the number of the buffer's first, and
// likewise for the object of a method.
typedef enum Home { HOME_LOCAL, HOME_OBJECT, HOME_STATIC, HOME_SHARED, HOME_UNIFORM, HOME_STORAGE, HOME_ALIAS } Home;
typedef enum Transfer { TRANSFER_IN = 1, TRANSFER_OUT = 2, TRANSFER_BOTH = 3 } Transfer;

// Nothing recurses, so each variable has fixed cells in one memory.
typedef struct Cells {
    const char *name;
    const Shape *shape;
    uint32_t first;
    Home home;
    Transfer transfer; // of a parameter
    bool is_read_only;
    uint32_t binding; // of a buffer
} Cells;

// Works lane by lane. `result` and `operands` name kinds: i, u, f, b, or `=` for that of the row's own choosing.
typedef struct Operation {
    const char *text; // with $1, $2 and $3 for the operands
    const char *kinds;
    const char *operands;
    char result;
    uint32_t (*apply)(const uint32_t *operands, bool is_signed);
    double (*bound)(const double *operands); // of a float result's magnitude, and of all on the way to it
} Operation;

extern const Operation operations[];
extern const uint32_t operation_count;
uint32_t reverse_bits(uint32_t value);

// Writes an integer, and has a value itself.
typedef struct Update {
    const char *text; // with $1 for the target and $2 for the operand
    uint32_t (*apply)(uint32_t old, uint32_t operand);
    bool gives_old_value;
} Update;

extern const Update updates[];
extern const uint32_t update_count;

typedef enum TermKind {
    TERM_CONSTANT,  // `values`
    TERM_VARIABLE,  // `cells`
    TERM_FIELD,     // struct; the number is values[0]
    TERM_ELEMENT,   // array, matrix or vector; index
    TERM_SWIZZLE,   // vector; the lanes are `values`
    TERM_OPERATION, // `operation`
    TERM_CONVERT,
    TERM_CONSTRUCT, // vectors, one after the other
    TERM_FILL,      // a scalar
    TERM_CHOICE,    // condition, then, else
    TERM_AND,       // short-circuiting
    TERM_OR,
    TERM_ANY,
    TERM_ALL,
    TERM_PRODUCT, // mul() of any vectors and matrices that fit
    TERM_TRANSPOSE,
    TERM_CALL,   // `callee`
    TERM_BUFFER, // `cells`, as an argument for an alias
} TermKind;

enum { MOST_OPERANDS = 4 };

typedef struct Term {
    TermKind kind;
    const Shape *shape;
    double bound;
    uint32_t values[4];
    const Cells *cells;
    const Operation *operation;
    const struct Routine *callee;
    uint32_t operand_count;
    struct Term *operands[MOST_OPERANDS];
    bool is_zeroed; // by the reducer
} Term;

typedef enum StepKind {
    STEP_DECLARE, // `cells` = `value`
    STEP_ASSIGN,  // `target` = `value`
    STEP_ADD,     // `target` += `value`
    STEP_OBSERVE, // mixes the vector `value` into the checksum
    STEP_UPDATE,  // mixes the result of `update`, on `target` and `value`, into the checksum
    STEP_IF,      // `value`; two blocks
    STEP_FOR,     // `cells` counts up to `value`, which is evaluated once
    STEP_WHILE,   // likewise, but counts before the body
    STEP_DO,      // likewise, but tests after the body
    STEP_SWITCH,  // `value`; block N has the label N, or is the default if N is `default_block`
    STEP_BREAK,
    STEP_CONTINUE,
    STEP_RETURN, // `value`, or NULL in main
} StepKind;

typedef struct Step Step;
typedef LIST(Step *) Block;

struct Step {
    StepKind kind;
    const char *hint;
    const Cells *cells;
    const Update *update;
    Term *target, *value;
    uint32_t block_count, default_block;
    Block blocks[4];
    bool is_removed;   // by the reducer
    size_t printed_at; // in the text that was printed last
    uint32_t line;     // for whoever counts the lines of that
};

typedef struct Routine {
    const char *name, *hint;
    const Shape *result; // NULL for main
    const Shape *owner;  // of a method, whose first parameter is the object
    const char *symbol;  // of a method that is an operator
    uint32_t parameter_count;
    Cells *parameters[MOST_OPERANDS];
    Block body;
} Routine;

typedef enum Packing { PACKING_DEFAULT, PACKING_GL, PACKING_DX, PACKING_SCALAR, PACKING_COUNT } Packing;

// What a store keeps of a value: all if the width is zero.
typedef struct Cut {
    uint32_t width;
    bool is_signed;
} Cut;

typedef LIST(Cut) Cuts;
uint32_t cut_value(Cut cut, uint32_t value);

// Binding 0 is the checksum's.
enum { FIRST_STORAGE_BINDING = 1, SECOND_STORAGE_BINDING, UNIFORM_BINDING, BINDING_COUNT };

typedef struct RandomProgram {
    Arena *arena;
    Packing packing;
    LIST(const Shape *) named_shapes; // structs and arrays, each after its parts
    LIST(Cells *) globals;
    uint32_t thread; // the only one that goes past the start of main
    Cells *buffers[BINDING_COUNT];
    LIST(Routine *) routines; // main is the last
    LIST(uint32_t) memory;    // as it is at the start
    Cuts cuts;                // for each cell
    // All that the reducer may drop
    LIST(Step *) steps;
    LIST(Term *) terms;
} RandomProgram;

// One that the evaluator runs to its end.
RandomProgram *generate_program(Arena *arena, uint64_t seed);
const char *print_program(const RandomProgram *program);

typedef struct Outcome {
    bool is_finished; // within the limit of steps
    uint32_t checksum;
    const uint32_t *memory;
} Outcome;

Outcome evaluate_program(const RandomProgram *program);

// In a trace, what an `out` parameter holds at first.
#define NOT_YET_ASSIGNED 0xDEADC0DEu

typedef struct Moment {
    uint32_t checksum;
    const uint32_t *memory;
} Moment;

// One time that the code on the first line of a step runs, with all the states that it goes through. The blocks of the
// step are no part of that, and a loop has a visit between each two turns.
typedef struct Visit {
    const Step *step;
    LIST(Moment) moments;
} Visit;

typedef LIST(Visit *) Trace;

Outcome trace_program(const RandomProgram *program, Trace *trace);

typedef LIST(uint32_t) Words;

// A buffer's bytes, laid out by the program's packing. Padding is zero.
Words pack_buffer(const RandomProgram *program, const Cells *buffer, const uint32_t *memory);

// The default packing can put a nested struct's vector across 16 bytes, which Vulkan forbids.
bool has_straddling_vector(const RandomProgram *program, const Cells *buffer);

static inline const Shape *part_of(const Shape *shape, uint32_t index) {
    return shape->parts[shape->form == FORM_STRUCT ? index : 0];
}

static inline bool is_bit_field(const Term *term) {
    return term->kind == TERM_FIELD && term->operands[0]->shape->widths[term->values[0]] != 0;
}

// It is written `do { } while (false)`, and so does not count.
static inline bool never_repeats(const Step *loop) {
    return loop->kind == STEP_DO && loop->value->kind == TERM_CONSTANT && loop->value->values[0] <= 1;
}

// Of any leaf.
Kind leaf_kind(const Shape *shape, uint32_t leaf);
uint32_t convert_leaf(uint32_t value, Kind to);
