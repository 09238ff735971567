// The memory types of resources: the blocks of buffers, and the formats of images.
#include "sema/builtins/builtins.h"
#include "sema/builtins/objects.h"
#include "sema/lower/interface/resources/layout.h"
#include "sema/lower/interface/resources/resources.h"

// ---- Kinds of object

char register_class_of(const Type *object) {
    if (object->kind != TYPE_OBJECT)
        return 0;
    if (object->object == OBJECT_SAMPLER || object->object == OBJECT_COMPARISON_SAMPLER)
        return 's';
    if (object->object == OBJECT_CONSTANT_BUFFER)
        return 'b';
    if (!is_in_family(object, FAMILIES_IMAGE | FAMILY_FEEDBACK | FAMILIES_BUFFER | FAMILY_SCENE))
        return 0;
    return is_writable_object(object) || object->object == OBJECT_CONSUME_BUFFER ? 'u' : 't';
}

bool always_has_counter(const Type *object) {
    return is_object(object, OBJECT_APPEND_BUFFER) || is_object(object, OBJECT_CONSUME_BUFFER);
}

bool has_counter(const Type *object) {
    return always_has_counter(object) || is_object(object, OBJECT_RW_STRUCTURED_BUFFER) ||
           is_object(object, OBJECT_ORDERED_STRUCTURED_BUFFER);
}

// ---- Buffers

// As in "type.StructuredBuffer.v4float".
static const char *element_name(Lowering *lowering, const Type *type) {
    if (type->kind == TYPE_STRUCT || type->kind == TYPE_ENUM)
        return record_name(lowering, type->record);
    if (!is_numeric(type))
        return "";
    const char *scalar = scalar_infos[type->scalar].name;
    if (type->kind == TYPE_MATRIX)
        return arena_format(lowering->arena, "mat%uv%u%s", type->rows, type->columns, scalar);
    return type->kind == TYPE_VECTOR ? arena_format(lowering->arena, "v%u%s", type->columns, scalar) : scalar;
}

static const IrType *buffer_block(Lowering *lowering, const Type *buffer, Modifiers order) {
    const Type *element = buffer->element;
    bool has_bytes = is_in_family(buffer, FAMILIES_BYTES);
    BlockDescription block = {
        .memory = MEMORY_STORAGE_BUFFER, .order = order, .is_read_only = register_class_of(buffer) == 't'};
    block.name = arena_format(lowering->arena, "type.%s%s%s", object_spelling(buffer->object), has_bytes ? "" : ".",
                              has_bytes ? "" : element_name(lowering, element));
    if (buffer->object != OBJECT_CONSTANT_BUFFER && buffer->object != OBJECT_TEXTURE_BUFFER)
        return lay_out_element_block(lowering, block, has_bytes ? scalar_type(SCALAR_UINT) : element);
    block.memory = buffer->object == OBJECT_CONSTANT_BUFFER ? MEMORY_CONSTANT_BUFFER : MEMORY_TEXTURE_BUFFER;
    return lay_out_block(lowering, block, &element->record->members);
}

const IrType *buffer_pointer_type(Lowering *lowering, const Type *buffer) {
    Map *known = &lowering->interface->buffer_blocks;
    const IrType *pointer = map_find(known, pointer_key(buffer));
    if (pointer != NULL)
        return pointer;
    SpvStorageClass storage =
        buffer->object == OBJECT_CONSTANT_BUFFER ? SpvStorageClassUniform : SpvStorageClassStorageBuffer;
    pointer = ir_pointer_type(lowering->module, storage, buffer_block(lowering, buffer, 0));
    *map_slot(known, lowering->arena, pointer_key(buffer)) = (void *)pointer;
    return pointer;
}

const IrType *counter_pointer_type(Lowering *lowering) {
    lowering->interface->uses_counters = true;
    const char *name = lowering->options->dialect.glslang_names ? "@count" : "counter";
    IrMember member = {.type = ir_int_type(lowering->module, 32), .name = name, .has_offset = true};
    IrType block = {
        .kind = IR_TYPE_STRUCT, .count = 1, .members = &member, .is_block = true, .name = "type.ACSBuffer.counter"};
    return ir_pointer_type(lowering->module, SpvStorageClassStorageBuffer, ir_intern_type(lowering->module, &block));
}

// ---- Images

