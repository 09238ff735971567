// Function templates: their redeclarations, deduction from a call, ordering, and explicit specializations.
#include "sema/declarations/functions.h"

#include "sema/declarations/attributes.h"
#include "sema/templates/internal.h"

static const Pattern *signature_of(Checker *checker, Template *template) {
    if (template->signature == NULL)
        template->signature = pattern_of_signature(checker, &template->declaration, READ_AS_WRITTEN);
    return template->signature;
}

static const Pattern *meaning_of(Checker *checker, Template *template) {
    if (template->meaning == NULL)
        template->meaning = pattern_of_signature(checker, &template->declaration, READ_BY_MEANING);
    return template->meaning;
}

// ---- Declarations

static bool has_same_outline(const SyntaxDeclaration *left, const SyntaxDeclaration *right) {
    if (left->members.count != right->members.count || left->is_const_method != right->is_const_method ||
        left->template_head->parameters.count != right->template_head->parameters.count)
        return false;
    for (uint32_t i = 0; i < left->members.count; i++) {
        if ((left->members.items[i]->type->modifiers ^ right->members.items[i]->type->modifiers) & MODIFIER_OUT)
            return false;
    }
    return true;
}

static bool is_defined(const Template *template) {
    return template->primary.generic.syntax->body != NULL;
}

// Outside its struct or namespace, a definition may spell an opaque type in another way than its declaration does.
static Template *find_previous(Checker *checker, const Scope *home, Template *template, Strictness strictness) {
    const Symbol *symbol = find_own_symbol(checker, home, template->name);
    for (uint32_t i = 0; symbol != NULL && symbol->kind == SYMBOL_FUNCTIONS && i < symbol->overloads.count; i++) {
        Template *previous = symbol->overloads.items[i].template;
        take_steps(checker, STEPS_OF_CANDIDATE);
        if (previous != NULL && previous->home == home && (strictness == OPAQUE_BY_SPELLING || !is_defined(previous)) &&
            has_same_outline(previous->declaration.syntax, template->declaration.syntax) &&
            same_pattern(checker, signature_of(checker, previous), signature_of(checker, template), OPAQUE_ALIKE) &&
            same_pattern(checker, meaning_of(checker, previous), meaning_of(checker, template), strictness))
            return previous;
    }
    return NULL;
}

void declare_function_template(Checker *checker, Scope *home, Scope *scope, const SyntaxDeclaration *syntax) {
    const SyntaxName *name = declared_name(syntax);
    Generic generic = generic_here(checker, syntax, syntax->template_head, scope);
    // The signature is only ever built in a trial, which reports nothing.
    review_attributes(checker, &syntax->attributes, ON_FUNCTION);
    FOR_EACH(parameter, syntax->members)
        review_attributes(checker, &(*parameter)->attributes, ON_PARAMETER);
    Template *template = new_template(checker, TEMPLATE_FUNCTION, home, &generic);
    Template *previous = find_previous(checker, home, template, OPAQUE_BY_SPELLING);
    if (previous == NULL && name->qualifier != NULL)
        previous = find_previous(checker, home, template, OPAQUE_ALIKE);
    // `template <> template <typename U> void Box<int>::f(U)` replaces what the struct's template has.
    bool specializes = home->is_instance && !checker->scope->is_instance;
    if (previous != NULL && previous->is_specialized && !specializes)
        return;
    if (previous != NULL && (!is_defined(previous) || (specializes && !previous->is_specialized))) {
        previous->primary.generic = generic;
        previous->is_specialized = specializes;
    } else if (previous != NULL && syntax->body != NULL) {
        report_redefinition(checker, name->name, name->location, previous->primary.generic.syntax->location);
    } else if (previous == NULL && name->qualifier != NULL) {
        report_error(checker->context, name->location, "'%s' matches no declaration", name->name->text);
    } else if (previous == NULL) {
        add_overload(checker, overload_set(checker, home, name->name, name->location),
                     (Overload){.template = template});
        generic.scope->horizon = current_horizon(checker);
    }
}

