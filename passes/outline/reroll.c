// Re-rolling, at -Os: a run that is written out again and again, by hand or by a macro, becomes a loop where that is
// shorter than calls of one function. Its hint makes a driver write the turns out again, so a GPU does the same work.
#include "passes/analysis/cost.h"
#include "passes/analysis/decisions.h"
#include "passes/analysis/regions.h"
#include "passes/outline/turns.h"
#include "ssa/debug.h"

enum { LEAST_TURNS = 3, MOST_TURNS = 64, LONGEST_TURN = 256, MOST_PERIODS_TRIED = 8, LEAST_GAIN = 4 };
enum { MOST_DEPTH = 32 }; // with all that a turn can hold, far below the limit of nesting
// A long, regular run that cannot be rolled would be weighed again from each of its steps. So starts are passed over
// while the steps that have been compared exceed this allowance.
enum { FIRST_ALLOWANCE = 1 << 18, ALLOWANCE_OF_STEP = 64 };
enum { COST_TEST = 5 + 4 + 4, COST_TABLE = 3 + 4 + 4 + COST_TABLE_VARIABLE + COST_CHAIN_AND_LOAD };

static uint32_t cost_of_turn(const Turns *turns) {
    uint32_t words = 0;
    for (uint32_t offset = 0; offset < turns->period; offset++)
        words += cost_of_instruction(step_of_turn(turns, 0, offset));
    return words;
}

// The constants that only the run has, and that the loop computes.
static uint32_t saving_of_stride(const Turns *turns, const Origin *origin) {
    uint32_t uses = 0, words = 0;
    FOR_EACH(varying, turns->varyings)
        uses += varying->origin == origin;
    for (uint32_t turn = 1; turn < origin->count && uses > 0; turn++)
        words += origin->values[turn]->use_count == uses ? cost_of_constant(origin->values[turn]) : 0;
    return words;
}

static int32_t cost_of_loop(const Turns *turns) {
    int32_t words = (int32_t)(COST_LOOP + COST_TEST + cost_of_turn(turns));
    FOR_EACH(entry, turns->origins) {
        const Origin *origin = *entry;
        words += (int32_t)(origin->kind == ORIGIN_TABLE ? COST_TABLE + origin->count : cost_of_phi(2));
        if (origin->kind == ORIGIN_STRIDE)
            words += (int32_t)(cost_of_operation(IR_INT_ADD, 2) + cost_of_first_use(origin->stride)) -
                     (int32_t)saving_of_stride(turns, origin);
    }
    return words;
}

// As it stands, or as calls of a function that outlining would make of a turn.
static int32_t cost_without_loop(const Turns *turns) {
    uint32_t parameters = turns->origins.count + 1, words = cost_of_turn(turns);
    uint32_t outlined =
        COST_FUNCTION + 2 + words + parameters * COST_PARAMETER + turns->count * (COST_CALL + parameters);
    return (int32_t)(outlined < turns->count * words ? outlined : turns->count * words);
}

static IrValue *value_in_loop(const Origin *origin) {
    return origin->kind == ORIGIN_FIXED || origin->kind == ORIGIN_INSIDE ? origin->values[0] : origin->in_loop;
}

static void add_phis(IrBuilder *builder, const Turns *turns, IrValue *loop) {
    FOR_EACH(entry, turns->origins) {
        Origin *origin = *entry;
        if (origin->kind == ORIGIN_TABLE)
            continue;
        origin->in_loop = ir_add_phi(builder->module, &ir_region(loop, IR_BODY)->entry, origin->values[0]->type);
        ir_append_operand(builder->module, loop, origin->values[0]);
    }
}

static void add_lookups(IrBuilder *builder, const Turns *turns, const Origin *counter) {
    FOR_EACH(entry, turns->origins) {
        Origin *origin = *entry;
        const IrType *type = origin->values[0]->type;
        if (origin->kind != ORIGIN_TABLE)
            continue;
        IrValue *table =
            ir_constant_composite(builder->module, ir_array_type(builder->module, type, origin->count), origin->values);
        origin->in_loop = IR_BUILD(builder, IR_EXTRACT_DYNAMIC, type, table, counter->in_loop);
    }
}

// What the continuing region needs of the body goes through one of its phis.
static IrValue *pass_on(IrBuilder *builder, IrValue *exit, IrValue *value) {
    if (ir_defining_region(value) != exit->region || (value->op == IR_PHI && value->join == &exit->region->entry))
        return value;
    ir_append_operand(builder->module, exit, value);
    return ir_add_phi(builder->module, &builder->region->entry, value->type);
}

static IrValue *build_next_value(IrBuilder *builder, IrValue *exit, const Origin *origin) {
    if (origin->kind == ORIGIN_CARRIED)
        return pass_on(builder, exit, value_in_loop(origin->next));
    return IR_BUILD(builder, origin->op, origin->stride->type, origin->in_loop, origin->stride);
}

