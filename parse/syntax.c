// How operators and object types are spelled.
#include "parse/syntax.h"

static const char *const operators[OPERATOR_COUNT] = {
    [OPERATOR_NONE] = "",
    [OPERATOR_ADD] = "+",
    [OPERATOR_SUBTRACT] = "-",
    [OPERATOR_MULTIPLY] = "*",
    [OPERATOR_DIVIDE] = "/",
    [OPERATOR_REMAINDER] = "%",
    [OPERATOR_SHIFT_LEFT] = "<<",
    [OPERATOR_SHIFT_RIGHT] = ">>",
    [OPERATOR_BIT_AND] = "&",
    [OPERATOR_BIT_OR] = "|",
    [OPERATOR_BIT_XOR] = "^",
    [OPERATOR_LESS] = "<",
    [OPERATOR_GREATER] = ">",
    [OPERATOR_LESS_EQUAL] = "<=",
    [OPERATOR_GREATER_EQUAL] = ">=",
    [OPERATOR_EQUAL] = "==",
    [OPERATOR_NOT_EQUAL] = "!=",
    [OPERATOR_LOGICAL_AND] = "&&",
    [OPERATOR_LOGICAL_OR] = "||",
    [OPERATOR_COMMA] = ",",
    [OPERATOR_PLUS] = "+",
    [OPERATOR_NEGATE] = "-",
    [OPERATOR_LOGICAL_NOT] = "!",
    [OPERATOR_BIT_NOT] = "~",
    [OPERATOR_PRE_INCREMENT] = "++",
    [OPERATOR_PRE_DECREMENT] = "--",
    [OPERATOR_POST_INCREMENT] = "++",
    [OPERATOR_POST_DECREMENT] = "--",
};

static const char *const objects[OBJECT_KIND_COUNT] = {
#define OBJECT(enumerator, spelling) spelling,
#include "parse/objects.def"
#undef OBJECT
};

const char *operator_spelling(Operator operation) {
    return operators[operation];
}

const char *object_spelling(ObjectKind object) {
    return objects[object];
}
