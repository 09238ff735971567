// The state of lowering, and what its core offers to the built-ins and to the interface.
#pragma once

#include "sema/tree.h"
#include "ssa/builder.h"

typedef struct Lowering {
    Context *context;
    Arena *arena;
    const Options *options;
    Program *program;
    IrModule *module;
    IrBuilder builder;

    // Each entry point gets its own copy of the functions that it reaches, so these hold in all of them.
    // `entry` is NULL while a library's exported function is lowered.
    IrEntryPoint *entry;
    const Function *entry_function;
    Stage stage;

    struct Interface *interface;      // belongs to sema/lower/interface
    struct BuiltinLowering *builtins; // belongs to sema/lower/builtins
    struct Frame *frame;              // the function being lowered
    struct Reach *reach;              // the functions and statics that the entry point has reached
    struct Describer *describer;      // belongs to debug.c; NULL without source-level debug information
    Map types, statics, constants, lengths;
} Lowering;

// ---- Types
//
// An HLSL row is a SPIR-V column. A float matrix is an IR matrix of its rows, and any other matrix an array of them;
// but one with a single row or column is a vector, and what has a single scalar is that scalar. A long vector is an
// array of scalars, which every device has. A struct has one
// member for each of `Record.members`. A patch is an array, and an enum its integer.

const IrType *lower_type(Lowering *lowering, const Type *type);
// The `count` of an array's IR type.
uint32_t lower_length(Lowering *lowering, const Type *array);
// For what has to visit each element. Ends the compilation if specialization constants decide how many there are.
void require_known_length(Lowering *lowering, const Type *type, SourceLocation location);
// Whether the IR keeps this as a matrix or an array of rows, rather than as a vector or a scalar.
static inline bool has_rows(const Type *type) {
    return type->kind == TYPE_MATRIX && type->rows > 1 && type->columns > 1;
}

// Whether arithmetic on it is done part by part: on each row, or on each lane.
static inline bool has_parts(const Type *type) {
    return has_rows(type) || is_long_vector(type);
}

static inline bool is_cooperative_matrix(const Type *type) {
    return is_object(type, OBJECT_SPIRV_OPAQUE_TYPE) && type->length == SpvOpTypeCooperativeMatrixKHR;
}

// Whether one constant can make all of it zero. Resources and pointers have none.
bool has_zero(const Type *type);

// ---- Places: what an expression designates, before it is read or written

typedef enum PlaceKind {
    PLACE_VALUE,   // `value` itself; NULL for void
    PLACE_POINTER, // what `value` points at
    PLACE_TEXEL,   // the texel of the image `value` at `index`
    PLACE_STAGE,   // `stage`: an aggregate that is split over stage variables; `index` is the vertex, once chosen
    PLACE_PART,    // a part of `whole` that has no address; only the core makes and reads these
} PlaceKind;

typedef struct Place {
    PlaceKind kind;
    uint16_t flags; // IR_PRECISE if what is stored here is precise
    const Type *type;
    IrValue *value;
    IrValue *index;
    union {
        const Type *image_type;
        const struct StageNode *stage;
        const struct Part *part;
    };
} Place;

static inline Place value_place(const Type *type, IrValue *value) {
    return (Place){.kind = PLACE_VALUE, .type = type, .value = value};
}

static inline Place pointer_place(const Type *type, IrValue *pointer) {
    return (Place){.kind = PLACE_POINTER, .type = type, .value = pointer};
}

IrValue *load_place(Lowering *lowering, Place place);
// For a use that keeps the value's own IR type, which for a buffer depends on the order that its declaration names.
IrValue *load_in_own_order(Lowering *lowering, Place place);
void store_place(Lowering *lowering, Place place, IrValue *value);
// `member` counts `Record.members`.
Place member_place(Lowering *lowering, Place place, uint32_t member);
// Of an array, a patch, a matrix or a vector.
Place element_place(Lowering *lowering, Place place, IrValue *index);
// A new local variable.
Place temporary_place(Lowering *lowering, const Type *type, const char *name);

// ---- Expressions. While one is lowered, the builder has its location, and IR_RELAXED if its type asks for that.

Place lower_place(Lowering *lowering, const Expression *expression);
IrValue *lower_value(Lowering *lowering, const Expression *expression);
// values.c
IrValue *lower_constant(Lowering *lowering, const Type *type, Scalar value);
// Any conversion that a cast can do without objects: between scalars, shapes, and aggregates leaf by leaf.
IrValue *convert_value(Lowering *lowering, IrValue *value, const Type *from, const Type *to);
IrOp op_for(Operator operation, ScalarKind scalar);
// Both operands have the numeric type `type`, matrices included.
IrValue *lower_binary(Lowering *lowering, Operator operation, const Type *type, IrValue *left, IrValue *right);
// Builds a lanewise instruction whose result has the numeric type `type`; one for each part, if it has_parts.
IrValue *build_lanewise(Lowering *lowering, IrOp op, const Type *type, IrValue *const *operands, uint32_t count);
// The scalars and objects of a value in initializer order, and the reverse. There are `type->leaf_count`.
void split_into_leaves(Lowering *lowering, IrValue *value, const Type *type, IrValue **leaves);
IrValue *join_leaves(Lowering *lowering, const Type *type, IrValue *const *leaves);
// Ends the invocation with an exit such as IR_IGNORE_HIT, and leaves the builder where unreachable code may follow.
void lower_exit(Lowering *lowering, IrOp op, IrValue *const *operands, uint32_t count);
void lower_discard(Lowering *lowering);
// What is built between these two runs only if the condition holds.
IrValue *begin_conditional(Lowering *lowering, IrValue *condition);
void end_conditional(Lowering *lowering, IrValue *test);

// ---- Entry points

// Creates the wrapper function and the entry point, puts the builder in the wrapper, and sets `entry`,
// `entry_function` and `stage`.
void begin_entry_point(Lowering *lowering, const Function *function, Stage stage, SpvExecutionModel model,
                       const char *name);
// Runs the initializers of the statics that the entry point turns out to use.
void initialize_statics(Lowering *lowering);
// Takes a place of the parameter's own type for each parameter. An `in` parameter reads it, and the others get it by
// reference. A PLACE_STAGE without an index is not passed: the function is lowered with its parameter bound to it.
IrValue *call_function(Lowering *lowering, const Function *function, const Place *arguments);
// Returns from the wrapper, unless its region is closed, and lowers everything that it reaches.
void finish_entry_point(Lowering *lowering);
// A library's `export` function.
void lower_exported_function(Lowering *lowering, const Function *function);
