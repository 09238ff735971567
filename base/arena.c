// The arena's chunks. Each is zeroed in steps, just before it is used: allocating then only moves a pointer, through
// cached memory, and most arenas never pay for a whole chunk.
#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// AddressSanitizer sees an overrun only if it leaves a block of malloc's, so under it nothing shares a chunk.
#if defined(__SANITIZE_ADDRESS__)
#define SHARES_CHUNKS 0
#elif defined(__has_feature)
#define SHARES_CHUNKS (!__has_feature(address_sanitizer))
#else
#define SHARES_CHUNKS 1
#endif

enum {
    CHUNK_SIZE = 64 * 1024,
    // Larger requests get a chunk of their own, which bounds what is wasted at the end of a shared one.
    LARGE_REQUEST = CHUNK_SIZE / 4,
    ZEROED_AT_ONCE = 2048, // beyond this, memset turns to an instruction that is slow to start
};

struct ArenaChunk {
    ArenaChunk *next;
    size_t used;      // once the arena has left it
    uint32_t zeroed;  // of a spare chunk: only the bytes from `used` up to here are still zero
    uint32_t holders; // the arena, while it uses the chunk, and each image of it
    bool is_shared;   // by several allocations. It is kept as a spare one, and any other is freed with its last holder
    bool is_restored; // only within arena_restore
    _Alignas(8) char bytes[];
};

static ArenaChunk *add_chunk(Arena *arena, ArenaChunk *chunk) {
    if (chunk == NULL) {
        if (arena->on_exhausted != NULL)
            arena->on_exhausted(arena->owner);
        return NULL;
    }
    chunk->next = arena->chunks;
    chunk->holders++;
    return arena->chunks = chunk;
}

static void leave_chunk(Arena *arena) {
    ArenaChunk *chunk = arena->current;
    if (chunk == NULL)
        return;
    chunk->used = (size_t)(arena->next - chunk->bytes);
    chunk->zeroed = (uint32_t)(arena->end - chunk->bytes);
}

static ArenaChunk *create_shared_chunk(void) {
    ArenaChunk *chunk = malloc(sizeof(ArenaChunk) + CHUNK_SIZE);
    if (chunk != NULL)
        *chunk = (ArenaChunk){.is_shared = true};
    return chunk;
}

// A full one is zeroed in steps again, since it has left the nearest cache.
static bool enter_shared_chunk(Arena *arena) {
    ArenaChunk *spare = arena->spare_chunks;
    if (spare != NULL)
        arena->spare_chunks = spare->next;
    ArenaChunk *chunk = add_chunk(arena, spare != NULL ? spare : create_shared_chunk());
    if (chunk == NULL)
        return false;
    leave_chunk(arena);
    arena->current = chunk;
    arena->next = arena->end = chunk->bytes;
    if (spare != NULL && spare->used < ZEROED_AT_ONCE) {
        memset(spare->bytes, 0, spare->used);
        arena->end += spare->zeroed;
    }
    return true;
}

void *arena_allocate_slowly(Arena *arena, size_t size) {
    if (!SHARES_CHUNKS || size > LARGE_REQUEST) {
        ArenaChunk *chunk = add_chunk(arena, size < SIZE_MAX / 2 ? calloc(1, sizeof(ArenaChunk) + size) : NULL);
        if (chunk == NULL)
            return NULL;
        chunk->used = size;
        return chunk->bytes;
    }
    bool fits = arena->current != NULL && size < (size_t)(arena->current->bytes + CHUNK_SIZE - arena->next);
    if (!fits && !enter_shared_chunk(arena))
        return NULL;
    char *memory = arena->next;
    arena->next += size;
    if (arena->next >= arena->end) {
        size_t reach = (size_t)(arena->next - arena->current->bytes) / ZEROED_AT_ONCE + 1;
        char *end = arena->current->bytes + reach * ZEROED_AT_ONCE;
        memset(arena->end, 0, (size_t)(end - arena->end));
        arena->end = end;
    }
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_allocate(arena, size);
    return size > 0 ? memcpy(copy, data, size) : copy;
}

char *arena_copy_text(Arena *arena, const char *text, size_t length) {
    char *copy = arena_allocate(arena, length + 1);
    return length > 0 ? memcpy(copy, text, length) : copy;
}

