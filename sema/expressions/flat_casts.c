// Casts between aggregates, scalar by scalar. Where bit-fields take part, DXC moves the integers that they share. Such
// a cast goes through views: structs that hold the same integers, as whole fields.
#include "sema/expressions/flat_casts.h"

typedef enum Counting {
    EACH_INTEGER_ONCE,
    INTEGER_FOR_EACH_FIELD, // only for reading
} Counting;

static bool holds_bit_fields(const Type *type) {
    type = without_arrays(type);
    return type->kind == TYPE_STRUCT && type->record->holds_bit_fields;
}

static const Type *view_type(Checker *checker, const Type *type, Counting counting) {
    if (!holds_bit_fields(type))
        return type;
    if (type->kind == TYPE_ARRAY)
        return array_type(&checker->program->types, view_type(checker, type->element, counting), type->length);
    const Record *record = type->record;
    Record *view = arena_copy(checker->arena, record, sizeof *record);
    view->type = &view->own_type;
    view->own_type.record = view;
    view->own_type.leaf_count = 0;
    view->fields = (VariableList){0};
    view->holds_bit_fields = false;
    const VariableList *fields = counting == EACH_INTEGER_ONCE ? &record->members : &record->fields;
    FOR_EACH(field, *fields) {
        count_creation(checker, STEPS_OF_NAME, record->location);
        Variable *whole = arena_copy(checker->arena, *field, sizeof **field);
        whole->type = view_type(checker, record->members.items[whole->member]->type, counting);
        whole->is_bit_field = false;
        whole->first_leaf = view->own_type.leaf_count;
        view->own_type.leaf_count += whole->type->leaf_count;
        LIST_PUSH(checker->arena, view->fields, whole);
    }
    return view->type;
}

static Expression *wrap(Checker *checker, ExpressionKind kind, Expression *value, const Type *type) {
    if (kind == EXPRESSION_VIEW && value->type == type)
        return value;
    Expression *wrapped = new_expression(checker, kind, type, value->location, 1);
    wrapped->operands[0] = value;
    return wrapped;
}

static bool have_same_fields(const Type *one, const Type *other) {
    if (one->kind != TYPE_STRUCT || other->kind != TYPE_STRUCT || one->leaf_count != other->leaf_count)
        return false;
    for (uint32_t leaf = 0; leaf < one->leaf_count; leaf++) {
        if (leaf_holder(one, leaf) != leaf_holder(other, leaf))
            return false;
    }
    return true;
}

// An array gives each of its integers once, and they go to the fields one by one, as from an initializer list.
static Expression *cast_array(Checker *checker, Expression *value, const Type *type) {
    const Type *integers = view_type(checker, value->type, EACH_INTEGER_ONCE);
    if (integers->leaf_count >= type->leaf_count && without_arrays(value->type) != without_arrays(type))
        value = wrap(checker, EXPRESSION_VIEW, value, integers);
    return wrap(checker, EXPRESSION_CONSTRUCT, value, type);
}

Expression *cast_flatly(Checker *checker, Expression *value, const Type *type) {
    const Type *from = value->type;
    bool fills = is_numeric(from) && from->leaf_count == 1;
    if (!fills || value->kind != EXPRESSION_CONSTANT)
        value = make_concrete(checker, value);
    ExpressionKind kind = fills ? EXPRESSION_FILL : EXPRESSION_CONSTRUCT;
    // Resources must meet their own kind, which was checked field by field.
    bool moves_objects = !fills && type->holds_objects;
    if (!(holds_bit_fields(from) || holds_bit_fields(type)) || moves_objects || from->holds_specialized ||
        type->holds_specialized || have_same_fields(from, type))
        return wrap(checker, kind, value, type);
    if (from->kind == TYPE_ARRAY && !from->holds_objects)
        return cast_array(checker, value, type);
    value = wrap(checker, EXPRESSION_VIEW, value, view_type(checker, value->type, INTEGER_FOR_EACH_FIELD));
    return wrap(checker, EXPRESSION_VIEW, wrap(checker, kind, value, view_type(checker, type, EACH_INTEGER_ONCE)),
                type);
}
