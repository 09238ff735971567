// Implicit and explicit conversions, their costs, and the typing of literals.
#include "sema/expressions/conversions.h"

#include "sema/builtins/builtins.h"
#include "sema/constants.h"
#include "sema/expressions/expressions.h"
#include "sema/expressions/flat_casts.h"

// From the mildest up. Each has eight bits of the cost, so that no sum of milder ones outweighs a worse one.
typedef enum Penalty {
    PENALTY_DETAIL, // breaks ties: the distance of a promotion, a change of shape without a change of size
    PENALTY_SPREAD,
    PENALTY_PROMOTION,
    PENALTY_NARROWING, // also a change of sign
    PENALTY_TO_FLOAT,
    PENALTY_FROM_FLOAT,
    PENALTY_TRUNCATION,
    PENALTY_AGGREGATE,
} Penalty;

static uint64_t penalty(Penalty kind) {
    return (uint64_t)1 << (8 * kind);
}

static uint64_t literal_cost(ScalarKind from, ScalarKind to) {
    ScalarKind natural = from == SCALAR_LITERAL_INT ? SCALAR_INT : SCALAR_FLOAT;
    if (to == natural)
        return COST_EXACT;
    if (to == SCALAR_BOOL)
        return penalty(from == SCALAR_LITERAL_INT ? PENALTY_NARROWING : PENALTY_FROM_FLOAT) + 1;
    if (is_float_scalar(from) == is_float_scalar(to))
        return to == SCALAR_UINT ? 1 : 2 + (to < natural);
    return penalty(is_float_scalar(to) ? PENALTY_TO_FLOAT : PENALTY_FROM_FLOAT) +
           (to != SCALAR_FLOAT && to != SCALAR_INT);
}

static uint64_t scalar_cost(ScalarKind from, ScalarKind to) {
    if (from == to)
        return COST_EXACT;
    if (scalar_infos[from].is_literal)
        return literal_cost(from, to);
    if (is_float_scalar(from) != is_float_scalar(to))
        return penalty(is_float_scalar(to) ? PENALTY_TO_FLOAT : PENALTY_FROM_FLOAT) +
               (to != SCALAR_FLOAT && to != SCALAR_INT) + (to == SCALAR_BOOL);
    uint64_t distance = from < to ? to - from : from - to;
    if (from == SCALAR_BOOL)
        return penalty(PENALTY_NARROWING) + (to != SCALAR_INT);
    bool keeps_sign = scalar_infos[from].is_signed == scalar_infos[to].is_signed;
    return penalty(from < to && keeps_sign ? PENALTY_PROMOTION : PENALTY_NARROWING) + distance;
}

static uint64_t shape_cost(const Type *from, const Type *to) {
    if (from->rows == to->rows && from->columns == to->columns)
        return from->kind == to->kind || from->kind == TYPE_ENUM ? COST_EXACT : penalty(PENALTY_DETAIL);
    if (from->leaf_count == 1)
        return penalty(PENALTY_SPREAD);
    if (to->leaf_count == 1)
        return penalty(PENALTY_TRUNCATION) + from->leaf_count - 1;
    if (from->kind != to->kind && from->leaf_count == to->leaf_count)
        return penalty(PENALTY_SPREAD);
    bool fits = to->rows <= from->rows && to->columns <= from->columns;
    if (from->kind != to->kind) {
        const Type *matrix = from->kind == TYPE_MATRIX ? from : to;
        fits = (matrix->rows == 1 || matrix->columns == 1) && to->leaf_count < from->leaf_count;
    }
    return fits ? penalty(PENALTY_TRUNCATION) + from->leaf_count - to->leaf_count : COST_IMPOSSIBLE;
}

// The base class through which a struct inherits from `base`, or NULL.
static Variable *base_towards(const Type *type, const Record *base) {
    if (type->kind != TYPE_STRUCT)
        return NULL;
    FOR_EACH(field, type->record->fields) {
        if (!(*field)->is_base)
            break;
        if (derives_from((*field)->type, base))
            return *field;
    }
    return NULL;
}

