// The one table of differences between DXC's HLSL and glslang's. All switches off is DXC.
#pragma once

#include <stdbool.h>

typedef struct Dialect {
    // Syntax
    bool layout_qualifiers; // layout(binding = 1) and the like

    // Interface
    bool optional_semantics; // stage variables need none
} Dialect;

extern const Dialect glslang_dialect;
