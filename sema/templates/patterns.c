// Makes patterns from syntax. Aliases are seen through, and default arguments are filled in.
#include "sema/templates/internal.h"

Pattern fixed_pattern(TemplateArgument argument) {
    return (Pattern){.argument = argument,
                     .spelling = hash_template_arguments(0, &(TemplateArguments){&argument, 1, 1})};
}

static Pattern compound(PatternKind kind, Pattern *parts, uint32_t count) {
    Pattern pattern = {.kind = kind, .spelling = kind, .parts = {parts, count, count}};
    for (uint32_t i = 0; i < count; i++) {
        pattern.parameters |= parts[i].parameters;
        pattern.spelling = hash_combine(pattern.spelling, parts[i].spelling);
    }
    return pattern;
}

static Pattern opaque(const Spelling *spelling) {
    return (Pattern){.kind = PATTERN_OPAQUE, .parameters = spelling->parameters, .spelling = spelling->hash};
}

static Pattern number(int64_t value) {
    return fixed_pattern((TemplateArgument){.value = value, .scalar = SCALAR_INT64});
}

static Pattern *new_patterns(Checker *checker, uint32_t count) {
    take_steps(checker, (uint64_t)count * STEPS_OF_NODE);
    return ARENA_ARRAY(checker->arena, Pattern, count);
}

// What fails here fails again when arguments are substituted, which decides what the failure means.
static Pattern resolve_fixed(const Bindings *bindings, const SyntaxTemplateArgument *syntax, const Spelling *spelling) {
    Checker *checker = bindings->checker;
    TemplateArgument argument;
    if (syntax->type != NULL && syntax->type->kind == SYNTAX_TYPE_DEFINITION)
        return opaque(spelling);
    Trial trial = begin_trial(checker, bindings->generic->scope, bindings->generic->syntax->location);
    bool is_resolved = resolve_template_argument(checker, syntax, &argument);
    return end_trial(checker, &trial) && is_resolved ? fixed_pattern(argument) : opaque(spelling);
}

static void convert_arguments(const Bindings *bindings, const SyntaxTemplateArguments *syntax, Pattern *patterns) {
    bindings->checker->depth += DEPTH_OF_TYPE;
    for (uint32_t i = 0; i < syntax->count; i++)
        patterns[i] = pattern_of(bindings, &syntax->items[i]);
    bindings->checker->depth -= DEPTH_OF_TYPE;
}

// Fills `patterns`, which has a place for each of the template's parameters. False if the count is wrong.
static bool complete_arguments(const Bindings *bindings, const Template *template, const SyntaxName *name,
                               Pattern *patterns) {
    const SyntaxTemplateHead *head = template->declaration.head;
    if (name->arguments.count > head->parameters.count)
        return false;
    convert_arguments(bindings, &name->arguments, patterns);
    for (uint32_t i = 0; i < name->arguments.count; i++)
        settle_own_name(&head->parameters.items[i], &patterns[i].argument);
    Instantiation substitution = begin_substitution(bindings->checker, template->declaration.scope, name->location);
    Bindings inner = {bindings->checker, &template->declaration, patterns, name->arguments.count, bindings->reading};
    for (; inner.count < head->parameters.count && has_default_argument(&head->parameters.items[inner.count]);
         inner.count++)
        patterns[inner.count] = pattern_of(&inner, &head->parameters.items[inner.count].default_argument);
    end_substitution(bindings->checker, &substitution, template->name);
    return inner.count == head->parameters.count;
}

static Pattern with_dimensions(const Bindings *bindings, Pattern element, const SyntaxExpressionList *dimensions,
                               Pattern open_length) {
    for (uint32_t i = dimensions->count; i-- > 0;) {
        Modifiers qualifiers = element.argument.qualifiers;
        const SyntaxExpression *length = dimensions->items[i];
        Pattern *parts = new_patterns(bindings->checker, 2);
        parts[0] = element;
        parts[0].argument.qualifiers = 0;
        parts[1] = length != NULL ? pattern_of(bindings, &(SyntaxTemplateArgument){.value = length}) : open_length;
        element = compound(PATTERN_ARRAY, parts, 2);
        element.argument.qualifiers = qualifiers;
    }
    return element;
}

