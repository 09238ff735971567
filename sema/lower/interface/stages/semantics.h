// What each semantic means at each point of the pipeline.
#pragma once

#include "sema/types.h"
#include "ssa/spirv.h"

// Where a stage variable stands. Each is one bit, so that a table can list several.
typedef enum Point {
    VERTEX_IN = 1 << 0,
    VERTEX_OUT = 1 << 1,
    HULL_IN = 1 << 2,
    HULL_POINT_IN = 1 << 3,
    HULL_POINT_OUT = 1 << 4,
    PATCH_IN = 1 << 5, // of the patch-constant function
    PATCH_OUT = 1 << 6,
    DOMAIN_IN = 1 << 7,
    DOMAIN_POINT_IN = 1 << 8,
    DOMAIN_OUT = 1 << 9,
    GEOMETRY_IN = 1 << 10,
    GEOMETRY_VERTEX_IN = 1 << 11,
    GEOMETRY_OUT = 1 << 12,
    PIXEL_IN = 1 << 13,
    PIXEL_OUT = 1 << 14,
    COMPUTE_IN = 1 << 15,
    AMPLIFICATION_IN = 1 << 16,
    MESH_IN = 1 << 17,
    MESH_VERTEX_OUT = 1 << 18,
    MESH_PRIMITIVE_OUT = 1 << 19,
} Point;

enum {
    // What the rasterizer may receive
    RASTER_OUTPUTS = VERTEX_OUT | DOMAIN_OUT | GEOMETRY_OUT | MESH_VERTEX_OUT,
    OUTPUT_POINTS = RASTER_OUTPUTS | HULL_POINT_OUT | PATCH_OUT | PIXEL_OUT | MESH_PRIMITIVE_OUT,
    // Where a semantic of the user's own may stand
    VARYING_POINTS = (OUTPUT_POINTS & ~PIXEL_OUT) | VERTEX_IN | HULL_POINT_IN | DOMAIN_IN | DOMAIN_POINT_IN |
                     GEOMETRY_VERTEX_IN | PIXEL_IN,
};

typedef struct Semantic {
    const char *text; // as DXC puts it in a variable's name; NULL if there is no semantic
    const char *name; // without the index
    uint32_t index;
    SourceLocation location;
} Semantic;

// In `array_length`: as long as all that is declared for this built-in.
enum { SHARED_ARRAY = 255 };

typedef struct SystemValue {
    const char *name;
    uint32_t points;
    SpvBuiltIn builtin; // SpvBuiltInMax for an ordinary variable with a location
    ScalarKind scalar;
    uint8_t lanes;
    uint8_t array_length;  // 0 if it is no array
    SpvExecutionMode mode; // that writing it implies beside DepthReplacing, or 0
} SystemValue;

Semantic parse_semantic(Arena *arena, const Name *written, SourceLocation location);
// Both give NULL if the name means nothing at this point. `is_known` then tells whether it does at another.
const SystemValue *find_system_value(const char *name, Point point, bool *is_known);
const SystemValue *find_vulkan_builtin(const char *name, Point point, bool *is_known);
// Whether it starts with "SV_".
bool is_reserved_semantic(const char *name);
void report_unknown_system_value(Context *context, const Semantic *semantic);
// The system value that Direct3D 9 meant by this semantic at this point, or NULL.
const SystemValue *find_direct3d9_value(const char *name, Point point);
// As in "a pixel shader's input".
const char *describe_point(Point point);
