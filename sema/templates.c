// Makes the instances of templates.
#include "sema/templates.h"

#include "base/limits.h"
#include "sema/constants.h"
#include "sema/declarations.h"
#include "sema/deduction.h"
#include "sema/functions.h"
#include "sema/records.h"
#include "sema/template_declarations.h"

typedef struct Instance {
    const Template *template;
    TemplateArguments arguments;
    bool is_started;
    union {
        const Type *type;
        Variable *variable;
        Function *function;
    };
} Instance;

bool symbol_is_type(const Symbol *symbol) {
    return symbol->kind == SYMBOL_TYPE ||
           (symbol->kind == SYMBOL_TEMPLATE && symbol->template->kind != TEMPLATE_VARIABLE);
}

void count_creation(const Checker *checker, uint32_t steps, SourceLocation location) {
    take_steps(checker, checker->template_depth > 0 ? steps : 0);
    if (checker->program->checking_steps > LIMIT_CHECKING_STEPS)
        report_fatal(checker->context, location,
                     "instantiating templates and looking up names take more than the limit of %d steps",
                     LIMIT_CHECKING_STEPS);
}

Instantiation begin_instantiation(Checker *checker, SourceLocation location) {
    if (++checker->template_depth > LIMIT_TEMPLATE_DEPTH)
        report_fatal(checker->context, location, "templates are nested deeper than the limit of %d",
                     LIMIT_TEMPLATE_DEPTH);
    return (Instantiation){location, checker->context->diagnostics.error_count};
}

static bool end_substitution(Checker *checker, Instantiation instantiation, const Name *name) {
    checker->template_depth--;
    bool has_failed = checker->context->diagnostics.error_count > instantiation.error_count;
    if (has_failed)
        report_note(checker->context, instantiation.location, "in the instance of '%s' that is needed here",
                    name->text);
    return has_failed;
}

// An instance is made once and then kept, so its errors must stand.
void end_instantiation(Checker *checker, Instantiation instantiation, const Name *name) {
    if (end_substitution(checker, instantiation, name))
        checker->hard_errors = checker->context->diagnostics;
}

static Instance *find_instance(Checker *checker, const Template *template, TemplateArguments arguments) {
    for (uint64_t hash = hash_template_arguments(pointer_key(template), &arguments);; hash += 2) {
        void **slot = map_slot(&checker->instances, checker->arena, hash | 1);
        if (*slot == NULL)
            *slot =
                arena_copy(checker->arena, &(Instance){.template = template, .arguments = arguments}, sizeof(Instance));
        Instance *instance = *slot;
        if (instance->template == template && same_template_arguments(&instance->arguments, &arguments))
            return instance;
    }
}

// A candidate whose substitution fails just drops out, so what is reported meanwhile is taken back.
static bool withdraw_errors(Checker *checker, Diagnostics before) {
    Diagnostics *diagnostics = &checker->context->diagnostics;
    bool had_errors = diagnostics->error_count > before.error_count;
    if (checker->hard_errors.error_count > before.error_count)
        before = checker->hard_errors;
    diagnostics->list.count = before.list.count;
    diagnostics->error_count = before.error_count;
    return had_errors;
}

// ---- Binding parameters

