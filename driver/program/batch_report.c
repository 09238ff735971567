// Prints the outcomes of a batch. They arrive in job order, so what is printed depends on no thread.
#include <stdio.h>
#include <stdlib.h>

#include "driver/program/batch.h"
#include "driver/system/system.h"

static const char erase_line[] = "\r\033[K";

static char *copy_to_heap(const char *bytes, size_t size) {
    char *copy = calloc(size + 1, 1);
    if (copy == NULL)
        end_without_memory(NULL);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

JobOutcome keep_outcome(BatchReport *report, const Job *job, JobOrigin origin) {
    const Compilation *compilation = &job->compilation;
    IrWords words = compilation->words;
    JobOutcome outcome = {
        .job = keep_job(&report->delivery, job, origin),
        .diagnostics = copy_to_heap(compilation->diagnostics, strlen(compilation->diagnostics)),
    };
    if (outcome.job->status == HLSLC_SUCCESS && words.count > 0)
        outcome.module = store_bytes(&report->delivery.store, words.items, words.count * sizeof *words.items);
    Text output = {.arena = &report->delivery.scratch};
    FOR_EACH(result, job->results) {
        if (result->is_made && strcmp(result->path, STANDARD_STREAM) == 0 && outcome.job->clash == NULL)
            text_append_bytes(&output, result->text.data, result->text.length);
    }
    outcome.output = copy_to_heap(output.data, output.length);
    outcome.output_size = output.length;
    arena_reset(&report->delivery.scratch);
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

static bool is_duplicate(BatchReport *report, const JobOutcome *outcome) {
    if (outcome->module == NULL)
        return false;
    void **maker = map_slot(&report->makers, report->delivery.arena, outcome->module->id);
    bool is_known = *maker != NULL;
    *maker = outcome->job;
    return is_known;
}

void report_outcome(BatchReport *report, JobOutcome *outcome) {
    Delivery *delivery = &report->delivery;
    PendingJob *job = outcome->job;
    report->duplicate_count += is_duplicate(report, outcome);
    if (outcome->diagnostics[0] != '\0' || outcome->output_size > 0 || job->status != HLSLC_SUCCESS)
        erase_progress(report);
    admit_job(delivery, job, outcome->diagnostics);
    print_job_output(delivery, job, outcome->output, outcome->output_size);
    report->reported_count++;
    report->failed_count += job->status != HLSLC_SUCCESS;
    show_progress(report);

    arena_reset(&delivery->scratch);
    free(outcome->diagnostics);
    free(outcome->output);
    *outcome = (JobOutcome){0};
}

int finish_report(BatchReport *report) {
    Delivery *delivery = &report->delivery;
    erase_progress(report);
    if (report->pack.path != NULL)
        pack_jobs(delivery, &report->pack);
    prepare_outputs(delivery);
    deliver(delivery);
    uint32_t failed_count = 0;
    for (uint32_t index = 0; index < report->job_count; index++)
        failed_count += delivery->jobs.items[index]->status != HLSLC_SUCCESS;
    bool is_pack_lost = report->pack.path != NULL && LIST_LAST(delivery->jobs)->status != HLSLC_SUCCESS;
    bool has_news = report->shows_progress || failed_count > 0 || report->duplicate_count > 0;
    if (has_news && !prints_sarif(&delivery->logs))
        system_print_error(arena_format(delivery->arena, "hlslc: jobs: %u, failed: %u, duplicates: %u\n",
                                        report->job_count, failed_count, report->duplicate_count));
    return failed_count > 0 || is_pack_lost ? HLSLC_FAILURE : HLSLC_SUCCESS;
}
