// The walk over a translation unit: namespaces, typedefs, `using` and static assertions.
#include "sema/declarations/declarations.h"

#include "sema/coherence.h"
#include "sema/constants.h"
#include "sema/declarations/functions.h"
#include "sema/expressions/expressions.h"
#include "sema/sema.h"
#include "sema/templates/templates.h"

static void declare_typedefs(Checker *checker, const SyntaxDeclaration *syntax) {
    QualifiedType base = resolve_type(checker, syntax->type);
    Attributes attributes = check_attributes(checker, &syntax->attributes, ON_TYPE);
    FOR_EACH(declarator, syntax->declarators) {
        if (declarator->name == NULL)
            continue;
        const Name *name = declarator->name->name;
        QualifiedType aliased = resolve_declared_type(checker, base, declarator);
        const Type *type = aliased.type;
        if (type->kind == TYPE_STRUCT && type->record->name == NULL)
            type->record->name = name;
        if (type->kind == TYPE_OBJECT && attributes.count > 0)
            *map_slot(&checker->program->alias_attributes, checker->arena, pointer_key(type)) =
                arena_copy(checker->arena, &attributes, sizeof attributes);
        const Symbol *previous = find_own_symbol(checker, checker->scope, name);
        if (previous != NULL && previous->kind == SYMBOL_TYPE && previous->type == type)
            continue;
        Symbol *symbol = declare_symbol(checker, checker->scope, SYMBOL_TYPE, name, declarator->location);
        symbol->type = type;
        symbol->modifiers = aliased.modifiers;
        symbol->dependence = aliased.is_dependent ? DEPENDS_IN_TYPE : 0;
    }
}

static Scope *open_namespace(Checker *checker, Scope *parent, const Name *name, SourceLocation location) {
    const Symbol *previous = find_own_symbol(checker, parent, name);
    if (previous != NULL && previous->kind == SYMBOL_NAMESPACE)
        return previous->namespace;
    Scope *scope = new_scope(checker, SCOPE_NAMESPACE, parent);
    scope->name = name;
    declare_symbol(checker, parent, SYMBOL_NAMESPACE, name, location)->namespace = scope;
    return scope;
}

static Scope *open_named_namespace(Checker *checker, const SyntaxName *name) {
    Scope *parent = name->qualifier != NULL ? open_named_namespace(checker, name->qualifier) : checker->scope;
    return open_namespace(checker, parent, name->name, name->location);
}

static void check_namespace(Checker *checker, const SyntaxDeclaration *syntax) {
    Scope *outer = checker->scope;
    // With one translation unit, an unnamed namespace hides nothing.
    if (syntax->name != NULL)
        checker->scope = open_named_namespace(checker, syntax->name);
    FOR_EACH(member, syntax->members)
        check_declaration(checker, *member);
    checker->scope = outer;
}

static void use_namespace(Checker *checker, const SyntaxName *name) {
    Scope *used = resolve_scope(checker, name);
    if (used != NULL && used->kind != SCOPE_NAMESPACE)
        report_error(checker->context, name->location, "'%s' is not a namespace", name->name->text);
    else if (used != NULL)
        LIST_PUSH(checker->arena, checker->scope->included, (Included){.scope = used, .order = next_order(checker)});
    checker->scope->using_location = name->location;
}

static void use_functions(Checker *checker, const SyntaxName *name, Scope *source) {
    Overloads used = {0};
    collect_overloads(checker, source, name->name, &used);
    Symbol *symbol = overload_set(checker, checker->scope, name->name, name->location);
    FOR_EACH(overload, used) {
        take_steps(checker, (uint64_t)symbol->overloads.count * STEPS_OF_CANDIDATE);
        Overload copy = *overload;
        copy.using_count += checker->scope->kind == SCOPE_RECORD;
        if (!has_overload(&symbol->overloads, overload))
            add_overload(checker, symbol, copy);
    }
}

static void use_name(Checker *checker, const SyntaxName *name) {
    Lookup lookup = look_up_name(checker, name, WANT_ANYTHING);
    if (lookup.symbol == NULL) {
        report_undeclared(checker, name, &lookup, "identifier");
    } else if (lookup.symbol->kind == SYMBOL_FUNCTIONS) {
        use_functions(checker, name, lookup.scope);
    } else {
        copy_symbol(checker, checker->scope, lookup.symbol, name->location);
    }
}

