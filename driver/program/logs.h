// Where diagnostics go: standard error, or the file of an -Fe. All jobs that name one file share its log.
#pragma once

#include "driver/program/outputs.h"

typedef struct LogEntry {
    const char *text;
    uint32_t order; // among the entries of all logs
    bool names_job; // and no more, which is left out where the log has only one
} LogEntry;

typedef struct Log {
    Output output;
    bool is_sarif;
    bool is_standard_error;
    bool is_printed_at_once; // text for a standard stream
    bool is_wanted;          // by a command that was understood, and whose inputs are therefore known
    uint32_t job_count;
    LIST(LogEntry) entries;
    uint32_t written_count;  // of the entries
    const char *error;       // why it cannot be written, or NULL
    struct Log *replacement; // takes what is added from now on, or NULL
} Log;

typedef struct Logs {
    Claims *claims;
    Map by_place;
    uint32_t entry_count;
    LIST(Log *) files;     // in the order of their first jobs; also pipes and standard output
    Log standard_error[2]; // by `is_sarif`
} Logs;

void start_logs(Logs *logs, Claims *claims);
// Counts one more job. `output` is NULL for standard error.
Log *join_log(Logs *logs, const Output *output, bool is_sarif);
// The text is in the log's format, and is copied.
void add_to_log(Logs *logs, Log *log, const char *text, bool names_job);
// Once their destinations have been looked up again: a log that turns out to share an earlier one's file leaves the
// list, and has that one as its replacement.
void merge_logs(Logs *logs);
// Sends all that the log holds, and will get, to standard error.
void divert_log(Logs *logs, Log *log);
// Sets the log's error if it fails. A file may be written again, once it has grown.
void write_log(Logs *logs, Log *log, Arena *scratch);
void finish_standard_error(Logs *logs, Arena *scratch);
// Then no other text belongs on standard error.
bool prints_sarif(const Logs *logs);
