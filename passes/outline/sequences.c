// The search for recurring sequences. It compares each start with dozens of later ones, all over the module, so it
// works on digests of the steps: the instructions and their operands would not stay in the processor's caches.
#include "passes/outline/sequences.h"

#include "passes/analysis/cost.h"
#include "passes/analysis/operands.h"
#include "passes/outline/refund.h"

enum { MOST_OCCURRENCES = 24, MOST_TRIES = 4 * MOST_OCCURRENCES };
enum { SHORTEST = 2, LONGEST = 128, LEAST_GAIN = 4, MOST_INPUTS = 32 };

typedef struct OperandDigest {
    uint32_t id, place;
    uint32_t type_id : 28;
    uint32_t is_phi : 1, is_constant : 1, is_global : 1, is_of_module : 1;
} OperandDigest;

typedef struct StepDigest {
    uint32_t first_operand; // its operands end at the next step's
    uint32_t last_use;      // the last place that uses it or one of its phis
    uint32_t result_count;  // if it is used after the sequence
    uint16_t flags;
} StepDigest;

typedef struct Search {
    const Listing *listing;
    const CallGraph *graph;
    StepDigest *digests; // by place
    OperandDigest *operands;
    Sequences found;
} Search;

static OperandDigest digest_operand(const Listing *listing, const IrValue *value) {
    return (OperandDigest){.id = value->id,
                           .place = place_of(listing, value),
                           .type_id = value->type->id,
                           .is_phi = value->op == IR_PHI,
                           .is_constant = ir_is_constant(value),
                           .is_global = value->op == IR_GLOBAL,
                           .is_of_module = ir_is_among(value->op, IR_MODULE_VALUES)};
}

// A resource or a pointer cannot be returned, and so counts as more results than can pay.
static uint32_t result_count_of(const IrValue *instruction) {
    if (ir_has_trait(instruction, IR_HAS_REGIONS))
        return instruction->control->results.phis.count;
    return instruction->type->is_opaque ? LONGEST : 1;
}

static void digest_steps(Search *search) {
    const Listing *listing = search->listing;
    search->digests = ARENA_ARRAY(listing->arena, StepDigest, listing->steps.count);
    search->operands = ARENA_ARRAY(listing->arena, OperandDigest, listing->operand_count);
    uint32_t next = 0;
    for (uint32_t place = 1; place + 1 < listing->steps.count; place++) {
        const IrValue *instruction = listing->steps.items[place].instruction;
        prefetch_along(instruction, FORWARDS);
        search->digests[place].result_count = result_count_of(instruction);
        search->digests[place].flags = instruction->flags;
        for (uint32_t i = 0; i < instruction->operand_count; i++, next++) {
            search->operands[next] = digest_operand(listing, ir_operand(instruction, i));
            search->digests[search->operands[next].place].last_use = place;
        }
        search->digests[place + 1].first_operand = next;
    }
}

static const OperandDigest *operands_at(const Search *search, uint32_t place) {
    return &search->operands[search->digests[place].first_operand];
}

static uint32_t operand_count_at(const Search *search, uint32_t place) {
    return search->digests[place + 1].first_operand - search->digests[place].first_operand;
}

static const IrValue *instruction_at(const Search *search, uint32_t place) {
    return search->listing->steps.items[place].instruction;
}

// ---- Comparing

// Whether the operands are made at the same place in their sequences, or can both come from outside. The other
// sequence lies `distance` after the one from `start`.
static bool operands_agree(const Search *search, uint32_t start, uint32_t distance, uint32_t place, uint32_t index) {
    OperandDigest one = operands_at(search, place)[index], other = operands_at(search, place + distance)[index];
    if (one.place >= start || other.place >= start + distance)
        return one.place + distance == other.place &&
               ((!one.is_phi && !other.is_phi) ||
                is_same_result(ir_operand(instruction_at(search, place), index),
                               ir_operand(instruction_at(search, place + distance), index)));
    return one.id == other.id ||
           (one.type_id == other.type_id && !one.is_global &&
            !((one.is_constant || other.is_constant) && must_stay_constant(instruction_at(search, place), index)));
}

// Forms are hashes, but nothing is outlined until the shapes of the runs have been compared.
static bool steps_agree(const Search *search, uint32_t start, uint32_t distance, uint32_t place) {
    const ListedStep *one = &search->listing->steps.items[place], *other = one + distance;
    if (one->form != other->form || other->latest_start == 0 || !can_hold(search->listing, start, place))
        return false;
    uint32_t count = operand_count_at(search, place);
    bool agree = search->digests[place].flags == search->digests[place + distance].flags &&
                 count == operand_count_at(search, place + distance);
    for (uint32_t i = 0; agree && i < count; i++)
        agree = operands_agree(search, start, distance, place, i);
    return agree;
}

// A later start, and for how many steps it agrees.
typedef struct Match {
    uint32_t start, length;
} Match;

typedef struct Matches {
    Match items[MOST_OCCURRENCES];
    uint32_t count;
    Match longest;
} Matches;

