// Builds the pipeline and descriptors for a piece of work, runs it, and collects what it left.
#define _POSIX_C_SOURCE 200809L

#include "tests/support/gpu.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "tests/support/gpu_device.h"

enum { MOST_RESOURCES = 128, MOST_CONSTANTS = 32, MOST_LOCATIONS = 16, PUSH_CONSTANT_SIZE = 128, PATCH_SIZE = 3 };

static const VkDescriptorType descriptor_types[] = {
    [BIND_STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [BIND_UNIFORM_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [BIND_TEXEL_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
    [BIND_RW_TEXEL_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
    [BIND_TEXTURE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    [BIND_RW_TEXTURE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    [BIND_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
    [BIND_COMPARISON_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
    [BIND_COMBINED_SAMPLER] = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
};

static const VkShaderStageFlagBits stage_bits[GPU_STAGES] = {
    [GPU_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,           [GPU_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
    [GPU_HULL] = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, [GPU_DOMAIN] = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    [GPU_GEOMETRY] = VK_SHADER_STAGE_GEOMETRY_BIT,         [GPU_PIXEL] = VK_SHADER_STAGE_FRAGMENT_BIT,
};

typedef struct Run {
    const GpuWork *work;
    GpuDevice device;
    GpuResource resources[MOST_RESOURCES];
    uint32_t resource_count;
    const GpuResource *first_of_binding[GPU_BINDINGS], *target;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool descriptor_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipelineShaderStageCreateInfo stages[GPU_STAGES];
    uint32_t stage_count;
    VkPipeline pipeline;
} Run;

// The processor time of all threads, which other programs on the machine disturb less than the clock.
static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static Values initial_contents(const GpuBinding *binding) {
    return binding->data.size > 0 ? binding->data : (Values){binding->expect.kind, binding->expect.size, NULL};
}

static uint32_t descriptor_count(const GpuBinding *binding) {
    bool is_used = initial_contents(binding).size > 0 || descriptor_types[binding->kind] == VK_DESCRIPTOR_TYPE_SAMPLER;
    return is_used ? at_least_one(binding->count) : 0;
}

static const GpuResource *add_resource(Run *run, const GpuBinding *binding, Values data) {
    gpu_check(run->resource_count < MOST_RESOURCES ? VK_SUCCESS : VK_ERROR_TOO_MANY_OBJECTS, "the bindings");
    run->resources[run->resource_count] = gpu_create_resource(&run->device, binding, data);
    return &run->resources[run->resource_count++];
}

static void create_layouts(Run *run) {
    VkDescriptorSetLayoutBinding bindings[GPU_BINDINGS];
    VkDescriptorPoolSize sizes[GPU_BINDINGS];
    for (uint32_t i = 0; i < GPU_BINDINGS; i++) {
        const GpuBinding *binding = &run->work->bindings[i];
        VkDescriptorType type = descriptor_types[binding->kind];
        bindings[i] = (VkDescriptorSetLayoutBinding){i, type, descriptor_count(binding), VK_SHADER_STAGE_ALL, NULL};
        sizes[i] = (VkDescriptorPoolSize){type, at_least_one(descriptor_count(binding))};
    }
    VkDevice device = run->device.handle;
    VkDescriptorSetLayoutCreateInfo set_layout = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                  .bindingCount = GPU_BINDINGS,
                                                  .pBindings = bindings};
    VK_CHECK(vkCreateDescriptorSetLayout(device, &set_layout, NULL, &run->set_layout));
    VkDescriptorPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = GPU_BINDINGS,
                                       .pPoolSizes = sizes};
    VK_CHECK(vkCreateDescriptorPool(device, &pool, NULL, &run->descriptor_pool));
    VkDescriptorSetAllocateInfo set = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorPool = run->descriptor_pool,
                                       .descriptorSetCount = 1,
                                       .pSetLayouts = &run->set_layout};
    VK_CHECK(vkAllocateDescriptorSets(device, &set, &run->set));
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &run->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, PUSH_CONSTANT_SIZE},
    };
    VK_CHECK(vkCreatePipelineLayout(device, &layout, NULL, &run->layout));
}

static void fill_binding(Run *run, uint32_t number) {
    const GpuBinding *binding = &run->work->bindings[number];
    uint32_t count = descriptor_count(binding);
    run->first_of_binding[number] = &run->resources[run->resource_count];
    for (uint32_t element = 0; element < count; element++) {
        Values share = initial_contents(binding);
        share.size /= count;
        if (share.bytes != NULL)
            share.bytes = (const char *)share.bytes + element * share.size;
        const GpuResource *resource = add_resource(run, binding, share);
        VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = run->set,
            .dstBinding = number,
            .dstArrayElement = element,
            .descriptorCount = 1,
            .descriptorType = descriptor_types[binding->kind],
            .pImageInfo = &(VkDescriptorImageInfo){resource->sampler, resource->image_view, VK_IMAGE_LAYOUT_GENERAL},
            .pBufferInfo = &(VkDescriptorBufferInfo){resource->buffer, 0, VK_WHOLE_SIZE},
            .pTexelBufferView = &resource->buffer_view,
        };
        vkUpdateDescriptorSets(run->device.handle, 1, &write, 0, NULL);
    }
}

static void create_stages(Run *run, const VkSpecializationInfo *specialization) {
    for (GpuStage stage = 0; stage < GPU_STAGES; stage++) {
        const GpuShader *shader = &run->work->shaders[stage];
        if (shader->words == NULL)
            continue;
        VkPipelineShaderStageCreateInfo *info = &run->stages[run->stage_count++];
        *info = (VkPipelineShaderStageCreateInfo){
            .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = stage_bits[stage],
            .pName = shader->entry_point,
            .pSpecializationInfo = specialization,
        };
        VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = shader->word_count * sizeof(uint32_t),
                                           .pCode = shader->words};
        VK_CHECK(vkCreateShaderModule(run->device.handle, &module, NULL, &info->module));
    }
}

static VkPipelineVertexInputStateCreateInfo describe_vertices(const GpuWork *work,
                                                              VkVertexInputBindingDescription *buffer,
                                                              VkVertexInputAttributeDescription *attributes) {
    const uint32_t attribute_size = 4 * sizeof(float);
    *buffer = (VkVertexInputBindingDescription){.stride = (uint32_t)work->vertices.size / work->vertex_count};
    uint32_t count = 0;
    for (; count < buffer->stride / attribute_size && count < MOST_LOCATIONS; count++)
        attributes[count] =
            (VkVertexInputAttributeDescription){count, 0, VK_FORMAT_R32G32B32A32_SFLOAT, count * attribute_size};
    return (VkPipelineVertexInputStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = count > 0,
        .pVertexBindingDescriptions = buffer,
        .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = attributes,
    };
}

static const VkRect2D target_area = {.extent = {GPU_TARGET_SIZE, GPU_TARGET_SIZE}};

static void create_graphics_pipeline(Run *run) {
    static const VkFormat target_format = VK_FORMAT_R32G32B32A32_SFLOAT;
    static const VkPipelineRenderingCreateInfo rendering = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                            .colorAttachmentCount = 1,
                                                            .pColorAttachmentFormats = &target_format};
    static const VkPipelineTessellationStateCreateInfo tessellation = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = PATCH_SIZE};
    static const VkViewport viewport = {.width = GPU_TARGET_SIZE, .height = GPU_TARGET_SIZE, .maxDepth = 1};
    static const VkPipelineViewportStateCreateInfo viewports = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &viewport,
        .scissorCount = 1,
        .pScissors = &target_area};
    static const VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    static const VkPipelineMultisampleStateCreateInfo multisampling = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    static const VkPipelineColorBlendAttachmentState all_channels = {.colorWriteMask = 0xF};
    static const VkPipelineColorBlendStateCreateInfo blending = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &all_channels};

    VkVertexInputBindingDescription buffer;
    VkVertexInputAttributeDescription attributes[MOST_LOCATIONS];
    VkPipelineVertexInputStateCreateInfo vertices = describe_vertices(run->work, &buffer, attributes);
    bool has_patches = run->work->shaders[GPU_HULL].words != NULL;
    VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = has_patches ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &rendering,
        .stageCount = run->stage_count,
        .pStages = run->stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState = &assembly,
        .pTessellationState = &tessellation,
        .pViewportState = &viewports,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisampling,
        .pColorBlendState = &blending,
        .layout = run->layout,
    };
    VK_CHECK(vkCreateGraphicsPipelines(run->device.handle, VK_NULL_HANDLE, 1, &info, NULL, &run->pipeline));
}

