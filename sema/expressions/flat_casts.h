// Casts that take one aggregate apart and build another from its scalars.
#pragma once

#include "sema/checker.h"

// The cast is known to be possible, and one of the two types is a struct or an array.
Expression *cast_flatly(Checker *checker, Expression *value, const Type *type);
