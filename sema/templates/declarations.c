// Declares templates and their specializations.
#include "sema/declarations/declarations.h"

#include "sema/templates/internal.h"

const SyntaxDeclaration *struct_of(const SyntaxDeclaration *declaration) {
    bool is_struct = declaration->kind == SYNTAX_VARIABLES && declaration->type->kind == SYNTAX_TYPE_DEFINITION;
    return is_struct ? declaration->type->definition : NULL;
}

const SyntaxName *declared_name(const SyntaxDeclaration *declaration) {
    if (struct_of(declaration) != NULL)
        return struct_of(declaration)->name;
    return declaration->declarators.count > 0 ? declaration->declarators.items[0].name : NULL;
}

bool symbol_is_type(const Symbol *symbol) {
    return symbol->kind == SYMBOL_TYPE ||
           (symbol->kind == SYMBOL_TEMPLATE && symbol->template->kind != TEMPLATE_VARIABLE);
}

Template *template_of(const Symbol *symbol) {
    if (symbol->kind == SYMBOL_TEMPLATE)
        return symbol->template;
    const Record *owner = symbol->owner->record;
    return symbol->kind == SYMBOL_TYPE && owner != NULL && symbol->name == owner->name ? owner->origin : NULL;
}

Generic generic_here(Checker *checker, const SyntaxDeclaration *syntax, const SyntaxTemplateHead *head, Scope *home) {
    return (Generic){syntax, head, scope_with_horizon(checker, home, current_horizon(checker))};
}

Template *new_template(Checker *checker, TemplateKind kind, Scope *home, const Generic *generic) {
    const SyntaxName *name = declared_name(generic->syntax);
    Template *template = ARENA_NEW(checker->arena, Template);
    *template = (Template){.kind = kind,
                           .as_argument = {.kind = TYPE_TEMPLATE, .template = template},
                           .name = name->name,
                           .location = name->location,
                           .home = home,
                           .declaration = *generic,
                           .primary.generic = *generic};
    return template;
}

Template *find_template(Checker *checker, const SyntaxName *name) {
    const Symbol *symbol = look_up_name(checker, name, WANT_TYPE).symbol;
    Template *template = symbol != NULL ? template_of(symbol) : NULL;
    if (template == NULL)
        report_error(checker->context, name->location, "'%s' is not a template", name->name->text);
    return template;
}

static TemplateKind kind_of(const SyntaxDeclaration *syntax) {
    return struct_of(syntax) ? TEMPLATE_STRUCT : syntax->kind == SYNTAX_TYPEDEF ? TEMPLATE_ALIAS : TEMPLATE_VARIABLE;
}

static bool only_declares(const SyntaxDeclaration *syntax) {
    return struct_of(syntax) != NULL && !struct_of(syntax)->is_definition;
}

static void redeclare(Checker *checker, Definition *definition, const Generic *generic) {
    const SyntaxName *name = declared_name(generic->syntax);
    if (only_declares(definition->generic.syntax))
        definition->generic = *generic;
    else if (!only_declares(generic->syntax))
        report_redefinition(checker, name->name, name->location, declared_name(definition->generic.syntax)->location);
}

// ---- Specializations

static const Pattern *meaning_of(Checker *checker, const Template *template, Definition *definition) {
    if (definition->meaning == NULL)
        definition->meaning = substituted_arguments(checker, template, &definition->generic, NULL, READ_BY_MEANING);
    return definition->meaning;
}

// An alias inside a condition hides from the spelling that two specializations are one.
static Definition *find_same_specialization(Checker *checker, const Template *template, Definition *added) {
    FOR_EACH(each, template->specializations) {
        take_steps(checker, STEPS_OF_CANDIDATE);
        if ((*each)->generic.head->parameters.count == added->generic.head->parameters.count &&
            same_pattern(checker, (*each)->pattern, added->pattern, OPAQUE_ALIKE) &&
            same_pattern(checker, meaning_of(checker, template, *each), meaning_of(checker, template, added),
                         OPAQUE_BY_SPELLING))
            return *each;
    }
    return NULL;
}

static void specialize_partially(Checker *checker, Template *template, const SyntaxDeclaration *syntax, Scope *scope) {
    Definition specialization = {.order = next_order(checker)};
    specialization.generic = generic_here(checker, syntax, syntax->template_head, scope);
    specialization.pattern = pattern_of_arguments(checker, &specialization.generic, template, declared_name(syntax));
    if (specialization.pattern == NULL)
        return;
    Definition *previous = find_same_specialization(checker, template, &specialization);
    if (previous != NULL)
        redeclare(checker, previous, &specialization.generic);
    else
        LIST_PUSH(checker->arena, template->specializations,
                  (Definition *)arena_copy(checker->arena, &specialization, sizeof specialization));
}

