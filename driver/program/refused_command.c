// Finds what a command would have read, had it not been refused. The other jobs of a batch must spare those files.
#include "driver/flags/flags.h"
#include "driver/program/job.h"
#include "driver/system/system.h"

// Runs a step of reading flags, whose error ends that step alone.
static bool attempt(Arena *arena, FlagReader *reader, void (*step)(FlagReader *reader)) {
    reader->context = context_create(arena, reader->options);
    if (setjmp(reader->context->escape) != 0) {
        context_release(reader->context);
        return false;
    }
    step(reader);
    context_release(reader->context);
    return true;
}

// As if it were the only input: the operand of an unknown flag looks like one too.
static void follow_input(Compilation *compilation, FlagReader reader, InputArgument input) {
    if (system_identify_file(input.path).kind != FILE_REGULAR) // reading a pipe could wait forever
        return;
    Command command = *reader.command;
    reader.command = &command;
    reader.options = &command.options;
    reader.inputs.items = &input;
    reader.inputs.count = reader.inputs.capacity = 1;
    command.options.input_path = input.path;
    (void)attempt(compilation->arena, &reader, command.line->finish); // which settles the stage and the dialect
    add_inputs_of(compilation, &command);
}

void add_inputs_of_refused_command(Job *job) {
    Compilation *compilation = &job->compilation;
    Command command = compilation->command;
    FlagReader reader = {.command = &command, .invocation = &job->invocation, .options = &command.options};
    // The flags after a wrong one may name the folders and the macros that lead to an include.
    for (uint32_t start = 0; !attempt(compilation->arena, &reader, read_flags) && reader.next > start;)
        start = reader.next;
    FOR_EACH(input, reader.inputs)
        follow_input(compilation, reader, *input);
}
