// Calls of functions, methods, overloaded operators and intrinsics.
#include "sema/conversions.h"
#include "sema/expressions.h"
#include "sema/functions.h"
#include "sema/overloads.h"
#include "sema/type_syntax.h"

bool check_arguments(Checker *checker, const SyntaxExpressionList *syntax, ExpressionList *arguments) {
    bool is_sound = true;
    *arguments =
        (ExpressionList){ARENA_ARRAY(checker->arena, Expression *, syntax->count), syntax->count, syntax->count};
    for (uint32_t i = 0; i < syntax->count; i++) {
        arguments->items[i] = check_expression(checker, syntax->items[i]);
        is_sound &= !is_error(arguments->items[i]);
    }
    return is_sound;
}

static bool is_local(const Expression *expression) {
    const Variable *root = root_variable(expression);
    return root != NULL && (root->storage == STORAGE_LOCAL || root->storage == STORAGE_PARAMETER);
}

static Expression *pass_argument(Checker *checker, Expression *argument, const Variable *parameter,
                                 const Function *function) {
    if (!(parameter->modifiers & MODIFIER_OUT)) {
        if (parameter->needs_address)
            require_address(argument);
        return convert_implicitly(checker, argument, parameter->type);
    }
    if (parameter->type->kind == TYPE_STRUCT && derives_from(argument->type, parameter->type->record))
        argument = base_part(checker, argument, parameter->type->record);
    // Nothing is copied back to a global resource, which shaders do pass as `inout`, nor inside decltype.
    if (argument->type == parameter->type && !argument->is_writable &&
        (argument->type->holds_objects || checker->is_unevaluated))
        return argument;
    // A local that the callee never changes can stay a plain value.
    bool stays = function->state == BODY_CHECKED && !parameter->is_assigned && argument->type == parameter->type &&
                 is_local(argument);
    if (!(stays ? check_writable(checker, argument) : require_writable(checker, argument)))
        return error_expression(checker, argument->location);
    if (parameter->needs_address)
        require_address(argument);
    return argument;
}

static Expression *pass_object(Checker *checker, Expression *object, Function *function, SourceLocation location) {
    const Record *record = function->self->type->record;
    object = object != NULL ? object : this_expression(checker, location);
    if (is_error(object))
        return object;
    if (!derives_from(object->type, record))
        return fail_expression(checker, location, "'%s' is not a method of '%s'", function->name->text,
                               describe(checker, object->type));
    object = base_part(checker, object, record);
    // A body that is not known yet may do anything to its object.
    if (function->state != BODY_CHECKED && !function->is_const_method && !checker->is_unevaluated)
        function->self->is_assigned = true;
    // On an object that cannot be written, the method works on a copy.
    if (function->self->is_assigned && object->is_writable)
        require_writable(checker, object);
    if (function->self->needs_address)
        require_address(object);
    return object;
}

static Expression *build_call(Checker *checker, Function *function, Expression *object, const Call *call) {
    if (!checker->is_unevaluated)
        prepare_for_call(checker, function, call->location);
    uint32_t first = function->self != NULL;
    Expression *expression = new_expression(checker, EXPRESSION_CALL, function->result.type, call->location,
                                            first + function->parameters.count);
    expression->function = function;
    if (function->self != NULL)
        expression->operands[0] = pass_object(checker, object, function, call->location);
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        Variable *parameter = function->parameters.items[i];
        expression->operands[first + i] = i < call->arguments.count
                                              ? pass_argument(checker, call->arguments.items[i], parameter, function)
                                              : default_argument(checker, parameter);
    }
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        if (is_error(expression->operands[i]))
            return expression->operands[i];
    }
    checker->effects |= function->state == BODY_CHECKED ? function->effects : EFFECT_READS_STATE | EFFECT_WRITES_STATE;
    return expression;
}

static Expression *call_choice(Checker *checker, const Overloads *overloads, const Choice *choice, Expression *object,
                               const Call *call) {
    if (choice->function != NULL && choice->rival == NULL)
        return build_call(checker, choice->function, object, call);
    report_failed_choice(checker, overloads, call, choice);
    return error_expression(checker, call->location);
}

