// Image accesses, whose operands depend on the image's declaration and on the memory model.
#include "emit/emitter.h"

enum { ANY_OFFSET = SpvImageOperandsOffsetMask | SpvImageOperandsConstOffsetMask | SpvImageOperandsConstOffsetsMask };
enum { COORDINATE_OPERAND = 1, TEXEL_OPERAND = 2, MOST_CHANNELS = 4 };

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
    if (is_heap_view(root_of(image)))
        write_heap_texel_pointer(emitter, instruction, ir_operand(image, 0), operands);
    else
        put_ids(begin_instruction(emitter, instruction, SpvOpImageTexelPointer), operands, instruction->operand_count);
}

static bool is_gather(const IrValue *access) {
    return ir_is_among(access->op, IR_GATHERS);
}

// Where the offset stands among the operands: after a bias, a level and two gradients.
static uint32_t offset_index(const IrValue *access, uint32_t mask) {
    return ir_opcodes[access->op].literals_at + ((mask & SpvImageOperandsBiasMask) != 0) +
           ((mask & SpvImageOperandsLodMask) != 0) + 2U * ((mask & SpvImageOperandsGradMask) != 0);
}

bool is_texel_offset(const IrValue *instruction, uint32_t index) {
    uint32_t mask = is_image_access(instruction) && instruction->literal_count > 0 ? instruction->literals[0] : 0;
    return (mask & ANY_OFFSET) != 0 && index == offset_index(instruction, mask);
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
    if (!is_gather(access) && !emitter->options->universal_environment && !emitter->options->skip_validation)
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
    if (ir_is_among(access->op, IR_STORAGE_IMAGE_ACCESSES) && image->format == SpvImageFormatUnknown &&
        image->dimension != SpvDimSubpassData)
        require_capability(emitter, access->op == IR_IMAGE_WRITE ? SpvCapabilityStorageImageWriteWithoutFormat
                                                                 : SpvCapabilityStorageImageReadWithoutFormat);
}

static uint32_t model_texel_mask(const Emitter *emitter, const IrValue *access) {
    const IrValue *image = ir_operand(access, 0);
    if (!ir_is_among(access->op, IR_STORAGE_IMAGE_ACCESSES) || image->type->image.dimension == SpvDimSubpassData)
        return 0;
    Qualifiers qualifiers = qualifiers_of(emitter, image);
    uint32_t mask = SpvImageOperandsNonPrivateTexelMask;
    if (qualifiers & QUALIFIER_VOLATILE)
        mask |= SpvImageOperandsVolatileTexelMask;
    if (qualifiers & QUALIFIER_COHERENT)
        mask |= access->op == IR_IMAGE_WRITE ? SpvImageOperandsMakeTexelAvailableMask
                                             : SpvImageOperandsMakeTexelVisibleMask;
    return mask;
}

// Any other has one.
static const uint8_t format_channels[SpvImageFormatR64i + 1] = {
    [SpvImageFormatRgba32f] = 4,    [SpvImageFormatRgba16f] = 4,   [SpvImageFormatRgba16] = 4,
    [SpvImageFormatRgba8] = 4,      [SpvImageFormatRgb10A2] = 4,   [SpvImageFormatRgba16Snorm] = 4,
    [SpvImageFormatRgba8Snorm] = 4, [SpvImageFormatRgba32i] = 4,   [SpvImageFormatRgba16i] = 4,
    [SpvImageFormatRgba8i] = 4,     [SpvImageFormatRgba32ui] = 4,  [SpvImageFormatRgba16ui] = 4,
    [SpvImageFormatRgba8ui] = 4,    [SpvImageFormatRgb10a2ui] = 4, [SpvImageFormatR11fG11fB10f] = 3,
    [SpvImageFormatRg32f] = 2,      [SpvImageFormatRg16f] = 2,     [SpvImageFormatRg16] = 2,
    [SpvImageFormatRg8] = 2,        [SpvImageFormatRg16Snorm] = 2, [SpvImageFormatRg8Snorm] = 2,
    [SpvImageFormatRg32i] = 2,      [SpvImageFormatRg16i] = 2,     [SpvImageFormatRg8i] = 2,
    [SpvImageFormatRg32ui] = 2,     [SpvImageFormatRg16ui] = 2,    [SpvImageFormatRg8ui] = 2,
};

