// The members of a struct template that are defined outside it.
#include "sema/declarations/declarations.h"
#include "sema/declarations/functions.h"
#include "sema/templates/internal.h"

// In `template <typename T> template <typename U> void Box<T>::Lid<U>::open()`, each head belongs to the next
// qualifier that has arguments. These give the one after `previous`, the first after NULL, and NULL after the last.
static const SyntaxName *next_owner(const SyntaxDeclaration *syntax, const SyntaxName *previous) {
    const SyntaxName *owner = NULL;
    for (const SyntaxName *part = declared_name(syntax)->qualifier; part != previous; part = part->qualifier)
        owner = part->has_arguments ? part : owner;
    return owner;
}

static const SyntaxTemplateHead *next_head(const SyntaxDeclaration *syntax, const SyntaxTemplateHead *previous) {
    const SyntaxTemplateHead *next = NULL;
    for (const SyntaxTemplateHead *head = syntax->template_head; head != previous; head = head->outer)
        next = head;
    return next;
}

// Makes the member's parameters the current scope, inside `home`.
static bool enter_member(Checker *checker, const OutsideMember *member, const Record *record, Scope *home) {
    Generic generic = member->generic;
    generic.scope = scope_with_horizon(checker, home, generic.scope->horizon);
    // The parameters of the outer heads come along, under the names that they have here.
    for (const Scope *scope = member->generic.scope; scope->kind == SCOPE_TEMPLATE; scope = scope->parent) {
        for (const Symbol *parameter = scope->symbols; parameter != NULL; parameter = parameter->next)
            copy_symbol(checker, generic.scope, parameter, parameter->location);
    }
    Deduction deduction = begin_deduction(checker, &generic, NULL);
    return deduce_from_arguments(&deduction, member->pattern, &record->arguments) &&
           bind_deduction(&deduction, generic.syntax->location, &(TemplateArguments){0});
}

static const Postponed *postpone(Checker *checker, const SyntaxDeclaration *syntax) {
    return arena_copy(checker->arena, &(Postponed){.syntax = syntax, .scope = checker->scope}, sizeof(Postponed));
}

void instantiate_static_member(Checker *checker, Variable *member, SourceLocation use) {
    const Postponed *definition = member->postponed;
    member->postponed = NULL;
    Instantiation instantiation = begin_instantiation(checker, definition->scope, use);
    define_static_member(checker, definition->syntax, &definition->syntax->declarators.items[0]);
    end_instantiation(checker, &instantiation, member->name);
}

static bool define_method(Checker *checker, const Scope *home, const SyntaxDeclaration *syntax) {
    const Function *definition = build_function(checker, syntax);
    Function *declared = find_same_function(checker, home, definition);
    if (declared != NULL && declared->specialization_order == 0)
        adopt_definition(checker, declared, definition);
    return declared != NULL;
}

static bool define_data_or_struct(Checker *checker, const Symbol *symbol, const SyntaxDeclaration *syntax) {
    if (struct_of(syntax) != NULL) {
        if (symbol->kind != SYMBOL_TYPE || symbol->type->kind != TYPE_STRUCT || !struct_of(syntax)->is_definition)
            return false;
        symbol->type->record->postponed = postpone(checker, struct_of(syntax));
        return true;
    }
    if (symbol->kind != SYMBOL_VARIABLE || syntax->kind != SYNTAX_VARIABLES)
        return false;
    Variable *member = symbol->variable;
    if (member->is_specialized)
        return true;
    member->postponed = postpone(checker, syntax);
    if (member->is_used)
        instantiate_static_member(checker, member, syntax->location);
    return true;
}

static void define_member(Checker *checker, Scope *home, const Generic *generic) {
    const SyntaxDeclaration *syntax = generic->syntax;
    const SyntaxName *name = declared_name(syntax);
    const Symbol *symbol = find_own_symbol(checker, home, name->name);
    if (syntax->template_head != generic->head && syntax->kind == SYNTAX_FUNCTION)
        declare_function_template(checker, home, checker->scope, syntax);
    else if (syntax->template_head != generic->head)
        declare_named_template(checker, home, checker->scope, syntax);
    else if (symbol == NULL || !(syntax->kind == SYNTAX_FUNCTION ? define_method(checker, home, syntax)
                                                                 : define_data_or_struct(checker, symbol, syntax)))
        report_error(checker->context, name->location, "'%s' matches no declaration in '%s'", name->name->text,
                     home->name != NULL ? home->name->text : "");
}

