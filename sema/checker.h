// The checker's state, and what its parts offer to the built-ins.
#pragma once

#include "sema/tree.h"

typedef struct Checker {
    Context *context;
    Arena *arena;
    const Options *options;
    Program *program;
    struct BuiltinState *builtins; // belongs to sema/builtins

    Scope *global_scope, *vulkan_scope;
    Scope *scope;
    Function *function; // whose body is being checked, or NULL
    uint8_t effects;    // of the body or initializer so far
    uint32_t loop_depth, switch_depth;
    uint32_t first_local; // variables of a lower `order` are not this function's
    Variable *buffer;     // the cbuffer or tbuffer whose members are being declared, or NULL
    uint32_t template_depth;
    bool is_unevaluated;     // inside sizeof or decltype
    Diagnostics hard_errors; // as of the last error that no failed substitution may take back
    uint32_t depth;          // of expressions and statements, through all bodies in progress
    uint32_t declaration_count, scope_count;
    FunctionList pending;   // bodies to check once the current top-level declaration is complete
    FunctionList undefined; // functions that were called before their definition
    Map horizons;           // from a template's head to its `Scope.horizon`
    Map instances;          // of all templates
    Map symbols;            // of all scopes
} Checker;

// Plain code is checked once, in a time that the limit on tokens bounds. Lookups and template instances multiply the
// work, so theirs is counted, by these weights of its time and memory.
enum { STEPS_OF_CANDIDATE = 1, STEPS_OF_NODE = 8, STEPS_OF_DEDUCTION = 8, STEPS_OF_NAME = 32 };

static inline void take_steps(const Checker *checker, uint64_t steps) {
    checker->program->checking_steps += steps;
}

// For what is being made at `location`. Ends the compilation if the steps so far are past their limit.
void count_creation(const Checker *checker, uint32_t steps, SourceLocation location);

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
