// Loads, stores, image accesses and barriers, whose trailing operands depend on the target and its memory model.
#include "emit/emitter.h"

// The fence bits of memory semantics.
enum { ORDERS_RELEASE = SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask };
enum { ORDERS_ACQUIRE = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsAcquireReleaseMask };

// On the variable that the value comes from, or on the first member of its block.
static bool is_marked(const IrValue *value, SpvDecoration kind) {
    const IrValue *root = root_of(value);
    if (root->op != IR_GLOBAL)
        return false;
    const IrType *type = ir_without_arrays(root->type->element);
    return ir_find_decoration(&root->global->decorations, kind) != NULL ||
           (type->is_block && type->count > 0 && ir_find_decoration(&type->members[0].decorations, kind) != NULL);
}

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

// What the Vulkan memory model wants said at an access, where the older one decorates the variable.
static uint32_t model_access_mask(const IrValue *access) {
    const IrValue *pointer = ir_operand(access, 0);
    SpvStorageClass storage = pointer->type->storage;
    uint32_t mask = is_marked(pointer, SpvDecorationVolatile) ? SpvMemoryAccessVolatileMask : 0;
    if (storage != SpvStorageClassWorkgroup && storage != SpvStorageClassStorageBuffer)
        return mask;
    if (!is_marked(pointer, SpvDecorationNonWritable))
        mask |= SpvMemoryAccessNonPrivatePointerMask;
    if (is_marked(pointer, SpvDecorationCoherent))
        mask |=
            SpvMemoryAccessNonPrivatePointerMask |
            (access->op == IR_LOAD ? SpvMemoryAccessMakePointerVisibleMask : SpvMemoryAccessMakePointerAvailableMask);
    return mask;
}