static Pattern pattern_of_declared_type(const Bindings *bindings, const SyntaxDeclaration *syntax,
                                        Pattern open_length) {
    return with_dimensions(bindings, pattern_of(bindings, &(SyntaxTemplateArgument){.type = syntax->type}),
                           &syntax->declarators.items[0].dimensions, open_length);
}

static Pattern expand_alias(const Bindings *bindings, const Template *alias, const Pattern *arguments,
                            SourceLocation use) {
    Checker *checker = bindings->checker;
    const Generic *generic = &alias->declaration;
    Instantiation substitution = begin_substitution(checker, generic->scope, use);
    Bindings inner = {checker, generic, arguments, generic->head->parameters.count, bindings->reading};
    Pattern pattern = pattern_of_declared_type(&inner, generic->syntax, number(0));
    end_substitution(checker, &substitution, alias->name);
    return pattern;
}

const Symbol *symbol_named(const Bindings *bindings, const SyntaxName *name, Wanted wanted) {
    Trial trial = begin_trial(bindings->checker, bindings->generic->scope, name->location);
    const Symbol *symbol = look_up_name(bindings->checker, name, wanted).symbol;
    return end_trial(bindings->checker, &trial) ? symbol : NULL;
}

// NULL if the name means no template of types, or if that cannot be known before the parameters are.
static const Template *template_named(const Bindings *bindings, const SyntaxName *name) {
    SyntaxExpression qualifier = {.kind = SYNTAX_NAME, .name = name->qualifier};
    if (name->qualifier != NULL && spell(bindings, &(SyntaxTemplateArgument){.value = &qualifier}).has_bound_name)
        return NULL;
    const Symbol *symbol = symbol_named(bindings, name, WANT_TYPE);
    return symbol != NULL && symbol_is_type(symbol) ? template_of(symbol) : NULL;
}

static Pattern pattern_of_name(const Bindings *bindings, const SyntaxName *name, const Spelling *spelling) {
    const Pattern *bound = bound_pattern(bindings, name);
    if (!name->has_arguments)
        return bound != NULL ? *bound : opaque(spelling);
    const Template *template = bound == NULL ? template_named(bindings, name) : NULL;
    if (bound == NULL && template == NULL)
        return opaque(spelling);
    uint32_t count = template != NULL ? template->declaration.head->parameters.count : name->arguments.count;
    Pattern *parts = new_patterns(bindings->checker, 1 + count);
    parts[0] = bound != NULL ? *bound : fixed_pattern((TemplateArgument){.type = &template->as_argument});
    if (bound != NULL)
        convert_arguments(bindings, &name->arguments, parts + 1);
    else if (!complete_arguments(bindings, template, name, parts + 1))
        return opaque(spelling);
    else if (template->kind == TEMPLATE_ALIAS)
        return expand_alias(bindings, template, parts + 1, name->location);
    return compound(PATTERN_INSTANCE, parts, 1 + count);
}

static Pattern pattern_of_builtin(const Bindings *bindings, const SyntaxType *type, PatternKind kind,
                                  uint32_t least_count) {
    enum { DEFAULT_SIZE = 4 };
    uint32_t count = type->arguments.count > least_count ? type->arguments.count : least_count;
    Pattern *parts = new_patterns(bindings->checker, count);
    convert_arguments(bindings, &type->arguments, parts);
    for (uint32_t i = type->arguments.count; i < count; i++)
        parts[i] = i == 0 ? fixed_pattern((TemplateArgument){.type = scalar_type(SCALAR_FLOAT)}) : number(DEFAULT_SIZE);
    Pattern pattern = compound(kind, parts, count);
    pattern.index = kind == PATTERN_OBJECT ? type->object : 0;
    return pattern;
}

static Pattern pattern_of_specifier(const Bindings *bindings, const SyntaxType *type, const Spelling *spelling) {
    switch (type->modifiers & MODIFIER_UNSIGNED ? SYNTAX_TYPE_DECLTYPE : type->kind) {
    case SYNTAX_TYPE_NAMED: return pattern_of_name(bindings, type->name, spelling);
    case SYNTAX_TYPE_VECTOR: return pattern_of_builtin(bindings, type, PATTERN_VECTOR, 2);
    case SYNTAX_TYPE_MATRIX: return pattern_of_builtin(bindings, type, PATTERN_MATRIX, 3);
    case SYNTAX_TYPE_OBJECT: return pattern_of_builtin(bindings, type, PATTERN_OBJECT, 0);
    default: return opaque(spelling);
    }
}

