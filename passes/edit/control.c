// Small changes to regions and joins.
#include "passes/edit/control.h"

IrValue *build_wrapper(IrBuilder *builder) {
    IrValue *wrapper = ir_build_switch(builder, ir_constant_int32(builder->module, 0));
    ir_add_case(builder->module, wrapper)->is_default = true;
    return wrapper;
}

bool is_defined_outside(const IrValue *value, const IrValue *control) {
    const IrRegion *region = ir_defining_region(value);
    return region == NULL || (region->parent != control && ir_region_contains(region, control->region));
}

IrValue *loop_continued_by(const IrRegion *region) {
    for (; region->parent != NULL; region = region->parent->region) {
        if (region->parent->op == IR_LOOP && region == ir_region(region->parent, IR_CONTINUING))
            return region->parent;
    }
    return NULL;
}

void list_conditions_of_exit(Arena *arena, IrValueList *conditions, const IrValue *exit, const IrValue *owner) {
    if (exit->op == IR_REPEAT_IF || exit->op == IR_SWITCH)
        LIST_PUSH(arena, *conditions, ir_operand(exit, 0));
    for (const IrValue *inner = exit; inner != owner;) {
        inner = inner->region->parent;
        if (inner->op != IR_LOOP)
            LIST_PUSH(arena, *conditions, ir_operand(inner, 0));
    }
}

uint32_t nesting_depth(const IrRegion *region) {
    uint32_t depth = 0;
    for (; region->parent != NULL; region = region->parent->region)
        depth++;
    return depth;
}

void resolve_phis(const IrJoin *join, const IrValue *source, uint32_t first) {
    for (uint32_t i = 0; i < join->phis.count; i++)
        ir_replace_uses(join->phis.items[i], ir_operand(source, first + i));
}

void splice_region(IrValue *control, IrRegion *region) {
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
    void **slot = map_slot(seen, scratch, hash | 1);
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

uint32_t deepest_nesting(const IrRegion *region) {
    uint32_t deepest = 0;
    IR_FOR_EACH(instruction, region) {
        for (uint32_t i = 0; ir_has_trait(instruction, IR_HAS_REGIONS) && i < instruction->control->regions.count;
             i++) {
            uint32_t depth = 1 + deepest_nesting(ir_region(instruction, i));
            deepest = depth > deepest ? depth : deepest;
        }
    }
    return deepest;
}
