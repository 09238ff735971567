// Compiles, and puts the products where the command wants them: all of them or, after an error, none.
#include "driver/job.h"

#include "driver/flags.h"
#include "driver/system.h"

bool goes_to_file(const Compilation *compilation, Product product) {
    const char *path = compilation->command.paths[product];
    return path != NULL && compilation->products[product].arena != NULL && strcmp(path, STANDARD_STREAM) != 0;
}

// NULL unless `output` is one of the files.
static const char *find_among(StringList inputs, const char *output) {
    FileIdentity written = system_identify_file(output);
    if (!written.is_regular)
        return NULL;
    FOR_EACH(path, inputs) {
        FileIdentity read = system_identify_file(*path);
        if (read.exists && read.device == written.device && read.number == written.number)
            return *path;
    }
    return NULL;
}

static const char *input_at(const Compilation *compilation, const char *output) {
    const char *input = find_among(compilation->dependencies, output);
    StringList others = compilation->command.argument_files;
    return input != NULL || others.count == 0 ? input : find_among(others, output);
}

static void refuse_to_overwrite_input(Compilation *compilation, const char *output) {
    const char *input = input_at(compilation, output);
    if (input == NULL)
        return;
    compilation->command.is_understood = false;
    report_fatal(compilation->context, 0, "the output '%s' would overwrite the input '%s'", output, input);
}

// A device such as /dev/null can take several.
static void refuse_shared_path(Compilation *compilation, const char *path, Product first_other) {
    for (Product other = first_other; other < PRODUCT_COUNT; other++) {
        if (!goes_to_file(compilation, other) || strcmp(path, compilation->command.paths[other]) != 0)
            continue;
        FileIdentity file = system_identify_file(path);
        if (file.exists && !file.is_regular)
            return;
        compilation->command.is_understood = false;
        report_fatal(compilation->context, 0, "two outputs would be written to '%s'", path);
    }
}

static void check_output_path(Compilation *compilation, const char *path, Product first_other) {
    refuse_to_overwrite_input(compilation, path);
    refuse_shared_path(compilation, path, first_other);
}

// Every file is written in full before the first one takes its name.
static void write_files(Compilation *compilation) {
    const char *const *paths = compilation->command.paths;
    StagedFile files[PRODUCT_COUNT];
    Product staged[PRODUCT_COUNT], failed = PRODUCT_COUNT;
    size_t staged_count = 0;
    const char *problem = NULL;
    system_hold_interrupts();
    for (Product product = 0; product < PRODUCT_COUNT && problem == NULL; product++) {
        if (!goes_to_file(compilation, product))
            continue;
        const Text *text = &compilation->products[product];
        problem = system_stage_file(&files[staged_count], paths[product], text->data, text->length);
        if (problem == NULL)
            staged[staged_count++] = product;
        else
            failed = product;
    }
    for (size_t i = 0; i < staged_count; i++) {
        if (problem != NULL) {
            system_discard_file(&files[i]);
        } else {
            problem = system_commit_file(&files[i]);
            failed = staged[i];
        }
    }
    system_release_interrupts();
    if (problem != NULL)
        report_fatal(compilation->context, 0, "cannot write '%s': %s", paths[failed], problem);
}

static void collect_standard_output(Job *job, Product product) {
    const char *path = job->compilation.command.paths[product];
    const Text *text = &job->compilation.products[product];
    if (path != NULL && strcmp(path, STANDARD_STREAM) == 0 && text->length > 0)
        text_append_bytes(&job->output, text->data, text->length);
}

static void compile_and_write(Job *job) {
    Compilation *compilation = &job->compilation;
    compile(compilation);
    collect_standard_output(job, PRODUCT_DUMP); // a dump helps most when a later phase has failed
    if (compilation->command.diagnostics_path != NULL)
        check_output_path(compilation, compilation->command.diagnostics_path, 0);
    if (has_errors(compilation->context))
        return;
    for (Product product = 0; product < PRODUCT_COUNT; product++) {
        if (goes_to_file(compilation, product))
            check_output_path(compilation, compilation->command.paths[product], product + 1);
    }
    write_files(compilation);
    for (Product product = PRODUCT_DUMP + 1; product < PRODUCT_COUNT; product++)
        collect_standard_output(job, product);
}

static void carry_out_command(Compilation *compilation) {
    Job *job = (Job *)compilation;
    read_command(compilation->context, &compilation->command, &job->invocation);
    switch (compilation->command.action) {
    case ACTION_COMPILE: compile_and_write(job); break;
    case ACTION_SHOW_HELP: describe_command_line(compilation->command.line, &job->output); break;
    case ACTION_LIST_PASSES: list_passes(&job->output); break;
    case ACTION_SHOW_VERSION: text_append(&job->output, "hlslc " HLSLC_VERSION "\n"); break;
    }
}

// -Fe takes the diagnostics away from standard error, unless that would lose them or an input.
static void divert_diagnostics(Compilation *compilation) {
    const char *path = compilation->command.diagnostics_path, *diagnostics = compilation->diagnostics;
    if (path == NULL || !compilation->command.is_understood || input_at(compilation, path) != NULL)
        return;
    const char *problem = NULL;
    if (strcmp(path, STANDARD_STREAM) == 0) {
        text_append(&((Job *)compilation)->output, diagnostics);
    } else {
        problem = system_write_file(path, diagnostics, strlen(diagnostics));
    }
    compilation->diagnostics = "";
    if (problem != NULL) {
        compilation->context->diagnostics.error_count++;
        compilation->diagnostics =
            arena_format(compilation->arena, "%shlslc: error: cannot write '%s': %s\n", diagnostics, path, problem);
    }
}

int run_job(Job *job) {
    Compilation *compilation = &job->compilation;
    job->output = (Text){.arena = compilation->arena};
    run_compilation(compilation, carry_out_command, divert_diagnostics);
    const CommandLine *line = compilation->command.line;
    if (compilation->status == HLSLC_SUCCESS || line == NULL)
        return (int)compilation->status;
    if (compilation->status == HLSLC_WRONG_USAGE)
        return line->usage_status;
    return compilation->source.bytes == NULL ? line->missing_input_status : line->failure_status;
}
