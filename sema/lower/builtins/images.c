// Textures and typed buffers: sampling, gathering, loading, storing and queries.
#include "sema/lower/builtins/operation.h"

enum { CHANNELS = 4, CORNERS = 4 };

// One image instruction under construction. Optional operands must be added in the order of their bits.
typedef struct Access {
    IrValue *operands[MOST_SLOTS];
    uint32_t count;
    uint32_t mask;
} Access;

static const struct {
    IrOp plain, sparse;
} sparse_forms[] = {
    {IR_SAMPLE, IR_SPARSE_SAMPLE},
    {IR_SAMPLE_LEVEL, IR_SPARSE_SAMPLE_LEVEL},
    {IR_SAMPLE_COMPARE, IR_SPARSE_SAMPLE_COMPARE},
    {IR_SAMPLE_COMPARE_LEVEL, IR_SPARSE_SAMPLE_COMPARE_LEVEL},
    {IR_GATHER, IR_SPARSE_GATHER},
    {IR_GATHER_COMPARE, IR_SPARSE_GATHER_COMPARE},
    {IR_FETCH, IR_SPARSE_FETCH},
    {IR_IMAGE_READ, IR_SPARSE_IMAGE_READ},
};

// Vulkan's images deliver 32-bit floats, and integers of 32 or 64 bits.
static ScalarKind channel_scalar(const Lowering *lowering, const Type *image) {
    ScalarKind scalar = texel_scalar(image);
    const ScalarInfo *info = &scalar_infos[scalar];
    if ((info->width == 64 && !info->is_float) || (info->width == 16 && lowering->options->universal_environment))
        return scalar;
    if (info->is_float)
        return SCALAR_FLOAT;
    return info->is_signed ? SCALAR_INT : SCALAR_UINT;
}

static SpvDim dimension_of(const Type *image) {
    static const SpvDim by_axes[] = {[1] = SpvDim1D, [2] = SpvDim2D, [3] = SpvDim3D};
    if (object_infos[image->object].is_texel_buffer)
        return SpvDimBuffer;
    if (is_in_family(image, FAMILIES_SUBPASS))
        return SpvDimSubpassData;
    return is_in_family(image, FAMILY_CUBE) ? SpvDimCube : by_axes[object_infos[image->object].axes];
}

static bool is_storage(const Type *image) {
    return is_in_family(image, FAMILIES_STORAGE_IMAGE | FAMILIES_SUBPASS);
}

static const IrType *sampled_image_type(IrModule *module, const IrType *image) {
    return ir_intern_type(module, &(IrType){.kind = IR_TYPE_SAMPLED_IMAGE, .element = image});
}

const IrType *lower_image_type(Lowering *lowering, const Type *image) {
    IrModule *module = lowering->module;
    const ScalarInfo *channel = &scalar_infos[channel_scalar(lowering, image)];
    IrType scalar = {.kind = channel->is_float ? IR_TYPE_FLOAT : IR_TYPE_INT,
                     .width = channel->width,
                     .is_signed = channel->is_signed && !channel->is_float};
    IrType description = {
        .kind = IR_TYPE_IMAGE,
        .element = ir_intern_type(module, &scalar),
        .image = {.dimension = dimension_of(image),
                  .is_arrayed = object_infos[image->object].is_arrayed,
                  .is_multisampled = is_in_family(image, FAMILIES_MULTISAMPLED | FAMILY_SUBPASS_MULTISAMPLED),
                  .is_storage = is_storage(image)}};
    const IrType *type = ir_intern_type(module, &description);
    bool has_sampler = object_infos[image->object].has_sampler || takes_combined_sampler(lowering->options, image);
    return has_sampler ? sampled_image_type(module, type) : type;
}

static IrValue *without_sampler(Lowering *lowering, IrValue *image) {
    if (image->type->kind != IR_TYPE_SAMPLED_IMAGE)
        return image;
    return IR_BUILD(&lowering->builder, IR_IMAGE_OF, image->type->element, image);
}

