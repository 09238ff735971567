// The one table of differences between DXC's HLSL and glslang's. All switches off is DXC.
#pragma once

#include <stdbool.h>

typedef struct Dialect {
    // Syntax
    bool layout_qualifiers; // layout(binding = 1) and the like
    bool effect_syntax;     // state blocks and annotations pass without a warning; sampler2D and its kin are samplers
    bool type_names_as_variables; // float float;
    bool loose_declarations;      // unnamed cbuffers, a trailing comma or a missing semicolon after some declarations
    bool glslang_macros;          // predefines glslang's macros in place of DXC's

    // Built-ins
    bool glslang_intrinsics; // those of sema/builtins/glslang.def; a texture's index may be truncated
    bool only_pixels_derive; // other stages sample level 0, and never group their threads into quads

    // Interface
    bool optional_semantics;   // stage variables need none, and a system value out of its place is an ordinary variable
    bool optional_attributes;  // [numthreads] and SV_OutputControlPointID may be missing
    bool domain_repeats_modes; // a domain shader takes [partitioning] and [outputtopology] too
    bool counted_locations;    // locations count up in order of declaration, whatever others have been given
    bool uniform_parameters;   // an entry point's `uniform` parameters are globals
    bool
        binds_used_resources; // only they take a free number, each part of a struct apart, counters after their buffers
    bool glslang_layout;      // glslang's offsets
    bool glslang_names;       // $Global, @data, input.position
    bool full_precision_images; // an implied image format has 32 bits a channel, and four channels in place of three
} Dialect;

extern const Dialect glslang_dialect;
