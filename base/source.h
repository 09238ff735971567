// Source files, and the 32-bit locations that point into them or into macro expansions.
#pragma once

#include <stdint.h>

// Zero means "nowhere".
typedef uint32_t SourceLocation;

// Where the user would look: `#line` is applied, and a token from a macro stands at its outermost use.
typedef struct SourcePosition {
    const char *path;
    uint32_t line, column;
} SourcePosition;

typedef struct SourceMap SourceMap;

SourcePosition source_position(SourceMap *sources, SourceLocation location);
