// Buffers, images and samplers with given contents.
#include "tests/support/gpu_device.h"

#include <string.h>

static const struct {
    VkImageType image;
    VkImageViewType view;
    VkImageCreateFlags flags;
} shapes[] = {
    [SHAPE_2D] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D, 0},
    [SHAPE_2D_ARRAY] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY, 0},
    [SHAPE_1D] = {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D, 0},
    [SHAPE_1D_ARRAY] = {VK_IMAGE_TYPE_1D, VK_IMAGE_VIEW_TYPE_1D_ARRAY, 0},
    [SHAPE_3D] = {VK_IMAGE_TYPE_3D, VK_IMAGE_VIEW_TYPE_3D, 0},
    [SHAPE_CUBE] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT},
    [SHAPE_CUBE_ARRAY] = {VK_IMAGE_TYPE_2D, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY, VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT},
};

// By kind of value, then by half the channel count.
static const VkFormat formats[][3] = {
    [VALUES_UINT] = {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32A32_UINT},
    [VALUES_INT] = {VK_FORMAT_R32_SINT, VK_FORMAT_R32G32_SINT, VK_FORMAT_R32G32B32A32_SINT},
    [VALUES_FLOAT] = {VK_FORMAT_R32_SFLOAT, VK_FORMAT_R32G32_SFLOAT, VK_FORMAT_R32G32B32A32_SFLOAT},
    [VALUES_UINT64] = {VK_FORMAT_UNDEFINED},
};

// Lavapipe has one type of memory, which the host can map.
static VkDeviceMemory allocate_memory(const GpuDevice *device, VkMemoryRequirements requirements) {
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = requirements.size};
    VkDeviceMemory memory;
    VK_CHECK(vkAllocateMemory(device->handle, &info, NULL, &memory));
    return memory;
}

static void create_buffer(const GpuDevice *device, GpuResource *resource, Values data) {
    // A uniform block is read in rows of 16 bytes.
    size_t size = resource->binding.kind == BIND_UNIFORM_BUFFER ? (data.size + 15) / 16 * 16 : data.size;
    VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = size,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT,
    };
    VK_CHECK(vkCreateBuffer(device->handle, &info, NULL, &resource->buffer));
    VkMemoryRequirements requirements;
    vkGetBufferMemoryRequirements(device->handle, resource->buffer, &requirements);
    resource->buffer_memory = allocate_memory(device, requirements);
    VK_CHECK(vkBindBufferMemory(device->handle, resource->buffer, resource->buffer_memory, 0));
    VK_CHECK(vkMapMemory(device->handle, resource->buffer_memory, 0, VK_WHOLE_SIZE, 0, &resource->mapped));
    memset(resource->mapped, 0, size);
    if (data.bytes != NULL)
        memcpy(resource->mapped, data.bytes, data.size);
}

static void create_buffer_view(const GpuDevice *device, GpuResource *resource, VkFormat format) {
    VkBufferViewCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
        .buffer = resource->buffer,
        .format = format,
        .range = VK_WHOLE_SIZE,
    };
    VK_CHECK(vkCreateBufferView(device->handle, &info, NULL, &resource->buffer_view));
}

static VkExtent3D extent_of(const GpuBinding *binding, uint32_t mip) {
    uint32_t depth = binding->shape == SHAPE_3D ? binding->depth : 1;
    return (VkExtent3D){at_least_one(binding->width >> mip), at_least_one(binding->height >> mip),
                        at_least_one(depth >> mip)};
}

static VkImageSubresourceRange range_of(const GpuBinding *binding) {
    return (VkImageSubresourceRange){
        .aspectMask = binding->is_depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT,
        .levelCount = at_least_one(binding->mips),
        .layerCount = binding->shape == SHAPE_3D ? 1 : at_least_one(binding->depth),
    };
}

static void copy_texels(const GpuDevice *device, const GpuResource *resource, bool to_image) {
    const GpuBinding *binding = &resource->binding;
    VkImageSubresourceRange range = range_of(binding);
    VkDeviceSize offset = 0;
    for (uint32_t mip = 0; mip < range.levelCount; mip++) {
        VkExtent3D extent = extent_of(binding, mip);
        VkBufferImageCopy copy = {
            .bufferOffset = offset,
            .imageSubresource = {.aspectMask = range.aspectMask, .mipLevel = mip, .layerCount = range.layerCount},
            .imageExtent = extent,
        };
        offset += sizeof(uint32_t) * at_least_one(binding->channels) * extent.width * extent.height * extent.depth *
                  range.layerCount;
        gpu_check(offset <= resource->size ? VK_SUCCESS : VK_INCOMPLETE, "a texture with fewer values than texels");
        if (to_image)
            vkCmdCopyBufferToImage(device->commands, resource->buffer, resource->image, VK_IMAGE_LAYOUT_GENERAL, 1,
                                   &copy);
        else
            vkCmdCopyImageToBuffer(device->commands, resource->image, VK_IMAGE_LAYOUT_GENERAL, resource->buffer, 1,
                                   &copy);
    }
}

