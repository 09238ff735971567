// Outlining of sequences, at -Os: a run of instructions, branches and loops that recurs with other inputs becomes a
// function. Unlike an expression it may have several results or none. This catches the turns of a loop that were
// written out, and the common parts of functions that are nearly twins.
#include <stdlib.h>

#include "passes/analysis/cost.h"
#include "passes/analysis/operands.h"
#include "passes/outline/outlined.h"
#include "passes/outline/runs.h"
#include "passes/outline/steps.h"

enum { SHORTEST = 2, LONGEST = 128, MOST_OCCURRENCES = 24, LEAST_GAIN = 4, MOST_INPUTS = 32 };

typedef struct Candidate {
    int32_t gain;
    uint32_t length, count;
    uint32_t starts[MOST_OCCURRENCES];
} Candidate;

typedef LIST(Candidate) Candidates;

// Whether the operands are made at the same place in their sequences, or can both come from outside.
static bool operands_agree(const Listing *listing, const IrUse *one, uint32_t start, const IrUse *other,
                           uint32_t other_start) {
    uint32_t place = place_of(listing, one->value), other_place = place_of(listing, other->value);
    if (place >= start || other_place >= other_start)
        return place >= start && place - start == other_place - other_start && is_same_result(one->value, other->value);
    if (one->value == other->value)
        return true;
    return one->value->type == other->value->type && one->value->op != IR_GLOBAL &&
           !((ir_is_constant(one->value) || ir_is_constant(other->value)) &&
             must_stay_constant(one->user, ir_use_index(one)));
}

static uint32_t common_length(const Listing *listing, uint32_t start, uint32_t other_start) {
    for (uint32_t length = 0;; length++) {
        const IrValue *one = listing->steps.items[start + length].instruction,
                      *other = listing->steps.items[other_start + length].instruction;
        bool agrees = length < LONGEST && start + length < other_start && other != NULL &&
                      listing->steps.items[start + length].form == listing->steps.items[other_start + length].form &&
                      can_hold(listing, start, start + length) && is_alike(one, other);
        for (uint32_t i = 0; agrees && i < one->operand_count; i++)
            agrees = operands_agree(listing, &one->operands[i], start, &other->operands[i], other_start);
        if (!agrees)
            return length;
    }
}

// What a sequence takes and gives, as it grows.
typedef struct Tally {
    uint32_t words, input_count;
    int32_t refund;
    const IrValue *inputs[MOST_INPUTS];
} Tally;

// `twin` is the same step of another occurrence, which tells the constants that vary.
static void add_step(const Listing *listing, Tally *tally, uint32_t start, const IrValue *instruction,
                     const IrValue *twin) {
    tally->words += cost_of_instruction(instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrValue *operand = ir_operand(instruction, i);
        bool is_known = place_of(listing, operand) >= start ||
                        (ir_is_among(operand->op, IR_MODULE_VALUES) && operand == ir_operand(twin, i));
        for (uint32_t input = 0; input < tally->input_count && !is_known; input++)
            is_known = tally->inputs[input] == operand;
        if (!is_known && tally->input_count < MOST_INPUTS)
            tally->inputs[tally->input_count++] = operand;
    }
}

// A resource or a pointer cannot be returned.
static uint32_t count_results(const Listing *listing, uint32_t start, uint32_t length) {
    uint32_t count = 0;
    for (uint32_t place = start; place < start + length; place = listing->steps.items[place].end) {
        const IrValue *instruction = listing->steps.items[place].instruction;
        if (listing->steps.items[place].last_use >= start + length)
            count += ir_has_trait(instruction, IR_HAS_REGIONS) ? instruction->control->results.phis.count
                     : instruction->type->is_opaque            ? LONGEST
                                                               : 1;
    }
    return count;
}

static int32_t gain_of(const Tally *tally, uint32_t results, uint32_t count) {
    uint32_t members = results > 1 ? results : 0;
    uint32_t function = COST_FUNCTION + 2 + tally->words + tally->input_count * COST_PARAMETER +
                        (members > 0 ? 2 * cost_of_operation(IR_CONSTRUCT, members) : 0);
    uint32_t call = COST_CALL + tally->input_count + members * cost_of_operation(IR_EXTRACT, 2);
    return tally->refund + (int32_t)(count * tally->words) - (int32_t)(function + count * call);
}

