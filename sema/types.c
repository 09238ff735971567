// The type tables, and the rules that combine two types into one.
#include "sema/types.h"

#include "base/numbers.h"
#include "sema/tree.h"

const Type error_type = {.kind = TYPE_ERROR, .rows = 1, .columns = 1, .leaf_count = 1};
const Type void_type = {.kind = TYPE_VOID};
const Type string_type = {.kind = TYPE_STRING, .leaf_count = 1, .holds_objects = true};

const ScalarInfo scalar_infos[SCALAR_KIND_COUNT] = {
    [SCALAR_BOOL] = {"bool", .width = 32},
    [SCALAR_LITERAL_INT] = {"literal int", 32, .is_signed = true, .is_literal = true},
    [SCALAR_MIN12_INT] = {"min12int", 32, .is_signed = true, .is_relaxed = true},
    [SCALAR_MIN16_INT] = {"min16int", 32, .is_signed = true, .is_relaxed = true},
    [SCALAR_MIN16_UINT] = {"min16uint", 32, .is_relaxed = true},
    [SCALAR_NARROW_MIN12_INT] = {"min12int", 16, .is_signed = true},
    [SCALAR_NARROW_MIN16_INT] = {"min16int", 16, .is_signed = true},
    [SCALAR_NARROW_MIN16_UINT] = {"min16uint", .width = 16},
    [SCALAR_INT16] = {"int16_t", 16, .is_signed = true},
    [SCALAR_UINT16] = {"uint16_t", .width = 16},
    [SCALAR_INT] = {"int", 32, .is_signed = true},
    [SCALAR_UINT] = {"uint", .width = 32},
    [SCALAR_INT64] = {"int64_t", 64, .is_signed = true},
    [SCALAR_UINT64] = {"uint64_t", .width = 64},
    [SCALAR_LITERAL_FLOAT] = {"literal float", 32, .is_float = true, .is_signed = true, .is_literal = true},
    [SCALAR_MIN10_FLOAT] = {"min10float", 32, .is_float = true, .is_signed = true, .is_relaxed = true},
    [SCALAR_MIN16_FLOAT] = {"min16float", 32, .is_float = true, .is_signed = true, .is_relaxed = true},
    [SCALAR_NARROW_MIN10_FLOAT] = {"min10float", 16, .is_float = true, .is_signed = true},
    [SCALAR_NARROW_MIN16_FLOAT] = {"min16float", 16, .is_float = true, .is_signed = true},
    [SCALAR_HALF] = {"half", 32, .is_float = true, .is_signed = true},
    [SCALAR_FLOAT16] = {"half", 16, .is_float = true, .is_signed = true},
    [SCALAR_FLOAT] = {"float", 32, .is_float = true, .is_signed = true},
    [SCALAR_DOUBLE] = {"double", 64, .is_float = true, .is_signed = true},
    [SCALAR_PACKED_INT8] = {"int8_t4_packed", .width = 32},
    [SCALAR_PACKED_UINT8] = {"uint8_t4_packed", .width = 32},
};

// clang-format off
#define SHAPE(shape, of, height, width) \
    {.kind = (shape), .scalar = (of), .rows = (height), .columns = (width), .leaf_count = (height) * (width)}
#define WIDTHS(shape, of, height) \
    SHAPE(shape, of, height, 1), SHAPE(shape, of, height, 2), SHAPE(shape, of, height, 3), SHAPE(shape, of, height, 4)
#define SHAPES(of) \
    [of] = {SHAPE(TYPE_SCALAR, of, 1, 1), WIDTHS(TYPE_VECTOR, of, 1), WIDTHS(TYPE_MATRIX, of, 1), \
            WIDTHS(TYPE_MATRIX, of, 2), WIDTHS(TYPE_MATRIX, of, 3), WIDTHS(TYPE_MATRIX, of, 4)}
// clang-format on

// For each scalar: itself, its four vectors, then its matrices row by row.
static const Type numeric_types[SCALAR_KIND_COUNT][1 + 4 + 16] = {
    SHAPES(SCALAR_BOOL),
    SHAPES(SCALAR_LITERAL_INT),
    SHAPES(SCALAR_MIN16_INT),
    SHAPES(SCALAR_MIN16_UINT),
    SHAPES(SCALAR_INT16),
    SHAPES(SCALAR_UINT16),
    SHAPES(SCALAR_INT),
    SHAPES(SCALAR_UINT),
    SHAPES(SCALAR_INT64),
    SHAPES(SCALAR_UINT64),
    SHAPES(SCALAR_MIN16_FLOAT),
    SHAPES(SCALAR_HALF),
    SHAPES(SCALAR_FLOAT16),
    SHAPES(SCALAR_LITERAL_FLOAT),
    SHAPES(SCALAR_FLOAT),
    SHAPES(SCALAR_DOUBLE),
    SHAPES(SCALAR_MIN12_INT),
    SHAPES(SCALAR_MIN10_FLOAT),
    SHAPES(SCALAR_NARROW_MIN12_INT),
    SHAPES(SCALAR_NARROW_MIN16_INT),
    SHAPES(SCALAR_NARROW_MIN16_UINT),
    SHAPES(SCALAR_NARROW_MIN10_FLOAT),
    SHAPES(SCALAR_NARROW_MIN16_FLOAT),
    SHAPES(SCALAR_PACKED_INT8),
    SHAPES(SCALAR_PACKED_UINT8),
};

