// What is known about each built-in object type.
#pragma once

#include "sema/types.h"

// Objects of one family have the same methods. These are bits, so that a method can name several.
typedef enum Family {
    FAMILY_TEXTURE_1D = 1 << 0,
    FAMILY_TEXTURE_2D = 1 << 1,
    FAMILY_TEXTURE_3D = 1 << 2,
    FAMILY_CUBE = 1 << 3,
    FAMILY_MULTISAMPLED = 1 << 4,
    FAMILY_TEXEL_BUFFER = 1 << 5,
    FAMILY_STORAGE_IMAGE = 1 << 6, // RWBuffer too
    FAMILY_STORAGE_MULTISAMPLED = 1 << 7,
    FAMILY_SUBPASS = 1 << 8,
    FAMILY_SUBPASS_MULTISAMPLED = 1 << 9,
    FAMILY_FEEDBACK = 1 << 10,
    FAMILY_STRUCTURED = 1 << 11,
    FAMILY_WRITABLE_STRUCTURED = 1 << 12,
    FAMILY_APPEND = 1 << 13,
    FAMILY_CONSUME = 1 << 14,
    FAMILY_BYTES = 1 << 15,
    FAMILY_WRITABLE_BYTES = 1 << 16,
    FAMILY_BLOCK = 1 << 17, // ConstantBuffer and TextureBuffer
    FAMILY_SAMPLER = 1 << 18,
    FAMILY_STREAM = 1 << 19,
    FAMILY_PATCH = 1 << 20,
    FAMILY_SCENE = 1 << 21,
    FAMILY_QUERY = 1 << 22,
    FAMILY_POINTER = 1 << 23,

    FAMILIES_FLAT = FAMILY_TEXTURE_1D | FAMILY_TEXTURE_2D | FAMILY_TEXTURE_3D,
    FAMILIES_FILTERED = FAMILIES_FLAT | FAMILY_CUBE,
    FAMILIES_COMPARED = FAMILY_TEXTURE_1D | FAMILY_TEXTURE_2D | FAMILY_CUBE,
    FAMILIES_GATHERED = FAMILY_TEXTURE_2D | FAMILY_CUBE,
    FAMILIES_MULTISAMPLED = FAMILY_MULTISAMPLED | FAMILY_STORAGE_MULTISAMPLED,
    FAMILIES_STORAGE_IMAGE = FAMILY_STORAGE_IMAGE | FAMILY_STORAGE_MULTISAMPLED,
    FAMILIES_SUBPASS = FAMILY_SUBPASS | FAMILY_SUBPASS_MULTISAMPLED,
    FAMILIES_INDEXED_IMAGE = FAMILIES_FLAT | FAMILY_MULTISAMPLED | FAMILY_TEXEL_BUFFER | FAMILIES_STORAGE_IMAGE,
    FAMILIES_IMAGE = FAMILIES_INDEXED_IMAGE | FAMILY_CUBE | FAMILIES_SUBPASS,
    FAMILIES_INDEXED_BUFFER = FAMILY_STRUCTURED | FAMILY_WRITABLE_STRUCTURED,
    FAMILIES_STRUCTURED = FAMILIES_INDEXED_BUFFER | FAMILY_APPEND | FAMILY_CONSUME,
    FAMILIES_BYTES = FAMILY_BYTES | FAMILY_WRITABLE_BYTES,
    FAMILIES_BUFFER = FAMILIES_STRUCTURED | FAMILIES_BYTES | FAMILY_BLOCK,
    FAMILIES_WRITABLE =
        FAMILIES_STORAGE_IMAGE | FAMILY_WRITABLE_STRUCTURED | FAMILY_APPEND | FAMILY_CONSUME | FAMILY_WRITABLE_BYTES,
} Family;

typedef struct ObjectInfo {
    Family family; // zero for an object without methods
    uint8_t axes;  // of an image: how many coordinates address one layer
    bool is_arrayed;
    bool is_texel_buffer;
    bool is_ordered;  // a rasterizer-ordered view
    bool has_sampler; // vk::SampledTexture*
} ObjectInfo;

extern const ObjectInfo object_infos[OBJECT_KIND_COUNT];

static inline bool is_in_family(const Type *type, Family families) {
    return type->kind == TYPE_OBJECT && (object_infos[type->object].family & families) != 0;
}

static inline bool is_dropped_sampler(const Options *options, const Type *type) {
    return options->dialect.combines_samplers && is_in_family(type, FAMILY_SAMPLER);
}

static inline bool takes_combined_sampler(const Options *options, const Type *type) {
    return options->dialect.combines_samplers && is_in_family(type, FAMILIES_FILTERED | FAMILY_MULTISAMPLED);
}

static inline ScalarKind texel_scalar(const Type *image) {
    return leaf_type(image->element, 0)->scalar;
}

static inline uint32_t coordinate_count(const Type *image) {
    return object_infos[image->object].axes + object_infos[image->object].is_arrayed;
}

// How many numbers describe an image's size. The faces of a cube have two.
static inline uint32_t extent_count(const Type *image) {
    return coordinate_count(image) - is_in_family(image, FAMILY_CUBE);
}

// The `length` of a heap and of its entries.
enum { HEAP_OF_RESOURCES, HEAP_OF_SAMPLERS };

// vk::SpirvType's `arguments` are its opcode, size and alignment, then the operands. vk::SpirvOpaqueType has no size
// and no alignment.
static inline uint32_t first_spirv_operand(const Type *type) {
    return type->object == OBJECT_SPIRV_TYPE ? 3 : 1;
}
