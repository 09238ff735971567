// What the files of sema/builtins share.
#pragma once

#include "sema/builtins/table.h"

// A later one is the nearer miss.
typedef enum Mismatch {
    MISMATCH_NONE,
    MISMATCH_TOO_FEW,
    MISMATCH_TOO_MANY,
    MISMATCH_TEMPLATE,
    MISMATCH_NOT_NUMERIC,
    MISMATCH_NOT_DATA,
    MISMATCH_SHAPE,
    MISMATCH_SCALAR,
    MISMATCH_CONVERSION,
} Mismatch;

#define FIRST_MISMATCH_OF_TYPES MISMATCH_TEMPLATE

// One overload, fitted to one call.
typedef struct Match {
    const Builtin *builtin;
    const Type *object; // or NULL
    const Call *call;
    SlotList parameters;
    // What the arguments decide
    ScalarKind scalar;
    const Type *shape, *chosen;
    // The verdict
    Mismatch mismatch;
    uint32_t culprit; // the argument that does not fit
    uint64_t cost;
} Match;

Overloads find_intrinsic(Checker *checker, const Name *name, bool is_vulkan);
// The cheapest overload, or else the one that came closest. Its `builtin` is NULL if the object has none of them.
Match resolve_overloads(Checker *checker, Overloads overloads, const Type *object, const Call *call);
// SCALAR_KIND_COUNT if the domain refuses it.
ScalarKind fit_domain(Domain domain, ScalarKind scalar);
// `argument` is NULL for the result.
const Type *slot_type(Checker *checker, const Match *match, Slot slot, const Expression *argument);
Expression *report_mismatch(Checker *checker, const Match *match, Overloads overloads);
// Gives a call whose deduced scalar is a literal's the value of a literal, if it has one; otherwise NULL.
Expression *fold_literal_call(Checker *checker, const Match *match);
// Whether it is made of numbers and buffer pointers alone, so that it can lie in memory.
bool is_plain_data(const Type *type);

// The `finish` functions of the tables.
#define FINISHER(name) Expression *name(Checker *checker, Expression *call, const Call *source)
FINISHER(finish_add_uint64);
FINISHER(finish_atomic);
FINISHER(finish_barrier);
FINISHER(finish_dispatch_mesh);
FINISHER(finish_pointee);
FINISHER(finish_pointer_cast);
FINISHER(finish_print);
FINISHER(finish_raw_access);
FINISHER(finish_read_clock);
FINISHER(finish_select);
FINISHER(finish_static_pointer_cast);
