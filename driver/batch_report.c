// Prints the outcomes of a batch. They arrive in job order, so what is printed depends on no thread.
#include <stdio.h>
#include <stdlib.h>

#include "driver/batch.h"
#include "driver/system.h"

static const char erase_line[] = "\r\033[K";

static char *copy_to_heap(const char *bytes, size_t size) {
    char *copy = calloc(size + 1, 1);
    if (copy == NULL)
        end_without_memory(NULL);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

JobOutcome keep_outcome(const Job *job, const char *label, int status) {
    const Compilation *compilation = &job->compilation;
    JobOutcome outcome = {
        .is_finished = true,
        .has_failed = status != HLSLC_SUCCESS,
        .has_module = status == HLSLC_SUCCESS && compilation->words.count > 0,
        .module = digest_bytes(compilation->words.items, compilation->words.count * sizeof *compilation->words.items),
        .label = copy_to_heap(label, strlen(label)),
        .diagnostics = copy_to_heap(compilation->diagnostics, strlen(compilation->diagnostics)),
        .output = copy_to_heap(job->output.data, job->output.length),
        .output_size = job->output.length,
    };
    for (Product product = 0; product < PRODUCT_COUNT && !outcome.has_failed; product++) {
        const char *path = compilation->command.paths[product];
        if (goes_to_file(compilation, product) && strncmp(path, "/dev/", strlen("/dev/")) != 0)
            outcome.written_paths[product] = copy_to_heap(path, strlen(path));
    }
    return outcome;
}

static void erase_progress(BatchReport *report) {
    if (report->shown_permille != 0)
        system_print_error(erase_line);
    report->shown_permille = 0;
}

// The line is redrawn at most a thousand times, besides after messages.
static void show_progress(BatchReport *report) {
    uint32_t permille = (uint32_t)((uint64_t)report->reported_count * 1000 / report->job_count) + 1;
    if (!report->shows_progress || permille == report->shown_permille)
        return;
    char line[80];
    (void)snprintf(line, sizeof line, "%s[%u/%u] %u failed", erase_line, report->reported_count, report->job_count,
                   report->failed_count);
    system_print_error(line);
    report->shown_permille = permille;
}

// The label of the first job with this digest, or NULL if that is this job.
static const char *claim(BatchReport *report, Map *owners, Digest digest, const char *label) {
    const char *owner = find_by_digest(owners, digest);
    if (owner == NULL)
        add_by_digest(owners, report->arena, digest, arena_copy_text(report->arena, label, strlen(label)));
    return owner;
}

static void describe_outcome(BatchReport *report, JobOutcome *outcome, Text *text) {
    text_append(text, outcome->diagnostics);
    if (text->length > 0 || outcome->has_failed)
        text_format(text, "%s: note: %s\n", outcome->label, outcome->has_failed ? "this job failed" : "in this job");

    for (Product product = 0; product < PRODUCT_COUNT; product++) {
        const char *path = outcome->written_paths[product];
        const char *writer =
            path != NULL ? claim(report, &report->written_paths, digest_bytes(path, strlen(path)), outcome->label)
                         : NULL;
        if (writer != NULL) {
            text_format(text, "%s: error: '%s' is also written by %s\n", outcome->label, path, writer);
            outcome->has_failed = true;
        }
    }
    const char *maker =
        outcome->has_module ? claim(report, &report->first_makers, outcome->module, outcome->label) : NULL;
    if (maker != NULL) {
        text_format(text, "%s: note: the module is a duplicate of that of %s\n", outcome->label, maker);
        report->duplicate_count++;
    }
}

void report_outcome(BatchReport *report, JobOutcome *outcome) {
    Text *text = &report->text;
    text->length = 0;
    describe_outcome(report, outcome, text);
    if (text->length > 0 || outcome->output_size > 0)
        erase_progress(report);
    system_print_error(text_string(text));
    report->has_lost_output |= system_write_stream(STREAM_OUTPUT, outcome->output, outcome->output_size) != NULL;
    report->reported_count++;
    report->failed_count += outcome->has_failed;
    show_progress(report);

    for (Product product = 0; product < PRODUCT_COUNT; product++)
        free(outcome->written_paths[product]);
    free(outcome->label);
    free(outcome->diagnostics);
    free(outcome->output);
    *outcome = (JobOutcome){0};
}

int finish_report(BatchReport *report) {
    erase_progress(report);
    if (report->has_lost_output)
        system_print_error("hlslc: error: cannot write to standard output\n");
    if (report->shows_progress || report->failed_count > 0 || report->duplicate_count > 0)
        system_print_error(arena_format(report->arena, "hlslc: jobs: %u, failed: %u, duplicates: %u\n",
                                        report->job_count, report->failed_count, report->duplicate_count));
    return report->failed_count > 0 || report->has_lost_output ? HLSLC_FAILURE : HLSLC_SUCCESS;
}
