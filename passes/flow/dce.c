// Dead-code elimination. Liveness spreads from effects back through operands, phis and enclosing control flow, so
// cycles of phis, loops without a result and variables that are only written all go. Vectors live by lanes, so that a
// shader which only needs an alpha does not compute the colour.
//
// One walk backwards meets most values after all their users. Only a value that gains lanes once the walk has passed
// it, as by way of a loop or a variable, waits in a list.
#include "passes/analysis/effects.h"
#include "passes/edit/control.h"
#include "ssa/debug.h"

typedef struct Liveness {
    IrModule *module;
    const IrFunction *function;
    Arena *scratch;
    uint32_t walk; // of the values whose notes hold their live lanes, and IS_PASSED
    Map edges;     // by join
    IrValueList pending;
    IrValueList reads;   // in control flow, where a loop may be waiting for them; the last comes first
    uint32_t dead_count; // of the phis and the instructions other than exits that have been passed
    bool has_changed, has_dropped_lanes;
} Liveness;

enum { ALL_LANES = 0xF, IS_PASSED = 0x10 };

// This and set_passed multiply where a branch would often be mispredicted.
static uint32_t note_of(const Liveness *liveness, const IrValue *value) {
    return value->note * (uint32_t)(value->walk == liveness->walk);
}

static uint32_t live_lanes(const Liveness *liveness, const IrValue *value) {
    return note_of(liveness, value) & ALL_LANES;
}

static bool is_live(const Liveness *liveness, const IrValue *value) {
    return live_lanes(liveness, value) != 0;
}

// Returns the lanes. What is no vector lives as a whole.
static inline uint32_t set_passed(const Liveness *liveness, IrValue *value, uint32_t lanes) {
    lanes |= ALL_LANES * (uint32_t)((lanes != 0) & (value->type->kind != IR_TYPE_VECTOR));
    value->walk = liveness->walk;
    value->note = (uint8_t)(lanes | IS_PASSED);
    return lanes;
}

static void mark_passed_value(Liveness *liveness, IrValue *value, uint32_t lanes) {
    liveness->dead_count -= !is_live(liveness, value) && !ir_has_trait(value, IR_EXITS);
    set_passed(liveness, value, live_lanes(liveness, value) | lanes);
    LIST_PUSH(liveness->scratch, liveness->pending, value);
}

static inline void mark_lanes(Liveness *liveness, IrValue *value, uint32_t lanes) {
    uint32_t note = note_of(liveness, value);
    if ((note & IS_PASSED) == 0) {
        value->walk = liveness->walk;
        value->note = (uint8_t)(note | lanes);
    } else if ((lanes & ~note) != 0) {
        mark_passed_value(liveness, value, lanes);
    }
}

static inline void mark(Liveness *liveness, IrValue *value) {
    mark_lanes(liveness, value, ALL_LANES);
}

static void mark_exits_to(Liveness *liveness, const IrJoin *join) {
    IrEdges edges = *ir_cached_edges_into(liveness->scratch, &liveness->edges, join);
    FOR_EACH(edge, edges)
        mark(liveness, edge->source);
}

// A `break` or a `continue` needs the branches around it, and `repeat_if` its condition. Other jumps need nothing.
static void mark_control(Liveness *liveness, IrValue *control) {
    if (control->op == IR_LOOP)
        mark_exits_to(liveness, &ir_region(control, IR_CONTINUING)->entry);
    else
        mark(liveness, ir_operand(control, 0));
    if (control->op != IR_IF)
        mark_exits_to(liveness, &control->control->results);
}

// The cases of a switch keep or lose a phi together: each marks the first, and the first marks all.
static void mark_other_cases(Liveness *liveness, const IrJoin *join, uint32_t index) {
    bool is_first = false;
    FOR_EACH(region, join->owner->control->regions) {
        if ((*region)->entry.phis.count == 0)
            continue;
        mark(liveness, (*region)->entry.phis.items[index]);
        is_first |= *region == join->region;
        if (!is_first)
            break;
    }
}

