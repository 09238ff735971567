// The Vulkan device and resources behind gpu.h.
#pragma once

#include <vulkan/vulkan.h>

#include "tests/support/gpu.h"

#define VK_CHECK(call) gpu_check(call, #call)
void gpu_check(VkResult result, const char *call);

static inline uint32_t at_least_one(uint32_t number) {
    return number == 0 ? 1 : number;
}

// The process's device, with every feature enabled, and a run's own command buffer, which is recording.
typedef struct GpuDevice {
    VkDevice handle;
    VkCommandPool pool;
    VkCommandBuffer commands;
} GpuDevice;

GpuDevice gpu_open_device(void);
// Makes all earlier writes visible to all later commands and to the host.
void gpu_barrier(const GpuDevice *device);
// Runs the recorded commands to their end, and starts recording again.
void gpu_submit(const GpuDevice *device);
void gpu_close_device(const GpuDevice *device);

// What one descriptor refers to. An image's texels travel through its buffer.
typedef struct GpuResource {
    GpuBinding binding;
    size_t size;
    void *mapped;
    VkBuffer buffer;
    VkDeviceMemory buffer_memory, image_memory;
    VkBufferView buffer_view;
    VkImage image;
    VkImageView image_view;
    VkSampler sampler;
} GpuResource;

// Records the upload of `data`, which is this descriptor's share of the binding's.
GpuResource gpu_create_resource(const GpuDevice *device, const GpuBinding *binding, Values data);
// Records what brings an image's texels back to `mapped`.
void gpu_download(const GpuDevice *device, const GpuResource *resource);
void gpu_destroy_resource(const GpuDevice *device, const GpuResource *resource);
