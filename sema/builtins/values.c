// The predefined constants, heaps and type names. A name gets here only after no declaration has claimed it.
#include "sema/builtins/internal.h"
#include "ssa/spirv.h"

typedef struct NamedConstant {
    const char *name;
    uint32_t value;
    bool is_vulkan;
} NamedConstant;

static const NamedConstant constants[] = {
    {"RAY_FLAG_NONE", 0, false},
    {"RAY_FLAG_FORCE_OPAQUE", 0x1, false},
    {"RAY_FLAG_FORCE_NON_OPAQUE", 0x2, false},
    {"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4, false},
    {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8, false},
    {"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10, false},
    {"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20, false},
    {"RAY_FLAG_CULL_OPAQUE", 0x40, false},
    {"RAY_FLAG_CULL_NON_OPAQUE", 0x80, false},
    {"RAY_FLAG_SKIP_TRIANGLES", 0x100, false},
    {"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200, false},
    {"RAY_FLAG_FORCE_OMM_2_STATE", 0x400, false},
    {"RAYQUERY_FLAG_NONE", 0, false},
    {"RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 1, false},
    {"COMMITTED_NOTHING", 0, false},
    {"COMMITTED_TRIANGLE_HIT", 1, false},
    {"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2, false},
    {"CANDIDATE_NON_OPAQUE_TRIANGLE", 0, false},
    {"CANDIDATE_PROCEDURAL_PRIMITIVE", 1, false},
    {"HIT_KIND_NONE", 0, false},
    {"HIT_KIND_TRIANGLE_FRONT_FACE", 0xFE, false},
    {"HIT_KIND_TRIANGLE_BACK_FACE", 0xFF, false},
    {"SAMPLER_FEEDBACK_MIN_MIP", 0, false},
    {"SAMPLER_FEEDBACK_MIP_REGION_USED", 1, false},
    {"UAV_MEMORY", UAV_MEMORY, false},
    {"GROUP_SHARED_MEMORY", GROUP_SHARED_MEMORY, false},
    {"NODE_INPUT_MEMORY", 4, false},
    {"NODE_OUTPUT_MEMORY", 8, false},
    {"ALL_MEMORY", ALL_MEMORY, false},
    {"GROUP_SYNC", GROUP_SYNC, false},
    {"GROUP_SCOPE", GROUP_SCOPE, false},
    {"DEVICE_SCOPE", DEVICE_SCOPE, false},
    {"CrossDeviceScope", SpvScopeCrossDevice, true},
    {"DeviceScope", SpvScopeDevice, true},
    {"WorkgroupScope", SpvScopeWorkgroup, true},
    {"SubgroupScope", SpvScopeSubgroup, true},
    {"InvocationScope", SpvScopeInvocation, true},
    {"QueueFamilyScope", SpvScopeQueueFamily, true},
};

// Each of these is another name for uint.
static const char *const flag_types[] = {
    "RAY_FLAG", "RAYQUERY_FLAG", "COMMITTED_STATUS", "CANDIDATE_TYPE", "MEMORY_TYPE_FLAG", "BARRIER_SEMANTIC_FLAG",
};

static const Builtin heaps[] = {
    [HEAP_OF_RESOURCES] = {.name = "ResourceDescriptorHeap", .expansion = EXPAND_OPERAND},
    [HEAP_OF_SAMPLERS] = {.name = "SamplerDescriptorHeap", .expansion = EXPAND_OPERAND},
};

Expression *find_builtin_value(Checker *checker, const Name *name, bool is_vulkan, SourceLocation location) {
    for (const NamedConstant *constant = constants; constant < constants + COUNT_OF(constants); constant++) {
        if (constant->is_vulkan == is_vulkan && name_is(name, constant->name))
            return constant_expression(checker, scalar_type(SCALAR_UINT), (Scalar){.integer = constant->value},
                                       location);
    }
    for (uint32_t index = 0; index < COUNT_OF(heaps) && !is_vulkan; index++) {
        if (!name_is(name, heaps[index].name))
            continue;
        const Type *type = object_type(&checker->program->types, &(Type){.object = OBJECT_HEAP, .length = index});
        Expression *heap = new_expression(checker, EXPRESSION_BUILTIN, type, location, 0);
        heap->builtin = &heaps[index];
        return heap;
    }
    return NULL;
}

const Type *find_builtin_type(const Name *name, bool is_vulkan) {
    for (uint32_t index = 0; index < COUNT_OF(flag_types) && !is_vulkan; index++) {
        if (name_is(name, flag_types[index]))
            return scalar_type(SCALAR_UINT);
    }
    return NULL;
}
