// Finds the parameters that a piece of syntax mentions, and a hash by which two such pieces can be compared.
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

static void spell_type(Spelling *spelling, const SyntaxType *type);
static void spell_expression(Spelling *spelling, const SyntaxExpression *expression);

static void add(Spelling *spelling, uint64_t word) {
    take_steps(spelling->bindings->checker, STEPS_OF_CANDIDATE);
    spelling->hash = hash_combine(spelling->hash + 1, word);
}

static void spell_argument(Spelling *spelling, const SyntaxTemplateArgument *argument) {
    if (argument->type != NULL)
        spell_type(spelling, argument->type);
    else
        spell_expression(spelling, argument->value);
}

static void spell_arguments(Spelling *spelling, const SyntaxTemplateArguments *arguments) {
    add(spelling, arguments->count);
    FOR_EACH(argument, *arguments)
        spell_argument(spelling, argument);
}

static void spell_expressions(Spelling *spelling, const SyntaxExpressionList *expressions) {
    add(spelling, expressions->count);
    FOR_EACH(expression, *expressions)
        spell_expression(spelling, *expression);
}

static void spell_name(Spelling *spelling, const SyntaxName *name, bool is_after_dot) {
    for (const SyntaxName *part = name; part != NULL; part = part->qualifier) {
        const Pattern *bound = is_after_dot && part == name ? NULL : bound_pattern(spelling->bindings, part);
        add(spelling, bound != NULL ? bound->spelling : (uint64_t)part->name->id << 1 | part->is_global);
        spelling->parameters |= bound != NULL ? bound->parameters : 0;
        spelling->has_bound_name |= bound != NULL;
        spell_arguments(spelling, &part->arguments);
    }
}

static void spell_type(Spelling *spelling, const SyntaxType *type) {
    add(spelling, (uint64_t)type->modifiers << 32 | type->kind << 24 | type->object << 16 | type->scalar << 8 |
                      type->rows << 4 | type->columns);
    if (type->kind == SYNTAX_TYPE_NAMED)
        spell_name(spelling, type->name, false);
    else if (type->kind == SYNTAX_TYPE_DECLTYPE)
        spell_expression(spelling, type->expression);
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
    spell_expression(spelling, expression->left);
    switch (expression->kind) {
    case SYNTAX_LITERAL: add(spelling, hash_combine(expression->literal.integer, expression->literal.scalar)); break;
    case SYNTAX_NAME:
    case SYNTAX_MEMBER: spell_name(spelling, expression->name, expression->kind == SYNTAX_MEMBER); break;
    case SYNTAX_CONDITIONAL: spell_expression(spelling, expression->condition); // fall through
    case SYNTAX_BINARY:
    case SYNTAX_ASSIGN:
    case SYNTAX_INDEX: spell_expression(spelling, expression->right); break;
    case SYNTAX_CONSTRUCT: spell_type(spelling, expression->type); // fall through
    case SYNTAX_CALL:
    case SYNTAX_LIST: spell_expressions(spelling, &expression->arguments); break;
    case SYNTAX_CAST:
    case SYNTAX_SIZEOF:
        if (expression->type != NULL)
            spell_type(spelling, expression->type);
        break;
    default: break;
    }
}

Spelling spell(const Bindings *bindings, const SyntaxTemplateArgument *syntax) {
    Spelling spelling = {.bindings = bindings};
    spell_argument(&spelling, syntax);
    return spelling;
}
