// Reads and writes values that are spread over module-scope variables.
//
// In a PLACE_STAGE, `index` is the vertex. `value` is the position reached so far: the first scalar within a slice,
// the first descriptor within an array of them, or the lane of a position.
#include "sema/lower/interface/nodes.h"

#include "base/limits.h"

StageNode *create_node(Lowering *lowering, NodeKind kind, const Type *type, uint32_t child_count) {
    StageNode *node = ARENA_NEW(lowering->arena, StageNode);
    node->kind = kind;
    node->type = type;
    node->children = ARENA_ARRAY(lowering->arena, StageNode *, child_count);
    return node;
}

uint32_t part_count(const Type *type) {
    return type->kind == TYPE_STRUCT ? type->record->members.count : type->length;
}

static IrValue *constant(Lowering *lowering, uint32_t number) {
    return ir_constant_int32(lowering->module, number);
}

static IrValue *variable_pointer(Lowering *lowering, Place place) {
    IrValue *pointer = place.stage->global->value;
    return place.index != NULL ? ir_build_chain(&lowering->builder, pointer, place.index) : pointer;
}

static IrValue *position_pointer(Lowering *lowering, Place place) {
    IrValue *pointer = variable_pointer(lowering, place);
    return place.value != NULL ? ir_build_chain(&lowering->builder, pointer, place.value) : pointer;
}

static IrValue *member_pointer(Lowering *lowering, const StageNode *node) {
    IrValue *whole = node->whole != NULL ? member_pointer(lowering, node->whole) : node->global->value;
    return ir_build_chain(&lowering->builder, whole, constant(lowering, node->first));
}

// A buffer's value is the pointer to its block. Any other resource is loaded.
static Place descriptor_place(Lowering *lowering, Place place) {
    if (place.stage->global == NULL)
        return value_place(place.type, ir_constant_zero(lowering->module, lower_type(lowering, place.type)));
    IrValue *pointer = position_pointer(lowering, place);
    const IrType *held = pointer->type->element, *wanted = lower_type(lowering, place.type);
    if (wanted->kind == IR_TYPE_POINTER)
        return value_place(place.type, pointer);
    if (held->value == wanted)
        return pointer_place(place.type, pointer);
    IrValue *combined = ir_build_load(&lowering->builder, pointer);
    return value_place(place.type, IR_BUILD(&lowering->builder, IR_IMAGE_OF, wanted, combined));
}

// Replaces a PLACE_STAGE by a pointer or a value where there is one.
static Place simplify(Lowering *lowering, Place place) {
    const StageNode *node = place.stage;
    Place simple = place;
    switch (node->kind) {
    case NODE_VARIABLE: simple = pointer_place(place.type, variable_pointer(lowering, place)); break;
    case NODE_MEMBER: return pointer_place(place.type, member_pointer(lowering, node));
    case NODE_SLICE:
        if (is_numeric(place.type) && place.type->leaf_count == 1 && place.type->scalar == node->stored->scalar)
            simple = pointer_place(place.type, position_pointer(lowering, place));
        break;
    case NODE_DESCRIPTORS: return place.type->kind == TYPE_ARRAY ? place : descriptor_place(lowering, place);
    case NODE_VALUE: return value_place(place.type, node->global->value);
    default: break;
    }
    if (node->is_precise)
        simple.flags |= IR_PRECISE;
    return simple;
}

Place node_place(Lowering *lowering, const StageNode *node, IrValue *vertex) {
    Place place = bound_place(node);
    place.index = vertex;
    if (node->kind == NODE_SLICE)
        place.value = constant(lowering, node->first);
    return simplify(lowering, place);
}

// ---- Parts

// position + index * step, where a NULL position is zero.
static IrValue *advance(Lowering *lowering, IrValue *position, IrValue *index, uint32_t step) {
    IrBuilder *builder = &lowering->builder;
    bool starts_at_zero = position == NULL || (position->op == IR_CONSTANT && position->bits == 0);
    if (index->op == IR_CONSTANT && (position == NULL || position->op == IR_CONSTANT))
        return constant(lowering, (uint32_t)((starts_at_zero ? 0 : position->bits) + index->bits * step));

    const IrType *type = ir_int_type(lowering->module, 32);
    if (index->type != type)
        index = convert_value(lowering, index, scalar_type(index->type->width == 16 ? SCALAR_UINT16 : SCALAR_UINT64),
                              scalar_type(SCALAR_UINT));
    if (step != 1)
        index = IR_BUILD(builder, IR_INT_MUL, type, index, constant(lowering, step));
    return starts_at_zero ? index : IR_BUILD(builder, IR_INT_ADD, type, position, index);
}

Place stage_member_place(Lowering *lowering, Place place, uint32_t member) {
    if (place.stage->kind == NODE_GROUP)
        return node_place(lowering, place.stage->children[member], place.index);
    return member_place(lowering, simplify(lowering, place), member);
}

