// Decides when the bodies of functions are checked, and checks them. A call has its callee's body checked first if it
// can, so that the caller learns what that changes.
//
// In a unit without templates, a body is checked at the end of the top-level declaration that holds it. DXC makes the
// bodies of instances at the end of the unit, where they see every specialization, and libraries count on that. So
// from the first template on, bodies wait until then, and their horizons keep later names from them. Those of a
// self-contained declaration gain nothing by waiting, and are checked in place, where a batch's jobs can share them.
#include "sema/declarations/attributes.h"
#include "sema/declarations/functions.h"
#include "sema/expressions/expressions.h"
#include "sema/statements.h"
#include "sema/templates/templates.h"

Surroundings enter_surroundings(Checker *checker, Scope *scope) {
    Surroundings outer = {checker->scope,      checker->function,       checker->buffer,      checker->early_callees,
                          checker->loop_depth, checker->switch_depth,   checker->first_local, checker->effects,
                          checker->dependence, checker->is_unevaluated, is_in_trial(checker)};
    leave_surroundings(checker, &(Surroundings){.scope = scope});
    return outer;
}

void leave_surroundings(Checker *checker, const Surroundings *outer) {
    checker->scope = outer->scope;
    checker->function = outer->function;
    checker->buffer = outer->buffer;
    checker->early_callees = outer->early_callees;
    checker->loop_depth = outer->loop_depth;
    checker->switch_depth = outer->switch_depth;
    checker->first_local = outer->first_local;
    checker->effects = outer->effects;
    checker->dependence = outer->dependence;
    checker->is_unevaluated = outer->is_unevaluated;
    checker->context->diagnostics.are_tentative = outer->is_trial;
}

static void declare_parameters(Checker *checker, const Function *function) {
    FOR_EACH(each, function->parameters) {
        Variable *parameter = *each;
        parameter->order = ++checker->declaration_count;
        require_complete(checker, parameter->type, parameter->location);
        if (parameter->name != NULL)
            declare_symbol(checker, checker->scope, SYMBOL_VARIABLE, parameter->name, parameter->location)->variable =
                parameter;
    }
}

// By default an error, as under DXC. glslang lets it pass.
static void check_end_of_body(Checker *checker, const Function *function) {
    if (can_complete(function->body))
        report_warning(checker->context, "return-type", function->syntax->body->end,
                       "'%s' must return a value, but control may reach its end", function->name->text);
}

static void check_body(Checker *checker, Function *function) {
    assert(function->state == BODY_PENDING);
    uint32_t outer_point = checker->point_of_use;
    Surroundings outer = enter_surroundings(checker, new_scope(checker, SCOPE_BLOCK, function->scope));
    checker->scope->horizon = function->horizon;
    checker->point_of_use = function->scope->is_instance ? NO_HORIZON : function->horizon;
    checker->function = function;
    checker->first_local = checker->declaration_count;
    function->state = BODY_IN_PROGRESS;
    check_attributes_of_definition(checker, function);
    declare_parameters(checker, function);
    TypeKind result = function->result.type->kind;
    bool has_result = result != TYPE_VOID && result != TYPE_ERROR;
    if (has_result)
        require_complete(checker, function->result.type, function->location);
    uint32_t error_count = checker->context->diagnostics.error_count;
    function->body = check_block_contents(checker, function->syntax->body);
    if (has_result && checker->context->diagnostics.error_count == error_count)
        check_end_of_body(checker, function);
    function->effects = checker->effects & ~EFFECT_READS_LOCALS;
    function->state = BODY_CHECKED;
    leave_surroundings(checker, &outer);
    checker->point_of_use = outer_point;
}

static void check_body_if_pending(Checker *checker, Function *function, SourceLocation use) {
    if (function->origin != NULL && function->state == BODY_ABSENT)
        define_instance(checker, function);
    if (function->state != BODY_PENDING)
        return;
    if (!function->scope->is_instance) {
        check_body(checker, function);
        return;
    }
    Instantiation instantiation = begin_instantiation(checker, function->scope, use);
    check_body(checker, function);
    end_instantiation(checker, &instantiation, function->name);
}

