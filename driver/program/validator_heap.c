// C++'s `new` and `delete`, for the static release program alone; the library leaves them to its host. The validator
// makes some twenty small blocks for each instruction, and with malloc that is a quarter of its time. Here blocks are
// cut from a slab one after another, and the slab is freed with the last of them.
#include <stdlib.h>

#include "driver/program/program.h"

#ifdef HLSLC_STATIC_PROGRAM

enum {
    ALIGNMENT = 16, // as `new` promises
    SLAB_SIZE = 16 << 10,
    LARGE_BLOCK = SLAB_SIZE / 8, // gets a slab of its own
};

// Each block starts with the address of its slab, after which the memory is aligned.
typedef struct Slab {
    size_t holders; // its blocks, and the thread that is cutting it
    char blocks[];
} Slab;

static _Thread_local struct {
    Slab *slab;
    size_t left;
} current;

void *allocate_for_validator(size_t size) __asm__("_Znwm");
void release_for_validator(void *memory) __asm__("_ZdlPv");
void release_sized_for_validator(void *memory, size_t size) __asm__("_ZdlPvm");

static Slab *create_slab(size_t size, size_t holders) {
    Slab *slab = malloc(sizeof(Slab) + size);
    if (slab == NULL)
        end_without_memory(NULL); // C cannot throw, and nothing would catch it
    slab->holders = holders;
    return slab;
}

static void let_go(Slab *slab) {
    if (--slab->holders == 0)
        free(slab);
}

static void *cut_block(Slab *slab, size_t offset) {
    Slab **block = (Slab **)&slab->blocks[offset];
    *block = slab;
    slab->holders++;
    return (void *)(block + 1);
}

__attribute__((used)) void *allocate_for_validator(size_t size) {
    size = (size + sizeof(Slab *) + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
    if (size >= LARGE_BLOCK)
        return cut_block(create_slab(size, 0), 0);
    if (size > current.left) {
        if (current.slab != NULL)
            let_go(current.slab);
        current.slab = create_slab(SLAB_SIZE, 1);
        current.left = SLAB_SIZE;
    }
    size_t offset = SLAB_SIZE - current.left;
    current.left -= size;
    return cut_block(current.slab, offset);
}

__attribute__((used)) void release_for_validator(void *memory) {
    if (memory != NULL)
        let_go(((Slab **)memory)[-1]);
}

__attribute__((used)) void release_sized_for_validator(void *memory, size_t size) {
    (void)size;
    release_for_validator(memory);
}

#endif