static void find_matches(const Search *search, uint32_t start, Matches *matches) {
    const ListedStep *steps = search->listing->steps.items;
    matches->count = 0;
    matches->longest = (Match){0};
    for (uint32_t other = steps[start].next_alike, tries = 0;
         other != 0 && matches->count + 1 < MOST_OCCURRENCES && tries < MOST_TRIES;
         other = steps[other].next_alike, tries++) {
        uint32_t distance = other - start, length = 0;
        while (length < LONGEST && length < distance && steps_agree(search, start, distance, start + length))
            length++;
        if (length < SHORTEST)
            continue;
        matches->items[matches->count++] = (Match){other, length};
        if (length > matches->longest.length)
            matches->longest = (Match){other, length};
    }
}

// ---- Weighing

// What a sequence takes and gives, as it grows.
typedef struct Tally {
    uint32_t words, input_count;
    int32_t refund;
    uint32_t inputs[MOST_INPUTS]; // their ids
} Tally;

// The same step of the longest match tells the constants that vary.
static void add_step(const Search *search, Tally *tally, const Matches *matches, uint32_t start, uint32_t offset) {
    const IrValue *instruction = instruction_at(search, start + offset);
    tally->words += cost_of_instruction(instruction);
    tally->refund += refund_for(search->listing->arena, search->graph, instruction, matches->count + 1);
    const OperandDigest *operands = operands_at(search, start + offset);
    const OperandDigest *twins = operands_at(search, matches->longest.start + offset);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        bool is_known = operands[i].place >= start || (operands[i].is_of_module && operands[i].id == twins[i].id);
        for (uint32_t input = 0; input < tally->input_count && !is_known; input++)
            is_known = tally->inputs[input] == operands[i].id;
        if (!is_known && tally->input_count < MOST_INPUTS)
            tally->inputs[tally->input_count++] = operands[i].id;
    }
}

static uint32_t count_results(const Search *search, uint32_t start, uint32_t length) {
    uint32_t count = 0;
    for (uint32_t place = start; place < start + length; place = search->listing->steps.items[place].end)
        count += search->digests[place].last_use >= start + length ? search->digests[place].result_count : 0;
    return count;
}

static int32_t gain_of(const Tally *tally, uint32_t results, uint32_t count) {
    uint32_t members = results > 1 ? results : 0;
    uint32_t function = COST_FUNCTION + 2 + tally->words + tally->input_count * COST_PARAMETER +
                        (members > 0 ? 2 * cost_of_operation(IR_CONSTRUCT, members) : 0);
    uint32_t call = COST_CALL + tally->input_count + members * cost_of_operation(IR_EXTRACT, 2);
    return tally->refund + (int32_t)(count * tally->words) - (int32_t)(function + count * call);
}

// Adds the matches that are long enough, overlap no earlier one, and have as many results.
static void add_starts(const Search *search, const Matches *matches, uint32_t results, Sequence *sequence) {
    for (const Match *match = matches->items; match < matches->items + matches->count; match++) {
        if (match->length >= sequence->length &&
            match->start >= sequence->starts[sequence->count - 1] + sequence->length &&
            count_results(search, match->start, sequence->length) == results)
            sequence->starts[sequence->count++] = match->start;
    }
}

// Keeps the length that gains most for the sequence at `start` and those after it. Returns that length, or zero.
static uint32_t weigh_start(Search *search, uint32_t start) {
    const ListedStep *steps = search->listing->steps.items;
    Matches matches;
    find_matches(search, start, &matches);
    if (matches.count == 0)
        return 0;
    Tally tally = {0};
    uint32_t starts[2][MOST_OCCURRENCES]; // one of them is the best's
    Sequence best = {.gain = LEAST_GAIN, .starts = starts[0]};
    for (uint32_t length = 1, end = steps[start].end; length <= matches.longest.length; length++) {
        add_step(search, &tally, &matches, start, length - 1);
        if (start + length < end)
            continue;
        end = steps[end].end;
        if (gain_of(&tally, 0, matches.count + 1) <= best.gain)
            continue;
        uint32_t results = count_results(search, start, length);
        if (gain_of(&tally, results, matches.count + 1) <= best.gain)
            continue;
        Sequence sequence = {.length = length, .count = 1, .starts = starts[best.starts == starts[0]]};
        sequence.starts[0] = start;
        add_starts(search, &matches, results, &sequence);
        sequence.gain = gain_of(&tally, results, sequence.count);
        best = sequence.gain > best.gain ? sequence : best;
    }
    if (best.count > 1) {
        best.starts = arena_copy(search->listing->arena, best.starts, best.count * sizeof *best.starts);
        LIST_PUSH(search->listing->arena, search->found, best);
    }
    return best.length;
}

Sequences find_sequences(const Listing *listing, const CallGraph *graph) {
    Search search = {.listing = listing, .graph = graph};
    digest_steps(&search);
    // Most of a long sequence recurs as well, and is not worth weighing again.
    for (uint32_t start = 1; start < listing->steps.count; start++) {
        if (listing->steps.items[start].next_alike != 0 && can_hold(listing, start, start + SHORTEST - 1))
            start += weigh_start(&search, start) / 4;
    }
    return search.found;
}