typedef struct ImageFormat {
    const char *name;
    SpvImageFormat format;
    ScalarKind scalar;   // what its texels are read as
    uint8_t lanes, bits; // of the texel type that implies this format, if one does
} ImageFormat;

static const ImageFormat image_formats[] = {
    {"rgba32f", SpvImageFormatRgba32f, SCALAR_FLOAT, 4, 32},
    {"rg32f", SpvImageFormatRg32f, SCALAR_FLOAT, 2, 32},
    {"r32f", SpvImageFormatR32f, SCALAR_FLOAT, 1, 32},
    {"rgba16f", SpvImageFormatRgba16f, SCALAR_FLOAT, 4, 16},
    {"rg16f", SpvImageFormatRg16f, SCALAR_FLOAT, 2, 16},
    {"r16f", SpvImageFormatR16f, SCALAR_FLOAT, 1, 16},
    {"r11g11b10f", SpvImageFormatR11fG11fB10f, SCALAR_FLOAT, 0, 0},
    {"rgb10a2", SpvImageFormatRgb10A2, SCALAR_FLOAT, 0, 0},
    {"rgba16", SpvImageFormatRgba16, SCALAR_FLOAT, 0, 0},
    {"rg16", SpvImageFormatRg16, SCALAR_FLOAT, 0, 0},
    {"r16", SpvImageFormatR16, SCALAR_FLOAT, 0, 0},
    {"rgba8", SpvImageFormatRgba8, SCALAR_FLOAT, 0, 0},
    {"rg8", SpvImageFormatRg8, SCALAR_FLOAT, 0, 0},
    {"r8", SpvImageFormatR8, SCALAR_FLOAT, 0, 0},
    {"rgba16snorm", SpvImageFormatRgba16Snorm, SCALAR_FLOAT, 0, 0},
    {"rg16snorm", SpvImageFormatRg16Snorm, SCALAR_FLOAT, 0, 0},
    {"r16snorm", SpvImageFormatR16Snorm, SCALAR_FLOAT, 0, 0},
    {"rgba8snorm", SpvImageFormatRgba8Snorm, SCALAR_FLOAT, 0, 0},
    {"rg8snorm", SpvImageFormatRg8Snorm, SCALAR_FLOAT, 0, 0},
    {"r8snorm", SpvImageFormatR8Snorm, SCALAR_FLOAT, 0, 0},
    {"r64i", SpvImageFormatR64i, SCALAR_INT64, 1, 64},
    {"rgba32i", SpvImageFormatRgba32i, SCALAR_INT, 4, 32},
    {"rg32i", SpvImageFormatRg32i, SCALAR_INT, 2, 32},
    {"r32i", SpvImageFormatR32i, SCALAR_INT, 1, 32},
    {"rgba16i", SpvImageFormatRgba16i, SCALAR_INT, 4, 16},
    {"rg16i", SpvImageFormatRg16i, SCALAR_INT, 2, 16},
    {"r16i", SpvImageFormatR16i, SCALAR_INT, 1, 16},
    {"rgba8i", SpvImageFormatRgba8i, SCALAR_INT, 0, 0},
    {"rg8i", SpvImageFormatRg8i, SCALAR_INT, 0, 0},
    {"r8i", SpvImageFormatR8i, SCALAR_INT, 0, 0},
    {"r64ui", SpvImageFormatR64ui, SCALAR_UINT64, 1, 64},
    {"rgba32ui", SpvImageFormatRgba32ui, SCALAR_UINT, 4, 32},
    {"rg32ui", SpvImageFormatRg32ui, SCALAR_UINT, 2, 32},
    {"r32ui", SpvImageFormatR32ui, SCALAR_UINT, 1, 32},
    {"rgba16ui", SpvImageFormatRgba16ui, SCALAR_UINT, 4, 16},
    {"rg16ui", SpvImageFormatRg16ui, SCALAR_UINT, 2, 16},
    {"r16ui", SpvImageFormatR16ui, SCALAR_UINT, 1, 16},
    {"rgb10a2ui", SpvImageFormatRgb10a2ui, SCALAR_UINT, 0, 0},
    {"rgba8ui", SpvImageFormatRgba8ui, SCALAR_UINT, 0, 0},
    {"rg8ui", SpvImageFormatRg8ui, SCALAR_UINT, 0, 0},
    {"r8ui", SpvImageFormatR8ui, SCALAR_UINT, 0, 0},
};

