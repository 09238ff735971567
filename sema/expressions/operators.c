// Unary, binary, assignment and conditional operators.
#include "sema/coherence.h"
#include "sema/constants.h"
#include "sema/expressions/conversions.h"
#include "sema/expressions/expressions.h"

static bool short_circuits(const Checker *checker) {
    return checker->language.is_2021_or_later && !checker->language.dialect.eager_logic;
}

// Arithmetic on bools is done in int.
static ScalarKind promoted(ScalarKind scalar) {
    return scalar == SCALAR_BOOL ? SCALAR_INT : is_packed_scalar(scalar) ? SCALAR_UINT : scalar;
}

static Expression *new_pair(Checker *checker, ExpressionKind kind, const Type *type, Expression *left,
                            Expression *right, SourceLocation location) {
    Expression *expression = new_expression(checker, kind, type, location, 2);
    expression->operands[0] = left;
    expression->operands[1] = right;
    return expression;
}

// Unlike an implicit conversion, this takes scoped enums, which the caller has vetted.
static Expression *convert_operand(Checker *checker, Expression *operand, const Type *type) {
    return operand->type->kind == TYPE_ENUM ? convert_numeric(checker, operand, type)
                                            : convert_implicitly(checker, operand, type);
}

static Expression *build_binary(Checker *checker, Operator operation, const Type *type, Expression *left,
                                Expression *right, SourceLocation location) {
    left = convert_operand(checker, left, type);
    right = convert_operand(checker, right, type);
    if (is_error(left) || is_error(right))
        return error_expression(checker, location);
    const Type *result_type = operator_class(operation) == OPERATORS_COMPARISON ? with_scalar(type, SCALAR_BOOL) : type;
    Scalar folded;
    if (left->kind == EXPRESSION_CONSTANT && right->kind == EXPRESSION_CONSTANT &&
        fold_binary(operation, type->scalar, left->constant, right->constant, &folded))
        return constant_expression(checker, result_type, folded, location);
    if (operator_class(operation) == OPERATORS_COMPARISON && scalar_infos[type->scalar].is_literal)
        return check_binary(checker, operation, make_concrete(checker, left), make_concrete(checker, right), location);
    Expression *expression = new_pair(checker, EXPRESSION_BINARY, result_type, left, right, location);
    expression->operation = operation;
    return expression;
}

static Expression *check_logical(Checker *checker, Operator operation, const Type *shape, Expression *left,
                                 Expression *right, SourceLocation location) {
    if (!short_circuits(checker))
        return build_binary(checker, operation, with_scalar(shape, SCALAR_BOOL), left, right, location);
    if (left->type->leaf_count > 1 || right->type->leaf_count > 1)
        return fail_expression(checker, location, "operands of '%s' must be scalars; for '%s' use '%s'",
                               operator_spelling(operation), describe(checker, shape),
                               operation == OPERATOR_LOGICAL_AND ? "and" : "or");
    Expression *logical = build_binary(checker, operation, scalar_type(SCALAR_BOOL), left, right, location);
    if (logical->kind == EXPRESSION_BINARY)
        logical->kind = EXPRESSION_LOGICAL;
    return logical;
}

// `a & b` on bools is an int, but needs no integer arithmetic.
static Expression *check_bitwise_bools(Checker *checker, Operator operation, const Type *type, Expression *left,
                                       Expression *right, SourceLocation location) {
    Operator logical = operation == OPERATOR_BIT_AND  ? OPERATOR_LOGICAL_AND
                       : operation == OPERATOR_BIT_OR ? OPERATOR_LOGICAL_OR
                                                      : OPERATOR_NOT_EQUAL;
    Expression *result = build_binary(checker, logical, type, left, right, location);
    return is_error(result) ? result : convert_numeric(checker, result, with_scalar(type, SCALAR_INT));
}

static bool takes_operands(Operator operation, const Type *left, const Type *right) {
    if (!is_numeric(left) || !is_numeric(right))
        return false;
    if (is_scoped_enum(left) || is_scoped_enum(right))
        return left == right && operator_class(operation) == OPERATORS_COMPARISON;
    bool needs_integers =
        operator_class(operation) == OPERATORS_SHIFT || operator_class(operation) == OPERATORS_BITWISE;
    return !needs_integers || (!is_float_scalar(left->scalar) && !is_float_scalar(right->scalar));
}

