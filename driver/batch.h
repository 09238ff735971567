// Batch mode: the jobs of a file, on threads that share what they read. docs/batch.md describes it for users.
#pragma once

#include <pthread.h>

#include "base/map.h"
#include "driver/job.h"
#include "driver/program.h"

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

// Stands for a module or a path. At 128 bits, two different ones do not meet by chance.
typedef struct Digest {
    uint64_t low, high;
} Digest;

typedef struct BatchCache {
    pthread_mutex_t lock; // for all below
    Arena arena;
    NameTable paths;
    Map files;      // by the id of the path
    Map identities; // the same files, by a digest of their identity
    size_t file_bytes;
    Map valid_modules;
} BatchCache;

// A file that is not worth keeping is read into `arena`.
bool read_through_cache(BatchCache *cache, Arena *arena, const char *path, FileContents *contents);
Digest digest_bytes(const void *bytes, size_t size);
// NULL if it is absent.
void *find_by_digest(const Map *map, Digest digest);
void add_by_digest(Map *map, Arena *arena, Digest digest, void *value);
bool validate_through_cache(BatchCache *cache, Context *context, IrWords words);

// ---- batch_report.c

// What remains of a job until those before it have been reported. The texts are copies on the heap.
typedef struct JobOutcome {
    bool is_finished, has_failed, has_module;
    Digest module;
    char *label, *diagnostics, *output;
    size_t output_size;
    char *written_paths[PRODUCT_COUNT];
} JobOutcome;

typedef struct BatchReport {
    Arena *arena;
    Text text; // scratch
    bool shows_progress;
    uint32_t job_count, reported_count, failed_count, duplicate_count;
    uint32_t shown_permille; // plus one; zero while no progress line is on the screen
    bool has_lost_output;
    Map first_makers;  // of modules, by digest
    Map written_paths; // by digest
} BatchReport;

JobOutcome keep_outcome(const Job *job, const char *label, int status);
// Prints the outcome and releases it.
void report_outcome(BatchReport *report, JobOutcome *outcome);
// Returns the exit status.
int finish_report(BatchReport *report);