static bool bind_parameter(Checker *checker, const SyntaxTemplateParameter *parameter, TemplateArgument *argument,
                           SourceLocation use) {
    if ((parameter->value_type == NULL) != (argument->type != NULL)) {
        report_error(checker->context, use, "template argument must be a %s", parameter->value_type ? "value" : "type");
        return false;
    }
    if (parameter->is_template != (argument->type != NULL && argument->type->kind == TYPE_TEMPLATE)) {
        report_error(checker->context, use, "template argument must %sbe a template",
                     parameter->is_template ? "" : "not ");
        return false;
    }
    if (parameter->is_template) {
        if (parameter->name != NULL)
            add_symbol(checker, checker->scope, SYMBOL_TEMPLATE, parameter->name, parameter->location)->template =
                argument->type->template;
        return true;
    }
    const Type *type = argument->type != NULL ? argument->type : resolve_type(checker, parameter->value_type).type;
    if (argument->type == NULL) {
        if ((type->kind != TYPE_SCALAR && type->kind != TYPE_ENUM) || is_float_scalar(type->scalar)) {
            if (type->kind != TYPE_ERROR)
                report_error(checker->context, parameter->location, "a template's value parameter must be an integer");
            return false;
        }
        argument->scalar = type->scalar;
        argument->value = convert_scalar((Scalar){.integer = argument->value}, SCALAR_INT64, type->scalar).integer;
    }
    if (parameter->name == NULL)
        return true;
    Symbol *symbol = add_symbol(checker, checker->scope, argument->type != NULL ? SYMBOL_TYPE : SYMBOL_CONSTANT,
                                parameter->name, parameter->location);
    symbol->type = type;
    if (argument->type == NULL)
        symbol->constant.integer = argument->value;
    return true;
}

static bool take_default(Checker *checker, const SyntaxTemplateParameter *parameter, TemplateArgument *argument,
                         SourceLocation use) {
    if (parameter->default_argument.type != NULL || parameter->default_argument.value != NULL)
        return resolve_template_argument(checker, &parameter->default_argument, argument);
    report_error(checker->context, use, "too few template arguments");
    return false;
}

// The scope in which the parameters have their arguments, with defaults for those not known. NULL after a report.
static Scope *bind_deduction(Deduction *deduction, SourceLocation use) {
    Checker *checker = deduction->checker;
    Scope *outer = checker->scope, *scope = new_scope(checker, SCOPE_TEMPLATE, deduction->scope);
    const uint32_t *horizon = map_find(&checker->horizons, pointer_key(deduction->head));
    scope->horizon = horizon != NULL ? *horizon : 0;
    checker->scope = scope;
    for (uint32_t i = 0; scope != NULL && i < deduction->head->parameters.count; i++) {
        const SyntaxTemplateParameter *parameter = &deduction->head->parameters.items[i];
        if ((!deduction->is_known[i] && !take_default(checker, parameter, &deduction->arguments[i], use)) ||
            !bind_parameter(checker, parameter, &deduction->arguments[i], use))
            scope = NULL;
    }
    checker->scope = outer;
    return scope;
}

static Deduction with_arguments(Checker *checker, const SyntaxTemplateHead *head, Scope *scope,
                                const TemplateArguments *given) {
    Deduction deduction = begin_deduction(checker, head, scope);
    for (; deduction.explicit_count < given->count && deduction.explicit_count < head->parameters.count;
         deduction.explicit_count++) {
        deduction.arguments[deduction.explicit_count] = given->items[deduction.explicit_count];
        deduction.is_known[deduction.explicit_count] = true;
    }
    return deduction;
}

static Scope *bind_arguments(Checker *checker, const SyntaxTemplateHead *head, Scope *scope,
                             const TemplateArguments *arguments, SourceLocation use) {
    Deduction deduction = with_arguments(checker, head, scope, arguments);
    return bind_deduction(&deduction, use);
}

static TemplateArguments deduced_arguments(const Deduction *deduction) {
    uint32_t count = deduction->head->parameters.count;
    return (TemplateArguments){deduction->arguments, count, count};
}

// What a name's arguments come to, defaults included.
static bool complete_arguments(Checker *checker, const Template *template, const SyntaxName *name,
                               TemplateArguments *arguments) {
    if (!resolve_template_arguments(checker, &name->arguments, arguments))
        return false;
    if (arguments->count > template->head->parameters.count) {
        report_error(checker->context, name->location, "too many template arguments for '%s'", template->name->text);
        return false;
    }
    Deduction deduction = with_arguments(checker, template->head, template->scope, arguments);
    *arguments = deduced_arguments(&deduction);
    // A default argument may name the template again.
    Instantiation instantiation = begin_instantiation(checker, name->location);
    bool is_bound = bind_deduction(&deduction, name->location) != NULL;
    return !end_substitution(checker, instantiation, template->name) && is_bound;
}

