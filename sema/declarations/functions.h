// Declares functions and checks their bodies.
#pragma once

#include "sema/scopes.h"

// ---- functions.c

void declare_function(Checker *checker, const SyntaxDeclaration *syntax);
// The signature alone, as the current scope sees it.
Function *build_function(Checker *checker, const SyntaxDeclaration *syntax);
// The function of the same signature in a scope, or NULL.
Function *find_same_function(const Checker *checker, const Scope *scope, const Function *function);
bool same_signature(const Function *left, const Function *right);
// Gives a declared function the parameters, attributes and body of its definition.
void adopt_definition(Checker *checker, Function *function, const Function *definition);
// The symbol that holds a name's functions in a scope, made if need be.
Symbol *overload_set(Checker *checker, Scope *scope, const Name *name, SourceLocation location);

// ---- bodies.c

// Checks the callee's body now if it can, and adds its effects to the caller's.
void prepare_for_call(Checker *checker, Function *function, SourceLocation location);
Expression *default_argument(Checker *checker, Variable *parameter);
// At the end of a top-level declaration, whose pending bodies start at `first_body`; and at the end of the unit.
void check_pending_bodies(Checker *checker, const SyntaxDeclaration *syntax, uint32_t first_body);
void check_remaining_bodies(Checker *checker);
