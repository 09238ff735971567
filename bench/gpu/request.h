// What pipeline_statistics is asked to compile, and the parts of that program.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <vulkan/vulkan.h>

typedef struct Stage {
    VkShaderStageFlagBits kind;
    const char *entry_point, *path;
} Stage;

typedef struct Descriptor {
    uint32_t set;
    VkDescriptorSetLayoutBinding binding;
} Descriptor;

enum { MOST_STAGES = 2, MOST_LOCATIONS = 64 };

typedef struct Request {
    Stage stages[MOST_STAGES]; // the first is measured
    uint32_t stage_count;
    Descriptor *descriptors;
    uint32_t descriptor_count;
    const char **extensions; // SPIR-V's
    uint32_t extension_count;
    // By location or index, with VK_FORMAT_UNDEFINED in the gaps.
    VkFormat attributes[MOST_LOCATIONS], targets[MOST_LOCATIONS], subpass_inputs[MOST_LOCATIONS];
} Request;

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void require_success(VkResult result, const char *what);
// Zeroed, and kept until the process ends.
void *allocate(size_t count, size_t size);

// Of the devices that report statistics, the first discrete one, or else the first.
VkPhysicalDevice choose_device(void);
VkDevice open_device(VkPhysicalDevice physical, const Request *request);
VkPipeline compile_pipeline(VkDevice device, const VkPhysicalDeviceLimits *limits, const Request *request);
