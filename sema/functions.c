// Functions: signatures, redeclarations and bodies. A free function's body is checked where it stands, a method's
// once its struct is complete, and a template instance's when it is first called.
#include "sema/functions.h"

#include "base/limits.h"
#include "sema/declarations.h"
#include "sema/expressions.h"
#include "sema/statements.h"
#include "sema/templates.h"

static Variable *build_parameter(Checker *checker, const SyntaxDeclaration *syntax) {
    Variable *parameter = ARENA_NEW(checker->arena, Variable);
    const SyntaxDeclarator *declarator = &syntax->declarators.items[0];
    describe_variable(checker, parameter, declarator, resolve_type(checker, syntax->type), STORAGE_PARAMETER);
    parameter->attributes = check_attributes(checker, &syntax->attributes);
    parameter->default_argument = declarator->initializer;
    if (!(parameter->modifiers & MODIFIER_OUT))
        parameter->modifiers |= MODIFIER_IN;
    check_modifiers(checker, parameter);
    if ((parameter->modifiers & MODIFIER_GROUPSHARED) || find_attribute(&parameter->attributes, "vk::ext_reference"))
        parameter->needs_address = true;
    if (parameter->type->kind == TYPE_VOID)
        parameter->type = require_complete(checker, parameter->type, parameter->location);
    return parameter;
}

static void add_self(Checker *checker, Function *function) {
    const Scope *scope = checker->scope;
    while (scope->kind == SCOPE_TEMPLATE)
        scope = scope->parent;
    if (scope->kind != SCOPE_RECORD || (function->modifiers & MODIFIER_STATIC))
        return;
    function->self = ARENA_NEW(checker->arena, Variable);
    QualifiedType type = {scope->record->type,
                          MODIFIER_IN | (function->is_const_method ? MODIFIER_CONST : MODIFIER_OUT)};
    describe_variable(checker, function->self, &(SyntaxDeclarator){.location = function->location}, type,
                      STORAGE_PARAMETER);
    function->self->name = intern(checker->context, "this");
}

static void check_defaults_are_last(Checker *checker, const Function *function) {
    for (uint32_t i = 1; i < function->parameters.count; i++) {
        const Variable *parameter = function->parameters.items[i];
        if (parameter->default_argument == NULL && function->parameters.items[i - 1]->default_argument != NULL) {
            report_error(checker->context, parameter->location, "missing default argument");
            return;
        }
    }
}

Function *build_function(Checker *checker, const SyntaxDeclaration *syntax) {
    const SyntaxDeclarator *declarator = &syntax->declarators.items[0];
    if (syntax->members.count > LIMIT_PARAMETERS)
        report_fatal(checker->context, declarator->location, "function has more than the limit of %d parameters",
                     LIMIT_PARAMETERS);
    count_creation(checker, (1 + syntax->members.count) * STEPS_OF_NAME, declarator->location);
    Function *function = ARENA_NEW(checker->arena, Function);
    describe_variable(checker, &function->result, declarator, resolve_type(checker, syntax->type), STORAGE_RESULT);
    function->name = function->result.name;
    function->location = declarator->location;
    function->modifiers = function->result.modifiers;
    function->attributes = function->result.attributes = check_attributes(checker, &syntax->attributes);
    function->is_const_method = syntax->is_const_method;
    function->state = syntax->body != NULL ? BODY_PENDING : BODY_ABSENT;
    function->syntax = syntax;
    function->scope = checker->scope;
    add_self(checker, function);
    FOR_EACH(parameter, syntax->members)
        LIST_PUSH(checker->arena, function->parameters, build_parameter(checker, *parameter));
    return function;
}

bool same_signature(const Function *left, const Function *right) {
    if (left->parameters.count != right->parameters.count || left->is_const_method != right->is_const_method)
        return false;
    for (uint32_t i = 0; i < left->parameters.count; i++) {
        const Variable *one = left->parameters.items[i], *other = right->parameters.items[i];
        if (one->type != other->type || ((one->modifiers ^ other->modifiers) & MODIFIER_OUT) ||
            one->type->kind == TYPE_ERROR)
            return false;
    }
    return true;
}

