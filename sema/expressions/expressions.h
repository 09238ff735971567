// Checks expressions. Every function here gives an error expression, never NULL, for what it has reported.
#pragma once

#include "sema/declarations/type_syntax.h"

Expression *check_expression(Checker *checker, const SyntaxExpression *syntax);
QualifiedType resolve_decltype(Checker *checker, const SyntaxType *syntax);

Expression *variable_expression(Checker *checker, Variable *variable, SourceLocation location);
Expression *this_expression(Checker *checker, SourceLocation location);
// The object has the very type that declares the field.
Expression *field_expression(Checker *checker, Expression *object, Variable *field, SourceLocation location);
// The value that a name was found to mean. A field is taken from `object`, or from `this` if that is NULL.
Expression *symbol_expression(Checker *checker, const SyntaxName *name, const Symbol *symbol, Expression *object);
// Likewise, but it may be a built-in one. Reports a name that means none.
Expression *name_expression(Checker *checker, const SyntaxName *name, const Lookup *lookup);
// The contents of a ConstantBuffer<T>; any other expression as it is.
Expression *without_buffer(Checker *checker, Expression *value);
// What `object.name` finds in a struct.
Lookup look_up_in_object(Checker *checker, const Expression *object, const SyntaxName *name);
// Whether the target could be written. Reports it if not.
bool check_writable(Checker *checker, const Expression *target);

// sema/expressions/members.c
Expression *check_member(Checker *checker, Expression *object, const SyntaxName *name);
bool repeats_lane(Swizzle swizzle);
Expression *check_index(Checker *checker, Expression *object, Expression *index, SourceLocation location);

// sema/expressions/operators.c
Expression *check_unary(Checker *checker, Operator operation, Expression *operand, SourceLocation location);
Expression *check_binary(Checker *checker, Operator operation, Expression *left, Expression *right,
                         SourceLocation location);
Expression *check_assignment(Checker *checker, Operator operation, Expression *target, Expression *value,
                             SourceLocation location);
Expression *check_conditional(Checker *checker, Expression *condition, Expression *then, Expression *otherwise,
                              SourceLocation location);

// sema/expressions/initializers.c
// The result's type differs from `type` only where that is an array of open length.
Expression *check_initializer(Checker *checker, const SyntaxExpression *syntax, const Type *type);
// `type(arguments)`
Expression *check_construction(Checker *checker, const Type *type, const SyntaxExpression *syntax);

// sema/expressions/calls.c
Expression *check_call(Checker *checker, const SyntaxExpression *syntax);
// False if any is an error.
bool check_arguments(Checker *checker, const SyntaxExpressionList *syntax, ExpressionList *arguments);
// `object.operatorX(operand)`, with `operand` NULL for a unary one. NULL if no such operator is declared.
Expression *call_operator(Checker *checker, const char *spelling, Expression *object, Expression *operand,
                          SourceLocation location);
