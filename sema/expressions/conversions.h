// What the checker's parts share of conversions, beyond sema/checker.h.
#pragma once

#include "sema/checker.h"

// Between two numeric types, without checks or warnings. Folds constants and gives literals their type.
Expression *convert_numeric(Checker *checker, Expression *value, const Type *type);
// To a scalar bool.
Expression *convert_condition(Checker *checker, Expression *value);
bool derives_from(const Type *type, const Record *base);
// The part of a struct that is its base class `base`, or the struct itself.
Expression *base_part(Checker *checker, Expression *object, const Record *base);
// Whether the operands' leaves, in order, can become those of the type. Objects must match; numbers convert.
bool leaves_match(Expression *const *operands, uint32_t count, const Type *type);
