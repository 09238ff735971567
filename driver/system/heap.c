// Large compilations and batches run much faster on huge pages. Most single ones touch a few hundred kilobytes, and for
// them clearing one huge page takes longer than their small page faults. So the heap turns huge past its start.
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
    LEAST_IN_SMALL_PAGES = 1 << 20,
};

void system_prepare_heap(void) {
    mallopt(M_ARENA_MAX, 1); // a thread's own heap would have small pages, and blocks are too few to contend for
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
    mallopt(M_TRIM_THRESHOLD, 2 * FIRST_STEP);
    mallopt(M_TOP_PAD, FIRST_STEP);
    void *first = malloc(FIRST_BLOCK_SIZE);
    mallopt(M_TOP_PAD, LATER_STEP);
    uintptr_t boundary = ((uintptr_t)first + LEAST_IN_SMALL_PAGES + HUGE_PAGE_SIZE) & ~(uintptr_t)(HUGE_PAGE_SIZE - 1);
    if (first != NULL)
        madvise((void *)boundary, FIRST_STEP - 2 * HUGE_PAGE_SIZE, MADV_HUGEPAGE);
    free(first);
}

#else

void system_prepare_heap(void) {
}

#endif
