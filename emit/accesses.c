// Loads, stores and barriers, whose trailing operands depend on the target and its memory model.
#include "emit/emitter.h"

// The fence bits of memory semantics.
enum { ORDERS_RELEASE = SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask };
enum { ORDERS_ACQUIRE = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsAcquireReleaseMask };

static uint32_t alignment_of(const IrType *type) {
    if (type->kind == IR_TYPE_POINTER)
        return sizeof(uint64_t);
    if (type->kind != IR_TYPE_STRUCT)
        return ir_is_composite(type) ? alignment_of(type->element) : type->width / 8;
    uint32_t largest = 1;
    for (uint32_t index = 0; index < type->count; index++) {
        uint32_t alignment = alignment_of(type->members[index].type);
        largest = alignment > largest ? alignment : largest;
    }
    return largest;
}

// Its lowest set bit is the largest power of two that the offsets which this step of a chain can add are multiples of.
static uint32_t step_offsets(const IrType *whole, const IrValue *index) {
    if (whole->kind == IR_TYPE_STRUCT)
        return whole->members[index->bits].offset;
    // In a matrix it depends on the order.
    uint32_t stride = whole->kind == IR_TYPE_ARRAY ? whole->stride : alignment_of(whole);
    return index->op == IR_CONSTANT && whole->kind != IR_TYPE_MATRIX ? (uint32_t)index->bits * stride : stride;
}

// What is left, at this part, of the alignment that the source states for a vk::BufferPointer; 0 if it states none.
static uint32_t stated_alignment(const IrValue *pointer) {
    if (pointer->op != IR_CHAIN)
        return pointer->type->alignment;
    uint32_t multiples = stated_alignment(ir_operand(pointer, 0));
    const IrType *type = ir_operand(pointer, 0)->type->element;
    for (uint32_t step = 1; step < pointer->operand_count && multiples != 0; step++) {
        multiples |= step_offsets(type, ir_operand(pointer, step));
        type = ir_part_type(type, (uint32_t)ir_operand(pointer, step)->bits);
    }
    return multiples & -multiples;
}

// Vulkan demands the alignment of the largest scalar anyway.
static uint32_t known_alignment(const IrValue *pointer) {
    uint32_t stated = stated_alignment(pointer), least = alignment_of(pointer->type->element);
    return stated > least ? stated : least;
}

// What the Vulkan memory model wants said at an access, where the older one decorates the variable.
static uint32_t model_access_mask(const Emitter *emitter, const IrValue *access) {
    const IrValue *pointer = ir_operand(access, 0);
    SpvStorageClass storage = pointer->type->storage;
    Qualifiers qualifiers = qualifiers_of(emitter, pointer);
    uint32_t mask = qualifiers & QUALIFIER_VOLATILE ? SpvMemoryAccessVolatileMask : 0;
    if (storage != SpvStorageClassWorkgroup && storage != SpvStorageClassStorageBuffer &&
        storage != SpvStorageClassPhysicalStorageBuffer)
        return mask;
    if ((qualifiers & QUALIFIER_NON_WRITABLE) == 0)
        mask |= SpvMemoryAccessNonPrivatePointerMask;
    if (qualifiers & QUALIFIER_COHERENT)
        mask |=
            SpvMemoryAccessNonPrivatePointerMask |
            (access->op == IR_LOAD ? SpvMemoryAccessMakePointerVisibleMask : SpvMemoryAccessMakePointerAvailableMask);
    return mask;
}

// The instruction's own literals, if any, are a mask of memory operands and an alignment.
static void put_memory_operands(Emitter *emitter, Section *section, const IrValue *access) {
    const IrValue *pointer = ir_operand(access, 0);
    uint32_t mask = access->literal_count > 0 ? access->literals[0] : 0;
    if (pointer->type->storage == SpvStorageClassPhysicalStorageBuffer)
        mask |= SpvMemoryAccessAlignedMask;
    if (emitter->has_memory_model && pointer->type->storage != SpvStorageClassUniformConstant)
        mask |= model_access_mask(emitter, access);
    if (is_volatile_shared_memory(emitter, pointer))
        mask |= SpvMemoryAccessVolatileMask;
    put_literals(section, &mask, mask != 0);
    if (mask & SpvMemoryAccessAlignedMask)
        put_literal(section, access->literal_count > 1 ? access->literals[1] : known_alignment(pointer));
    if (mask & (SpvMemoryAccessMakePointerVisibleMask | SpvMemoryAccessMakePointerAvailableMask))
        put_id(section, number_id(emitter, SpvScopeQueueFamily));
}

