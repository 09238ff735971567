// Everything that a command line or a library caller can ask of one compilation. Every spelling fills this struct.
#pragma once

#include <stdbool.h>

#include "base/dialect.h"
#include "base/list.h"

// In the order of DXC's __SHADER_STAGE_* macros.
typedef enum Stage {
    STAGE_PIXEL,
    STAGE_VERTEX,
    STAGE_GEOMETRY,
    STAGE_HULL,
    STAGE_DOMAIN,
    STAGE_COMPUTE,
    STAGE_LIBRARY,
    STAGE_RAY_GENERATION,
    STAGE_INTERSECTION,
    STAGE_ANY_HIT,
    STAGE_CLOSEST_HIT,
    STAGE_MISS,
    STAGE_CALLABLE,
    STAGE_MESH,
    STAGE_AMPLIFICATION,
    STAGE_COUNT,
} Stage;

static inline bool is_ray_stage(Stage stage) {
    return stage >= STAGE_RAY_GENERATION && stage <= STAGE_CALLABLE;
}

typedef enum OptimizationLevel { LEVEL_NONE, LEVEL_DEFAULT, LEVEL_SIZE } OptimizationLevel;
typedef enum BufferLayout { LAYOUT_DEFAULT, LAYOUT_GL, LAYOUT_DX, LAYOUT_SCALAR } BufferLayout;
typedef enum Denormals { DENORMALS_ANY, DENORMALS_PRESERVE, DENORMALS_FLUSH } Denormals;
// Each includes those before it.
typedef enum DebugLevel { DEBUG_NONE, DEBUG_FILES, DEBUG_SOURCE, DEBUG_LINES } DebugLevel;

enum { HLSL_202X = 2029, ALL_SPACES = -1 };

// As in a module's header.
#define SPIRV_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)

typedef LIST(const char *) StringList;

typedef struct MacroOption {
    const char *text; // NAME, NAME=VALUE or NAME(a)=VALUE
    bool undefines;
} MacroOption;

typedef struct BindingShift {
    char register_class; // b, t, s or u; C for combined samplers; see also `shifts_by_descriptor_type`
    int32_t amount;
    int32_t space; // or ALL_SPACES
} BindingShift;

typedef struct FixedBinding {
    bool is_given;
    uint32_t binding, set;
} FixedBinding;

typedef struct RegisterBinding {
    char register_class;
    uint32_t number, space;
    uint32_t binding, set;
} RegisterBinding;

typedef struct Options {
    // The source
    const char *input_path;
    LIST(MacroOption) macros;
    StringList include_folders;
    bool prefers_include_folders; // to the folders of the outer including files, as glslc does
    StringList preamble;          // lines before the source
    bool ignores_line_directives;
    bool reads_stage_pragma; // #pragma shader_stage; the driver sets `stage` once the source is parsed
    Dialect dialect;
    uint32_t language_version; // 2016, 2017, 2018, 2021 or HLSL_202X
    bool enable_16bit_types;
    bool row_major_default; // -Zpr
    bool strict;            // -Ges
    bool ieee_strict;       // -Gis
    bool finite_math_only;
    Denormals denormals; // of 32-bit floats

    // The target
    Stage stage;
    uint32_t shader_model;      // 65 for 6.5
    const char *entry_point;    // in the source
    const char *entry_name;     // in the module, if it differs
    uint32_t vulkan_minor;      // Vulkan 1.N
    bool universal_environment; // plain SPIR-V, without Vulkan's rules
    uint32_t spirv_version;
    StringList allowed_extensions; // empty allows all; "KHR" stands for every KHR extension
    bool vulkan_memory_model;
    bool maximal_reconvergence;

    // The interface
    BufferLayout layout;
    LIST(BindingShift) binding_shifts;
    LIST(RegisterBinding) register_bindings;
    FixedBinding globals_binding, resource_heap, sampler_heap, counter_heap;
    uint32_t default_space; // -auto-binding-space
    bool native_heaps;      // -fspv-use-descriptor-heap
    bool auto_shift_bindings;
    bool invert_y;
    bool dx_position_w;
    bool nonzero_base_instance, nonzero_base_vertex;
    bool alphabetical_stage_order;
    bool flatten_resource_arrays;
    bool legacy_buffer_matrix_order;
    bool unknown_image_format;
    bool reflect_decorations; // -fspv-reflect

    // Only in glslang's dialect. There a shift follows from a resource's type, not from its register's letter; it also
    // applies to [[vk::binding]], and automatic bindings start from it. `register_bindings` replace the number and set
    // of the registers that they name, in whatever space, before the shift; other resources are bound as usual.
    bool no_automatic_bindings;     // a resource or counter without a number gets binding 0, unshifted
    bool shifts_by_descriptor_type; // storage images and texel buffers take the shift 'i', storage buffers 'r'

    // The optimizer. The driver derives the four `keep` switches from the level and from their own flags.
    OptimizationLevel level;
    bool keep_names, keep_members, keep_bindings, keep_interface;
    bool inline_always;
    StringList passes; // --passes; empty means the level's own pipeline
    StringList disabled_passes, disabled_rules;
    struct Decisions *decisions; // under --search, or NULL
    bool verify_ir;
    const char *dump_ir_after; // a pass's name, "" for the final IR, or NULL

    // The output
    bool skip_validation;
    bool reflects; // so unused resources are declared in the IR too
    DebugLevel debug;
    bool describes_variables; // NonSemantic.Shader.DebugInfo.100; `debug` says whether it embeds the sources
    const char *compiler_name, *recorded_flags; // for that; the flags name no input or output

    // Diagnostics
    bool warnings_are_errors, suppress_warnings;
    uint32_t error_limit;     // zero for the default
    StringList warning_flags; // what follows each -W, in order
} Options;

static inline bool has_scalar_layout(const Options *options) {
    return options->layout == LAYOUT_DX || options->layout == LAYOUT_SCALAR;
}

static inline bool has_glslang_layout(const Options *options) {
    return options->dialect.glslang_layout && options->layout == LAYOUT_DEFAULT;
}