const Type *scalar_type(ScalarKind scalar) {
    return &numeric_types[scalar][0];
}

const Type *vector_type(ScalarKind scalar, uint32_t lanes) {
    assert(lanes >= 1 && lanes <= 4);
    return &numeric_types[scalar][lanes];
}

// Those of one length are neighbours, so that with_scalar needs no table.
const Type *long_vector_type(TypeTable *table, ScalarKind scalar, uint32_t lanes) {
    Type *family = map_find(&table->long_vectors, lanes);
    if (family == NULL) {
        family = *map_slot(&table->long_vectors, table->arena, lanes) =
            ARENA_ARRAY(table->arena, Type, SCALAR_KIND_COUNT);
        for (ScalarKind each = 0; each < SCALAR_KIND_COUNT; each++)
            family[each] = (Type)SHAPE(TYPE_VECTOR, each, 1, (uint16_t)lanes);
    }
    return &family[scalar];
}

const Type *lanes_type(ScalarKind scalar, uint32_t lanes) {
    return lanes > 1 ? vector_type(scalar, lanes) : scalar_type(scalar);
}

const Type *matrix_type(ScalarKind scalar, uint32_t rows, uint32_t columns) {
    assert(rows >= 1 && rows <= 4 && columns >= 1 && columns <= 4);
    return &numeric_types[scalar][4 * rows + columns];
}

const Type *with_scalar(const Type *numeric, ScalarKind scalar) {
    if (is_long_vector(numeric))
        return numeric - numeric->scalar + scalar;
    if (numeric->kind == TYPE_MATRIX)
        return matrix_type(scalar, numeric->rows, numeric->columns);
    return numeric->kind == TYPE_VECTOR ? vector_type(scalar, numeric->columns) : scalar_type(scalar);
}

uint64_t hash_template_arguments(uint64_t hash, const TemplateArguments *arguments) {
    FOR_EACH(argument, *arguments)
        hash = hash_combine(hash, argument->type ? pointer_key(argument->type) ^ argument->qualifiers
                                                 : (uint64_t)argument->value);
    return hash;
}

bool same_template_arguments(const TemplateArguments *left, const TemplateArguments *right) {
    if (left == NULL || right == NULL || left->count != right->count)
        return left == right;
    for (uint32_t i = 0; i < left->count; i++) {
        if (left->items[i].type != right->items[i].type || left->items[i].value != right->items[i].value ||
            left->items[i].qualifiers != right->items[i].qualifiers)
            return false;
    }
    return true;
}

static bool same_description(const Type *left, const Type *right) {
    return left->kind == right->kind && left->object == right->object && left->element == right->element &&
           left->length == right->length &&
           (left->kind == TYPE_ARRAY ? left->specialized == right->specialized
                                     : same_template_arguments(left->arguments, right->arguments));
}

static const Type *intern_type(TypeTable *table, Type description) {
    uint64_t hash = hash_combine(pointer_key(description.element), description.length);
    hash = hash_combine(hash, (uint64_t)description.kind << 8 | description.object);
    bool has_arguments = description.kind == TYPE_OBJECT && description.arguments != NULL;
    if (has_arguments)
        hash = hash_template_arguments(hash, description.arguments);
    for (;; hash++) {
        void **slot = map_slot(&table->interned, table->arena, hash);
        if (*slot == NULL) {
            if (has_arguments)
                description.arguments = arena_copy(table->arena, description.arguments, sizeof(TemplateArguments));
            return *slot = arena_copy(table->arena, &description, sizeof description);
        }
        if (same_description(*slot, &description))
            return *slot;
    }
}

const Type *specialized_array_type(TypeTable *table, const Type *element, uint32_t length,
                                   const struct SpecializedLength *specialized) {
    return intern_type(table, (Type){.kind = TYPE_ARRAY,
                                     .element = element,
                                     .length = length,
                                     .leaf_count = element->leaf_count * length,
                                     .specialized = specialized,
                                     .holds_specialized = specialized != NULL || element->holds_specialized,
                                     .holds_objects = element->holds_objects});
}

