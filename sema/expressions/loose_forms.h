// The constructors and initializer lists that only glslang's dialect has.
#pragma once

#include "sema/checker.h"

// `type(arguments)` where the scalars do not add up, or where the type is a struct. NULL if that has no meaning here
// either.
Expression *construct_loosely(Checker *checker, const Type *type, const ExpressionList *arguments,
                              SourceLocation location);

// A checked initializer list that still has its braces.
typedef struct ListItem {
    Expression *value; // NULL for a nested list
    LIST(struct ListItem) items;
} ListItem;

// Appends one operand for each part of the type, or several, with zeros for what the list leaves out. False if the
// list has too many items, or leaves out a resource.
bool pad_list(Checker *checker, const ListItem *list, const Type *type, SourceLocation location,
              ExpressionList *operands);
