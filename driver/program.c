// Runs the job that the process's arguments describe.
#include "driver/program.h"

#include <stdlib.h>

#include "driver/batch.h"
#include "driver/system.h"

void end_without_memory(void *owner) {
    (void)owner;
    system_print_error(OUT_OF_MEMORY_TEXT);
    _Exit(HLSLC_FAILURE);
}

static int run_command(const Invocation *invocation) {
    Arena arena = {0};
    Job job = {.compilation = {.arena = &arena, .is_on_terminal = system_shows_colour(STREAM_ERRORS)},
               .invocation = *invocation};
    run_job(&job);

    arena.on_exhausted = end_without_memory;
    Delivery delivery;
    start_delivery(&delivery, &arena, NULL);
    PendingJob *pending = keep_job(&delivery, &job, (JobOrigin){.path = job.subject});
    admit_job(&delivery, pending, job.compilation.diagnostics);
    deliver(&delivery);
    int status = exit_status_of(&job, pending->status);
    arena_release(&arena);
    return status;
}

int run_program(int argument_count, const char **arguments) {
    if (argument_count == 0)
        return HLSLC_WRONG_USAGE;
    system_take_over_signals();
    Invocation invocation = {.program_name = arguments[0],
                             .arguments = {.items = arguments + 1, .count = (uint32_t)argument_count - 1}};
    return asks_for_batch(&invocation) ? run_batch(&invocation) : run_command(&invocation);
}
