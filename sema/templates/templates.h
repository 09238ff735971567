// Templates. An instance is made by checking the template's syntax in a scope that binds its parameters. That scope
// has the horizon of the template's definition, so names mean what they meant there: see sema/scopes.h.
#pragma once

#include "sema/builtins/builtins.h"
#include "sema/declarations/type_syntax.h"

typedef enum TemplateKind { TEMPLATE_STRUCT, TEMPLATE_ALIAS, TEMPLATE_VARIABLE, TEMPLATE_FUNCTION } TemplateKind;

// A declaration after a `template <...>`, and where it was written.
typedef struct Generic {
    const SyntaxDeclaration *syntax;
    const SyntaxTemplateHead *head;
    Scope *scope; // around the parameters; it has the declaration's horizon
} Generic;

typedef struct OutsideMember {
    Generic generic;               // has the struct's head
    const struct Pattern *pattern; // the struct's arguments
    const SyntaxName *owner;       // the qualifier that has them
} OutsideMember;

// What instances are made from: the template's own definition, or a partial specialization.
typedef struct Definition {
    Generic generic;
    const struct Pattern *pattern;       // the arguments that a partial specialization is for
    const struct Pattern *meaning;       // the same read by meaning, once that has been needed
    uint32_t order;                      // the count of declarations before it
    LIST(OutsideMember) outside_members; // of a struct, defined after it
    LIST(Record *) records;              // the instances that such members apply to
} Definition;

struct Template {
    TemplateKind kind;
    Type as_argument;
    const Name *name;
    SourceLocation location;
    Scope *home;
    Generic declaration; // the one that has the default arguments
    Definition primary;  // a declaration, until there is a definition
    LIST(Definition *) specializations;
    const struct Pattern *signature; // of a function template, once it has been needed
    const struct Pattern *meaning;   // likewise, read by meaning
    bool is_specialized;             // a member template that has a definition for one instance of its struct
};

// ---- declarations.c

void declare_template(Checker *checker, const SyntaxDeclaration *syntax);
// The template that a symbol means when arguments follow it, or NULL. Inside an instance, that may be its own name.
Template *template_of(const Symbol *symbol);

// ---- instances.c

// `name` has the arguments. After a report these give the error type and NULL. A struct is only named, not defined.
QualifiedType instantiate_type(Checker *checker, Template *template, const SyntaxName *name);
Variable *instantiate_variable(Checker *checker, Template *template, const SyntaxName *name);
// Defines a struct that a template has only declared so far, if there is a definition.
void instantiate_record(Checker *checker, Record *record, SourceLocation use);
// Reports a use that precedes the explicit specialization of what it uses.
void check_not_specialized_later(Checker *checker, const Name *name, uint32_t specialization_order, SourceLocation use);

// ---- members.c

// Gives a static member the initializer that its template has outside the struct.
void instantiate_static_member(Checker *checker, Variable *member, SourceLocation use);

// ---- functions.c

// The instance that fits a call, with its signature alone. If there is none, nothing is reported, the result is NULL,
// and `Checker.substitution_failure` may say why.
Function *deduce_function(Checker *checker, Template *template, const Call *call);
// Gives an instance the body of a template that was declared before it was defined.
void define_instance(Checker *checker, Function *function);
// Positive if the left is the more specialized in its first parameters, negative if the right is, and else zero.
int compare_specialization(Checker *checker, Template *left, Template *right, uint32_t parameter_count);

// ---- substitution.c

// Brackets the checking of a template's syntax: it bounds the depth, keeps the user's surroundings out, and tells
// where errors were asked for.
typedef struct Instantiation {
    SourceLocation use;
    uint32_t error_count;
    Surroundings outer;
} Instantiation;

Instantiation begin_instantiation(Checker *checker, Scope *scope, SourceLocation use);
void end_instantiation(Checker *checker, const Instantiation *instantiation, const Name *name);
