// Reverses one decision after another, and keeps each reversal that makes the finished module shorter.
#include "driver/search.h"

#include "passes/passes.h"

// A compilation of its own, so that it leaves no diagnostic, product or memory behind. Debug information must not sway
// the code, so a trial has none. UINT32_MAX if it fails.
static uint32_t count_words(const Compilation *compilation, const FileReader *reader, Decisions *decisions) {
    Arena arena = {0};
    Compilation trial = {
        .arena = &arena, .reader = reader, .source = compilation->source, .command = compilation->command};
    Command *command = &trial.command;
    memset((void *)command->paths, 0, sizeof command->paths);
    command->search_trials = 0;
    command->max_size = UINT32_MAX;
    command->options.decisions = decisions;
    command->options.debug = DEBUG_NONE;
    command->options.describes_variables = false;
    command->options.skip_validation = true;
    run_compilation(&trial, compile, NULL);
    uint32_t count = trial.status == HLSLC_SUCCESS ? trial.words.count : UINT32_MAX;
    arena_release(&arena);
    if (trial.is_memory_exhausted) // to go on would make the module depend on the host
        report_exhausted_memory(compilation->context);
    return count;
}

Decisions *search_decisions(const Compilation *compilation, const FileReader *reader) {
    Decisions *best = ARENA_NEW(compilation->arena, Decisions), *trial = ARENA_NEW(compilation->arena, Decisions);
    uint32_t fewest = count_words(compilation, reader, best), trials_left = compilation->command.search_trials;
    for (DecisionKind kind = 0; kind < DECISION_KIND_COUNT && fewest != UINT32_MAX; kind++) {
        for (uint32_t i = 0; i < best->count && trials_left > 0; i++) {
            if (best->items[i].kind != kind)
                continue;
            *trial = *best;
            trial->items[i].is_fixed = true;
            trial->items[i].answer = !best->items[i].answer;
            uint32_t count = count_words(compilation, reader, trial);
            trials_left--;
            if (count < fewest) {
                fewest = count;
                *best = *trial;
            }
        }
    }
    return best;
}
