// The optimizer as the driver sees it.
#pragma once

#include "base/text.h"
#include "ssa/ir.h"

typedef enum StatisticsFormat { STATISTICS_NONE, STATISTICS_TEXT, STATISTICS_JSON } StatisticsFormat;

// In the order in which a search tries them.
typedef enum DecisionKind {
    DECIDE_INLINING,
    DECIDE_UNROLLING,
    DECIDE_SPECIALIZING,
    DECIDE_PASS,
    DECIDE_OUTLINING,
    DECISION_KIND_COUNT
} DecisionKind;

// A choice that the optimizer would make by an estimate.
typedef struct Decision {
    DecisionKind kind;
    uint32_t subject;
    bool answer;   // unless it is fixed, whether an estimate has ever said yes
    bool is_fixed; // by a search
} Decision;

enum { MOST_DECISIONS = 1024 };

// The optimizer adds those that it meets.
typedef struct Decisions {
    Decision items[MOST_DECISIONS];
    uint32_t count;
} Decisions;

// Runs the pipeline that the options ask for, and leaves the module fit for the emitter. What cannot be made legal
// is reported as an error. IR that `dump_ir_after` asks for is appended to `dump`, and what each pass did to
// `statistics`.
void optimize_module(IrModule *module, Text *dump, StatisticsFormat format, Text *statistics);

// Runs these passes and nothing else, so the module need not come out legal.
void run_only_passes(IrModule *module, StringList names);

bool is_pass_name(const char *name);
// Whether the emitter depends on the pass, so that it cannot be disabled.
bool is_required_pass(const char *name);
// One line for each pass, with its name and what it does.
void list_passes(Text *text);
// Counts through the rewrite rules that can be disabled. NULL past the last.
const char *rule_name(uint32_t number);
void list_rules(Text *text);
