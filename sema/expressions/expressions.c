// Expression nodes, literals and names, and the walk over an expression's syntax.
#include "sema/expressions/expressions.h"

#include <stdarg.h>

#include "base/limits.h"
#include "sema/builtins/builtins.h"
#include "sema/constants.h"
#include "sema/declarations/type_syntax.h"
#include "sema/expressions/conversions.h"
#include "sema/templates/templates.h"

Expression *new_expression(Checker *checker, ExpressionKind kind, const Type *type, SourceLocation location,
                           uint32_t operand_count) {
    count_creation(checker, STEPS_OF_NODE, location);
    Expression *expression = arena_allocate(checker->arena, sizeof(Expression) + operand_count * sizeof(Expression *));
    expression->kind = kind;
    expression->type = type;
    expression->location = location;
    expression->operand_count = operand_count;
    return expression;
}

Expression *error_expression(Checker *checker, SourceLocation location) {
    return new_expression(checker, EXPRESSION_ERROR, &error_type, location, 0);
}

Expression *fail_expression(Checker *checker, SourceLocation location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(checker->arena, format, arguments);
    va_end(arguments);
    report_error(checker->context, location, "%s", message);
    return error_expression(checker, location);
}

Expression *constant_expression(Checker *checker, const Type *type, Scalar value, SourceLocation location) {
    Expression *constant = new_expression(checker, EXPRESSION_CONSTANT, type, location, 0);
    constant->constant = value;
    return constant;
}

// ---- Writing

static bool is_writable_variable(const Variable *variable) {
    if (variable->modifiers & MODIFIER_CONST)
        return false;
    return variable->storage != STORAGE_EXTERNAL || is_foreign_variable(variable);
}

bool check_writable(Checker *checker, const Expression *target) {
    if (target->is_writable || is_error(target))
        return target->is_writable;
    const Variable *root = root_variable(target);
    if (target->kind == EXPRESSION_SWIZZLE && target->operands[0]->is_writable)
        report_error(checker->context, target->location, "cannot write to a swizzle that repeats a component");
    else if (root == NULL || root->name == NULL)
        report_error(checker->context, target->location, "expression is read-only and cannot be written to");
    else if (root->storage == STORAGE_EXTERNAL)
        report_error(checker->context, target->location,
                     "cannot write to '%s': a global that is not 'static' is set by the application", root->name->text);
    else
        report_error(checker->context, target->location, "cannot write to '%s', which is const here", root->name->text);
    return false;
}

bool require_writable(Checker *checker, Expression *target) {
    if (!check_writable(checker, target))
        return false;
    while (is_part(target) || target->kind == EXPRESSION_CONVERT)
        target = target->operands[0];
    Variable *root = target->kind == EXPRESSION_VARIABLE ? target->variable : NULL;
    if (root != NULL)
        root->is_assigned = true;
    if (root == NULL || (root->storage != STORAGE_LOCAL && root->storage != STORAGE_PARAMETER))
        checker->effects |= EFFECT_WRITES_STATE;
    return true;
}

void require_address(Expression *target) {
    Variable *root = root_variable(target);
    if (root != NULL && root->storage == STORAGE_PARAMETER)
        root->needs_address = root->is_assigned = true;
    else if (root != NULL && (root->storage == STORAGE_LOCAL || root->storage == STORAGE_STATIC))
        root->is_assigned = true;
}

// ---- Names

static bool can_change(const Variable *variable) {
    switch (variable->storage) {
    case STORAGE_STATIC: return !is_named_constant(variable); // a constant member may yet get its initializer
    case STORAGE_GROUPSHARED: return true;
    case STORAGE_EXTERNAL: return is_foreign_variable(variable);
    default: return false;
    }
}

Expression *variable_expression(Checker *checker, Variable *variable, SourceLocation location) {
    variable->is_used = true;
    const Expression *value = variable->initializer;
    // What is never run keeps its variable, for decltype. It can be evaluated all the same.
    if (is_named_constant(variable) && !checker->is_unevaluated &&
        (value->kind == EXPRESSION_CONSTANT || value->kind == EXPRESSION_STRING)) {
        Expression *copy = arena_copy(checker->arena, value, sizeof *value);
        copy->location = location;
        return copy;
    }
    if (can_change(variable))
        checker->effects |= EFFECT_READS_STATE;
    else if (variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_PARAMETER)
        checker->effects |= EFFECT_READS_LOCALS;
    Expression *expression = new_expression(checker, EXPRESSION_VARIABLE, variable->type, location, 0);
    expression->variable = variable;
    expression->is_writable = is_writable_variable(variable);
    return expression;
}

