// Runs SPIR-V on Mesa's lavapipe. A Vulkan error ends the process with a message.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum ValueKind { VALUES_UINT, VALUES_INT, VALUES_FLOAT, VALUES_DOUBLE, VALUES_UINT64 } ValueKind;

typedef struct Values {
    ValueKind kind;
    size_t size;       // in bytes
    const void *bytes; // NULL stands for zeros
} Values;

#define VALUES_OF(value_kind, Type, ...) \
    ((Values){value_kind, sizeof((Type[]){__VA_ARGS__}), (const Type[]){__VA_ARGS__}})
#define UINTS(...) VALUES_OF(VALUES_UINT, uint32_t, __VA_ARGS__)
#define INTS(...) VALUES_OF(VALUES_INT, int32_t, __VA_ARGS__)
#define FLOATS(...) VALUES_OF(VALUES_FLOAT, float, __VA_ARGS__)
#define DOUBLES(...) VALUES_OF(VALUES_DOUBLE, double, __VA_ARGS__)
#define UINT64S(...) VALUES_OF(VALUES_UINT64, uint64_t, __VA_ARGS__)
#define ZEROS(word_count) ((Values){VALUES_UINT, sizeof(uint32_t) * (word_count), NULL})

typedef enum BindingKind {
    BIND_STORAGE_BUFFER, // structured and byte-address buffers, counters, tbuffer
    BIND_UNIFORM_BUFFER, // cbuffer, ConstantBuffer, $Globals
    BIND_TEXEL_BUFFER,   // Buffer<T>
    BIND_RW_TEXEL_BUFFER,
    BIND_TEXTURE,
    BIND_RW_TEXTURE,
    BIND_SAMPLER,            // clamps; nearest unless `linear`
    BIND_COMPARISON_SAMPLER, // passes where the reference is less than the texel
    BIND_COMBINED_SAMPLER,   // a texture with its sampler
} BindingKind;

typedef enum TextureShape {
    SHAPE_2D,
    SHAPE_2D_ARRAY,
    SHAPE_1D,
    SHAPE_1D_ARRAY,
    SHAPE_3D,
    SHAPE_CUBE,
    SHAPE_CUBE_ARRAY,
} TextureShape;

// One binding of set 0. A number left at zero means 1.
typedef struct GpuBinding {
    BindingKind kind;
    Values data;    // the contents before the run; if absent, as many zeros as `expect` has values
    Values expect;  // how the contents must begin after the run
    uint32_t count; // an array of descriptors, which share `data` and `expect` evenly

    // A texel is `channels` (1, 2 or 4) 32-bit values of the data's kind. Mip levels follow each other in the data.
    uint32_t channels;
    TextureShape shape;
    uint32_t width, height, depth, mips; // `depth` also counts layers and cube faces
    bool is_depth;                       // a one-channel float texture for comparison samplers
    bool linear;
} GpuBinding;

typedef enum GpuStage { GPU_COMPUTE, GPU_VERTEX, GPU_HULL, GPU_DOMAIN, GPU_GEOMETRY, GPU_PIXEL, GPU_STAGES } GpuStage;

enum { GPU_BINDINGS = 16, GPU_TARGET_SIZE = 4 };

typedef struct GpuShader {
    const uint32_t *words; // NULL if the stage is absent
    size_t word_count;
    const char *entry_point;
} GpuShader;

// A dispatch, or a draw of triangles (patches of three, with a hull shader) into a target that starts as zeros.
typedef struct GpuWork {
    GpuShader shaders[GPU_STAGES];
    const GpuBinding *bindings; // GPU_BINDINGS of them, by binding number
    Values push_constants;
    Values specialization; // one 32-bit value for each constant id from 0
    uint32_t groups[3];
    uint32_t repetitions; // further dispatches, for timing
    Values vertices;      // for each vertex, a float4 for each location
    uint32_t vertex_count;
} GpuWork;

typedef struct GpuOutcome {
    void *contents[GPU_BINDINGS];
    float pixels[GPU_TARGET_SIZE][GPU_TARGET_SIZE][4]; // by row, column and channel
    double pipeline_seconds;
    double first_run_seconds; // lavapipe generates its machine code only now
    double best_run_seconds;  // of the repetitions
} GpuOutcome;

GpuOutcome gpu_run(const GpuWork *work);
void gpu_free_outcome(GpuOutcome *outcome);