Pattern pattern_of(const Bindings *bindings, const SyntaxTemplateArgument *syntax) {
    const SyntaxType *type = syntax->type;
    if (type != NULL && type->dimensions.count > 0) {
        SyntaxType *element = arena_copy(bindings->checker->arena, type, sizeof *type);
        element->dimensions.count = 0;
        return with_dimensions(bindings, pattern_of(bindings, &(SyntaxTemplateArgument){.type = element}),
                               &type->dimensions, number(0));
    }
    Spelling spelling = spell(bindings, syntax);
    count_creation(bindings->checker, STEPS_OF_NODE, bindings->generic->syntax->location);
    if (!spelling.has_bound_name)
        return resolve_fixed(bindings, syntax, &spelling);
    if (type == NULL)
        return syntax->value->kind == SYNTAX_NAME ? pattern_of_name(bindings, syntax->value->name, &spelling)
                                                  : opaque(&spelling);
    Pattern pattern = pattern_of_specifier(bindings, type, &spelling);
    pattern.argument.qualifiers |= type->modifiers & QUALIFIERS;
    pattern.spelling += pattern.argument.qualifiers;
    return pattern;
}

static Bindings bind_to_themselves(Checker *checker, const Generic *generic, Reading reading) {
    uint32_t count = generic->head->parameters.count;
    Pattern *patterns = new_patterns(checker, count);
    for (uint32_t i = 0; i < count; i++)
        patterns[i] = (Pattern){
            .kind = PATTERN_PARAMETER, .index = i, .parameters = parameter_bit(i), .spelling = hash_combine(1, ~i)};
    return (Bindings){checker, generic, patterns, count, reading};
}

static const Pattern *new_list(Checker *checker, Pattern *parts, uint32_t count) {
    Pattern list = compound(PATTERN_LIST, parts, count);
    return arena_copy(checker->arena, &list, sizeof list);
}

static const Pattern *list_arguments(const Bindings *bindings, const Template *template, const SyntaxName *name) {
    Checker *checker = bindings->checker;
    uint32_t count = template->declaration.head->parameters.count;
    Pattern *parts = new_patterns(checker, count);
    if (complete_arguments(bindings, template, name, parts))
        return new_list(checker, parts, count);
    report_error(checker->context, name->location, "too %s template arguments for '%s'",
                 name->arguments.count > count ? "many" : "few", template->name->text);
    return NULL;
}

const Pattern *pattern_of_arguments(Checker *checker, const Generic *generic, const Template *template,
                                    const SyntaxName *name) {
    Bindings bindings = bind_to_themselves(checker, generic, READ_AS_WRITTEN);
    return list_arguments(&bindings, template, name);
}

const Pattern *substituted_arguments(Checker *checker, const Template *template, const Generic *generic,
                                     const Pattern *values, Reading reading) {
    Bindings bindings = bind_to_themselves(checker, generic, reading);
    bindings.patterns = values != NULL ? values : bindings.patterns;
    return list_arguments(&bindings, template, declared_name(generic->syntax));
}

const Pattern *pattern_of_signature(Checker *checker, const Generic *generic, Reading reading) {
    Bindings bindings = bind_to_themselves(checker, generic, reading);
    const SyntaxDeclaration *function = generic->syntax;
    Pattern any_length = {.kind = PATTERN_OPAQUE};
    Pattern *parts = new_patterns(checker, function->members.count + 1 + bindings.count);
    uint32_t count = 0;
    FOR_EACH(parameter, function->members) {
        parts[count] = pattern_of_declared_type(&bindings, *parameter, any_length);
        parts[count++].argument.qualifiers = 0;
    }
    parts[count++] = pattern_of_declared_type(&bindings, function, any_length);
    FOR_EACH(parameter, generic->head->parameters) {
        parts[count++] = parameter->value_type != NULL
                             ? pattern_of(&bindings, &(SyntaxTemplateArgument){.type = parameter->value_type})
                             : number(parameter->is_template);
    }
    return new_list(checker, parts, count);
}