static void declare_specialization(Checker *checker, Scope *scope, const SyntaxDeclaration *syntax) {
    const SyntaxName *name = declared_name(syntax);
    Template *template = find_template(checker, name);
    if (template == NULL)
        return;
    if (template->kind != kind_of(syntax) || template->kind == TEMPLATE_ALIAS)
        report_error(checker->context, name->location, "this cannot specialize '%s'", name->name->text);
    else if (syntax->template_head->parameters.count == 0)
        specialize_explicitly(checker, template, syntax);
    else
        specialize_partially(checker, template, syntax, scope->is_instance ? scope : template->home);
}

// `template <> struct Box<int>::Lid {...};` and `template <> const int Box<int>::size = 1;`
static void specialize_member(Checker *checker, const Scope *home, const SyntaxDeclaration *syntax) {
    const SyntaxName *name = declared_name(syntax);
    const Symbol *symbol = find_own_symbol(checker, home, name->name);
    if (symbol != NULL && struct_of(syntax) != NULL && symbol->kind == SYMBOL_TYPE &&
        symbol->type->kind == TYPE_STRUCT) {
        specialize_struct(checker, symbol->type->record, struct_of(syntax));
    } else if (symbol != NULL && kind_of(syntax) == TEMPLATE_VARIABLE && symbol->kind == SYMBOL_VARIABLE) {
        symbol->variable->postponed = NULL;
        symbol->variable->is_specialized = true;
        declare_variables(checker, syntax, NULL);
    } else {
        report_error(checker->context, name->location, "'%s' matches no declaration", name->name->text);
    }
}

// ---- Templates

static uint32_t count_defaults(const SyntaxTemplateHead *head) {
    uint32_t count = 0;
    FOR_EACH(parameter, head->parameters)
        count += has_default_argument(parameter);
    return count;
}

void declare_named_template(Checker *checker, Scope *home, Scope *scope, const SyntaxDeclaration *syntax) {
    const SyntaxName *name = declared_name(syntax);
    const SyntaxTemplateHead *head = syntax->template_head;
    if (name->has_arguments) {
        declare_specialization(checker, scope, syntax);
        return;
    }
    if (name->qualifier != NULL && head->parameters.count == 0) {
        specialize_member(checker, home, syntax);
        return;
    }
    TemplateKind kind = kind_of(syntax);
    Generic generic = generic_here(checker, syntax, head, scope);
    const Symbol *previous = find_own_symbol(checker, home, name->name);
    Template *template = previous != NULL && previous->kind == SYMBOL_TEMPLATE ? previous->template : NULL;
    if (template != NULL && kind == TEMPLATE_STRUCT && template->kind == kind &&
        template->declaration.head->parameters.count == head->parameters.count) {
        redeclare(checker, &template->primary, &generic);
        if (count_defaults(head) > count_defaults(template->declaration.head))
            template->declaration = generic;
        return;
    }
    Symbol *symbol = declare_symbol(checker, home, SYMBOL_TEMPLATE, name->name, name->location);
    // An alias does not see its own name.
    if (kind != TEMPLATE_ALIAS)
        generic.scope->horizon = current_horizon(checker);
    symbol->template = new_template(checker, kind, home, &generic);
}

void declare_template(Checker *checker, const SyntaxDeclaration *syntax) {
    bool is_declarable =
        syntax->kind == SYNTAX_FUNCTION || syntax->kind == SYNTAX_TYPEDEF || syntax->kind == SYNTAX_VARIABLES;
    const SyntaxName *name = is_declarable ? declared_name(syntax) : NULL;
    if (name == NULL || (struct_of(syntax) != NULL && struct_of(syntax)->kind == SYNTAX_ENUM)) {
        report_error(checker->context, syntax->location, "this declaration cannot be a template");
        return;
    }
    checker->postpones_bodies |= checker->scope->horizon == NO_HORIZON;
    if (declare_outside_member(checker, syntax))
        return;
    Scope *home = name->qualifier != NULL ? resolve_scope(checker, name->qualifier) : checker->scope;
    if (home == NULL)
        return;
    if (syntax->kind != SYNTAX_FUNCTION)
        declare_named_template(checker, home, home, syntax);
    else if (syntax->template_head->parameters.count == 0)
        specialize_function(checker, home, syntax);
    else
        declare_function_template(checker, home, home, syntax);
}
