// Repeats the cheap function passes on each function until it settles.
#include "passes/analysis/calls.h"
#include "passes/pipelines.h"

// Compacting pays from about a megabyte of instructions. The tests have it done to small modules too.
#ifdef NDEBUG
enum { LEAST_VALUES_TO_COMPACT = 4000 };
#else
enum { LEAST_VALUES_TO_COMPACT = 1 };
#endif

bool clean_up_function(Optimizer *optimizer, IrFunction *function) {
    return clean_up_rounds(optimizer, function, cleaning_step.rounds);
}

// The first round leaves most of the dead instructions, so the live ones are moved together after it.
static bool clean_up_and_compact(Optimizer *optimizer) {
    IrModule *module = optimizer->module;
    Arena *scattered = module->code_arena;
    module->code_arena = context_create_arena(optimizer->context);
    bool has_changed = false;
    FOR_EACH(function, module->functions) {
        has_changed |= clean_up_rounds(optimizer, *function, 1);
        ir_move_code(module, *function);
        has_changed |= clean_up_rounds(optimizer, *function, cleaning_step.rounds - 1);
    }
    arena_release(scattered);
    forget_calls(optimizer);
    optimizer->memory->compacted_count = module->value_count;
    return has_changed;
}

bool clean_up_pass(Optimizer *optimizer) {
    uint32_t before = optimizer->memory->compacted_count;
    if (optimizer->module->value_count > before + before / 4 + LEAST_VALUES_TO_COMPACT)
        return clean_up_and_compact(optimizer);
    bool has_changed = false;
    FOR_EACH(function, optimizer->module->functions)
        has_changed |= clean_up_function(optimizer, *function);
    return has_changed;
}
