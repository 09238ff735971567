// The signatures of functions, and their redeclarations.
#include "sema/declarations/functions.h"

#include "base/limits.h"
#include "sema/coherence.h"
#include "sema/declarations/declarations.h"

static bool may_name_a_value(const SyntaxDeclaration *parameter) {
    const SyntaxType *type = parameter->type;
    return type->kind == SYNTAX_TYPE_DECLTYPE || type->arguments.count > 0 ||
           (type->kind == SYNTAX_TYPE_NAMED && (type->name->has_arguments || type->name->qualifier != NULL));
}

// A parameter's type sees the parameters before it, as in `f(T a, decltype(a) b)`. Their scope is made on demand.
static QualifiedType resolve_parameter_type(Checker *checker, const SyntaxDeclaration *syntax,
                                            const VariableList *earlier, Scope **scope) {
    if (earlier->count == 0 || !may_name_a_value(syntax))
        return resolve_type(checker, syntax->type);
    Scope *outer = checker->scope;
    checker->scope = *scope = *scope != NULL ? *scope : new_scope(checker, SCOPE_BLOCK, outer);
    for (uint32_t i = earlier->count; i-- > 0;) {
        Variable *parameter = earlier->items[i];
        if (parameter->name != NULL && find_own_symbol(checker, *scope, parameter->name) != NULL)
            break;
        if (parameter->name != NULL)
            add_symbol(checker, *scope, SYMBOL_VARIABLE, parameter->name, parameter->location)->variable = parameter;
    }
    QualifiedType type = resolve_type(checker, syntax->type);
    checker->scope = outer;
    return type;
}

static Variable *build_parameter(Checker *checker, const SyntaxDeclaration *syntax, QualifiedType type) {
    Variable *parameter = ARENA_NEW(checker->arena, Variable);
    const SyntaxDeclarator *declarator = &syntax->declarators.items[0];
    describe_variable(checker, parameter, declarator, type, STORAGE_PARAMETER);
    parameter->attributes = check_attributes(checker, &syntax->attributes, ON_PARAMETER);
    if (declarator->initializer != NULL) {
        Postponed argument = {.expression = declarator->initializer,
                              .scope = scope_with_horizon(checker, checker->scope, current_horizon(checker))};
        parameter->default_argument = arena_copy(checker->arena, &argument, sizeof argument);
    }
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
    const Scope *scope = past_templates(checker->scope);
    if (scope->kind != SCOPE_RECORD || (function->modifiers & MODIFIER_STATIC))
        return;
    function->self = ARENA_NEW(checker->arena, Variable);
    QualifiedType type = {.type = scope->record->type,
                          .modifiers = MODIFIER_IN | (function->is_const_method ? MODIFIER_CONST : MODIFIER_OUT)};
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
    function->attributes = function->result.attributes = check_attributes(checker, &syntax->attributes, ON_FUNCTION);
    function->is_const_method = syntax->is_const_method;
    function->state = syntax->body != NULL ? BODY_PENDING : BODY_ABSENT;
    function->syntax = syntax;
    function->scope = checker->scope;
    add_self(checker, function);
    Scope *earlier = NULL;
    FOR_EACH(parameter, syntax->members) {
        QualifiedType type = resolve_parameter_type(checker, *parameter, &function->parameters, &earlier);
        LIST_PUSH(checker->arena, function->parameters, build_parameter(checker, *parameter, type));
    }
    function->horizon = current_horizon(checker);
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
        if (overload->function != NULL && overload->using_count == 0 && same_signature(overload->function, function))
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
        note_same_resource(checker, old, new);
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
        function->horizon = definition->horizon;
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
    add_overload(checker, symbol, (Overload){.function = function});
    function->horizon = current_horizon(checker);
    if (!function->scope->is_instance) {
        LIST_PUSH(checker->arena, checker->program->functions, function);
        function->is_listed = true;
    }
    return function;
}

// The body sees the function from here on, though its horizon may hide that in the namespace.
static void show_in_block(Checker *checker, Function *function) {
    Overloads overloads = {0};
    collect_visible_overloads(checker, function->name, &overloads);
    Symbol *symbol = overload_set(checker, checker->scope, function->name, function->location);
    symbol->overloads = overloads;
    if (!has_overload(&overloads, &(Overload){.function = function}))
        add_overload(checker, symbol, (Overload){.function = function});
}

void declare_function(Checker *checker, const SyntaxDeclaration *syntax) {
    const SyntaxName *name = syntax->declarators.items[0].name;
    Scope *outer = checker->scope;
    Scope *home = name->qualifier != NULL ? resolve_scope(checker, name->qualifier) : outer;
    if (home == NULL)
        return;
    // A prototype inside a function declares a function of the enclosing namespace.
    home = outer->kind == SCOPE_BLOCK ? enclosing_namespace(home) : home;
    checker->scope = name->qualifier != NULL ? reopen_scope(checker, home) : home;
    Function *function = add_function(checker, home, build_function(checker, syntax));
    checker->scope = outer;
    if (outer->kind == SCOPE_BLOCK)
        show_in_block(checker, function);
    else if (function->state == BODY_PENDING && !function->scope->is_instance)
        LIST_PUSH(checker->arena, checker->pending, function);
}
