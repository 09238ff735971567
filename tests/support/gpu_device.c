// Opens lavapipe, and submits commands to it.
#include "tests/support/gpu_device.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_DEVICES = 16, MOST_EXTENSIONS = 512 };

void gpu_check(VkResult result, const char *call) {
    if (result == VK_SUCCESS)
        return;
    fprintf(stderr, "Vulkan error %d from %s\n", result, call);
    abort();
}

static VkPhysicalDevice find_lavapipe(VkInstance instance) {
    VkPhysicalDevice devices[MOST_DEVICES];
    uint32_t count = MOST_DEVICES;
    VK_CHECK(vkEnumeratePhysicalDevices(instance, &count, devices));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU)
            return devices[i];
    }
    fprintf(stderr, "The tests need Mesa's lavapipe (Debian: mesa-vulkan-drivers).\n");
    abort();
}

static VkDevice create_device(VkPhysicalDevice physical) {
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomics = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT};
    VkPhysicalDeviceVulkan13Features features_13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                    .pNext = &atomics};
    VkPhysicalDeviceVulkan12Features features_12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                                    .pNext = &features_13};
    VkPhysicalDeviceVulkan11Features features_11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                                    .pNext = &features_12};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features_11};
    vkGetPhysicalDeviceFeatures2(physical, &features);

    static VkExtensionProperties extensions[MOST_EXTENSIONS];
    const char *names[MOST_EXTENSIONS];
    uint32_t extension_count = MOST_EXTENSIONS;
    VK_CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &extension_count, extensions));
    for (uint32_t i = 0; i < extension_count; i++)
        names[i] = extensions[i].extensionName;

    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .pNext = &features,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = extension_count,
        .ppEnabledExtensionNames = names,
    };
    VkDevice device;
    VK_CHECK(vkCreateDevice(physical, &info, NULL, &device));
    return device;
}

static void start_recording(const GpuDevice *device) {
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    VK_CHECK(vkResetCommandPool(device->handle, device->pool, 0));
    VK_CHECK(vkBeginCommandBuffer(device->commands, &info));
}

static VkInstance create_instance(void) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance;
    VK_CHECK(vkCreateInstance(&info, NULL, &instance));
    return instance;
}

GpuDevice gpu_open_device(void) {
    // Kept until the process ends: starting the driver takes longer than a test's shaders do.
    static VkDevice handle;
    if (handle == VK_NULL_HANDLE)
        handle = create_device(find_lavapipe(create_instance()));
    GpuDevice device = {.handle = handle};
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VK_CHECK(vkCreateCommandPool(device.handle, &pool, NULL, &device.pool));
    VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = device.pool, .commandBufferCount = 1};
    VK_CHECK(vkAllocateCommandBuffers(device.handle, &commands, &device.commands));
    start_recording(&device);
    return device;
}

void gpu_barrier(const GpuDevice *device) {
    VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT,
    };
    vkCmdPipelineBarrier(device->commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0,
                         NULL);
}

void gpu_submit(const GpuDevice *device) {
    gpu_barrier(device);
    VK_CHECK(vkEndCommandBuffer(device->commands));
    VkQueue queue;
    vkGetDeviceQueue(device->handle, 0, 0, &queue);
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &device->commands};
    VK_CHECK(vkQueueSubmit(queue, 1, &info, VK_NULL_HANDLE));
    VK_CHECK(vkQueueWaitIdle(queue));
    start_recording(device);
}

void gpu_close_device(const GpuDevice *device) {
    vkDestroyCommandPool(device->handle, device->pool, NULL);
}
