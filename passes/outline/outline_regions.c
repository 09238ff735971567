// Outlining of control flow, at -Os: an `if`, a loop or an arm that recurs with other values becomes a function. This
// catches the steps of a reduction or a sort that are written out one by one.
#include <stdlib.h>

#include "passes/analysis/cost.h"
#include "passes/outline/runs.h"

enum { LEAST_WORDS = 24, MOST_WORDS = 3000 };

typedef struct Search {
    Arena *scratch;
    Map by_outline; // a cheap hash of opcodes, so that only likely runs are surveyed
    LIST(Run *) firsts;
} Search;

typedef struct Measure {
    uint64_t hash;
    uint32_t words;
} Measure;

static void offer_run(Search *search, IrValue *first, IrValue *last, Measure measure) {
    if (measure.words < LEAST_WORDS || measure.words > MOST_WORDS)
        return;
    Run *run = ARENA_NEW(search->scratch, Run);
    *run = (Run){.first = first, .last = last, .words = measure.words};
    Run **latest = (Run **)map_slot(&search->by_outline, search->scratch, measure.hash);
    if (*latest != NULL)
        (*latest)->twin = run;
    else
        LIST_PUSH(search->scratch, search->firsts, run);
    *latest = run;
}

static Measure search_region(Search *search, const IrRegion *region) {
    Measure all = {0};
    IR_FOR_EACH(instruction, region) {
        if (instruction == region->last && region->parent != NULL && instruction != region->first &&
            instruction->previous != region->first)
            offer_run(search, region->first, instruction->previous, all);
        Measure own = {instruction->op, cost_of_instruction(instruction)};
        if (ir_has_trait(instruction, IR_HAS_REGIONS)) {
            FOR_EACH(inner, instruction->control->regions) {
                Measure part = search_region(search, *inner);
                own = (Measure){hash_combine(own.hash, part.hash), own.words + part.words};
            }
            offer_run(search, instruction, instruction, own);
        }
        all = (Measure){hash_combine(all.hash + 1, own.hash), all.words + own.words};
    }
    return all;
}

static int compare_sizes(const void *left, const void *right) {
    const Run *one = *(Run *const *)left, *other = *(Run *const *)right;
    if (one->words != other->words)
        return one->words > other->words ? -1 : 1;
    return (one->first->id > other->first->id) - (one->first->id < other->first->id);
}

bool outline_regions_pass(Optimizer *optimizer, CallGraph *graph) {
    if (optimizer->options->inline_always)
        return false;
    Search search = {.scratch = optimizer->scratch};
    FOR_EACH(function, optimizer->module->functions)
        search_region(&search, (*function)->body);
    if (search.firsts.count > 1)
        qsort((void *)search.firsts.items, search.firsts.count, sizeof(Run *), compare_sizes);
    bool has_changed = false;
    FOR_EACH(first, search.firsts)
        has_changed |= (*first)->twin != NULL && outline_twins(optimizer, graph, *first);
    return has_changed;
}
