// Compile-time arithmetic: what literals, array sizes, template arguments, case labels and attributes need.
#pragma once

#include "sema/tree.h"

// Wraps or rounds as the kind demands. Literals have 64 bits.
Scalar convert_scalar(Scalar value, ScalarKind from, ScalarKind to);
// Both return false where there is no defined result, as for an integer division by zero.
bool fold_unary(Operator operation, ScalarKind kind, Scalar operand, Scalar *result);
bool fold_binary(Operator operation, ScalarKind kind, Scalar left, Scalar right, Scalar *result);

// sema/evaluation.c
// The scalar of `from` that an EXPRESSION_CONVERT takes for this scalar of `to`.
uint32_t converted_leaf(const Type *from, const Type *to, uint32_t leaf);

// One of an expression's scalars, counted as in an initializer list. False if it is not constant.
bool evaluate_leaf(const Expression *expression, uint32_t leaf, Scalar *result);
// A scalar expression's value, converted to an integer.
bool evaluate_integer(const Expression *expression, int64_t *result);