static uint32_t inheritance_distance(const Type *type, const Record *base) {
    return type == base->type ? 0 : 1 + inheritance_distance(base_towards(type, base)->type, base);
}

bool derives_from(const Type *type, const Record *base) {
    return type == base->type || base_towards(type, base) != NULL;
}

Expression *base_part(Checker *checker, Expression *object, const Record *base) {
    assert(derives_from(object->type, base));
    while (object->type != base->type)
        object = field_expression(checker, object, base_towards(object->type, base), object->location);
    return object;
}

static bool have_same_scalars(const Checker *checker, const Type *from, const Type *to) {
    if (from->leaf_count != to->leaf_count || from->holds_objects || to->holds_objects || is_open_array(from) ||
        is_open_array(to))
        return false;
    bool are_uniform = is_numeric(without_arrays(from)) && is_numeric(without_arrays(to));
    uint32_t count = are_uniform ? 1 : from->leaf_count;
    take_steps(checker, count);
    for (uint32_t leaf = 0; leaf < count; leaf++) {
        if (leaf == LIMIT_CONSTRUCTED_SCALARS || leaf_type(from, leaf) != leaf_type(to, leaf))
            return false;
    }
    return true;
}

static bool is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}

// An array converts to any other with the same scalars in the same order. Before HLSL 2021 so do structs; from then
// on, only two of which one has no name.
static bool are_alike(const Checker *checker, const Type *from, const Type *to) {
    if (from == to)
        return true;
    if (is_numeric(from) && is_numeric(to))
        return from->rows == to->rows && from->columns == to->columns;
    if (!is_aggregate(from) || !is_aggregate(to))
        return false;
    if (from->kind == TYPE_ARRAY && to->kind == TYPE_ARRAY)
        return (from->length == to->length && are_alike(checker, from->element, to->element)) ||
               have_same_scalars(checker, from, to);
    bool has_unnamed = from->kind == to->kind && (from->record->name == NULL || to->record->name == NULL);
    return (!checker->language.is_2021_or_later || has_unnamed) && have_same_scalars(checker, from, to);
}

static bool fits_open_array(const Type *from, const Type *to) {
    return from->kind == TYPE_ARRAY && is_open_array(to) && from->element == to->element;
}

uint64_t conversion_cost(Checker *checker, const Type *from, const Type *to) {
    if (from == to || from->kind == TYPE_ERROR || to->kind == TYPE_ERROR)
        return COST_EXACT;
    if (is_numeric(from) && is_numeric(to)) {
        uint64_t shape = shape_cost(from, to);
        if (shape == COST_IMPOSSIBLE || is_scoped_enum(from) || is_scoped_enum(to))
            return COST_IMPOSSIBLE;
        if (to->kind == TYPE_ENUM)
            return penalty(PENALTY_AGGREGATE);
        return shape + scalar_cost(from->scalar, to->scalar) + (from->kind == TYPE_ENUM);
    }
    if (from->kind == TYPE_OBJECT || to->kind == TYPE_OBJECT)
        return object_converts(from, to, false) ? penalty(PENALTY_PROMOTION) : COST_IMPOSSIBLE;
    if (to->kind == TYPE_STRUCT && derives_from(from, to->record))
        return penalty(PENALTY_NARROWING) + inheritance_distance(from, to->record);
    if (fits_open_array(from, to))
        return penalty(PENALTY_DETAIL);
    if (from->kind == TYPE_STRUCT && from->record->name == NULL)
        complete_type(checker, to, from->record->location);
    if (!are_alike(checker, from, to))
        return COST_IMPOSSIBLE;
    // As under DXC, an array is rather regrouped than converted.
    bool converts = from->kind == TYPE_ARRAY && !have_same_scalars(checker, from, to);
    return penalty(PENALTY_AGGREGATE) + converts;
}

// ---- Literals

