// Pattern matching for templates.
#include "sema/deduction.h"

#include "sema/templates.h"

enum { NO_PARAMETER = -1 };

Deduction begin_deduction(Checker *checker, const SyntaxTemplateHead *head, Scope *scope) {
    take_steps(checker, STEPS_OF_DEDUCTION + head->parameters.count);
    return (Deduction){.checker = checker,
                       .head = head,
                       .scope = scope,
                       .arguments = ARENA_ARRAY(checker->arena, TemplateArgument, head->parameters.count),
                       .is_known = ARENA_ARRAY(checker->arena, bool, head->parameters.count)};
}

static int parameter_named(const SyntaxTemplateHead *head, const SyntaxName *name) {
    for (uint32_t i = 0; name->qualifier == NULL && !name->has_arguments && i < head->parameters.count; i++) {
        if (head->parameters.items[i].name == name->name)
            return (int)i;
    }
    return NO_PARAMETER;
}

static int parameter_of(const SyntaxTemplateHead *head, const SyntaxTemplateArgument *pattern) {
    if (pattern->type != NULL)
        return pattern->type->kind == SYNTAX_TYPE_NAMED && pattern->type->dimensions.count == 0
                   ? parameter_named(head, pattern->type->name)
                   : NO_PARAMETER;
    return pattern->value != NULL && pattern->value->kind == SYNTAX_NAME ? parameter_named(head, pattern->value->name)
                                                                         : NO_PARAMETER;
}

static bool bind(Deduction *deduction, int parameter, TemplateArgument argument) {
    if (parameter == NO_PARAMETER || (uint32_t)parameter < deduction->explicit_count)
        return true;
    TemplateArgument *known = &deduction->arguments[parameter];
    // A literal decides only what nothing else has.
    bool is_literal = argument.type != NULL && concrete_type(argument.type) != argument.type;
    if (deduction->is_known[parameter])
        return is_literal || (known->type == argument.type && known->value == argument.value);
    *known = is_literal ? (TemplateArgument){.type = concrete_type(argument.type)} : argument;
    deduction->is_known[parameter] = true;
    return true;
}

static bool deduce_type(Deduction *deduction, const SyntaxType *pattern, const Type *type);

bool deduce_from_arguments(Deduction *deduction, const SyntaxTemplateArguments *patterns,
                           const TemplateArguments *arguments) {
    for (uint32_t i = 0; i < patterns->count && i < arguments->count; i++) {
        const SyntaxTemplateArgument *pattern = &patterns->items[i];
        TemplateArgument argument = arguments->items[i];
        bool matches = pattern->type != NULL && argument.type != NULL
                           ? deduce_type(deduction, pattern->type, argument.type)
                           : bind(deduction, parameter_of(deduction->head, pattern), argument);
        if (!matches)
            return false;
    }
    return true;
}

static bool deduce_from_parts(Deduction *deduction, const SyntaxType *pattern, const Type *element, int64_t first,
                              int64_t second) {
    TemplateArgument parts[] = {
        {.type = element}, {.value = first, .scalar = SCALAR_INT}, {.value = second, .scalar = SCALAR_INT}};
    return deduce_from_arguments(deduction, &pattern->arguments, &(TemplateArguments){parts, 3, 3});
}

static const Template *template_named(Deduction *deduction, const SyntaxName *name) {
    Checker *checker = deduction->checker;
    // A qualifier with arguments may depend on the parameters, and is not deduced through.
    for (const SyntaxName *part = name->qualifier; part != NULL; part = part->qualifier) {
        if (part->has_arguments || parameter_named(deduction->head, part) != NO_PARAMETER)
            return NULL;
    }
    Scope *outer = checker->scope;
    checker->scope = deduction->scope;
    const Symbol *symbol = look_up_name(checker, name, WANT_TYPE).symbol;
    checker->scope = outer;
    if (symbol != NULL && symbol->kind == SYMBOL_TYPE && symbol->type->kind == TYPE_STRUCT)
        return symbol->type->record->origin;
    return symbol != NULL && symbol->kind == SYMBOL_TEMPLATE ? symbol->template : NULL;
}

// `template <typename T> using Row = vector<T, 4>` is seen through: its own parameters are deduced first.
static bool deduce_through_alias(Deduction *deduction, const SyntaxName *name, const Template *alias,
                                 const Type *type) {
    Deduction inner = begin_deduction(deduction->checker, alias->declaration->template_head, alias->scope);
    if (!deduce_type(&inner, alias->declaration->type, type))
        return false;
    uint32_t count = 0;
    while (count < inner.head->parameters.count && inner.is_known[count])
        count++;
    return deduce_from_arguments(deduction, &name->arguments, &(TemplateArguments){inner.arguments, count, count});
}

static bool deduce_named(Deduction *deduction, const SyntaxName *name, const Type *type) {
    if (!name->has_arguments)
        return bind(deduction, parameter_named(deduction->head, name), (TemplateArgument){.type = type});
    int parameter = parameter_named(deduction->head, &(SyntaxName){.name = name->name, .qualifier = name->qualifier});
    if (parameter != NO_PARAMETER)
        return type->kind == TYPE_STRUCT && type->record->origin != NULL &&
               bind(deduction, parameter, (TemplateArgument){.type = &type->record->origin->as_argument}) &&
               deduce_from_arguments(deduction, &name->arguments, &type->record->arguments);
    const Template *template = template_named(deduction, name);
    if (template == NULL)
        return true;
    if (template->kind == TEMPLATE_ALIAS)
        return deduce_through_alias(deduction, name, template, type);
    while (type->kind == TYPE_STRUCT && type->record->origin != template && type->record->fields.count > 0 &&
           type->record->fields.items[0]->is_base)
        type = type->record->fields.items[0]->type;
    return type->kind != TYPE_STRUCT || type->record->origin != template ||
           deduce_from_arguments(deduction, &name->arguments, &type->record->arguments);
}

