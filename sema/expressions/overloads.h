// Chooses among the functions of one name.
#pragma once

#include "sema/builtins/builtins.h"
#include "sema/scopes.h"

typedef struct Choice {
    Function *function; // NULL if none is viable
    Function *rival;    // an equally good one, which makes the call ambiguous
    uint64_t cost;
} Choice;

// `object` is what a method would be called on, or NULL. Reports nothing.
Choice choose_overload(Checker *checker, const Overloads *overloads, const Call *call, const Expression *object);
// Reports why no function was chosen, with a note for each candidate.
void report_failed_choice(Checker *checker, const Overloads *overloads, const Call *call, const Choice *choice);
