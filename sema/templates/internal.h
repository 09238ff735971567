// What the parts of sema/templates call in each other.
#pragma once

#include "sema/templates/patterns.h"

// A template with one list of arguments.
typedef struct Instance {
    const Template *template;
    TemplateArguments arguments;
    struct Instance *completed;    // the one whose list has the default arguments too, once that is known
    uint32_t specialization_order; // of a variable
    bool is_started;
    union {
        QualifiedType type;
        Variable *variable;
        Function *function;
    };
} Instance;

static inline bool has_default_argument(const SyntaxTemplateParameter *parameter) {
    return parameter->default_argument.type != NULL || parameter->default_argument.value != NULL;
}

// ---- substitution.c

// Like an instantiation, but what goes wrong is the fault of whatever asked for it. Returns whether nothing did.
Instantiation begin_substitution(Checker *checker, Scope *scope, SourceLocation use);
bool end_substitution(Checker *checker, const Instantiation *substitution, const Name *name);

// A substitution whose failure only rules a candidate out, so that what it reports is taken back.
typedef struct Trial {
    Instantiation substitution;
    Diagnostics before;
} Trial;

Trial begin_trial(Checker *checker, Scope *scope, SourceLocation use);
bool end_trial(Checker *checker, const Trial *trial);

// ---- arguments.c

Instance *find_instance(Checker *checker, const Template *template, TemplateArguments arguments);
// Decides whether a struct's own name means the instance or the template.
void settle_own_name(const SyntaxTemplateParameter *parameter, TemplateArgument *argument);
// Opens a scope in which the parameters have their values, or else their defaults, and makes it the current one.
// Gives all the values. False after a report.
bool bind_deduction(const Deduction *deduction, SourceLocation use, TemplateArguments *arguments);
bool bind_arguments(Checker *checker, const Generic *generic, const TemplateArguments *arguments, SourceLocation use);
// The instance that a name's arguments come to. NULL after a report.
Instance *named_instance(Checker *checker, const Template *template, const SyntaxName *name);

// ---- declarations.c

// NULL unless the declaration is that of a struct or an enum.
const SyntaxDeclaration *struct_of(const SyntaxDeclaration *declaration);
const SyntaxName *declared_name(const SyntaxDeclaration *declaration);
// The declaration as it stands at this point, with its names looked up from `home`.
Generic generic_here(Checker *checker, const SyntaxDeclaration *syntax, const SyntaxTemplateHead *head, Scope *home);
Template *new_template(Checker *checker, TemplateKind kind, Scope *home, const Generic *generic);
// NULL after a report.
Template *find_template(Checker *checker, const SyntaxName *name);
// A struct, an alias or a variable of `home`. Its parameters come to lie in `scope`, which is `home` or lies in it.
void declare_named_template(Checker *checker, Scope *home, Scope *scope, const SyntaxDeclaration *syntax);

// ---- instances.c

// `template <> struct Box<int> {...}` and the like, for structs and variables.
void specialize_explicitly(Checker *checker, Template *template, const SyntaxDeclaration *syntax);
// Likewise for a struct that is an instance or a member of one. `syntax` is the struct's own.
void specialize_struct(Checker *checker, Record *record, const SyntaxDeclaration *syntax);

// ---- members.c

// Returns false if the declaration is none: no qualifier of its name has arguments that a head's parameters stand in.
bool declare_outside_member(Checker *checker, const SyntaxDeclaration *syntax);
void apply_outside_members(Checker *checker, Definition *definition, Record *record);

// ---- functions.c

// Its parameters come to lie in `scope`, which is `home` or lies in it.
void declare_function_template(Checker *checker, Scope *home, Scope *scope, const SyntaxDeclaration *syntax);
// Gives one instance of a function template, or a method of a struct's instance, a definition of its own.
void specialize_function(Checker *checker, Scope *home, const SyntaxDeclaration *syntax);
