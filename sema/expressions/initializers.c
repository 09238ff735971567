// Initializer lists and constructors. Both flatten their operands: only the order and number of scalars matter.
#include <inttypes.h>

#include "sema/builtins/builtins.h"
#include "sema/coherence.h"
#include "sema/declarations/type_syntax.h"
#include "sema/expressions/conversions.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/loose_forms.h"

static bool flatten_list(Checker *checker, const SyntaxExpression *list, ExpressionList *operands) {
    bool is_sound = true;
    FOR_EACH(item, list->arguments) {
        if ((*item)->kind == SYNTAX_LIST) {
            is_sound &= flatten_list(checker, *item, operands);
        } else {
            LIST_PUSH(checker->arena, *operands, check_expression(checker, *item));
            is_sound &= !is_error(LIST_LAST(*operands));
        }
    }
    return is_sound;
}

// Gives the flattened operands their braces back. `next` moves past those of this list.
static ListItem nest_list(Checker *checker, const SyntaxExpression *list, Expression ***next) {
    ListItem nested = {0};
    FOR_EACH(item, list->arguments)
        LIST_PUSH(checker->arena, nested.items,
                  (*item)->kind == SYNTAX_LIST ? nest_list(checker, *item, next) : (ListItem){.value = *(*next)++});
    return nested;
}

static uint64_t count_leaves(const ExpressionList *operands) {
    uint64_t count = 0;
    FOR_EACH(operand, *operands)
        count += (*operand)->type->leaf_count;
    return count;
}

// Converting a whole operand at once is cheaper than converting its scalars, and gives literals their type.
static Expression *fit_operand(Checker *checker, Expression *operand, const Type *type, uint32_t first_leaf) {
    const Type *wanted = leaf_type(type, first_leaf);
    if (wanted->kind == TYPE_OBJECT && operand->type->kind == TYPE_OBJECT &&
        object_converts(operand->type, wanted, false))
        return convert_implicitly(checker, operand, wanted);
    if (!is_numeric(wanted))
        return make_concrete(checker, operand);
    if (!is_numeric(operand->type))
        return operand;
    for (uint32_t i = 1; i < operand->type->leaf_count; i++) {
        if (leaf_type(type, first_leaf + i) != wanted)
            return make_concrete(checker, operand);
    }
    return convert_numeric(checker, operand,
                           operand->type->leaf_count == 1 ? wanted : with_scalar(operand->type, wanted->scalar));
}

static Expression *construct(Checker *checker, const Type *type, const ExpressionList *operands,
                             SourceLocation location) {
    uint64_t count = count_leaves(operands);
    if (count != type->leaf_count)
        return fail_expression(checker, location, "too %s elements for '%s': expected %u, have %" PRIu64,
                               count < type->leaf_count ? "few" : "many", describe(checker, type), type->leaf_count,
                               count);
    Expression *expression = new_expression(checker, EXPRESSION_CONSTRUCT, type, location, operands->count);
    uint32_t leaf = 0;
    for (uint32_t i = 0; i < operands->count; i++) {
        Expression *operand = operands->items[i];
        expression->operands[i] = operand->type->leaf_count > 0 ? fit_operand(checker, operand, type, leaf) : operand;
        leaf += operand->type->leaf_count;
    }
    if (!leaves_match(expression->operands, operands->count, type))
        return fail_expression(checker, location, "these elements cannot initialize '%s'", describe(checker, type));
    note_constructed_resources(checker, expression);
    return operands->count == 1 && expression->operands[0]->type == type ? expression->operands[0] : expression;
}

Expression *check_initializer(Checker *checker, const SyntaxExpression *syntax, const Type *type) {
    complete_type(checker, type, syntax->location);
    if (syntax->kind != SYNTAX_LIST)
        return convert_implicitly(checker, check_expression(checker, syntax), type);
    ExpressionList operands = {0};
    if (!flatten_list(checker, syntax, &operands) || type->kind == TYPE_ERROR)
        return error_expression(checker, syntax->location);
    if (!type->holds_objects) {
        FOR_EACH(operand, operands)
            *operand = without_buffer(checker, *operand);
    }
    if (is_open_array(type)) {
        uint64_t count = count_leaves(&operands), stride = type->element->leaf_count;
        if (checker->language.dialect.padded_initializers)
            count = syntax->arguments.count * stride;
        if (count == 0 || stride == 0)
            return fail_expression(checker, syntax->location, "an array needs at least one element");
        type = checked_array_type(checker, type->element, (count + stride - 1) / stride, syntax->location);
    }
    if (checker->language.dialect.padded_initializers && count_leaves(&operands) != type->leaf_count) {
        Expression **next = operands.items;
        ListItem list = nest_list(checker, syntax, &next);
        ExpressionList padded = {0};
        if (pad_list(checker, &list, type, syntax->location, &padded))
            operands = padded;
        FOR_EACH(operand, operands) {
            if (is_error(*operand))
                return *operand;
        }
    }
    return type->kind == TYPE_ERROR ? error_expression(checker, syntax->location)
                                    : construct(checker, type, &operands, syntax->location);
}

Expression *check_construction(Checker *checker, const Type *type, const SyntaxExpression *syntax) {
    Call call = {.location = syntax->location};
    type = require_complete(checker, type, syntax->location);
    uint8_t outer = watch_dependence(checker);
    bool is_sound = check_arguments(checker, &syntax->arguments, &call.arguments);
    end_dependence(checker, outer, DEPENDS_IN_VALUE);
    if (!is_sound || type->kind == TYPE_ERROR)
        return error_expression(checker, syntax->location);
    if (type->kind == TYPE_OBJECT)
        return construct_object(checker, type, &call);
    if (checker->language.dialect.loose_constructors &&
        (!is_numeric(type) || count_leaves(&call.arguments) != type->leaf_count)) {
        Expression *loose = construct_loosely(checker, type, &call.arguments, syntax->location);
        if (loose != NULL)
            return loose;
    }
    // With one argument it is a cast, except that `float3(v)` must be given exactly three scalars.
    bool is_spelled_out =
        syntax->kind == SYNTAX_CONSTRUCT && syntax->type->kind == SYNTAX_TYPE_NUMERIC && type->leaf_count > 1;
    if (call.arguments.count == 1 && !is_spelled_out)
        return convert_explicitly(checker, call.arguments.items[0], type, syntax->location);
    if (!is_numeric(type))
        return fail_expression(checker, syntax->location, "'%s' has no constructor; use an initializer list",
                               describe(checker, type));
    return construct(checker, type, &call.arguments, syntax->location);
}
