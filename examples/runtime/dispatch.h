// The least Vulkan that runs a compute shader, on the first queue of the first device. Exiting cleans up.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

enum { COUNT = 8 };

static void check(VkResult result) {
    if (result != VK_SUCCESS) {
        fprintf(stderr, "Vulkan error %d\n", result);
        exit(EXIT_FAILURE);
    }
}

static VkDevice open_device(VkPhysicalDevice *physical) {
    VkInstance instance;
    check(vkCreateInstance(&(VkInstanceCreateInfo){.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO}, NULL, &instance));
    VkResult found = vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, physical);
    check(found == VK_INCOMPLETE ? VK_SUCCESS : found);
    VkDeviceQueueCreateInfo queues = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queues};
    VkDevice device;
    check(vkCreateDevice(*physical, &info, NULL, &device));
    return device;
}

static VkBuffer create_results(VkPhysicalDevice physical, VkDevice device, void **mapped) {
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = COUNT * sizeof(float),
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    VkBuffer results;
    check(vkCreateBuffer(device, &info, NULL, &results));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, results, &needs);
    VkPhysicalDeviceMemoryProperties offered;
    vkGetPhysicalDeviceMemoryProperties(physical, &offered);
    VkMemoryAllocateInfo request = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
    while (!(needs.memoryTypeBits >> request.memoryTypeIndex & 1) ||
           !(offered.memoryTypes[request.memoryTypeIndex].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        request.memoryTypeIndex++;
    VkDeviceMemory memory;
    check(vkAllocateMemory(device, &request, NULL, &memory));
    check(vkBindBufferMemory(device, results, memory, 0));
    check(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, mapped));
    return results;
}

static VkPipelineLayout bind_results(VkDevice device, VkCommandBuffer commands, VkBuffer results) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorSetLayoutCreateInfo bindings = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL}};
    VkDescriptorSetLayout set_layout;
    check(vkCreateDescriptorSetLayout(device, &bindings, NULL, &set_layout));
    VkPipelineLayoutCreateInfo sets = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set_layout};
    VkPipelineLayout layout;
    check(vkCreatePipelineLayout(device, &sets, NULL, &layout));

    VkDescriptorPoolCreateInfo room = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    VkDescriptorSetAllocateInfo request = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1, .pSetLayouts = &set_layout};
    check(vkCreateDescriptorPool(device, &room, NULL, &request.descriptorPool));
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .descriptorCount = 1,
                                  .descriptorType = type,
                                  .pBufferInfo = &(VkDescriptorBufferInfo){results, 0, VK_WHOLE_SIZE}};
    check(vkAllocateDescriptorSets(device, &request, &write.dstSet));
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &write.dstSet, 0, NULL);
    return layout;
}

static void dispatch(VkDevice device, VkShaderModule module, VkBuffer results) {
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandBufferAllocateInfo request = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandBufferCount = 1};
    check(vkCreateCommandPool(device, &pool, NULL, &request.commandPool));
    VkCommandBuffer commands;
    check(vkAllocateCommandBuffers(device, &request, &commands));
    check(vkBeginCommandBuffer(commands,
                               &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));

    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .module = module,
                                                  .pName = "main"},
                                        .layout = bind_results(device, commands, results)};
    VkPipeline pipeline;
    check(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(commands, COUNT, 1, 1);
    VkMemoryBarrier to_host = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host, 0,
                         NULL, 0, NULL);
    check(vkEndCommandBuffer(commands));

    VkQueue queue;
    vkGetDeviceQueue(device, 0, 0, &queue);
    VkSubmitInfo work = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    check(vkQueueSubmit(queue, 1, &work, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(queue));
}

// Runs COUNT groups of `main`, and prints the floats that they leave in the buffer at binding 0.
static void run_and_print(const uint32_t *code, size_t size) {
    VkPhysicalDevice physical;
    VkDevice device = open_device(&physical);
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    VkShaderModule module;
    check(vkCreateShaderModule(device, &info, NULL, &module));
    void *results;
    dispatch(device, module, create_results(physical, device, &results));
    for (int x = 0; x < COUNT; x++)
        printf("%g%c", ((const float *)results)[x], x + 1 < COUNT ? ' ' : '\n');
}
