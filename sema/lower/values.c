// Converts values, takes them apart and puts them together.
#include "base/limits.h"
#include "sema/constants.h"
#include "sema/lower/core.h"

IrValue *lower_constant(Lowering *lowering, const Type *type, Scalar value) {
    const IrType *lowered = lower_type(lowering, type);
    return is_float_scalar(type->scalar) ? ir_constant_float(lowering->module, lowered, value.real)
                                         : ir_constant_bits(lowering->module, lowered, (uint64_t)value.integer);
}

static IrValue *small_constant(Lowering *lowering, const Type *type, int64_t value) {
    return lower_constant(lowering, type, convert_scalar((Scalar){.integer = value}, SCALAR_INT, type->scalar));
}

IrValue *build_lanewise(Lowering *lowering, IrOp op, const Type *type, IrValue *const *operands, uint32_t count) {
    enum { MOST_OPERANDS = 4 };
    IrBuilder *builder = &lowering->builder;
    const IrType *lowered = lower_type(lowering, type);
    if (!has_parts(type))
        return ir_build(builder, op, lowered, operands, count);
    IrValue **results = ARENA_ARRAY(lowering->arena, IrValue *, lowered->count), *parts[MOST_OPERANDS];
    for (uint32_t part = 0; part < lowered->count; part++) {
        for (uint32_t i = 0; i < count; i++)
            parts[i] = ir_is_composite(operands[i]->type) ? ir_build_extract(builder, operands[i], part) : operands[i];
        results[part] = ir_build(builder, op, lowered->element, parts, count);
    }
    return ir_build_construct(builder, lowered, results, lowered->count);
}

// ---- Conversions between numeric types

static IrOp conversion_op(const ScalarInfo *from, const ScalarInfo *to) {
    if (from->is_float)
        return to->is_float ? IR_FLOAT_RESIZE : to->is_signed ? IR_FLOAT_TO_SIGNED : IR_FLOAT_TO_UNSIGNED;
    if (to->is_float)
        return from->is_signed ? IR_SIGNED_TO_FLOAT : IR_UNSIGNED_TO_FLOAT;
    return from->is_signed ? IR_SIGNED_RESIZE : IR_UNSIGNED_RESIZE;
}

static IrValue *convert_scalars(Lowering *lowering, IrValue *value, const Type *from, ScalarKind scalar) {
    const Type *to = with_scalar(from, scalar);
    if (lower_type(lowering, to) == value->type)
        return value;
    if (scalar == SCALAR_BOOL) {
        IrValue *operands[] = {value, ir_constant_zero(lowering->module, value->type)};
        return build_lanewise(lowering, is_float_scalar(from->scalar) ? IR_UNORDERED_NOT_EQUAL : IR_INT_NOT_EQUAL, to,
                              operands, 2);
    }
    if (from->scalar != SCALAR_BOOL)
        return build_lanewise(lowering, conversion_op(&scalar_infos[from->scalar], &scalar_infos[scalar]), to, &value,
                              1);
    IrValue *one = small_constant(lowering, to, 1), *zero = small_constant(lowering, to, 0);
    return build_lanewise(lowering, IR_SELECT, to, (IrValue *[]){value, one, zero}, 3);
}

static IrValue *repeat(Lowering *lowering, const IrType *type, IrValue *part) {
    IrValue **parts = ARENA_ARRAY(lowering->arena, IrValue *, type->count);
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = part;
    return ir_build_construct(&lowering->builder, type, parts, type->count);
}

static IrValue *reshape(Lowering *lowering, IrValue *value, const Type *from, const Type *to) {
    static const uint32_t first_lanes[] = {0, 1, 2, 3};
    IrBuilder *builder = &lowering->builder;
    const IrType *lowered = lower_type(lowering, to);
    if (lowered == value->type)
        return value;
    if (from->leaf_count == 1)
        return has_parts(to)
                   ? repeat(lowering, lowered, ir_build_splat(builder, value, ir_lane_count(lowered->element)))
                   : ir_build_splat(builder, value, to->leaf_count);
    if (!has_parts(from) && !has_parts(to))
        return ir_build_swizzle(builder, value, first_lanes, to->leaf_count);
    IrValue **given = ARENA_ARRAY(lowering->arena, IrValue *, from->leaf_count + to->leaf_count),
            **parts = given + from->leaf_count;
    if (has_rows(from) && has_rows(to)) {
        for (uint32_t row = 0; row < to->rows; row++)
            parts[row] = ir_build_swizzle(builder, ir_build_extract(builder, value, row), first_lanes, to->columns);
        return ir_build_construct(builder, lowered, parts, to->rows);
    }
    split_into_leaves(lowering, value, from, given);
    for (uint32_t leaf = 0; leaf < to->leaf_count; leaf++)
        parts[leaf] = given[converted_leaf(from, to, leaf)];
    return join_leaves(lowering, to, parts);
}

