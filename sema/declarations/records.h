// Structs and enums.
#pragma once

#include "sema/scopes.h"

// Declares or defines a struct or an enum in the current scope.
const Type *declare_record(Checker *checker, const SyntaxDeclaration *syntax);
// Gives a struct its bases, fields and methods. Its scope comes to lie in `parent`.
void define_struct(Checker *checker, Record *record, const SyntaxDeclaration *syntax, Scope *parent);
// `void f(struct Later x);` declares Later in the namespace around it, to be defined further down.
const Type *announce_struct(Checker *checker, const SyntaxName *name);