static IrValue *with_sampler(const Operation *operation) {
    IrValue *image = operation->object;
    if (image->type->kind == IR_TYPE_SAMPLED_IMAGE)
        return image;
    const IrType *type = sampled_image_type(operation->module, image->type);
    return IR_BUILD(operation->builder, IR_SAMPLED_IMAGE, type, image, input(operation, 0));
}

static IrValue *slot_value(const Operation *operation, Slot slot) {
    const Operand *operand = find_operand(operation, slot);
    return operand != NULL ? operand->value : NULL;
}

static void add_operand(Access *access, uint32_t bit, IrValue *value) {
    if (value == NULL)
        return;
    access->mask |= bit;
    access->operands[access->count++] = value;
}

// For the operands whose absence means zero.
static IrValue *unless_zero(IrValue *value) {
    bool is_zero = value != NULL && (value->op == IR_CONSTANT_NULL || (value->op == IR_CONSTANT && value->bits == 0));
    return is_zero ? NULL : value;
}

// With a `status`, the access is sparse. Vulkan's residency codes are opaque, so a status is 1 or 0 instead, which
// a buffer can give too.
static IrValue *build_access(Lowering *lowering, IrOp op, const IrType *type, const Access *access, Operand *status) {
    IrBuilder *builder = &lowering->builder;
    if (status != NULL) {
        uint32_t form = 0;
        while (sparse_forms[form].plain != op)
            form++;
        op = sparse_forms[form].sparse;
        type = ir_struct_type(lowering->module, (const IrType *[]){words_type(lowering, 1), type}, 2);
    }
    IrValue *result =
        ir_build_with_literals(builder, op, type, access->operands, access->count, &access->mask, access->mask != 0);
    if (status == NULL)
        return result;
    IrValue *is_mapped = compare(lowering, IR_IS_RESIDENT, ir_build_extract(builder, result, 0), NULL);
    status->value = convert_value(lowering, is_mapped, scalar_type(SCALAR_BOOL), status->type);
    return ir_build_extract(builder, result, 1);
}

static void refuse_doubles(Lowering *lowering, const Type *image) {
    if (texel_scalar(image) == SCALAR_DOUBLE)
        report_error(lowering->context, lowering->builder.location, "Vulkan has no images of 'double'");
}

// Reads all four channels, and gives those that `type` has.
static IrValue *read_channels(Lowering *lowering, IrOp op, const Type *image, const Type *type, const Access *access,
                              Operand *status) {
    ScalarKind channel = channel_scalar(lowering, image);
    refuse_doubles(lowering, image);
    const Type *texel = vector_type(channel, CHANNELS);
    IrValue *channels = build_access(lowering, op, lower_type(lowering, texel), access, status);
    return convert_value(lowering, first_lanes(lowering, channels, type->leaf_count),
                         lanes_type(channel, type->leaf_count), type);
}

static Access begin_sampling(const Operation *operation) {
    Access access = {.operands = {with_sampler(operation), slot_value(operation, LOCATION)}, .count = 2};
    add_operand(&access, 0, slot_value(operation, REFERENCE));
    return access;
}

