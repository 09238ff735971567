// Has the driver compile a compute pipeline, or a graphics pipeline that draws triangles with a depth test.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/gpu/request.h"

#define PIPELINE_INFO(name) .sType = VK_STRUCTURE_TYPE_PIPELINE_##name##_CREATE_INFO

static VkPipelineShaderStageCreateInfo load_stage(VkDevice device, const Stage *stage) {
    FILE *file = fopen(stage->path, "rb");
    long size = file != NULL && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    if (size <= 0 || fseek(file, 0, SEEK_SET) != 0)
        fail("%s cannot be read", stage->path);
    uint32_t *words = allocate(size, 1);
    VkShaderModuleCreateInfo code = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = fread(words, 1, size, file), .pCode = words};
    VkPipelineShaderStageCreateInfo info = {PIPELINE_INFO(SHADER_STAGE), .stage = stage->kind,
                                            .pName = stage->entry_point};
    require_success(vkCreateShaderModule(device, &code, NULL, &info.module), "the module");
    free(words);
    fclose(file);
    return info;
}

static VkDescriptorSetLayout create_set(VkDevice device, const Request *request, uint32_t set) {
    VkDescriptorSetLayoutBinding *bindings = allocate(request->descriptor_count, sizeof *bindings);
    VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .pBindings = bindings};
    for (uint32_t i = 0; i < request->descriptor_count; i++) {
        if (request->descriptors[i].set != set)
            continue;
        bindings[info.bindingCount] = request->descriptors[i].binding;
        bindings[info.bindingCount++].stageFlags = request->stages[0].kind;
    }
    VkDescriptorSetLayout layout;
    require_success(vkCreateDescriptorSetLayout(device, &info, NULL, &layout), "the descriptors");
    free(bindings);
    return layout;
}

static VkPipelineLayout create_layout(VkDevice device, const VkPhysicalDeviceLimits *limits, const Request *request) {
    uint32_t set_count = 0;
    for (uint32_t i = 0; i < request->descriptor_count; i++)
        set_count = request->descriptors[i].set < set_count ? set_count : request->descriptors[i].set + 1;
    VkDescriptorSetLayout *sets = (VkDescriptorSetLayout *)allocate(set_count, sizeof(VkDescriptorSetLayout));
    for (uint32_t set = 0; set < set_count; set++)
        sets[set] = create_set(device, request, set);
    VkPushConstantRange constants = {.stageFlags = request->stages[0].kind, .size = limits->maxPushConstantsSize};
    VkPipelineLayoutCreateInfo info = {PIPELINE_INFO(LAYOUT), .setLayoutCount = set_count, .pSetLayouts = sets,
                                       .pushConstantRangeCount = 1, .pPushConstantRanges = &constants};
    VkPipelineLayout layout;
    require_success(vkCreatePipelineLayout(device, &info, NULL, &layout), "the layout");
    free((void *)sets);
    return layout;
}

// Up to the last that has a format.
static uint32_t count_locations(const VkFormat *formats, uint32_t limit) {
    uint32_t count = MOST_LOCATIONS;
    while (count > 0 && formats[count - 1] == VK_FORMAT_UNDEFINED)
        count--;
    if (count > limit)
        fail("location %" PRIu32 " is past the device's last", count - 1);
    return count;
}

typedef struct Attachments {
    VkAttachmentDescription items[2 * MOST_LOCATIONS + 1];
    uint32_t count;
} Attachments;

static VkAttachmentReference attach(Attachments *attachments, VkFormat format) {
    if (format == VK_FORMAT_UNDEFINED)
        return (VkAttachmentReference){.attachment = VK_ATTACHMENT_UNUSED};
    attachments->items[attachments->count] = (VkAttachmentDescription){.format = format,
                                                                       .samples = VK_SAMPLE_COUNT_1_BIT,
                                                                       .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                                       .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
    return (VkAttachmentReference){attachments->count++, VK_IMAGE_LAYOUT_GENERAL};
}

// Dynamic rendering would be shorter, but has no subpass inputs.
static VkRenderPass create_render_pass(VkDevice device, const Request *request, uint32_t target_count) {
    Attachments attachments = {0};
    VkAttachmentReference depth = attach(&attachments, VK_FORMAT_D32_SFLOAT_S8_UINT);
    VkAttachmentReference targets[MOST_LOCATIONS], inputs[MOST_LOCATIONS];
    for (uint32_t i = 0; i < MOST_LOCATIONS; i++) {
        targets[i] = attach(&attachments, request->targets[i]);
        inputs[i] = attach(&attachments, request->subpass_inputs[i]);
    }
    VkSubpassDescription subpass = {.inputAttachmentCount = count_locations(request->subpass_inputs, MOST_LOCATIONS),
                                    .pInputAttachments = inputs,
                                    .colorAttachmentCount = target_count,
                                    .pColorAttachments = targets,
                                    .pDepthStencilAttachment = &depth};
    VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                   .attachmentCount = attachments.count,
                                   .pAttachments = attachments.items,
                                   .subpassCount = 1,
                                   .pSubpasses = &subpass};
    VkRenderPass pass;
    require_success(vkCreateRenderPass(device, &info, NULL, &pass), "the render pass");
    return pass;
}