// ---- Instances

static bool has_error_type(const Function *function) {
    FOR_EACH(parameter, function->parameters) {
        if ((*parameter)->type->kind == TYPE_ERROR)
            return true;
    }
    return function->result.type->kind == TYPE_ERROR;
}

static Function *substitute_function(Checker *checker, Template *template, const Deduction *deduction,
                                     SourceLocation use) {
    Trial trial = begin_trial(checker, template->declaration.scope, use);
    TemplateArguments arguments;
    Instance *instance =
        bind_deduction(deduction, use, &arguments) ? find_instance(checker, template, arguments) : NULL;
    Function *function = instance != NULL ? instance->function : NULL;
    if (instance != NULL && function == NULL)
        function = build_function(checker, template->declaration.syntax);
    if (!end_trial(checker, &trial) || function == NULL || has_error_type(function))
        return NULL;
    if (template->is_specialized && function->origin == NULL)
        function->state = BODY_ABSENT;
    function->origin = template;
    function->arguments = instance->arguments;
    return instance->function = function;
}

void define_instance(Checker *checker, Function *function) {
    const Generic *definition = &function->origin->primary.generic;
    if (!is_defined(function->origin) || function->specialization_order != 0)
        return;
    Instantiation instantiation = begin_instantiation(checker, definition->scope, function->location);
    if (bind_arguments(checker, definition, &function->arguments, function->location))
        adopt_definition(checker, function, build_function(checker, definition->syntax));
    end_instantiation(checker, &instantiation, function->name);
}

// ---- Deduction from a call

static bool deduce_from_type(Deduction *deduction, const Pattern *parameter, const Type *type) {
    Pattern unqualified = *parameter;
    unqualified.argument.qualifiers = 0;
    return deduce(deduction, &unqualified, &(Pattern){.argument.type = type});
}

// A struct also stands for its bases: the first of them that fits, if it does not fit itself.
static const Type *fitting_base(const Deduction *deduction, const Pattern *parameter, const Type *type) {
    Deduction attempt = begin_deduction(deduction->checker, deduction->generic, NULL);
    if (deduce_from_type(&attempt, parameter, type))
        return type;
    const Type *fitting = NULL;
    for (uint32_t i = 0; fitting == NULL && type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        const Variable *field = type->record->fields.items[i];
        fitting = field->is_base ? fitting_base(deduction, parameter, field->type) : NULL;
    }
    return fitting;
}

static bool deduce_from_argument(Deduction *deduction, const Pattern *parameter, const Type *type) {
    if (parameter->kind == PATTERN_INSTANCE)
        type = fitting_base(deduction, parameter, type);
    return type != NULL && deduce_from_type(deduction, parameter, concrete_type(type));
}

Function *deduce_function(Checker *checker, Template *template, const Call *call) {
    const Generic *generic = &template->declaration;
    const SyntaxDeclarationList *parameters = &generic->syntax->members;
    uint32_t count = call->arguments.count;
    checker->substitution_failure = NULL;
    if (call->template_arguments.count > generic->head->parameters.count || count > parameters->count ||
        (count < parameters->count && parameters->items[count]->declarators.items[0].initializer == NULL))
        return NULL;
    const Pattern *patterns = signature_of(checker, template)->parts.items;
    Deduction deduction = begin_deduction(checker, generic, &call->template_arguments);
    ParameterSet given = deduction.known & ~parameter_bit(UINT32_MAX);
    // A literal decides only what no typed argument has. Where nothing is left to deduce, conversions apply.
    for (int takes_literals = 0; takes_literals < 2; takes_literals++) {
        for (uint32_t i = 0; i < count; i++) {
            const Type *type = call->arguments.items[i]->type;
            bool is_deduced_from = (concrete_type(type) != type) == takes_literals &&
                                   (patterns[i].parameters & ~(takes_literals ? deduction.known : given));
            if (is_deduced_from && !deduce_from_argument(&deduction, &patterns[i], type))
                return NULL;
        }
    }
    return substitute_function(checker, template, &deduction, call->location);
}

