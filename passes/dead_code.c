// Dead-code elimination. Liveness spreads from effects back through operands, phis and enclosing control flow, so
// cycles of phis, loops without a result and variables that are only written all go.
#include "passes/control.h"
#include "passes/effects.h"

// A live phi's way to its sources. A control instruction's joins get these when it becomes live.
typedef struct PhiSources {
    const IrEdges *edges;
    uint32_t index;
} PhiSources;

typedef struct Liveness {
    Arena *scratch;
    ValueTable is_live, phi_sources;
    IrValueList pending;
    bool has_changed;
} Liveness;

static void mark(Liveness *liveness, IrValue *value) {
    if (value->region == NULL && value->op != IR_PHI)
        return;
    ValueCell *cell = value_cell(&liveness->is_live, value);
    if (!cell->is_set)
        LIST_PUSH(liveness->scratch, liveness->pending, value);
    cell->is_set = true;
}

static bool is_live(const Liveness *liveness, const IrValue *value) {
    return value_lookup(&liveness->is_live, value).is_set;
}

static void mark_join(Liveness *liveness, const IrJoin *join) {
    if (join->owner->op == IR_IF && join->phis.count == 0)
        return;
    IrEdges *edges = ARENA_NEW(liveness->scratch, IrEdges);
    *edges = ir_edges_into(liveness->scratch, join);
    FOR_EACH(edge, *edges)
        mark(liveness, edge->source);
    PhiSources *sources = ARENA_ARRAY(liveness->scratch, PhiSources, join->phis.count);
    for (uint32_t i = 0; i < join->phis.count; i++) {
        sources[i] = (PhiSources){edges, i};
        value_cell(&liveness->phi_sources, join->phis.items[i])->pointer = &sources[i];
    }
}

static void mark_control(Liveness *liveness, IrValue *control) {
    if (control->op != IR_LOOP)
        mark(liveness, ir_operand(control, 0));
    mark_join(liveness, &control->control->results);
    FOR_EACH(region, control->control->regions)
        mark_join(liveness, &(*region)->entry);
}

static void mark_phi(Liveness *liveness, IrValue *phi) {
    IrValue *owner = phi->join->owner;
    if (value_lookup(&liveness->phi_sources, phi).pointer == NULL) {
        LIST_PUSH(liveness->scratch, liveness->pending, phi); // again, once its owner has been seen
        value_cell(&liveness->is_live, owner)->is_set = true;
        LIST_PUSH(liveness->scratch, liveness->pending, owner);
        return;
    }
    const PhiSources *sources = value_lookup(&liveness->phi_sources, phi).pointer;
    FOR_EACH(edge, *sources->edges)
        mark(liveness, ir_edge_value(*edge, sources->index));
    if (owner->op != IR_SWITCH || phi->join->region == NULL)
        return;
    // The cases of a switch keep or lose a phi together.
    FOR_EACH(region, owner->control->regions) {
        if ((*region)->entry.phis.count > 0)
            mark(liveness, (*region)->entry.phis.items[sources->index]);
    }
}

static void mark_stores(Liveness *liveness, const IrValue *pointer) {
    IR_FOR_EACH_USE(use, pointer) {
        if (use->user->op == IR_STORE && ir_use_index(use) == 0)
            mark(liveness, use->user);
        else if (use->user->op == IR_CHAIN || use->user->op == IR_MARK)
            mark_stores(liveness, use->user);
    }
}

static void spread_from(Liveness *liveness, IrValue *value) {
    if (value->op == IR_PHI) {
        mark_phi(liveness, value);
        return;
    }
    if (value->region->parent != NULL)
        mark(liveness, value->region->parent);
    if (ir_has_trait(value, IR_HAS_REGIONS)) {
        mark_control(liveness, value);
    } else if (value->op == IR_VARIABLE) {
        mark_stores(liveness, value);
    } else {
        uint32_t count = feeds_phis(value) ? value->op == IR_REPEAT_IF : value->operand_count;
        for (uint32_t i = 0; i < count; i++)
            mark(liveness, ir_operand(value, i));
    }
}

static bool is_root(const IrValue *instruction) {
    if (ir_has_trait(instruction, IR_EXITS))
        return !feeds_phis(instruction);
    if (ir_has_trait(instruction, IR_HAS_REGIONS))
        return instruction->next->op == IR_UNREACHABLE; // a loop that never ends
    if (instruction->op == IR_STORE)
        return pointer_root(ir_operand(instruction, 0))->op != IR_VARIABLE;
    return ir_has_trait(instruction, IR_WRITES) && (effects_of(instruction) & IR_WRITES) != 0;
}

static void sweep_join(Liveness *liveness, IrJoin *join) {
    bool *is_dropped = NULL;
    for (uint32_t i = 0; i < join->phis.count; i++) {
        if (is_live(liveness, join->phis.items[i]))
            continue;
        if (is_dropped == NULL)
            is_dropped = ARENA_ARRAY(liveness->scratch, bool, join->phis.count);
        is_dropped[i] = true;
    }
    if (is_dropped != NULL) {
        ir_remove_phis(liveness->scratch, join, is_dropped);
        liveness->has_changed = true;
    }
}

static void sweep(Liveness *liveness, IrRegion *region) {
    IR_FOR_EACH(instruction, region) {
        if (ir_has_trait(instruction, IR_EXITS))
            return;
        if (!is_live(liveness, instruction)) {
            ir_remove(instruction);
            liveness->has_changed = true;
        } else if (ir_has_trait(instruction, IR_HAS_REGIONS)) {
            sweep_join(liveness, &instruction->control->results);
            FOR_EACH(nested, instruction->control->regions) {
                sweep_join(liveness, &(*nested)->entry);
                sweep(liveness, *nested);
            }
        }
    }
}

bool remove_dead_code(Optimizer *optimizer, IrFunction *function) {
    Arena *scratch = optimizer->scratch;
    Liveness liveness = {.scratch = scratch, .is_live = {.arena = scratch}, .phi_sources = {.arena = scratch}};
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (is_root(instruction))
            mark(&liveness, instruction);
    }
    while (liveness.pending.count > 0)
        spread_from(&liveness, liveness.pending.items[--liveness.pending.count]);
    sweep(&liveness, function->body);
    return liveness.has_changed;
}
