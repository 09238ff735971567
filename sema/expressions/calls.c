// Calls of functions, methods, overloaded operators and intrinsics.
#include "sema/coherence.h"
#include "sema/declarations/functions.h"
#include "sema/declarations/type_syntax.h"
#include "sema/expressions/conversions.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/overloads.h"
#include "sema/templates/templates.h"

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

// DXC lets a method, though no free function, take something const as an `out` or `inout` argument. A local is then
// written to all the same. Of anything else, the method gets a copy.
static bool takes_const_argument(const Function *function, const Expression *argument, const Variable *parameter) {
    if (argument->is_writable || argument->type != parameter->type ||
        past_templates(function->scope)->kind != SCOPE_RECORD || root_variable(argument) == NULL)
        return false;
    for (const Expression *part = argument; is_part(part); part = part->operands[0]) {
        if (part->kind == EXPRESSION_SWIZZLE && repeats_lane(part->swizzle))
            return false;
    }
    return true;
}

static Expression *pass_argument(Checker *checker, Expression *argument, Variable *parameter,
                                 const Function *function) {
    check_coherence(checker, argument, parameter);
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
    if (takes_const_argument(function, argument, parameter)) {
        if (!is_local(argument))
            return argument;
        argument->is_writable = true;
    }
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
        if (i >= call->arguments.count)
            check_coherence(checker, expression->operands[first + i], parameter);
    }
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        if (is_error(expression->operands[i]))
            return expression->operands[i];
    }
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

static Expression *call_member(Checker *checker, Expression *object, const Call *call) {
    Overloads overloads = {0};
    if (object->type->kind == TYPE_STRUCT && object->type->record->scope != NULL)
        collect_overloads(checker, object->type->record->scope, call->name, &overloads);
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
    collect_associated_overloads(checker, call.name, &call.arguments, checker->scope->is_instance, &overloads);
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

// A built-in such as `Load<T>` needs the members of its template argument.
static const Call *with_complete_types(Checker *checker, const Call *call) {
    FOR_EACH(argument, call->template_arguments) {
        if (argument->type != NULL)
            complete_type(checker, argument->type, call->location);
    }
    return call;
}

static Expression *call_method(Checker *checker, Expression *object, const SyntaxName *name, Call *call) {
    object = without_buffer(checker, object);
    if (object->type->kind == TYPE_OBJECT)
        return check_method_call(checker, object, with_complete_types(checker, call));
    if (object->type->kind != TYPE_STRUCT)
        return fail_expression(checker, name->location, "'%s' has no method '%s'", describe(checker, object->type),
                               name->name->text);
    Lookup lookup = look_up_in_object(checker, object, name);
    if (lookup.is_error)
        return error_expression(checker, name->location);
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
    const Scope *home = choice->function->origin != NULL ? choice->function->origin->home : choice->function->scope;
    return choice->cost != COST_EXACT && home == checker->global_scope && intrinsic_accepts(checker, call);
}

static Expression *call_name(Checker *checker, const SyntaxExpression *callee, const Lookup *lookup, Call *call) {
    const SyntaxName *name = callee->name;
    const Symbol *symbol = lookup->symbol;
    if (symbol != NULL && symbol->kind == SYMBOL_VARIABLE && symbol->variable->type->kind == TYPE_STRUCT)
        return call_value(checker, symbol_expression(checker, name, symbol, NULL), call);
    Overloads overloads = {0};
    if (name->qualifier != NULL || name->is_global) {
        collect_overloads(checker, lookup->scope, name->name, &overloads);
    } else {
        if (symbol != NULL)
            collect_visible_overloads(checker, name->name, &overloads);
        if (!callee->is_parenthesized && (symbol == NULL || symbol->owner->kind != SCOPE_RECORD))
            collect_associated_overloads(checker, name->name, &call->arguments, call->is_dependent, &overloads);
    }
    call->is_vulkan = lookup->is_vulkan;
    bool names_intrinsic = lookup->may_be_builtin && is_intrinsic(checker, name->name, lookup->is_vulkan);
    if (overloads.count == 0) {
        if (names_intrinsic)
            return check_intrinsic_call(checker, with_complete_types(checker, call));
        if (symbol == NULL && call->is_dependent && name->qualifier == NULL)
            collect_late_global_overloads(checker, name->name, &call->arguments, &overloads);
        if (overloads.count > 0)
            return call_best(checker, &overloads, NULL, call);
        if (symbol != NULL)
            return call_value(checker, symbol_expression(checker, name, symbol, NULL), call);
        report_undeclared(checker, name, lookup, "identifier");
        return error_expression(checker, name->location);
    }
    Variable *self = checker->function != NULL ? checker->function->self : NULL;
    Expression implied = {.is_writable = self != NULL && !(self->modifiers & MODIFIER_CONST)};
    Choice choice = choose_overload(checker, &overloads, call, self != NULL ? &implied : NULL);
    if (names_intrinsic && prefers_intrinsic(checker, &choice, call))
        return check_intrinsic_call(checker, with_complete_types(checker, call));
    return call_choice(checker, &overloads, &choice, NULL, call);
}

static bool check_call_parts(Checker *checker, const SyntaxExpression *syntax, const SyntaxName *name, Call *call) {
    *call =
        (Call){.location = name != NULL ? name->location : syntax->location, .name = name != NULL ? name->name : NULL};
    uint8_t outer = watch_dependence(checker);
    call->has_template_arguments = name != NULL && name->has_arguments;
    bool is_sound = !call->has_template_arguments ||
                    resolve_template_arguments(checker, &name->arguments, &call->template_arguments);
    is_sound &= check_arguments(checker, &syntax->arguments, &call->arguments);
    call->is_dependent = checker->dependence & DEPENDS_IN_TYPE;
    checker->dependence |= outer;
    return is_sound;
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
        return call_name(checker, callee, &lookup, &call);
    }
    bool is_member = callee->kind == SYNTAX_MEMBER;
    Expression *object = check_expression(checker, is_member ? callee->left : callee);
    if (!check_call_parts(checker, syntax, is_member ? callee->name : NULL, &call) || is_error(object))
        return error_expression(checker, syntax->location);
    return is_member ? call_method(checker, object, callee->name, &call) : call_value(checker, object, &call);
}
