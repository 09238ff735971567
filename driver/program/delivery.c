// Keeps jobs' outputs, tells of their failures, and at the end writes first the logs and then the other files.
#include "driver/program/delivery.h"

#include <assert.h>

#include "driver/formats.h"
#include "driver/program/program.h"

enum { MOST_BYTES_IN_MEMORY = 8 << 20 };

void start_delivery(Delivery *delivery, Arena *arena) {
    *delivery = (Delivery){.arena = arena, .scratch = {.on_exhausted = end_without_memory}, .claims = {.arena = arena}};
    start_byte_store(&delivery->store, MOST_BYTES_IN_MEMORY);
    start_logs(&delivery->logs, &delivery->claims);
}

// ---- Keeping

static const char *find_own_clash(Claims *claims, const PendingJob *job) {
    const char *clash = NULL;
    FOR_EACH(output, job->outputs) {
        for (const Output *earlier = job->outputs.items; earlier != output && clash == NULL; earlier++)
            clash = find_clash(claims, earlier, output);
        if (job->log_output != NULL && clash == NULL)
            clash = find_clash(claims, output, job->log_output);
    }
    return clash;
}

PendingJob *keep_job(Delivery *delivery, const Job *job, JobOrigin origin) {
    Arena *arena = delivery->arena;
    const Command *command = &job->compilation.command;
    PendingJob *pending = ARENA_NEW(arena, PendingJob);
    *pending = (PendingJob){
        .origin = origin,
        .status = job->compilation.status,
        .outputs = {.items = ARENA_ARRAY(arena, Output, job->results.count), .capacity = job->results.count},
        .is_sarif = command->diagnostics_format == DIAGNOSTICS_SARIF,
        .is_understood = command->is_understood && command->action == ACTION_COMPILE,
    };
    if (origin.label != NULL)
        pending->origin.label = arena_copy_text(arena, origin.label, strlen(origin.label));
    FOR_EACH(input, job->compilation.inputs)
        claim_input(&delivery->claims, *input, &pending->origin);
    FOR_EACH(result, job->results) {
        Output output = make_output(arena, result->path, &pending->origin);
        output.is_depfile = result->is_depfile;
        output.is_packable = result->is_packable;
        bool is_printed_early = origin.label != NULL && strcmp(result->path, STANDARD_STREAM) == 0;
        if (result->is_made && !is_printed_early)
            output.contents = store_bytes(&delivery->store, result->text.data, result->text.length);
        LIST_PUSH(arena, pending->outputs, output);
    }
    if (command->diagnostics_path != NULL) {
        Output output = make_output(arena, command->diagnostics_path, &pending->origin);
        pending->log_output = arena_copy(arena, &output, sizeof output);
    }
    pending->clash = find_own_clash(&delivery->claims, pending);
    if (pending->clash != NULL) {
        pending->status = HLSLC_WRONG_USAGE;
        pending->is_understood = false;
        pending->outputs.count = 0;
    }
    const char *depfile = command->paths[PRODUCT_DEPFILE];
    if (pending->status == HLSLC_WRONG_USAGE && depfile != NULL)
        pending->forgone_depfile_path = arena_copy_text(arena, depfile, strlen(depfile));
    return pending;
}

// ---- Telling

static void add_remark(Delivery *delivery, Log *log, const PendingJob *job, Severity severity, const char *message) {
    Text text = {.arena = &delivery->scratch};
    JobOrigin origin = job->origin;
    format_remark((Remark){severity, message, origin.label, origin.path, origin.line}, log->is_sarif, &text);
    add_to_log(&delivery->logs, log, text_string(&text), severity == SEVERITY_NOTE);
}

static void note_on_standard_error(Delivery *delivery, const PendingJob *job, const char *message) {
    Log *log = job->log->is_standard_error ? job->log : &delivery->logs.standard_error[false];
    add_remark(delivery, log, job, SEVERITY_NOTE, message);
}

static void fail_job(Delivery *delivery, PendingJob *job, hlslc_status status, const char *message) {
    add_remark(delivery, job->log, job, SEVERITY_ERROR, message);
    if (job->status == HLSLC_SUCCESS && job->origin.label != NULL && !job->log->is_standard_error)
        note_on_standard_error(delivery, job, "this job failed");
    job->status = status > job->status ? status : job->status;
    job->outputs.count = 0;
}

static void name_job(Delivery *delivery, const PendingJob *job) {
    bool has_failed = job->status != HLSLC_SUCCESS;
    const char *message = has_failed ? "this job failed" : "in this job";
    if (job->origin.label == NULL)
        return;
    add_remark(delivery, job->log, job, SEVERITY_NOTE, message);
    if (has_failed && !job->log->is_standard_error)
        note_on_standard_error(delivery, job, message);
}

