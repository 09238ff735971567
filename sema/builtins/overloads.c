// Fits the rows of one name to a call: deduces what the slots leave open, and prices the conversions.
#include "sema/builtins/internal.h"

#define NO_SCALAR SCALAR_KIND_COUNT

static bool refuse(Match *match, Mismatch mismatch, uint32_t culprit) {
    match->mismatch = mismatch;
    match->culprit = culprit;
    return false;
}

static bool holds_only_data(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return !is_open_array(type) && holds_only_data(type->element);
    if (type->kind == TYPE_OBJECT)
        return type->object == OBJECT_BUFFER_POINTER || type->object == OBJECT_SPIRV_TYPE;
    if (type->kind != TYPE_STRUCT)
        return is_numeric(type);
    for (uint32_t index = 0; type->holds_objects && index < type->record->members.count; index++) {
        const Type *member = type->record->members.items[index]->type;
        if (member->holds_objects && !holds_only_data(member))
            return false;
    }
    return type->record->is_complete;
}

bool is_plain_data(const Type *type) {
    return !type->holds_specialized && holds_only_data(type);
}

static ScalarKind keep_if(bool is_allowed, ScalarKind scalar) {
    return is_allowed ? scalar : NO_SCALAR;
}

ScalarKind fit_domain(Domain domain, ScalarKind scalar) {
    const ScalarInfo *info = &scalar_infos[scalar];
    bool is_wide_integer = is_integer_scalar(scalar) && info->width >= 32;
    switch (domain) {
    case ANY_SCALAR: return scalar;
    case ANY_NUMBER: return scalar == SCALAR_BOOL ? SCALAR_INT : scalar;
    case ANY_INTEGER: return is_integer_scalar(scalar) ? scalar : SCALAR_UINT;
    case ANY_FLOAT:
    case NARROW_FLOAT:
        if (info->is_literal)
            return SCALAR_LITERAL_FLOAT;
        return info->is_float && (domain == ANY_FLOAT || scalar != SCALAR_DOUBLE) ? scalar : SCALAR_FLOAT;
    case WORD:
    case DOUBLE_WORD:
        if (scalar == SCALAR_LITERAL_INT)
            return scalar;
        if (info->is_signed && !info->is_float)
            return domain == WORD ? SCALAR_INT : SCALAR_INT64;
        return domain == WORD ? SCALAR_UINT : SCALAR_UINT64;
    case SINGLE: return SCALAR_FLOAT;
    case ONLY_16_BITS:
        if (info->is_literal)
            return info->is_float ? SCALAR_FLOAT16 : SCALAR_UINT16;
        return keep_if(info->width == 16, scalar);
    case ONLY_32_BITS:
        if (info->is_literal || scalar == SCALAR_BOOL)
            return info->is_float ? SCALAR_FLOAT : SCALAR_UINT;
        return keep_if(info->width == 32, scalar);
    case ONLY_DOUBLE: return keep_if(scalar == SCALAR_DOUBLE || info->is_literal, SCALAR_DOUBLE);
    case ONLY_ATOMIC: return keep_if(is_wide_integer, scalar);
    case ONLY_EXCHANGEABLE: return keep_if(is_wide_integer || scalar == SCALAR_FLOAT, scalar);
    }
    return scalar;
}

static bool deduce_shape(Match *match, Slot slot, const Type *type, uint32_t index) {
    if (slot_has(slot, SLOT_NO_MATRIX) && type->kind == TYPE_MATRIX) {
        if (type->rows > 1 && type->columns > 1)
            return refuse(match, MISMATCH_SHAPE, index);
        type = vector_type(type->scalar, type->leaf_count);
    }
    if (slot_has(slot, SLOT_MATRIX) && type->kind != TYPE_MATRIX) {
        if (type->leaf_count > 1)
            return refuse(match, MISMATCH_SHAPE, index);
        type = matrix_type(type->scalar, 1, 1);
    }
    if (slot_has(slot, SLOT_SQUARE) && type->rows != type->columns)
        return refuse(match, MISMATCH_SHAPE, index);
    type = with_scalar(type, SCALAR_FLOAT);
    match->shape = match->shape != NULL ? common_shape(match->shape, type) : type;
    return match->shape != NULL || refuse(match, MISMATCH_SHAPE, index);
}

// A ConstantBuffer<T> stands for its contents.
static const Type *value_type(const Type *type) {
    return is_in_family(type, FAMILY_BLOCK) ? type->element : concrete_type(type);
}

