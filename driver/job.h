// One command line, carried out: it reads and writes files, and returns what is to be printed. Jobs share nothing
// that they do not bring along, so each may run on its own thread.
#pragma once

#include "driver/compilation.h"

typedef struct Job {
    Compilation compilation; // the caller fills in its first part
    Invocation invocation;
    Text output; // for standard output; `compilation.diagnostics` is for standard error
} Job;

// Returns the exit status. The texts live in the compilation's arena.
int run_job(Job *job);
bool goes_to_file(const Compilation *compilation, Product product);