// The element type that remains after the dimensions, or NULL.
static const Type *deduce_dimensions(Deduction *deduction, const SyntaxExpressionList *dimensions, const Type *type) {
    FOR_EACH(dimension, *dimensions) {
        int parameter = parameter_of(deduction->head, &(SyntaxTemplateArgument){.value = *dimension});
        if (type->kind != TYPE_ARRAY ||
            !bind(deduction, parameter, (TemplateArgument){.value = type->length, .scalar = SCALAR_UINT}))
            return NULL;
        type = type->element;
    }
    return type;
}

static bool deduce_type(Deduction *deduction, const SyntaxType *pattern, const Type *type) {
    type = deduce_dimensions(deduction, &pattern->dimensions, type);
    if (type == NULL)
        return false;
    switch (pattern->kind) {
    case SYNTAX_TYPE_NAMED: return deduce_named(deduction, pattern->name, type);
    case SYNTAX_TYPE_VECTOR:
        return type->kind != TYPE_VECTOR ||
               deduce_from_parts(deduction, pattern, scalar_type(type->scalar), type->columns, 0);
    case SYNTAX_TYPE_MATRIX:
        return type->kind != TYPE_MATRIX ||
               deduce_from_parts(deduction, pattern, scalar_type(type->scalar), type->rows, type->columns);
    case SYNTAX_TYPE_OBJECT:
        if (!is_object(type, pattern->object))
            return true;
        if (type->arguments != NULL)
            return deduce_from_arguments(deduction, &pattern->arguments, type->arguments);
        if (type->element != NULL)
            return deduce_from_parts(deduction, pattern, type->element, type->length, 0);
        return deduce_from_arguments(
            deduction, &pattern->arguments,
            &(TemplateArguments){&(TemplateArgument){.value = type->length, .scalar = SCALAR_UINT}, 1, 1});
    default: return true;
    }
}

bool deduce_from_parameter(Deduction *deduction, const SyntaxDeclaration *parameter, const Type *type) {
    type = deduce_dimensions(deduction, &parameter->declarators.items[0].dimensions, type);
    return type != NULL && deduce_type(deduction, parameter->type, type);
}

static const SyntaxTemplateArguments *arguments_of(const SyntaxType *type) {
    return type->kind == SYNTAX_TYPE_NAMED ? &type->name->arguments : &type->arguments;
}

int pattern_weight(const SyntaxTemplateHead *head, const SyntaxTemplateArgument *pattern) {
    // A type that is spelled out says at least as much as any pattern for it.
    enum { WHOLE_TYPE = 8 };
    if (parameter_of(head, pattern) != NO_PARAMETER)
        return 0;
    if (pattern->type == NULL)
        return 1;
    if (pattern->type->kind == SYNTAX_TYPE_NUMERIC)
        return pattern->type->columns > 0 ? 2 * WHOLE_TYPE : WHOLE_TYPE;
    int weight = 1 + (int)pattern->type->dimensions.count;
    FOR_EACH(argument, *arguments_of(pattern->type))
        weight += pattern_weight(head, argument);
    return weight;
}

static bool same_pattern(const SyntaxTemplateHead *left_head, const SyntaxTemplateArgument *left,
                         const SyntaxTemplateHead *right_head, const SyntaxTemplateArgument *right) {
    int parameter = parameter_of(left_head, left);
    if (parameter != parameter_of(right_head, right) || (left->type == NULL) != (right->type == NULL))
        return false;
    if (parameter != NO_PARAMETER)
        return true;
    if (left->type == NULL)
        return left->value->kind == right->value->kind &&
               (left->value->kind != SYNTAX_LITERAL || left->value->literal.integer == right->value->literal.integer);
    const SyntaxType *one = left->type, *other = right->type;
    if (one->kind != other->kind || one->scalar != other->scalar || one->rows != other->rows ||
        one->columns != other->columns || one->object != other->object ||
        arguments_of(one)->count != arguments_of(other)->count ||
        (one->kind == SYNTAX_TYPE_NAMED && one->name->name != other->name->name))
        return false;
    for (uint32_t i = 0; i < arguments_of(one)->count; i++) {
        if (!same_pattern(left_head, &arguments_of(one)->items[i], right_head, &arguments_of(other)->items[i]))
            return false;
    }
    return true;
}

bool same_function_template(const SyntaxDeclaration *left, const SyntaxDeclaration *right) {
    if (left->template_head->parameters.count != right->template_head->parameters.count ||
        left->members.count != right->members.count)
        return false;
    for (uint32_t i = 0; i < left->members.count; i++) {
        if (!same_pattern(left->template_head, &(SyntaxTemplateArgument){.type = left->members.items[i]->type},
                          right->template_head, &(SyntaxTemplateArgument){.type = right->members.items[i]->type}))
            return false;
    }
    return true;
}
