// glslang's constructors and initializer lists, which follow GLSL's where HLSL's would be refused.
#include "sema/expressions/loose_forms.h"

#include "sema/coherence.h"
#include "sema/expressions/expressions.h"

static Expression *gather(Checker *checker, const Type *type, const ExpressionList *operands, SourceLocation location) {
    Expression *expression = new_expression(checker, EXPRESSION_CONSTRUCT, type, location, operands->count);
    for (uint32_t index = 0; index < operands->count; index++)
        expression->operands[index] = make_concrete(checker, operands->items[index]);
    return expression;
}

Expression *construct_loosely(Checker *checker, const Type *type, const ExpressionList *arguments,
                              SourceLocation location) {
    if (arguments->count == 1)
        return convert_explicitly(checker, arguments->items[0], type, location);
    if (type->kind == TYPE_STRUCT && arguments->count == type->record->members.count) {
        ExpressionList members = {0};
        for (uint32_t index = 0; index < arguments->count; index++) {
            const Type *member = type->record->members.items[index]->type;
            LIST_PUSH(checker->arena, members, convert_implicitly(checker, arguments->items[index], member));
            if (is_error(LIST_LAST(members)))
                return LIST_LAST(members);
        }
        Expression *construction = gather(checker, type, &members, location);
        note_constructed_resources(checker, construction);
        return construction;
    }
    // The last argument may be longer than needed.
    uint32_t count = 0;
    FOR_EACH(argument, *arguments) {
        if (!is_numeric((*argument)->type) || count >= type->leaf_count)
            return NULL;
        count += (*argument)->type->leaf_count;
    }
    return is_numeric(type) && count > type->leaf_count ? gather(checker, type, arguments, location) : NULL;
}

// ---- Initializer lists

static bool add_zeros(Checker *checker, const Type *type, SourceLocation location, ExpressionList *operands) {
    Expression *zeros = new_expression(checker, EXPRESSION_FILL, type, location, 1);
    zeros->operands[0] = constant_expression(checker, scalar_type(SCALAR_INT), (Scalar){0}, location);
    LIST_PUSH(checker->arena, *operands, zeros);
    return !type->holds_objects;
}

static uint32_t count_parts(const Type *type) {
    if (type->kind == TYPE_STRUCT)
        return type->record->members.count;
    return type->kind == TYPE_ARRAY ? type->length : type->kind == TYPE_MATRIX ? type->rows : type->leaf_count;
}

static const Type *part_type(const Type *type, uint32_t part) {
    if (type->kind == TYPE_STRUCT)
        return type->record->members.items[part]->type;
    return type->kind == TYPE_ARRAY || type->kind == TYPE_MATRIX || type->kind == TYPE_VECTOR ? indexed_type(type)
                                                                                              : type;
}

static bool pad_item(Checker *checker, const ListItem *item, const Type *type, SourceLocation location,
                     ExpressionList *operands) {
    if (item->value == NULL)
        return pad_list(checker, item, type, location, operands);
    if (item->value->type->leaf_count == 1 && type->leaf_count > 1)
        return pad_list(checker, &(ListItem){.items = {(ListItem *)item, 1, 1}}, type, location, operands);
    LIST_PUSH(checker->arena, *operands, convert_implicitly(checker, item->value, type));
    return true;
}

bool pad_list(Checker *checker, const ListItem *list, const Type *type, SourceLocation location,
              ExpressionList *operands) {
    uint32_t given = list->items.count, count = count_parts(type);
    // A nested list may spell out all the scalars of a matrix.
    bool is_flat = type->kind == TYPE_MATRIX && given == type->leaf_count;
    if (given > count && !is_flat)
        return false;
    for (uint32_t part = 0; part < given; part++) {
        const Type *wanted = is_flat ? scalar_type(type->scalar) : part_type(type, part);
        if (!pad_item(checker, &list->items.items[part], wanted, location, operands))
            return false;
    }
    if (type->kind == TYPE_ARRAY && given < count)
        return add_zeros(checker, array_type(&checker->program->types, type->element, count - given), location,
                         operands);
    for (uint32_t part = given; part < count; part++) {
        if (!add_zeros(checker, part_type(type, part), location, operands))
            return false;
    }
    return true;
}
