// Runs the job that the process's arguments describe, and prints what it returns.
#include "driver/program.h"

#include <stdlib.h>

#include "driver/batch.h"
#include "driver/system.h"

void end_without_memory(void *owner) {
    (void)owner;
    system_print_error(OUT_OF_MEMORY_TEXT);
    _Exit(HLSLC_FAILURE);
}

int run_program(int argument_count, const char **arguments) {
    if (argument_count == 0)
        return HLSLC_WRONG_USAGE;
    system_take_over_signals();
    Arena arena = {0};
    Job job = {
        .compilation = {.arena = &arena, .is_on_terminal = system_shows_colour(STREAM_ERRORS)},
        .invocation = {.program_name = arguments[0],
                       .arguments = {.items = arguments + 1, .count = (uint32_t)argument_count - 1}},
    };
    if (asks_for_batch(&job.invocation))
        return run_batch(&job.invocation);
    int status = run_job(&job);
    system_print_error(job.compilation.diagnostics);
    const char *problem = system_write_stream(STREAM_OUTPUT, job.output.data, job.output.length);
    if (problem != NULL) {
        system_print_error("hlslc: error: cannot write to standard output: ");
        system_print_error(problem);
        system_print_error("\n");
        status = HLSLC_FAILURE;
    }
    arena_release(&arena);
    return status;
}