char *arena_format_list(Arena *arena, const char *format, va_list arguments) {
    char buffer[256];
    va_list again;
    va_copy(again, arguments);
    int written = vsnprintf(buffer, sizeof buffer, format, again);
    va_end(again);

    size_t length = written > 0 ? (size_t)written : 0;
    if (length < sizeof buffer)
        return arena_copy_text(arena, buffer, length);
    char *text = arena_allocate(arena, length + 1);
    (void)vsnprintf(text, length + 1, format, arguments);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

static void let_go(ArenaChunk *chunk) {
    if (--chunk->holders == 0 && !chunk->is_shared)
        free(chunk);
}

void arena_reset(Arena *arena) {
    leave_chunk(arena);
    for (ArenaChunk *chunk = arena->chunks, *next = NULL; chunk != NULL; chunk = next) {
        next = chunk->next;
        if (chunk->is_shared) {
            chunk->next = arena->spare_chunks;
            arena->spare_chunks = chunk;
        }
        let_go(chunk);
    }
    arena->current = arena->chunks = NULL;
    arena->next = arena->end = NULL;
}

void arena_trim(Arena *arena) {
    for (ArenaChunk **link = &arena->spare_chunks; *link != NULL;) {
        ArenaChunk *chunk = *link;
        if (chunk->holders > 0) {
            link = &chunk->next;
            continue;
        }
        *link = chunk->next;
        free(chunk);
    }
}

static void free_chunks(ArenaChunk *chunk) {
    while (chunk != NULL) {
        ArenaChunk *next = chunk->next;
        free(chunk);
        chunk = next;
    }
}

void arena_release(Arena *arena) {
    free_chunks(arena->chunks);
    free_chunks(arena->spare_chunks);
    *arena = (Arena){.on_exhausted = arena->on_exhausted, .owner = arena->owner};
}

size_t arena_size(const Arena *arena) {
    size_t size = 0;
    for (const ArenaChunk *chunk = arena->chunks; chunk != NULL; chunk = chunk->next)
        size += chunk->is_shared ? CHUNK_SIZE : chunk->used;
    return size;
}

// ---- Images

typedef struct SavedChunk {
    ArenaChunk *chunk;
    const char *bytes;
    size_t size;
} SavedChunk;

bool arena_save(Arena *arena, ArenaImage *image) {
    leave_chunk(arena);
    *image = (ArenaImage){.current = arena->current};
    for (const ArenaChunk *chunk = arena->chunks; chunk != NULL; chunk = chunk->next) {
        image->chunk_count++;
        image->size += sizeof(SavedChunk) + chunk->used;
    }
    SavedChunk *saved = image->chunks = malloc(image->size + 1);
    if (saved == NULL)
        return false;
    char *bytes = (char *)(saved + image->chunk_count);
    for (ArenaChunk *chunk = arena->chunks; chunk != NULL; chunk = chunk->next) {
        *saved++ = (SavedChunk){chunk, memcpy(bytes, chunk->bytes, chunk->used), chunk->used};
        bytes += chunk->used;
        chunk->holders++;
    }
    return true;
}

void arena_restore(Arena *arena, const ArenaImage *image) {
    arena_reset(arena);
    for (uint32_t index = 0; index < image->chunk_count; index++)
        image->chunks[index].chunk->is_restored = true;
    for (ArenaChunk **link = &arena->spare_chunks; *link != NULL;) {
        if ((*link)->is_restored)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
    for (uint32_t index = image->chunk_count; index-- > 0;) {
        SavedChunk saved = image->chunks[index];
        memcpy(add_chunk(arena, saved.chunk)->bytes, saved.bytes, saved.size);
        saved.chunk->is_restored = false;
        saved.chunk->used = saved.size;
        saved.chunk->zeroed = saved.chunk->is_shared ? (uint32_t)saved.size : 0;
    }
    arena->current = image->current;
    if (image->current != NULL)
        arena->next = arena->end = image->current->bytes + image->current->used;
}

void arena_release_image(ArenaImage *image) {
    for (uint32_t index = 0; index < image->chunk_count; index++)
        let_go(image->chunks[index].chunk);
    free(image->chunks);
}
