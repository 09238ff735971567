// Large compilations and batches run much faster on huge pages. Most single ones touch a few hundred kilobytes, and for
// them clearing one huge page takes longer than their small page faults. So the heap turns huge only on request.
#define _DEFAULT_SOURCE

#include <stdint.h>
#include <stdlib.h>

#include "driver/system/system.h"

#if defined(__linux__) && defined(__GLIBC__)

#include <malloc.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE_SIZE = 2 << 20,
    FIRST_STEP = 256 << 20, // of addresses; memory is taken as it is touched
    LATER_STEP = 4 << 20,
    LARGEST_HEAP_BLOCK = 32 << 20, // the most that glibc allows; larger ones get fresh, small pages
    FIRST_BLOCK_SIZE = 256 << 10,  // more than the heap has free at start-up, so that it takes its first step
};

// Blocks that fill the heap up to the boundary of a huge page. They are never touched, and so cost no memory.
static void *volatile padding[2];

void system_prepare_heap(void) {
    mallopt(M_ARENA_MAX, 1); // a thread's own heap would have small pages, and blocks are too few to contend for
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * FIRST_STEP);
    mallopt(M_TOP_PAD, FIRST_STEP);
    void *volatile first = malloc(FIRST_BLOCK_SIZE);
    mallopt(M_TOP_PAD, LATER_STEP);
    free(first);
}

void system_use_huge_pages(void) {
    if (padding[0] != NULL || (padding[0] = malloc(FIRST_BLOCK_SIZE)) == NULL)
        return;
    // The allocator has written a header just beyond the block, and a page that is in use cannot turn huge.
    uintptr_t top = (uintptr_t)padding[0] + FIRST_BLOCK_SIZE;
    uintptr_t boundary = (top + FIRST_BLOCK_SIZE + HUGE_PAGE_SIZE) & ~(uintptr_t)(HUGE_PAGE_SIZE - 1);
    madvise((void *)boundary, FIRST_STEP - 2 * HUGE_PAGE_SIZE, MADV_HUGEPAGE);
    padding[1] = malloc(boundary - top);
}

#else

void system_prepare_heap(void) {
}

void system_use_huge_pages(void) {
}

#endif