IrValue *expand_sample(Operation *operation) {
    Lowering *lowering = operation->lowering;
    Access access = begin_sampling(operation);
    IrValue *level = slot_value(operation, LEVEL), *gradient = slot_value(operation, GRADIENT_X);
    IrValue *bias = slot_value(operation, BIAS);
    bool is_implicit = operation->builtin->traits & DERIVES;
    if (is_implicit && !has_derivatives(lowering)) {
        if (!lowering->options->dialect.only_pixels_derive || bias != NULL)
            return fail_in_stage(operation);
        operation->op = operation->op == IR_SAMPLE ? IR_SAMPLE_LEVEL : IR_SAMPLE_COMPARE_LEVEL;
        is_implicit = false;
    }
    if (!is_implicit && level == NULL && gradient == NULL)
        level = ir_constant_zero(operation->module, ir_float_type(operation->module, 32));
    add_operand(&access, SpvImageOperandsBiasMask, unless_zero(bias));
    add_operand(&access, SpvImageOperandsLodMask, level);
    add_operand(&access, SpvImageOperandsGradMask, gradient);
    add_operand(&access, SpvImageOperandsGradMask, slot_value(operation, GRADIENT_Y));
    add_operand(&access, SpvImageOperandsOffsetMask, unless_zero(slot_value(operation, OFFSET)));
    add_operand(&access, SpvImageOperandsMinLodMask, slot_value(operation, CLAMP));
    Operand *status = find_operand(operation, STATUS);
    if (find_operand(operation, REFERENCE) == NULL)
        return read_channels(lowering, operation->op, operation->object_type, operation->type, &access, status);
    const Type *channel = scalar_type(channel_scalar(lowering, operation->object_type));
    IrValue *passed = build_access(lowering, operation->op, lower_type(lowering, channel), &access, status);
    return convert_value(lowering, passed, channel, operation->type);
}

static IrValue *gather(Operation *operation, uint32_t offset_bit, IrValue *offset) {
    Access access = begin_sampling(operation);
    if (operation->op == IR_GATHER)
        add_operand(&access, 0, word_constant(operation->lowering, operation->builtin->detail));
    add_operand(&access, offset_bit, offset);
    return read_channels(operation->lowering, operation->op, operation->object_type, operation->type, &access,
                         find_operand(operation, STATUS));
}

// One instruction takes four offsets only if they are constants. Otherwise each lane comes from a gather of its own.
IrValue *expand_gather(Operation *operation) {
    const Operand *corners = find_operand(operation, CORNER);
    if (corners == NULL)
        return gather(operation, SpvImageOperandsOffsetMask, unless_zero(slot_value(operation, OFFSET)));
    IrValue *parts[CORNERS];
    bool are_constant = true;
    for (uint32_t corner = 0; corner < CORNERS; corner++) {
        parts[corner] = corners[corner].value;
        are_constant &= ir_is_constant(parts[corner]);
    }
    if (are_constant) {
        const IrType *array = ir_array_type(operation->module, parts[0]->type, CORNERS);
        return gather(operation, SpvImageOperandsConstOffsetsMask,
                      ir_constant_composite(operation->module, array, parts));
    }
    for (uint32_t corner = 0; corner < CORNERS; corner++)
        parts[corner] =
            lane_of(operation->lowering, gather(operation, SpvImageOperandsOffsetMask, parts[corner]), corner);
    return ir_build_construct(operation->builder, operation->result_type, parts, CORNERS);
}

static IrOp read_op(const Type *image) {
    return is_storage(image) ? IR_IMAGE_READ : IR_FETCH;
}

// SPIR-V takes no level for level 0, but Naga wants one named wherever the image has levels.
static IrValue *fetch_level(Lowering *lowering, const Type *image, IrValue *level) {
    if (!is_in_family(image, FAMILIES_FILTERED))
        return NULL;
    return level != NULL ? level : word_constant(lowering, 0);
}

// An array's layer has no offset.
static IrValue *move_position(Lowering *lowering, IrValue *position, IrValue *offset) {
    if (offset->type != position->type)
        offset = ir_build_construct(&lowering->builder, position->type,
                                    (IrValue *[]){offset, word_constant(lowering, 0)}, 2);
    return combine(lowering, IR_INT_ADD, position, offset);
}

