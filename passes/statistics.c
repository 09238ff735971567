// Measures the module between passes, and writes the measurements as a table or as JSON.
#include "passes/statistics.h"

#include <string.h>
#include <time.h>

#include "passes/analysis/cost.h"

typedef struct PassTotal {
    const char *pass;
    uint32_t runs, changes;
    int32_t instructions, words; // added, so negative for a gain
    double microseconds;
} PassTotal;

typedef LIST(PassTotal) PassTotals;

static double microseconds_now(void) {
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static CodeSize measure_module(const IrModule *module) {
    CodeSize size = {0};
    FOR_EACH(function, module->functions) {
        size.words += cost_of_function(*function);
        IR_FOR_EACH_INSTRUCTION(instruction, (*function)->body)
            size.instructions++;
    }
    return size;
}

void start_statistics(Statistics *statistics, const IrModule *module) {
    statistics->initial = statistics->current = measure_module(module);
    statistics->lap_start = microseconds_now();
}

void record_run(Statistics *statistics, const IrModule *module, const char *pass, const IrFunction *function,
                bool has_changed) {
    double elapsed = microseconds_now() - statistics->lap_start;
    if (has_changed)
        statistics->current = measure_module(module);
    const char *name = function != NULL ? function->name : NULL;
    LIST_PUSH(module->arena, statistics->runs, (PassRun){pass, name, has_changed, statistics->current, elapsed});
    statistics->lap_start = microseconds_now();
}

static PassTotals total_by_pass(const Statistics *statistics, Arena *arena) {
    PassTotals totals = {0};
    CodeSize before = statistics->initial;
    FOR_EACH(run, statistics->runs) {
        uint32_t index = 0;
        while (index < totals.count && strcmp(totals.items[index].pass, run->pass) != 0)
            index++;
        if (index == totals.count)
            LIST_PUSH(arena, totals, (PassTotal){.pass = run->pass});
        PassTotal *total = &totals.items[index];
        total->runs++;
        total->changes += run->has_changed;
        total->instructions += (int32_t)(run->after.instructions - before.instructions);
        total->words += (int32_t)(run->after.words - before.words);
        total->microseconds += run->microseconds;
        before = run->after;
    }
    return totals;
}

static void write_table(const Statistics *statistics, PassTotals totals, Text *text) {
    text_format(text, "%-22s %12s %8s %10s  %s\n", "after", "instructions", "words", "time (us)", "in");
    text_format(text, "%-22s %12u %8u\n", "(lowering)", statistics->initial.instructions, statistics->initial.words);
    FOR_EACH(run, statistics->runs) {
        if (run->has_changed)
            text_format(text, "%-22s %12u %8u %10.0f  %s\n", run->pass, run->after.instructions, run->after.words,
                        run->microseconds, run->function != NULL ? run->function : "(module)");
    }
    text_format(text, "\n%-22s %12s %8s %10s %6s %8s\n", "in total", "instructions", "words", "time (us)", "runs",
                "changes");
    FOR_EACH(total, totals)
        text_format(text, "%-22s %+12d %+8d %10.0f %6u %8u\n", total->pass, total->instructions, total->words,
                    total->microseconds, total->runs, total->changes);
    text_format(text, "\nestimated work: %.0f operations in the code, %.0f in a run, %u registers at once\n",
                statistics->workload.code, statistics->workload.run, statistics->workload.most_alive);
}

// Names of passes and of functions hold nothing that JSON escapes.
static void write_json(const Statistics *statistics, PassTotals totals, Text *text) {
    text_format(text, "{\"initial\": {\"instructions\": %u, \"words\": %u},\n \"runs\": [",
                statistics->initial.instructions, statistics->initial.words);
    const char *separator = "";
    FOR_EACH(run, statistics->runs) {
        if (!run->has_changed)
            continue;
        text_format(text, "%s\n  {\"pass\": \"%s\", \"function\": \"%s\", ", separator, run->pass,
                    run->function != NULL ? run->function : "");
        text_format(text, "\"instructions\": %u, \"words\": %u, \"microseconds\": %.0f}", run->after.instructions,
                    run->after.words, run->microseconds);
        separator = ",";
    }
    text_append(text, "],\n \"passes\": [");
    FOR_EACH(total, totals) {
        text_format(text, "%s\n  {\"pass\": \"%s\", \"runs\": %u, \"changes\": %u, ", total == totals.items ? "" : ",",
                    total->pass, total->runs, total->changes);
        text_format(text, "\"instructions_added\": %d, \"words_added\": %d, \"microseconds\": %.0f}",
                    total->instructions, total->words, total->microseconds);
    }
    text_format(text, "],\n \"work\": {\"code\": %.0f, \"run\": %.0f, \"registers\": %u}}\n", statistics->workload.code,
                statistics->workload.run, statistics->workload.most_alive);
}

void write_statistics(const Statistics *statistics, StatisticsFormat format, Text *text) {
    PassTotals totals = total_by_pass(statistics, text->arena);
    if (format == STATISTICS_JSON)
        write_json(statistics, totals, text);
    else
        write_table(statistics, totals, text);
}