static Expression *check_numeric_binary(Checker *checker, Operator operation, Expression *left, Expression *right,
                                        SourceLocation location) {
    const Type *shape =
        takes_operands(operation, left->type, right->type) ? common_shape(left->type, right->type) : NULL;
    if (shape == NULL)
        return fail_expression(checker, location, "invalid operands to '%s': '%s' and '%s'",
                               operator_spelling(operation), describe(checker, left->type),
                               describe(checker, right->type));
    if (checker->language.dialect.warns_of_matrix_products && operation == OPERATOR_MULTIPLY &&
        left->type->kind == TYPE_MATRIX && right->type->kind == TYPE_MATRIX)
        report_warning(
            checker->context, "matrix-product", location,
            "'*' multiplies matrices element by element, where glslang computed their product; for that, use 'mul'");
    OperatorClass class = operator_class(operation);
    if (class == OPERATORS_LOGICAL)
        return check_logical(checker, operation, shape, left, right, location);
    ScalarKind scalar =
        class == OPERATORS_SHIFT ? left->type->scalar : common_scalar(left->type->scalar, right->type->scalar);
    if (scalar == SCALAR_BOOL && class == OPERATORS_BITWISE)
        return check_bitwise_bools(checker, operation, shape, left, right, location);
    if (operation != OPERATOR_EQUAL && operation != OPERATOR_NOT_EQUAL)
        scalar = promoted(scalar);
    return build_binary(checker, operation, with_scalar(shape, scalar), left, right, location);
}

static bool compares_aggregates(const Checker *checker, Operator operation, const Type *left, const Type *right) {
    return checker->language.dialect.aggregate_equality &&
           (operation == OPERATOR_EQUAL || operation == OPERATOR_NOT_EQUAL) && left == right && !left->holds_objects &&
           (left->kind == TYPE_STRUCT || left->kind == TYPE_ARRAY);
}

Expression *check_binary(Checker *checker, Operator operation, Expression *left, Expression *right,
                         SourceLocation location) {
    if (!is_numeric(left->type) || !is_numeric(right->type) || left->type->kind == TYPE_ENUM) {
        Expression *call = call_operator(checker, operator_spelling(operation), left, right, location);
        if (call != NULL)
            return call;
    }
    if (compares_aggregates(checker, operation, left->type, right->type)) {
        Expression *comparison = new_pair(checker, EXPRESSION_BINARY, scalar_type(SCALAR_BOOL), left, right, location);
        comparison->operation = operation;
        return comparison;
    }
    if (operation != OPERATOR_COMMA)
        return check_numeric_binary(checker, operation, left, right, location);
    return new_pair(checker, EXPRESSION_COMMA, right->type, make_concrete(checker, left), right, location);
}

// As in C++, the result is the target again, and can be written to.
static Expression *new_write(Checker *checker, ExpressionKind kind, Expression *target, Expression *value,
                             SourceLocation location) {
    Expression *write = new_pair(checker, kind, target->type, target, value, location);
    write->is_writable = true;
    return write;
}

static Expression *check_update(Checker *checker, Operator operation, Expression *target, Expression *value,
                                SourceLocation location) {
    const Type *type = target->type;
    Expression *current = new_expression(checker, EXPRESSION_CURRENT, type, target->location, 0);
    Expression *updated = check_numeric_binary(checker, operation, current, value, location);
    if (is_error(updated) || !require_writable(checker, target))
        return error_expression(checker, location);
    if (updated->type->leaf_count < type->leaf_count)
        return fail_expression(checker, value->location, "cannot convert from '%s' to '%s'",
                               describe(checker, value->type), describe(checker, type));
    updated =
        type->kind == TYPE_ENUM ? convert_numeric(checker, updated, type) : convert_implicitly(checker, updated, type);
    return new_write(checker, EXPRESSION_UPDATE, target, updated, location);
}

Expression *check_assignment(Checker *checker, Operator operation, Expression *target, Expression *value,
                             SourceLocation location) {
    if (operation != OPERATOR_NONE)
        return check_update(checker, operation, target, value, location);
    if (!require_writable(checker, target))
        return error_expression(checker, location);
    check_assigned_coherence(checker, value, target);
    value = convert_implicitly(checker, value, target->type);
    return is_error(value) ? value : new_write(checker, EXPRESSION_ASSIGN, target, value, location);
}

static Expression *check_step(Checker *checker, Operator operation, Expression *target, SourceLocation location) {
    bool increments = operation == OPERATOR_PRE_INCREMENT || operation == OPERATOR_POST_INCREMENT;
    Expression *one = constant_expression(checker, scalar_type(SCALAR_LITERAL_INT), (Scalar){.integer = 1}, location);
    Expression *update = check_update(checker, increments ? OPERATOR_ADD : OPERATOR_SUBTRACT, target, one, location);
    update->operation = operation;
    update->is_writable &= operator_class(operation) == OPERATORS_PREFIX_STEP;
    return update;
}

