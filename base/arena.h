// Bump allocation. A compilation owns an arena and releases it in one step; a pass borrows a scratch arena.
#pragma once

#include <assert.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ArenaChunk ArenaChunk;

typedef struct Arena {
    char *next, *end; // of the zeroed room in `current`
    ArenaChunk *current;
    ArenaChunk *chunks;
    ArenaChunk *spare_chunks; // from before a reset
    // Called when memory runs out. It must not return, so that no caller has to test an allocation.
    void (*on_exhausted)(void *owner);
    void *owner;
} Arena;

void *arena_allocate_slowly(Arena *arena, size_t size);

// Zeroed memory, aligned to 8 bytes.
static inline void *arena_allocate(Arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    if (size >= (size_t)(arena->end - arena->next))
        return arena_allocate_slowly(arena, size);
    void *memory = arena->next;
    arena->next += size;
    return memory;
}

// Windows' jmp_buf needs 16 bytes. For every other type, this compiles to the above.
static inline void *arena_allocate_aligned(Arena *arena, size_t size, size_t alignment) {
    if (alignment <= 8)
        return arena_allocate(arena, size);
    char *memory = arena_allocate(arena, size + alignment);
    return memory == NULL ? NULL : memory + (0 - (uintptr_t)memory) % alignment;
}

typedef enum Direction { FORWARDS = 1, BACKWARDS = -1 } Direction;

// For a walk that meets nodes roughly in the order of their allocation. Following pointers, the processor would wait
// for each node in turn, and its own prefetching does not see through their uneven sizes.
static inline void prefetch_along(const void *node, Direction direction) {
    enum { DISTANCE = 2048, LINE = 64 };
    const char *ahead = (const char *)((uintptr_t)node + (uintptr_t)((intptr_t)direction * DISTANCE));
    __builtin_prefetch(ahead);
    __builtin_prefetch(ahead + LINE);
    __builtin_prefetch(ahead + (ptrdiff_t)2 * LINE);
    __builtin_prefetch(ahead + (ptrdiff_t)3 * LINE);
}

void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_copy_text(Arena *arena, const char *text, size_t length);
__attribute__((format(printf, 2, 3))) char *arena_format(Arena *arena, const char *format, ...);
__attribute__((format(printf, 2, 0))) char *arena_format_list(Arena *arena, const char *format, va_list arguments);

// Forgets every allocation, but keeps memory for the next user.
void arena_reset(Arena *arena);
// Frees the memory that was so kept, unless an image needs it.
void arena_trim(Arena *arena);
void arena_release(Arena *arena);
// What it has taken from the heap.
size_t arena_size(const Arena *arena);

// A copy of an arena's contents. Restoring puts every byte back at its address, so pointers into the arena hold again.
typedef struct ArenaImage {
    struct SavedChunk *chunks;
    ArenaChunk *current;
    uint32_t chunk_count;
    size_t size;
} ArenaImage;

// Returns false if memory is out. An arena's images must be released before it is.
bool arena_save(Arena *arena, ArenaImage *image);
// Forgets every allocation that the image does not hold.
void arena_restore(Arena *arena, const ArenaImage *image);
void arena_release_image(ArenaImage *image);

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate_aligned(arena, sizeof(Type), _Alignof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, sizeof(Type) * (size_t)(count)))
