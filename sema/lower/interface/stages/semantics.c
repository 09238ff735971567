// The tables of system values and of the names in [[vk::builtin]].
#include "sema/lower/interface/stages/semantics.h"

#include "base/suggestion.h"

#define ORDINARY SpvBuiltInMax

enum {
    BETWEEN_STAGES = HULL_POINT_IN | HULL_POINT_OUT | DOMAIN_POINT_IN | GEOMETRY_VERTEX_IN,
    PER_VERTEX = RASTER_OUTPUTS | BETWEEN_STAGES,
    USER_DATA = VERTEX_IN | PATCH_OUT | DOMAIN_IN,
    LAYERED = VERTEX_OUT | DOMAIN_OUT | GEOMETRY_OUT | MESH_PRIMITIVE_OUT | PIXEL_IN,
    PER_PRIMITIVE_IN = HULL_IN | PATCH_IN | DOMAIN_IN | GEOMETRY_IN | PIXEL_IN,
    WORKGROUP_IN = COMPUTE_IN | AMPLIFICATION_IN | MESH_IN,
};

static const SystemValue system_values[] = {
    {"SV_Position", PER_VERTEX, SpvBuiltInPosition, SCALAR_FLOAT, 4, 0, 0},
    {"SV_Position", PIXEL_IN, SpvBuiltInFragCoord, SCALAR_FLOAT, 4, 0, 0},
    {.name = "SV_Position", .points = USER_DATA, .builtin = ORDINARY},
    {.name = "SV_Target", .points = PIXEL_OUT, .builtin = ORDINARY},
    {"SV_DispatchThreadID", WORKGROUP_IN, SpvBuiltInGlobalInvocationId, SCALAR_UINT, 3, 0, 0},
    {"SV_GroupID", WORKGROUP_IN, SpvBuiltInWorkgroupId, SCALAR_UINT, 3, 0, 0},
    {"SV_GroupThreadID", WORKGROUP_IN, SpvBuiltInLocalInvocationId, SCALAR_UINT, 3, 0, 0},
    {"SV_GroupIndex", WORKGROUP_IN, SpvBuiltInLocalInvocationIndex, SCALAR_UINT, 1, 0, 0},
    {"SV_ClipDistance", PER_VERTEX | PIXEL_IN, SpvBuiltInClipDistance, SCALAR_FLOAT, 1, SHARED_ARRAY, 0},
    {.name = "SV_ClipDistance", .points = USER_DATA, .builtin = ORDINARY},
    {"SV_CullDistance", PER_VERTEX | PIXEL_IN, SpvBuiltInCullDistance, SCALAR_FLOAT, 1, SHARED_ARRAY, 0},
    {.name = "SV_CullDistance", .points = USER_DATA, .builtin = ORDINARY},
    {"SV_VertexID", VERTEX_IN, SpvBuiltInVertexIndex, SCALAR_UINT, 1, 0, 0},
    {"SV_InstanceID", VERTEX_IN, SpvBuiltInInstanceIndex, SCALAR_UINT, 1, 0, 0},
    {.name = "SV_InstanceID", .points = PER_VERTEX | PIXEL_IN, .builtin = ORDINARY},
    {"SV_StartVertexLocation", VERTEX_IN, SpvBuiltInBaseVertex, SCALAR_UINT, 1, 0, 0},
    {"SV_StartInstanceLocation", VERTEX_IN, SpvBuiltInBaseInstance, SCALAR_UINT, 1, 0, 0},
    {"SV_Depth", PIXEL_OUT, SpvBuiltInFragDepth, SCALAR_FLOAT, 1, 0, 0},
    {"SV_DepthGreaterEqual", PIXEL_OUT, SpvBuiltInFragDepth, SCALAR_FLOAT, 1, 0, SpvExecutionModeDepthGreater},
    {"SV_DepthLessEqual", PIXEL_OUT, SpvBuiltInFragDepth, SCALAR_FLOAT, 1, 0, SpvExecutionModeDepthLess},
    {"SV_StencilRef", PIXEL_OUT, SpvBuiltInFragStencilRefEXT, SCALAR_UINT, 1, 0, 0},
    {"SV_IsFrontFace", PIXEL_IN, SpvBuiltInFrontFacing, SCALAR_BOOL, 1, 0, 0},
    {.name = "SV_IsFrontFace", .points = GEOMETRY_OUT, .builtin = ORDINARY},
    {"SV_SampleIndex", PIXEL_IN, SpvBuiltInSampleId, SCALAR_UINT, 1, 0, 0},
    {"SV_Coverage", PIXEL_IN | PIXEL_OUT, SpvBuiltInSampleMask, SCALAR_UINT, 1, 1, 0},
    {"SV_InnerCoverage", PIXEL_IN, SpvBuiltInFullyCoveredEXT, SCALAR_BOOL, 1, 0, 0},
    {"SV_Barycentrics", PIXEL_IN, SpvBuiltInBaryCoordKHR, SCALAR_FLOAT, 3, 0, 0},
    {"SV_ShadingRate", PIXEL_IN, SpvBuiltInShadingRateKHR, SCALAR_UINT, 1, 0, 0},
    {"SV_ShadingRate", VERTEX_OUT | GEOMETRY_OUT | MESH_PRIMITIVE_OUT, SpvBuiltInPrimitiveShadingRateKHR, SCALAR_UINT,
     1, 0, 0},
    {"SV_PrimitiveID", PER_PRIMITIVE_IN | GEOMETRY_OUT | MESH_PRIMITIVE_OUT, SpvBuiltInPrimitiveId, SCALAR_UINT, 1, 0,
     0},
    {"SV_RenderTargetArrayIndex", LAYERED, SpvBuiltInLayer, SCALAR_UINT, 1, 0, 0},
    {.name = "SV_RenderTargetArrayIndex", .points = USER_DATA | BETWEEN_STAGES, .builtin = ORDINARY},
    {"SV_ViewportArrayIndex", LAYERED, SpvBuiltInViewportIndex, SCALAR_UINT, 1, 0, 0},
    {.name = "SV_ViewportArrayIndex", .points = USER_DATA | BETWEEN_STAGES, .builtin = ORDINARY},
    {"SV_ViewID", PER_PRIMITIVE_IN | VERTEX_IN | MESH_IN, SpvBuiltInViewIndex, SCALAR_UINT, 1, 0, 0},
    {"SV_OutputControlPointID", HULL_IN, SpvBuiltInInvocationId, SCALAR_UINT, 1, 0, 0},
    {"SV_GSInstanceID", GEOMETRY_IN, SpvBuiltInInvocationId, SCALAR_UINT, 1, 0, 0},
    {"SV_DomainLocation", DOMAIN_IN, SpvBuiltInTessCoord, SCALAR_FLOAT, 3, 0, 0},
    {"SV_TessFactor", PATCH_OUT | DOMAIN_IN, SpvBuiltInTessLevelOuter, SCALAR_FLOAT, 1, 4, 0},
    {"SV_InsideTessFactor", PATCH_OUT | DOMAIN_IN, SpvBuiltInTessLevelInner, SCALAR_FLOAT, 1, 2, 0},
    {"SV_CullPrimitive", MESH_PRIMITIVE_OUT, SpvBuiltInCullPrimitiveEXT, SCALAR_BOOL, 1, 0, 0},
};

