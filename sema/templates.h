// Templates. An instance is made by checking the template's syntax again, in a scope that binds its parameters.
#pragma once

#include "sema/builtins/builtins.h"
#include "sema/scopes.h"

typedef enum TemplateKind { TEMPLATE_STRUCT, TEMPLATE_ALIAS, TEMPLATE_VARIABLE, TEMPLATE_FUNCTION } TemplateKind;

struct Template {
    TemplateKind kind;
    Type as_argument;
    const Name *name;
    SourceLocation location;
    const SyntaxDeclaration *first_declaration;
    const SyntaxTemplateHead *head;       // of the first declaration, which has the default arguments
    const SyntaxDeclaration *declaration; // the definition, once there is one
    Scope *scope;                         // around the parameters
    SyntaxDeclarationList specializations;
    SyntaxDeclarationList outside_members; // definitions of a struct's members that stand after it
    LIST(Record *) records;                // the instances that such definitions apply to
};

void declare_template(Checker *checker, const SyntaxDeclaration *syntax);
// `name` has the arguments. After a report these give the error type and NULL.
const Type *instantiate_type(Checker *checker, Template *template, const SyntaxName *name);
Variable *instantiate_variable(Checker *checker, Template *template, const SyntaxName *name);
// The instance that fits a call, with its signature alone; NULL, without a report, if there is none.
Function *deduce_function(Checker *checker, Template *template, const Call *call);
// Gives an instance the body of a template that was defined after the call.
void define_instance(Checker *checker, Function *function);
// The more a function template says about its parameters, the higher.
int specificity(const Template *template);

// Brackets the checking of a template's syntax, to bound the depth and to tell where errors were asked for.
typedef struct Instantiation {
    SourceLocation location;
    uint32_t error_count;
} Instantiation;

Instantiation begin_instantiation(Checker *checker, SourceLocation location);
void end_instantiation(Checker *checker, Instantiation instantiation, const Name *name);