static bool is_compute(const Run *run) {
    return run->work->shaders[GPU_COMPUTE].words != NULL;
}

static void create_pipeline(Run *run) {
    Values constants = run->work->specialization;
    VkSpecializationMapEntry entries[MOST_CONSTANTS];
    VkSpecializationInfo specialization = {
        .pMapEntries = entries, .dataSize = constants.size, .pData = constants.bytes};
    for (uint32_t id = 0; id < constants.size / sizeof(uint32_t) && id < MOST_CONSTANTS; id++)
        entries[specialization.mapEntryCount++] = (VkSpecializationMapEntry){id, id * sizeof id, sizeof id};
    create_stages(run, &specialization);
    if (!is_compute(run)) {
        create_graphics_pipeline(run);
        return;
    }
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .stage = run->stages[0], .layout = run->layout};
    VK_CHECK(vkCreateComputePipelines(run->device.handle, VK_NULL_HANDLE, 1, &info, NULL, &run->pipeline));
}

static void record_draw(Run *run) {
    const GpuWork *work = run->work;
    VkCommandBuffer commands = run->device.commands;
    const GpuBinding target = {
        .kind = BIND_RW_TEXTURE, .channels = 4, .width = GPU_TARGET_SIZE, .height = GPU_TARGET_SIZE};
    run->target =
        add_resource(run, &target, (Values){VALUES_FLOAT, sizeof(float[GPU_TARGET_SIZE][GPU_TARGET_SIZE][4]), NULL});
    if (work->vertices.size > 0) {
        const GpuResource *vertices = add_resource(run, &(GpuBinding){0}, work->vertices);
        vkCmdBindVertexBuffers(commands, 0, 1, &vertices->buffer, &(VkDeviceSize){0});
    }
    gpu_barrier(&run->device);
    VkRenderingAttachmentInfo attachment = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                            .imageView = run->target->image_view,
                                            .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    VkRenderingInfo rendering = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                 .renderArea = target_area,
                                 .layerCount = 1,
                                 .colorAttachmentCount = 1,
                                 .pColorAttachments = &attachment};
    vkCmdBeginRendering(commands, &rendering);
    vkCmdDraw(commands, work->vertex_count, 1, 0, 0);
    vkCmdEndRendering(commands);
}