Function *find_same_function(const Checker *checker, const Scope *scope, const Function *function) {
    const Symbol *symbol = find_own_symbol(checker, scope, function->name);
    if (symbol == NULL || symbol->kind != SYMBOL_FUNCTIONS)
        return NULL;
    take_steps(checker, (uint64_t)symbol->overloads.count * STEPS_OF_CANDIDATE);
    FOR_EACH(overload, symbol->overloads) {
        if (overload->function != NULL && same_signature(overload->function, function))
            return overload->function;
    }
    return NULL;
}

void adopt_definition(Checker *checker, Function *function, const Function *definition) {
    if (function->result.type != definition->result.type && function->result.type->kind != TYPE_ERROR &&
        definition->result.type->kind != TYPE_ERROR) {
        report_error(checker->context, definition->location,
                     "functions that differ only in their result cannot be overloaded");
        report_note(checker->context, function->location, "previous declaration is here");
        return;
    }
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        Variable *old = function->parameters.items[i], *new = definition->parameters.items[i];
        if (new->default_argument == NULL)
            new->default_argument = old->default_argument;
        old->default_argument = new->default_argument;
    }
    FOR_EACH(attribute, definition->attributes)
        LIST_PUSH(checker->arena, function->attributes, *attribute);
    function->modifiers |= definition->modifiers;
    if (definition->state != BODY_ABSENT && function->state != BODY_ABSENT) {
        report_redefinition(checker, function->name, definition->location, function->location);
    } else if (definition->state != BODY_ABSENT) {
        function->parameters = definition->parameters;
        function->result = definition->result;
        function->location = definition->location;
        function->syntax = definition->syntax;
        function->scope = definition->scope;
        function->state = BODY_PENDING;
    }
    function->result.attributes = function->attributes;
}

Symbol *overload_set(Checker *checker, Scope *scope, const Name *name, SourceLocation location) {
    Symbol *symbol = find_own_symbol(checker, scope, name);
    if (symbol != NULL && symbol->kind == SYMBOL_FUNCTIONS)
        return symbol;
    return declare_symbol(checker, scope, SYMBOL_FUNCTIONS, name, location);
}

// ---- Bodies

// What checking one body changes in the checker, since another may be checked in the middle of it.
typedef struct BodyContext {
    Scope *scope;
    Function *function;
    Variable *buffer;
    uint8_t effects;
    uint32_t loop_depth, switch_depth, first_local;
} BodyContext;

