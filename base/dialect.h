// The one table of differences between DXC's HLSL and glslang's. All switches off is DXC.
#pragma once

#include <stdbool.h>

typedef struct Dialect {
    // Syntax
    bool layout_qualifiers;       // layout(binding = 1) and the like
    bool effect_syntax;           // state blocks and annotations get no warning; sampler2D and its kin are samplers
    bool type_names_as_variables; // float float;
    bool loose_declarations;      // unnamed cbuffers, repeated field names, a stray comma or a missing semicolon
    bool expands_before_pasting;  // the operands of ##, as FXC does; also on request
    bool glslang_macros;          // predefines glslang's macros in place of DXC's

    // Built-ins
    bool glslang_intrinsics; // those of sema/builtins/glslang.def; a texture's index may be truncated
    bool struct_texels;      // a texture that is only read may be of a small struct
    bool only_pixels_derive; // other stages sample level 0, and never group their threads into quads

    // Language
    bool eager_logic;              // &&, || and ?: evaluate all their operands, and work on vectors
    bool loose_constructors;       // float4(1), float2(v), float3x3(m), Light(a, b)
    bool padded_initializers;      // a list's items go to the members in turn, and what is missing is zero
    bool aggregate_equality;       // == and != on structs and arrays
    bool warns_of_matrix_products; // glslang takes `*` between matrices for mul, against HLSL's rule
    bool constant_globals;         // a `const` global outside a cbuffer is `static const`

    // Stage variables
    bool optional_semantics;   // they need none, and a system value out of its place is an ordinary variable
    bool fields_keep_builtins; // a field's built-in semantic wins over its struct's semantic
    bool optional_attributes;  // [numthreads] may be missing
    bool domain_repeats_modes; // a domain shader takes [partitioning] and [outputtopology] too
    bool counted_locations;    // locations count up in order of declaration, whatever others have been given
    bool aligned_distances;    // a clip or cull distance does not straddle a group of four

    // Resources
    bool uniform_parameters;    // an entry point's `uniform` parameters are globals
    bool binds_used_resources;  // only they take a free number, and a counter follows its buffer
    bool glslang_layout;        // glslang's offsets
    bool glslang_names;         // $Global, @data, input.position
    bool full_precision_images; // an implied image format has 32 bits a channel, and four channels in place of three

    // Only on request
    bool direct3d9; // sampler2D and its kin hold their texture, for tex2D; POSITION, VPOS and COLOR are system values
    bool combines_samplers; // every sampled texture holds its sampler, and sampler variables do not exist
    bool clamps_nan_away;   // clamp and saturate prefer a number to a NaN, as min and max do
} Dialect;

extern const Dialect glslang_dialect;
