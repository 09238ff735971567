// Chooses a device, and opens it with what the modules need.
#include <stdlib.h>
#include <string.h>

#include "bench/gpu/request.h"

#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

// Debian 12's headers are older than these.
enum { QUAD_CONTROL_FEATURES = 1000235000, MAXIMAL_RECONVERGENCE_FEATURES = 1000434000 };

typedef struct Extension {
    const char *name;
    VkStructureType features;  // 0 if it has none
    const char *needed_for[2]; // extensions of SPIR-V; those that Vulkan 1.3 includes need no row
} Extension;

static const Extension known_extensions[] = {
    {"VK_AMD_shader_early_and_late_fragment_tests",
     FEATURES(SHADER_EARLY_AND_LATE_FRAGMENT_TESTS_FEATURES_AMD),
     {"SPV_AMD_shader_early_and_late_fragment_tests"}},
    {"VK_EXT_conservative_rasterization", 0, {"SPV_EXT_fragment_fully_covered"}},
    {"VK_EXT_fragment_shader_interlock",
     FEATURES(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT),
     {"SPV_EXT_fragment_shader_interlock"}},
    {"VK_EXT_post_depth_coverage", 0, {"SPV_KHR_post_depth_coverage"}},
    {"VK_EXT_shader_atomic_float",
     FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT),
     {"SPV_EXT_shader_atomic_float_add", "SPV_EXT_shader_atomic_float_min_max"}},
    {"VK_EXT_shader_atomic_float2",
     FEATURES(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT),
     {"SPV_EXT_shader_atomic_float16_add", "SPV_EXT_shader_atomic_float_min_max"}},
    {"VK_EXT_shader_image_atomic_int64",
     FEATURES(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT),
     {"SPV_EXT_shader_image_int64"}},
    {"VK_EXT_shader_stencil_export", 0, {"SPV_EXT_shader_stencil_export"}},
    {"VK_GOOGLE_hlsl_functionality1", 0, {"SPV_GOOGLE_hlsl_functionality1"}},
    {"VK_GOOGLE_user_type", 0, {"SPV_GOOGLE_user_type"}},
    {"VK_KHR_acceleration_structure",
     FEATURES(ACCELERATION_STRUCTURE_FEATURES_KHR),
     {"SPV_KHR_ray_query", "SPV_KHR_ray_tracing"}},
    {"VK_KHR_compute_shader_derivatives",
     FEATURES(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV),
     {"SPV_KHR_compute_shader_derivatives"}},
    {"VK_KHR_deferred_host_operations", 0, {"SPV_KHR_ray_query", "SPV_KHR_ray_tracing"}},
    {"VK_KHR_fragment_shader_barycentric",
     FEATURES(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR),
     {"SPV_KHR_fragment_shader_barycentric"}},
    {"VK_KHR_fragment_shading_rate", FEATURES(FRAGMENT_SHADING_RATE_FEATURES_KHR), {"SPV_KHR_fragment_shading_rate"}},
    {"VK_KHR_ray_query", FEATURES(RAY_QUERY_FEATURES_KHR), {"SPV_KHR_ray_query"}},
    {"VK_KHR_ray_tracing_pipeline", FEATURES(RAY_TRACING_PIPELINE_FEATURES_KHR), {"SPV_KHR_ray_tracing"}},
    {"VK_KHR_shader_clock", FEATURES(SHADER_CLOCK_FEATURES_KHR), {"SPV_KHR_shader_clock"}},
    {"VK_KHR_shader_maximal_reconvergence",
     (VkStructureType)MAXIMAL_RECONVERGENCE_FEATURES,
     {"SPV_KHR_maximal_reconvergence"}},
    {"VK_KHR_shader_quad_control", (VkStructureType)QUAD_CONTROL_FEATURES, {"SPV_KHR_quad_control"}},
    {"VK_NV_compute_shader_derivatives",
     FEATURES(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV),
     {"SPV_NV_compute_shader_derivatives"}},
    {"VK_NV_shader_subgroup_partitioned", 0, {"SPV_NV_shader_subgroup_partitioned"}},
};

enum { KNOWN_EXTENSION_COUNT = sizeof known_extensions / sizeof known_extensions[0] };

static bool has_extension(VkPhysicalDevice physical, const char *name) {
    uint32_t count = 0;
    require_success(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL), "its extensions");
    VkExtensionProperties *extensions = allocate(count, sizeof *extensions);
    require_success(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions), "its extensions");
    bool is_found = false;
    for (uint32_t i = 0; i < count; i++)
        is_found |= strcmp(extensions[i].extensionName, name) == 0;
    free(extensions);
    return is_found;
}

VkPhysicalDevice choose_device(void) {
    enum { MOST_DEVICES = 32 };
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    VkInstance instance;
    VkPhysicalDevice devices[MOST_DEVICES], first = VK_NULL_HANDLE;
    uint32_t count = MOST_DEVICES;
    if (vkCreateInstance(&info, NULL, &instance) < 0 || vkEnumeratePhysicalDevices(instance, &count, devices) < 0)
        count = 0;
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[i], &properties);
        if (properties.apiVersion < VK_API_VERSION_1_3 ||
            !has_extension(devices[i], VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME))
            continue;
        if (properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU)
            return devices[i];
        if (first == VK_NULL_HANDLE)
            first = devices[i];
    }
    if (first == VK_NULL_HANDLE)
        fail("no device has Vulkan 1.3 and " VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
    return first;
}

static bool is_needed(const Extension *extension, const Request *request) {
    for (uint32_t i = 0; i < request->extension_count; i++) {
        for (size_t j = 0; j < sizeof extension->needed_for / sizeof(const char *); j++) {
            if (extension->needed_for[j] != NULL && strcmp(extension->needed_for[j], request->extensions[i]) == 0)
                return true;
        }
    }
    return false;
}

// Every structure of features is a header and some flags. The query fills them in, which turns on all that there is.
static void add_features(VkPhysicalDeviceFeatures2 *all, VkStructureType type) {
    VkBaseOutStructure *features = allocate(1, sizeof(VkPhysicalDeviceVulkan12Features)); // the largest
    *features = (VkBaseOutStructure){type, all->pNext};
    all->pNext = features;
}

VkDevice open_device(VkPhysicalDevice physical, const Request *request) {
    VkPhysicalDeviceVulkan13Features newest = {.sType = FEATURES(VULKAN_1_3_FEATURES)};
    VkPhysicalDeviceFeatures2 all = {.sType = FEATURES(FEATURES_2), .pNext = &newest};
    add_features(&all, FEATURES(VULKAN_1_2_FEATURES));
    add_features(&all, FEATURES(VULKAN_1_1_FEATURES));
    add_features(&all, FEATURES(PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR));
    const char *names[KNOWN_EXTENSION_COUNT + 1] = {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME};
    uint32_t name_count = 1;
    for (const Extension *row = known_extensions; row < known_extensions + KNOWN_EXTENSION_COUNT; row++) {
        if (!is_needed(row, request))
            continue;
        if (!has_extension(physical, row->name))
            fail("the device lacks %s", row->name);
        names[name_count++] = row->name;
        if (row->features != 0)
            add_features(&all, row->features);
    }
    vkGetPhysicalDeviceFeatures2(physical, &all);
    // Checks of bounds would add the driver's own instructions to every access.
    all.features.robustBufferAccess = newest.robustImageAccess = VK_FALSE;

    VkDeviceQueueCreateInfo queue = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &all,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = name_count,
                               .ppEnabledExtensionNames = names};
    VkDevice device;
    require_success(vkCreateDevice(physical, &info, NULL, &device), "the device");
    return device;
}
