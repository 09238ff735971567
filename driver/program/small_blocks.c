// C++'s `new` and `delete`, for SPIRV-Tools. Validating makes thousands of small blocks, and with malloc a quarter of
// its time goes to them. Only the static program has this file: elsewhere a library could pair it with its own.
#include <stdint.h>
#include <stdlib.h>

#include "driver/program/program.h"

#if defined(__linux__) && defined(__LP64__) // whose mangled names these are

enum { ALIGNMENT = 16, CLASS_COUNT = 32, SLAB_SIZE = 16 << 10 };

// Stands just before what `new` returns.
typedef struct Header {
    size_t size_class; // the block's size in units of ALIGNMENT, or zero if it is one of malloc's
} Header;

typedef struct FreeBlock {
    struct FreeBlock *next;
} FreeBlock;

// Slabs are never given back, so a thread keeps what its largest module has needed.
static _Thread_local struct {
    FreeBlock *free_blocks[CLASS_COUNT];
    char *next;
    size_t room;
} pool;

__attribute__((used)) void *operator_new(size_t size) __asm__("_Znwm");
__attribute__((used)) void operator_delete(void *block) __asm__("_ZdlPv");
__attribute__((used)) void operator_delete_sized(void *block, size_t size) __asm__("_ZdlPvm");

static char *allocate_after_header(size_t size) {
    char *memory = size < SIZE_MAX - ALIGNMENT ? malloc(ALIGNMENT + size) : NULL;
    if (memory == NULL)
        end_without_memory(NULL);
    return memory + ALIGNMENT;
}

static void *with_class(void *block, size_t size_class) {
    ((Header *)block)[-1].size_class = size_class;
    return block;
}

void *operator_new(size_t size) {
    if (size > (size_t)(CLASS_COUNT - 1) * ALIGNMENT - sizeof(Header))
        return with_class(allocate_after_header(size), 0);
    size_t size_class = (size + sizeof(Header) + ALIGNMENT - 1) / ALIGNMENT;
    FreeBlock *block = pool.free_blocks[size_class];
    if (block != NULL) {
        pool.free_blocks[size_class] = block->next;
        return block;
    }
    if (pool.room < size_class * ALIGNMENT) {
        pool.next = allocate_after_header(SLAB_SIZE);
        pool.room = SLAB_SIZE;
    }
    pool.next += size_class * ALIGNMENT;
    pool.room -= size_class * ALIGNMENT;
    return with_class(pool.next - size_class * ALIGNMENT, size_class);
}

void operator_delete(void *block) {
    if (block == NULL)
        return;
    size_t size_class = ((Header *)block)[-1].size_class;
    if (size_class == 0) {
        free((char *)block - ALIGNMENT);
        return;
    }
    ((FreeBlock *)block)->next = pool.free_blocks[size_class];
    pool.free_blocks[size_class] = block;
}

void operator_delete_sized(void *block, size_t size) {
    (void)size;
    operator_delete(block);
}

#endif