// ---- Structs, aliases and variables

typedef struct Pattern {
    const SyntaxDeclaration *declaration;
    Scope *scope;
    int weight;
} Pattern;

static bool match_specialization(Checker *checker, const Instance *instance, const SyntaxDeclaration *specialization,
                                 Pattern *match) {
    enum { EXPLICIT_WEIGHT = 1 << 20 };
    const SyntaxName *name = declared_name(specialization);
    const SyntaxTemplateHead *head = specialization->template_head;
    Deduction deduction = begin_deduction(checker, head, instance->template->scope);
    if (!deduce_from_arguments(&deduction, &name->arguments, &instance->arguments))
        return false;
    Diagnostics before = checker->context->diagnostics;
    Scope *outer = checker->scope, *scope = bind_deduction(&deduction, name->location);
    TemplateArguments substituted;
    checker->scope = scope != NULL ? scope : outer;
    bool matches = scope != NULL && complete_arguments(checker, instance->template, name, &substituted) &&
                   same_template_arguments(&substituted, &instance->arguments);
    checker->scope = outer;
    *match =
        (Pattern){specialization, scope, head->parameters.count == 0 ? EXPLICIT_WEIGHT : -(int)head->parameters.count};
    FOR_EACH(argument, name->arguments)
        match->weight += 16 * pattern_weight(head, argument);
    return !withdraw_errors(checker, before) && matches;
}

static Pattern choose_pattern(Checker *checker, const Instance *instance, SourceLocation use) {
    const Template *template = instance->template;
    Pattern best = {0}, match;
    for (uint32_t i = 0; i < template->specializations.count; i++) {
        if (match_specialization(checker, instance, template->specializations.items[i], &match) &&
            (best.declaration == NULL || match.weight >= best.weight))
            best = match;
    }
    if (best.declaration != NULL)
        return best;
    return (Pattern){.declaration = template->declaration,
                     .scope = bind_arguments(checker, template->declaration->template_head, template->scope,
                                             &instance->arguments, use)};
}

void apply_outside_member(Checker *checker, Record *record, const SyntaxDeclaration *syntax) {
    const SyntaxTemplateHead *head = syntax->template_head;
    const SyntaxName *name = declared_name(syntax);
    Deduction deduction = begin_deduction(checker, head->outer != NULL ? head->outer : head, record->scope);
    Diagnostics before = checker->context->diagnostics;
    Scope *outer = checker->scope, *scope = NULL;
    if (deduce_from_arguments(&deduction, &name->qualifier->arguments, &record->arguments))
        scope = bind_deduction(&deduction, name->location);
    if (withdraw_errors(checker, before) || scope == NULL)
        return;
    checker->scope = scope;
    if (head->outer != NULL) {
        define_member_template(checker, record->scope, scope, syntax);
    } else if (syntax->kind == SYNTAX_FUNCTION) {
        const Function *definition = build_function(checker, syntax);
        Function *declared = find_same_function(checker, record->scope, definition);
        if (declared != NULL && declared->state == BODY_ABSENT)
            adopt_definition(checker, declared, definition);
    } else if (struct_of(syntax) == NULL) {
        define_static_member(checker, syntax, &syntax->declarators.items[0]);
    }
    checker->scope = outer;
}

static void instantiate_struct(Checker *checker, Template *template, Instance *instance, Pattern pattern) {
    if (instance->type == NULL) {
        Record *record = create_record(checker->context, template->name, template->location);
        record->origin = template;
        record->arguments = instance->arguments;
        instance->type = record->type;
    }
    // Without a definition the struct stays incomplete, and is tried again when it is next named.
    instance->is_started = struct_of(pattern.declaration)->is_definition;
    if (!instance->is_started)
        return;
    Record *record = instance->type->record;
    define_struct(checker, record, struct_of(pattern.declaration), pattern.scope);
    LIST_PUSH(checker->arena, template->records, record);
    for (uint32_t i = 0; i < template->outside_members.count; i++)
        apply_outside_member(checker, record, template->outside_members.items[i]);
}