static void check_bodies(Checker *checker, FunctionList *list, uint32_t first) {
    for (uint32_t i = first; i < list->count; i++)
        check_body_if_pending(checker, list->items[i], list->items[i]->location);
    list->count = first;
}

void check_pending_bodies(Checker *checker, const SyntaxDeclaration *syntax, uint32_t first_body) {
    if (!checker->postpones_bodies) {
        check_bodies(checker, &checker->pending, 0);
    } else if (syntax->is_self_contained) {
        checker->is_self_contained = true;
        check_bodies(checker, &checker->pending, first_body);
        checker->is_self_contained = false;
    }
}

static uint8_t effects_of(const Function *function) {
    return function->state == BODY_CHECKED ? function->effects : EFFECT_READS_STATE | EFFECT_WRITES_STATE;
}

// Statics that the callees bring with them are initialized before the one that calls.
static void finish_initializer(Checker *checker, const EarlyInitializer *initializer) {
    Variable *variable = initializer->variable;
    FOR_EACH(callee, initializer->callees) {
        check_body_if_pending(checker, *callee, variable->location);
        variable->initializer_effects |= effects_of(*callee);
    }
    if (variable->storage == STORAGE_STATIC)
        variable->order = ++checker->declaration_count;
}

void check_remaining_bodies(Checker *checker) {
    checker->postpones_bodies = false;
    FOR_EACH(initializer, checker->early_initializers)
        finish_initializer(checker, initializer);
    while (checker->pending.count > 0 || checker->undefined.count > 0) {
        check_bodies(checker, &checker->pending, 0);
        check_bodies(checker, &checker->undefined, 0);
    }
}

static bool is_in_unfinished_struct(const Function *function) {
    for (const Scope *scope = function->scope; scope != NULL; scope = scope->parent) {
        if (scope->kind == SCOPE_RECORD && !scope->record->is_complete)
            return true;
    }
    return false;
}

static bool has_begun_body(const Function *function) {
    return function->state == BODY_IN_PROGRESS || function->state == BODY_CHECKED;
}

void prepare_for_call(Checker *checker, Function *function, SourceLocation location) {
    // Methods that call later methods would otherwise nest without bound.
    enum { MOST_EAGER_DEPTH = 200 };
    if (!function->is_listed)
        LIST_PUSH(checker->arena, checker->program->functions, function);
    function->is_listed = true;
    check_not_specialized_later(checker, function->name, function->specialization_order, location);
    if (!has_begun_body(function) && !must_callees_wait(checker) && !is_in_unfinished_struct(function) &&
        (function->scope->is_instance || checker->depth < MOST_EAGER_DEPTH))
        check_body_if_pending(checker, function, location);
    if (!has_begun_body(function) && !function->is_awaited)
        LIST_PUSH(checker->arena, checker->undefined, function);
    function->is_awaited = true;
    if (checker->early_callees != NULL && function->state != BODY_CHECKED)
        LIST_PUSH(checker->arena, *checker->early_callees, function);
    else
        checker->effects |= effects_of(function);
}

Expression *default_argument(Checker *checker, Variable *parameter) {
    // Only its type matters there, and checking it would instantiate nothing that it calls.
    if (checker->is_unevaluated)
        return new_expression(checker, EXPRESSION_CURRENT, parameter->type, parameter->location, 0);
    if (parameter->initializer == NULL) {
        // Stands in while the argument is checked, in case that calls the function again.
        parameter->initializer = error_expression(checker, parameter->location);
        Surroundings outer = enter_surroundings(checker, parameter->default_argument->scope);
        parameter->initializer = check_initializer(checker, parameter->default_argument->expression, parameter->type);
        parameter->initializer_effects = checker->effects;
        leave_surroundings(checker, &outer);
    }
    checker->effects |= parameter->initializer_effects;
    return parameter->initializer;
}
