// Runs passes: skips those with nothing new to look at, and verifies, dumps and measures after the others.
#include <string.h>

#include "passes/analysis/decisions.h"
#include "passes/edit/functions.h"
#include "passes/pipelines.h"
#include "passes/promises.h"
#include "passes/statistics.h"
#include "passes/values/rule_index.h"
#include "ssa/text/printer.h"
#include "ssa/verifier.h"

typedef struct Pass {
    const char *name, *summary;
    uint8_t properties;
    FunctionPass *run_on_function;
    ModulePass *run_on_module;
    CallsPass *run_on_calls;
} Pass;

#define FUNCTION_PASS(enumerator, name, run, properties, summary) {name, summary, properties, .run_on_function = run},
#define MODULE_PASS(enumerator, name, run, properties, summary) {name, summary, properties, .run_on_module = run},
#define CALLS_PASS(enumerator, name, run, properties, summary) \
    {name, summary, (properties) | PASS_NOTES_CHANGES, .run_on_calls = run},
static const Pass passes[PASS_COUNT] = {
    {0},
#include "passes/passes.def"
};

#ifdef NDEBUG
enum { ALWAYS_VERIFIES = false };
#else
enum { ALWAYS_VERIFIES = true };
#endif

// What is known of a function or of the module. Each revision in it is stored plus one, so that zero is none.
typedef struct History {
    uint32_t settled_at[PASS_COUNT]; // the revision that a pass would not change
    uint32_t hashed_at;
    uint64_t hash;
} History;

typedef struct Runner {
    bool is_disabled[PASS_COUNT];
    PassId dumped;
    uint32_t revision; // of the module
    History history;
    FunctionTable histories;
    bool has_failed;
    bool is_legal;
    uint32_t most_indexed; // variables with a dynamic index, as legalization has left them
    Text *dump;
    Statistics *statistics;
} Runner;

static PassId find_pass(const char *name) {
    for (PassId id = PASS_NONE + 1; id < PASS_COUNT; id++) {
        if (strcmp(passes[id].name, name) == 0)
            return id;
    }
    return PASS_NONE;
}

bool is_pass_name(const char *name) {
    return find_pass(name) != PASS_NONE;
}

bool is_required_pass(const char *name) {
    return (passes[find_pass(name)].properties & PASS_REQUIRED) != 0;
}

const char *rule_name(uint32_t number) {
    return optional_rule(number) != NULL ? optional_rule(number)->name : NULL;
}

void list_rules(Text *text) {
    for (uint32_t number = 0; rule_name(number) != NULL; number++)
        text_format(text, "%s\n", rule_name(number));
}

void list_passes(Text *text) {
    for (PassId id = PASS_NONE + 1; id < PASS_COUNT; id++)
        text_format(text, "%-22s %s%s\n", passes[id].name, passes[id].summary,
                    (passes[id].properties & PASS_REQUIRED) != 0 ? " (required)" : "");
}

static bool verifies(const Optimizer *optimizer) {
    return (ALWAYS_VERIFIES || optimizer->options->verify_ir) && !optimizer->runner->has_failed;
}

static void report_broken_promise(Optimizer *optimizer, IrFault fault, const char *after) {
    if (fault.message == NULL || optimizer->runner->has_failed)
        return;
    report_error(optimizer->context, fault.location, "compiler bug: after %s, %s", after, fault.message);
    optimizer->runner->has_failed = true;
}

static void verify(Optimizer *optimizer, const char *after) {
    if (!verifies(optimizer))
        return;
    optimizer->runner->has_failed = !ir_verify_module(optimizer->module, after);
    if (optimizer->runner->has_failed || !optimizer->runner->is_legal)
        return;
    report_broken_promise(optimizer, find_false_summary(optimizer->module), after);
    if (count_dynamically_indexed(optimizer->module) > optimizer->runner->most_indexed)
        report_broken_promise(optimizer, (IrFault){.message = "a constant or NonUniform index must now be uniform"},
                              after);
}

static History *history_of(const Optimizer *optimizer, const IrFunction *function) {
    void **history = function_cell(&optimizer->runner->histories, optimizer->module->arena, function);
    if (*history == NULL)
        *history = ARENA_NEW(optimizer->module->arena, History);
    return *history;
}

static void verify_revision(Optimizer *optimizer, History *history, uint32_t revision, uint64_t hash, PassId id) {
    if (history->hashed_at == revision + 1 && history->hash != hash)
        report_broken_promise(optimizer, (IrFault){.message = "a change has not been announced"}, passes[id].name);
    history->hashed_at = revision + 1;
    history->hash = hash;
}