// What works lane by lane does, and so do the reductions.
static bool takes_long_vectors(const Builtin *builtin, Slot slot) {
    if (builtin->expansion == EXPAND_DOT)
        return true;
    return slot_infos[slot].shape == SHAPE_SHARED && !slot_has(slot, SLOT_NO_MATRIX | SLOT_MATRIX) &&
           builtin->expansion != EXPAND_ADD_UINT64;
}

static bool deduce_from(Match *match, uint32_t index) {
    Slot slot = slot_at(&match->parameters, index);
    const SlotInfo *info = &slot_infos[slot];
    const Type *type = match->call->arguments.items[index]->type;
    if (info->shape == SHAPE_CHOSEN && match->chosen == NULL) {
        match->chosen = value_type(type);
        // A payload is handed over whole, whatever its size.
        bool fits = slot_has(slot, SLOT_PLACE) ? holds_only_data(match->chosen) : is_plain_data(match->chosen);
        return fits || refuse(match, MISMATCH_NOT_DATA, index);
    }
    if ((info->scalar != SCALAR_DEDUCED && info->shape != SHAPE_SHARED) || slot_has(slot, SLOT_OUTPUT | SLOT_FOLLOWS))
        return true;
    if (!is_numeric(type))
        return refuse(match, MISMATCH_NOT_NUMERIC, index);
    if (slot == TARGET && type->leaf_count != 1)
        return refuse(match, MISMATCH_SHAPE, index);
    if (is_long_vector(type) && !takes_long_vectors(match->builtin, slot))
        return refuse(match, MISMATCH_SHAPE, index);
    if (info->scalar == SCALAR_DEDUCED) {
        bool is_first = match->scalar == NO_SCALAR;
        match->scalar =
            is_first || match->scalar == type->scalar ? type->scalar : common_scalar(match->scalar, type->scalar);
        match->culprit = is_first ? index : match->culprit;
    }
    return info->shape != SHAPE_SHARED || deduce_shape(match, slot, type, index);
}

static bool deduce_from_template(Match *match) {
    const TemplateArguments *given = &match->call->template_arguments;
    if (given->count == 0)
        return true;
    if (!(match->builtin->traits & TEMPLATE) || given->items[0].type == NULL)
        return refuse(match, MISMATCH_TEMPLATE, 0);
    // A pointer cast reads its own arguments, and may name an incomplete type.
    if (match->builtin->expansion == EXPAND_POINTER_CAST)
        return true;
    match->chosen = given->items[0].type;
    return (given->count == 1 && is_plain_data(match->chosen)) || refuse(match, MISMATCH_TEMPLATE, 0);
}

static bool deduce(Match *match) {
    if (!deduce_from_template(match))
        return false;
    for (uint32_t index = 0; index < match->call->arguments.count; index++) {
        if (!deduce_from(match, index))
            return false;
    }
    if (match->scalar == NO_SCALAR)
        return true;
    match->scalar = fit_domain(match->builtin->domain, match->scalar);
    return match->scalar != NO_SCALAR || refuse(match, MISMATCH_SCALAR, match->culprit);
}

// A vector is a row on the left and a column on the right. Where the inner sizes differ, the larger is truncated.
static const Type *factor_type(const Match *match, Slot slot) {
    ScalarKind scalar = match->scalar;
    const Type *left = with_scalar(match->call->arguments.items[0]->type, scalar);
    const Type *right = with_scalar(match->call->arguments.items[1]->type, scalar);
    if (left->kind == TYPE_SCALAR || right->kind == TYPE_SCALAR)
        return slot == LEFT_FACTOR || (slot == PRODUCT && right->kind == TYPE_SCALAR) ? left : right;
    bool has_row = left->kind == TYPE_VECTOR, has_column = right->kind == TYPE_VECTOR;
    uint32_t inner = has_column ? right->columns : right->rows;
    inner = left->columns < inner ? left->columns : inner;
    if (slot == LEFT_FACTOR)
        return has_row ? vector_type(scalar, inner) : matrix_type(scalar, left->rows, inner);
    if (slot == RIGHT_FACTOR)
        return has_column ? vector_type(scalar, inner) : matrix_type(scalar, inner, right->columns);
    if (has_row)
        return has_column ? scalar_type(scalar) : vector_type(scalar, right->columns);
    return has_column ? vector_type(scalar, left->rows) : matrix_type(scalar, left->rows, right->columns);
}

