// The hlslc program. Unlike the library, it prints.
#pragma once

// Returns the exit status.
int run_program(int argument_count, const char **arguments);

// Where exhausted memory cannot be reported through a compilation. It fits `Arena.on_exhausted`.
_Noreturn void end_without_memory(void *owner);

enum { HUGE_PAGE_SIZE = 2 << 20 };

// Tunes the allocator for the whole process, before anything else runs.
void prepare_heap(void);
// For the sake of later runs, once the work is done.
void gather_program_pages(void);
