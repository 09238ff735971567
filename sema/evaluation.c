// Evaluates a constant expression one scalar at a time, so that no aggregate is ever built.
#include "sema/builtins/builtins.h"
#include "sema/constants.h"

uint32_t converted_leaf(const Type *from, const Type *to, uint32_t leaf) {
    if (from->leaf_count == 1)
        return 0;
    if (from->kind == TYPE_MATRIX && to->kind == TYPE_MATRIX)
        return leaf / to->columns * from->columns + leaf % to->columns;
    return leaf;
}

// Constants that are defined by earlier ones can make the work exponential and the recursion deep, so both are bounded.
typedef struct Evaluation {
    uint32_t steps, depth;
} Evaluation;

enum { MOST_STEPS = 100000, MOST_DEPTH = 400, MOST_BUILTIN_OPERANDS = 4 };

static bool evaluate(Evaluation *evaluation, const Expression *expression, uint32_t leaf, Scalar *result);

static bool evaluate_as(Evaluation *evaluation, const Expression *expression, uint32_t leaf, const Type *type,
                        Scalar *result) {
    if (!is_numeric(type) || !evaluate(evaluation, expression, leaf, result))
        return false;
    *result = convert_scalar(*result, leaf_type(expression->type, leaf)->scalar, type->scalar);
    return true;
}

// The field of a struct that holds this leaf.
static const Variable *field_at(const Type *type, uint32_t leaf) {
    Variable *const *field = type->record->fields.items;
    while (leaf >= (*field)->first_leaf + (*field)->type->leaf_count)
        field++;
    return *field;
}

// The value of a bit-field whose bits are the lowest of these.
static int64_t bit_field_value(const Variable *field, uint64_t bits) {
    if (field->bit_width == 0)
        return 0;
    uint32_t spare = 64u - field->bit_width;
    bits <<= spare;
    if (field->type->scalar == SCALAR_BOOL)
        return bits != 0;
    return scalar_infos[field->type->scalar].is_signed ? (int64_t)bits >> spare : (int64_t)(bits >> spare);
}

// For a scalar that is stored as this leaf of the type.
static void fit_to_bit_field(const Type *type, uint32_t leaf, Scalar *value) {
    while (without_arrays(type)->kind == TYPE_STRUCT) {
        type = without_arrays(type);
        leaf %= type->leaf_count;
        const Variable *field = field_at(type, leaf);
        if (field->is_bit_field)
            value->integer = bit_field_value(field, (uint64_t)value->integer);
        leaf -= field->first_leaf;
        type = field->type;
    }
}

static bool evaluate_construct(Evaluation *evaluation, const Expression *expression, uint32_t leaf, Scalar *result) {
    const Type *type = leaf_type(expression->type, leaf);
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        const Expression *operand = expression->operands[i];
        if (leaf < operand->type->leaf_count)
            return evaluate_as(evaluation, operand, leaf, type, result);
        leaf -= operand->type->leaf_count;
    }
    return false;
}

// The integer that the bit-fields of one member share, in the struct whose leaves start at `start`.
static bool evaluate_shared_integer(Evaluation *evaluation, const Expression *whole, uint32_t start,
                                    const Record *record, uint32_t member, Scalar *result) {
    uint64_t bits = 0;
    FOR_EACH(field, record->fields) {
        if ((*field)->member != member || (*field)->bit_width == 0)
            continue;
        if (!evaluate(evaluation, whole, start + (*field)->first_leaf, result))
            return false;
        bits |= ((uint64_t)result->integer & UINT64_MAX >> (64 - (*field)->bit_width)) << (*field)->bit_offset;
    }
    *result =
        convert_scalar((Scalar){.integer = (int64_t)bits}, SCALAR_UINT64, record->members.items[member]->type->scalar);
    return true;
}

// Walks down both types together, as far as they differ.
static bool evaluate_view(Evaluation *evaluation, const Expression *view, uint32_t leaf, Scalar *result) {
    const Expression *operand = view->operands[0];
    const Type *from = operand->type, *to = view->type;
    uint32_t start = 0;
    while (from != to && !is_numeric(to)) {
        if (to->kind == TYPE_ARRAY) {
            from = from->element;
            to = to->element;
            start += leaf / to->leaf_count * from->leaf_count;
            leaf %= to->leaf_count;
            continue;
        }
        const Variable *wanted = field_at(to, leaf);
        Variable *const *given = from->record->fields.items;
        while ((*given)->member != wanted->member)
            given++;
        if ((*given)->is_bit_field)
            return evaluate_shared_integer(evaluation, operand, start, from->record, wanted->member, result);
        start += (*given)->first_leaf;
        if (wanted->is_bit_field) {
            if (!evaluate(evaluation, operand, start, result))
                return false;
            result->integer = bit_field_value(wanted, (uint64_t)result->integer >> (wanted->bit_offset & 63));
            return true;
        }
        leaf -= wanted->first_leaf;
        from = (*given)->type;
        to = wanted->type;
    }
    return evaluate(evaluation, operand, start + leaf, result);
}