// Vulkan wants a lane for each channel of the format. Those that the source leaves out are zero.
static Id texel_id(Emitter *emitter, const IrValue *write) {
    const IrType *form = operand_form(emitter, write, TEXEL_OPERAND), *scalar = ir_scalar_type(form);
    SpvImageFormat format = form_of(emitter, ir_operand(write, 0))->image.format;
    uint32_t channels = format < COUNT_OF(format_channels) ? format_channels[format] : 0, count = 1;
    Id parts[MOST_CHANNELS] = {value_id(emitter, ir_operand(write, TEXEL_OPERAND), form)}, texel;
    for (uint32_t lane = ir_lane_count(form); lane < channels; lane++)
        parts[count++] = constant_id(emitter, ir_constant_zero(emitter->module, scalar->value), scalar);
    if (count == 1)
        return parts[0];
    const IrType *wide = ir_vector_type(emitter->module, scalar, channels);
    put_ids(begin_value(emitter, SpvOpCompositeConstruct, wide, &texel), parts, count);
    return texel;
}

// Naga takes the layer off an integer coordinate, and fails unless the module declares the type of what remains.
static Id coordinate_id(Emitter *emitter, const IrValue *access) {
    const IrValue *coordinate = ir_operand(access, COORDINATE_OPERAND);
    if (!ir_operand(access, 0)->type->image.is_arrayed)
        return operand_id(emitter, access, COORDINATE_OPERAND);
    const IrType *form = form_of(emitter, coordinate);
    type_id(emitter, ir_vector_type(emitter->module, form->element, form->count - 1));
    return value_id(emitter, coordinate, form);
}

void write_image_access(Emitter *emitter, const IrValue *access) {
    uint32_t given = access->literal_count > 0 ? access->literals[0] : 0;
    uint32_t mask = respell_offset(emitter, access, given);
    if (emitter->has_memory_model)
        mask |= model_texel_mask(emitter, access);
    require_for_access(emitter, access, mask);

    Id *operands = ARENA_ARRAY(emitter->arena, Id, access->operand_count);
    uint32_t count = 0;
    for (uint32_t index = 0; index < access->operand_count; index++) {
        if (index == COORDINATE_OPERAND)
            operands[count++] = coordinate_id(emitter, access);
        else if (access->op == IR_IMAGE_WRITE && index == TEXEL_OPERAND)
            operands[count++] = texel_id(emitter, access);
        else if ((mask & ANY_OFFSET) != 0 || !is_texel_offset(access, index))
            operands[count++] = operand_id(emitter, access, index);
    }
    const IrOpcode *opcode = &ir_opcodes[access->op];
    Section *section = begin_instruction(emitter, access, (SpvOp)opcode->spirv);
    put_ids(section, operands, opcode->literals_at);
    put_literals(section, &mask, mask != 0);
    put_ids(section, operands + opcode->literals_at, count - opcode->literals_at);
    if (mask & (SpvImageOperandsMakeTexelAvailableMask | SpvImageOperandsMakeTexelVisibleMask))
        put_id(section, number_id(emitter, SpvScopeQueueFamily));
}

void declare_texel_offset(Emitter *emitter, const IrValue *access) {
    uint32_t mask = access->literal_count > 0 ? access->literals[0] : 0;
    if ((mask & ANY_OFFSET) == 0)
        return;
    uint32_t index = offset_index(access, mask);
    const IrValue *offset = ir_operand(access, index);
    if (ir_is_constant(offset) && !((mask & SpvImageOperandsOffsetMask) && is_zero_constant(offset)))
        spell_out_constant(emitter, offset, operand_form(emitter, access, index));
}
