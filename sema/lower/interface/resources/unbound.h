// External variables that take no binding: push constants, shader records, specialization constants, and the
// variables of inline SPIR-V.
#pragma once

#include "sema/lower/interface/state.h"

bool is_unbound(const Variable *variable);
// Push constants, shader records and specialization constants.
bool is_set_by_application(const Variable *variable);
// Like is_unbound, and reports what is wrong with the declaration.
bool declare_if_unbound(Lowering *lowering, const Variable *variable);
// Reports what a static or groupshared variable cannot be.
void check_internal_variable(Lowering *lowering, const Variable *variable);

StageNode *create_unbound_node(Lowering *lowering, const Variable *variable);
// A push-constant or shader-record block.
IrGlobal *create_unbound_block(Lowering *lowering, const Variable *variable, const VariableList *members);
