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
    IrValue *after; // the early exit that it follows; NULL at the start of the region
    bool takes_code;
    bool is_closed; // to code from its parent
} Stretch;

typedef struct Sinker {
    Arena *scratch;
    ValueTable stretches; // of instructions
    ValueTable is_pinned;
    IrValueList order;
} Sinker;

static Stretch *add_stretch(Sinker *sinker, Stretch *parent, Stretch description) {
    if (parent->depth == MOST_DEPTH)
        return parent;
    description.parent = parent;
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
    for (; common != NULL && common != own; common = common->parent)
        target = common->is_closed ? NULL : target == NULL && common->takes_code ? common : target;
    return target;
}

// A derivative needs what its operands are made of in the neighbours too, which may not take the branch. Users are
// asked before their operands.
static bool may_move(Sinker *sinker, const IrValue *instruction) {
    Effects effects = effects_of(instruction);
    bool is_pinned = !can_split_invocations(effects) || value_lookup(&sinker->is_pinned, instruction).is_set;
    for (uint32_t i = 0; is_pinned && i < instruction->operand_count; i++)
        value_cell(&sinker->is_pinned, ir_operand(instruction, i))->is_set = true;
    return !is_pinned && can_sink(effects) && instruction->op != IR_VARIABLE &&
           !ir_has_trait(instruction, IR_EXITS | IR_HAS_REGIONS);
}

bool sink_pass(Optimizer *optimizer, IrFunction *function) {
    Sinker sinker = {.scratch = optimizer->scratch,
                     .stretches = {.arena = optimizer->scratch},
                     .is_pinned = {.arena = optimizer->scratch}};
    divide(&sinker, function->body, &(Stretch){.region = function->body});
    bool has_changed = false;
    for (uint32_t i = sinker.order.count; i-- > 0;) {
        IrValue *instruction = sinker.order.items[i];
        Stretch *target = may_move(&sinker, instruction) ? find_target(&sinker, instruction) : NULL;
        if (target == NULL)
            continue;
        ir_move(instruction, target->region, target->after != NULL ? target->after->next : target->region->first);
        value_cell(&sinker.stretches, instruction)->pointer = target;
        has_changed = true;
    }
    return has_changed;
}