static bool evaluate_element(Evaluation *evaluation, const Expression *expression, uint32_t leaf, Scalar *result) {
    const Expression *whole = expression->operands[0];
    uint32_t stride = expression->type->leaf_count;
    Scalar index;
    return evaluate(evaluation, expression->operands[1], 0, &index) &&
           (uint64_t)index.integer < whole->type->leaf_count / stride &&
           evaluate(evaluation, whole, (uint32_t)index.integer * stride + leaf, result);
}

static bool evaluate_lanewise(Evaluation *evaluation, const Expression *expression, uint32_t leaf, Scalar *result) {
    Scalar operands[MOST_BUILTIN_OPERANDS] = {0};
    if (expression->operand_count == 0 || expression->operand_count > MOST_BUILTIN_OPERANDS)
        return false;
    for (uint32_t i = 0; i < expression->operand_count; i++) {
        const Expression *operand = expression->operands[i];
        if (operand == NULL || operand->type->leaf_count != expression->type->leaf_count ||
            !evaluate(evaluation, operand, leaf, &operands[i]))
            return false;
    }
    ScalarKind kind = expression->operands[0]->type->scalar;
    if (expression->kind == EXPRESSION_BUILTIN)
        return fold_builtin(expression, operands, result);
    if (expression->kind == EXPRESSION_UNARY)
        return fold_unary(expression->operation, kind, operands[0], result);
    return fold_binary(expression->operation, kind, operands[0], operands[1], result);
}

static bool evaluate_by_kind(Evaluation *evaluation, const Expression *expression, uint32_t leaf, Scalar *result) {
    Expression *const *operands = expression->operands;
    switch (expression->kind) {
    case EXPRESSION_CONSTANT: *result = expression->constant; return true;
    case EXPRESSION_VARIABLE:
        return is_named_constant(expression->variable) &&
               evaluate(evaluation, expression->variable->initializer, leaf, result);
    case EXPRESSION_FIELD: return evaluate(evaluation, operands[0], expression->variable->first_leaf + leaf, result);
    case EXPRESSION_VIEW: return evaluate_view(evaluation, expression, leaf, result);
    case EXPRESSION_INDEX: return evaluate_element(evaluation, expression, leaf, result);
    case EXPRESSION_SWIZZLE: return evaluate(evaluation, operands[0], expression->swizzle.lanes[leaf], result);
    case EXPRESSION_UNARY:
    case EXPRESSION_BINARY:
        return is_numeric(operands[0]->type) && evaluate_lanewise(evaluation, expression, leaf, result);
    case EXPRESSION_LOGICAL:
    case EXPRESSION_BUILTIN: return evaluate_lanewise(evaluation, expression, leaf, result);
    case EXPRESSION_SELECT:
    case EXPRESSION_CONDITIONAL:
        return evaluate(evaluation, operands[0], operands[0]->type->leaf_count > 1 ? leaf : 0, result) &&
               evaluate(evaluation, operands[result->integer ? 1 : 2], leaf, result);
    case EXPRESSION_CONVERT:
        return evaluate_as(evaluation, operands[0], converted_leaf(operands[0]->type, expression->type, leaf),
                           expression->type, result);
    case EXPRESSION_CONSTRUCT: return evaluate_construct(evaluation, expression, leaf, result);
    case EXPRESSION_FILL: return evaluate_as(evaluation, operands[0], 0, leaf_type(expression->type, leaf), result);
    default: return false;
    }
}

static bool evaluate(Evaluation *evaluation, const Expression *expression, uint32_t leaf, Scalar *result) {
    if (leaf >= expression->type->leaf_count || evaluation->steps++ > MOST_STEPS || evaluation->depth > MOST_DEPTH)
        return false;
    evaluation->depth++;
    bool is_constant = evaluate_by_kind(evaluation, expression, leaf, result);
    evaluation->depth--;
    if (is_constant && expression->kind == EXPRESSION_CONSTRUCT)
        fit_to_bit_field(expression->type, leaf, result);
    return is_constant;
}

bool evaluate_leaf(const Expression *expression, uint32_t leaf, Scalar *result) {
    return evaluate(&(Evaluation){0}, expression, leaf, result);
}

bool evaluate_integer(const Expression *expression, int64_t *result) {
    Scalar value;
    if (!is_numeric(expression->type) || expression->type->leaf_count != 1 || !evaluate_leaf(expression, 0, &value))
        return false;
    *result = convert_scalar(value, expression->type->scalar, SCALAR_INT64).integer;
    return true;
}