IrValue *convert_value(Lowering *lowering, IrValue *value, const Type *from, const Type *to) {
    if (from == to || is_open_array(to))
        return value;
    if (!is_numeric(from) || !is_numeric(to))
        return assemble(lowering, to, &(Piece){from, value}, 1);
    // Scalars are converted while they are fewest.
    if (to->leaf_count > from->leaf_count)
        return reshape(lowering, convert_scalars(lowering, value, from, to->scalar), with_scalar(from, to->scalar), to);
    const Type *reshaped = with_scalar(to, from->scalar);
    return convert_scalars(lowering, reshape(lowering, value, from, reshaped), reshaped, to->scalar);
}

// ---- Leaves

// A field, an element, a row or a lane.
static uint32_t part_count(const Type *type) {
    if (type->kind == TYPE_STRUCT)
        return type->record->fields.count;
    if (type->kind == TYPE_ARRAY)
        return type->length;
    return has_rows(type) ? type->rows : type->leaf_count;
}

static const Type *part_type(const Type *type, uint32_t index) {
    if (type->kind == TYPE_STRUCT)
        return type->record->fields.items[index]->type;
    return type->kind == TYPE_ARRAY || has_rows(type) ? indexed_type(type) : scalar_type(type->scalar);
}

static bool is_leaf(const Type *type) {
    return type->kind != TYPE_STRUCT && type->kind != TYPE_ARRAY && type->leaf_count == 1;
}

static Piece part_of(Lowering *lowering, Piece whole, uint32_t index) {
    if (whole.type->kind != TYPE_STRUCT)
        return (Piece){part_type(whole.type, index), ir_build_extract(&lowering->builder, whole.value, index)};
    const Variable *field = whole.type->record->fields.items[index];
    IrValue *member = ir_build_extract(&lowering->builder, whole.value, field->member);
    return (Piece){field->type, field->is_bit_field ? read_bits(lowering, member, field) : member};
}

// Overwrites `parts`, which has one value for each part.
static IrValue *join_parts(Lowering *lowering, const Type *type, IrValue **parts) {
    const IrType *lowered = lower_type(lowering, type);
    for (uint32_t i = 0; type->kind == TYPE_STRUCT && i < type->record->fields.count; i++) {
        const Variable *field = type->record->fields.items[i];
        IrValue *word = field->is_bit_field && field->bit_offset == 0
                            ? ir_constant_zero(lowering->module, ir_part_type(lowered, field->member))
                            : parts[field->member];
        parts[field->member] = field->is_bit_field ? write_bits(lowering, word, parts[i], field) : parts[i];
    }
    return lowered->count == 0 ? ir_constant_zero(lowering->module, lowered)
                               : ir_build_construct(&lowering->builder, lowered, parts, lowered->count);
}

void split_into_leaves(Lowering *lowering, IrValue *value, const Type *type, IrValue **leaves) {
    require_known_length(lowering, type, lowering->builder.location);
    if (is_leaf(type)) {
        *leaves = value;
        return;
    }
    for (uint32_t i = 0; i < part_count(type); i++) {
        Piece part = part_of(lowering, (Piece){type, value}, i);
        split_into_leaves(lowering, part.value, part.type, leaves);
        leaves += part.type->leaf_count;
    }
}

IrValue *join_leaves(Lowering *lowering, const Type *type, IrValue *const *leaves) {
    if (is_leaf(type))
        return *leaves;
    IrValue **parts = ARENA_ARRAY(lowering->arena, IrValue *, part_count(type));
    for (uint32_t i = 0; i < part_count(type); i++) {
        parts[i] = join_leaves(lowering, part_type(type, i), leaves);
        leaves += part_type(type, i)->leaf_count;
    }
    return join_parts(lowering, type, parts);
}

// The pieces that are still to be used, the next one last.
typedef LIST(Piece) Supply;

static void open_next(Lowering *lowering, Supply *supply) {
    Piece next = supply->items[--supply->count];
    require_known_length(lowering, next.type, lowering->builder.location);
    for (uint32_t i = part_count(next.type); i-- > 0;)
        LIST_PUSH(lowering->arena, *supply, part_of(lowering, next, i));
}

// Takes pieces apart until the next one is a leaf, or a vector of at most this many lanes.
static void break_next(Lowering *lowering, Supply *supply, uint32_t most_lanes) {
    for (;;) {
        Piece next = LIST_LAST(*supply);
        if (is_leaf(next.type) ||
            (is_numeric(next.type) && !has_rows(next.type) && next.type->leaf_count <= most_lanes))
            return;
        open_next(lowering, supply);
    }
}

