// Compiles, and lists what the command wants written and which files that must not touch.
#include "driver/program/job.h"

#include <assert.h>

#include "driver/flags/flags.h"
#include "driver/system/system.h"
#include "emit/emit.h"

static_assert(offsetof(Job, compilation) == 0, "a step finds its job from the compilation");

static Text *start_answer(Job *job) {
    Arena *arena = job->compilation.arena;
    LIST_PUSH(arena, job->results, (JobResult){.path = STANDARD_STREAM, .text = {.arena = arena}, .is_made = true});
    return &LIST_LAST(job->results).text;
}

static void show_version(Text *output) {
    const char *tools = spirv_tools_version();
    text_format(output, "hlslc " HLSLC_VERSION " (SPIRV-Tools %s)\n", tools != NULL ? tools : "not linked");
}

static void carry_out_command(Compilation *compilation) {
    Job *job = (Job *)compilation;
    read_command(compilation->context, &compilation->command, &job->invocation);
    switch (compilation->command.action) {
    case ACTION_COMPILE: compile(compilation); break;
    case ACTION_SHOW_HELP: describe_command_line(compilation->command.line, start_answer(job)); break;
    case ACTION_LIST_PASSES: list_passes(start_answer(job)); break;
    case ACTION_LIST_RULES: list_rules(start_answer(job)); break;
    case ACTION_SHOW_VERSION: show_version(start_answer(job)); break;
    }
}

static void add_inputs(Compilation *compilation, StringList paths) {
    FOR_EACH(path, paths)
        add_input(compilation, *path, system_identify_file(*path));
}

// A job that has failed writes nothing but its diagnostics. So only they, and other jobs, can harm what it did not
// read.
static void complete_inputs(Job *job) {
    Compilation *compilation = &job->compilation;
    const Command *command = &compilation->command;
    add_inputs(compilation, command->response_files);
    if (!command->is_understood) {
        add_inputs(compilation, list_possible_inputs(compilation->arena, command));
        if (job->is_one_of_several)
            add_inputs_of_refused_command(job);
    } else if (command->diagnostics_path != NULL || job->is_one_of_several || command->input_count > 1) {
        find_remaining_inputs(compilation);
    }
}

static void list_results(Job *job) {
    Compilation *compilation = &job->compilation;
    const Command *command = &compilation->command;
    for (Product product = 0; product < PRODUCT_COUNT && command->is_understood; product++) {
        if (!makes_product(command, product))
            continue;
        JobResult result = {
            .path = command->paths[product],
            .text = compilation->products[product],
            .is_made = !has_errors(compilation->context) || product <= PRODUCT_DUMP, // which help most after an error
            .is_depfile = product == PRODUCT_DEPFILE,
            .is_packable = product == PRODUCT_MODULE || product == PRODUCT_REFLECTION,
        };
        LIST_PUSH(compilation->arena, job->results, result);
    }
}

static void conclude(Compilation *compilation) {
    Job *job = (Job *)compilation;
    job->subject = subject_of(compilation);
    complete_inputs(job);
    list_results(job);
}

void run_job(Job *job) {
    run_compilation(&job->compilation, carry_out_command, conclude);
}

int exit_status_of(const Job *job, hlslc_status status) {
    const CommandLine *line = job->compilation.command.line;
    if (status == HLSLC_SUCCESS || line == NULL)
        return (int)status;
    if (status == HLSLC_WRONG_USAGE)
        return line->usage_status;
    return job->compilation.source.bytes == NULL ? line->missing_input_status : line->failure_status;
}
