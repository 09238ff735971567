// Dead-code elimination. Liveness spreads from effects back through operands, phis and enclosing control flow, so
// cycles of phis, loops without a result and variables that are only written all go. Vectors live by lanes, so that a
// shader which only needs an alpha does not compute the colour.
#include "passes/analysis/effects.h"
#include "passes/edit/control.h"
#include "ssa/debug.h"

// A live phi's way to its sources. A control instruction's joins get these when it becomes live.
typedef struct PhiSources {
    const IrEdges *edges;
    uint32_t index;
} PhiSources;

typedef struct Liveness {
    IrModule *module;
    const IrFunction *function;
    Arena *scratch;
    uint32_t walk; // of the live values, whose notes hold their live lanes
    ValueTable phi_sources;
    IrValueList pending;
    IrValueList reads;   // in control flow, where a loop may be waiting for them
    uint32_t dead_count; // of the phis and the instructions other than exits, once marking is over
    bool has_changed, has_dropped_lanes;
} Liveness;

enum { ALL_LANES = 0xF };

static uint32_t live_lanes(const Liveness *liveness, const IrValue *value) {
    return value->walk == liveness->walk ? value->note : 0;
}

static inline void mark_lanes(Liveness *liveness, IrValue *value, uint32_t lanes) {
    uint32_t known = live_lanes(liveness, value);
    if ((lanes & ~known) == 0 || (value->region == NULL && value->op != IR_PHI))
        return;
    liveness->dead_count -= known == 0 && !ir_has_trait(value, IR_EXITS);
    value->walk = liveness->walk;
    value->note = (uint8_t)(value->type->kind == IR_TYPE_VECTOR ? known | lanes : ALL_LANES);
    LIST_PUSH(liveness->scratch, liveness->pending, value);
}

static void mark(Liveness *liveness, IrValue *value) {
    mark_lanes(liveness, value, ALL_LANES);
}

static bool is_live(const Liveness *liveness, const IrValue *value) {
    return live_lanes(liveness, value) != 0;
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
        liveness->dead_count -= !is_live(liveness, owner);
        owner->walk = liveness->walk;
        owner->note = ALL_LANES;
        LIST_PUSH(liveness->scratch, liveness->pending, owner);
        return;
    }
    const PhiSources *sources = value_lookup(&liveness->phi_sources, phi).pointer;
    FOR_EACH(edge, *sources->edges)
        mark_lanes(liveness, ir_edge_value(*edge, sources->index), live_lanes(liveness, phi));
    if (owner->op != IR_SWITCH || phi->join->region == NULL)
        return;
    // The cases of a switch keep or lose a phi together: each marks the first, and the first marks all.
    bool is_first = false;
    FOR_EACH(region, owner->control->regions) {
        if ((*region)->entry.phis.count == 0)
            continue;
        mark(liveness, (*region)->entry.phis.items[sources->index]);
        is_first |= *region == phi->join->region;
        if (!is_first)
            break;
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

static bool moves_lanes(const IrValue *instruction) {
    IrOp op = instruction->op;
    return instruction->type->kind == IR_TYPE_VECTOR && (op == IR_CONSTRUCT || op == IR_SHUFFLE || op == IR_INSERT);
}

static void mark_moved_lanes(Liveness *liveness, const IrValue *instruction) {
    uint32_t lanes = live_lanes(liveness, instruction);
    if (instruction->op == IR_INSERT) {
        uint32_t inserted = 1u << instruction->literals[0];
        mark_lanes(liveness, ir_operand(instruction, 0), lanes & inserted);
        mark_lanes(liveness, ir_operand(instruction, 1), lanes & ~inserted & ((1u << instruction->type->count) - 1));
        return;
    }
    uint32_t sources = instruction->op == IR_CONSTRUCT ? lanes : 0; // the lanes of all operands in a row
    for (uint32_t i = 0; i < instruction->literal_count; i++)
        sources |= (lanes >> i & 1) != 0 && instruction->literals[i] != UINT32_MAX ? 1u << instruction->literals[i] : 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        uint32_t count = ir_lane_count(ir_operand(instruction, i)->type);
        mark_lanes(liveness, ir_operand(instruction, i), sources & ((1u << count) - 1));
        sources >>= count;
    }
}

// A division needs its spare lanes, because a zero there is undefined behaviour.
static uint32_t lanes_of_operands(const Liveness *liveness, const IrValue *instruction) {
    if (instruction->op == IR_EXTRACT && ir_operand(instruction, 0)->type->kind == IR_TYPE_VECTOR)
        return 1u << instruction->literals[0];
    bool is_lanewise = ir_has_trait(instruction, IR_LANEWISE) || instruction->op == IR_VECTOR_TIMES_SCALAR;
    return is_lanewise && !ir_has_trait(instruction, IR_GUARDED) ? live_lanes(liveness, instruction) : ALL_LANES;
}

