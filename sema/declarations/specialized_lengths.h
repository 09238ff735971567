// Lengths of arrays that are computed from specialization constants.
#pragma once

#include "sema/checker.h"

// NULL, without a report, if SPIR-V cannot compute the expression when a pipeline is created.
const SpecializedLength *specialized_length(Checker *checker, const Expression *expression);