static bool has_literal_type(const Expression *value) {
    return is_numeric(value->type) && scalar_infos[value->type->scalar].is_literal;
}

typedef struct Range {
    int64_t least, greatest;
} Range;

static void widen_to_constants(const Expression *value, Range *range) {
    if (value->kind == EXPRESSION_CONSTANT) {
        range->least = value->constant.integer < range->least ? value->constant.integer : range->least;
        range->greatest = value->constant.integer > range->greatest ? value->constant.integer : range->greatest;
    }
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (value->operands[i]->type->scalar == SCALAR_LITERAL_INT)
            widen_to_constants(value->operands[i], range);
    }
}

// The scalar in which an expression of literals, such as `1 << n` or `c ? 1 : 2`, is computed before it becomes
// `wanted`.
static ScalarKind settled_scalar(const Expression *value, ScalarKind wanted) {
    if (value->type->scalar == SCALAR_LITERAL_FLOAT)
        return is_float_scalar(wanted) ? wanted : SCALAR_FLOAT;
    Range range = {0};
    widen_to_constants(value, &range);
    if (is_integer_scalar(wanted) && !is_packed_scalar(wanted))
        return range.least < 0                                      ? integer_with_sign(wanted, true)
               : range.greatest > INT32_MAX && wanted == SCALAR_INT ? SCALAR_UINT
                                                                    : wanted;
    if (range.least < INT32_MIN || range.greatest > UINT32_MAX)
        return SCALAR_INT64;
    return range.greatest > INT32_MAX ? SCALAR_UINT : SCALAR_INT;
}

static Expression *settle(Checker *checker, Expression *value, ScalarKind scalar) {
    const Type *type = with_scalar(value->type, scalar);
    if (value->kind == EXPRESSION_CONSTANT)
        return convert_numeric(checker, value, type);
    if (value->kind == EXPRESSION_CONVERT)
        return convert_numeric(checker, value->operands[0], type);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (has_literal_type(value->operands[i]))
            value->operands[i] = settle(checker, value->operands[i], scalar);
    }
    value->type = type;
    return value;
}

Expression *make_concrete(Checker *checker, Expression *value) {
    return has_literal_type(value) ? settle(checker, value, settled_scalar(value, SCALAR_BOOL)) : value;
}

// A choice between literals is converted in its arms, where that costs nothing.
static bool is_choice_of_constants(const Expression *value) {
    if (value->kind != EXPRESSION_SELECT && value->kind != EXPRESSION_CONDITIONAL)
        return value->kind == EXPRESSION_CONSTANT;
    return is_choice_of_constants(value->operands[1]) && is_choice_of_constants(value->operands[2]);
}

static Expression *new_conversion(Checker *checker, Expression *value, const Type *type) {
    Expression *converted = new_expression(checker, EXPRESSION_CONVERT, type, value->location, 1);
    converted->operands[0] = value;
    return converted;
}

Expression *convert_numeric(Checker *checker, Expression *value, const Type *type) {
    assert(is_numeric(value->type) && is_numeric(type));
    ScalarKind from = value->type->scalar;
    if (value->type == type)
        return value;
    if (value->kind == EXPRESSION_CONSTANT) {
        bool is_single = type->kind == TYPE_SCALAR || type->kind == TYPE_ENUM;
        value = constant_expression(checker, is_single ? type : scalar_type(type->scalar),
                                    convert_scalar(value->constant, from, type->scalar), value->location);
    } else if (has_literal_type(value) && from != type->scalar) {
        value =
            settle(checker, value, is_choice_of_constants(value) ? type->scalar : settled_scalar(value, type->scalar));
    }
    return value->type == type ? value : new_conversion(checker, value, type);
}

// ---- Conversions as the user meets them