static bool only_addresses_texels(const IrValue *load) {
    IR_FOR_EACH_USE(use, load) {
        if (use->user->op != IR_TEXEL_POINTER)
            return false;
    }
    return load->type->kind == IR_TYPE_IMAGE;
}

// An input that is only handed on to an output of its type needs no value in between.
static bool is_only_copied(Emitter *emitter, const IrValue *load) {
    if (load->op != IR_LOAD || load->use_count != 1 || load->uses->user->op != IR_STORE ||
        emitter->options->level != LEVEL_SIZE)
        return false;
    const IrValue *source = ir_operand(load, 0), *target = ir_operand(load->uses->user, 0);
    return source->type->storage == SpvStorageClassInput && target->type->storage == SpvStorageClassOutput &&
           (qualifiers_of(emitter, source) & QUALIFIER_VOLATILE) == 0 && !holds_bools(load->type) &&
           form_of(emitter, source)->element == form_of(emitter, target)->element;
}

void write_load(Emitter *emitter, const IrValue *load) {
    if (only_addresses_texels(load) || is_only_copied(emitter, load))
        return;
    const IrType *stored = stored_form(emitter, load);
    Id pointer = value_id(emitter, ir_operand(load, 0), NULL), loaded;
    Section *section = begin_value(emitter, SpvOpLoad, stored, &loaded);
    put_id(section, pointer);
    put_memory_operands(emitter, section, load);
    decorate_value(emitter, load, loaded);
    emitter->values[load->id].id = convert_form(emitter, loaded, stored, form_of(emitter, load));
}

void write_store(Emitter *emitter, const IrValue *store) {
    if (is_only_copied(emitter, ir_operand(store, 1))) {
        Id target = value_id(emitter, ir_operand(store, 0), NULL);
        Id source = value_id(emitter, ir_operand(ir_operand(store, 1), 0), NULL);
        put_ids(begin_instruction(emitter, store, SpvOpCopyMemory), (Id[]){target, source}, 2);
        return;
    }
    Id *operands = operand_ids(emitter, store);
    Section *section = begin_instruction(emitter, store, SpvOpStore);
    put_ids(section, operands, 2);
    put_memory_operands(emitter, section, store);
}

// The barrier before a hull shader's patch constants names no memory. The older model orders outputs all the same.
static uint32_t model_barrier_operand(const IrValue *barrier, uint32_t index) {
    static const uint32_t for_outputs[] = {SpvScopeWorkgroup, SpvScopeWorkgroup,
                                           SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsOutputMemoryMask};
    bool orders_outputs = barrier->op == IR_CONTROL_BARRIER && ir_operand(barrier, 1)->bits == SpvScopeInvocation;
    return orders_outputs ? for_outputs[index] : (uint32_t)ir_operand(barrier, index)->bits;
}

void write_barrier(Emitter *emitter, const IrValue *barrier) {
    uint32_t count = barrier->operand_count;
    Id operands[3];
    for (uint32_t index = 0; index < count; index++) {
        const IrValue *operand = ir_operand(barrier, index);
        uint32_t bits = model_barrier_operand(barrier, index);
        if (!emitter->has_memory_model || operand->op != IR_CONSTANT)
            operands[index] = value_id(emitter, operand, NULL);
        else if (index < count - 1)
            operands[index] = number_id(emitter, bits == SpvScopeDevice ? SpvScopeQueueFamily : bits);
        else
            operands[index] =
                number_id(emitter, bits | (bits & ORDERS_RELEASE ? SpvMemorySemanticsMakeAvailableMask : 0) |
                                       (bits & ORDERS_ACQUIRE ? SpvMemorySemanticsMakeVisibleMask : 0));
    }
    put_ids(begin_instruction(emitter, barrier, (SpvOp)ir_opcodes[barrier->op].spirv), operands, count);
}
