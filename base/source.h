// Source files, and the 32-bit locations that point into them, into macro expansions or at numbered tokens.
#pragma once

#include <stdbool.h>

#include "base/list.h"

// Zero means "nowhere".
typedef uint32_t SourceLocation;

// Where the user would look: `#line` is applied, and a token from a macro stands at its outermost use.
typedef struct SourcePosition {
    const char *path;
    uint32_t line, column;
} SourcePosition;

typedef struct WarningRule WarningRule;

// What directives have set, from one place in a file up to the next mark.
typedef struct SourceMark {
    SourceLocation location;
    const char *path;
    uint32_t line_shift; // added to the physical line, modulo 2^32
    const WarningRule *warning_rules;
} SourceMark;

// One inclusion of a file. Its byte N has the location `start + N`.
typedef struct SourceFile {
    const char *path;
    const char *text;
    uint32_t size;
    SourceLocation start;
    SourceLocation included_at; // zero for the main file and for the predefined macros
    LIST(SourceMark) marks;
    LIST(uint32_t) line_starts; // computed when first needed
} SourceFile;

// One use of a macro. The token that is spelled at `definition + N` has the location `start + N`.
typedef struct SourceExpansion {
    SourceLocation start, definition, use;
    const char *macro_name;
} SourceExpansion;

typedef LIST(SourceExpansion) SourceExpansions;

// A token may be known by its number in the preprocessor's output. A tree with such locations serves every source that
// gives the same tokens, whichever files and macros they came from.
#define FIRST_TOKEN_LOCATION 0x40000000u

// A zeroed map with an arena is empty.
typedef struct SourceMap {
    Arena *arena;
    LIST(SourceFile *) files;               // in order of inclusion
    LIST(SourceExpansions) expansion_pages; // a source may have millions, and one list would be copied again and again
    LIST(SourceLocation) tokens;            // where each numbered one stands
    uint32_t file_bytes, expansion_bytes;
} SourceMap;

// A physical line, without its line break.
typedef struct SourceLine {
    const char *text;
    uint32_t length;
    uint32_t number, column;
} SourceLine;

SourcePosition source_position(SourceMap *sources, SourceLocation location);

// These two return NULL or zero when the locations are used up.
SourceFile *source_add_file(SourceMap *sources, const char *path, const char *text, size_t size,
                            SourceLocation included_at);
SourceLocation source_add_expansion(SourceMap *sources, const char *macro_name, SourceLocation definition,
                                    uint32_t size, SourceLocation use);
// Marks must be added in the order of their locations.
void source_add_mark(SourceMap *sources, SourceFile *file, SourceMark mark);

// Where a numbered token stands, in a file or an expansion. Any other location is returned as it is.
SourceLocation source_resolve(const SourceMap *sources, SourceLocation location);
// NULL unless the location lies in an expansion.
const SourceExpansion *source_expansion(const SourceMap *sources, SourceLocation location);
// These three look at the outermost use of a token from a macro. The location must not be zero.
SourceFile *source_file(const SourceMap *sources, SourceLocation location);
SourceMark source_mark(const SourceMap *sources, SourceLocation location);
SourceLine source_line(SourceMap *sources, SourceLocation location);