static void spread_from(Liveness *liveness, IrValue *value) {
    prefetch_along(value, BACKWARDS);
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
    } else if (moves_lanes(value)) {
        mark_moved_lanes(liveness, value);
    } else {
        uint32_t lanes = lanes_of_operands(liveness, value);
        uint32_t count = feeds_phis(value) ? value->op == IR_REPEAT_IF : value->operand_count;
        for (uint32_t i = 0; i < count; i++)
            mark_lanes(liveness, ir_operand(value, i), lanes);
    }
}

static void spread_liveness(Liveness *liveness) {
    while (liveness->pending.count > 0)
        spread_from(liveness, liveness->pending.items[--liveness->pending.count]);
}

static bool is_root(const IrValue *instruction) {
    return ir_has_trait(instruction, IR_EXITS) ? !feeds_phis(instruction) : has_lasting_effect(instruction);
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

static void drop_dead_operands(Liveness *liveness, IrValue *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const IrValue *operand = ir_operand(instruction, i);
        if (!is_live(liveness, operand) && ir_is_among(operand->op, IR_CODE_VALUES)) {
            ir_set_operand(instruction, i, ir_undefined(liveness->module, operand->type));
            liveness->has_dropped_lanes = true;
        }
    }
}

// As in C++ and under DXC, a loop that neither waits nor has effects may be taken to end. One that has no exit ends its
// function.
static void return_instead(const Liveness *liveness, IrValue *unreachable) {
    const IrType *type = liveness->function->result_type;
    unreachable->op = IR_RETURN;
    if (type->kind != IR_TYPE_VOID)
        ir_append_operand(liveness->module, unreachable, ir_undefined(liveness->module, type));
}

static void sweep(Liveness *liveness, IrRegion *region) {
    IR_FOR_EACH(instruction, region) {
        if (ir_has_trait(instruction, IR_EXITS))
            return;
        if (!is_live(liveness, instruction)) {
            if (ir_has_trait(instruction, IR_HAS_REGIONS) && instruction->next->op == IR_UNREACHABLE)
                return_instead(liveness, instruction->next);
            ir_remove(instruction);
            liveness->has_changed = true;
        } else if (moves_lanes(instruction)) {
            drop_dead_operands(liveness, instruction);
        } else if (ir_has_trait(instruction, IR_HAS_REGIONS)) {
            sweep_join(liveness, &instruction->control->results);
            FOR_EACH(nested, instruction->control->regions) {
                sweep_join(liveness, &(*nested)->entry);
                sweep(liveness, *nested);
            }
        }
    }
}

static void forget_if_partly_dead(const Liveness *liveness, IrValue *value) {
    bool passes_lanes_on = value->op == IR_PHI || moves_lanes(value) || lanes_of_operands(liveness, value) != ALL_LANES;
    if (value->type->kind == IR_TYPE_VECTOR && passes_lanes_on &&
        (~live_lanes(liveness, value) & ((1u << value->type->count) - 1)) != 0)
        ir_forget_value(value);
}

// What has been dropped may reach any lane that is dead.
static void forget_partly_dead_vectors(const Liveness *liveness) {
    IR_FOR_EACH_INSTRUCTION(instruction, liveness->function->body) {
        forget_if_partly_dead(liveness, instruction);
        if (!ir_has_trait(instruction, IR_HAS_REGIONS))
            continue;
        FOR_EACH(phi, instruction->control->results.phis)
            forget_if_partly_dead(liveness, *phi);
        FOR_EACH(region, instruction->control->regions) {
            FOR_EACH(phi, (*region)->entry.phis)
                forget_if_partly_dead(liveness, *phi);
        }
    }
}

static void mark_roots(Liveness *liveness, const IrRegion *region) {
    liveness->dead_count += region->entry.phis.count;
    IR_FOR_EACH(instruction, region) {
        liveness->dead_count += instruction != region->last;
        if (is_root(instruction))
            mark(liveness, instruction);
        else if (region->parent != NULL && ir_has_trait(instruction, IR_READS))
            LIST_PUSH(liveness->scratch, liveness->reads, instruction);
        if (!ir_has_trait(instruction, IR_HAS_REGIONS))
            continue;
        liveness->dead_count += instruction->control->results.phis.count;
        FOR_EACH(nested, instruction->control->regions)
            mark_roots(liveness, *nested);
    }
}

bool dce_pass(Optimizer *optimizer, IrFunction *function) {
    Arena *scratch = optimizer->scratch;
    Liveness liveness = {optimizer->module, function, scratch, ir_start_walk(optimizer->module),
                         .phi_sources = {.arena = scratch}};
    mark_roots(&liveness, function->body);
    spread_liveness(&liveness);
    FOR_EACH(read, liveness.reads) {
        if (!is_live(&liveness, *read) && may_be_awaited(*read)) {
            mark(&liveness, *read);
            spread_liveness(&liveness);
        }
    }
    if (liveness.dead_count > 0)
        sweep(&liveness, function->body);
    if (liveness.has_dropped_lanes && optimizer->module->debug != NULL)
        forget_partly_dead_vectors(&liveness);
    return liveness.has_changed;
}
