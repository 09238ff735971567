// Linux usually caches the program's file in small pages, and mapping those takes up to a fifth of a short compilation.
// A run that finds it so gathers the file into huge pages, which serve all later runs.
#define _DEFAULT_SOURCE

#include "driver/program.h"

#if defined(HLSLC_STATIC_PROGRAM) && defined(__linux__)

#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum { ADVICE_TO_COLLAPSE = 25 }; // MADV_COLLAPSE, which older C libraries lack

extern char program_start[] __asm__("__executable_start");
// Follows the code and the constants, and pads them to whole huge pages.
static const char program_end[1] __attribute__((section(".program_end"), aligned(HUGE_PAGE_SIZE))) = {1};

static long count_page_faults(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_minflt + usage.ru_majflt;
}

// Nothing else reads the padding, so it is mapped only if it is in one page with the constants.
void gather_program_pages(void) {
    volatile uintptr_t end = (uintptr_t)program_end; // or the compiler takes what lies before it to be out of bounds
    long faults = count_page_faults();
    (void)*(const volatile char *)(end - 1);
    if (count_page_faults() > faults)
        madvise(program_start, end - (uintptr_t)program_start, ADVICE_TO_COLLAPSE);
}

#else

void gather_program_pages(void) {
}

#endif
