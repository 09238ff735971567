// The hlslc program. Unlike the library, it prints.
#pragma once

// Returns the exit status.
int run_program(int argument_count, const char **arguments);

// Where exhausted memory cannot be reported through a compilation. It fits `Arena.on_exhausted`.
_Noreturn void end_without_memory(void *owner);