// Of one function, or with NULL of all, and of the module.
static void verify_revisions(Optimizer *optimizer, PassId id, const IrFunction *only) {
    for (uint32_t i = 0; verifies(optimizer) && i < (only != NULL ? 1 : optimizer->module->functions.count); i++) {
        const IrFunction *function = only != NULL ? only : optimizer->module->functions.items[i];
        verify_revision(optimizer, history_of(optimizer, function), function->revision, hash_code(function), id);
    }
    Runner *runner = optimizer->runner;
    if (verifies(optimizer) && only == NULL)
        verify_revision(optimizer, &runner->history, runner->revision, hash_declarations(optimizer->module), id);
}

// Returns whether the pass would change nothing in another run.
static bool finish_run(Optimizer *optimizer, PassId id, const IrFunction *function, bool has_changed) {
    Runner *runner = optimizer->runner;
    if (runner->statistics != NULL)
        record_run(runner->statistics, optimizer->module, passes[id].name, function, has_changed);
    runner->revision += has_changed;
    runner->has_failed |= (has_changed || function == NULL) && has_errors(optimizer->context);
    verify_revisions(optimizer, id, function);
    if (!has_changed)
        return true;
    if (runner->dumped == id)
        ir_print_module(optimizer->module, runner->dump);
    verify(optimizer, passes[id].name);
    return (passes[id].properties & PASS_REPEATS) == 0;
}

static bool run_function_pass(Optimizer *optimizer, PassId id, IrFunction *function, History *history) {
    if (history->settled_at[id] == function->revision + 1 || optimizer->runner->has_failed)
        return false;
    Optimizer inner = *optimizer;
    inner.scratch = optimizer->function_scratch;
    const Placements *before = verifies(optimizer) ? record_placements(inner.scratch, function) : NULL;
    bool has_changed = passes[id].run_on_function(&inner, function);
    function->revision += has_changed;
    if (finish_run(optimizer, id, function, has_changed))
        history->settled_at[id] = function->revision + 1;
    if (has_changed && verifies(optimizer)) {
        bool decides_branches = (passes[id].properties & PASS_DECIDES_BRANCHES) != 0;
        report_broken_promise(optimizer, find_misplacement(inner.scratch, before, function, decides_branches),
                              passes[id].name);
    }
    arena_reset(inner.scratch);
    return has_changed;
}

static bool run_calls_pass(Optimizer *optimizer, PassId id) {
    CallGraph graph = build_call_graph(optimizer);
    bool has_changed = remove_uncalled_functions(optimizer->module, &graph);
    return passes[id].run_on_calls(optimizer, &graph) || has_changed;
}

static bool run_module_pass(Optimizer *optimizer, PassId id) {
    Runner *runner = optimizer->runner;
    if (runner->history.settled_at[id] == runner->revision + 1 || runner->has_failed)
        return false;
    bool has_changed =
        passes[id].run_on_calls != NULL ? run_calls_pass(optimizer, id) : passes[id].run_on_module(optimizer);
    arena_reset(optimizer->scratch);
    if (has_changed && (passes[id].properties & PASS_NOTES_CHANGES) == 0) {
        FOR_EACH(function, optimizer->module->functions)
            note_change(*function);
    }
    if (finish_run(optimizer, id, NULL, has_changed))
        runner->history.settled_at[id] = runner->revision + 1;
    return has_changed;
}

static bool run_pass(Optimizer *optimizer, PassId id) {
    if (passes[id].run_on_function == NULL)
        return run_module_pass(optimizer, id);
    bool has_changed = false;
    FOR_EACH(function, optimizer->module->functions)
        has_changed |= run_function_pass(optimizer, id, *function, history_of(optimizer, *function));
    return has_changed;
}

// On one function, or with NULL on the module.
static bool run_step(Optimizer *optimizer, const Step *step, uint8_t rounds, IrFunction *function) {
    History *history = function != NULL ? history_of(optimizer, function) : NULL;
    for (uint32_t round = 0; round < rounds; round++) {
        bool has_changed = false;
        for (const PassId *id = step->passes; *id != PASS_NONE; id++) {
            if (!optimizer->runner->is_disabled[*id] || step == &resolving_step)
                has_changed |=
                    function != NULL ? run_function_pass(optimizer, *id, function, history) : run_pass(optimizer, *id);
        }
        if (!has_changed)
            return round > 0;
    }
    return true;
}

