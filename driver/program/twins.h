// Twins are jobs that must give the same module, so that only the first has to make it. They are found in two ways:
//
// - Before anything is read: the jobs have one source and the same settings, and differ only in macros that the first
//   has never spelled. Then all is shared.
// - After lowering: they have the same settings and the same IR, as jobs with equal tokens do. Each has its own
//   diagnostics and dependencies by then, and the rest is shared.
//
// Settings and IR are compared by their bytes. A job is never the worse for missing its twin.
#pragma once

#include <pthread.h>

#include "driver/compilation.h"

typedef struct TwinCache {
    size_t budget;        // in bytes; beyond it, all is forgotten
    pthread_mutex_t lock; // for all below
    size_t size;
    Arena arena;
    NameTable texts;
    Map twins;   // by the id of a key
    Map filters; // by the id of a source's path
} TwinCache;

// One job's keys, from looking for a twin until it is remembered as one.
typedef struct TwinSearch {
    TwinCache *cache;
    Arena *arena; // not the compilation's, whose exhaustion would leave with the lock held. It gets what is recalled
    Text command_key, module_key; // empty where the job can be no twin, or has found its own
    uint32_t front_end_reports;
} TwinSearch;

void start_twin_cache(TwinCache *cache, size_t budget);
void release_twin_cache(TwinCache *cache);

// As in Shortcuts.
bool recall_twin_by_command(TwinSearch *search, Compilation *compilation);
bool recall_twin_by_module(TwinSearch *search, Compilation *compilation);
// Once the compilation has its status.
void remember_twin(TwinSearch *search, const Compilation *compilation);