static bool reads_as(const ImageFormat *format, ScalarKind scalar) {
    const ScalarInfo *wanted = &scalar_infos[format->scalar], *given = &scalar_infos[scalar];
    return wanted->is_float == given->is_float && (wanted->is_float || wanted->is_signed == given->is_signed) &&
           (wanted->width == 64) == (given->width == 64);
}

static SpvImageFormat implied_format(const Dialect *dialect, const Type *texel) {
    if (!is_numeric(texel) || texel->scalar == SCALAR_BOOL)
        return SpvImageFormatUnknown;
    const ScalarInfo *scalar = &scalar_infos[texel->scalar];
    uint32_t bits = scalar->is_relaxed || texel->scalar == SCALAR_HALF ? 16 : scalar->width;
    uint32_t lanes = texel->leaf_count;
    if (dialect->full_precision_images) {
        bits = bits < 32 ? 32 : bits;
        lanes = lanes == 3 ? 4 : lanes;
    }
    for (const ImageFormat *row = image_formats; row != image_formats + COUNT_OF(image_formats); row++) {
        if (row->lanes == lanes && row->bits == bits && reads_as(row, texel->scalar))
            return row->format;
    }
    return SpvImageFormatUnknown;
}

static SpvImageFormat named_format(Lowering *lowering, const Type *texel, const Variable *declaration,
                                   const char *name) {
    if (strcmp(name, "unknown") == 0)
        return SpvImageFormatUnknown;
    for (const ImageFormat *row = image_formats; row != image_formats + COUNT_OF(image_formats); row++) {
        if (strcmp(row->name, name) != 0)
            continue;
        if (is_numeric(texel) && !reads_as(row, texel->scalar))
            report_error(lowering->context, declaration->location, "the image format '%s' cannot be read as '%s'", name,
                         type_name(lowering->arena, texel));
        return row->format;
    }
    report_error(lowering->context, declaration->location, "unknown image format '%s'", name);
    return SpvImageFormatUnknown;
}

// From [[vk::image_format("r8")]] or glslang's [[spv::format_r8]]; NULL if there is neither.
static const char *declared_format(Lowering *lowering, const Variable *declaration) {
    static const char prefix[] = "spv::format_";
    FOR_EACH(attribute, declaration->attributes) {
        if (name_is(attribute->name, "vk::image_format"))
            return attribute_string(lowering->context, attribute, 0);
        if (strncmp(attribute->name->text, prefix, sizeof prefix - 1) == 0)
            return attribute->name->text + sizeof prefix - 1;
    }
    return NULL;
}

SpvImageFormat image_format_of(Lowering *lowering, const Type *image, const Variable *declaration) {
    if (image->element == NULL || register_class_of(image) != 'u')
        return SpvImageFormatUnknown;
    const char *name = declaration != NULL ? declared_format(lowering, declaration) : NULL;
    if (name != NULL)
        return named_format(lowering, image->element, declaration, name);
    if (lowering->options->unknown_image_format)
        return SpvImageFormatUnknown;
    return implied_format(&lowering->options->dialect, image->element);
}

const IrType *descriptor_pointer_type(Lowering *lowering, const Type *object, const Variable *declaration) {
    IrModule *module = lowering->module;
    const IrType *type = lower_type(lowering, object);
    // An element's order belongs to the declaration, so this block may differ from that of the buffer's type.
    Modifiers order = declaration != NULL ? declaration->modifiers & (MODIFIER_ROW_MAJOR | MODIFIER_COLUMN_MAJOR) : 0;
    if (type->kind == IR_TYPE_POINTER)
        return order == 0 ? type : ir_pointer_type(module, type->storage, buffer_block(lowering, object, order));
    if (type->kind == IR_TYPE_IMAGE) {
        IrType description = *type;
        description.image.format = image_format_of(lowering, object, declaration);
        type = ir_intern_type(module, &description);
        if (declaration != NULL && find_attribute(&declaration->attributes, "vk::combinedimagesampler") != NULL)
            type = ir_intern_type(module, &(IrType){.kind = IR_TYPE_SAMPLED_IMAGE, .element = type});
    }
    return ir_pointer_type(module, SpvStorageClassUniformConstant, type);
}