bool has_stage_elements(Place place) {
    return place.kind == PLACE_STAGE &&
           (place.stage->kind != NODE_CONVERTED || place.stage->adjustment == ADJUST_NEGATE_Y);
}

Place stage_element_place(Lowering *lowering, Place place, IrValue *index) {
    const StageNode *node = place.stage;
    switch (node->kind) {
    case NODE_VERTICES: return node_place(lowering, node->children[0], index);
    case NODE_VARIABLE: return element_place(lowering, simplify(lowering, place), index);
    case NODE_SLICE:
    case NODE_DESCRIPTORS:
        place.type = indexed_type(place.type);
        place.value = advance(lowering, place.value, index, place.type->leaf_count);
        return simplify(lowering, place);
    case NODE_CONVERTED:
        place.type = indexed_type(place.type);
        place.value = advance(lowering, NULL, index, 1);
        return place;
    default:
        if (index->op == IR_CONSTANT && index->bits < node->type->length)
            return node_place(lowering, node->children[index->bits], place.index);
        return element_place(lowering, value_place(place.type, load_stage_place(lowering, place)), index);
    }
}

static Place part_place(Lowering *lowering, Place place, uint32_t part) {
    if (place.type->kind == TYPE_STRUCT)
        return stage_member_place(lowering, place, part);
    return stage_element_place(lowering, place, constant(lowering, part));
}

// ---- Converted built-ins

static IrValue *change_lane(Lowering *lowering, IrValue *vector, Adjustment adjustment) {
    IrBuilder *builder = &lowering->builder;
    uint32_t lane = adjustment == ADJUST_NEGATE_Y ? 1 : 3;
    IrValue *old = ir_build_extract(builder, vector, lane);
    IrValue *changed = adjustment == ADJUST_NEGATE_Y ? IR_BUILD(builder, IR_FLOAT_NEGATE, old->type, old)
                                                     : IR_BUILD(builder, IR_FLOAT_DIV, old->type,
                                                                ir_constant_float(lowering->module, old->type, 1), old);
    return ir_build_insert(builder, vector, lane, changed);
}

static IrValue *adjust(Lowering *lowering, const StageNode *node, IrValue *value) {
    if (node->adjustment == ADJUST_NOTHING)
        return value;
    if (node->adjustment == ADJUST_NEGATE_Y || node->adjustment == ADJUST_INVERT_W)
        return change_lane(lowering, value, node->adjustment);
    SpvBuiltIn builtin =
        node->adjustment == ADJUST_SUBTRACT_BASE_VERTEX ? SpvBuiltInBaseVertex : SpvBuiltInBaseInstance;
    IrValue *base = load_builtin_input(lowering, builtin, node->stored);
    return IR_BUILD(&lowering->builder, IR_INT_SUB, value->type, value, base);
}

// Scalar by scalar: extra ones are dropped, and missing ones are undefined.
static IrValue *refit(Lowering *lowering, IrValue *value, const Type *from, const Type *to) {
    if (is_numeric(from) && is_numeric(to) && from->rows == to->rows && from->columns >= to->columns)
        return convert_value(lowering, value, from, to);
    const Type *from_scalar = scalar_type(without_arrays(from)->scalar);
    const Type *to_scalar = scalar_type(without_arrays(to)->scalar);
    IrValue **leaves = ARENA_ARRAY(lowering->arena, IrValue *, from->leaf_count + to->leaf_count);
    split_into_leaves(lowering, value, from, leaves);
    for (uint32_t leaf = 0; leaf < to->leaf_count; leaf++) {
        leaves[leaf] = leaf < from->leaf_count ? convert_value(lowering, leaves[leaf], from_scalar, to_scalar)
                                               : ir_undefined(lowering->module, lower_type(lowering, to_scalar));
    }
    return join_leaves(lowering, to, leaves);
}

// Negates a lane of a position if it is y, in either direction.
static IrValue *adjust_lane(Lowering *lowering, IrValue *lane, IrValue *value) {
    IrBuilder *builder = &lowering->builder;
    if (lane->op == IR_CONSTANT && lane->bits != 1)
        return value;
    IrValue *negated = IR_BUILD(builder, IR_FLOAT_NEGATE, value->type, value);
    if (lane->op == IR_CONSTANT)
        return negated;
    IrValue *is_y = IR_BUILD(builder, IR_INT_EQUAL, ir_bool_type(lowering->module), lane, constant(lowering, 1));
    return IR_BUILD(builder, IR_SELECT, value->type, is_y, negated, value);
}

static IrValue *load_converted(Lowering *lowering, Place place) {
    const StageNode *node = place.stage;
    IrValue *stored = ir_build_load(&lowering->builder, position_pointer(lowering, place));
    if (place.value == NULL)
        return refit(lowering, adjust(lowering, node, stored), node->stored, node->type);
    return convert_value(lowering, adjust_lane(lowering, place.value, stored), scalar_type(SCALAR_FLOAT), place.type);
}