static void check_static_assertion(Checker *checker, const SyntaxDeclaration *syntax) {
    Expression *condition = check_expression(checker, syntax->condition);
    int64_t value;
    if (is_error(condition))
        return;
    if (!evaluate_integer(condition, &value))
        report_error(checker->context, condition->location, "static assertion is not constant");
    else if (value == 0)
        report_error(checker->context, syntax->location, "static assertion failed%s%s", syntax->message ? ": " : "",
                     syntax->message ? syntax->message : "");
}

void check_local_declaration(Checker *checker, const SyntaxDeclaration *syntax, VariableList *variables) {
    prefetch_along(syntax, FORWARDS);
    if (syntax->template_head != NULL) {
        declare_template(checker, syntax);
        return;
    }
    if (!takes_attributes(syntax->kind))
        review_attributes(checker, &syntax->attributes, ON_OTHER);
    switch (syntax->kind) {
    case SYNTAX_VARIABLES: declare_variables(checker, syntax, variables); break;
    case SYNTAX_TYPEDEF: declare_typedefs(checker, syntax); break;
    case SYNTAX_FUNCTION: declare_function(checker, syntax); break;
    case SYNTAX_BUFFER: declare_buffer(checker, syntax); break;
    case SYNTAX_NAMESPACE: check_namespace(checker, syntax); break;
    case SYNTAX_USING_NAMESPACE: use_namespace(checker, syntax->name); break;
    case SYNTAX_USING: use_name(checker, syntax->name); break;
    case SYNTAX_STATIC_ASSERT: check_static_assertion(checker, syntax); break;
    case SYNTAX_RECORD:
    case SYNTAX_ENUM: break; // they arrive inside a type
    }
}

void check_declaration(Checker *checker, const SyntaxDeclaration *syntax) {
    uint32_t first_body = checker->pending.count;
    check_local_declaration(checker, syntax, NULL);
    if (checker->scope->kind == SCOPE_NAMESPACE)
        check_pending_bodies(checker, syntax, first_body);
}

// A template is checked in its instances. Of one that has none, this much can be said all the same.
static void check_names_of_templates(Checker *checker, const SyntaxNameList *undeclared) {
    FOR_EACH(each, *undeclared) {
        const SyntaxName *name = *each;
        bool is_builtin = find_builtin_type(name->name, false) != NULL;
        for (int is_vulkan = 0; is_vulkan < 2; is_vulkan++)
            is_builtin |= is_intrinsic(checker, name->name, is_vulkan) ||
                          find_builtin_value(checker, name->name, is_vulkan, name->location) != NULL;
        if (!is_builtin)
            report_undeclared(checker, name, &(Lookup){0}, "identifier");
    }
}

Checker *start_checker(Context *context, const SyntaxUnit *unit) {
    Program *program = ARENA_NEW(context->type_arena, Program);
    *program = (Program){.context = context, .types = {.arena = context->type_arena}, .start = unit->start};
    Checker *checker = ARENA_NEW(unit->arena, Checker);
    *checker = (Checker){.context = context,
                         .arena = unit->arena,
                         .language = language_of(context->options),
                         .program = program,
                         .point_of_use = NO_HORIZON};
    checker->scope = checker->global_scope = new_scope(checker, SCOPE_NAMESPACE, NULL);
    checker->vulkan_scope = open_namespace(checker, checker->global_scope, intern(context, "vk"), unit->start);
    return checker;
}

void resume_checker(Checker *checker, Context *context) {
    checker->context = checker->program->context = context;
    checker->substitution_failure = NULL;
}

void check_new_declarations(Checker *checker, const SyntaxUnit *unit) {
    while (checker->checked_count < unit->declarations.count)
        check_declaration(checker, unit->declarations.items[checker->checked_count++]);
}

Program *finish_checking(Checker *checker, const SyntaxUnit *unit) {
    check_new_declarations(checker, unit);
    check_remaining_bodies(checker);
    spread_coherence(checker);
    if (!has_errors(checker->context))
        check_names_of_templates(checker, &unit->undeclared_names);
    assert(checker->depth == 0 && checker->template_depth == 0 && checker->scope == checker->global_scope);
    // Matching gives up when it is past the limit, which must not go unnoticed.
    count_creation(checker, 0, unit->start);
    return checker->program;
}
