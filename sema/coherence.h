// Which resources are globallycoherent. A local, a parameter, a field or a result may say so of what it holds, but in
// SPIR-V only the resource's own variable can. So the modifier spreads back to all that is copied there.
#pragma once

#include "sema/checker.h"

// For each copy to a variable, a parameter or a result. Warns if it loses the modifier.
void check_coherence(Checker *checker, const Expression *value, Variable *target);
void check_assigned_coherence(Checker *checker, const Expression *value, const Expression *target);
// For an initializer list, or a constructor of a struct.
void note_constructed_resources(Checker *checker, const Expression *construction);
// The parameter of a definition gets what was passed to that of its prototype.
void note_same_resource(Checker *checker, Variable *declared, Variable *defined);
// Once all code is checked.
void spread_coherence(Checker *checker);