static const SystemValue vulkan_builtins[] = {
    {"PointSize", PER_VERTEX, SpvBuiltInPointSize, SCALAR_FLOAT, 1, 0, 0},
    {.name = "PointSize", .points = PIXEL_IN, .builtin = ORDINARY},
    {"HelperInvocation", PIXEL_IN, SpvBuiltInHelperInvocation, SCALAR_BOOL, 1, 0, 0},
    {"BaseVertex", VERTEX_IN, SpvBuiltInBaseVertex, SCALAR_UINT, 1, 0, 0},
    {"BaseInstance", VERTEX_IN, SpvBuiltInBaseInstance, SCALAR_UINT, 1, 0, 0},
    {"DrawIndex", VERTEX_IN | MESH_IN | AMPLIFICATION_IN, SpvBuiltInDrawIndex, SCALAR_UINT, 1, 0, 0},
    {"DeviceIndex", PER_PRIMITIVE_IN | VERTEX_IN | WORKGROUP_IN, SpvBuiltInDeviceIndex, SCALAR_UINT, 1, 0, 0},
    {"ViewportMaskNV", MESH_PRIMITIVE_OUT, SpvBuiltInViewportMaskNV, SCALAR_UINT, 1, 1, 0},
};

static const SystemValue direct3d9_values[] = {
    {"POSITION", VERTEX_OUT, SpvBuiltInPosition, SCALAR_FLOAT, 4, 0, 0},
    {"PSIZE", VERTEX_OUT, SpvBuiltInPointSize, SCALAR_FLOAT, 1, 0, 0},
    {"VPOS", PIXEL_IN, SpvBuiltInFragCoord, SCALAR_FLOAT, 4, 0, 0},
    {"DEPTH", PIXEL_OUT, SpvBuiltInFragDepth, SCALAR_FLOAT, 1, 0, 0},
    {.name = "COLOR", .points = PIXEL_OUT, .builtin = ORDINARY},
};