static Expression *call_best(Checker *checker, const Overloads *overloads, Expression *object, const Call *call) {
    Choice choice = choose_overload(checker, overloads, call, object);
    return call_choice(checker, overloads, &choice, object, call);
}

// As in C++, the namespaces of the arguments' types are searched too.
static void collect_by_arguments(Checker *checker, const Call *call, Overloads *overloads) {
    FOR_EACH(argument, call->arguments) {
        const Type *type = without_arrays((*argument)->type);
        if ((type->kind != TYPE_STRUCT && type->kind != TYPE_ENUM) || type->record->scope == NULL)
            continue;
        Scope *scope = type->record->scope;
        while (scope != NULL && scope->kind != SCOPE_NAMESPACE)
            scope = scope->parent;
        if (scope != NULL)
            collect_overloads(checker, scope, call->name, overloads);
    }
}

// As in C++, a template does not see the functions that are declared after it, except through its arguments' types.
static void hide_later_functions(Checker *checker, Overloads *overloads) {
    const Scope *scope = checker->scope;
    while (scope != NULL && scope->horizon == 0)
        scope = scope->parent;
    if (scope == NULL)
        return;
    Overloads visible = {0};
    FOR_EACH(overload, *overloads) {
        if (overload->order <= scope->horizon)
            LIST_PUSH(checker->arena, visible, *overload);
    }
    *overloads = visible;
}

// A variable does not hide a function from a call, so that `float length = length(v)` works.
static void collect_visible(Checker *checker, const Name *name, Scope *scope, Overloads *overloads) {
    for (; scope != NULL && overloads->count == 0; scope = scope->parent) {
        collect_overloads(checker, scope, name, overloads);
        if (scope->kind == SCOPE_NAMESPACE)
            hide_later_functions(checker, overloads);
    }
}

static Expression *call_member(Checker *checker, Expression *object, const Call *call) {
    Overloads overloads = {0};
    if (object->type->kind == TYPE_STRUCT)
        collect_overloads(checker, record_scope(checker, object->type->record), call->name, &overloads);
    return overloads.count > 0 ? call_best(checker, &overloads, object, call) : NULL;
}

Expression *call_operator(Checker *checker, const char *spelling, Expression *object, Expression *operand,
                          SourceLocation location) {
    Expression *operands[] = {without_buffer(checker, object), operand};
    uint32_t count = operand != NULL ? 2 : 1;
    Call call = {.location = location,
                 .name = intern(checker->context, arena_format(checker->arena, "operator%s", spelling)),
                 .arguments = {operands + 1, count - 1, count - 1}};
    Expression *result = call_member(checker, operands[0], &call);
    if (result != NULL)
        return result;
    Overloads overloads = {0};
    call.arguments = (ExpressionList){operands, count, count};
    for (Scope *scope = checker->scope; scope != NULL; scope = scope->parent) {
        if (scope->kind == SCOPE_NAMESPACE)
            collect_overloads(checker, scope, call.name, &overloads);
    }
    collect_by_arguments(checker, &call, &overloads);
    Choice choice = choose_overload(checker, &overloads, &call, NULL);
    return choice.function != NULL ? call_choice(checker, &overloads, &choice, NULL, &call) : NULL;
}

static Expression *call_value(Checker *checker, Expression *callee, Call *call) {
    if (is_error(callee))
        return callee;
    call->name = intern(checker->context, "operator()");
    Expression *result = call_member(checker, callee, call);
    return result != NULL
               ? result
               : fail_expression(checker, call->location, "'%s' is not a function", describe(checker, callee->type));
}

static Expression *call_method(Checker *checker, Expression *object, const SyntaxName *name, Call *call) {
    object = without_buffer(checker, object);
    if (object->type->kind == TYPE_OBJECT)
        return check_method_call(checker, object, call);
    if (object->type->kind != TYPE_STRUCT)
        return fail_expression(checker, name->location, "'%s' has no method '%s'", describe(checker, object->type),
                               name->name->text);
    Lookup lookup = look_up_in_object(checker, object, name);
    if (lookup.symbol == NULL || lookup.symbol->kind != SYMBOL_FUNCTIONS)
        return call_value(checker, check_member(checker, object, name), call);
    Overloads overloads = {0};
    collect_overloads(checker, lookup.scope, name->name, &overloads);
    return call_best(checker, &overloads, object, call);
}

