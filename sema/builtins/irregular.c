// The checks of those built-ins whose rules do not fit in a row.
#include "sema/builtins/internal.h"
#include "sema/constants.h"
#include "ssa/spirv.h"

FINISHER(finish_select) {
    (void)checker, (void)source;
    call->kind = EXPRESSION_SELECT;
    return call;
}

FINISHER(finish_add_uint64) {
    if (call->type->kind != TYPE_VECTOR || call->type->columns % 2 != 0)
        return fail_expression(checker, source->location, "'AddUint64' takes 'uint2' or 'uint4', not '%s'",
                               describe(checker, call->type));
    return call;
}

FINISHER(finish_print) {
    for (uint32_t index = 1; index < call->operand_count; index++) {
        const Type *type = call->operands[index]->type;
        if (!is_numeric(type) || type->kind == TYPE_MATRIX || is_long_vector(type))
            return fail_expression(checker, call->operands[index]->location,
                                   "'%s' can format scalars and short vectors, not '%s'", source->name->text,
                                   describe(checker, type));
    }
    return call;
}

static bool selects_only_lane(const Expression *part) {
    int64_t index;
    bool is_lane = part->kind == EXPRESSION_SWIZZLE ||
                   (part->kind == EXPRESSION_INDEX && evaluate_integer(part->operands[1], &index));
    return is_lane && is_numeric(part->operands[0]->type) && part->operands[0]->type->leaf_count == 1;
}

FINISHER(finish_atomic) {
    // `texture[position].r` is the whole texel if that has one channel.
    Expression *target = call->operands[0];
    while (selects_only_lane(target))
        target = target->operands[0];
    call->operands[0] = target;
    const Variable *root = root_variable(target);
    if (root != NULL && (root->storage == STORAGE_LOCAL || root->storage == STORAGE_STATIC))
        return fail_expression(checker, target->location,
                               "the destination of '%s' must be groupshared or lie in a writable resource",
                               source->name->text);
    require_address(target);
    return call;
}

// The first operand becomes the constant that names the kinds of memory.
FINISHER(finish_barrier) {
    Expression *memory = call->operands[0];
    Scalar flags = {.integer = UAV_MEMORY};
    bool is_flags = is_numeric(memory->type) && evaluate_integer(memory, &flags.integer);
    if (!is_flags && !is_writable_object(memory->type))
        return fail_expression(checker, memory->location,
                               "argument 1 of '%s' must be a constant or a writable resource", source->name->text);
    int64_t semantics = call->operands[1]->constant.integer;
    if ((flags.integer & ~ALL_MEMORY) != 0 || (semantics & ~(GROUP_SYNC | GROUP_SCOPE | DEVICE_SCOPE)) != 0)
        return fail_expression(checker, source->location, "invalid flags for '%s'", source->name->text);
    call->operands[0] = constant_expression(checker, scalar_type(SCALAR_UINT), flags, memory->location);
    return call;
}

// Vulkan keeps the payload in a storage class of its own, so the groupshared variable is marked to go there.
FINISHER(finish_dispatch_mesh) {
    (void)checker;
    (void)source;
    Expression *payload = call->operands[3];

    if (payload->kind == EXPRESSION_VARIABLE && payload->variable->storage == STORAGE_GROUPSHARED)
        payload->variable->modifiers |= MODIFIER_PAYLOAD;
    require_address(payload);
    return call;
}

FINISHER(finish_read_clock) {
    int64_t scope = call->operands[0]->constant.integer;
    if (scope != SpvScopeSubgroup && scope != SpvScopeDevice)
        return fail_expression(checker, source->location,
                               "a clock's scope is 'vk::SubgroupScope' or 'vk::DeviceScope'");
    return call;
}

FINISHER(finish_raw_access) {
    SlotList parameters = list_slots(call->builtin, NULL);
    if (call->operand_count < parameters.count)
        return call;
    const Expression *alignment = call->operands[call->operand_count - 1];
    int64_t bytes = alignment->constant.integer;
    if (bytes == 0 || (bytes & (bytes - 1)) != 0)
        return fail_expression(checker, alignment->location, "the alignment of '%s' must be a power of two",
                               source->name->text);
    return call;
}

FINISHER(finish_pointee) {
    complete_type(checker, call->type, source->location);
    if (!is_plain_data(call->type))
        return fail_expression(checker, source->location, "a buffer pointer cannot be followed to '%s', which %s",
                               describe(checker, call->type),
                               call->type->holds_objects ? "holds resources" : "is incomplete");
    call->is_writable = true;
    return call;
}

FINISHER(finish_pointer_cast) {
    const Expression *pointer = call->operands[0];
    if (!is_object(pointer->type, OBJECT_BUFFER_POINTER))
        return fail_expression(checker, pointer->location, "'%s' takes a 'vk::BufferPointer', not '%s'",
                               source->name->text, describe(checker, pointer->type));
    call->type = check_object_type(checker, OBJECT_BUFFER_POINTER, &source->template_arguments, source->location);
    return is_error(call) ? error_expression(checker, source->location) : call;
}

// A base class lies at the start of the class that derives from it.
static bool starts_with(const Type *derived, const Type *base) {
    while (derived != base && derived->kind == TYPE_STRUCT && derived->record->fields.count > 0 &&
           derived->record->fields.items[0]->is_base)
        derived = derived->record->fields.items[0]->type;
    return derived == base;
}

FINISHER(finish_static_pointer_cast) {
    call = finish_pointer_cast(checker, call, source);
    if (!is_error(call))
        complete_type(checker, call->operands[0]->type->element, source->location);
    if (is_error(call) || starts_with(call->operands[0]->type->element, call->type->element))
        return call;
    return fail_expression(checker, source->location, "'%s' is not a base class of '%s'",
                           describe(checker, call->type->element), describe(checker, call->operands[0]->type->element));
}