static void mark_sources(Liveness *liveness, const IrJoin *join, uint32_t index) {
    uint32_t lanes = live_lanes(liveness, join->phis.items[index]);
    mark(liveness, join->owner);
    if (join->owner->op == IR_IF) {
        FOR_EACH(arm, join->owner->control->regions) {
            if (yields(*arm))
                mark_lanes(liveness, ir_operand((*arm)->last, index), lanes);
        }
        return;
    }
    IrEdges edges = *ir_cached_edges_into(liveness->scratch, &liveness->edges, join);
    FOR_EACH(edge, edges)
        mark_lanes(liveness, ir_edge_value(*edge, index), lanes);
    if (join->owner->op == IR_SWITCH && join->region != NULL)
        mark_other_cases(liveness, join, index);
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

static void mark_moved_lanes(Liveness *liveness, const IrValue *instruction, uint32_t lanes) {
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
static inline uint32_t lanes_of_operands(const IrValue *instruction, uint32_t lanes) {
    if (instruction->op == IR_EXTRACT && ir_operand(instruction, 0)->type->kind == IR_TYPE_VECTOR)
        return 1u << instruction->literals[0];
    bool is_lanewise = ir_has_trait(instruction, IR_LANEWISE) || instruction->op == IR_VECTOR_TIMES_SCALAR;
    return is_lanewise && !ir_has_trait(instruction, IR_GUARDED) ? lanes : ALL_LANES;
}

static inline __attribute__((always_inline)) void mark_operands(Liveness *liveness, IrValue *instruction,
                                                                uint32_t lanes) {
    if (ir_has_trait(instruction, IR_HAS_REGIONS)) {
        mark_control(liveness, instruction);
    } else if (instruction->op == IR_VARIABLE) {
        mark_stores(liveness, instruction);
    } else if (moves_lanes(instruction)) {
        mark_moved_lanes(liveness, instruction, lanes);
    } else {
        lanes = lanes_of_operands(instruction, lanes);
        uint32_t count = feeds_phis(instruction) ? instruction->op == IR_REPEAT_IF : instruction->operand_count;
        for (uint32_t i = 0; i < count; i++)
            mark_lanes(liveness, ir_operand(instruction, i), lanes);
    }
}

static void spread_from_pending(Liveness *liveness) {
    while (liveness->pending.count > 0) {
        IrValue *value = liveness->pending.items[--liveness->pending.count];
        if (value->op == IR_PHI) {
            mark_sources(liveness, value->join, ir_phi_index(value));
            continue;
        }
        if (value->region->parent != NULL)
            mark(liveness, value->region->parent);
        mark_operands(liveness, value, live_lanes(liveness, value));
    }
}

static bool is_root(const IrValue *instruction) {
    return ir_has_trait(instruction, IR_EXITS | IR_WRITES) &&
           (ir_has_trait(instruction, IR_EXITS) ? !feeds_phis(instruction) : has_lasting_effect(instruction));
}

static inline void pass_phis(Liveness *liveness, const IrJoin *join) {
    for (uint32_t i = 0; i < join->phis.count; i++) {
        if (set_passed(liveness, join->phis.items[i], live_lanes(liveness, join->phis.items[i])) != 0)
            mark_sources(liveness, join, i);
        else
            liveness->dead_count++;
    }
}

static void pass_region(Liveness *liveness, const IrRegion *region);

// The phis come first, so that what a loop accumulates is known to be live when the walk gets to it.
static void pass_control(Liveness *liveness, const IrValue *control) {
    pass_phis(liveness, &control->control->results);
    FOR_EACH(region, control->control->regions)
        pass_phis(liveness, &(*region)->entry);
    for (uint32_t i = control->control->regions.count; i-- > 0;) {
        spread_from_pending(liveness);
        pass_region(liveness, ir_region(control, i));
    }
}

static void pass_region(Liveness *liveness, const IrRegion *region) {
    bool has_live_code = false;
    IR_FOR_EACH_BACKWARDS(instruction, region) {
        prefetch_along(instruction, BACKWARDS);
        if (ir_has_trait(instruction, IR_HAS_REGIONS))
            pass_control(liveness, instruction);
        uint32_t lanes =
            set_passed(liveness, instruction, is_root(instruction) ? ALL_LANES : live_lanes(liveness, instruction));
        if (lanes != 0) {
            mark_operands(liveness, instruction, lanes);
            has_live_code = true;
        } else if (instruction != region->last) {
            liveness->dead_count++;
            if (region->parent != NULL && ir_has_trait(instruction, IR_READS))
                LIST_PUSH(liveness->scratch, liveness->reads, instruction);
        }
    }
    if (has_live_code && region->parent != NULL)
        mark(liveness, region->parent);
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
    uint32_t lanes = live_lanes(liveness, value);
    bool passes_lanes_on = value->op == IR_PHI || moves_lanes(value) || lanes_of_operands(value, lanes) != ALL_LANES;
    if (value->type->kind == IR_TYPE_VECTOR && passes_lanes_on && (~lanes & ((1u << value->type->count) - 1)) != 0)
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

bool dce_pass(Optimizer *optimizer, IrFunction *function) {
    Liveness liveness = {optimizer->module, function, optimizer->scratch, .walk = ir_start_walk(optimizer->module)};
    pass_region(&liveness, function->body);
    spread_from_pending(&liveness);
    for (uint32_t i = liveness.reads.count; i-- > 0;) {
        IrValue *read = liveness.reads.items[i];
        if (!is_live(&liveness, read) && may_be_awaited(read)) {
            mark(&liveness, read);
            spread_from_pending(&liveness);
        }
    }
    if (liveness.dead_count > 0)
        sweep(&liveness, function->body);
    if (liveness.has_dropped_lanes && optimizer->module->debug != NULL)
        forget_partly_dead_vectors(&liveness);
    return liveness.has_changed;
}