static void instantiate_pattern(Checker *checker, Template *template, Instance *instance, Pattern pattern) {
    const SyntaxDeclaration *syntax = pattern.declaration;
    instance->is_started = true;
    if (template->kind == TEMPLATE_STRUCT) {
        instantiate_struct(checker, template, instance, pattern);
    } else if (template->kind == TEMPLATE_ALIAS) {
        const SyntaxDeclarator *declarator = &syntax->declarators.items[0];
        instance->type = apply_dimensions(checker, resolve_type(checker, syntax->type).type, &declarator->dimensions,
                                          declarator->location);
        // It may have failed inside a substitution whose errors are withdrawn, and has to fail again elsewhere.
        instance->is_started = instance->type->kind != TYPE_ERROR;
    } else {
        VariableList variables = {0};
        declare_variables(checker, syntax, &variables);
        instance->variable = variables.count > 0 ? variables.items[0] : NULL;
    }
}

static const Instance *instantiate(Checker *checker, Template *template, const SyntaxName *name) {
    TemplateArguments arguments;
    if (!complete_arguments(checker, template, name, &arguments))
        return NULL;
    Instance *instance = find_instance(checker, template, arguments);
    if (instance->is_started) {
        if (instance->type == NULL)
            report_error(checker->context, name->location, "'%s' is defined by itself", template->name->text);
        return instance;
    }
    Instantiation instantiation = begin_instantiation(checker, name->location);
    Pattern pattern = choose_pattern(checker, instance, name->location);
    Scope *outer = checker->scope;
    if (pattern.scope != NULL) {
        checker->scope = pattern.scope;
        instantiate_pattern(checker, template, instance, pattern);
        checker->scope = outer;
    }
    if (template->kind == TEMPLATE_ALIAS)
        end_substitution(checker, instantiation, template->name);
    else
        end_instantiation(checker, instantiation, template->name);
    return instance;
}

const Type *instantiate_type(Checker *checker, Template *template, const SyntaxName *name) {
    const Instance *instance = instantiate(checker, template, name);
    return instance != NULL && instance->type != NULL ? instance->type : &error_type;
}

Variable *instantiate_variable(Checker *checker, Template *template, const SyntaxName *name) {
    const Instance *instance = instantiate(checker, template, name);
    return instance != NULL ? instance->variable : NULL;
}

// ---- Functions

static Function *build_instance(Checker *checker, const Template *template, const TemplateArguments *arguments,
                                SourceLocation use) {
    Scope *outer = checker->scope;
    Scope *scope = bind_arguments(checker, template->declaration->template_head, template->scope, arguments, use);
    if (scope == NULL)
        return NULL;
    checker->scope = scope;
    Function *function = build_function(checker, template->declaration);
    checker->scope = outer;
    // Only the first declaration has the default arguments and says `static`.
    const SyntaxDeclaration *first = template->first_declaration;
    for (uint32_t i = 0; i < first->members.count; i++)
        function->parameters.items[i]->default_argument = first->members.items[i]->declarators.items[0].initializer;
    if (first->type->modifiers & MODIFIER_STATIC)
        function->self = NULL;
    return function;
}

static bool has_error_type(const Function *function) {
    FOR_EACH(parameter, function->parameters) {
        if ((*parameter)->type->kind == TYPE_ERROR)
            return true;
    }
    return function->result.type->kind == TYPE_ERROR;
}

