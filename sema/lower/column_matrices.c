// SPIR-V can say only of a float matrix that it is stored by columns. Any other lies in a buffer as a struct that holds
// an array of its columns, and is transposed on its way in and out.
#include "base/limits.h"
#include "sema/lower/core.h"

static bool holds_columns(const Type *type, const IrType *stored) {
    for (; type->kind == TYPE_ARRAY && stored->kind == IR_TYPE_ARRAY; type = type->element)
        stored = stored->element;
    if (type->kind != TYPE_STRUCT || stored->kind != IR_TYPE_STRUCT)
        return has_rows(type) && stored->kind == IR_TYPE_STRUCT;
    for (uint32_t i = 0; i < type->record->members.count && i < stored->count; i++) {
        if (holds_columns(type->record->members.items[i]->type, stored->members[i].type))
            return true;
    }
    return false;
}

bool is_stored_by_columns(Place place) {
    return place.kind == PLACE_POINTER && has_rows(place.type) && place.value->type->element->kind == IR_TYPE_STRUCT;
}

// Both are arrays of vectors.
static IrValue *transpose_vectors(IrBuilder *builder, IrValue *vectors, const IrType *result) {
    IrValue *given[4], *lanes[4], *made[4];
    for (uint32_t i = 0; i < vectors->type->count; i++)
        given[i] = ir_build_extract(builder, vectors, i);
    for (uint32_t lane = 0; lane < result->count; lane++) {
        for (uint32_t i = 0; i < vectors->type->count; i++)
            lanes[i] = ir_build_extract(builder, given[i], lane);
        made[lane] = ir_build_construct(builder, result->element, lanes, vectors->type->count);
    }
    return ir_build_construct(builder, result, made, result->count);
}

// From either way of holding a value to the other.
static IrValue *rearrange(Lowering *lowering, IrValue *value, const IrType *wanted) {
    IrBuilder *builder = &lowering->builder;
    if (value->type == wanted)
        return value;
    if (value->type->kind == IR_TYPE_STRUCT && wanted->kind == IR_TYPE_ARRAY)
        return transpose_vectors(builder, ir_build_extract(builder, value, 0), wanted);
    if (value->type->kind == IR_TYPE_ARRAY && wanted->kind == IR_TYPE_STRUCT) {
        IrValue *columns = transpose_vectors(builder, value, wanted->members[0].type);
        return ir_build_construct(builder, wanted, &columns, 1);
    }
    if (wanted->count > LIMIT_SPLIT_PARTS)
        report_fatal(lowering->context, builder->location,
                     "an array of more than %d column-major matrices of integers can only be indexed",
                     LIMIT_SPLIT_PARTS);
    IrValue **parts = ARENA_ARRAY(lowering->arena, IrValue *, wanted->count);
    for (uint32_t i = 0; i < wanted->count; i++)
        parts[i] = rearrange(lowering, ir_build_extract(builder, value, i), ir_part_type(wanted, i));
    return ir_build_construct(builder, wanted, parts, wanted->count);
}

static bool needs_rearranging(Lowering *lowering, Place place) {
    const IrType *stored = place.value->type->element;
    // What has a layout may be converted element by element.
    if (stored->value != stored)
        require_known_length(lowering, place.type, lowering->builder.location);
    return ir_is_aggregate(stored) && stored->value != stored && stored->value != lower_type(lowering, place.type) &&
           holds_columns(place.type, stored);
}

IrValue *load_memory(Lowering *lowering, Place place) {
    IrValue *value = ir_build_load(&lowering->builder, place.value);
    return needs_rearranging(lowering, place) ? rearrange(lowering, value, lower_type(lowering, place.type)) : value;
}

void store_memory(Lowering *lowering, Place place, IrValue *value) {
    if (needs_rearranging(lowering, place))
        value = rearrange(lowering, value, place.value->type->element->value);
    ir_build_store(&lowering->builder, place.value, value);
}
