// From types as they are written to types.
#pragma once

#include "sema/scopes.h"

typedef struct QualifiedType {
    const Type *type;
    Modifiers modifiers;
    bool is_dependent; // on a template's parameters
} QualifiedType;

// Declares the struct or enum that the type defines, if any. `auto` is the caller's business, and an error here.
QualifiedType resolve_type(Checker *checker, const SyntaxType *syntax);
// The type that a name was found to mean. Reports a name that means none.
QualifiedType type_of_lookup(Checker *checker, const SyntaxName *name, const Lookup *lookup);
// The parser cannot always tell a type's name from a value's. NULL if the expression names no type.
const Type *type_named_by(Checker *checker, const SyntaxExpression *syntax);
// With the declarator's dimensions, of which only the outermost may be left open.
QualifiedType resolve_declared_type(Checker *checker, QualifiedType element, const SyntaxDeclarator *declarator);
const Type *checked_array_type(Checker *checker, const Type *element, uint64_t length, SourceLocation location);
// Completes the type if it can. Reports void, and a struct that is only declared. Gives the error type for those.
const Type *require_complete(Checker *checker, const Type *type, SourceLocation location);

// False after a report.
bool resolve_template_argument(Checker *checker, const SyntaxTemplateArgument *syntax, TemplateArgument *argument);
bool resolve_template_arguments(Checker *checker, const SyntaxTemplateArguments *syntax, TemplateArguments *arguments);
// NULL unless the argument is a name and nothing more.
const SyntaxName *lone_name(const SyntaxTemplateArgument *syntax);