// All attributes come from one buffer, with 16 bytes for each location.
static VkPipelineVertexInputStateCreateInfo describe_vertices(const VkPhysicalDeviceLimits *limits,
                                                              const Request *request) {
    enum { LOCATION_BYTES = 16 };
    static const VkVertexInputBindingDescription buffer = {.stride = LOCATION_BYTES * MOST_LOCATIONS};
    static VkVertexInputAttributeDescription attributes[MOST_LOCATIONS];
    uint32_t count = 0, end = count_locations(request->attributes, limits->maxVertexInputAttributes);
    for (uint32_t location = 0; location < end; location++) {
        if (request->attributes[location] != VK_FORMAT_UNDEFINED)
            attributes[count++] = (VkVertexInputAttributeDescription){
                .location = location, .format = request->attributes[location], .offset = LOCATION_BYTES * location};
    }
    return (VkPipelineVertexInputStateCreateInfo){
        PIPELINE_INFO(VERTEX_INPUT_STATE), .vertexBindingDescriptionCount = 1, .pVertexBindingDescriptions = &buffer,
        .vertexAttributeDescriptionCount = count, .pVertexAttributeDescriptions = attributes};
}

static const VkPipelineInputAssemblyStateCreateInfo triangles = {PIPELINE_INFO(INPUT_ASSEMBLY_STATE),
                                                                 .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
static const VkPipelineViewportStateCreateInfo one_viewport = {PIPELINE_INFO(VIEWPORT_STATE), .viewportCount = 1,
                                                               .scissorCount = 1};
static const VkPipelineRasterizationStateCreateInfo filled = {PIPELINE_INFO(RASTERIZATION_STATE), .lineWidth = 1};
static const VkPipelineMultisampleStateCreateInfo one_sample = {PIPELINE_INFO(MULTISAMPLE_STATE),
                                                                .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
static const VkPipelineDepthStencilStateCreateInfo depth_test = {PIPELINE_INFO(DEPTH_STENCIL_STATE),
                                                                 .depthTestEnable = true, .depthWriteEnable = true,
                                                                 .depthCompareOp = VK_COMPARE_OP_LESS};
static const VkDynamicState viewport_states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
static const VkPipelineDynamicStateCreateInfo dynamic_viewport = {PIPELINE_INFO(DYNAMIC_STATE), .dynamicStateCount = 2,
                                                                  .pDynamicStates = viewport_states};

static VkPipeline compile_graphics(VkDevice device, const VkPhysicalDeviceLimits *limits, const Request *request) {
    VkPipelineShaderStageCreateInfo stages[MOST_STAGES];
    for (uint32_t i = 0; i < request->stage_count; i++)
        stages[i] = load_stage(device, &request->stages[i]);
    uint32_t target_count = count_locations(request->targets, limits->maxColorAttachments);
    VkPipelineColorBlendAttachmentState writes[MOST_LOCATIONS] = {0};
    for (uint32_t i = 0; i < target_count; i++)
        writes[i].colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT;
    VkPipelineColorBlendStateCreateInfo blending = {PIPELINE_INFO(COLOR_BLEND_STATE), .attachmentCount = target_count,
                                                    .pAttachments = writes};
    VkPipelineVertexInputStateCreateInfo vertices = describe_vertices(limits, request);
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
                                         .stageCount = request->stage_count,
                                         .pStages = stages,
                                         .pVertexInputState = &vertices,
                                         .pInputAssemblyState = &triangles,
                                         .pViewportState = &one_viewport,
                                         .pRasterizationState = &filled,
                                         .pMultisampleState = &one_sample,
                                         .pDepthStencilState = &depth_test,
                                         .pColorBlendState = &blending,
                                         .pDynamicState = &dynamic_viewport,
                                         .layout = create_layout(device, limits, request),
                                         .renderPass = create_render_pass(device, request, target_count)};
    VkPipeline pipeline;
    require_success(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline), "the pipeline");
    return pipeline;
}

VkPipeline compile_pipeline(VkDevice device, const VkPhysicalDeviceLimits *limits, const Request *request) {
    if (request->stages[0].kind != VK_SHADER_STAGE_COMPUTE_BIT)
        return compile_graphics(device, limits, request);
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
                                        .stage = load_stage(device, &request->stages[0]),
                                        .layout = create_layout(device, limits, request)};
    VkPipeline pipeline;
    require_success(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline), "the pipeline");
    return pipeline;
}