static bool declare_for_next_owner(Checker *checker, const SyntaxDeclaration *syntax, const SyntaxTemplateHead *head,
                                   const SyntaxName *owner);

static void apply_outside_member(Checker *checker, const OutsideMember *member, Record *record) {
    const SyntaxDeclaration *syntax = member->generic.syntax;
    const SyntaxName *name = declared_name(syntax);
    Instantiation instantiation = begin_instantiation(checker, record->scope, name->location);
    if (enter_member(checker, member, record, record->scope) &&
        !declare_for_next_owner(checker, syntax, member->generic.head, member->owner)) {
        Scope *home = name->qualifier == member->owner ? record->scope : resolve_scope(checker, name->qualifier);
        if (home == record->scope || (home != NULL && enter_member(checker, member, record, home)))
            define_member(checker, home, &member->generic);
    }
    end_instantiation(checker, &instantiation, record->name);
}

void apply_outside_members(Checker *checker, Definition *definition, Record *record) {
    LIST_PUSH(checker->arena, definition->records, record);
    for (uint32_t i = 0; i < definition->outside_members.count; i++)
        apply_outside_member(checker, &definition->outside_members.items[i], record);
}

static bool lists_own_parameters(const Pattern *arguments) {
    for (uint32_t i = 0; i < arguments->parts.count; i++) {
        const Pattern *part = &arguments->parts.items[i];
        if (part->kind != PATTERN_PARAMETER || part->index != i || part->argument.qualifiers != 0)
            return false;
    }
    return true;
}

static Definition *find_specialization(Checker *checker, const Template *template, const SyntaxTemplateHead *head,
                                       const Pattern *arguments, Strictness strictness) {
    FOR_EACH(specialization, template->specializations) {
        take_steps(checker, STEPS_OF_CANDIDATE);
        if ((*specialization)->generic.head->parameters.count == head->parameters.count &&
            same_pattern(checker, (*specialization)->pattern, arguments, strictness))
            return *specialization;
    }
    return NULL;
}

static Definition *definition_owning(Checker *checker, Template *template, const OutsideMember *member) {
    if (lists_own_parameters(member->pattern))
        return &template->primary;
    Definition *definition =
        find_specialization(checker, template, member->generic.head, member->pattern, OPAQUE_BY_SPELLING);
    return definition != NULL
               ? definition
               : find_specialization(checker, template, member->generic.head, member->pattern, OPAQUE_ALIKE);
}

static void add_outside_member(Checker *checker, const SyntaxDeclaration *syntax, const SyntaxTemplateHead *head,
                               const SyntaxName *owner) {
    Template *template = find_template(checker, owner);
    if (template == NULL)
        return;
    OutsideMember member = {.generic = generic_here(checker, syntax, head, checker->scope), .owner = owner};
    member.pattern = pattern_of_arguments(checker, &member.generic, template, owner);
    if (member.pattern == NULL)
        return;
    Definition *definition = template->kind == TEMPLATE_STRUCT ? definition_owning(checker, template, &member) : NULL;
    if (definition == NULL) {
        report_error(checker->context, owner->location,
                     "these arguments are neither those of '%s' nor of a partial specialization", template->name->text);
        return;
    }
    LIST_PUSH(checker->arena, definition->outside_members, member);
    for (uint32_t i = 0, count = definition->records.count; i < count; i++)
        apply_outside_member(checker, &member, definition->records.items[i]);
}

// A head without parameters names one instance, which lookup finds by itself.
static bool declare_for_next_owner(Checker *checker, const SyntaxDeclaration *syntax, const SyntaxTemplateHead *head,
                                   const SyntaxName *owner) {
    do {
        head = next_head(syntax, head);
        owner = next_owner(syntax, owner);
    } while (head != NULL && owner != NULL && head->parameters.count == 0);
    if (head != NULL && owner != NULL)
        add_outside_member(checker, syntax, head, owner);
    return head != NULL && owner != NULL;
}

bool declare_outside_member(Checker *checker, const SyntaxDeclaration *syntax) {
    return declare_for_next_owner(checker, syntax, NULL, NULL);
}
