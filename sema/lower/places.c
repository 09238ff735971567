// Reads and writes places, and finds the places of their parts.
#include "sema/builtins/objects.h"
#include "sema/constants.h"
#include "sema/lower/builtins/builtins.h"
#include "sema/lower/core.h"
#include "sema/lower/interface/interface.h"

enum { MOST_NUMERIC_LEAVES = 16 };

Place temporary_place(Lowering *lowering, const Type *type, const char *name) {
    return pointer_place(type, ir_build_variable(&lowering->builder, lower_type(lowering, type), name));
}

static Place part_place(Lowering *lowering, const Type *type, struct Part part, IrValue *index) {
    return (Place){.kind = PLACE_PART,
                   .flags = part.whole.flags,
                   .type = type,
                   .index = index,
                   .part = arena_copy(lowering->arena, &part, sizeof part)};
}

static IrValue *extract_at(Lowering *lowering, IrValue *composite, IrValue *index) {
    const IrType *type = composite->type;
    if (index->op != IR_CONSTANT || type->count == 0)
        return IR_BUILD(&lowering->builder, IR_EXTRACT_DYNAMIC, type->element, composite, index);
    if (index->bits >= type->count)
        return ir_undefined(lowering->module, type->element);
    return ir_build_extract(&lowering->builder, composite, (uint32_t)index->bits);
}

static IrValue *insert_at(Lowering *lowering, IrValue *composite, IrValue *index, IrValue *part) {
    IrBuilder *builder = &lowering->builder;
    if (index->op == IR_CONSTANT)
        return index->bits < composite->type->count ? ir_build_insert(builder, composite, (uint32_t)index->bits, part)
                                                    : composite;
    if (composite->type->kind == IR_TYPE_VECTOR)
        return IR_BUILD(builder, IR_INSERT_DYNAMIC, composite->type, composite, part, index);
    IrValue *variable = ir_build_variable(builder, composite->type, NULL);
    ir_build_store(builder, variable, composite);
    ir_build_store(builder, ir_build_chain(builder, variable, index), part);
    return ir_build_load(builder, variable);
}

// A constant index past the end is undefined in HLSL, but would make the module invalid.
static IrValue *bounded_index(Lowering *lowering, const IrValue *pointer, IrValue *index) {
    uint32_t count = pointer->type->element->count;
    return index->op == IR_CONSTANT && count > 0 && index->bits >= count ? ir_constant_int32(lowering->module, 0)
                                                                         : index;
}

static bool is_row_of_columns(Place place) {
    return place.kind == PLACE_PART && place.part->kind == PART_ROW;
}

static Place lane_in_column(Lowering *lowering, Place row, IrValue *column) {
    Place lane = row.part->whole;
    IrValue *indices[] = {ir_constant_int32(lowering->module, 0), column, row.index};
    for (size_t i = 0; i < COUNT_OF(indices); i++)
        lane.value = ir_build_chain(&lowering->builder, lane.value, bounded_index(lowering, lane.value, indices[i]));
    lane.type = scalar_type(row.type->scalar);
    return lane;
}

static Place indexed_place(Lowering *lowering, Place place, const Type *type, IrValue *index) {
    if (place.kind == PLACE_VALUE)
        return value_place(type, extract_at(lowering, place.value, index));
    if (has_stage_elements(place)) {
        Place element = stage_element_place(lowering, place, index);
        element.flags |= place.flags;
        return element;
    }
    if (is_row_of_columns(place))
        return lane_in_column(lowering, place, index);
    if (is_stored_by_columns(place))
        return part_place(lowering, type, (struct Part){.kind = PART_ROW, .whole = place}, index);
    if (place.kind != PLACE_POINTER)
        return part_place(lowering, type, (struct Part){.kind = PART_ELEMENT, .whole = place}, index);
    place.value = ir_build_chain(&lowering->builder, place.value, bounded_index(lowering, place.value, index));
    place.type = type;
    return place;
}