static BodyContext swap_context(Checker *checker, BodyContext new) {
    BodyContext old = {checker->scope,      checker->function,     checker->buffer,     checker->effects,
                       checker->loop_depth, checker->switch_depth, checker->first_local};
    checker->scope = new.scope;
    checker->function = new.function;
    checker->buffer = new.buffer;
    checker->effects = new.effects;
    checker->loop_depth = new.loop_depth;
    checker->switch_depth = new.switch_depth;
    checker->first_local = new.first_local;
    return old;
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

static void check_body(Checker *checker, Function *function) {
    function->state = BODY_IN_PROGRESS;
    BodyContext outer = swap_context(checker, (BodyContext){.scope = new_scope(checker, SCOPE_BLOCK, function->scope),
                                                            .function = function,
                                                            .first_local = checker->declaration_count});
    declare_parameters(checker, function);
    function->body = check_block_contents(checker, function->syntax->body);
    TypeKind result = function->result.type->kind;
    if (result != TYPE_VOID && result != TYPE_ERROR) {
        require_complete(checker, function->result.type, function->location);
        if (!function->has_return && can_complete(function->body) && !checker->options->dialect.loose_declarations)
            report_error(checker->context, function->syntax->body->end, "'%s' must return a value",
                         function->name->text);
        else if (can_complete(function->body))
            report_warning(checker->context, "return-type", function->syntax->body->end,
                           "control may reach the end of '%s', which returns a value", function->name->text);
    }
    function->effects = swap_context(checker, outer).effects & ~EFFECT_READS_LOCALS;
    function->state = BODY_CHECKED;
}

static bool is_instantiated(const Function *function) {
    for (const Scope *scope = function->scope; scope != NULL; scope = scope->parent) {
        if (scope->kind == SCOPE_TEMPLATE)
            return true;
    }
    return false;
}

static void check_body_if_pending(Checker *checker, Function *function, SourceLocation use) {
    if (function->origin != NULL && function->state == BODY_ABSENT)
        define_instance(checker, function);
    if (function->state != BODY_PENDING)
        return;
    if (!is_instantiated(function)) {
        check_body(checker, function);
        return;
    }
    Instantiation instantiation = begin_instantiation(checker, use);
    check_body(checker, function);
    end_instantiation(checker, instantiation, function->name);
}

void check_pending_bodies(Checker *checker, FunctionList *list) {
    for (uint32_t i = 0; i < list->count; i++)
        check_body_if_pending(checker, list->items[i], list->items[i]->location);
    list->count = 0;
}

static bool is_in_unfinished_struct(const Function *function) {
    for (const Scope *scope = function->scope; scope != NULL; scope = scope->parent) {
        if (scope->kind == SCOPE_RECORD && !scope->record->is_complete)
            return true;
    }
    return false;
}

void prepare_for_call(Checker *checker, Function *function, SourceLocation location) {
    // Methods that call later methods would otherwise nest without bound.
    enum { MOST_EAGER_DEPTH = 200 };
    if (!function->is_listed)
        LIST_PUSH(checker->arena, checker->program->functions, function);
    function->is_listed = true;
    if (function->state >= BODY_IN_PROGRESS)
        return;
    if (!is_in_unfinished_struct(function) && (is_instantiated(function) || checker->depth < MOST_EAGER_DEPTH))
        check_body_if_pending(checker, function, location);
    if (function->state < BODY_IN_PROGRESS && !function->is_awaited)
        LIST_PUSH(checker->arena, checker->undefined, function);
    function->is_awaited = true;
}

Expression *default_argument(Checker *checker, Variable *parameter) {
    // Only its type matters there, and checking it would instantiate nothing that it calls.
    if (checker->is_unevaluated)
        return new_expression(checker, EXPRESSION_CURRENT, parameter->type, parameter->location, 0);
    if (parameter->initializer != NULL)
        return parameter->initializer;
    // Stands in while the argument is checked, in case that calls the function again.
    parameter->initializer = error_expression(checker, parameter->location);
    BodyContext outer = swap_context(checker, (BodyContext){.scope = (Scope *)parameter->scope});
    parameter->initializer = check_initializer(checker, parameter->default_argument, parameter->type);
    outer.effects |= checker->effects;
    swap_context(checker, outer);
    return parameter->initializer;
}

// ---- Declarations

static void check_operator(Checker *checker, const Function *function) {
    static const char *const forbidden[] = {
        "=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^=", "++", "--", "->"};
    const char *name = function->name->text;
    if (function->syntax->is_conversion)
        report_error(checker->context, function->location, "conversion operators are not allowed");
    if (strncmp(name, "operator", strlen("operator")) != 0)
        return;
    for (size_t i = 0; i < COUNT_OF(forbidden); i++) {
        if (strcmp(name + strlen("operator"), forbidden[i]) == 0)
            report_error(checker->context, function->location, "overloading '%s' is not allowed", name);
    }
}

static Function *add_function(Checker *checker, Scope *home, Function *function) {
    Function *previous = find_same_function(checker, home, function);
    if (previous != NULL) {
        adopt_definition(checker, previous, function);
        return previous;
    }
    if (function->syntax->declarators.items[0].name->qualifier != NULL) {
        report_error(checker->context, function->location, "'%s' matches no declaration in '%s'", function->name->text,
                     home->name != NULL ? home->name->text : "");
        return function;
    }
    check_operator(checker, function);
    check_defaults_are_last(checker, function);
    Symbol *symbol = overload_set(checker, home, function->name, function->location);
    LIST_PUSH(checker->arena, symbol->overloads, (Overload){.function = function, .order = checker->declaration_count});
    if (!is_instantiated(function)) {
        LIST_PUSH(checker->arena, checker->program->functions, function);
        function->is_listed = true;
    }
    return function;
}

void declare_function(Checker *checker, const SyntaxDeclaration *syntax) {
    const SyntaxName *name = syntax->declarators.items[0].name;
    Scope *outer = checker->scope;
    Scope *home = name->qualifier != NULL ? resolve_scope(checker, name->qualifier) : outer;
    if (home == NULL)
        return;
    // A prototype inside a function declares a function of the enclosing namespace.
    while (outer->kind == SCOPE_BLOCK && home->kind != SCOPE_NAMESPACE)
        home = home->parent;
    checker->scope = home;
    Function *function = add_function(checker, home, build_function(checker, syntax));
    checker->scope = outer;
    if (function->state == BODY_PENDING && !is_instantiated(function))
        LIST_PUSH(checker->arena, checker->pending, function);
}