// Keeps the length that gains most for the sequence at `start` and those after it. Returns that length, or zero.
static uint32_t weigh_start(const Listing *listing, const CallGraph *graph, uint32_t start, Candidates *candidates) {
    uint32_t others[MOST_OCCURRENCES], lengths[MOST_OCCURRENCES], count = 0, longest = 0, tries = 0;
    for (uint32_t other = listing->steps.items[start].next_alike;
         other != 0 && count + 1 < MOST_OCCURRENCES && tries++ < 4 * MOST_OCCURRENCES;
         other = listing->steps.items[other].next_alike) {
        others[count] = other;
        lengths[count] = common_length(listing, start, other);
        longest = lengths[count] > lengths[longest] ? count : longest;
        count += lengths[count] >= SHORTEST;
    }
    if (count == 0)
        return 0;
    Tally tally = {0};
    Candidate best = {.gain = LEAST_GAIN};
    for (uint32_t length = 1, end = listing->steps.items[start].end; length <= lengths[longest];
         length++) {
        add_step(listing, &tally, start, listing->steps.items[start + length - 1].instruction,
                 listing->steps.items[others[longest] + length - 1].instruction);
        tally.refund +=
            refund_for(listing->arena, graph, listing->steps.items[start + length - 1].instruction, count + 1);
        if (start + length < end)
            continue;
        end = listing->steps.items[end].end;
        uint32_t results = count_results(listing, start, length);
        if (gain_of(&tally, results, count + 1) <= best.gain)
            continue;
        Candidate candidate = {.length = length, .count = 1, .starts = {start}};
        for (uint32_t i = 0; i < count; i++) {
            if (lengths[i] >= length && others[i] >= candidate.starts[candidate.count - 1] + length &&
                count_results(listing, others[i], length) == results)
                candidate.starts[candidate.count++] = others[i];
        }
        candidate.gain = gain_of(&tally, results, candidate.count);
        best = candidate.gain > best.gain ? candidate : best;
    }
    if (best.count > 0)
        LIST_PUSH(listing->arena, *candidates, best);
    return best.length;
}

// NULL if a better candidate has taken a part of it.
static Run *make_run(const Listing *listing, uint32_t start, uint32_t length) {
    const ListedStep *steps = &listing->steps.items[start];
    Run run = {.function = steps->function, .first = steps->instruction};
    for (uint32_t i = 0; i < length; i++) {
        if (steps[i].instruction->region == NULL)
            return NULL;
        run.last = steps[i].instruction->region == run.first->region ? steps[i].instruction : run.last;
        run.words += cost_of_instruction(steps[i].instruction);
    }
    return arena_copy(listing->arena, &run, sizeof run);
}

static bool outline_candidate(Optimizer *optimizer, const CallGraph *graph, const Listing *listing,
                              const Candidate *candidate) {
    Run *first = NULL;
    for (uint32_t i = candidate->count; i-- > 0;) {
        Run *run = make_run(listing, candidate->starts[i], candidate->length);
        if (run != NULL) {
            run->twin = first;
            first = run;
        }
    }
    return first != NULL && first->twin != NULL && outline_twins(optimizer, graph, first);
}

static int compare_gains(const void *left, const void *right) {
    const Candidate *one = left, *other = right;
    return one->gain != other->gain ? other->gain - one->gain : (int32_t)one->starts[0] - (int32_t)other->starts[0];
}

bool outline_sequences_pass(Optimizer *optimizer, CallGraph *graph) {
    if (optimizer->options->inline_always)
        return false;
    Listing listing = list_steps(optimizer->scratch, optimizer->module);
    Candidates candidates = {0};
    // Most of a long sequence recurs as well, and is not worth weighing again.
    for (uint32_t start = 1; start < listing.steps.count; start++) {
        if (listing.steps.items[start].next_alike != 0 && can_hold(&listing, start, start + SHORTEST - 1))
            start += weigh_start(&listing, graph, start, &candidates) / 4;
    }
    if (candidates.count > 1)
        qsort(candidates.items, candidates.count, sizeof(Candidate), compare_gains);
    bool has_changed = false;
    FOR_EACH(candidate, candidates)
        has_changed |= outline_candidate(optimizer, graph, &listing, candidate);
    return has_changed;
}
