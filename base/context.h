// What every phase of one compilation shares. Nothing mutable is global, so compilations can run in parallel.
#pragma once

#include <setjmp.h>

#include "base/diagnostics.h"
#include "base/names.h"
#include "base/options.h"

struct Context {
    Arena *arena;
    // These are `arena` too, except in a batch, where they outlive the compilation.
    Arena *name_arena;
    Arena *type_arena; // for what the parser and the checker make and the IR may point at
    const Options *options;
    NameTable names;
    struct Word *latest_word; // the chain of all that this compilation has made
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

static inline const Name *intern_text(Context *context, const char *text, size_t length) {
    return names_intern(&context->names, context->name_arena, text, length);
}

static inline const Name *intern(Context *context, const char *text) {
    return intern_text(context, text, strlen(text));
}

// With the warnings that were dropped, which other flags or pragmas would show.
static inline uint32_t count_reports(const Context *context) {
    return context->diagnostics.list.count + context->diagnostics.dropped_count;
}

static inline bool has_errors(const Context *context) {
    return context->diagnostics.error_count > 0;
}