Expression *this_expression(Checker *checker, SourceLocation location) {
    if (checker->function == NULL || checker->function->self == NULL)
        return fail_expression(checker, location, "there is no object here: this is not a non-static method");
    checker->dependence |= checker->scope->is_instance ? DEPENDS_IN_TYPE : 0;
    return variable_expression(checker, checker->function->self, location);
}

// Where nothing is run, a field may be named without an object.
static Expression *implied_object(Checker *checker, const Record *record, SourceLocation location) {
    Variable *self = checker->function != NULL ? checker->function->self : NULL;
    if (self != NULL && derives_from(self->type, record))
        return variable_expression(checker, self, location);
    if (!checker->is_unevaluated)
        return this_expression(checker, location);
    Expression *object = new_expression(checker, EXPRESSION_CURRENT, record->type, location, 0);
    object->is_writable = true;
    return object;
}

static Expression *named_field(Checker *checker, const SyntaxName *name, const Symbol *symbol, Expression *object) {
    object = object != NULL ? object : implied_object(checker, symbol->owner->record, name->location);
    if (is_error(object))
        return object;
    if (!derives_from(object->type, symbol->owner->record))
        return fail_expression(checker, name->location, "'%s' is not a member of '%s'", name->name->text,
                               describe(checker, object->type));
    return field_expression(checker, base_part(checker, object, symbol->owner->record), symbol->variable,
                            name->location);
}

// A local struct's methods see the enclosing function's locals by name, but cannot reach them.
static bool belongs_to_other_function(const Checker *checker, const Variable *variable) {
    if (variable->storage != STORAGE_LOCAL && variable->storage != STORAGE_PARAMETER)
        return false;
    return checker->function != NULL && variable->order < checker->first_local &&
           !(is_named_constant(variable) && variable->initializer->kind == EXPRESSION_CONSTANT);
}

Expression *symbol_expression(Checker *checker, const SyntaxName *name, const Symbol *symbol, Expression *object) {
    if (symbol->kind == SYMBOL_CONSTANT)
        return constant_expression(checker, symbol->type, symbol->constant, name->location);
    if (symbol->kind == SYMBOL_TEMPLATE && !symbol_is_type(symbol)) {
        Variable *instance = instantiate_variable(checker, symbol->template, name);
        return instance != NULL ? variable_expression(checker, instance, name->location)
                                : error_expression(checker, name->location);
    }
    if (symbol->kind != SYMBOL_VARIABLE)
        return fail_expression(checker, name->location, "'%s' is %s, not a value", name->name->text,
                               symbol->kind == SYMBOL_FUNCTIONS   ? "a function"
                               : symbol->kind == SYMBOL_NAMESPACE ? "a namespace"
                                                                  : "a type");
    if (symbol->variable->storage == STORAGE_FIELD)
        return named_field(checker, name, symbol, object);
    if (belongs_to_other_function(checker, symbol->variable))
        return fail_expression(checker, name->location, "'%s' is local to the enclosing function", name->name->text);
    if (symbol->variable->postponed != NULL)
        instantiate_static_member(checker, symbol->variable, name->location);
    return variable_expression(checker, symbol->variable, name->location);
}

Expression *name_expression(Checker *checker, const SyntaxName *name, const Lookup *lookup) {
    if (lookup->symbol != NULL)
        return symbol_expression(checker, name, lookup->symbol, NULL);
    Expression *builtin =
        lookup->may_be_builtin ? find_builtin_value(checker, name->name, lookup->is_vulkan, name->location) : NULL;
    if (builtin != NULL)
        return builtin;
    report_undeclared(checker, name, lookup, "identifier");
    return error_expression(checker, name->location);
}

static Expression *check_name(Checker *checker, const SyntaxName *name) {
    Lookup lookup = look_up_name(checker, name, WANT_ANYTHING);
    return name_expression(checker, name, &lookup);
}

// ---- Literals and sizeof

