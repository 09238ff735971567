// Declares templates, their specializations, and the members that are defined outside them.
#include "sema/template_declarations.h"

#include "sema/declarations.h"
#include "sema/deduction.h"
#include "sema/functions.h"

const SyntaxDeclaration *struct_of(const SyntaxDeclaration *declaration) {
    bool is_struct = declaration->kind == SYNTAX_VARIABLES && declaration->type->kind == SYNTAX_TYPE_DEFINITION;
    return is_struct ? declaration->type->definition : NULL;
}

const SyntaxName *declared_name(const SyntaxDeclaration *declaration) {
    if (struct_of(declaration) != NULL)
        return struct_of(declaration)->name;
    return declaration->declarators.count > 0 ? declaration->declarators.items[0].name : NULL;
}

static Template *find_undefined_template(const Checker *checker, const Scope *home, const SyntaxDeclaration *syntax) {
    const Symbol *symbol = find_own_symbol(checker, home, declared_name(syntax)->name);
    if (symbol == NULL || symbol->kind != SYMBOL_FUNCTIONS)
        return NULL;
    take_steps(checker, (uint64_t)symbol->overloads.count * STEPS_OF_CANDIDATE);
    FOR_EACH(overload, symbol->overloads) {
        Template *template = overload->template;
        if (template != NULL && template->declaration->body == NULL && syntax->body != NULL &&
            same_function_template(template->declaration, syntax))
            return template;
    }
    return NULL;
}

void define_member_template(Checker *checker, Scope *home, Scope *scope, const SyntaxDeclaration *syntax) {
    Template *template = syntax->kind == SYNTAX_FUNCTION ? find_undefined_template(checker, home, syntax) : NULL;
    if (template == NULL) {
        report_error(checker->context, declared_name(syntax)->location, "'%s' matches no declaration",
                     declared_name(syntax)->name->text);
        return;
    }
    template->declaration = syntax;
    template->scope = scope;
}

static Template *new_template(Checker *checker, TemplateKind kind, const SyntaxDeclaration *syntax) {
    Template *template = ARENA_NEW(checker->arena, Template);
    *template = (Template){.kind = kind,
                           .as_argument = {.kind = TYPE_TEMPLATE, .template = template},
                           .name = declared_name(syntax)->name,
                           .location = declared_name(syntax)->location,
                           .head = syntax->template_head,
                           .first_declaration = syntax,
                           .declaration = syntax,
                           .scope = checker->scope};
    return template;
}

static void declare_function_template(Checker *checker, Scope *home, const SyntaxDeclaration *syntax) {
    const SyntaxName *name = declared_name(syntax);
    if (syntax->template_head->parameters.count == 0) {
        specialize_function(checker, home, syntax);
    } else if (name->qualifier != NULL || find_undefined_template(checker, home, syntax) != NULL) {
        define_member_template(checker, home, home, syntax);
    } else {
        Symbol *symbol = overload_set(checker, home, name->name, name->location);
        LIST_PUSH(checker->arena, symbol->overloads,
                  (Overload){.template = new_template(checker, TEMPLATE_FUNCTION, syntax),
                             .order = checker->declaration_count});
    }
}

static Template *find_template(Checker *checker, const SyntaxName *name) {
    const Symbol *symbol = look_up_name(checker, name, WANT_TYPE).symbol;
    if (symbol != NULL && symbol->kind == SYMBOL_TEMPLATE)
        return symbol->template;
    report_error(checker->context, name->location, "'%s' is not a template", name->name->text);
    return NULL;
}

static void add_outside_member(Checker *checker, const SyntaxDeclaration *syntax) {
    Template *template = find_template(checker, declared_name(syntax)->qualifier);
    if (template == NULL)
        return;
    LIST_PUSH(checker->arena, template->outside_members, syntax);
    for (uint32_t i = 0, count = template->records.count; i < count; i++)
        apply_outside_member(checker, template->records.items[i], syntax);
}

static void declare_named_template(Checker *checker, Scope *home, const SyntaxDeclaration *syntax) {
    const SyntaxName *name = declared_name(syntax);
    TemplateKind kind = struct_of(syntax)                ? TEMPLATE_STRUCT
                        : syntax->kind == SYNTAX_TYPEDEF ? TEMPLATE_ALIAS
                                                         : TEMPLATE_VARIABLE;
    const Symbol *previous = find_own_symbol(checker, home, name->name);
    Template *template = previous != NULL && previous->kind == SYMBOL_TEMPLATE ? previous->template : NULL;
    if (name->has_arguments) {
        template = find_template(checker, name);
        if (template != NULL && template->kind == kind)
            LIST_PUSH(checker->arena, template->specializations, syntax);
    } else if (template != NULL && kind == TEMPLATE_STRUCT && template->kind == kind &&
               template->head->parameters.count == syntax->template_head->parameters.count &&
               !(struct_of(syntax)->is_definition && struct_of(template->declaration)->is_definition)) {
        if (struct_of(syntax)->is_definition)
            template->declaration = syntax;
    } else {
        declare_symbol(checker, home, SYMBOL_TEMPLATE, name->name, name->location)->template =
            new_template(checker, kind, syntax);
    }
}

void declare_template(Checker *checker, const SyntaxDeclaration *syntax) {
    bool is_declarable =
        syntax->kind == SYNTAX_FUNCTION || syntax->kind == SYNTAX_TYPEDEF || syntax->kind == SYNTAX_VARIABLES;
    const SyntaxName *name = is_declarable ? declared_name(syntax) : NULL;
    if (name == NULL || (struct_of(syntax) != NULL && struct_of(syntax)->kind == SYNTAX_ENUM)) {
        report_error(checker->context, syntax->location, "this declaration cannot be a template");
        return;
    }
    const SyntaxTemplateHead *outermost =
        syntax->template_head->outer ? syntax->template_head->outer : syntax->template_head;
    checker->declaration_count++;
    if (checker->template_depth == 0)
        *map_slot(&checker->horizons, checker->arena, pointer_key(outermost)) =
            arena_copy(checker->arena, &checker->declaration_count, sizeof(uint32_t));
    if (name->qualifier != NULL && name->qualifier->has_arguments && outermost->parameters.count > 0) {
        add_outside_member(checker, syntax);
        return;
    }
    Scope *home = name->qualifier != NULL ? resolve_scope(checker, name->qualifier) : checker->scope;
    if (home == NULL)
        return;
    if (syntax->kind == SYNTAX_FUNCTION)
        declare_function_template(checker, home, syntax);
    else if (name->qualifier != NULL && !name->has_arguments && struct_of(syntax) == NULL &&
             syntax->kind == SYNTAX_VARIABLES)
        declare_variables(checker, syntax, NULL);
    else
        declare_named_template(checker, home, syntax);
}
