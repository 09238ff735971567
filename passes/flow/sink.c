// Computes a value only where it is needed: in the one branch that uses it, or after the early exits that come before
// all of its uses. Nothing moves into a loop.
#include "passes/analysis/effects.h"
#include "passes/analysis/regions.h"
#include "passes/analysis/work.h"

enum { MOST_DEPTH = 32 };

// A part of a region that runs as a whole or not at all. It runs only if its parent has.
typedef struct Stretch {
    struct Stretch *parent;
    uint32_t depth;
    IrRegion *region;
    IrValue *after;         // the early exit that it follows; NULL at the start of the region
    uint32_t writes_before; // in program order
    bool takes_code;
    bool is_closed; // to code from its parent
} Stretch;

typedef struct Sinker {
    Arena *scratch;
    ValueTable stretches; // of instructions
    ValueTable writes_before, is_pinned;
    uint32_t write_count;
    IrValueList order;
    bool has_pins;
} Sinker;

// A driver may run such a region after the loop, where the invocations of all turns are together again.
static bool leaves_loop(const IrRegion *region) {
    return region->last->op == IR_BREAK && ir_exit_target(region->last)->owner->op == IR_LOOP;
}

static Stretch *add_stretch(Sinker *sinker, Stretch *parent, Stretch description) {
    if (parent->depth == MOST_DEPTH)
        return parent;
    description.parent = parent;
    description.writes_before = sinker->write_count;
    description.takes_code &= !leaves_loop(description.region);
    description.depth = parent->depth + 1;
    return arena_copy(sinker->scratch, &description, sizeof description);
}

static bool leaves_early(const IrValue *instruction) {
    return instruction->op == IR_IF &&
           yields(ir_region(instruction, IR_THEN)) != yields(ir_region(instruction, IR_ELSE));
}

static void divide(Sinker *sinker, IrRegion *region, Stretch *stretch) {
    IR_FOR_EACH(instruction, region) {
        value_cell(&sinker->stretches, instruction)->pointer = stretch;
        LIST_PUSH(sinker->scratch, sinker->order, instruction);
        if (ir_has_trait(instruction, (IrTrait)TRAIT_EFFECTS)) {
            value_cell(&sinker->writes_before, instruction)->number = sinker->write_count;
            sinker->write_count += fences_loads(instruction);
        }
        for (uint32_t i = 0; ir_has_trait(instruction, IR_HAS_REGIONS) && i < instruction->control->regions.count;
             i++) {
            IrRegion *inner = ir_region(instruction, i);
            // An arm without code needs no block, and a hint to flatten asks that both arms run.
            bool takes_code = !is_empty_region(inner) && (instruction->flags & IR_HINT_FLATTEN) == 0;
            divide(sinker, inner,
                   add_stretch(
                       sinker, stretch,
                       (Stretch){.region = inner, .takes_code = takes_code, .is_closed = instruction->op == IR_LOOP}));
        }
        if (starts_critical_section(instruction))
            stretch =
                add_stretch(sinker, stretch, (Stretch){.region = region, .after = instruction, .is_closed = true});
        if (leaves_early(instruction))
            stretch =
                add_stretch(sinker, stretch, (Stretch){.region = region, .after = instruction, .takes_code = true});
    }
}

static Stretch *common_stretch(Stretch *one, Stretch *other) {
    while (one != other) {
        if (one->depth > other->depth)
            one = one->parent;
        else
            other = other->parent;
    }
    return one;
}