static void close_loop(IrBuilder *builder, const Turns *turns, IrValue *loop, const Origin *counter) {
    Arena *scratch = turns->listing->arena;
    IrValue *exit = ir_build(builder, IR_CONTINUE, NULL, NULL, 0);
    ir_move_to_end(builder, ir_region(loop, IR_CONTINUING));
    IrValueList operands = {0};
    LIST_PUSH(scratch, operands, NULL);
    FOR_EACH(origin, turns->origins) {
        if ((*origin)->kind != ORIGIN_TABLE)
            LIST_PUSH(scratch, operands, build_next_value(builder, exit, *origin));
    }
    IrValue *end =
        ir_constant_int32(builder->module, (uint32_t)(counter->values[0]->bits + turns->count * counter->stride->bits));
    operands.items[0] = IR_BUILD(builder, IR_UNSIGNED_LESS, ir_bool_type(builder->module),
                                 operands.items[1 + ir_phi_index(counter->in_loop)], end);
    FOR_EACH(survivor, turns->survivors)
        LIST_PUSH(scratch, operands, pass_on(builder, exit, value_in_loop(survivor->origin)));
    ir_build(builder, IR_REPEAT_IF, NULL, operands.items, operands.count);
}

static void roll(IrFunction *function, const Turns *turns, const Origin *counter) {
    IrValue *first = step_of_turn(turns, 0, 0), *second = step_of_turn(turns, 1, 0);
    IrBuilder builder = ir_builder_before(turns->module, function, first);
    builder.flags = 0;
    IrValue *loop = ir_build_loop(&builder);
    loop->flags = IR_HINT_UNROLL;
    FOR_EACH(survivor, turns->survivors)
        ir_replace_uses(survivor->value, ir_add_phi(turns->module, &loop->control->results, survivor->value->type));
    add_phis(&builder, turns, loop);
    ir_move_to_end(&builder, ir_region(loop, IR_BODY));
    add_lookups(&builder, turns, counter);
    ir_move_range(first, second, builder.region, NULL);
    ir_forget_sites_within(turns->module, builder.region);
    FOR_EACH(varying, turns->varyings)
        ir_set_use(varying->use, varying->origin->in_loop);
    close_loop(&builder, turns, loop, counter);
    for (uint32_t step = turns->period; step < turns->count * turns->period; step++) {
        if (step_of_turn(turns, 0, step)->region != NULL)
            ir_remove(step_of_turn(turns, 0, step));
    }
    note_change(function);
}

typedef struct Proposal {
    Turns turns;
    Origin *counter;
} Proposal;

// Whether the loop is possible and pays. Finds the rest of the proposal from its turns.
static bool weigh(Proposal *proposal) {
    Turns *turns = &proposal->turns;
    if (nesting_depth(step_of_turn(turns, 0, 0)->region) > MOST_DEPTH || !find_origins(turns))
        return false;
    int32_t before = cost_without_loop(turns);
    proposal->counter = find_counter(turns);
    return proposal->counter != NULL && before - cost_of_loop(turns) >= LEAST_GAIN;
}

// Finds the first that pays. The last turn may be spoilt by what follows it, and so may the first, which a later start
// leaves out.
static bool propose_at(IrModule *module, const Listing *listing, uint32_t start, uint64_t *compared,
                       Proposal *proposal) {
    uint32_t other = listing->steps.items[start].next_alike;
    for (uint32_t tries = 0; other != 0 && other - start <= LONGEST_TURN && tries < MOST_PERIODS_TRIED; tries++) {
        uint32_t period = other - start, count = count_like_turns(listing, start, period, MOST_TURNS);
        *compared += (uint64_t)count * period;
        for (uint32_t fewer = 0; fewer < 2 && count >= LEAST_TURNS + fewer; fewer++) {
            proposal->turns = (Turns){module, listing, start, period, .count = count - fewer};
            arena_reset(listing->arena);
            if (weigh(proposal))
                return true;
        }
        other = listing->steps.items[other].next_alike;
    }
    return false;
}

bool reroll_pass(Optimizer *optimizer) {
    Listing listing = list_steps(optimizer->scratch, optimizer->module);
    listing.arena = optimizer->function_scratch; // for one proposal at a time
    uint64_t compared = 0;
    bool has_changed = false;
    IrFunction **function = optimizer->module->functions.items;
    for (uint32_t start = 1; start < listing.steps.count; start++) {
        if (listing.steps.items[start].next_alike == 0 ||
            compared > FIRST_ALLOWANCE + (uint64_t)ALLOWANCE_OF_STEP * start)
            continue;
        Proposal proposal;
        if (!propose_at(optimizer->module, &listing, start, &compared, &proposal) ||
            !decide(optimizer, DECIDE_OUTLINING, step_of_turn(&proposal.turns, 0, 0)->location, true))
            continue;
        while (start > place_of(&listing, (*function)->body->last))
            function++;
        roll(*function, &proposal.turns, proposal.counter);
        start += proposal.turns.count * proposal.turns.period - 1;
        has_changed = true;
    }
    arena_reset(listing.arena);
    return has_changed;
}