Place member_place(Lowering *lowering, Place place, uint32_t member) {
    const Variable *field = place.type->record->members.items[member];
    note_coherence(lowering, field);
    Place part = place.kind == PLACE_STAGE
                     ? stage_member_place(lowering, place, member)
                     : indexed_place(lowering, place, field->type, ir_constant_int32(lowering->module, member));
    part.flags |= place.flags | (field->modifiers & MODIFIER_PRECISE ? IR_PRECISE : 0);
    return part;
}

Place converted_place(Lowering *lowering, Place place, const Type *type) {
    bool is_direct = place.kind == PLACE_VALUE || place.kind == PLACE_POINTER;
    if (is_direct && type->scalar == place.type->scalar &&
        lower_type(lowering, type) == lower_type(lowering, place.type)) {
        place.type = type;
        return place;
    }
    return part_place(lowering, type, (struct Part){.kind = PART_CONVERSION, .whole = place}, NULL);
}

Place element_place(Lowering *lowering, Place place, IrValue *index) {
    const Type *type = indexed_type(place.type);
    // A dimension of one does not exist in the IR.
    if (is_numeric(place.type) && type->leaf_count == place.type->leaf_count)
        return converted_place(lowering, place, type);

    return indexed_place(lowering, place, type, index);
}

Place field_place(Lowering *lowering, Place place, const Variable *field) {
    Place member = member_place(lowering, place, field->member);
    if (!field->is_bit_field)
        return member;
    return part_place(lowering, field->type, (struct Part){.kind = PART_BITS, .whole = member, .field = field}, NULL);
}

static Place leaf_place(Lowering *lowering, Place place, uint32_t leaf) {
    const Type *scalar = scalar_type(place.type->scalar);
    if (place.type->leaf_count == 1)
        return converted_place(lowering, place, scalar);
    if (has_rows(place.type)) {
        uint32_t columns = place.type->columns;
        place = element_place(lowering, place, ir_constant_int32(lowering->module, leaf / columns));
        leaf %= columns;
    }
    return indexed_place(lowering, place, scalar, ir_constant_int32(lowering->module, leaf));
}

Place swizzle_place(Lowering *lowering, Place place, Swizzle swizzle, const Type *type) {
    if (place.kind == PLACE_PART && place.part->kind == PART_SWIZZLE) {
        for (uint32_t i = 0; i < swizzle.count; i++)
            swizzle.lanes[i] = place.part->swizzle.lanes[swizzle.lanes[i]];
        place = place.part->whole;
    }
    if (swizzle.count == 1)
        return leaf_place(lowering, place, swizzle.lanes[0]);
    return part_place(lowering, type, (struct Part){.kind = PART_SWIZZLE, .whole = place, .swizzle = swizzle}, NULL);
}

// ---- Bit-fields. Vulkan's bit-field instructions take 32-bit integers only, so other widths shift and mask.

static IrValue *read_integer_bits(Lowering *lowering, IrValue *word, const Variable *field) {
    bool is_signed = scalar_infos[field->type->scalar].is_signed;
    uint32_t width = word->type->width;
    if (field->bit_width == 0)
        return ir_constant_zero(lowering->module, word->type);
    if (width == 32) {
        IrValue *offset = ir_constant_int32(lowering->module, field->bit_offset);
        IrValue *count = ir_constant_int32(lowering->module, field->bit_width);
        return IR_BUILD(&lowering->builder, is_signed ? IR_SIGNED_BIT_FIELD : IR_UNSIGNED_BIT_FIELD, word->type, word,
                        offset, count);
    }
    IrValue *at_top =
        ir_build_with_constant(&lowering->builder, IR_SHIFT_LEFT, word, width - field->bit_offset - field->bit_width);
    return ir_build_with_constant(&lowering->builder, is_signed ? IR_SIGNED_SHIFT_RIGHT : IR_UNSIGNED_SHIFT_RIGHT,
                                  at_top, width - field->bit_width);
}

IrValue *read_bits(Lowering *lowering, IrValue *word, const Variable *field) {
    IrValue *bits = read_integer_bits(lowering, word, field);
    if (field->type->scalar != SCALAR_BOOL)
        return bits;
    return IR_BUILD(&lowering->builder, IR_INT_NOT_EQUAL, ir_bool_type(lowering->module), bits,
                    ir_constant_int32(lowering->module, 0));
}