static void store_converted(Lowering *lowering, Place place, IrValue *value) {
    const StageNode *node = place.stage;
    if (place.value == NULL)
        value = adjust(lowering, node, refit(lowering, value, node->type, node->stored));
    else
        value =
            adjust_lane(lowering, place.value, convert_value(lowering, value, place.type, scalar_type(SCALAR_FLOAT)));
    ir_build_store(&lowering->builder, position_pointer(lowering, place), value);
}

// ---- Slices

static IrValue *slice_pointer(Lowering *lowering, Place place, uint32_t leaf) {
    place.value = advance(lowering, place.value, constant(lowering, leaf), 1);
    return position_pointer(lowering, place);
}

static IrValue *load_slice(Lowering *lowering, Place place) {
    const Type *scalar = scalar_type(without_arrays(place.type)->scalar);
    IrValue **leaves = ARENA_ARRAY(lowering->arena, IrValue *, place.type->leaf_count);
    for (uint32_t leaf = 0; leaf < place.type->leaf_count; leaf++) {
        IrValue *stored = ir_build_load(&lowering->builder, slice_pointer(lowering, place, leaf));
        leaves[leaf] = convert_value(lowering, stored, place.stage->stored, scalar);
    }
    return join_leaves(lowering, place.type, leaves);
}

static void store_slice(Lowering *lowering, Place place, IrValue *value) {
    const StageNode *node = place.stage;
    if (node->owns_array && place.type == node->type) {
        IrValue *pointer = variable_pointer(lowering, place);
        const Type *array = array_type(&lowering->program->types, node->stored, pointer->type->element->count);
        ir_build_store(&lowering->builder, pointer, refit(lowering, value, place.type, array));
        return;
    }
    const Type *scalar = scalar_type(without_arrays(place.type)->scalar);
    IrValue **leaves = ARENA_ARRAY(lowering->arena, IrValue *, place.type->leaf_count);
    split_into_leaves(lowering, value, place.type, leaves);
    for (uint32_t leaf = 0; leaf < place.type->leaf_count; leaf++) {
        IrValue *stored = convert_value(lowering, leaves[leaf], scalar, node->stored);
        ir_build_store(&lowering->builder, slice_pointer(lowering, place, leaf), stored);
    }
}

// ---- Whole values

static IrValue *load_parts(Lowering *lowering, Place place) {
    require_known_length(lowering, place.type, lowering->builder.location);
    uint32_t count = part_count(place.type);
    const IrType *type = lower_type(lowering, place.type);
    if (count == 0 && place.type->kind == TYPE_ARRAY)
        report_error(lowering->context, lowering->builder.location, "an unbounded array of '%s' can only be indexed",
                     type_name(lowering->arena, place.type->element));
    if (count > LIMIT_SPLIT_PARTS)
        report_fatal(lowering->context, lowering->builder.location,
                     "an array of more than %d elements of '%s' can only be indexed", LIMIT_SPLIT_PARTS,
                     type_name(lowering->arena, place.type->element));
    if (count == 0)
        return ir_undefined(lowering->module, type);
    IrValue **parts = ARENA_ARRAY(lowering->arena, IrValue *, count);
    for (uint32_t part = 0; part < count; part++)
        parts[part] = load_place(lowering, part_place(lowering, place, part));
    return ir_build_construct(&lowering->builder, type, parts, count);
}

IrValue *load_stage_place(Lowering *lowering, Place place) {
    const StageNode *node = place.stage;
    switch (node->kind) {
    case NODE_VARIABLE: return load_place(lowering, simplify(lowering, place));
    case NODE_SLICE: return load_slice(lowering, place);
    case NODE_CONVERTED: return load_converted(lowering, place);
    case NODE_VERTICES:
    case NODE_DESCRIPTORS: {
        const IrGlobal *global = node->kind == NODE_VERTICES ? node->children[0]->global : node->global;
        bool is_plain = node->kind == NODE_VERTICES ? node->children[0]->kind == NODE_VARIABLE : place.value == NULL;
        if (is_plain && global != NULL && global->value->type->element->value == lower_type(lowering, place.type))
            return ir_build_load(&lowering->builder, global->value);
        return load_parts(lowering, place);
    }
    default: return load_parts(lowering, place);
    }
}

void store_stage_place(Lowering *lowering, Place place, IrValue *value) {
    const StageNode *node = place.stage;
    IrBuilder *builder = &lowering->builder;

    switch (node->kind) {
    case NODE_VARIABLE: store_place(lowering, simplify(lowering, place), value); break;
    case NODE_SLICE: store_slice(lowering, place, value); break;
    case NODE_CONVERTED: store_converted(lowering, place, value); break;
    default:
        for (uint32_t part = 0; part < part_count(place.type); part++) {
            IrValue *part_value = ir_build_extract(builder, value, part);
            store_place(lowering, part_place(lowering, place, part), part_value);
        }
    }
}