// The conversion is known to be possible.
static Expression *convert(Checker *checker, Expression *value, const Type *type) {
    const Type *from = value->type;
    if (is_numeric(from) && is_numeric(type))
        return convert_numeric(checker, value, type);
    if ((from->kind == TYPE_OBJECT || type->kind == TYPE_OBJECT) && object_converts(from, type, true))
        return convert_object(checker, value, type);
    if (type->kind == TYPE_STRUCT && derives_from(from, type->record))
        return base_part(checker, value, type->record);
    return fits_open_array(from, type) ? value : cast_flatly(checker, value, type);
}

static Expression *refuse(Checker *checker, const Expression *value, const Type *type, SourceLocation location) {
    return fail_expression(checker, location, "cannot convert from '%s' to '%s'", describe(checker, value->type),
                           describe(checker, type));
}

Expression *convert_implicitly(Checker *checker, Expression *value, const Type *type) {
    if (value->type == type || is_error(value))
        return value;
    if (type->kind == TYPE_ERROR)
        return error_expression(checker, value->location);
    if (conversion_cost(checker, value->type, type) == COST_IMPOSSIBLE)
        return refuse(checker, value, type, value->location);
    if (is_numeric(type) && type->leaf_count < value->type->leaf_count)
        report_warning(checker->context, "conversion", value->location, "implicit truncation from '%s' to '%s'",
                       describe(checker, value->type), describe(checker, type));
    return convert(checker, value, type);
}

bool leaves_match(Expression *const *operands, uint32_t count, const Type *type) {
    uint32_t at = 0;
    for (uint32_t i = 0; i < count; at += operands[i++]->type->leaf_count) {
        const Type *from = operands[i]->type;
        if (from->kind == TYPE_VOID)
            return false;
        if (!from->holds_objects && !type->holds_objects)
            continue;
        for (uint32_t leaf = 0; leaf < from->leaf_count && at + leaf < type->leaf_count; leaf++) {
            const Type *given = leaf_type(from, leaf), *wanted = leaf_type(type, at + leaf);
            if (given != wanted && !(is_numeric(given) && is_numeric(wanted)))
                return false;
        }
    }
    return true;
}

static bool casts(Checker *checker, Expression *value, const Type *type) {
    const Type *from = value->type;
    if (is_numeric(from) && is_numeric(type))
        return shape_cost(from, type) != COST_IMPOSSIBLE;
    if (conversion_cost(checker, from, type) != COST_IMPOSSIBLE)
        return true;
    if ((from->kind == TYPE_OBJECT || type->kind == TYPE_OBJECT) && object_converts(from, type, true))
        return true;
    if (is_open_array(type))
        return false;
    // `(Material)0` is common even where the struct holds resources; those stay undefined.
    if (is_numeric(from) && from->leaf_count == 1)
        return type->kind == TYPE_STRUCT || type->kind == TYPE_ARRAY;
    return from->leaf_count >= type->leaf_count && leaves_match(&value, 1, type);
}

Expression *convert_explicitly(Checker *checker, Expression *value, const Type *type, SourceLocation location) {
    if (value->type == type || is_error(value))
        return value;
    if (type->kind == TYPE_ERROR)
        return error_expression(checker, location);
    if (type->kind == TYPE_VOID)
        return new_conversion(checker, make_concrete(checker, value), type);
    if (!casts(checker, value, type))
        value = without_buffer(checker, value);
    if (!casts(checker, value, type))
        return refuse(checker, value, type, location);
    Expression *converted = value->type == type ? value : convert(checker, value, type);
    // A cast that only truncates or reshapes can be written to, as in `(float3x3)m = r`.
    if (converted->kind == EXPRESSION_CONVERT && converted->operands[0] == value)
        converted->is_writable = value->is_writable && type->leaf_count <= value->type->leaf_count &&
                                 !is_long_vector(value->type) && !is_long_vector(type);
    return converted;
}

Expression *convert_condition(Checker *checker, Expression *value) {
    if (is_numeric(value->type) && value->type->leaf_count > 1)
        return fail_expression(checker, value->location, "condition must be a scalar, not '%s'; use any() or all()",
                               describe(checker, value->type));
    return convert_implicitly(checker, value, scalar_type(SCALAR_BOOL));
}
