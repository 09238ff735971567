// Linux usually caches the program's file in small pages, and mapping those takes up to a fifth of a short compilation.
// A run that finds it so gathers the file into huge pages, which serve all later runs.
#define _DEFAULT_SOURCE

#include "driver/program/program.h"

#if defined(HLSLC_STATIC_PROGRAM) && defined(__linux__)

#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>

// MADV_POPULATE_READ and MADV_COLLAPSE, which older C libraries lack. Linux before 6.1 refuses, which does no harm.
enum { ADVICE_TO_MAP = 22, ADVICE_TO_COLLAPSE = 25, SMALL_PAGE_SIZE = 4096 };

extern char program_start[] __asm__("__executable_start");
// Follows the code and the constants, and pads them to whole huge pages.
static const char program_end[1] __attribute__((section(".program_end"), aligned(HUGE_PAGE_SIZE))) = {1};

static long count_page_faults(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

// Nothing reads the padding, so it is mapped already only if it shares a huge page with the constants.
void gather_program_pages(void) {
    uintptr_t end = (uintptr_t)program_end;
    long faults = count_page_faults();
    madvise((void *)(end - SMALL_PAGE_SIZE), SMALL_PAGE_SIZE, ADVICE_TO_MAP);
    if (count_page_faults() > faults)
        madvise(program_start, end - (uintptr_t)program_start, ADVICE_TO_COLLAPSE);
}

#else

void gather_program_pages(void) {
}

#endif
