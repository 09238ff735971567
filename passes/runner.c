// Runs passes: skips those with nothing new to look at, and verifies, dumps and measures after the others.
#include <assert.h>
#include <string.h>

#include "passes/pipelines.h"
#include "passes/promises.h"
#include "passes/statistics.h"
#include "passes/values/rewriter.h"
#include "ssa/text/printer.h"
#include "ssa/verifier.h"

typedef struct Pass {
    const char *name;
    FunctionPass *run_on_function;
    ModulePass *run_on_module;
    uint8_t properties;
    const char *summary;
} Pass;

#define FUNCTION_PASS(enumerator, name, run, properties, summary) {name, run, NULL, properties, summary},
#define MODULE_PASS(enumerator, name, run, properties, summary) {name, NULL, run, properties, summary},
static const Pass passes[PASS_COUNT] = {
    {0},
#include "passes/passes.def"
};

static_assert(PASS_COUNT <= 64, "a set of passes is one 64-bit word");

// Compacting pays from about a megabyte of instructions. The tests have it done to small modules too.
#ifdef NDEBUG
enum { ALWAYS_VERIFIES = false, LEAST_VALUES_TO_COMPACT = 4000 };
#else
enum { ALWAYS_VERIFIES = true, LEAST_VALUES_TO_COMPACT = 1 };
#endif

typedef struct Runner {
    uint64_t disabled, dumped;
    uint64_t settled; // the module passes that would change nothing
    bool has_failed;
    bool is_legal;
    uint32_t most_indexed; // variables with a dynamic index, as legalization has left them

    uint32_t compacted_count; // the module's `value_count` at the last compaction
    Text *dump;
    Statistics *statistics;
} Runner;

static uint64_t pass_bit(PassId id) {
    return (uint64_t)1 << id;
}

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

// Returns the passes that are settled afterwards, given those that were before.
static uint64_t finish_run(Optimizer *optimizer, PassId id, const IrFunction *function, bool has_changed,
                           uint64_t settled) {
    Runner *runner = optimizer->runner;
    if (runner->statistics != NULL)
        record_run(runner->statistics, optimizer->module, passes[id].name, function, has_changed);
    if (!has_changed)
        return settled | pass_bit(id);
    runner->settled = 0;
    if ((runner->dumped & pass_bit(id)) != 0)
        ir_print_module(optimizer->module, runner->dump);
    runner->has_failed |= has_errors(optimizer->context);
    verify(optimizer, passes[id].name);
    return (passes[id].properties & PASS_REPEATS) != 0 ? 0 : pass_bit(id);
}

static bool run_function_pass(Optimizer *optimizer, PassId id, IrFunction *function) {
    if ((function->settled_passes & pass_bit(id)) != 0 || optimizer->runner->has_failed)
        return false;
    Optimizer inner = *optimizer;
    inner.scratch = optimizer->function_scratch;
    const Placements *before = verifies(optimizer) ? record_placements(inner.scratch, function) : NULL;
    bool has_changed = passes[id].run_on_function(&inner, function);
    function->settled_passes = finish_run(optimizer, id, function, has_changed, function->settled_passes);
    if (has_changed && verifies(optimizer)) {
        bool decides_branches = (passes[id].properties & PASS_DECIDES_BRANCHES) != 0;
        report_broken_promise(optimizer, find_misplacement(inner.scratch, before, function, decides_branches),
                              passes[id].name);
    }
    arena_reset(inner.scratch);
    return has_changed;
}

static bool run_module_pass(Optimizer *optimizer, PassId id) {
    Runner *runner = optimizer->runner;
    if ((runner->settled & pass_bit(id)) != 0 || runner->has_failed)
        return false;
    bool has_changed = passes[id].run_on_module(optimizer);
    arena_reset(optimizer->scratch);
    if (has_changed && (passes[id].properties & PASS_NOTES_CHANGES) == 0) {
        FOR_EACH(function, optimizer->module->functions)
            note_change(*function);
    }
    runner->settled = finish_run(optimizer, id, NULL, has_changed, runner->settled);
    runner->has_failed |= has_errors(optimizer->context);
    return has_changed;
}

static bool run_pass(Optimizer *optimizer, PassId id) {
    if (passes[id].run_on_module != NULL)
        return run_module_pass(optimizer, id);
    bool has_changed = false;
    for (uint32_t i = 0; i < optimizer->module->functions.count; i++)
        has_changed |= run_function_pass(optimizer, id, optimizer->module->functions.items[i]);
    return has_changed;
}

