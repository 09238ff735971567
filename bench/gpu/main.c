// pipeline_statistics [CLAUSE...]: has a Vulkan driver compile one pipeline, and prints "= VALUE NAME" for each of its
// statistics of the first stage. Without a clause it prints "= MOST_SETS DEVICE". Nothing is run on the device.
//
//     stage BIT ENTRY_POINT PATH      descriptor SET BINDING TYPE COUNT      extension SPV_NAME
//     attribute LOCATION FORMAT       target LOCATION FORMAT                 subpass-input INDEX FORMAT
//
// The numbers are Vulkan's own. The sign sets our lines apart from those that a layer or a driver prints.
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/gpu/request.h"

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void require_success(VkResult result, const char *what) {
    if (result != VK_SUCCESS)
        fail("the driver gives VkResult %d for %s", result, what);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (memory == NULL)
        fail("memory has run out");
    return memory;
}

static const char *take_word(char ***next) {
    if (**next == NULL)
        fail("the last clause is cut short");
    return *(*next)++;
}

static uint32_t take_number(char ***next) {
    return strtoul(take_word(next), NULL, 10);
}

static void take_stage(char ***next, Request *request) {
    if (request->stage_count == MOST_STAGES)
        fail("there are more than %d stages", MOST_STAGES);
    Stage *stage = &request->stages[request->stage_count++];
    stage->kind = take_number(next);
    stage->entry_point = take_word(next);
    stage->path = take_word(next);
}

static void take_descriptor(char ***next, Descriptor *descriptor) {
    descriptor->set = take_number(next);
    descriptor->binding.binding = take_number(next);
    descriptor->binding.descriptorType = take_number(next);
    descriptor->binding.descriptorCount = take_number(next);
}

static void take_format(char ***next, VkFormat *formats) {
    uint32_t location = take_number(next);
    if (location >= MOST_LOCATIONS)
        fail("location %" PRIu32 " is past the device's last", location);
    formats[location] = take_number(next);
}

static void read_request(char **next, size_t word_count, Request *request) {
    request->descriptors = allocate(word_count, sizeof(Descriptor));
    request->extensions = (const char **)allocate(word_count, sizeof(const char *));
    while (*next != NULL) {
        const char *clause = take_word(&next);
        if (strcmp(clause, "stage") == 0)
            take_stage(&next, request);
        else if (strcmp(clause, "descriptor") == 0)
            take_descriptor(&next, &request->descriptors[request->descriptor_count++]);
        else if (strcmp(clause, "extension") == 0)
            request->extensions[request->extension_count++] = take_word(&next);
        else if (strcmp(clause, "attribute") == 0)
            take_format(&next, request->attributes);
        else if (strcmp(clause, "target") == 0)
            take_format(&next, request->targets);
        else if (strcmp(clause, "subpass-input") == 0)
            take_format(&next, request->subpass_inputs);
        else
            fail("unknown clause '%s'", clause);
    }
}

// A driver may make several executables of a stage, as Intel's does for each width of a wave. This is the first.
static uint32_t find_executable(VkDevice device, VkPipeline pipeline, VkShaderStageFlagBits stage) {
    PFN_vkGetPipelineExecutablePropertiesKHR list =
        (PFN_vkGetPipelineExecutablePropertiesKHR)vkGetDeviceProcAddr(device, "vkGetPipelineExecutablePropertiesKHR");
    VkPipelineInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
    uint32_t count = 0;
    require_success(list(device, &info, &count, NULL), "the executables");
    VkPipelineExecutablePropertiesKHR *executables = allocate(count, sizeof *executables);
    for (uint32_t i = 0; i < count; i++)
        executables[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR;
    require_success(list(device, &info, &count, executables), "the executables");
    uint32_t index = 0;
    while (index < count && (executables[index].stages & stage) == 0)
        index++;
    free(executables);
    if (index == count)
        fail("the driver makes no code of the stage");
    return index;
}

static void print_statistic(const VkPipelineExecutableStatisticKHR *statistic) {
    fputs("= ", stdout);
    switch (statistic->format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR: printf("%" PRIu32, statistic->value.b32); break;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR: printf("%" PRId64, statistic->value.i64); break;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR: printf("%" PRIu64, statistic->value.u64); break;
    default: printf("%g", statistic->value.f64);
    }
    printf(" %s\n", statistic->name);
}

static void print_statistics(VkDevice device, VkPipeline pipeline, uint32_t executable) {
    PFN_vkGetPipelineExecutableStatisticsKHR list =
        (PFN_vkGetPipelineExecutableStatisticsKHR)vkGetDeviceProcAddr(device, "vkGetPipelineExecutableStatisticsKHR");
    VkPipelineExecutableInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline, .executableIndex = executable};
    uint32_t count = 0;
    require_success(list(device, &info, &count, NULL), "the statistics");
    if (count == 0)
        fail("the driver has no statistics of the stage");
    VkPipelineExecutableStatisticKHR *statistics = allocate(count, sizeof *statistics);
    for (uint32_t i = 0; i < count; i++)
        statistics[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
    require_success(list(device, &info, &count, statistics), "the statistics");
    for (uint32_t i = 0; i < count; i++)
        print_statistic(&statistics[i]);
    free(statistics);
}

int main(int argument_count, char **arguments) {
    static Request request;
    read_request(arguments + 1, argument_count, &request);

    VkPhysicalDevice physical = choose_device();
    VkPhysicalDeviceDriverProperties driver = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
    VkPhysicalDeviceProperties2 facts = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &driver};
    vkGetPhysicalDeviceProperties2(physical, &facts);
    const VkPhysicalDeviceLimits *limits = &facts.properties.limits;
    if (request.stage_count == 0) {
        printf("= %" PRIu32 " %s, %s\n", limits->maxBoundDescriptorSets, facts.properties.deviceName,
               driver.driverInfo);
        return EXIT_SUCCESS;
    }
    VkDevice device = open_device(physical, &request);
    VkPipeline pipeline = compile_pipeline(device, limits, &request);
    print_statistics(device, pipeline, find_executable(device, pipeline, request.stages[0].kind));
    return EXIT_SUCCESS;
}