static Function *substitute_function(Checker *checker, Template *template, Deduction *deduction, SourceLocation use) {
    Diagnostics before = checker->context->diagnostics;
    Instantiation instantiation = begin_instantiation(checker, use);
    Instance *instance =
        bind_deduction(deduction, use) ? find_instance(checker, template, deduced_arguments(deduction)) : NULL;
    Function *function = NULL;
    if (instance != NULL)
        function = instance->function != NULL ? instance->function
                                              : build_instance(checker, template, &instance->arguments, use);
    if (end_substitution(checker, instantiation, template->name) || function == NULL || has_error_type(function)) {
        withdraw_errors(checker, before);
        return NULL;
    }
    function->origin = template;
    function->arguments = instance->arguments;
    return instance->function = function;
}

Function *deduce_function(Checker *checker, Template *template, const Call *call) {
    const SyntaxDeclarationList *parameters = &template->declaration->members;
    if (call->template_arguments.count > template->head->parameters.count || call->arguments.count > parameters->count)
        return NULL;
    Deduction deduction =
        with_arguments(checker, template->declaration->template_head, template->scope, &call->template_arguments);
    // Typed arguments first, then literals.
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < call->arguments.count; i++) {
            const Type *type = call->arguments.items[i]->type;
            if ((concrete_type(type) != type) == pass && !deduce_from_parameter(&deduction, parameters->items[i], type))
                return NULL;
        }
    }
    deduction.head = template->head;
    return substitute_function(checker, template, &deduction, call->location);
}

void define_instance(Checker *checker, Function *function) {
    const Template *template = function->origin;
    const Function *definition = template->declaration->body != NULL
                                     ? build_instance(checker, template, &function->arguments, function->location)
                                     : NULL;
    if (definition != NULL)
        adopt_definition(checker, function, definition);
}

int specificity(const Template *template) {
    const SyntaxTemplateHead *head = template->declaration->template_head;
    int weight = -(int)head->parameters.count;
    FOR_EACH(parameter, template->declaration->members) {
        weight += 16 * (pattern_weight(head, &(SyntaxTemplateArgument){.type = (*parameter)->type}) +
                        (int)(*parameter)->declarators.items[0].dimensions.count);
    }
    return weight;
}

// The instance that an explicit specialization stands for, if it belongs to this template.
static Function *specialized_instance(Checker *checker, Template *template, const Function *definition,
                                      const TemplateArguments *given) {
    const SyntaxDeclaration *syntax = template->declaration;
    if (syntax->members.count != definition->parameters.count)
        return NULL;
    Deduction deduction = with_arguments(checker, syntax->template_head, template->scope, given);
    for (uint32_t i = 0; i < syntax->members.count; i++) {
        if (!deduce_from_parameter(&deduction, syntax->members.items[i], definition->parameters.items[i]->type))
            return NULL;
    }
    if (!deduce_from_parameter(&deduction, syntax, definition->result.type))
        return NULL;
    deduction.head = template->head;
    Function *instance = substitute_function(checker, template, &deduction, definition->location);
    return instance != NULL && same_signature(instance, definition) ? instance : NULL;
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
        if (instance != NULL && (best == NULL || specificity(instance->origin) > specificity(best->origin)))
            best = instance;
    }
    // `template <> void Box<int>::f()` replaces a plain method of one instance.
    return best != NULL || name->qualifier == NULL ? best : find_same_function(checker, home, definition);
}

void specialize_function(Checker *checker, Scope *home, const SyntaxDeclaration *syntax) {
    const SyntaxName *name = declared_name(syntax);
    Scope *outer = checker->scope;
    checker->scope = new_scope(checker, SCOPE_TEMPLATE, home);
    checker->scope->horizon = checker->declaration_count;
    const Function *definition = build_function(checker, syntax);
    Function *function = find_specialized(checker, home, definition, name);
    checker->scope = outer;
    if (function == NULL) {
        report_error(checker->context, name->location, "no template matches this specialization of '%s'",
                     name->name->text);
    } else if (function->state >= BODY_IN_PROGRESS) {
        report_error(checker->context, name->location, "'%s' is specialized after it was used or defined",
                     name->name->text);
    } else {
        function->state = BODY_ABSENT;
        function->attributes = (Attributes){0};
        adopt_definition(checker, function, definition);
    }
}