static IrValue *take_vector(Lowering *lowering, Supply *supply, const Type *type) {
    IrValue *parts[4];
    uint32_t count = 0;
    for (uint32_t missing = type->leaf_count; missing > 0;) {
        break_next(lowering, supply, missing);
        Piece piece = supply->items[--supply->count];
        parts[count++] =
            is_numeric(type) ? convert_scalars(lowering, piece.value, piece.type, type->scalar) : piece.value;
        missing -= piece.type->leaf_count;
    }
    return count == 1 ? parts[0] : ir_build_construct(&lowering->builder, lower_type(lowering, type), parts, count);
}

static IrValue *take(Lowering *lowering, Supply *supply, const Type *type) {
    if (type->leaf_count == 0)
        return ir_constant_zero(lowering->module, lower_type(lowering, type));
    // An aggregate that holds more than is wanted may have a part that fits whole.
    while (LIST_LAST(*supply).type->leaf_count > type->leaf_count && !is_numeric(LIST_LAST(*supply).type))
        open_next(lowering, supply);
    if (LIST_LAST(*supply).type == type)
        return supply->items[--supply->count].value;
    if (is_leaf(type) || (is_numeric(type) && !has_parts(type)))
        return take_vector(lowering, supply, type);
    IrValue **parts = ARENA_ARRAY(lowering->arena, IrValue *, part_count(type));
    for (uint32_t i = 0; i < part_count(type); i++)
        parts[i] = take(lowering, supply, part_type(type, i));
    return join_parts(lowering, type, parts);
}

static bool is_too_large(Lowering *lowering, const Type *type) {
    require_known_length(lowering, type, lowering->builder.location);
    if (type->leaf_count <= LIMIT_CONSTRUCTED_SCALARS)
        return false;
    report_error(lowering->context, lowering->builder.location,
                 "a value is built from more than the limit of %d scalars", LIMIT_CONSTRUCTED_SCALARS);
    return true;
}

IrValue *assemble(Lowering *lowering, const Type *type, const Piece *pieces, uint32_t count) {
    if (is_too_large(lowering, type) || (count > 0 && is_too_large(lowering, pieces[count - 1].type)))
        return ir_undefined(lowering->module, lower_type(lowering, type));
    Piece room[16];
    Supply supply = {.items = room, .capacity = COUNT_OF(room)};
    while (count > 0)
        LIST_PUSH(lowering->arena, supply, pieces[--count]);
    return take(lowering, &supply, type);
}

// `value` is NULL if the scalar is a constant.
static IrValue *fill_with(Lowering *lowering, const Type *type, const Expression *scalar, IrValue *value) {
    const IrType *lowered = lower_type(lowering, type);
    if (is_numeric(type))
        return value != NULL ? convert_value(lowering, value, scalar->type, type)
                             : lower_constant(lowering, type,
                                              convert_scalar(scalar->constant, scalar->type->scalar, type->scalar));
    if (is_object(type, OBJECT_BUFFER_POINTER)) // SPIR-V has no constant for it
        return IR_BUILD(&lowering->builder, IR_ADDRESS_TO_POINTER, lowered,
                        ir_constant_zero(lowering->module, ir_int_type(lowering->module, 64)));
    if ((type->leaf_count == 0 || (value == NULL && scalar->constant.integer == 0)) && has_zero(type))
        return ir_constant_zero(lowering->module, lowered);
    if (is_cooperative_matrix(type))
        report_error(lowering->context, lowering->builder.location,
                     "only the constant 0 can be cast to a cooperative matrix; use its 'Splat'");
    if (type->kind == TYPE_OBJECT)
        return is_plain_object(type) ? ir_constant_zero(lowering->module, lowered)
                                     : ir_undefined(lowering->module, lowered);
    if (is_too_large(lowering, type))
        return ir_undefined(lowering->module, lowered);
    if (type->kind == TYPE_ARRAY)
        return repeat(lowering, lowered, fill_with(lowering, type->element, scalar, value));
    IrValue **parts = ARENA_ARRAY(lowering->arena, IrValue *, part_count(type));
    for (uint32_t i = 0; i < type->record->members.count; i++)
        parts[i] = fill_with(lowering, type->record->members.items[i]->type, scalar, value);
    return ir_build_construct(&lowering->builder, lowered, parts, lowered->count);
}

IrValue *fill(Lowering *lowering, const Type *type, const Expression *scalar) {
    return fill_with(lowering, type, scalar,
                     scalar->kind == EXPRESSION_CONSTANT ? NULL : lower_value(lowering, scalar));
}