IrValue *expand_fetch(Operation *operation) {
    Lowering *lowering = operation->lowering;
    const Type *image = operation->object_type;
    IrValue *position = slot_value(operation, POSITION), *level = slot_value(operation, MIP);
    IrValue *both = slot_value(operation, POSITION_AND_MIP);
    if (both != NULL) {
        position = first_lanes(lowering, both, coordinate_count(image));
        level = lane_of(lowering, both, coordinate_count(image));
    } else if (position == NULL) { // a subpass input is read at the pixel's own place
        position = ir_constant_zero(operation->module, words_type(lowering, 2));
    }
    // Shader Model 6.7 lets the offset vary, which Vulkan does only for a gather.
    IrValue *offset = unless_zero(slot_value(operation, OFFSET));
    if (offset != NULL && !ir_is_constant(offset) && lowering->options->shader_model >= 67) {
        position = move_position(lowering, position, offset);
        offset = NULL;
    }
    Access access = {.operands = {without_sampler(lowering, operation->object), position}, .count = 2};
    add_operand(&access, SpvImageOperandsLodMask, fetch_level(lowering, image, level));
    add_operand(&access, SpvImageOperandsOffsetMask, offset);
    add_operand(&access, SpvImageOperandsSampleMask, slot_value(operation, SAMPLE_INDEX));
    return read_channels(lowering, read_op(image), image, operation->type, &access, find_operand(operation, STATUS));
}

// Gives the index of a PLACE_TEXEL: the position, and in a multisampled image one more lane for the sample.
IrValue *expand_texel(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *parts[] = {slot_value(operation, POSITION), slot_value(operation, SAMPLE_INDEX)};
    if (!is_in_family(operation->object_type, FAMILIES_MULTISAMPLED))
        return parts[0];
    if (parts[1] == NULL)
        parts[1] = word_constant(lowering, 0);
    return ir_build_construct(operation->builder, words_type(lowering, parts[0]->type->count + 1), parts, 2);
}

static Access begin_texel_access(Lowering *lowering, Place texel) {
    Access access = {.operands = {without_sampler(lowering, texel.value)}, .count = 1};
    add_operand(&access, 0, first_lanes(lowering, texel.index, coordinate_count(texel.image_type)));
    return access;
}

static IrValue *texel_sample(Lowering *lowering, Place texel) {
    if (!is_in_family(texel.image_type, FAMILIES_MULTISAMPLED))
        return NULL;
    return lane_of(lowering, texel.index, coordinate_count(texel.image_type));
}

IrValue *load_texel(Lowering *lowering, Place texel) {
    Access access = begin_texel_access(lowering, texel);
    add_operand(&access, SpvImageOperandsLodMask, fetch_level(lowering, texel.image_type, NULL));
    add_operand(&access, SpvImageOperandsSampleMask, texel_sample(lowering, texel));
    return read_channels(lowering, read_op(texel.image_type), texel.image_type, texel.type, &access, NULL);
}

void store_texel(Lowering *lowering, Place texel, IrValue *value) {
    refuse_doubles(lowering, texel.image_type);
    const Type *channels = with_scalar(texel.type, channel_scalar(lowering, texel.image_type));
    Access access = begin_texel_access(lowering, texel);
    add_operand(&access, 0, convert_value(lowering, value, texel.type, channels));
    add_operand(&access, SpvImageOperandsSampleMask, texel_sample(lowering, texel));
    build_access(lowering, IR_IMAGE_WRITE, NULL, &access, NULL);
}

IrValue *texel_pointer(Lowering *lowering, Place texel) {
    Access access = begin_texel_access(lowering, texel);
    IrValue *sample = texel_sample(lowering, texel);
    add_operand(&access, 0, sample != NULL ? sample : word_constant(lowering, 0));
    const IrType *type = ir_pointer_type(lowering->module, SpvStorageClassImage, texel.value->type->element);
    return build_access(lowering, IR_TEXEL_POINTER, type, &access, NULL);
}

IrValue *expand_is_mapped(Operation *operation) {
    return convert_value(operation->lowering, input(operation, 0), operation->operands[0].type, operation->type);
}

// The query gives the clamped level and the unclamped one; `detail` chooses.
IrValue *expand_level_of_detail(Operation *operation) {
    const IrType *pair = ir_vector_type(operation->module, operation->result_type, 2);
    IrValue *image = with_sampler(operation);
    IrValue *levels = IR_BUILD(operation->builder, IR_IMAGE_LOD, pair, image, slot_value(operation, LAYER_LOCATION));
    return lane_of(operation->lowering, levels, operation->builtin->detail);
}

