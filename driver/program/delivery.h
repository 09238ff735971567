// Brings what jobs have made to its places. Files are written only when the last job has ended: until then it is not
// known which files are read, and no output may replace one of those.
#pragma once

#include "driver/program/job.h"
#include "driver/program/logs.h"

// What remains of a job until its files are written.
typedef struct PendingJob {
    JobOrigin origin;
    hlslc_status status;
    LIST(Output) outputs;
    const Output *log_output;         // NULL for standard error
    const char *forgone_depfile_path; // that a refused command names, or NULL
    bool is_sarif, is_understood;
    bool needs_earlier_jobs; // it writes nothing if one of them has failed
    const char *clash;       // between two of its own outputs, or NULL
    Log *log;                // once it is admitted
} PendingJob;

typedef struct Delivery {
    Arena *arena;
    Arena scratch;
    ByteStore store;
    Claims claims;
    Logs logs;
    LIST(PendingJob *) jobs;
    Output printed; // standard output, if a job has been printed to it early
} Delivery;

void start_delivery(Delivery *delivery, Arena *arena);
// Takes the jobs in any order. In a batch, what they have for standard output is left to print_job_output.
PendingJob *keep_job(Delivery *delivery, const Job *job, JobOrigin origin);
// Takes them in their own order.
void admit_job(Delivery *delivery, PendingJob *job, const char *diagnostics);
void print_job_output(Delivery *delivery, PendingJob *job, const char *bytes, size_t size);
// Writes the files. The jobs' statuses are then final, and the store is gone.
void deliver(Delivery *delivery);