// The innermost stretch below the instruction's own that may take it, or NULL.
static Stretch *find_target(const Sinker *sinker, const IrValue *instruction) {
    Stretch *own = value_lookup(&sinker->stretches, instruction).pointer, *common = NULL, *target = NULL;
    for (const IrUse *use = instruction->uses; use != NULL && common != own; use = use->next) {
        Stretch *used = value_lookup(&sinker->stretches, use->user).pointer;
        common = common != NULL ? common_stretch(common, used) : used;
    }
    if (common == own)
        return NULL;
    uint32_t most_writes =
        effects_of(instruction) != 0 ? value_lookup(&sinker->writes_before, instruction).number : UINT32_MAX;
    for (; common != NULL && common != own; common = common->parent) {
        bool may_take = common->takes_code && common->writes_before <= most_writes;
        target = common->is_closed ? NULL : target == NULL && may_take ? common : target;
    }
    return target;
}

// Whether its operands may reach a derivative: directly, or in a pixel shader through a variable or a result.
static bool may_feed_derivative(const IrValue *instruction, bool is_in_pixel_shader) {
    bool hides_users =
        instruction->op == IR_RETURN || (instruction->op == IR_STORE && is_own_memory(ir_operand(instruction, 0)) &&
                                         ir_operand(instruction, 0)->type->storage != SpvStorageClassOutput);
    return has_effect(instruction, IR_CONVERGENT) || (is_in_pixel_shader && hides_users);
}

// A derivative needs what its operands are made of in the neighbours too, which may not take the branch.
static void pin_sources_of_derivatives(Sinker *sinker, const IrModule *module) {
    bool is_in_pixel_shader = false;
    FOR_EACH(entry, module->entry_points)
        is_in_pixel_shader |= (*entry)->model == SpvExecutionModelFragment;
    IrValueList pending = {0};
    Map edges = {0};
    FOR_EACH(instruction, sinker->order) {
        if (may_feed_derivative(*instruction, is_in_pixel_shader))
            LIST_PUSH(sinker->scratch, pending, *instruction);
    }
    while (pending.count > 0) {
        const IrValue *value = pending.items[--pending.count];
        if (value_lookup(&sinker->is_pinned, value).is_set)
            continue;
        value_cell(&sinker->is_pinned, value)->is_set = true;
        for (uint32_t i = 0; i < value->operand_count; i++)
            LIST_PUSH(sinker->scratch, pending, ir_operand(value, i));
        if (value->op != IR_PHI)
            continue;
        const IrEdges *sources = ir_cached_edges_into(sinker->scratch, &edges, value->join);
        uint32_t index = ir_phi_index(value);
        FOR_EACH(edge, *sources)
            LIST_PUSH(sinker->scratch, pending, ir_edge_value(*edge, index));
    }
}

static bool may_move(const IrValue *instruction) {
    return !ir_has_trait(instruction, IR_EXITS | IR_HAS_REGIONS) && instruction->op != IR_VARIABLE &&
           can_sink(effects_of(instruction));
}

// The pins are found only when something would move.
static bool is_pinned(Sinker *sinker, const IrModule *module, const IrValue *instruction) {
    if (!sinker->has_pins)
        pin_sources_of_derivatives(sinker, module);
    sinker->has_pins = true;
    return value_lookup(&sinker->is_pinned, instruction).is_set;
}

bool sink_pass(Optimizer *optimizer, IrFunction *function) {
    if (ir_first_control(function->body) == NULL)
        return false;
    Sinker sinker = {.scratch = optimizer->scratch,
                     .stretches = {.arena = optimizer->scratch},
                     .writes_before = {.arena = optimizer->scratch},
                     .is_pinned = {.arena = optimizer->scratch}};
    divide(&sinker, function->body, &(Stretch){.region = function->body});
    bool has_changed = false;
    for (uint32_t i = sinker.order.count; i-- > 0;) {
        IrValue *instruction = sinker.order.items[i];
        Stretch *target = may_move(instruction) ? find_target(&sinker, instruction) : NULL;
        if (target == NULL || is_pinned(&sinker, optimizer->module, instruction))
            continue;
        ir_move(instruction, target->region, target->after != NULL ? target->after->next : target->region->first);
        value_cell(&sinker.stretches, instruction)->pointer = target;
        has_changed = true;
    }
    return has_changed;
}