IrValue *expand_image_size(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrValue *image = without_sampler(lowering, operation->object), *level = slot_value(operation, MIP);
    uint32_t extents = extent_count(operation->object_type);
    const IrType *type = words_type(lowering, extents);
    IrValue *size = is_in_family(operation->object_type, FAMILIES_FILTERED)
                        ? IR_BUILD(operation->builder, IR_IMAGE_LEVEL_SIZE, type, image,
                                   level != NULL ? level : word_constant(lowering, 0))
                        : IR_BUILD(operation->builder, IR_IMAGE_SIZE, type, image);
    Operand *outputs = find_operand(operation, WIDTH), *count = find_operand(operation, UINT_OUT);
    for (uint32_t extent = 0; extent < extents; extent++)
        outputs[extent].value = lane_of(lowering, size, extent);
    if (count != NULL)
        count->value = IR_BUILD(operation->builder, operation->op, words_type(lowering, 1), image);
    return NULL;
}

// Direct3D's standard patterns in sixteenths of a pixel. Sample I of N is entry N + I.
static const int8_t sample_positions[32][2] = {
    {0, 0},   {0, 0},  {4, 4},   {-4, -4}, {-2, -6}, {6, -2}, {-6, 2},  {2, 6},  {1, -3}, {-1, 3},  {5, 1},
    {-3, -5}, {-5, 5}, {-7, -1}, {3, 7},   {7, -7},  {1, 1},  {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5},
    {5, 3},   {3, -5}, {-2, 6},  {0, -7},  {-4, -6}, {-6, 4}, {-8, 0},  {7, -4}, {6, 7},  {-7, -8},
};

// The table goes into the module as one vector for each axis, with four bits for each entry.
IrValue *expand_sample_position(Operation *operation) {
    Lowering *lowering = operation->lowering;
    IrBuilder *builder = operation->builder;
    const IrType *word = words_type(lowering, 1);
    IrValue *samples = IR_BUILD(builder, IR_IMAGE_SAMPLES, word, without_sampler(lowering, operation->object));
    IrValue *entry = combine(lowering, IR_INT_ADD, samples, input(operation, 0));
    // Entry 0, the centre, serves the counts that have no standard pattern.
    IrValue *is_listed =
        compare(lowering, IR_UNSIGNED_LESS, entry, word_constant(lowering, COUNT_OF(sample_positions)));
    entry = IR_BUILD(builder, IR_SELECT, word, is_listed, entry, word_constant(lowering, 0));
    IrValue *lane = combine_with_bits(lowering, IR_UNSIGNED_SHIFT_RIGHT, entry, 3);
    IrValue *shift = combine_with_bits(lowering, IR_INT_MUL, combine_with_bits(lowering, IR_BIT_AND, entry, 7), 4);
    IrValue *axes[2];
    for (uint32_t axis = 0; axis < 2; axis++) {
        uint32_t packed[4] = {0};
        for (uint32_t index = 0; index < COUNT_OF(sample_positions); index++)
            packed[index / 8] |= ((uint32_t)sample_positions[index][axis] & 15) << index % 8 * 4;
        IrValue *bits = IR_BUILD(builder, IR_EXTRACT_DYNAMIC, word, word_vector(lowering, packed), lane);
        axes[axis] = IR_BUILD(builder, IR_SIGNED_BIT_FIELD, word, bits, shift, word_constant(lowering, 4));
    }
    IrValue *sixteenths = ir_build_construct(builder, words_type(lowering, 2), axes, 2);
    IrValue *position = IR_BUILD(builder, IR_SIGNED_TO_FLOAT, operation->result_type, sixteenths);
    return combine_with_real(lowering, IR_FLOAT_MUL, position, 1.0 / 16);
}