IrValue *write_bits(Lowering *lowering, IrValue *word, IrValue *value, const Variable *field) {
    if (field->bit_width == 0)
        return word;
    if (field->type->scalar == SCALAR_BOOL)
        value = IR_BUILD(&lowering->builder, IR_SELECT, word->type, value, ir_constant_int32(lowering->module, 1),
                         ir_constant_int32(lowering->module, 0));
    if (word->type->width == 32) {
        IrValue *offset = ir_constant_int32(lowering->module, field->bit_offset);
        IrValue *count = ir_constant_int32(lowering->module, field->bit_width);
        return IR_BUILD(&lowering->builder, IR_BIT_FIELD_INSERT, word->type, word, value, offset, count);
    }
    uint64_t mask = UINT64_MAX >> (64 - field->bit_width) << field->bit_offset;
    IrValue *shifted = ir_build_with_constant(&lowering->builder, IR_SHIFT_LEFT, value, field->bit_offset);
    IrValue *own = ir_build_with_constant(&lowering->builder, IR_BIT_AND, shifted, mask);
    IrValue *others = ir_build_with_constant(&lowering->builder, IR_BIT_AND, word, ~mask);
    return IR_BUILD(&lowering->builder, IR_BIT_OR, word->type, others, own);
}

// ---- Reading

static IrValue *load_swizzle(Lowering *lowering, Place place) {
    const struct Part *part = place.part;
    Place whole = value_place(part->whole.type, load_place(lowering, part->whole));
    uint32_t lanes[4];
    IrValue *leaves[4];
    for (uint32_t i = 0; i < part->swizzle.count; i++) {
        lanes[i] = part->swizzle.lanes[i];
        leaves[i] = has_rows(whole.type) ? leaf_place(lowering, whole, lanes[i]).value : NULL;
    }
    return has_rows(whole.type) ? join_leaves(lowering, place.type, leaves)
                                : ir_build_swizzle(&lowering->builder, whole.value, lanes, part->swizzle.count);
}

static IrValue *load_row(Lowering *lowering, Place row) {
    IrValue *lanes[4];
    for (uint32_t i = 0; i < row.type->columns; i++)
        lanes[i] = load_place(lowering, leaf_place(lowering, row, i));
    return join_leaves(lowering, row.type, lanes);
}

static IrValue *load_part(Lowering *lowering, Place place) {
    const struct Part *part = place.part;
    if (part->kind == PART_SWIZZLE)
        return load_swizzle(lowering, place);
    if (part->kind == PART_ROW)
        return load_row(lowering, place);
    IrValue *whole = load_place(lowering, part->whole);
    if (part->kind == PART_ELEMENT)
        return extract_at(lowering, whole, place.index);
    return part->kind == PART_BITS ? read_bits(lowering, whole, part->field)
                                   : convert_value(lowering, whole, part->whole.type, place.type);
}

// The order of a buffer's matrices is no part of its type. Code for one of integers depends on it, so a buffer that
// departs from the default cannot go where any buffer of its type might.
static void require_default_order(Lowering *lowering, const Type *type, const IrValue *value) {
    if (is_in_family(type, FAMILIES_STRUCTURED) &&
        value->type->element->value != lower_type(lowering, type)->element->value)
        report_error(lowering->context, lowering->builder.location,
                     "a buffer of integer matrices that names their order can be used and passed, but not copied; "
                     "put the matrix in a struct");
}

IrValue *load_place(Lowering *lowering, Place place) {
    switch (place.kind) {
    case PLACE_POINTER: return load_memory(lowering, place);
    case PLACE_TEXEL: return load_texel(lowering, place);
    case PLACE_STAGE: return load_stage_place(lowering, place);
    case PLACE_PART: return load_part(lowering, place);
    default: require_default_order(lowering, place.type, place.value); return place.value;
    }
}