// On one function, or with NULL on the module.
static bool run_step(Optimizer *optimizer, const Step *step, IrFunction *function, uint64_t disabled) {
    for (uint32_t round = 0; round < step->rounds; round++) {
        bool has_changed = false;
        for (uint32_t i = 0; i < MOST_PASSES_IN_STEP && step->passes[i] != PASS_NONE; i++) {
            PassId id = step->passes[i];
            if ((disabled & pass_bit(id)) == 0)
                has_changed |= function != NULL ? run_function_pass(optimizer, id, function) : run_pass(optimizer, id);
        }
        if (!has_changed)
            return round > 0;
    }
    return true;
}

static void run_steps(Optimizer *optimizer, const Step *steps) {
    for (const Step *step = steps; step->rounds > 0; step++)
        run_step(optimizer, step, NULL, optimizer->runner->disabled);
}

bool clean_up_function(Optimizer *optimizer, IrFunction *function) {
    return run_step(optimizer, &cleaning_step, function, optimizer->runner->disabled);
}

bool resolve_function(Optimizer *optimizer, IrFunction *function) {
    return run_step(optimizer, &resolving_step, function, 0);
}

// The first round leaves most of the dead instructions, so the live ones are moved together after it.
static bool clean_up_and_compact(Optimizer *optimizer) {
    IrModule *module = optimizer->module;
    Step first = cleaning_step, rest = cleaning_step;
    first.rounds = 1;
    rest.rounds--;
    Arena *scattered = module->code_arena;
    module->code_arena = context_create_arena(optimizer->context);
    bool has_changed = false;
    FOR_EACH(function, module->functions) {
        has_changed |= run_step(optimizer, &first, *function, optimizer->runner->disabled);
        ir_move_code(module, *function);
        has_changed |= run_step(optimizer, &rest, *function, optimizer->runner->disabled);
    }
    arena_release(scattered);
    optimizer->runner->compacted_count = module->value_count;
    return has_changed;
}

bool clean_up_functions(Optimizer *optimizer) {
    uint32_t before = optimizer->runner->compacted_count;
    if (optimizer->module->value_count > before + before / 4 + LEAST_VALUES_TO_COMPACT)
        return clean_up_and_compact(optimizer);
    bool has_changed = false;
    FOR_EACH(function, optimizer->module->functions)
        has_changed |= clean_up_function(optimizer, *function);
    return has_changed;
}

static Optimizer create_optimizer(IrModule *module, Runner *runner) {
    Context *context = module->context;
    return (Optimizer){.module = module,
                       .context = context,
                       .options = context->options,
                       .scratch = context_create_arena(context),
                       .function_scratch = context_create_arena(context),
                       .runner = runner,
                       .rule_indexes = ARENA_ARRAY(context->arena, const struct RuleIndex *, TIER_COUNT)};
}

static PassId require_pass(Context *context, const char *name) {
    PassId id = find_pass(name);
    if (id == PASS_NONE)
        report_fatal(context, 0, "unknown pass '%s'; --list-passes names them all", name);
    return id;
}

bool run_pass_by_name(IrModule *module, const char *name) {
    Runner runner = {0};
    Optimizer optimizer = create_optimizer(module, &runner);
    return run_pass(&optimizer, require_pass(module->context, name));
}

static void apply_options(Runner *runner, Context *context) {
    const Options *options = context->options;
    FOR_EACH(name, options->disabled_passes) {
        if (is_required_pass(*name))
            report_fatal(context, 0, "the pass '%s' cannot be disabled: valid SPIR-V depends on it", *name);
        runner->disabled |= pass_bit(require_pass(context, *name));
    }
    if (options->dump_ir_after != NULL && options->dump_ir_after[0] != '\0')
        runner->dumped = pass_bit(require_pass(context, options->dump_ir_after));
}

static void run_pipeline(Optimizer *optimizer) {
    const Options *options = optimizer->options;
    bool optimizes = options->level != LEVEL_NONE && options->passes.count == 0;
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

void optimize_module_with_statistics(IrModule *module, Text *dump, StatisticsFormat format, Text *statistics) {
    Statistics measured = {0};
    Runner runner = {.dump = dump, .statistics = format != STATISTICS_NONE ? &measured : NULL};
    Optimizer optimizer = create_optimizer(module, &runner);
    apply_options(&runner, module->context);
    const char *dump_after = optimizer.options->dump_ir_after;
    size_t dump_start = dump_after != NULL ? dump->length : 0;

    verify(&optimizer, "lowering");
    if (runner.statistics != NULL)
        start_statistics(&measured, module);
    run_pipeline(&optimizer);
    arena_release(optimizer.scratch);
    arena_release(optimizer.function_scratch);

    // A pass that never changed anything has printed nothing.
    if (dump_after != NULL && dump->length == dump_start)
        ir_print_module(module, dump);
    if (runner.statistics != NULL)
        write_statistics(&measured, format, statistics);
}

void optimize_module(IrModule *module, Text *dump) {
    optimize_module_with_statistics(module, dump, STATISTICS_NONE, NULL);
}