static Expression *check_literal(Checker *checker, const SyntaxExpression *syntax) {
    ScalarKind kind = effective_scalar(checker, syntax->literal.scalar);
    Scalar value = {.integer = (int64_t)syntax->literal.integer};
    if (is_float_scalar(kind))
        value = convert_scalar((Scalar){.real = syntax->literal.real}, SCALAR_LITERAL_FLOAT, kind);
    Expression *literal = constant_expression(checker, scalar_type(kind), value, syntax->location);
    // From HLSL 202x on, a literal has a type at once, as in C.
    return checker->language.is_202x ? make_concrete(checker, literal) : literal;
}

static const Expression *check_unevaluated(Checker *checker, const SyntaxExpression *syntax);

static Expression *check_sizeof(Checker *checker, const SyntaxExpression *syntax) {
    uint8_t outer = watch_dependence(checker);
    const Type *type =
        syntax->left != NULL ? type_named_by(checker, syntax->left) : resolve_type(checker, syntax->type).type;
    type = require_complete(checker, type != NULL ? type : check_unevaluated(checker, syntax->left)->type,
                            syntax->location);
    end_dependence(checker, outer, DEPENDS_IN_VALUE);
    if (type->kind == TYPE_ERROR)
        return error_expression(checker, syntax->location);
    bool is_resource = without_arrays(type)->kind == TYPE_OBJECT && !is_object(type, OBJECT_BUFFER_POINTER);
    if (is_resource || type->kind == TYPE_STRING || is_open_array(type))
        return fail_expression(checker, syntax->location, "'%s' has no size", describe(checker, type));
    if (type->holds_specialized)
        return fail_expression(checker, syntax->location, "the size of '%s' depends on specialization constants",
                               describe(checker, type));
    Scalar size = {.integer = (uint32_t)packed_extent(type).size};
    return constant_expression(checker, scalar_type(SCALAR_UINT), size, syntax->location);
}

// ---- The walk

static Expression *check_cast(Checker *checker, const SyntaxExpression *syntax) {
    const Type *type = resolve_type(checker, syntax->type).type;
    if (syntax->left->kind == SYNTAX_LIST)
        return check_initializer(checker, syntax->left, type);
    uint8_t outer = watch_dependence(checker);
    Expression *operand = check_expression(checker, syntax->left);
    end_dependence(checker, outer, DEPENDS_IN_VALUE);
    if (type->kind != TYPE_VOID)
        type = require_complete(checker, type, syntax->location);
    return convert_explicitly(checker, operand, type, syntax->location);
}

static Expression *check_two_operands(Checker *checker, const SyntaxExpression *syntax) {
    Expression *left = check_expression(checker, syntax->left);
    Expression *right = syntax->kind == SYNTAX_ASSIGN && syntax->right->kind == SYNTAX_LIST
                            ? check_initializer(checker, syntax->right, left->type)
                            : check_expression(checker, syntax->right);
    if (is_error(left) || is_error(right))
        return error_expression(checker, syntax->location);
    if (syntax->kind == SYNTAX_INDEX)
        return check_index(checker, left, right, syntax->location);
    if (syntax->kind == SYNTAX_ASSIGN)
        return check_assignment(checker, syntax->operation, left, right, syntax->location);
    return check_binary(checker, syntax->operation, left, right, syntax->location);
}

static Expression *check_one_operand(Checker *checker, const SyntaxExpression *syntax) {
    Expression *operand = check_expression(checker, syntax->left);
    if (is_error(operand))
        return operand;
    return syntax->kind == SYNTAX_MEMBER ? check_member(checker, operand, syntax->name)
                                         : check_unary(checker, syntax->operation, operand, syntax->location);
}

static Expression *check_three_operands(Checker *checker, const SyntaxExpression *syntax) {
    Expression *condition = check_expression(checker, syntax->condition);
    Expression *then = check_expression(checker, syntax->left);
    Expression *otherwise = check_expression(checker, syntax->right);
    if (is_error(condition) || is_error(then) || is_error(otherwise))
        return error_expression(checker, syntax->location);
    return check_conditional(checker, condition, then, otherwise, syntax->location);
}

