// What the parts of lowering's core share among themselves.
#pragma once

#include "sema/lower/lowering.h"

// How one function is called: a parameter is passed by value or by pointer, or bound to stage variables.
typedef struct Passing {
    const IrType *type; // NULL for a bound parameter
    bool is_reference;
    Place bound;
} Passing;

// A function, lowered for one way of calling it.
typedef struct Instance {
    const Function *function;
    Passing *passings; // `this` first
    IrFunction *lowered;
    struct Instance *next; // of the same function
    LIST(struct Instance *) callees;
    uint32_t caller_count, depth; // the second of the longest chain of calls that leads here
} Instance;

// A static whose initializer has to run when the entry point starts.
typedef struct Initializer {
    const Variable *variable;
    IrFunction *function;
} Initializer;

struct Reach {
    Map instances_by_function, started_statics;
    LIST(Instance *) instances;
    LIST(Initializer) initializers;
    IrValue *anchor; // stands where the initializers are to be called
};

struct Frame {
    Instance *instance; // NULL in a wrapper or an initializer
    Map places;         // of the variables
    // The target of the innermost update, and its value once that has been read.
    const Place *target;
    IrValue *old_value;
    uint32_t depth; // of expressions
};

// A PART_ROW belongs to a matrix that is_stored_by_columns.
typedef enum PartKind { PART_ELEMENT, PART_ROW, PART_SWIZZLE, PART_BITS, PART_CONVERSION } PartKind;

struct Part {
    PartKind kind;
    Place whole;
    Swizzle swizzle;
    const Variable *field;
};

// places.c
Place field_place(Lowering *lowering, Place place, const Variable *field);
Place swizzle_place(Lowering *lowering, Place place, Swizzle swizzle, const Type *type);
// The place seen as another numeric type that is no larger.
Place converted_place(Lowering *lowering, Place place, const Type *type);
IrValue *mark_precise(Lowering *lowering, IrValue *value);
IrValue *read_bits(Lowering *lowering, IrValue *word, const Variable *field);
IrValue *write_bits(Lowering *lowering, IrValue *word, IrValue *value, const Variable *field);

// column_matrices.c
bool is_stored_by_columns(Place place);
// Of a PLACE_POINTER.
IrValue *load_memory(Lowering *lowering, Place place);
void store_memory(Lowering *lowering, Place place, IrValue *value);

typedef struct Piece {
    const Type *type;
    IrValue *value;
} Piece;

// A value made of the leaves of these pieces, taken apart no further than necessary.
IrValue *assemble(Lowering *lowering, const Type *type, const Piece *pieces, uint32_t count);
// `scalar` is an expression so that a literal can be converted for each leaf with all its digits.
IrValue *fill(Lowering *lowering, const Type *type, const Expression *scalar);

// aliasing.c
// Whether the call reaches the memory of that argument through it alone.
bool is_only_way_to_memory(Lowering *lowering, const Expression *call, uint32_t index);

// variables.c
Place variable_place(Lowering *lowering, const Variable *variable);
void warn_of_decorations(Lowering *lowering, const Attributes *attributes);
void bind_variable(Lowering *lowering, const Variable *variable, Place place);
// Binds the variable to this value itself, or to a copy if it is ever assigned.
void bind_value(Lowering *lowering, const Variable *variable, IrValue *value);
void lower_variable(Lowering *lowering, const Variable *variable);
void start_statics_with_effects(Lowering *lowering);
// The function that initializes a static; NULL if a constant does.
IrFunction *lower_initializer(Lowering *lowering, const Variable *variable);

// calls.c
// `this` comes first.
const Variable *parameter_at(const Function *function, uint32_t index);
bool changes_argument(const Function *function, const Variable *parameter);
Place lower_call(Lowering *lowering, const Expression *call);
Instance *exported_instance(Lowering *lowering, const Function *function);
void lower_instance(Lowering *lowering, Instance *instance);

// statements.c
void lower_statement(Lowering *lowering, const Statement *statement);
// Ends the builder's region with this exit, unless it has one.
void close_region(Lowering *lowering, IrOp exit);
