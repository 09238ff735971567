// What every phase of one compilation shares. Nothing mutable is global, so compilations can run in parallel.
#pragma once

#include <setjmp.h>

#include "base/diagnostics.h"
#include "base/names.h"
#include "base/options.h"

struct Context {
    Arena *arena;
    const Options *options;
    NameTable names;
    SourceMap *sources;
    Diagnostics diagnostics;
    struct BorrowedArena *borrowed_arenas;
    // Whoever creates the context sets this with setjmp. Fatal errors and exhausted memory leave through it.
    jmp_buf escape;
};

// Also makes exhaustion of `arena` a fatal error, until the context is released. NULL if memory is out already.
Context *context_create(Arena *arena, const Options *options);
// An empty arena that is released with the context, however the compilation ends.
Arena *context_create_arena(Context *context);
// Releases what context_create_arena gave out. The main arena stays its owner's.
void context_release(Context *context);

static inline const Name *intern(Context *context, const char *text) {
    return names_intern(&context->names, context->arena, text, strlen(text));
}

static inline bool has_errors(const Context *context) {
    return context->diagnostics.error_count > 0;
}