// The instruction's own literals, if any, are a mask of memory operands and an alignment.
static void put_memory_operands(Emitter *emitter, Section *section, const IrValue *access) {
    const IrType *pointer = ir_operand(access, 0)->type;
    uint32_t mask = access->literal_count > 0 ? access->literals[0] : 0;
    if (pointer->storage == SpvStorageClassPhysicalStorageBuffer)
        mask |= SpvMemoryAccessAlignedMask;
    if (emitter->has_memory_model)
        mask |= model_access_mask(access);
    put_literals(section, &mask, mask != 0);
    if (mask & SpvMemoryAccessAlignedMask)
        put_literal(section, access->literal_count > 1 ? access->literals[1] : alignment_of(pointer->element));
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
           !is_marked(source, SpvDecorationVolatile) && !holds_bools(load->type) &&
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

static bool suits_atomics(SpvImageFormat format) {
    return format == SpvImageFormatR32i || format == SpvImageFormatR32ui || format == SpvImageFormatR32f ||
           format == SpvImageFormatR64i || format == SpvImageFormatR64ui;
}

void write_texel_pointer(Emitter *emitter, const IrValue *instruction) {
    const IrValue *image = ir_operand(instruction, 0);
    while (image->op == IR_MARK)
        image = ir_operand(image, 0);
    if (image->op != IR_LOAD) {
        report_error(emitter->context, emitter->location, "cannot tell which texture this atomic operation is on");
        return;
    }
    if (!suits_atomics(ir_operand(image, 0)->type->element->image.format) && !emitter->options->universal_environment)
        report_error(emitter->context, emitter->location,
                     "an atomic operation needs the image format r32i, r32ui, r32f, r64i or r64ui");
    Id *operands = operand_ids(emitter, instruction);
    operands[0] = value_id(emitter, ir_operand(image, 0), NULL);
    put_ids(begin_instruction(emitter, instruction, SpvOpImageTexelPointer), operands, instruction->operand_count);
}

void write_barrier(Emitter *emitter, const IrValue *barrier) {
    uint32_t count = barrier->operand_count;
    Id operands[3];
    for (uint32_t index = 0; index < count; index++) {
        const IrValue *operand = ir_operand(barrier, index);
        uint32_t bits = (uint32_t)operand->bits;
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

static bool is_gather(const IrValue *access) {
    return access->op >= IR_GATHER && access->op <= IR_SPARSE_GATHER_COMPARE;
}

// Where the offset stands among the operands: after a bias, a level and two gradients.
static uint32_t offset_index(const IrValue *access, uint32_t mask) {
    return ir_opcodes[access->op].literals_at + ((mask & SpvImageOperandsBiasMask) != 0) +
           ((mask & SpvImageOperandsLodMask) != 0) + 2U * ((mask & SpvImageOperandsGradMask) != 0);
}

static bool is_zero_constant(const IrValue *value) {
    return ir_is_constant(value) && value->op != IR_CONSTANT_COMPOSITE && value->bits == 0;
}

// A constant offset needs no capability, and a zero needs no operand.
static uint32_t respell_offset(Emitter *emitter, const IrValue *access, uint32_t mask) {
    if ((mask & SpvImageOperandsOffsetMask) == 0)
        return mask;
    const IrValue *offset = ir_operand(access, offset_index(access, mask));
    if (ir_is_constant(offset))
        return (mask ^ SpvImageOperandsOffsetMask) | (is_zero_constant(offset) ? 0 : SpvImageOperandsConstOffsetMask);
    if (!is_gather(access) && !emitter->options->universal_environment)
        report_error(emitter->context, emitter->location, "the offset must be a constant, except for a gather");
    return mask;
}

static void require_for_access(Emitter *emitter, const IrValue *access, uint32_t mask) {
    if (mask & (SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetsMask))
        require_capability(emitter, SpvCapabilityImageGatherExtended);
    if (mask & SpvImageOperandsMinLodMask)
        require_capability(emitter, SpvCapabilityMinLod);
    if (access->type->kind == IR_TYPE_STRUCT)
        require_capability(emitter, SpvCapabilitySparseResidency);
    const IrImage *image = &form_of(emitter, ir_operand(access, 0))->image;
    if (access->op >= IR_IMAGE_READ && image->format == SpvImageFormatUnknown && image->dimension != SpvDimSubpassData)
        require_capability(emitter, access->op == IR_IMAGE_WRITE ? SpvCapabilityStorageImageWriteWithoutFormat
                                                                 : SpvCapabilityStorageImageReadWithoutFormat);
}

static uint32_t model_texel_mask(const IrValue *access) {
    const IrValue *image = ir_operand(access, 0);
    if (access->op < IR_IMAGE_READ || image->type->image.dimension == SpvDimSubpassData)
        return 0;
    if (!is_marked(image, SpvDecorationCoherent))
        return SpvImageOperandsNonPrivateTexelMask;
    return SpvImageOperandsNonPrivateTexelMask | (access->op == IR_IMAGE_WRITE ? SpvImageOperandsMakeTexelAvailableMask
                                                                               : SpvImageOperandsMakeTexelVisibleMask);
}

void write_image_access(Emitter *emitter, const IrValue *access) {
    uint32_t given = access->literal_count > 0 ? access->literals[0] : 0;
    uint32_t mask = respell_offset(emitter, access, given) | (emitter->has_memory_model ? model_texel_mask(access) : 0);
    bool drops_offset = (given & SpvImageOperandsOffsetMask) &&
                        !(mask & (SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask));
    require_for_access(emitter, access, mask);

    Id *operands = ARENA_ARRAY(emitter->arena, Id, access->operand_count);
    uint32_t count = 0;
    for (uint32_t index = 0; index < access->operand_count; index++) {
        if (!drops_offset || index != offset_index(access, given))
            operands[count++] = value_id(emitter, ir_operand(access, index), operand_form(emitter, access, index));
    }
    const IrOpcode *opcode = &ir_opcodes[access->op];
    Section *section = begin_instruction(emitter, access, (SpvOp)opcode->spirv);
    put_ids(section, operands, opcode->literals_at);
    put_literals(section, &mask, mask != 0);
    put_ids(section, operands + opcode->literals_at, count - opcode->literals_at);
    if (mask & (SpvImageOperandsMakeTexelAvailableMask | SpvImageOperandsMakeTexelVisibleMask))
        put_id(section, number_id(emitter, SpvScopeQueueFamily));
}
