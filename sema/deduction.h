// Deduces a template's arguments by matching the syntax of types against types.
#pragma once

#include "sema/scopes.h"

typedef struct Deduction {
    Checker *checker;
    const SyntaxTemplateHead *head;
    Scope *scope; // around the template
    TemplateArgument *arguments;
    bool *is_known;
    uint32_t explicit_count; // these were given, and a mismatch with them is left to conversions
} Deduction;

Deduction begin_deduction(Checker *checker, const SyntaxTemplateHead *head, Scope *scope);
// Both return false on a conflict. What mentions no parameter matches anything: the caller compares afterwards.
bool deduce_from_parameter(Deduction *deduction, const SyntaxDeclaration *parameter, const Type *type);
bool deduce_from_arguments(Deduction *deduction, const SyntaxTemplateArguments *patterns,
                           const TemplateArguments *arguments);

// How much a pattern demands: a bare parameter nothing, and anything else one for each of its parts.
int pattern_weight(const SyntaxTemplateHead *head, const SyntaxTemplateArgument *pattern);
// Whether two function templates are declarations of the same one.
bool same_function_template(const SyntaxDeclaration *left, const SyntaxDeclaration *right);
