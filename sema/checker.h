// The checker's state, and what its parts offer to the built-ins.
#pragma once

#include "base/language.h"
#include "base/limits.h"
#include "sema/tree.h"

// A namespace that a `using` brings into a search, and the scope among whose names its own appear.
typedef struct Nominee {
    const Scope *scope, *appears_in;
} Nominee;

// A variable that was initialized while bodies were postponed, and the functions whose effects it has yet to learn.
typedef struct EarlyInitializer {
    Variable *variable;
    FunctionList callees;
} EarlyInitializer;

typedef struct Checker {
    Context *context;
    Arena *arena;
    Language language;
    Program *program;
    struct BuiltinState *builtins; // belongs to sema/builtins
    Scope *global_scope, *vulkan_scope;
    uint32_t checked_count; // of the unit's declarations

    // The surroundings of what is being checked
    Scope *scope;
    Function *function;          // whose body is being checked, or NULL
    Variable *buffer;            // the cbuffer or tbuffer whose members are being declared, or NULL
    FunctionList *early_callees; // of the EarlyInitializer that is being checked, or NULL
    uint32_t loop_depth, switch_depth;
    uint32_t first_local; // variables of a lower `order` are not this function's
    uint8_t effects;      // of the body or initializer so far
    uint8_t dependence;   // of the names that were looked up, since whoever wants to know cleared it
    bool is_unevaluated;  // inside sizeof or decltype

    uint32_t depth; // of expressions, statements and types, through all bodies and instances in progress
    uint32_t declaration_count, scope_count, search_count;
    Map symbols;               // of all scopes
    Map specialized_lengths;   // by a hash of their parts
    Map empty_arrays;          // by their element
    Map intrinsics;            // the overloads of the names that have been called
    Map attributes;            // belongs to sema/declarations/attributes.c
    LIST(Nominee) nominees;    // of the search in progress
    LIST(Record *) associated; // likewise

    Map resource_sources;          // by a holder of resources: a VariableList of those that are copied to it
    VariableList resource_targets; // the keys of that; both belong to sema/coherence.c

    bool postpones_bodies;  // until the end of the unit
    bool is_self_contained; // the declaration whose bodies are being checked, which therefore need not wait
    FunctionList pending;   // bodies that have yet to be checked
    FunctionList undefined; // functions that were called before their body could be checked
    LIST(EarlyInitializer) early_initializers;

    uint32_t template_depth;
    uint32_t point_of_use;            // the horizon of the plain body in progress: later specializations miss it
    Diagnostics hard_errors;          // as of the last error that no failed trial may take back
    const char *substitution_failure; // the first error of the last failed trial
    Map instances;                    // of all templates
} Checker;

// Those of the checker, put aside while a body or a template is checked in the middle of something else.
typedef struct Surroundings {
    Scope *scope;
    Function *function;
    Variable *buffer;
    FunctionList *early_callees;
    uint32_t loop_depth, switch_depth, first_local;
    uint8_t effects, dependence;
    bool is_unevaluated, is_trial;
} Surroundings;

// Starts afresh in the scope, and returns what is to be restored.
Surroundings enter_surroundings(Checker *checker, Scope *scope);
void leave_surroundings(Checker *checker, const Surroundings *outer);

// Whether a substitution is being tried, whose errors will be withdrawn.
static inline bool is_in_trial(const Checker *checker) {
    return checker->context->diagnostics.are_tentative;
}

static inline bool must_callees_wait(const Checker *checker) {
    return checker->postpones_bodies && !checker->is_self_contained;
}

// Brackets something of which the caller wants to know how it depends on a template's parameters.
static inline uint8_t watch_dependence(Checker *checker) {
    uint8_t outer = checker->dependence;
    checker->dependence = 0;
    return outer;
}

// Returns whether it does at all. What holds it then depends on them as `passed_on` says.
static inline bool end_dependence(Checker *checker, uint8_t outer, uint8_t passed_on) {
    bool is_dependent = checker->dependence != 0;
    checker->dependence = outer | (is_dependent ? passed_on : 0);
    return is_dependent;
}

// Plain code is checked once, in a time that the limit on tokens bounds. Lookups and template instances multiply the
// work, so theirs is counted, by these weights of its time and memory.
enum { STEPS_OF_CANDIDATE = 1, STEPS_OF_NODE = 8, STEPS_OF_DEDUCTION = 8, STEPS_OF_NAME = 32 };

// What each adds to `Checker.depth`, by the stack that it needs beside an expression's.
enum { DEPTH_OF_TYPE = 3, DEPTH_OF_INSTANTIATION = 2, MOST_CHECKING_DEPTH = LIMIT_EXPRESSION_DEPTH + LIMIT_NESTING };

static inline void take_steps(const Checker *checker, uint64_t steps) {
    checker->program->checking_steps += steps;
}

// For what is being made at `location`. Ends the compilation if the steps so far are past their limit.
void count_creation(const Checker *checker, uint32_t steps, SourceLocation location);

_Noreturn void report_excessive_depth(const Checker *checker, SourceLocation location);

// The operands start out NULL.
Expression *new_expression(Checker *checker, ExpressionKind kind, const Type *type, SourceLocation location,
                           uint32_t operand_count);
// Stands for something already reported.
Expression *error_expression(Checker *checker, SourceLocation location);
// Reports the error too.
REPORT_FORMAT(3) Expression *fail_expression(Checker *checker, SourceLocation location, const char *format, ...);
Expression *constant_expression(Checker *checker, const Type *type, Scalar value, SourceLocation location);

static inline bool is_error(const Expression *expression) {
    return expression->type->kind == TYPE_ERROR;
}

static inline const char *describe(const Checker *checker, const Type *type) {
    return type_name(checker->arena, type);
}

// Defines a template's struct now that its members are needed. Reports no type that
// stays incomplete.
void complete_type(Checker *checker, const Type *type, SourceLocation use);

// The scalar that a spelling means under the options: `half` and the minimum-precision types are 16 bits wide
// under -enable-16bit-types.
ScalarKind effective_scalar(const Checker *checker, ScalarKind spelled);

enum { COST_EXACT = 0 };
#define COST_IMPOSSIBLE UINT64_MAX

// How bad the implicit conversion is. The costs of several arguments may be added up.
uint64_t conversion_cost(Checker *checker, const Type *from, const Type *to);
// Both report what cannot be converted. The implicit one also warns of truncation.
Expression *convert_implicitly(Checker *checker, Expression *value, const Type *type);
Expression *convert_explicitly(Checker *checker, Expression *value, const Type *type, SourceLocation location);
// Gives a literal the type that it has where context offers none.
Expression *make_concrete(Checker *checker, Expression *value);

// Call this for everything that is written to. Reports a target that cannot be, and then returns false.
bool require_writable(Checker *checker, Expression *target);
// For the target of an atomic: if it lies in a parameter, that parameter is passed by reference.
void require_address(Expression *target);
