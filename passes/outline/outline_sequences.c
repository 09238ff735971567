// Outlining of straight code, at -Os: a sequence of instructions that recurs with other inputs becomes a function.
// Unlike an expression it may have several results or none. This catches the turns of a loop that were written out, and
// the common parts of functions that are nearly twins.
#include "passes/analysis/cost.h"
#include "passes/analysis/effects.h"
#include "passes/analysis/operands.h"
#include "passes/outline/runs.h"

#include <stdlib.h>
enum { SHORTEST = 2, LONGEST = 96, MOST_OCCURRENCES = 24, LEAST_GAIN = 4 };

typedef struct Step {
    IrValue *instruction; // NULL between stretches of straight code
    IrFunction *function;
    uint32_t next_alike; // the next place where a sequence starts alike, or zero
    uint32_t last_use;   // the last place that uses it; UINT32_MAX for a use that has no place
} Step;

typedef struct Candidate {
    int32_t gain;
    uint32_t length, count;
    uint32_t starts[MOST_OCCURRENCES];
} Candidate;

typedef struct Search {
    Arena *scratch;
    LIST(Step) steps;
    ValueTable places; // zero is none
    LIST(Candidate) candidates;
} Search;

static uint32_t place_of(const Search *search, const IrValue *value) {
    return value_lookup(&search->places, value).number;
}

static void list_steps(Search *search, IrFunction *function) {
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        bool is_straight = !ir_has_trait(instruction, IR_EXITS | IR_HAS_REGIONS) && can_be_outlined(instruction);
        uint32_t place = is_straight ? search->steps.count : UINT32_MAX;
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            Step *source = &search->steps.items[place_of(search, ir_operand(instruction, i))];
            source->last_use = place > source->last_use ? place : source->last_use;
        }
        if (is_straight)
            value_cell(&search->places, instruction)->number = place;
        LIST_PUSH(search->scratch, search->steps,
                  (Step){.instruction = is_straight ? instruction : NULL, .function = function});
    }
}

static void link_alike_starts(Search *search) {
    Map later = {0};
    for (uint32_t place = search->steps.count - 1; place-- > 0;) {
        Step *step = &search->steps.items[place];
        if (step[0].instruction == NULL || step[1].instruction == NULL)
            continue;
        void **next = map_slot(&later, search->scratch,
                               hash_combine(hash_form(step[0].instruction) * 3, hash_form(step[1].instruction)));
        step->next_alike = *next != NULL ? (uint32_t)((Step *)*next - search->steps.items) : 0;
        *next = step;
    }
}

// Whether the operands are made at the same place in their sequences, or can both come from outside.
static bool operands_agree(const Search *search, const IrUse *one, uint32_t start, const IrUse *other,
                           uint32_t other_start) {
    uint32_t place = place_of(search, one->value), other_place = place_of(search, other->value);
    if (place >= start || other_place >= other_start)
        return place >= start && place - start == other_place - other_start;
    if (one->value == other->value)
        return true;
    return one->value->type == other->value->type && one->value->op != IR_GLOBAL &&
           !((ir_is_constant(one->value) || ir_is_constant(other->value)) &&
             must_stay_constant(one->user, ir_use_index(one)));
}

static uint32_t common_length(const Search *search, uint32_t start, uint32_t other_start) {
    for (uint32_t length = 0;; length++) {
        const IrValue *one = search->steps.items[start + length].instruction,
                      *other = search->steps.items[other_start + length].instruction;
        bool agrees =
            length < LONGEST && start + length < other_start && one != NULL && other != NULL && is_alike(one, other);
        for (uint32_t i = 0; agrees && i < one->operand_count; i++)
            agrees = operands_agree(search, &one->operands[i], start, &other->operands[i], other_start);
        if (!agrees)
            return length;
    }
}

// What a sequence takes and gives, as it grows.
typedef struct Tally {
    uint32_t words, input_count;
    const IrValue *inputs[LONGEST];
} Tally;

// `twin` is the same step of another occurrence, which tells the constants that vary.
static void add_step(const Search *search, Tally *tally, uint32_t start, const IrValue *instruction,
                     const IrValue *twin) {
    tally->words += cost_of_instruction(instruction);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrValue *operand = ir_operand(instruction, i);
        bool is_known = place_of(search, operand) >= start ||
                        (ir_is_among(operand->op, IR_MODULE_VALUES) && operand == ir_operand(twin, i));
        for (uint32_t input = 0; input < tally->input_count && !is_known; input++)
            is_known = tally->inputs[input] == operand;
        if (!is_known && tally->input_count < LONGEST)
            tally->inputs[tally->input_count++] = operand;
    }
}