static const SystemValue *find_row(const SystemValue *rows, size_t count, const char *name, Point point,
                                   bool *is_known) {
    *is_known = false;
    for (const SystemValue *row = rows; row != rows + count; row++) {
        if (!equal_ignoring_case(row->name, name))
            continue;
        *is_known = true;
        if (row->points & point)
            return row;
    }
    return NULL;
}

bool is_reserved_semantic(const char *name) {
    return to_lower_case(name[0]) == 's' && to_lower_case(name[1]) == 'v' && name[2] == '_';
}

const SystemValue *find_system_value(const char *name, Point point, bool *is_known) {
    return find_row(system_values, is_reserved_semantic(name) ? COUNT_OF(system_values) : 0, name, point, is_known);
}

void report_unknown_system_value(Context *context, const Semantic *semantic) {
    Suggestion suggestion = {.wanted = semantic->name};
    for (size_t index = 0; index < COUNT_OF(system_values); index++)
        suggestion_consider(&suggestion, system_values[index].name);
    report_error(context, semantic->location, "'%s' is no system value, and names that start with 'SV_' are reserved",
                 semantic->text);
    if (suggestion.best != NULL)
        report_note(context, semantic->location, "did you mean '%s'?", suggestion.best);
}

const SystemValue *find_vulkan_builtin(const char *name, Point point, bool *is_known) {
    return find_row(vulkan_builtins, COUNT_OF(vulkan_builtins), name, point, is_known);
}

const SystemValue *find_direct3d9_value(const char *name, Point point) {
    bool is_known;
    return find_row(direct3d9_values, COUNT_OF(direct3d9_values), name, point, &is_known);
}

Semantic parse_semantic(Arena *arena, const Name *written, SourceLocation location) {
    uint32_t length = written->length, index = 0;
    while (length > 0 && written->text[length - 1] >= '0' && written->text[length - 1] <= '9')
        length--;
    for (uint32_t at = length; at < written->length; at++)
        index = index * 10 + (uint32_t)(written->text[at] - '0');
    return (Semantic){written->text, arena_copy_text(arena, written->text, length), index, location};
}

const char *describe_point(Point point) {
    static const char *const descriptions[] = {
        "a vertex shader's input",
        "a vertex shader's output",
        "a hull shader's input",
        "a hull shader's input patch",
        "a hull shader's output",
        "a patch-constant function's input",
        "a patch-constant function's output",
        "a domain shader's input",
        "a domain shader's patch",
        "a domain shader's output",
        "a geometry shader's input",
        "a geometry shader's input vertex",
        "a geometry shader's output",
        "a pixel shader's input",
        "a pixel shader's output",
        "a compute shader's input",
        "an amplification shader's input",
        "a mesh shader's input",
        "a mesh shader's vertex",
        "a mesh shader's primitive",
    };
    return descriptions[__builtin_ctz(point)];
}