IrValue *load_in_own_order(Lowering *lowering, Place place) {
    return place.kind == PLACE_VALUE ? place.value : load_place(lowering, place);
}

// ---- Writing

// Other invocations may write the other lanes meanwhile, so those must be left alone.
static bool is_shared_memory(Place place) {
    if (place.kind != PLACE_POINTER)
        return has_stage_elements(place) || is_row_of_columns(place);
    return place.value->type->storage != SpvStorageClassFunction &&
           place.value->type->storage != SpvStorageClassPrivate;
}

// Writes the scalars of `value` to these leaves of `whole`.
static void store_leaves(Lowering *lowering, Place whole, const uint32_t *targets, IrValue *value, const Type *type) {
    uint32_t count = type->leaf_count;
    bool is_complete = count == whole.type->leaf_count && !is_row_of_columns(whole);
    IrValue *given[MOST_NUMERIC_LEAVES], *leaves[MOST_NUMERIC_LEAVES];
    if (!is_complete && !is_shared_memory(whole) && value->type->kind == IR_TYPE_VECTOR && !has_rows(whole.type)) {
        uint32_t lanes[4] = {0, 1, 2, 3};
        for (uint32_t i = 0; i < count; i++)
            lanes[targets[i]] = whole.type->leaf_count + i;
        IrValue *operands[] = {load_place(lowering, whole), value};
        store_place(lowering, whole,
                    ir_build_with_literals(&lowering->builder, IR_SHUFFLE, operands[0]->type, operands, 2, lanes,
                                           whole.type->leaf_count));
        return;
    }
    split_into_leaves(lowering, value, type, given);
    if (!is_complete && (whole.kind == PLACE_POINTER || is_shared_memory(whole))) {
        for (uint32_t i = 0; i < count; i++)
            store_place(lowering, leaf_place(lowering, whole, targets[i]), given[i]);
        return;
    }
    if (!is_complete)
        split_into_leaves(lowering, load_place(lowering, whole), whole.type, leaves);
    for (uint32_t i = 0; i < count; i++)
        leaves[targets[i]] = given[i];
    store_place(lowering, whole, join_leaves(lowering, whole.type, leaves));
}

static void store_part(Lowering *lowering, Place place, IrValue *value) {
    const struct Part *part = place.part;
    Place whole = part->whole;
    if (part->kind == PART_ELEMENT) {
        store_place(lowering, whole, insert_at(lowering, load_place(lowering, whole), place.index, value));
    } else if (part->kind == PART_ROW) {
        store_leaves(lowering, place, (const uint32_t[]){0, 1, 2, 3}, value, place.type);
    } else if (part->kind == PART_BITS) {
        store_place(lowering, whole, write_bits(lowering, load_place(lowering, whole), value, part->field));
    } else {
        uint32_t targets[MOST_NUMERIC_LEAVES];
        for (uint32_t i = 0; i < place.type->leaf_count; i++)
            targets[i] =
                part->kind == PART_SWIZZLE ? part->swizzle.lanes[i] : converted_leaf(whole.type, place.type, i);
        const Type *type = with_scalar(place.type, whole.type->scalar);
        store_leaves(lowering, whole, targets, convert_value(lowering, value, place.type, type), type);
    }
}

IrValue *mark_precise(Lowering *lowering, IrValue *value) {
    if (ir_is_constant(value) || value->type->is_opaque)
        return value;
    IrValue *mark = IR_BUILD(&lowering->builder, IR_MARK, value->type, value);
    mark->flags |= IR_PRECISE;
    return mark;
}

void store_place(Lowering *lowering, Place place, IrValue *value) {
    if (place.flags & IR_PRECISE)
        value = mark_precise(lowering, value);
    switch (place.kind) {
    case PLACE_POINTER: store_memory(lowering, place, value); break;
    case PLACE_TEXEL: store_texel(lowering, place, value); break;
    case PLACE_STAGE: store_stage_place(lowering, place, value); break;
    case PLACE_PART: store_part(lowering, place, value); break;
    case PLACE_VALUE: report_error(lowering->context, lowering->builder.location, "this cannot be written to"); break;
    }
}
