// The hlslc program. Unlike the library, it prints.
#pragma once

// Returns the exit status.
int run_program(int argument_count, const char **arguments);

// Tunes the allocator for the whole process, before anything else runs.
void prepare_heap(void);
