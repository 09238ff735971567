// One command line, carried out as far as reading goes: it writes and prints nothing. Jobs share nothing that they do
// not bring along, so each may run on its own thread.
#pragma once

#include "driver/compilation.h"

// Something that the command asks for.
typedef struct JobResult {
    const char *path;
    Text text;
    bool is_made, is_depfile, is_packable;
} JobResult;

typedef struct Job {
    Compilation compilation; // the caller fills in its first part
    Invocation invocation;
    bool is_one_of_several; // whose outputs must spare this one's inputs

    LIST(JobResult) results; // without the diagnostics
    const char *subject;
} Job;

// What it makes lives in the compilation's arena.
void run_job(Job *job);
// In the numbers of the tool whose command line the job has.
int exit_status_of(const Job *job, hlslc_status status);

// ---- refused_command.c

void add_inputs_of_refused_command(Job *job);