// A resource or a pointer cannot be returned.
static uint32_t count_results(const Search *search, uint32_t start, uint32_t length) {
    uint32_t count = 0;
    for (const Step *step = &search->steps.items[start]; step < &search->steps.items[start + length]; step++)
        count += step->last_use < start + length ? 0 : step->instruction->type->is_opaque ? LONGEST : 1;
    return count;
}

static int32_t gain_of(const Tally *tally, uint32_t results, uint32_t count) {
    uint32_t members = results > 1 ? results : 0;
    uint32_t function = COST_FUNCTION + 2 + tally->words + tally->input_count * COST_PARAMETER +
                        (members > 0 ? 2 * cost_of_operation(IR_CONSTRUCT, members) : 0);
    uint32_t call = COST_CALL + tally->input_count + members * cost_of_operation(IR_EXTRACT, 2);
    return (int32_t)(count * tally->words) - (int32_t)(function + count * call);
}

// Keeps the length that gains most for the sequence at `start` and those after it. Returns that length, or zero.
static uint32_t weigh_start(Search *search, uint32_t start) {
    uint32_t others[MOST_OCCURRENCES], lengths[MOST_OCCURRENCES], count = 0, longest = 0, tries = 0;
    for (uint32_t other = search->steps.items[start].next_alike;
         other != 0 && count + 1 < MOST_OCCURRENCES && tries++ < 4 * MOST_OCCURRENCES;
         other = search->steps.items[other].next_alike) {
        others[count] = other;
        lengths[count] = common_length(search, start, other);
        longest = lengths[count] > lengths[longest] ? count : longest;
        count += lengths[count] >= SHORTEST;
    }
    Tally tally = {0};
    Candidate best = {.gain = LEAST_GAIN};
    for (uint32_t length = 1; count > 0 && length <= lengths[longest]; length++) {
        add_step(search, &tally, start, search->steps.items[start + length - 1].instruction,
                 search->steps.items[others[longest] + length - 1].instruction);
        uint32_t results = count_results(search, start, length);
        if (gain_of(&tally, results, count + 1) <= best.gain)
            continue;
        Candidate candidate = {.length = length, .count = 1, .starts = {start}};
        for (uint32_t i = 0; i < count; i++) {
            if (lengths[i] >= length && others[i] >= candidate.starts[candidate.count - 1] + length &&
                count_results(search, others[i], length) == results)
                candidate.starts[candidate.count++] = others[i];
        }
        candidate.gain = gain_of(&tally, results, candidate.count);
        best = candidate.gain > best.gain ? candidate : best;
    }
    if (best.count > 0)
        LIST_PUSH(search->scratch, search->candidates, best);
    return best.length;
}

// NULL if a better candidate has taken a part of it.
static Run *make_run(const Search *search, uint32_t start, uint32_t length) {
    const Step *steps = &search->steps.items[start];
    Run run = {.function = steps->function, .first = steps->instruction, .last = steps[length - 1].instruction};
    for (uint32_t i = 0; i < length; i++) {
        if (steps[i].instruction->region == NULL)
            return NULL;
        run.words += cost_of_instruction(steps[i].instruction);
    }
    return arena_copy(search->scratch, &run, sizeof run);
}

static bool outline_candidate(Optimizer *optimizer, const Search *search, const Candidate *candidate) {
    Run *first = NULL;
    for (uint32_t i = candidate->count; i-- > 0;) {
        Run *run = make_run(search, candidate->starts[i], candidate->length);
        if (run != NULL) {
            run->twin = first;
            first = run;
        }
    }
    return first != NULL && first->twin != NULL && outline_twins(optimizer, first);
}

static int compare_gains(const void *left, const void *right) {
    const Candidate *one = left, *other = right;
    return one->gain != other->gain ? other->gain - one->gain : (int32_t)one->starts[0] - (int32_t)other->starts[0];
}

bool outline_sequences_pass(Optimizer *optimizer) {
    if (optimizer->options->inline_always)
        return false;
    Search search = {.scratch = optimizer->scratch, .places = {.arena = optimizer->scratch}};
    LIST_PUSH(search.scratch, search.steps, (Step){0});
    FOR_EACH(function, optimizer->module->functions)
        list_steps(&search, *function);
    link_alike_starts(&search);
    // Most of a long sequence recurs as well, and is not worth weighing again.
    for (uint32_t start = 1; start < search.steps.count;)
        start += 1 + weigh_start(&search, start) / 4;
    if (search.candidates.count > 1)
        qsort(search.candidates.items, search.candidates.count, sizeof(Candidate), compare_gains);
    bool has_changed = false;
    FOR_EACH(candidate, search.candidates)
        has_changed |= outline_candidate(optimizer, &search, candidate);
    return has_changed;
}
