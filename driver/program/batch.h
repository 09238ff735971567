// Batch mode: the jobs of a file, on threads that share what they read. docs/batch.md describes it for users.
#pragma once

#include <pthread.h>

#include "base/map.h"
#include "driver/program/pack.h"
#include "driver/program/program.h"

// ---- batch.c

bool asks_for_batch(const Invocation *invocation);
// Prints as it goes, and returns the exit status.
int run_batch(const Invocation *invocation);

// ---- batch_file.c

typedef struct BatchLine {
    const char *text;
    uint32_t length, number;
    uint32_t job_count;
} BatchLine;

typedef struct BatchFile {
    const char *path;
    FileIdentity identity;
    LIST(BatchLine) lines; // those that hold jobs
    uint32_t job_count;
} BatchFile;

typedef struct BatchJob {
    StringList arguments;
    const char *label; // `jobs.txt:3`, and the matrix's values
} BatchJob;

// Returns a message that says what is wrong, or NULL.
const char *read_batch_file(Arena *arena, const char *path, BatchFile *file);
// The job of one of a line's permutations. The common arguments stand before its own.
BatchJob make_batch_job(Arena *arena, const BatchFile *file, const BatchLine *line, uint32_t permutation,
                        StringList common);

// ---- batch_cache.c

typedef struct BatchCache {
    ByteStore *store;     // which has its own lock
    pthread_mutex_t lock; // for all below
    Arena arena;
    NameTable names;
    Map files; // by the id of a path or of an identity
    size_t file_bytes;
    Map valid_modules; // by the id of their bytes, and the rules
} BatchCache;

// A file that is not worth keeping is read into `arena`.
bool read_through_cache(BatchCache *cache, Arena *arena, const char *path, bool is_main, FileContents *contents);
bool validate_through_cache(BatchCache *cache, const struct IrModule *module, IrWords words);

// ---- batch_outputs.c

// Before the delivery: creates the folders that outputs lack, and joins the rules of jobs that name one depfile.
void prepare_outputs(Delivery *delivery);

// ---- batch_report.c

// What remains to be printed of a job until those before it have been reported. The texts are copies on the heap.
typedef struct JobOutcome {
    PendingJob *job; // NULL while it runs
    const StoredBytes *module;
    char *diagnostics, *output;
    size_t output_size;
} JobOutcome;

typedef struct BatchReport {
    Delivery delivery;
    PackRequest pack;
    bool shows_progress;
    uint32_t job_count, reported_count, failed_count, duplicate_count;
    uint32_t shown_permille; // plus one; zero while no progress line is on the screen
    Map makers;              // of modules, by the id of their bytes
} BatchReport;

JobOutcome keep_outcome(BatchReport *report, const Job *job, JobOrigin origin);
// Prints the outcome and releases it.
void report_outcome(BatchReport *report, JobOutcome *outcome);
// Writes the files, and returns the exit status.
int finish_report(BatchReport *report);