// Returns the seconds that it took.
static double execute(Run *run) {
    const GpuWork *work = run->work;
    VkCommandBuffer commands = run->device.commands;
    VkPipelineBindPoint point = is_compute(run) ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS;
    vkCmdBindPipeline(commands, point, run->pipeline);
    vkCmdBindDescriptorSets(commands, point, run->layout, 0, 1, &run->set, 0, NULL);
    if (work->push_constants.size > 0)
        vkCmdPushConstants(commands, run->layout, VK_SHADER_STAGE_ALL, 0, (uint32_t)work->push_constants.size,
                           work->push_constants.bytes);
    if (is_compute(run))
        vkCmdDispatch(commands, at_least_one(work->groups[0]), at_least_one(work->groups[1]),
                      at_least_one(work->groups[2]));
    else
        record_draw(run);
    double start = seconds_now();
    gpu_submit(&run->device);
    return seconds_now() - start;
}

static void collect_contents(const Run *run, GpuOutcome *outcome) {
    for (uint32_t i = 0; i < run->resource_count; i++)
        gpu_download(&run->device, &run->resources[i]);
    gpu_submit(&run->device);
    for (uint32_t number = 0; number < GPU_BINDINGS; number++) {
        const GpuBinding *binding = &run->work->bindings[number];
        size_t size = initial_contents(binding).size;
        if (size == 0)
            continue;
        char *contents = outcome->contents[number] = malloc(size);
        const GpuResource *resources = run->first_of_binding[number];
        for (uint32_t i = 0; i < descriptor_count(binding); i++)
            memcpy(contents + i * resources[i].size, resources[i].mapped, resources[i].size);
    }
    if (run->target != NULL)
        memcpy(outcome->pixels, run->target->mapped, sizeof outcome->pixels);
}

static void destroy_run(const Run *run) {
    VkDevice device = run->device.handle;
    vkDestroyPipeline(device, run->pipeline, NULL);
    for (uint32_t i = 0; i < run->stage_count; i++)
        vkDestroyShaderModule(device, run->stages[i].module, NULL);
    vkDestroyPipelineLayout(device, run->layout, NULL);
    vkDestroyDescriptorPool(device, run->descriptor_pool, NULL);
    vkDestroyDescriptorSetLayout(device, run->set_layout, NULL);
    for (uint32_t i = 0; i < run->resource_count; i++)
        gpu_destroy_resource(&run->device, &run->resources[i]);
    gpu_close_device(&run->device);
}

GpuOutcome gpu_run(const GpuWork *work) {
    Run run = {.work = work, .device = gpu_open_device()};
    create_layouts(&run);
    for (uint32_t number = 0; number < GPU_BINDINGS; number++)
        fill_binding(&run, number);
    gpu_submit(&run.device);

    GpuOutcome outcome = {0};
    double start = seconds_now();
    create_pipeline(&run);
    outcome.first_run_seconds = execute(&run);
    outcome.pipeline_seconds = seconds_now() - start - outcome.first_run_seconds;
    for (uint32_t i = 0; i < work->repetitions; i++) {
        double seconds = execute(&run);
        if (i == 0 || seconds < outcome.best_run_seconds)
            outcome.best_run_seconds = seconds;
    }
    collect_contents(&run, &outcome);
    destroy_run(&run);
    return outcome;
}

void gpu_free_outcome(GpuOutcome *outcome) {
    for (uint32_t number = 0; number < GPU_BINDINGS; number++)
        free(outcome->contents[number]);
}