const Type *array_type(TypeTable *table, const Type *element, uint32_t length) {
    return specialized_array_type(table, element, length, NULL);
}

const Type *object_type(TypeTable *table, const Type *description) {
    return intern_type(table, (Type){.kind = TYPE_OBJECT,
                                     .object = description->object,
                                     .element = description->element,
                                     .length = description->length,
                                     .arguments = description->arguments,
                                     .leaf_count = 1,
                                     .holds_objects = true});
}

const Type *indexed_type(const Type *type) {
    if (type->kind == TYPE_MATRIX)
        return vector_type(type->scalar, type->columns);
    return type->kind == TYPE_VECTOR ? scalar_type(type->scalar) : type->element;
}

const Type *leaf_holder(const Type *type, uint32_t leaf) {
    assert(leaf < type->leaf_count);
    for (;;) {
        if (type->kind == TYPE_ARRAY) {
            type = type->element;
            leaf %= type->leaf_count;
        } else if (type->kind == TYPE_STRUCT) {
            Variable *const *field = type->record->fields.items;
            for (; leaf >= (*field)->type->leaf_count; field++)
                leaf -= (*field)->type->leaf_count;
            type = (*field)->type;
        } else {
            return type;
        }
    }
}

const Type *leaf_type(const Type *type, uint32_t leaf) {
    type = leaf_holder(type, leaf);
    return type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX ? scalar_type(type->scalar) : type;
}

ScalarKind common_scalar(ScalarKind left, ScalarKind right) {
    if (left == right)
        return left;
    left = is_packed_scalar(left) ? SCALAR_UINT : left;
    right = is_packed_scalar(right) ? SCALAR_UINT : right;
    ScalarKind weaker = left < right ? left : right, stronger = left < right ? right : left;
    if (stronger == SCALAR_LITERAL_INT)
        return SCALAR_INT;
    if (stronger == SCALAR_LITERAL_FLOAT && weaker != SCALAR_LITERAL_INT)
        return SCALAR_FLOAT;
    return stronger;
}

const Type *common_shape(const Type *left, const Type *right) {
    ScalarKind scalar = left->scalar;
    if (right->leaf_count == 1)
        return with_scalar(
            left->leaf_count > 1 || left->kind == TYPE_VECTOR || left->kind == TYPE_MATRIX ? left : right, scalar);
    if (left->leaf_count == 1)
        return with_scalar(right, scalar);
    if (left->kind == right->kind) {
        if (left->rows <= right->rows && left->columns <= right->columns)
            return left;
        return right->rows <= left->rows && right->columns <= left->columns ? with_scalar(right, scalar) : NULL;
    }
    if (left->leaf_count == right->leaf_count)
        return left;
    const Type *matrix = left->kind == TYPE_MATRIX ? left : right;
    if (matrix->rows > 1 && matrix->columns > 1)
        return NULL;
    return left->leaf_count < right->leaf_count ? left : with_scalar(right, scalar);
}

const Type *concrete_type(const Type *type) {
    if (!is_numeric(type) || !scalar_infos[type->scalar].is_literal)
        return type;
    return with_scalar(type, type->scalar == SCALAR_LITERAL_INT ? SCALAR_INT : SCALAR_FLOAT);
}

ScalarKind integer_with_sign(ScalarKind integer, bool is_signed) {
    if (!is_integer_scalar(integer) || scalar_infos[integer].is_literal || is_packed_scalar(integer) ||
        scalar_infos[integer].is_signed == is_signed)
        return integer;
    // Each signed kind is followed by its unsigned twin, except that min12int shares min16int's.
    if (integer == SCALAR_MIN12_INT || integer == SCALAR_NARROW_MIN12_INT)
        return integer + 2;
    return is_signed ? integer - 1 : integer + 1;
}

Extent packed_extent(const Type *type) {
    if (type->kind == TYPE_ARRAY) {
        Extent element = packed_extent(type->element);
        return (Extent){element.size * type->length, element.alignment};
    }
    if (type->kind == TYPE_OBJECT)
        return (Extent){8, 8};
    if (type->kind != TYPE_STRUCT) {
        uint64_t size = scalar_infos[type->scalar].width / 8;
        return (Extent){size * type->leaf_count, size};
    }
    return type->record->extent;
}

Extent extent_of_members(const Record *record) {
    Extent extent = {0, 1};
    FOR_EACH(member, record->members) {
        Extent own = (*member)->type->leaf_count > 0 ? packed_extent((*member)->type) : (Extent){0, 1};
        extent.size = round_up(extent.size, own.alignment) + own.size;
        extent.alignment = own.alignment > extent.alignment ? own.alignment : extent.alignment;
    }
    return (Extent){round_up(extent.size, extent.alignment), extent.alignment};
}