// ---- Ordering

// Whether the general template takes all that the special one does.
static bool covers(Checker *checker, Template *general, Template *special, uint32_t parameter_count) {
    const Pattern *patterns = signature_of(checker, general)->parts.items;
    const Pattern *arguments = signature_of(checker, special)->parts.items;
    Deduction deduction = begin_deduction(checker, &general->declaration, NULL);
    ParameterSet mentioned = 0;
    for (uint32_t i = 0; i < parameter_count; i++) {
        mentioned |= patterns[i].parameters;
        if (!deduce(&deduction, &patterns[i], &arguments[i]))
            return false;
    }
    return (mentioned & ~deduction.known) == 0;
}

int compare_specialization(Checker *checker, Template *left, Template *right, uint32_t parameter_count) {
    return covers(checker, right, left, parameter_count) - covers(checker, left, right, parameter_count);
}

// ---- Explicit specializations

// The instance that an explicit specialization stands for, if it belongs to this template.
static Function *specialized_instance(Checker *checker, Template *template, const Function *definition,
                                      const TemplateArguments *given) {
    uint32_t count = definition->parameters.count;
    if (template->declaration.syntax->members.count != count ||
        given->count > template->declaration.head->parameters.count)
        return NULL;
    const Pattern *patterns = signature_of(checker, template)->parts.items;
    Deduction deduction = begin_deduction(checker, &template->declaration, given);
    for (uint32_t i = 0; i <= count; i++) {
        const Variable *variable = i < count ? definition->parameters.items[i] : &definition->result;
        if (!deduce_from_type(&deduction, &patterns[i], variable->type))
            return NULL;
    }
    Function *instance = substitute_function(checker, template, &deduction, definition->location);
    bool fits =
        instance != NULL && same_signature(instance, definition) && instance->result.type == definition->result.type;
    return fits ? instance : NULL;
}

static Function *find_specialized(Checker *checker, Scope *home, const Function *definition, const SyntaxName *name) {
    Overloads overloads = {0};
    TemplateArguments given;
    if (!resolve_template_arguments(checker, &name->arguments, &given))
        return NULL;
    collect_overloads(checker, home, name->name, &overloads);
    Function *best = NULL;
    FOR_EACH(overload, overloads) {
        Function *instance =
            overload->template ? specialized_instance(checker, overload->template, definition, &given) : NULL;
        if (instance != NULL && (best == NULL || compare_specialization(checker, instance->origin, best->origin,
                                                                        definition->parameters.count) > 0))
            best = instance;
    }
    // `template <> void Box<int>::f()` replaces a plain method of one instance.
    return best != NULL || !home->is_instance ? best : find_same_function(checker, home, definition);
}

void specialize_function(Checker *checker, Scope *home, const SyntaxDeclaration *syntax) {
    const SyntaxName *name = declared_name(syntax);
    uint32_t order = next_order(checker);
    Surroundings outer = enter_surroundings(checker, scope_with_horizon(checker, home, current_horizon(checker)));
    const Function *definition = build_function(checker, syntax);
    Function *function = find_specialized(checker, home, definition, name);
    leave_surroundings(checker, &outer);
    if (function == NULL) {
        report_error(checker->context, name->location, "no template matches this specialization of '%s'",
                     name->name->text);
        return;
    }
    if (function->specialization_order == 0) {
        function->specialization_order = order;
        function->state = BODY_ABSENT;
        function->attributes = (Attributes){0};
    }
    adopt_definition(checker, function, definition);
    if (!checker->scope->is_instance)
        LIST_PUSH(checker->arena, checker->pending, function);
}
