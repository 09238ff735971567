// Runs the job that the process's arguments describe, and prints what it returns.
#include "driver/program.h"

#include "driver/job.h"
#include "driver/system.h"

static void print_error_text(const char *text) {
    (void)system_write_stream(STREAM_ERRORS, text, strlen(text)); // nobody is left to tell of a failure
}

int run_program(int argument_count, const char **arguments) {
    if (argument_count == 0)
        return HLSLC_WRONG_USAGE;
    system_ignore_write_signals();
    Arena arena = {0};
    Job job = {
        .compilation = {.arena = &arena, .is_on_terminal = system_shows_colour(STREAM_ERRORS)},
        .invocation = {.program_name = arguments[0],
                       .arguments = {.items = arguments + 1, .count = (uint32_t)argument_count - 1}},
    };
    int status = run_job(&job);
    print_error_text(job.compilation.diagnostics);
    const char *problem = system_write_stream(STREAM_OUTPUT, job.output.data, job.output.length);
    if (problem != NULL) {
        print_error_text("hlslc: error: cannot write to standard output: ");
        print_error_text(problem);
        print_error_text("\n");
        status = HLSLC_FAILURE;
    }
    arena_release(&arena);
    return status;
}