static void upload_image(const GpuDevice *device, const GpuResource *resource) {
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .newLayout = VK_IMAGE_LAYOUT_GENERAL,
        .image = resource->image,
        .subresourceRange = range_of(&resource->binding),
    };
    vkCmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0,
                         NULL, 0, NULL, 1, &barrier);
    copy_texels(device, resource, true);
}

static void create_image(const GpuDevice *device, GpuResource *resource, VkFormat format) {
    const GpuBinding *binding = &resource->binding;
    VkImageSubresourceRange range = range_of(binding);
    VkImageUsageFlags writable = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = shapes[binding->shape].flags,
        .imageType = shapes[binding->shape].image,
        .format = format,
        .extent = extent_of(binding, 0),
        .mipLevels = range.levelCount,
        .arrayLayers = range.layerCount,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (binding->kind == BIND_RW_TEXTURE ? writable : VK_IMAGE_USAGE_SAMPLED_BIT),
    };
    VK_CHECK(vkCreateImage(device->handle, &info, NULL, &resource->image));
    VkMemoryRequirements requirements;
    vkGetImageMemoryRequirements(device->handle, resource->image, &requirements);
    resource->image_memory = allocate_memory(device, requirements);
    VK_CHECK(vkBindImageMemory(device->handle, resource->image, resource->image_memory, 0));
    VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = resource->image,
        .viewType = shapes[binding->shape].view,
        .format = format,
        .subresourceRange = range,
    };
    VK_CHECK(vkCreateImageView(device->handle, &view, NULL, &resource->image_view));
    upload_image(device, resource);
}

static void create_sampler(const GpuDevice *device, GpuResource *resource) {
    const GpuBinding *binding = &resource->binding;
    VkFilter filter = binding->linear ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filter,
        .minFilter = filter,
        .mipmapMode = binding->linear ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .addressModeW = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
        .compareEnable = binding->kind == BIND_COMPARISON_SAMPLER || binding->is_depth,
        .compareOp = VK_COMPARE_OP_LESS,
        .maxLod = VK_LOD_CLAMP_NONE,
    };
    VK_CHECK(vkCreateSampler(device->handle, &info, NULL, &resource->sampler));
}

GpuResource gpu_create_resource(const GpuDevice *device, const GpuBinding *binding, Values data) {
    GpuResource resource = {.binding = *binding, .size = data.size};
    VkFormat format = binding->is_depth ? VK_FORMAT_D32_SFLOAT : formats[data.kind][binding->channels / 2];
    if (data.size > 0)
        create_buffer(device, &resource, data);
    switch (binding->kind) {
    case BIND_STORAGE_BUFFER:
    case BIND_UNIFORM_BUFFER: break;
    case BIND_TEXEL_BUFFER:
    case BIND_RW_TEXEL_BUFFER: create_buffer_view(device, &resource, format); break;
    case BIND_TEXTURE:
    case BIND_RW_TEXTURE: create_image(device, &resource, format); break;
    case BIND_SAMPLER:
    case BIND_COMPARISON_SAMPLER: create_sampler(device, &resource); break;
    case BIND_COMBINED_SAMPLER:
        create_image(device, &resource, format);
        create_sampler(device, &resource);
        break;
    }
    return resource;
}

void gpu_download(const GpuDevice *device, const GpuResource *resource) {
    if (resource->binding.kind == BIND_RW_TEXTURE)
        copy_texels(device, resource, false);
}

void gpu_destroy_resource(const GpuDevice *device, const GpuResource *resource) {
    vkDestroySampler(device->handle, resource->sampler, NULL);
    vkDestroyImageView(device->handle, resource->image_view, NULL);
    vkDestroyImage(device->handle, resource->image, NULL);
    vkFreeMemory(device->handle, resource->image_memory, NULL);
    vkDestroyBufferView(device->handle, resource->buffer_view, NULL);
    vkDestroyBuffer(device->handle, resource->buffer, NULL);
    vkFreeMemory(device->handle, resource->buffer_memory, NULL);
}
