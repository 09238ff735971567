// The arena's chunks. Each is zeroed just before it is used: allocating then only moves a pointer, through cached
// memory.
#include "base/arena.h"

#include <stdarg.h>
#include <stdbool.h>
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
};

struct ArenaChunk {
    ArenaChunk *next;
    uint32_t used; // of a spare chunk: the bytes that are no longer zero
    bool is_shared;
    _Alignas(8) char bytes[];
};

static ArenaChunk *create_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = size < SIZE_MAX / 2 ? calloc(1, sizeof(ArenaChunk) + size) : NULL;
    if (chunk == NULL && arena->on_exhausted != NULL)
        arena->on_exhausted(arena->owner);
    return chunk;
}

static ArenaChunk *take_shared_chunk(Arena *arena) {
    ArenaChunk *chunk = arena->spare_chunks;
    if (chunk == NULL)
        return create_chunk(arena, CHUNK_SIZE);
    arena->spare_chunks = chunk->next;
    memset(chunk->bytes, 0, chunk->used);
    return chunk;
}

void *arena_allocate_in_new_chunk(Arena *arena, size_t size) {
    bool is_shared = SHARES_CHUNKS && size <= LARGE_REQUEST;
    ArenaChunk *chunk = is_shared ? take_shared_chunk(arena) : create_chunk(arena, size);
    if (chunk == NULL)
        return NULL;
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    chunk->is_shared = is_shared;
    if (is_shared) {
        arena->next = chunk->bytes + size;
        arena->end = chunk->bytes + CHUNK_SIZE;
    }
    return chunk->bytes;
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

void arena_reset(Arena *arena) {
    for (ArenaChunk *chunk = arena->chunks, *next = NULL; chunk != NULL; chunk = next) {
        next = chunk->next;
        if (!chunk->is_shared) {
            free(chunk);
            continue;
        }
        chunk->used = arena->end == chunk->bytes + CHUNK_SIZE ? (uint32_t)(arena->next - chunk->bytes) : CHUNK_SIZE;
        chunk->next = arena->spare_chunks;
        arena->spare_chunks = chunk;
    }
    arena->chunks = NULL;
    arena->next = arena->end = NULL;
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
