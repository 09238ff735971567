// `a.b` and `a[b]`: fields, swizzles and elements.
#include <inttypes.h>

#include "sema/builtins/builtins.h"
#include "sema/expressions/conversions.h"
#include "sema/expressions/expressions.h"

Expression *field_expression(Checker *checker, Expression *object, Variable *field, SourceLocation location) {
    Expression *expression = new_expression(checker, EXPRESSION_FIELD, field->type, location, 1);
    expression->variable = field;
    expression->operands[0] = object;
    expression->is_writable = object->is_writable && !(field->modifiers & MODIFIER_CONST);
    return expression;
}

Expression *without_buffer(Checker *checker, Expression *value) {
    Expression *contents = value->type->kind == TYPE_OBJECT ? object_contents(checker, value) : NULL;
    return contents != NULL ? contents : value;
}

// Both parsers give NULL, or what is wrong.
static const char *parse_vector_swizzle(const char *text, const Type *type, Swizzle *swizzle) {
    if (is_long_vector(type))
        return "a long vector has no swizzles, and is indexed instead";
    const char *letters = strchr("rgba", text[0]) != NULL ? "rgba" : "xyzw";
    for (; *text != '\0'; text++) {
        const char *letter = strchr(letters, *text);
        if (letter == NULL)
            return "a swizzle takes letters from either 'xyzw' or 'rgba'";
        if (letter - letters >= type->columns)
            return "the component is out of range";
        if (swizzle->count == 4)
            return "a swizzle has at most four components";
        swizzle->lanes[swizzle->count++] = (uint8_t)(letter - letters);
    }
    return NULL;
}

static const char *parse_matrix_swizzle(const char *text, const Type *type, Swizzle *swizzle) {
    bool counts_from_zero = text[0] == '_' && text[1] == 'm';
    const char *prefix = counts_from_zero ? "_m" : "_";
    size_t prefix_length = strlen(prefix);
    char first = counts_from_zero ? '0' : '1';
    for (; *text != '\0'; text += prefix_length + 2) {
        if (strncmp(text, prefix, prefix_length) != 0 || strspn(text + prefix_length, "0123456789") != 2)
            return "a matrix's components are written either like '_m00' or like '_11'";
        int row = text[prefix_length] - first, column = text[prefix_length + 1] - first;
        if (row < 0 || column < 0 || row >= type->rows || column >= type->columns)
            return "the component is out of range";
        if (swizzle->count == 4)
            return "a swizzle has at most four components";
        swizzle->lanes[swizzle->count++] = (uint8_t)(row * type->columns + column);
    }
    return NULL;
}

bool repeats_lane(Swizzle swizzle) {
    uint32_t seen = 0;
    for (uint32_t i = 0; i < swizzle.count; i++) {
        if (seen & 1u << swizzle.lanes[i])
            return true;
        seen |= 1u << swizzle.lanes[i];
    }
    return false;
}

static Expression *check_swizzle(Checker *checker, Expression *object, const SyntaxName *name) {
    Swizzle swizzle = {0};
    const char *fault = object->type->kind == TYPE_MATRIX
                            ? parse_matrix_swizzle(name->name->text, object->type, &swizzle)
                            : parse_vector_swizzle(name->name->text, object->type, &swizzle);
    if (fault != NULL)
        return fail_expression(checker, name->location, "no member '%s' in '%s': %s", name->name->text,
                               describe(checker, object->type), fault);
    ScalarKind scalar = object->type->scalar;
    const Type *type = lanes_type(scalar, swizzle.count);
    if (type == object->type && swizzle.count == 1)
        return object;
    Expression *expression = new_expression(checker, EXPRESSION_SWIZZLE, type, name->location, 1);
    expression->swizzle = swizzle;
    expression->operands[0] = object;
    expression->is_writable = object->is_writable && !repeats_lane(swizzle);
    return expression;
}

Lookup look_up_in_object(Checker *checker, const Expression *object, const SyntaxName *name) {
    if (object->type->record->scope == NULL && require_complete(checker, object->type, name->location) == &error_type)
        return (Lookup){.is_error = true};
    Scope *scope = record_scope(checker, object->type->record);
    if (name->qualifier == NULL)
        return (Lookup){.symbol = find_member_symbol(checker, scope, name->name, WANT_ANYTHING), .scope = scope};
    return look_up_name(checker, name, WANT_ANYTHING);
}

