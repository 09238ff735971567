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

    // Interface
    bool optional_semantics; // stage variables need none
} Dialect;

extern const Dialect glslang_dialect;
