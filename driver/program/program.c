// Runs the jobs that the process's arguments describe.
#include "driver/program/program.h"

#include <stdlib.h>

#include "driver/program/batch.h"
#include "driver/system/system.h"

void end_without_memory(void *owner) {
    (void)owner;
    system_print_error(OUT_OF_MEMORY_TEXT);
    _Exit(HLSLC_FAILURE);
}

// An input's job, and what the program is to end with if that goes one way or another.
typedef struct Run {
    const PendingJob *job;
    int exit_statuses[HLSLC_WRONG_USAGE + 1];
} Run;

static Run keep_run(Delivery *delivery, const Job *job) {
    const char *subject = job->subject != NULL ? job->subject : "";
    JobOrigin origin = {.index = job->invocation.input_index,
                        .path = arena_copy_text(delivery->arena, subject, strlen(subject))};
    PendingJob *pending = keep_job(delivery, job, origin);
    admit_job(delivery, pending, job->compilation.diagnostics);
    Run run = {.job = pending};
    for (hlslc_status status = HLSLC_SUCCESS; status <= HLSLC_WRONG_USAGE; status++)
        run.exit_statuses[status] = exit_status_of(job, status);
    return run;
}

// Returns only if the variable is not set.
static void hand_over_to_dxc(const char **arguments) {
    const char *problem = system_hand_over(DXC_VARIABLE, arguments);
    if (problem == NULL)
        return;
    system_print_error("hlslc: error: cannot run the program that " DXC_VARIABLE " names: ");
    system_print_error(problem);
    system_print_error("\n");
    _Exit(HLSLC_FAILURE);
}

static int run_command(Invocation invocation, const char **arguments) {
    Arena arena = {.on_exhausted = end_without_memory}, job_arena = {0};
    Delivery delivery;
    start_delivery(&delivery, &arena);
    LIST(Run) runs = {0};
    invocation.takes_several_inputs = true;
    for (uint32_t input_count = 1; invocation.input_index < input_count; invocation.input_index++) {
        arena_reset(&job_arena);
        Job job = {.compilation = {.arena = &job_arena,
                                   .is_on_terminal = system_shows_colour(STREAM_ERRORS),
                                   .on_large_input = system_use_huge_pages},
                   .invocation = invocation};
        run_job(&job);
        const Command *command = &job.compilation.command;
        if (command->wants_dxil && command->action == ACTION_COMPILE)
            hand_over_to_dxc(arguments);
        if (command->is_understood)
            input_count = command->input_count;
        LIST_PUSH(&arena, runs, keep_run(&delivery, &job));
    }
    deliver(&delivery);
    int status = 0;
    for (uint32_t index = 0; index < runs.count && status == 0; index++)
        status = runs.items[index].exit_statuses[runs.items[index].job->status];
    arena_release(&job_arena);
    arena_release(&arena);
    return status;
}

int run_program(int argument_count, const char **arguments) {
    if (argument_count == 0)
        return HLSLC_WRONG_USAGE;
    system_take_over_signals();
    Invocation invocation = {.program_name = arguments[0],
                             .arguments = {.items = arguments + 1, .count = (uint32_t)argument_count - 1}};
    bool is_batch = asks_for_batch(&invocation);
    if (!is_batch && !asks_for_pack_command(&invocation))
        return run_command(invocation, arguments);
    system_use_huge_pages();
    return is_batch ? run_batch(&invocation) : run_pack_command(&invocation);
}
