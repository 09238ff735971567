// The instances of structs, aliases and variables, and the choice among partial specializations.
#include "sema/declarations/declarations.h"
#include "sema/declarations/records.h"
#include "sema/templates/internal.h"

// A definition, and the scope in which its parameters have their values.
typedef struct Match {
    Definition *definition;
    Scope *scope;
} Match;

typedef LIST(Match) Matches;

// NULL if the specialization is not for these arguments.
static Scope *match_specialization(Checker *checker, const Instance *instance, const Definition *specialization) {
    const Generic *generic = &specialization->generic;
    const SyntaxName *name = declared_name(generic->syntax);
    Deduction deduction = begin_deduction(checker, generic, NULL);
    if (!deduce_from_arguments(&deduction, specialization->pattern, &instance->arguments))
        return NULL;
    Trial trial = begin_trial(checker, generic->scope, name->location);
    bool matches = bind_deduction(&deduction, name->location, &(TemplateArguments){0}) &&
                   named_instance(checker, instance->template, name) == instance;
    Scope *scope = checker->scope;
    return end_trial(checker, &trial) && matches ? scope : NULL;
}

static bool is_more_specialized(Checker *checker, const Template *template, const Match *one, const Match *other) {
    return covers_specialization(checker, template, other->definition, one->definition) &&
           !covers_specialization(checker, template, one->definition, other->definition);
}

static Match most_specialized(Checker *checker, const Template *template, const Matches *matches, SourceLocation use) {
    const Match *best = matches->items;
    FOR_EACH(match, *matches)
        best = match != best && is_more_specialized(checker, template, match, best) ? match : best;
    FOR_EACH(match, *matches) {
        if (match == best || is_more_specialized(checker, template, best, match))
            continue;
        report_error(checker->context, use, "the partial specializations of '%s' are ambiguous", template->name->text);
        report_note(checker->context, best->definition->generic.syntax->location, "this one matches");
        report_note(checker->context, match->definition->generic.syntax->location, "this one matches too");
        break;
    }
    return *best;
}

// Makes the scope of the definition's parameters the current one. NULL after a report.
static Definition *enter_definition(Checker *checker, Template *template, const Instance *instance,
                                    SourceLocation use) {
    Matches matches = {0};
    for (uint32_t i = 0; i < template->specializations.count; i++) {
        Definition *specialization = template->specializations.items[i];
        Scope *scope = specialization->order <= checker->point_of_use
                           ? match_specialization(checker, instance, specialization)
                           : NULL;
        if (scope != NULL)
            LIST_PUSH(checker->arena, matches, (Match){specialization, scope});
    }
    if (matches.count == 0)
        return bind_arguments(checker, &template->primary.generic, &instance->arguments, use) ? &template->primary
                                                                                              : NULL;
    Match best = most_specialized(checker, template, &matches, use);
    checker->scope = best.scope;
    return best.definition;
}

void check_not_specialized_later(Checker *checker, const Name *name, uint32_t specialization_order,
                                 SourceLocation use) {
    if (specialization_order > checker->point_of_use)
        report_error(checker->context, use, "'%s' is specialized after this use", name->text);
}

// ---- Structs

static Record *record_of(Checker *checker, Template *template, Instance *instance) {
    if (instance->type.type == NULL) {
        Record *record = create_record(checker->context, template->name, template->location);
        record->origin = template;
        record->arguments = instance->arguments;
        record->home = template->home;
        instance->type.type = record->type;
    }
    return instance->type.type->record;
}

// Without a definition the struct stays incomplete, and is tried again when it is next needed.
static void define_instance_of_struct(Checker *checker, Record *record, SourceLocation use) {
    Instance *instance = find_instance(checker, record->origin, record->arguments);
    // A specialization's condition may ask for the very struct that it is tried for.
    if (instance->is_started)
        return;
    instance->is_started = true;
    Definition *definition = enter_definition(checker, record->origin, instance, use);
    instance->is_started = definition != NULL && struct_of(definition->generic.syntax)->is_definition;
    if (!instance->is_started)
        return;
    define_struct(checker, record, struct_of(definition->generic.syntax), checker->scope);
    apply_outside_members(checker, definition, record);
}

void instantiate_record(Checker *checker, Record *record, SourceLocation use) {
    if (record->specialization_order != 0) {
        check_not_specialized_later(checker, record->name, record->specialization_order, use);
        return;
    }
    if (record->scope != NULL || (record->origin == NULL && record->postponed == NULL))
        return;
    Instantiation instantiation = begin_instantiation(checker, record->home, use);
    if (record->origin != NULL)
        define_instance_of_struct(checker, record, use);
    else
        define_struct(checker, record, record->postponed->syntax, record->postponed->scope);
    end_instantiation(checker, &instantiation, record->name);
}

