// Small changes to regions and joins.
#include "passes/edit/control.h"

IrValue *build_wrapper(IrBuilder *builder) {
    IrValue *wrapper = ir_build_switch(builder, ir_constant_int32(builder->module, 0));
    ir_add_case(builder->module, wrapper)->is_default = true;
    return wrapper;
}

void resolve_phis(const IrJoin *join, const IrValue *source, uint32_t first) {
    for (uint32_t i = 0; i < join->phis.count; i++)
        ir_replace_uses(join->phis.items[i], ir_operand(source, first + i));
}

void splice_region(IrValue *control, IrRegion *region) {
    assert(region->parent == control);
    IrValue *exit = region->last;
    if (exit->op == (control->op == IR_IF ? IR_YIELD : IR_BREAK)) {
        resolve_phis(&control->control->results, exit, 0);
        ir_move_range(region->first, exit, control->region, control);
        ir_remove(control);
    } else {
        ir_move_range(region->first, NULL, control->region, control);
        ir_remove_from(control);
    }
}

void hoist_yielding_arm(IrValue *branch, IrRegion *arm) {
    assert(arm->parent == branch && yields(arm));
    IrJoin *results = &branch->control->results;
    resolve_phis(results, arm->last, 0);
    ir_move_range(arm->first, arm->last, branch->region, branch->next);
    ir_remove_operands(arm->last, 0, results->phis.count);
    results->phis.count = 0;
}

void copy_tail_after(Optimizer *optimizer, IrFunction *function, const IrValue *branch, const IrValue *yield,
                     IrRegion *region) {
    IrBuilder builder = ir_builder_at_end(optimizer->module, function, region);
    IrCloner cloner = {.builder = &builder, .scratch = optimizer->scratch};
    for (uint32_t i = 0; i < yield->operand_count; i++)
        ir_map_value(&cloner, branch->control->results.phis.items[i], ir_operand(yield, i));
    ir_clone_range(&cloner, branch->next, NULL);
}

void pass_results_on(IrModule *module, const IrJoin *inner, IrJoin *outer) {
    FOR_EACH(phi, inner->phis) {
        IrValue *passed_on = ir_add_phi(module, outer, (*phi)->type);
        passed_on->flags = (*phi)->flags;
        ir_replace_uses(*phi, passed_on);
    }
}

static bool is_visible_at(const IrValue *value, const IrJoin *join) {
    const IrValue *owner = join->owner;
    bool is_continuing = owner->op == IR_LOOP && join->region == ir_region(owner, IR_CONTINUING);
    if (is_continuing && value->op == IR_PHI && value->join == &ir_region(owner, IR_BODY)->entry)
        return true;
    return is_defined_outside(value, owner);
}

static IrValue *only_source(IrModule *module, const IrJoin *join, IrEdges edges, uint32_t index) {
    const IrValue *phi = join->phis.items[index];
    IrValue *only = NULL;
    FOR_EACH(edge, edges) {
        IrValue *source = ir_edge_value(*edge, index);
        if (source == phi || source == only || source->op == IR_UNDEFINED)
            continue;
        if (only != NULL)
            return NULL;
        only = source;
    }
    if (only == NULL)
        return ir_undefined(module, phi->type);
    return is_visible_at(only, join) ? only : NULL;
}

// `seen` maps a hash of the sources to the place in the join of a phi that has them.
static IrValue *earlier_twin(Arena *scratch, Map *seen, IrJoin *join, IrEdges edges, uint32_t index) {
    uint64_t hash = 0;
    FOR_EACH(edge, edges)
        hash = hash_combine(hash + 1, ir_edge_value(*edge, index)->id);
    void **slot = map_slot(seen, scratch, hash);
    IrValue **twin = (IrValue **)*slot;
    if (twin == NULL) {
        *slot = (void *)&join->phis.items[index];
        return NULL;
    }
    FOR_EACH(edge, edges) {
        if (ir_edge_value(*edge, index) != ir_edge_value(*edge, (uint32_t)(twin - join->phis.items)))
            return NULL;
    }
    (*twin)->flags |= join->phis.items[index]->flags & ~IR_RELAXED;
    return *twin;
}

bool simplify_phis(Optimizer *optimizer, IrJoin *join, IrEdges edges) {
    bool *is_dropped = NULL;
    Map seen = {0};
    for (uint32_t i = 0; i < join->phis.count; i++) {
        IrValue *replacement = only_source(optimizer->module, join, edges, i);
        if (replacement == NULL && join->phis.count > 1)
            replacement = earlier_twin(optimizer->scratch, &seen, join, edges, i);
        if (replacement == NULL)
            continue;
        ir_replace_uses(join->phis.items[i], replacement);
        if (is_dropped == NULL)
            is_dropped = ARENA_ARRAY(optimizer->scratch, bool, join->phis.count);
        is_dropped[i] = true;
    }
    if (is_dropped != NULL)
        ir_remove_phis(optimizer->scratch, join, is_dropped);
    return is_dropped != NULL;
}