// The user's own function wins over an intrinsic of its name if it fits exactly, or if it stands in an inner scope.
static bool prefers_intrinsic(Checker *checker, const Choice *choice, const Call *call) {
    if (choice->function == NULL)
        return intrinsic_accepts(checker, call);
    const Scope *home = choice->function->origin != NULL ? choice->function->scope->parent : choice->function->scope;
    return choice->cost != COST_EXACT && home == checker->global_scope && intrinsic_accepts(checker, call);
}

static Expression *call_name(Checker *checker, const SyntaxName *name, const Lookup *lookup, Call *call) {
    const Symbol *symbol = lookup->symbol;
    if (symbol != NULL && symbol->kind == SYMBOL_VARIABLE && symbol->variable->type->kind == TYPE_STRUCT)
        return call_value(checker, symbol_expression(checker, name, symbol, NULL), call);
    Overloads overloads = {0};
    if (name->qualifier != NULL || name->is_global) {
        collect_overloads(checker, lookup->scope, name->name, &overloads);
    } else {
        collect_visible(checker, name->name, lookup->scope, &overloads);
        if (symbol == NULL || symbol->owner->kind != SCOPE_RECORD)
            collect_by_arguments(checker, call, &overloads);
    }
    call->is_vulkan = lookup->is_vulkan;
    bool names_intrinsic = lookup->may_be_builtin && is_intrinsic(checker, name->name, lookup->is_vulkan);
    if (overloads.count == 0) {
        if (names_intrinsic)
            return check_intrinsic_call(checker, call);
        if (symbol != NULL && symbol->kind == SYMBOL_FUNCTIONS)
            return call_best(checker, &symbol->overloads, NULL, call);
        if (symbol != NULL)
            return call_value(checker, symbol_expression(checker, name, symbol, NULL), call);
        report_undeclared(checker, name, lookup, "identifier");
        return error_expression(checker, name->location);
    }
    Variable *self = checker->function != NULL ? checker->function->self : NULL;
    Expression implied = {.is_writable = self != NULL && !(self->modifiers & MODIFIER_CONST)};
    Choice choice = choose_overload(checker, &overloads, call, self != NULL ? &implied : NULL);
    if (names_intrinsic && prefers_intrinsic(checker, &choice, call))
        return check_intrinsic_call(checker, call);
    return call_choice(checker, &overloads, &choice, NULL, call);
}

static bool check_call_parts(Checker *checker, const SyntaxExpression *syntax, const SyntaxName *name, Call *call) {
    *call =
        (Call){.location = name != NULL ? name->location : syntax->location, .name = name != NULL ? name->name : NULL};
    bool is_sound = name == NULL || resolve_template_arguments(checker, &name->arguments, &call->template_arguments);
    return check_arguments(checker, &syntax->arguments, &call->arguments) && is_sound;
}

Expression *check_call(Checker *checker, const SyntaxExpression *syntax) {
    const SyntaxExpression *callee = syntax->left;
    Call call;
    if (callee->kind == SYNTAX_NAME) {
        Lookup lookup = look_up_name(checker, callee->name, WANT_ANYTHING);
        if (lookup.symbol != NULL && symbol_is_type(lookup.symbol))
            return check_construction(checker, type_of_lookup(checker, callee->name, &lookup).type, syntax);
        if (!check_call_parts(checker, syntax, callee->name, &call) || lookup.is_error)
            return error_expression(checker, syntax->location);
        return call_name(checker, callee->name, &lookup, &call);
    }
    bool is_method = callee->kind == SYNTAX_MEMBER;
    Expression *object = check_expression(checker, is_method ? callee->left : callee);
    if (!check_call_parts(checker, syntax, is_method ? callee->name : NULL, &call) || is_error(object))
        return error_expression(checker, syntax->location);
    return is_method ? call_method(checker, object, callee->name, &call) : call_value(checker, object, &call);
}
