// What declaring templates and making their instances need of each other.
#pragma once

#include "sema/templates.h"

// NULL unless the declaration is that of a struct or an enum.
const SyntaxDeclaration *struct_of(const SyntaxDeclaration *declaration);
const SyntaxName *declared_name(const SyntaxDeclaration *declaration);
// Gives a function template of `home` its definition, whose parameters come to lie in `scope`.
void define_member_template(Checker *checker, Scope *home, Scope *scope, const SyntaxDeclaration *syntax);

// sema/templates.c
// Gives an instance of a struct a member's definition, if that is written for its arguments.
void apply_outside_member(Checker *checker, Record *record, const SyntaxDeclaration *syntax);
// Gives one instance of a function template a definition of its own.
void specialize_function(Checker *checker, Scope *home, const SyntaxDeclaration *syntax);
