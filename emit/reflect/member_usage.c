// Maps accesses back to the declared members. Passes drop, flatten and merge members, so offsets are all that a buffer
// still has in common with its declaration.
#include "emit/reflect/member_usage.h"

uint32_t extent_of(const IrType *type, const IrMember *member) {
    if (type->kind == IR_TYPE_ARRAY)
        return type->count == 0 ? 0 : (ir_default_count(type) - 1) * type->stride + extent_of(type->element, member);
    uint32_t lane_size = type->kind == IR_TYPE_POINTER ? sizeof(uint64_t) : ir_scalar_type(type)->width / 8;
    if (type->kind == IR_TYPE_MATRIX) {
        uint32_t vectors = member->is_row_major ? type->element->count : type->count;
        return (vectors - 1) * member->matrix_stride + type->count * type->element->count / vectors * lane_size;
    }
    uint32_t size = ir_lane_count(type) * lane_size;
    for (uint32_t index = 0; type->kind == IR_TYPE_STRUCT && index < type->count; index++) {
        uint32_t end = type->members[index].offset + extent_of(type->members[index].type, &type->members[index]);
        size = end > size ? end : size;
    }
    return size;
}

// Members that start at one offset lie inside each other, so their types differ.
static uint64_t member_key(const IrMember *member, uint32_t start) {
    return (uint64_t)(start + member->offset) << 32 | (member->type->id + 1);
}

bool is_member_used(const MemberUsage *usage, const IrMember *member, uint32_t start) {
    return map_find(&usage->members, member_key(member, start)) != NULL;
}

static const IrMember *member_at(const IrType *type, uint64_t offset) {
    const IrMember *found = NULL;
    for (const IrMember *member = type->members; member != type->members + type->count; member++) {
        bool is_empty = member->type->kind == IR_TYPE_STRUCT && member->type->count == 0;
        if (member->offset <= offset && !is_empty && (found == NULL || member->offset >= found->offset))
            found = member;
    }
    return found;
}

// Finds the members around one byte, and adds them to `marks` unless that is NULL. Returns the innermost one's key.
static uint64_t find_members(const MemberUsage *usage, uint64_t offset, Map *marks) {
    uint64_t key = 0;
    uint32_t start = 0;
    const IrType *type = usage->block;
    for (const IrMember *member; type->kind == IR_TYPE_STRUCT && (member = member_at(type, offset)) != NULL;) {
        key = member_key(member, start);
        if (marks != NULL)
            *map_slot(marks, usage->arena, key) = marks;
        start += member->offset;
        offset -= member->offset;
        for (type = member->type; type->kind == IR_TYPE_ARRAY; type = type->element)
            offset %= type->stride;
    }
    return key;
}

static uint64_t offset_of_part(const IrType *type, uint32_t index) {
    if (type->kind == IR_TYPE_STRUCT)
        return type->members[index].offset;
    return (uint64_t)index * (type->kind == IR_TYPE_VECTOR ? type->element->width / 8 : type->stride);
}

// The first part stands for all, unless the vector or array was packed from several members.
static uint32_t count_distinct_parts(const MemberUsage *usage, const IrType *type, uint64_t offset) {
    if (type->kind == IR_TYPE_STRUCT)
        return type->count;
    uint64_t last = offset + (type->count > 0 ? offset_of_part(type, ir_default_count(type) - 1) : 0);
    return find_members(usage, offset, NULL) == find_members(usage, last, NULL) ? 1 : ir_default_count(type);
}

static void mark_whole(MemberUsage *usage, const IrType *type, uint64_t offset) {
    if (!ir_is_composite(type) || type->kind == IR_TYPE_MATRIX) {
        find_members(usage, offset, &usage->members);
        return;
    }
    for (uint32_t part = 0, count = count_distinct_parts(usage, type, offset); part < count; part++)
        mark_whole(usage, ir_part_type(type, part), offset + offset_of_part(type, part));
}

static void mark_accesses(MemberUsage *usage, const IrValue *pointer, uint64_t offset);

// The operands of `chain` before `step` lead to a `type` at `offset`.
static void follow_chain(MemberUsage *usage, const IrValue *chain, uint32_t step, const IrType *type, uint64_t offset) {
    if (type->kind == IR_TYPE_MATRIX) {
        find_members(usage, offset, &usage->members);
    } else if (step == chain->operand_count) {
        mark_accesses(usage, chain, offset);
    } else {
        const IrValue *index = ir_operand(chain, step);
        uint32_t part = index->op == IR_CONSTANT ? (uint32_t)index->bits : 0;
        uint32_t end = index->op == IR_CONSTANT ? part + 1 : count_distinct_parts(usage, type, offset);
        for (; part < end; part++)
            follow_chain(usage, chain, step + 1, ir_part_type(type, part), offset + offset_of_part(type, part));
    }
}

static void mark_accesses(MemberUsage *usage, const IrValue *pointer, uint64_t offset) {
    bool is_accessed = false;
    IR_FOR_EACH_USE(use, pointer) {
        if (use->user->op == IR_CHAIN)
            follow_chain(usage, use->user, 1, pointer->type->element, offset);
        else
            is_accessed |= use->user->op != IR_ARRAY_LENGTH;
    }
    if (is_accessed)
        mark_whole(usage, pointer->type->element, offset);
}

MemberUsage find_used_members(Arena *arena, const IrGlobal *buffer, const IrType *declared_block) {
    MemberUsage usage = {.arena = arena, .block = declared_block};
    mark_accesses(&usage, buffer->value, 0);
    if (buffer->wide_view != NULL)
        mark_accesses(&usage, buffer->wide_view->value, 0);
    return usage;
}