// ---- Aliases and variables

static bool is_circular(Checker *checker, const Instance *instance, SourceLocation use) {
    if (instance->is_started)
        report_error(checker->context, use, "'%s' is defined by itself", instance->template->name->text);
    return instance->is_started;
}

// What fails may do so in a trial, whose errors are withdrawn, and then has to fail again elsewhere.
static void substitute_alias(Checker *checker, Instance *instance, SourceLocation use) {
    const Generic *generic = &instance->template->declaration;
    const SyntaxDeclarator *declarator = &generic->syntax->declarators.items[0];
    Instantiation substitution = begin_substitution(checker, generic->scope, use);
    QualifiedType aliased = {.type = &error_type};
    instance->is_started = true;
    if (bind_arguments(checker, generic, &instance->arguments, use))
        aliased = resolve_declared_type(checker, resolve_type(checker, generic->syntax->type), declarator);
    instance->is_started = false;
    if (end_substitution(checker, &substitution, instance->template->name) && aliased.type->kind != TYPE_ERROR)
        instance->type = aliased;
}

QualifiedType instantiate_type(Checker *checker, Template *template, const SyntaxName *name) {
    Instance *instance = named_instance(checker, template, name);
    if (instance != NULL && template->kind == TEMPLATE_STRUCT)
        return (QualifiedType){.type = record_of(checker, template, instance)->type};
    if (instance != NULL && instance->type.type == NULL && !is_circular(checker, instance, name->location))
        substitute_alias(checker, instance, name->location);
    return instance != NULL && instance->type.type != NULL ? instance->type : (QualifiedType){.type = &error_type};
}

Variable *instantiate_variable(Checker *checker, Template *template, const SyntaxName *name) {
    Instance *instance = named_instance(checker, template, name);
    if (instance == NULL)
        return NULL;
    check_not_specialized_later(checker, template->name, instance->specialization_order, name->location);
    if (instance->variable != NULL || is_circular(checker, instance, name->location))
        return instance->variable;
    Instantiation instantiation = begin_instantiation(checker, template->home, name->location);
    instance->is_started = true;
    const Definition *definition = enter_definition(checker, template, instance, name->location);
    if (definition != NULL)
        instance->variable = declare_variable_instance(checker, definition->generic.syntax);
    end_instantiation(checker, &instantiation, template->name);
    return instance->variable;
}

// ---- Explicit specializations, which are plain declarations under an instance's name

static bool may_be_specialized(Checker *checker, const SyntaxName *name, bool is_defined, bool is_specialized,
                               SourceLocation previous) {
    if (is_defined && is_specialized)
        report_redefinition(checker, name->name, name->location, previous);
    else if (is_defined)
        report_error(checker->context, name->location, "'%s' is specialized after it was used", name->name->text);
    return !is_defined;
}

void specialize_struct(Checker *checker, Record *record, const SyntaxDeclaration *syntax) {
    bool is_specialized = record->specialization_order != 0;
    if ((is_specialized && !syntax->is_definition) ||
        !may_be_specialized(checker, syntax->name, record->scope != NULL, is_specialized, record->location))
        return;
    record->specialization_order = is_specialized ? record->specialization_order : next_order(checker);
    record->location = syntax->location;
    if (syntax->is_definition)
        define_struct(checker, record, syntax, reopen_scope(checker, record->home));
}

void specialize_explicitly(Checker *checker, Template *template, const SyntaxDeclaration *syntax) {
    const SyntaxName *name = declared_name(syntax);
    Instance *instance = named_instance(checker, template, name);
    if (instance == NULL)
        return;
    if (template->kind == TEMPLATE_STRUCT) {
        specialize_struct(checker, record_of(checker, template, instance), struct_of(syntax));
    } else if (may_be_specialized(checker, name, instance->is_started, instance->specialization_order != 0,
                                  instance->variable != NULL ? instance->variable->location : template->location)) {
        instance->specialization_order = next_order(checker);
        instance->is_started = true;
        Surroundings outer =
            enter_surroundings(checker, scope_with_horizon(checker, template->home, current_horizon(checker)));
        instance->variable = declare_variable_instance(checker, syntax);
        leave_surroundings(checker, &outer);
    }
}
