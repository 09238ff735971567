// A file that Linux has read from the disk is cached in small pages, and mapping those takes a fifth of a short
// compilation. The run that had to read the program gathers it into huge pages, which serve all later runs.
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

void gather_program_pages(void) {
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_majflt > 0)
        madvise(program_start, (uintptr_t)program_end - (uintptr_t)program_start, ADVICE_TO_COLLAPSE);
}

#else

void gather_program_pages(void) {
}

#endif
