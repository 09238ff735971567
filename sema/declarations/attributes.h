// Checks attributes against the table in attributes.def.
#pragma once

#include "sema/checker.h"

// What an attribute stands before.
typedef enum Subject {
    ON_FUNCTION = 1 << 0,
    ON_PARAMETER = 1 << 1,
    ON_FIELD = 1 << 2,
    ON_GLOBAL = 1 << 3, // also a static member, or a member of a cbuffer
    ON_LOCAL = 1 << 4,
    ON_BUFFER = 1 << 5,
    ON_TYPE = 1 << 6, // a struct, an enum or a typedef
    ON_LOOP = 1 << 7,
    ON_IF = 1 << 8,
    ON_SWITCH = 1 << 9,
    ON_OTHER = 1 << 10,
} Subject;

// Reports those that are unknown, out of place or dropped, once for all instances of a template.
void review_attributes(Checker *checker, const SyntaxAttributes *syntax, Subject subject);
// Reviews them too. The result has those that take effect, with their arguments checked.
Attributes check_attributes(Checker *checker, const SyntaxAttributes *syntax, Subject subject);
void check_attributes_of_variable(Checker *checker, const Variable *variable);
// In a library, warns of an entry point's attributes on a function that is none.
void check_attributes_of_definition(Checker *checker, const Function *function);
