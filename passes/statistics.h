// What --stats reports: the size of the code after each run of a pass, and the time that the run took.
#pragma once

#include "passes/analysis/work.h"
#include "passes/passes.h"

typedef struct CodeSize {
    uint32_t instructions, words;
} CodeSize;

typedef struct PassRun {
    const char *pass;
    const char *function; // NULL for a module pass
    bool has_changed;
    CodeSize after; // of all functions
    double microseconds;
} PassRun;

typedef struct Statistics {
    CodeSize initial, current;
    Workload workload; // of the final module
    double lap_start;
    LIST(PassRun) runs;
} Statistics;

void start_statistics(Statistics *statistics, const IrModule *module);
// A run is charged with the time, and credited with the changes, since the last one ended.
void record_run(Statistics *statistics, const IrModule *module, const char *pass, const IrFunction *function,
                bool has_changed);
void write_statistics(const Statistics *statistics, StatisticsFormat format, Text *text);
