// Describes the source for a debugger, as ssa/debug.h has it. Without source-level debug information these do nothing,
// but for the two that must then not be called.
#pragma once

#include "sema/lower/lowering.h"

void start_describing(Lowering *lowering);

// Around the lowering of the builder's function. `source` is NULL for one that the compiler makes up.
void begin_function_description(Lowering *lowering, const char *name, const Function *source);
void finish_function_description(Lowering *lowering);

// Around the lowering of each statement, if there is a `describer`.
void enter_statement(Lowering *lowering, const Statement *statement);
void leave_statement(Lowering *lowering, const Statement *statement);

// For a variable that has its place in the function from here on. Parameters are numbered from 1.
void describe_local(Lowering *lowering, const Variable *variable, uint32_t parameter_number);

void describe_static(Lowering *lowering, const Variable *variable, IrValue *address);
// The instructions from this id on have been put ahead of their place in the source.
void describe_hoisting(Lowering *lowering, uint32_t first_id);

// debug_types.c. `known` maps types to their descriptions.
const IrType *describe_type(Arena *arena, Map *known, const Type *type);
