// The start and the end of a compilation.
#include "base/context.h"

typedef struct BorrowedArena {
    Arena arena;
    struct BorrowedArena *next;
} BorrowedArena;

// One allocation, so that there is only one failure to handle before `escape` is set.
typedef struct ContextStorage {
    Context context;
    SourceMap sources;
    Diagnostic first_diagnostics[4];
    Arena arena_before;
} ContextStorage;

static void leave_without_memory(void *context) {
    report_exhausted_memory(context);
}

Context *context_create(Arena *arena, const Options *options) {
    ContextStorage *storage = ARENA_NEW(arena, ContextStorage);
    if (storage == NULL)
        return NULL;
    Context *context = &storage->context;
    context->arena = context->name_arena = context->type_arena = arena;
    context->options = options;
    context->sources = &storage->sources;
    context->sources->arena = arena;
    context->diagnostics.list.items = storage->first_diagnostics;
    context->diagnostics.list.capacity = COUNT_OF(storage->first_diagnostics);
    storage->arena_before = *arena;
    arena->on_exhausted = leave_without_memory;
    arena->owner = context;
    return context;
}

Arena *context_create_arena(Context *context) {
    BorrowedArena *borrowed = ARENA_NEW(context->arena, BorrowedArena);
    *borrowed = (BorrowedArena){{.on_exhausted = leave_without_memory, .owner = context}, context->borrowed_arenas};
    context->borrowed_arenas = borrowed;
    return &borrowed->arena;
}

void context_release(Context *context) {
    for (BorrowedArena *borrowed = context->borrowed_arenas; borrowed != NULL; borrowed = borrowed->next)
        arena_release(&borrowed->arena);
    context->borrowed_arenas = NULL;
    const ContextStorage *storage = (const ContextStorage *)context;
    context->arena->on_exhausted = storage->arena_before.on_exhausted;
    context->arena->owner = storage->arena_before.owner;
}
