// Gives a template's parameters their arguments, and finds the instance that those stand for.
#include "sema/constants.h"
#include "sema/templates/internal.h"

Instance *find_instance(Checker *checker, const Template *template, TemplateArguments arguments) {
    for (uint64_t hash = hash_template_arguments(pointer_key(template), &arguments);; hash++) {
        void **slot = map_slot(&checker->instances, checker->arena, hash);
        if (*slot == NULL)
            *slot =
                arena_copy(checker->arena, &(Instance){.template = template, .arguments = arguments}, sizeof(Instance));
        Instance *instance = *slot;
        if (instance->template == template && same_template_arguments(&instance->arguments, &arguments))
            return instance;
    }
}

static Symbol *add_parameter(Checker *checker, const SyntaxTemplateParameter *parameter, SymbolKind kind) {
    return add_symbol(checker, checker->scope, kind, parameter->name, parameter->location);
}

static bool bind_value(Checker *checker, const SyntaxTemplateParameter *parameter, TemplateArgument *argument) {
    QualifiedType declared = resolve_type(checker, parameter->value_type);
    const Type *type = declared.type;
    if ((type->kind != TYPE_SCALAR && type->kind != TYPE_ENUM) || is_float_scalar(type->scalar)) {
        if (type->kind != TYPE_ERROR)
            report_error(checker->context, parameter->location, "a template's value parameter must be an integer");
        return false;
    }
    argument->scalar = type->scalar;
    argument->value = convert_scalar((Scalar){.integer = argument->value}, SCALAR_INT64, type->scalar).integer;
    if (parameter->name != NULL) {
        Symbol *symbol = add_parameter(checker, parameter, SYMBOL_CONSTANT);
        symbol->type = type;
        symbol->constant.integer = argument->value;
        symbol->dependence = declared.is_dependent ? DEPENDS_IN_TYPE : DEPENDS_IN_VALUE;
    }
    return true;
}

void settle_own_name(const SyntaxTemplateParameter *parameter, TemplateArgument *argument) {
    if (argument->is_own_name && parameter->is_template)
        argument->type = &argument->type->record->origin->as_argument;
    argument->is_own_name = false;
}

static bool bind_parameter(Checker *checker, const SyntaxTemplateParameter *parameter, TemplateArgument *argument,
                           SourceLocation use) {
    settle_own_name(parameter, argument);
    if ((parameter->value_type == NULL) != (argument->type != NULL)) {
        report_error(checker->context, use, "template argument must be a %s", parameter->value_type ? "value" : "type");
        return false;
    }
    if (argument->type == NULL)
        return bind_value(checker, parameter, argument);
    if (parameter->is_template != (argument->type->kind == TYPE_TEMPLATE)) {
        report_error(checker->context, use, "template argument must %sbe a template",
                     parameter->is_template ? "" : "not ");
        return false;
    }
    if (parameter->name != NULL && parameter->is_template) {
        add_parameter(checker, parameter, SYMBOL_TEMPLATE)->template = argument->type->template;
    } else if (parameter->name != NULL) {
        Symbol *symbol = add_parameter(checker, parameter, SYMBOL_TYPE);
        symbol->type = argument->type;
        symbol->modifiers = argument->qualifiers;
    }
    return true;
}

static bool take_default(Checker *checker, const SyntaxTemplateParameter *parameter, TemplateArgument *argument,
                         SourceLocation use) {
    if (has_default_argument(parameter))
        return resolve_template_argument(checker, &parameter->default_argument, argument);
    report_error(checker->context, use, "too few template arguments: none for '%s'",
                 parameter->name != NULL ? parameter->name->text : "(unnamed)");
    return false;
}

bool bind_deduction(const Deduction *deduction, SourceLocation use, TemplateArguments *arguments) {
    Checker *checker = deduction->checker;
    const SyntaxTemplateHead *head = deduction->generic->head;
    uint32_t count = head->parameters.count;
    *arguments = (TemplateArguments){ARENA_ARRAY(checker->arena, TemplateArgument, count), count, count};
    checker->scope = new_scope(checker, SCOPE_TEMPLATE, deduction->generic->scope);
    checker->scope->is_instance = true;
    for (uint32_t i = 0; i < count; i++) {
        const SyntaxTemplateParameter *parameter = &head->parameters.items[i];
        arguments->items[i] = deduction->values[i].argument;
        if ((!deduction->is_known[i] && !take_default(checker, parameter, &arguments->items[i], use)) ||
            !bind_parameter(checker, parameter, &arguments->items[i], use))
            return false;
    }
    return true;
}

bool bind_arguments(Checker *checker, const Generic *generic, const TemplateArguments *arguments, SourceLocation use) {
    Deduction deduction = begin_deduction(checker, generic, arguments);
    return bind_deduction(&deduction, use, &(TemplateArguments){0});
}

Instance *named_instance(Checker *checker, const Template *template, const SyntaxName *name) {
    TemplateArguments arguments;
    if (!resolve_template_arguments(checker, &name->arguments, &arguments))
        return NULL;
    if (arguments.count > template->declaration.head->parameters.count) {
        report_error(checker->context, name->location, "too many template arguments for '%s'", template->name->text);
        return NULL;
    }
    for (uint32_t i = 0; i < arguments.count; i++)
        settle_own_name(&template->declaration.head->parameters.items[i], &arguments.items[i]);
    Instance *written = find_instance(checker, template, arguments);
    if (written->completed != NULL)
        return written->completed;
    // A default argument may name the template again.
    Instantiation substitution = begin_substitution(checker, template->declaration.scope, name->location);
    Deduction deduction = begin_deduction(checker, &template->declaration, &arguments);
    bool is_bound = bind_deduction(&deduction, name->location, &arguments);
    if (end_substitution(checker, &substitution, template->name) && is_bound)
        written->completed = find_instance(checker, template, arguments);
    return written->completed;
}
