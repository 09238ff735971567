// Finds the parameters that a piece of syntax mentions, and a hash by which two such pieces can be compared.
#include "base/limits.h"
#include "sema/declarations/type_syntax.h"
#include "sema/templates/patterns.h"

const Pattern *bound_pattern(const Bindings *bindings, const SyntaxName *name) {
    if (name->qualifier != NULL || name->is_global)
        return NULL;
    take_steps(bindings->checker, (uint64_t)bindings->count * STEPS_OF_CANDIDATE);
    for (uint32_t i = 0; i < bindings->count; i++) {
        if (bindings->generic->head->parameters.items[i].name == name->name)
            return &bindings->patterns[i];
    }
    return NULL;
}

static void spell_name(Spelling *spelling, const SyntaxName *name, bool is_after_dot);
static void spell_type(Spelling *spelling, const SyntaxType *type);
static void spell_expression(Spelling *spelling, const SyntaxExpression *expression);

static bool is_by_meaning(const Spelling *spelling) {
    return spelling->bindings->reading != READ_AS_WRITTEN;
}

static void add(Spelling *spelling, uint64_t word) {
    take_steps(spelling->bindings->checker, STEPS_OF_CANDIDATE);
    spelling->hash = hash_combine(spelling->hash + 1, word);
}

static void spell_as_written(Spelling *spelling, const SyntaxTemplateArgument *argument) {
    const SyntaxName *name = is_by_meaning(spelling) ? lone_name(argument) : NULL;
    if (name != NULL)
        spell_name(spelling, name, false);
    else if (argument->type != NULL)
        spell_type(spelling, argument->type);
    else
        spell_expression(spelling, argument->value);
}

static void spell_pattern(Spelling *spelling, const Pattern *pattern) {
    const Type *type = pattern->argument.type;
    if (spelling->bindings->checker->program->checking_steps > LIMIT_CHECKING_STEPS)
        return;
    if (pattern->parameters == 0 && spelling->bindings->reading == READ_LOOSELY) {
        add(spelling,
            type != NULL && type->kind == TYPE_TEMPLATE ? pointer_key(type) : (uint64_t)pattern->argument.value);
    } else if (pattern->parameters == 0 || pattern->kind == PATTERN_OPAQUE) {
        add(spelling, pattern->spelling);
    } else {
        add(spelling, hash_combine((uint64_t)pattern->index << 8 | pattern->kind, pattern->argument.qualifiers));
        FOR_EACH(part, pattern->parts)
            spell_pattern(spelling, part);
    }
}

static Spelling spell_plainly(const Bindings *bindings, const SyntaxTemplateArgument *syntax) {
    Bindings plain = *bindings;
    plain.reading = READ_AS_WRITTEN;
    Spelling spelling = spell(&plain, syntax);
    spelling.bindings = bindings;
    return spelling;
}

static void note_mentions(Spelling *spelling, const Spelling *part) {
    spelling->parameters |= part->parameters;
    spelling->has_bound_name |= part->has_bound_name;
}

static void spell_argument(Spelling *spelling, const SyntaxTemplateArgument *argument) {
    if (!is_by_meaning(spelling)) {
        spell_as_written(spelling, argument);
        return;
    }
    Spelling written = spell_plainly(spelling->bindings, argument);
    note_mentions(spelling, &written);
    Pattern pattern = pattern_of(spelling->bindings, argument);
    spell_pattern(spelling, &pattern);
}

// Within an expression nothing is folded: `A + N` is not `B + N`, even if the constants are equal.
static void spell_operand(Spelling *spelling, const SyntaxExpression *operand) {
    SyntaxTemplateArgument argument = {.value = operand};
    if (operand == NULL || !is_by_meaning(spelling)) {
        spell_expression(spelling, operand);
    } else if (operand->kind == SYNTAX_NAME || operand->kind == SYNTAX_LITERAL) {
        if (operand->kind == SYNTAX_NAME && !spell_plainly(spelling->bindings, &argument).has_bound_name)
            add(spelling, operand->name->name->id);
        spell_argument(spelling, &argument);
    } else {
        Spelling part = spell(spelling->bindings, &argument);
        note_mentions(spelling, &part);
        add(spelling, part.hash);
    }
}

static void spell_arguments(Spelling *spelling, const SyntaxTemplateArguments *arguments) {
    add(spelling, arguments->count);
    FOR_EACH(argument, *arguments)
        spell_argument(spelling, argument);
}

static void spell_expressions(Spelling *spelling, const SyntaxExpressionList *expressions) {
    add(spelling, expressions->count);
    FOR_EACH(expression, *expressions)
        spell_operand(spelling, *expression);
}