Expression *check_unary(Checker *checker, Operator operation, Expression *operand, SourceLocation location) {
    const Type *type = operand->type;
    Expression *call =
        is_numeric(type) ? NULL : call_operator(checker, operator_spelling(operation), operand, NULL, location);
    if (call != NULL)
        return call;
    bool steps =
        operator_class(operation) == OPERATORS_PREFIX_STEP || operator_class(operation) == OPERATORS_POSTFIX_STEP;
    if (!is_numeric(type) || is_scoped_enum(type) || (operation == OPERATOR_BIT_NOT && is_float_scalar(type->scalar)) ||
        (steps && (type->scalar == SCALAR_BOOL || type->kind == TYPE_ENUM)))
        return fail_expression(checker, location, "invalid operand to '%s': '%s'", operator_spelling(operation),
                               describe(checker, type));
    if (steps)
        return check_step(checker, operation, operand, location);
    type = with_scalar(type, operation == OPERATOR_LOGICAL_NOT ? SCALAR_BOOL : promoted(type->scalar));
    operand = convert_numeric(checker, operand, type);
    if (operation == OPERATOR_PLUS)
        return operand;
    Scalar folded;
    if (operand->kind == EXPRESSION_CONSTANT && fold_unary(operation, type->scalar, operand->constant, &folded))
        return constant_expression(checker, type, folded, location);
    Expression *expression = new_expression(checker, EXPRESSION_UNARY, type, location, 1);
    expression->operation = operation;
    expression->operands[0] = operand;
    return expression;
}

static const Type *common_arm_type(Checker *checker, const Type *then, const Type *otherwise) {
    if (then == otherwise)
        return then;
    if (is_numeric(then) && is_numeric(otherwise)) {
        const Type *shape = common_shape(then, otherwise);
        return shape == NULL ? NULL : with_scalar(shape, common_scalar(then->scalar, otherwise->scalar));
    }
    if (conversion_cost(checker, otherwise, then) != COST_IMPOSSIBLE)
        return then;
    return conversion_cost(checker, then, otherwise) != COST_IMPOSSIBLE ? otherwise : NULL;
}

Expression *check_conditional(Checker *checker, Expression *condition, Expression *then, Expression *otherwise,
                              SourceLocation location) {
    const Type *type = common_arm_type(checker, then->type, otherwise->type);
    if (type == NULL)
        return fail_expression(checker, location, "the arms of '?:' have incompatible types '%s' and '%s'",
                               describe(checker, then->type), describe(checker, otherwise->type));
    const Type *condition_type = scalar_type(SCALAR_BOOL);
    // Only under 202x, DXC lets a vector's first lane choose between two scalars, and does not warn.
    if (checker->language.is_202x && short_circuits(checker) && condition->type->kind == TYPE_VECTOR &&
        is_numeric(type) && type->leaf_count == 1)
        condition = convert_numeric(checker, condition, condition_type);
    if (is_numeric(condition->type) && condition->type->leaf_count > 1) {
        if (short_circuits(checker))
            return fail_expression(checker, condition->location,
                                   "the condition of '?:' must be a scalar; for '%s' use 'select'",
                                   describe(checker, condition->type));
        const Type *shape = is_numeric(type) ? common_shape(type, condition->type) : NULL;
        if (shape == NULL)
            return fail_expression(checker, location, "the condition '%s' does not fit the arms '%s'",
                                   describe(checker, condition->type), describe(checker, type));
        type = shape;
        condition_type = with_scalar(shape, SCALAR_BOOL);
    }
    condition = convert_implicitly(checker, condition, condition_type);
    then = convert_implicitly(checker, then, type);
    otherwise = convert_implicitly(checker, otherwise, type);
    if (is_error(condition) || is_error(then) || is_error(otherwise))
        return error_expression(checker, location);
    if (condition->kind == EXPRESSION_CONSTANT && then->kind == EXPRESSION_CONSTANT &&
        otherwise->kind == EXPRESSION_CONSTANT)
        return condition->constant.integer ? then : otherwise;
    bool branches = short_circuits(checker) || type->kind == TYPE_VOID;
    Expression *choice =
        new_expression(checker, branches ? EXPRESSION_CONDITIONAL : EXPRESSION_SELECT, type, location, 3);
    choice->operands[0] = condition;
    choice->operands[1] = then;
    choice->operands[2] = otherwise;
    return choice;
}
