// Checks declarations at any scope.
#pragma once

#include "sema/declarations/attributes.h"
#include "sema/declarations/type_syntax.h"

void check_declaration(Checker *checker, const SyntaxDeclaration *syntax);
// Adds the variables that the statement has to initialize.
void check_local_declaration(Checker *checker, const SyntaxDeclaration *syntax, VariableList *variables);

// sema/declarations/modifiers.c
// Reports modifiers that contradict each other, the type or the storage.
void check_modifiers(Checker *checker, const Variable *variable);

// sema/declarations/variables.c
// Fills in what every kind of variable has. Declares nothing.
void describe_variable(Checker *checker, Variable *variable, const SyntaxDeclarator *declarator, QualifiedType type,
                       Storage storage);
// Variables or fields of the current scope. `locals`, if not NULL, receives those of a block.
void declare_variables(Checker *checker, const SyntaxDeclaration *syntax, VariableList *locals);
// The instance of a variable template, in a scope that has its parameters. Declares no name.
Variable *declare_variable_instance(Checker *checker, const SyntaxDeclaration *syntax);
// A static member's definition outside its struct. The current scope is the struct's, or lies in it.
void define_static_member(Checker *checker, const SyntaxDeclaration *syntax, const SyntaxDeclarator *declarator);
void declare_buffer(Checker *checker, const SyntaxDeclaration *syntax);