static void spell_qualifier(Spelling *spelling, const SyntaxName *qualifier) {
    SyntaxTemplateArgument argument = {.value = &(SyntaxExpression){.kind = SYNTAX_NAME, .name = qualifier}};
    if (qualifier == NULL)
        return;
    Spelling written = spell_plainly(spelling->bindings, &argument);
    note_mentions(spelling, &written);
    if (written.parameters != 0 || spelling->bindings->reading != READ_LOOSELY)
        spell_argument(spelling, &argument);
}

// The namespace that declares a name, however the way to it is written. NULL for any other name, and for a function
// without a qualifier, which its arguments may lead to.
static const Scope *namespace_declaring(const Bindings *bindings, const SyntaxName *name) {
    for (const SyntaxName *part = name; part != NULL; part = part->qualifier) {
        if ((part != name && part->has_arguments) || bound_pattern(bindings, part) != NULL)
            return NULL;
    }
    const Symbol *symbol = symbol_named(bindings, name, WANT_ANYTHING);
    bool is_found = symbol != NULL && (symbol->kind != SYMBOL_FUNCTIONS || name->qualifier != NULL || name->is_global);
    return is_found && symbol->owner->kind == SCOPE_NAMESPACE ? symbol->owner : NULL;
}

static void spell_name(Spelling *spelling, const SyntaxName *name, bool is_after_dot) {
    for (const SyntaxName *part = name; part != NULL; part = part->qualifier) {
        bool is_member = is_after_dot && part == name;
        const Pattern *bound = is_member ? NULL : bound_pattern(spelling->bindings, part);
        const Scope *home = is_member || bound != NULL ? NULL : namespace_declaring(spelling->bindings, part);
        add(spelling, bound != NULL ? bound->spelling : (uint64_t)part->name->id << 32 | (home != NULL ? home->id : 0));
        spelling->parameters |= bound != NULL ? bound->parameters : 0;
        spelling->has_bound_name |= bound != NULL;
        spell_arguments(spelling, &part->arguments);
        if (home == NULL && is_by_meaning(spelling))
            spell_qualifier(spelling, part->qualifier);
        if (home != NULL || is_by_meaning(spelling))
            return;
    }
}

static void spell_type(Spelling *spelling, const SyntaxType *type) {
    add(spelling, (uint64_t)type->modifiers << 32 | type->kind << 24 | type->object << 16 | type->scalar << 8 |
                      type->rows << 4 | type->columns);
    if (type->kind == SYNTAX_TYPE_NAMED)
        spell_name(spelling, type->name, false);
    else if (type->kind == SYNTAX_TYPE_DECLTYPE)
        spell_operand(spelling, type->expression);
    spell_arguments(spelling, &type->arguments);
    spell_expressions(spelling, &type->dimensions);
}

// A function's parameter has a type only in an instance.
static bool names_function_parameter(const Spelling *spelling, const SyntaxExpression *expression) {
    const SyntaxDeclaration *function = spelling->bindings->generic->syntax;
    if (expression->kind != SYNTAX_NAME || expression->name->qualifier != NULL || function->kind != SYNTAX_FUNCTION)
        return false;
    take_steps(spelling->bindings->checker, (uint64_t)function->members.count * STEPS_OF_CANDIDATE);
    FOR_EACH(parameter, function->members) {
        const SyntaxName *name = (*parameter)->declarators.items[0].name;
        if (name != NULL && name->name == expression->name->name)
            return true;
    }
    return false;
}

static void spell_expression(Spelling *spelling, const SyntaxExpression *expression) {
    if (expression == NULL)
        return;
    spelling->has_bound_name |= names_function_parameter(spelling, expression);
    add(spelling, expression->kind << 8 | expression->operation);
    spell_operand(spelling, expression->left);
    switch (expression->kind) {
    case SYNTAX_LITERAL: add(spelling, hash_combine(expression->literal.integer, expression->literal.scalar)); break;
    case SYNTAX_NAME:
    case SYNTAX_MEMBER: spell_name(spelling, expression->name, expression->kind == SYNTAX_MEMBER); break;
    case SYNTAX_CONDITIONAL: spell_operand(spelling, expression->condition); // fall through
    case SYNTAX_BINARY:
    case SYNTAX_ASSIGN:
    case SYNTAX_INDEX: spell_operand(spelling, expression->right); break;
    case SYNTAX_CONSTRUCT:
        spell_argument(spelling, &(SyntaxTemplateArgument){.type = expression->type}); // fall through
    case SYNTAX_CALL:
    case SYNTAX_LIST: spell_expressions(spelling, &expression->arguments); break;
    case SYNTAX_CAST:
    case SYNTAX_SIZEOF:
        if (expression->type != NULL)
            spell_argument(spelling, &(SyntaxTemplateArgument){.type = expression->type});
        break;
    default: break;
    }
}

Spelling spell(const Bindings *bindings, const SyntaxTemplateArgument *syntax) {
    Spelling spelling = {.bindings = bindings};
    spell_as_written(&spelling, syntax);
    return spelling;
}