static Expression *check_by_kind(Checker *checker, const SyntaxExpression *syntax) {
    switch (syntax->kind) {
    case SYNTAX_LITERAL: return check_literal(checker, syntax);
    case SYNTAX_NAME: return check_name(checker, syntax->name);
    case SYNTAX_THIS: return this_expression(checker, syntax->location);
    case SYNTAX_UNARY:
    case SYNTAX_MEMBER: return check_one_operand(checker, syntax);
    case SYNTAX_BINARY:
    case SYNTAX_ASSIGN:
    case SYNTAX_INDEX: return check_two_operands(checker, syntax);
    case SYNTAX_CONDITIONAL: return check_three_operands(checker, syntax);
    case SYNTAX_CALL: return check_call(checker, syntax);
    case SYNTAX_CONSTRUCT: return check_construction(checker, resolve_type(checker, syntax->type).type, syntax);
    case SYNTAX_CAST: return check_cast(checker, syntax);
    case SYNTAX_SIZEOF: return check_sizeof(checker, syntax);
    case SYNTAX_LIST: return fail_expression(checker, syntax->location, "an initializer list is not allowed here");
    case SYNTAX_STRING: {
        Expression *string = new_expression(checker, EXPRESSION_STRING, &string_type, syntax->location, 0);
        string->string = syntax->string;
        return string;
    }
    default: return error_expression(checker, syntax->location);
    }
}

static Expression *check_nested(Checker *checker, const SyntaxExpression *syntax) {
    if (++checker->depth > MOST_CHECKING_DEPTH)
        report_excessive_depth(checker, syntax->location);
    prefetch_along(syntax, FORWARDS);
    Expression *expression = check_by_kind(checker, syntax);
    checker->depth--;
    return expression;
}

Expression *check_expression(Checker *checker, const SyntaxExpression *syntax) {
    Expression *expression = check_nested(checker, syntax);
    if (expression->type->kind == TYPE_STRUCT && !expression->type->record->is_complete)
        complete_type(checker, expression->type, syntax->location);
    return expression;
}

// ---- Operands that are never run

// Its own type need not be complete.
static const Expression *check_unevaluated(Checker *checker, const SyntaxExpression *syntax) {
    uint8_t effects = checker->effects;
    bool was_unevaluated = checker->is_unevaluated;
    checker->is_unevaluated = true;
    const Expression *operand = check_nested(checker, syntax);
    checker->is_unevaluated = was_unevaluated;
    checker->effects = effects;
    return operand;
}

static bool is_lvalue(const Expression *expression) {
    switch (expression->kind) {
    case EXPRESSION_VARIABLE:
    case EXPRESSION_CURRENT: return true;
    case EXPRESSION_FIELD:
    case EXPRESSION_INDEX: return is_lvalue(expression->operands[0]);
    case EXPRESSION_SWIZZLE: return !repeats_lane(expression->swizzle) && is_lvalue(expression->operands[0]);
    default: return expression->is_writable;
    }
}

static Modifiers qualifiers_of(const Expression *expression) {
    Modifiers own = expression->kind == EXPRESSION_VARIABLE || expression->kind == EXPRESSION_FIELD
                        ? expression->variable->modifiers & QUALIFIERS
                        : 0;
    return own | (is_part(expression) ? qualifiers_of(expression->operands[0]) : 0);
}

QualifiedType resolve_decltype(Checker *checker, const SyntaxType *syntax) {
    const Expression *operand = check_unevaluated(checker, syntax->expression);
    QualifiedType resolved = {.type = concrete_type(operand->type)};
    SyntaxExpressionKind written = syntax->expression->kind;
    // A name has the type that it was declared with. For DXC a static member after a dot is no such name.
    bool is_name = !syntax->is_parenthesized &&
                   ((written == SYNTAX_NAME && operand->kind == EXPRESSION_VARIABLE) ||
                    ((written == SYNTAX_NAME || written == SYNTAX_MEMBER) && operand->kind == EXPRESSION_FIELD));
    // A conversion that changes nothing leaves no node.
    bool is_converted = written == SYNTAX_CAST || written == SYNTAX_CONSTRUCT || written == SYNTAX_CALL ||
                        written == SYNTAX_THIS || syntax->expression->operation == OPERATOR_PLUS;
    if (is_name)
        resolved.modifiers = operand->variable->modifiers & QUALIFIERS;
    else if (!is_converted && is_lvalue(operand))
        resolved.modifiers = qualifiers_of(operand) | MODIFIER_REFERENCE;
    return resolved;
}