static void run_steps(Optimizer *optimizer, const Step *steps) {
    for (const Step *step = steps; step->rounds > 0; step++)
        run_step(optimizer, step, step->rounds, NULL);
}

bool clean_up_rounds(Optimizer *optimizer, IrFunction *function, uint8_t rounds) {
    return run_step(optimizer, &cleaning_step, rounds, function);
}

bool resolve_function(Optimizer *optimizer, IrFunction *function) {
    return run_step(optimizer, &resolving_step, resolving_step.rounds, function);
}

static Optimizer create_optimizer(IrModule *module, Runner *runner) {
    Context *context = module->context;
    return (Optimizer){.module = module,
                       .context = context,
                       .options = context->options,
                       .scratch = context_create_arena(context),
                       .function_scratch = context_create_arena(context),
                       .runner = runner,
                       .tuning = &levels[context->options->level].tuning,
                       .memory = ARENA_NEW(context->arena, OptimizerMemory)};
}

static PassId require_pass(Context *context, const char *name) {
    PassId id = find_pass(name);
    if (id == PASS_NONE)
        report_fatal(context, 0, "unknown pass '%s'; --list-passes names them all", name);
    return id;
}

void run_only_passes(IrModule *module, StringList names) {
    Runner runner = {0};
    Optimizer optimizer = create_optimizer(module, &runner);
    verify_revisions(&optimizer, PASS_NONE, NULL);
    FOR_EACH(name, names)
        run_pass(&optimizer, require_pass(module->context, *name));
}

static void apply_options(const Optimizer *optimizer) {
    Runner *runner = optimizer->runner;
    Context *context = optimizer->context;
    const Options *options = context->options;
    FOR_EACH(name, options->disabled_passes) {
        if (is_required_pass(*name))
            report_fatal(context, 0, "the pass '%s' cannot be disabled: valid SPIR-V depends on it", *name);
        runner->is_disabled[require_pass(context, *name)] = true;
    }
    for (const PassId *id = levels[options->level].left_out; *id != PASS_NONE; id++)
        runner->is_disabled[*id] = true;
    for (const PassId *id = doubtful_passes; *id != PASS_NONE; id++)
        runner->is_disabled[*id] |= !decide(optimizer, DECIDE_PASS, *id, true);
    if (options->dump_ir_after != NULL && options->dump_ir_after[0] != '\0')
        runner->dumped = require_pass(context, options->dump_ir_after);
}

static void run_pipeline(Optimizer *optimizer) {
    const Options *options = optimizer->options;
    assert(find_broken_order((const Step *[]){preparing_steps, optimizing_steps, legalizing_steps, polishing_steps,
                                              finishing_steps, NULL}) == NULL);
    bool optimizes = levels[options->level].optimizes && options->passes.count == 0;
    run_steps(optimizer, preparing_steps);
    FOR_EACH(name, options->passes)
        run_pass(optimizer, require_pass(optimizer->context, *name));
    if (optimizes)
        run_steps(optimizer, optimizing_steps);
    run_steps(optimizer, legalizing_steps);
    optimizer->runner->is_legal = true;
    if (verifies(optimizer))
        optimizer->runner->most_indexed = count_dynamically_indexed(optimizer->module);
    if (optimizes)
        run_steps(optimizer, polishing_steps);
    run_steps(optimizer, finishing_steps);
}

void optimize_module(IrModule *module, Text *dump, StatisticsFormat format, Text *statistics) {
    Statistics measured = {0};
    Runner runner = {.dump = dump, .statistics = format != STATISTICS_NONE ? &measured : NULL};
    Optimizer optimizer = create_optimizer(module, &runner);
    apply_options(&optimizer);
    const char *dump_after = optimizer.options->dump_ir_after;
    size_t dump_start = dump_after != NULL ? dump->length : 0;

    verify(&optimizer, "lowering");
    verify_revisions(&optimizer, PASS_NONE, NULL);
    if (runner.statistics != NULL)
        start_statistics(&measured, module);
    run_pipeline(&optimizer);
    if (runner.statistics != NULL && !runner.has_failed)
        measured.workload = workload_of_module(&optimizer);
    arena_release(optimizer.scratch);
    arena_release(optimizer.function_scratch);

    // A pass that never changed anything has printed nothing.
    if (dump_after != NULL && dump->length == dump_start)
        ir_print_module(module, dump);
    if (runner.statistics != NULL)
        write_statistics(&measured, format, statistics);
}