void admit_job(Delivery *delivery, PendingJob *job, const char *diagnostics) {
    assert(job->origin.index == delivery->jobs.count);
    LIST_PUSH(delivery->arena, delivery->jobs, job);
    bool may_use_log = job->is_understood || job->origin.label != NULL; // which another job may vouch for
    job->log = join_log(&delivery->logs, may_use_log ? job->log_output : NULL, job->is_sarif);
    job->log->is_wanted |= job->is_understood;
    add_to_log(&delivery->logs, job->log, diagnostics, false);
    if (job->clash != NULL)
        add_remark(delivery, job->log, job, SEVERITY_ERROR, job->clash);
    if (diagnostics[0] != '\0' || job->status != HLSLC_SUCCESS)
        name_job(delivery, job);
}

void print_job_output(Delivery *delivery, PendingJob *job, const char *bytes, size_t size) {
    if (size > 0 && delivery->printed.path == NULL)
        delivery->printed = make_output(delivery->arena, STANDARD_STREAM, &job->origin);
    const char *problem = system_write_stream(STREAM_OUTPUT, bytes, size);
    if (problem != NULL)
        fail_job(delivery, job, HLSLC_FAILURE, describe_write_failure(&delivery->scratch, STANDARD_STREAM, problem));
}

// ---- Writing

// The shell may have sent a stream to a file that is also named as an output. What is printed is there already.
static void claim_streams(Delivery *delivery) {
    Log *errors = &delivery->logs.standard_error[false];

    if (errors->written_count > 0 || prints_sarif(&delivery->logs)) {
        errors->output.destination.file = system_identify_descriptor(STREAM_ERRORS);
        (void)claim_output(&delivery->claims, &errors->output);
    }
    if (delivery->printed.path != NULL)
        (void)claim_output(&delivery->claims, &delivery->printed);
}

// A job that has failed claims its files too: the old ones must stay.
static void claim_files(Delivery *delivery, PendingJob *job) {
    const char *error = NULL;
    for (uint32_t index = 0; index < job->outputs.count && error == NULL; index++)
        error = claim_output(&delivery->claims, &job->outputs.items[index]);
    if (error != NULL)
        fail_job(delivery, job, HLSLC_WRONG_USAGE, error);
}

// A log that cannot be had is an output that fails, for each of its jobs.
static void fail_jobs_of_lost_logs(Delivery *delivery, hlslc_status status) {
    FOR_EACH(item, delivery->jobs) {
        PendingJob *job = *item;
        if (job->log->error == NULL)
            continue;
        const char *error = job->log->error;
        if (job->log->replacement == NULL)
            divert_log(&delivery->logs, job->log);
        job->log = job->log->replacement;
        fail_job(delivery, job, status, error);
    }
}

static void claim_logs(Delivery *delivery) {
    fail_jobs_of_lost_logs(delivery, HLSLC_FAILURE);
    FOR_EACH(item, delivery->logs.files) {
        Log *log = *item;
        if (log->is_wanted)
            log->error = claim_output(&delivery->claims, &log->output);
        else if (!log->is_printed_at_once)
            divert_log(&delivery->logs, log);
    }
    fail_jobs_of_lost_logs(delivery, HLSLC_WRONG_USAGE);
}

static void write_logs(Delivery *delivery, bool only_if_grown) {
    FOR_EACH(item, delivery->logs.files) {
        Log *log = *item;
        if (log->replacement == NULL && !log->is_printed_at_once &&
            (!only_if_grown || log->entries.count > log->written_count))
            write_log(&delivery->logs, log, &delivery->scratch);
        arena_reset(&delivery->scratch);
    }
    fail_jobs_of_lost_logs(delivery, HLSLC_FAILURE);
}

static void write_files(Delivery *delivery, PendingJob *job) {
    const char *error =
        write_outputs(&delivery->claims, &delivery->store, &delivery->scratch, job->outputs.items, job->outputs.count);
    if (error != NULL)
        fail_job(delivery, job, HLSLC_FAILURE, error);
    arena_reset(&delivery->scratch);
}

// Logs are written first, since one that fails holds back its jobs' files, and again if those have added an error.
void deliver(Delivery *delivery) {
    claim_streams(delivery);
    FOR_EACH(job, delivery->jobs)
        claim_files(delivery, *job);
    claim_logs(delivery);
    write_logs(delivery, false);
    bool has_failures = false;
    FOR_EACH(job, delivery->jobs) {
        if (!has_failures || !(*job)->needs_earlier_jobs)
            write_files(delivery, *job);
        has_failures |= (*job)->status != HLSLC_SUCCESS;
    }
    write_logs(delivery, true);
    finish_standard_error(&delivery->logs, &delivery->scratch);
    arena_release(&delivery->scratch);
    release_byte_store(&delivery->store);
}