static ScalarKind slot_scalar(const Checker *checker, const Match *match, Slot slot) {
    switch (slot_infos[slot].scalar) {
    case SCALAR_DEDUCED: return match->scalar;
    case SCALAR_OF_ELEMENT: return texel_scalar(match->object);
    default: return effective_scalar(checker, slot_infos[slot].scalar);
    }
}

const Type *slot_type(Checker *checker, const Match *match, Slot slot, const Expression *argument) {
    const SlotInfo *info = &slot_infos[slot];
    ScalarKind scalar = slot_scalar(checker, match, slot);
    switch ((Shape)info->shape) {
    case SHAPE_VOID: break;
    case SHAPE_FIXED:
        return info->rows > 1 ? matrix_type(scalar, info->rows, info->columns) : lanes_type(scalar, info->columns);
    case SHAPE_SHARED:
        if (slot_has(slot, SLOT_UNSPREAD) && argument->type->leaf_count == 1)
            return scalar_type(scalar);
        return with_scalar(match->shape, scalar);
    case SHAPE_TRANSPOSED: return matrix_type(scalar, match->shape->columns, match->shape->rows);
    case SHAPE_FACTOR: return factor_type(match, slot);
    case SHAPE_AXES: return lanes_type(scalar, object_infos[match->object->object].axes);
    case SHAPE_COORDINATES: return lanes_type(scalar, coordinate_count(match->object) + info->columns);
    case SHAPE_ELEMENT: return match->object->element;
    case SHAPE_CHOSEN: return match->chosen != NULL ? match->chosen : scalar_type(SCALAR_UINT);
    case SHAPE_OWN: return concrete_type(argument->type);
    case SHAPE_OBJECT: return object_type(&checker->program->types, &(Type){.object = info->columns});
    case SHAPE_RAY:
        return check_object_type(checker, OBJECT_RAY_DESCRIPTION, &(TemplateArguments){0}, match->call->location);
    case SHAPE_STRING: return &string_type;
    }
    return &void_type;
}

static bool has_arity(Match *match) {
    const SlotList *list = &match->parameters;
    uint32_t given = match->call->arguments.count;
    if (given < list->count && !slot_has(list->slots[given], SLOT_OPTIONAL))
        return refuse(match, MISMATCH_TOO_FEW, given);
    if (given > list->count && (list->count == 0 || !slot_has(slot_at(list, given), SLOT_REPEATS)))
        return refuse(match, MISMATCH_TOO_MANY, list->count);
    return true;
}

static void price_arguments(Checker *checker, Match *match) {
    for (uint32_t index = 0; index < match->call->arguments.count; index++) {
        const Expression *argument = match->call->arguments.items[index];
        Slot slot = slot_at(&match->parameters, index);
        const Type *type = slot_type(checker, match, slot, argument);
        if (type == argument->type)
            continue;
        uint64_t cost = slot_has(slot, SLOT_OUTPUT) ? conversion_cost(checker, type, argument->type)
                                                    : conversion_cost(checker, argument->type, type);
        if (cost == COST_IMPOSSIBLE) {
            refuse(match, MISMATCH_CONVERSION, index);
            return;
        }
        match->cost += cost;
    }
}

static bool is_better(const Match *match, const Match *best) {
    if (best->builtin == NULL)
        return true;
    if (match->mismatch == MISMATCH_NONE)
        return best->mismatch != MISMATCH_NONE || match->cost < best->cost;
    if (best->mismatch == MISMATCH_NONE)
        return false;
    bool both_have_arity = match->mismatch >= FIRST_MISMATCH_OF_TYPES && best->mismatch >= FIRST_MISMATCH_OF_TYPES;
    return both_have_arity ? match->culprit > best->culprit : match->mismatch > best->mismatch;
}

Match resolve_overloads(Checker *checker, Overloads overloads, const Type *object, const Call *call) {
    Match best = {.object = object, .call = call};
    for (uint32_t index = 0; index < overloads.count; index++) {
        const Builtin *row = &overloads.rows[index];
        if (object != NULL && !is_in_family(object, row->families))
            continue;
        Match match = {
            .builtin = row, .object = object, .call = call, .parameters = list_slots(row, object), .scalar = NO_SCALAR};
        if (has_arity(&match) && deduce(&match))
            price_arguments(checker, &match);
        if (is_better(&match, &best))
            best = match;
    }
    return best;
}
