// Collects the diagnostics of each destination, so that it gets one text or one SARIF document.
#include "driver/program/logs.h"

#include <assert.h>
#include <stdlib.h>

#include "driver/formats.h"

void start_logs(Logs *logs, Claims *claims) {
    Output output = {.path = "<stderr>", .destination = {.kind = DESTINATION_STREAM, .descriptor = STREAM_ERRORS}};
    *logs = (Logs){.claims = claims,
                   .standard_error = {{.output = output, .is_standard_error = true, .is_printed_at_once = true},
                                      {.output = output, .is_standard_error = true, .is_sarif = true}}};
}

static bool is_stream(const Output *output) {
    return output->destination.kind == DESTINATION_STREAM && output->destination.problem == NULL;
}

static void **slot_of(Logs *logs, const Output *output, bool is_sarif) {
    uint64_t key = (uint64_t)place_of(logs->claims, output) << 2 | (uint64_t)is_stream(output) << 1 | is_sarif;
    return map_slot(&logs->by_place, logs->claims->arena, key);
}

static Log *find_log(Logs *logs, const Output *output, bool is_sarif) {
    if (output == NULL || (is_stream(output) && output->destination.descriptor == STREAM_ERRORS))
        return &logs->standard_error[is_sarif];
    Arena *arena = logs->claims->arena;
    void **slot = slot_of(logs, output, is_sarif);
    if (*slot == NULL) {
        Log log = {.output = *output, .is_sarif = is_sarif};
        log.is_printed_at_once = is_stream(output) && !is_sarif && output->destination.descriptor == STREAM_OUTPUT;
        *slot = arena_copy(arena, &log, sizeof log);
        LIST_PUSH(arena, logs->files, *slot);
    }
    return *slot;
}

Log *join_log(Logs *logs, const Output *output, bool is_sarif) {
    Log *log = find_log(logs, output, is_sarif);
    log->job_count++;
    return log;
}

void add_to_log(Logs *logs, Log *log, const char *text, bool names_job) {
    Arena *arena = logs->claims->arena;
    if (text[0] == '\0')
        return;
    if (log->replacement != NULL)
        log = log->replacement;
    if (log->is_printed_at_once && log->error == NULL) {
        const char *problem = system_write_in_place(&log->output.destination, text, strlen(text));
        log->written_count++;
        if (problem == NULL || log->is_standard_error) // nobody is left to tell of that
            return;
        log->error = describe_write_failure(arena, log->output.path, problem);
    }
    LIST_PUSH(arena, log->entries,
              (LogEntry){arena_copy_text(arena, text, strlen(text)), logs->entry_count++, names_job});
}

static int compare_entries(const void *left, const void *right) {
    uint32_t first = ((const LogEntry *)left)->order, second = ((const LogEntry *)right)->order;
    return (first > second) - (first < second);
}

static void merge_log(Logs *logs, Log *log, Log *into) {
    log->replacement = into;
    into->is_wanted |= log->is_wanted;
    into->job_count += log->job_count;
    FOR_EACH(entry, log->entries)
        LIST_PUSH(logs->claims->arena, into->entries, *entry);
}

void merge_logs(Logs *logs) {
    uint32_t kept = 0;
    logs->by_place = (Map){0};
    FOR_EACH(log, logs->files) {
        void **slot = slot_of(logs, &(*log)->output, (*log)->is_sarif);
        if (*slot != NULL)
            merge_log(logs, *log, *slot);
        else
            *slot = logs->files.items[kept++] = *log;
    }
    logs->files.count = kept;
    FOR_EACH(log, logs->files) {
        if ((*log)->entries.count > 1)
            qsort((*log)->entries.items, (*log)->entries.count, sizeof(LogEntry), compare_entries);
    }
}

void divert_log(Logs *logs, Log *log) {
    assert(!log->is_standard_error);
    log->replacement = join_log(logs, NULL, log->is_sarif);
    FOR_EACH(entry, log->entries) {
        if (!entry->names_job || log->is_sarif) // standard error has had those as text
            add_to_log(logs, log->replacement, entry->text, entry->names_job);
    }
    log->entries.count = 0;
}

static StoredBytes contents_of(const Log *log, Arena *scratch) {
    Text text = {.arena = scratch}, document = {.arena = scratch};
    FOR_EACH(entry, log->entries) {
        if (!entry->names_job || log->job_count > 1 || log->is_standard_error)
            text_append(&text, entry->text);
    }
    if (!log->is_sarif)
        return (StoredBytes){.bytes = text_string(&text), .size = text.length};
    format_sarif_document(text_string(&text), &document);
    return (StoredBytes){.bytes = document.data, .size = document.length};
}

void write_log(Logs *logs, Log *log, Arena *scratch) {
    assert(!log->is_printed_at_once && log->replacement == NULL);
    StoredBytes contents = contents_of(log, scratch);
    log->output.contents = &contents;
    const char *error = write_outputs(logs->claims, NULL, scratch, &log->output, 1);
    log->output.contents = NULL;
    log->written_count = log->entries.count;
    if (error != NULL)
        log->error = arena_copy_text(logs->claims->arena, error, strlen(error));
    else if (log->output.destination.kind != DESTINATION_FILE)
        log->replacement = &logs->standard_error[log->is_sarif];
}

bool prints_sarif(const Logs *logs) {
    return logs->standard_error[true].job_count > 0 || logs->standard_error[true].entries.count > 0;
}

void finish_standard_error(Logs *logs, Arena *scratch) {
    if (prints_sarif(logs))
        system_print_error(contents_of(&logs->standard_error[true], scratch).bytes);
}
