// Outlining of sequences, at -Os: a run of instructions, branches and loops that recurs with other inputs becomes a
// function. Unlike an expression it may have several results or none. This catches the turns of a loop that were
// written out, and the common parts of functions that are nearly twins.
#include <stdlib.h>
#include <string.h>

#include "passes/analysis/cost.h"
#include "passes/outline/runs.h"
#include "passes/outline/sequences.h"

typedef struct Outliner {
    Optimizer *optimizer;
    const CallGraph *graph;
    Listing listing;
    bool *is_taken; // by place; most sequences have lost to better ones, and this tells so without a look at the code
} Outliner;

static bool is_free(const Outliner *outliner, uint32_t start, uint32_t length) {
    return memchr(&outliner->is_taken[start], true, length) == NULL;
}

static Run *make_run(const Outliner *outliner, uint32_t start, uint32_t length) {
    const ListedStep *steps = outliner->listing.steps.items;
    Run *run = ARENA_NEW(outliner->optimizer->function_scratch, Run);
    run->first = steps[start].instruction;
    for (uint32_t place = start; place < start + length; place = steps[place].end) {
        run->last = steps[place].instruction;
        run->words += cost_of_tree(run->last);
    }
    return run;
}

static bool outline_sequence(const Outliner *outliner, Sequence sequence) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < sequence.count; i++) {
        if (is_free(outliner, sequence.starts[i], sequence.length))
            sequence.starts[count++] = sequence.starts[i];
    }
    if (count < 2)
        return false;
    Run *first = NULL;
    for (uint32_t i = count; i-- > 0;) {
        Run *run = make_run(outliner, sequence.starts[i], sequence.length);
        run->twin = first;
        first = run;
    }
    if (!outline_twins(outliner->optimizer, outliner->graph, first))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (outliner->listing.steps.items[sequence.starts[i]].instruction->region == NULL)
            memset(&outliner->is_taken[sequence.starts[i]], true, sequence.length);
    }
    return true;
}

static int compare_gains(const void *left, const void *right) {
    const Sequence *one = left, *other = right;
    return one->gain != other->gain ? other->gain - one->gain : (int32_t)one->starts[0] - (int32_t)other->starts[0];
}

bool outline_sequences_pass(Optimizer *optimizer, CallGraph *graph) {
    if (optimizer->options->inline_always)
        return false;
    Outliner outliner = {optimizer, graph, .listing = list_steps(optimizer->scratch, optimizer->module)};
    Sequences sequences = find_sequences(&outliner.listing, graph);
    if (sequences.count == 0)
        return false;
    qsort(sequences.items, sequences.count, sizeof(Sequence), compare_gains);
    outliner.is_taken = ARENA_ARRAY(optimizer->scratch, bool, outliner.listing.steps.count);
    bool has_changed = false;
    FOR_EACH(sequence, sequences)
        has_changed |= outline_sequence(&outliner, *sequence);
    return has_changed;
}
