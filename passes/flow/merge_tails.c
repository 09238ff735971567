// Tail merging: where every way into the end of an `if` or a switch finishes with the same operation, it is done once
// after the join, with phis for the operands that differ.
#include "passes/analysis/cost.h"
#include "passes/analysis/likeness.h"
#include "passes/analysis/operands.h"
#include "passes/edit/chains.h"
#include "passes/edit/control.h"
#include "ssa/debug.h"

typedef struct Merger {
    Optimizer *optimizer;
    IrFunction *function;
    IrJoin *join;
    IrEdges edges;
    IrValue **tails; // one for each edge
} Merger;

// What can stand for one operand of all tails after the join; NULL if that takes a new phi.
static IrValue *find_merged_operand(const Merger *merger, uint32_t index) {
    IrValue *first = ir_operand(merger->tails[0], index);
    uint32_t edge = 1;
    while (edge < merger->edges.count && ir_operand(merger->tails[edge], index) == first)
        edge++;
    if (edge == merger->edges.count && is_defined_outside(first, merger->join->owner))
        return first;
    for (uint32_t phi = 0; phi < merger->join->phis.count; phi++) {
        for (edge = 0; edge < merger->edges.count; edge++) {
            if (ir_edge_value(merger->edges.items[edge], phi) != ir_operand(merger->tails[edge], index))
                break;
        }
        if (edge == merger->edges.count)
            return merger->join->phis.items[phi];
    }
    return NULL;
}

// A phi must not hide a constant that SPIR-V demands, or turn a fixed place in memory into a computed one.
static bool can_vary(const Merger *merger, uint32_t index) {
    const IrValue *model = merger->tails[0];
    const IrType *type = ir_operand(model, index)->type;
    for (uint32_t edge = 0; edge < merger->edges.count; edge++) {
        const IrValue *operand = ir_operand(merger->tails[edge], index);
        if (operand->type != type || (ir_is_constant(operand) && must_stay_constant(model, index)))
            return false;
    }
    return !type->is_opaque && type->kind != IR_TYPE_POINTER;
}

// Whether if-conversion can take the `if` once the tails are gone.
static bool frees_the_branch(const Merger *merger) {
    const IrValue *owner = merger->join->owner;
    if (owner->op != IR_IF || (owner->flags & IR_HINT_BRANCH) != 0)
        return false;
    for (uint32_t arm = IR_THEN; arm <= IR_ELSE; arm++) {
        IR_FOR_EACH(instruction, ir_region(owner, arm)) {
            if (instruction != merger->tails[arm] && instruction->op != IR_YIELD && !can_speculate(instruction))
                return false;
        }
    }
    return true;
}

static bool can_merge(const Merger *merger, bool frees_phi) {
    const IrValue *model = merger->tails[0];
    if (model->region == NULL || ir_has_trait(model, IR_HAS_REGIONS) || model->op == IR_VARIABLE ||
        model->type->is_opaque)
        return false;
    uint32_t count = merger->edges.count;
    for (uint32_t edge = 0; edge < count; edge++) {
        const IrValue *tail = merger->tails[edge];
        if (!is_alike(model, tail) || !can_join_branches(effects_of(tail)) || tail->use_count != frees_phi ||
            tail->region != merger->edges.items[edge].source->region)
            return false;
    }
    uint32_t new_phis = 0;
    for (uint32_t i = 0; i < model->operand_count; i++) {
        if (find_merged_operand(merger, i) != NULL)
            continue;
        if (!can_vary(merger, i))
            return false;
        new_phis++;
    }
    uint32_t saved = (count - 1) * cost_of_instruction(model) + (frees_phi ? cost_of_phi(count) : 0);
    return new_phis * cost_of_phi(count) <= saved + (frees_the_branch(merger) ? COST_IF : 0);
}

static void merge(Merger *merger, IrValue *freed_phi) {
    IrModule *module = merger->optimizer->module;
    IrValue *model = merger->tails[0];
    ir_debug_generalize(model);
    for (uint32_t i = 0; i < model->operand_count; i++) {
        if (find_merged_operand(merger, i) != NULL)
            continue;
        uint32_t index = ir_add_phis(module, merger->join, merger->edges, &ir_operand(model, i)->type, 1);
        for (uint32_t edge = 0; edge < merger->edges.count; edge++)
            ir_set_edge_value(merger->edges.items[edge], index, ir_operand(merger->tails[edge], i));
    }
    for (uint32_t i = 0; i < model->operand_count; i++)
        ir_set_operand(model, i, find_merged_operand(merger, i));
    if (freed_phi != NULL) {
        ir_replace_uses(freed_phi, model);
        ir_remove_phi(merger->optimizer->scratch, freed_phi);
    }
    ir_move_before(model, merger->join->owner->next);
    for (uint32_t edge = 1; edge < merger->edges.count; edge++) {
        model->flags |= merger->tails[edge]->flags;
        ir_remove(merger->tails[edge]);
    }
}

// What reads or writes memory keeps its order, so it must be the last of its kind.
static IrValue *last_with_effects(const IrValue *exit) {
    enum { MOST_STEPS_BACK = 32 };
    IrValue *instruction = exit->previous;
    for (uint32_t step = 0; instruction != NULL && step < MOST_STEPS_BACK; step++) {
        if (ir_has_trait(instruction, IR_HAS_REGIONS) || is_ordered(effects_of(instruction)))
            return instruction;
        instruction = instruction->previous;
    }
    return NULL;
}

static bool merge_last_effects(Merger *merger) {
    for (uint32_t edge = 0; edge < merger->edges.count; edge++) {
        merger->tails[edge] = last_with_effects(merger->edges.items[edge].source);
        if (merger->tails[edge] == NULL)
            return false;
    }
    if (!can_merge(merger, false))
        return false;
    merge(merger, NULL);
    return true;
}

static bool merge_sources(Merger *merger, uint32_t phi) {
    for (uint32_t edge = 0; edge < merger->edges.count; edge++) {
        IrValue *tail = merger->tails[edge] = ir_edge_value(merger->edges.items[edge], phi);
        if (is_ordered(effects_of(tail)) && tail != last_with_effects(merger->edges.items[edge].source))
            return false;
    }
    if (!can_merge(merger, true))
        return false;
    merge(merger, merger->join->phis.items[phi]);
    return true;
}

static bool merge_at_join(Optimizer *optimizer, IrFunction *function, IrJoin *join) {
    Merger merger = {optimizer, function, join, ir_edges_into(optimizer->scratch, join), NULL};
    if (merger.edges.count < 2)
        return false;
    merger.tails = ARENA_ARRAY(optimizer->scratch, IrValue *, merger.edges.count);
    bool has_changed = false;
    while (merge_last_effects(&merger))
        has_changed = true;
    for (uint32_t phi = 0; phi < join->phis.count; phi++) {
        while (phi < join->phis.count && merge_sources(&merger, phi))
            has_changed = true;
    }
    return has_changed;
}

bool merge_tails_pass(Optimizer *optimizer, IrFunction *function) {
    IrValueList controls = {0};
    list_controls(optimizer->scratch, &controls, function->body);
    bool has_changed = false;
    for (uint32_t i = controls.count; i-- > 0;) {
        if (controls.items[i]->op != IR_LOOP)
            has_changed |= merge_at_join(optimizer, function, &controls.items[i]->control->results);
    }
    return has_changed;
}