Expression *check_member(Checker *checker, Expression *object, const SyntaxName *name) {
    object = without_buffer(checker, object);
    const Type *type = object->type;
    if (is_numeric(type))
        return check_swizzle(checker, object, name);
    bool has_length = (type->kind == TYPE_ARRAY && type->length > 0 && type->specialized == NULL) || is_patch(type);
    if (has_length && name_is(name->name, "Length") && (is_patch(type) || checker->language.is_2016))
        return constant_expression(checker, scalar_type(SCALAR_UINT), (Scalar){.integer = type->length},
                                   name->location);
    if (type->kind == TYPE_OBJECT)
        return check_object_member(checker, object, name->name, name->location);
    if (type->kind != TYPE_STRUCT)
        return fail_expression(checker, name->location, "'%s' has no members", describe(checker, type));
    Lookup lookup = look_up_in_object(checker, object, name);
    if (lookup.symbol != NULL)
        return symbol_expression(checker, name, lookup.symbol, object);
    report_undeclared(checker, name, &lookup, "member");
    return error_expression(checker, name->location);
}

static Expression *convert_index(Checker *checker, Expression *index) {
    if (!is_numeric(index->type) || index->type->leaf_count > 1)
        return fail_expression(checker, index->location, "an index must be a scalar, not '%s'",
                               describe(checker, index->type));
    ScalarKind scalar = index->type->scalar;
    return convert_numeric(checker, index, scalar_type(scalar_infos[scalar].is_signed ? SCALAR_INT : SCALAR_UINT));
}

static bool is_in_range(Checker *checker, const Type *type, const Expression *index) {
    int64_t length = type->kind == TYPE_MATRIX ? type->rows : type->kind == TYPE_VECTOR ? type->columns : type->length;
    length = type->kind == TYPE_ARRAY && type->specialized != NULL ? 0 : length;
    int64_t value = index->constant.integer;
    if (index->kind != EXPRESSION_CONSTANT || (value >= 0 && (value < length || length == 0)))
        return true;
    // An instance of a template may well hold an index that its own conditions never let it reach.
    if (checker->template_depth > 0 || checker->is_unevaluated)
        return true;
    report_error(checker->context, index->location, "index %" PRId64 " is out of bounds for '%s'", value,
                 describe(checker, type));
    return false;
}

// Any index into an array of length zero is out of bounds, so the element of an array that nothing declares will do.
// The operands are still evaluated, as part of its index.
static Expression *absent_element(Checker *checker, Expression *array, Expression *index, SourceLocation location) {
    const Type *type = array->type->record->absent_element;
    Expression *stand_in =
        new_expression(checker, EXPRESSION_VARIABLE, array_type(&checker->program->types, type, 1), location, 0);
    stand_in->variable = ARENA_NEW(checker->arena, Variable);
    *stand_in->variable = (Variable){.location = location,
                                     .storage = STORAGE_LOCAL,
                                     .type = stand_in->type,
                                     .annotations = &no_annotations,
                                     .scope = checker->scope};
    stand_in->is_writable = array->is_writable;
    Expression *zero = constant_expression(checker, scalar_type(SCALAR_UINT), (Scalar){0}, location);
    zero = check_binary(checker, OPERATOR_COMMA, index, zero, location);
    return check_index(checker, stand_in, check_binary(checker, OPERATOR_COMMA, array, zero, location), location);
}

Expression *check_index(Checker *checker, Expression *object, Expression *index, SourceLocation location) {
    if (object->type->kind == TYPE_OBJECT && !is_patch(object->type))
        object = without_buffer(checker, object);
    const Type *type = object->type;
    if (type->kind == TYPE_OBJECT && !is_patch(type))
        return check_object_index(checker, object, index, location);
    if (type->kind == TYPE_STRUCT && type->record->absent_element != NULL) {
        index = convert_index(checker, index);
        return is_error(index) ? index : absent_element(checker, object, index, location);
    }
    Expression *call = type->kind == TYPE_STRUCT ? call_operator(checker, "[]", object, index, location) : NULL;
    if (call != NULL)
        return call;
    if (type->kind != TYPE_ARRAY && type->kind != TYPE_VECTOR && type->kind != TYPE_MATRIX && !is_patch(type))
        return fail_expression(checker, location, "'%s' cannot be indexed", describe(checker, type));
    index = convert_index(checker, index);
    if (is_error(index) || !is_in_range(checker, type, index))
        return error_expression(checker, location);
    Expression *element = new_expression(checker, EXPRESSION_INDEX, indexed_type(type), location, 2);
    element->operands[0] = object;
    element->operands[1] = index;
    element->is_writable = object->is_writable;
    return element;
}
