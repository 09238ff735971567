// The edges between exits and joins, and the phis that they feed.
#include "ssa/edit.h"

static void add_edge(Arena *arena, IrEdges *edges, IrValue *source, uint32_t first) {
    LIST_PUSH(arena, *edges, (IrEdge){source, first});
}

static bool ends_in(const IrRegion *region, IrOp op) {
    return region->last != NULL && region->last->op == op;
}

void ir_collect_exits(Arena *arena, IrEdges *edges, const IrRegion *region, IrOp op) {
    IR_FOR_EACH_CONTROL(control, region) {
        if (control->op == IR_IF || (control->op == IR_SWITCH && op == IR_CONTINUE)) {
            FOR_EACH(nested, control->control->regions)
                ir_collect_exits(arena, edges, *nested, op);
        }
    }
    if (ends_in(region, op))
        add_edge(arena, edges, region->last, 0);
}

static void collect_loop_edges(Arena *arena, IrEdges *edges, const IrJoin *join) {
    IrRegion *body = ir_region(join->owner, IR_BODY);
    IrRegion *continuing = ir_region(join->owner, IR_CONTINUING);
    bool is_conditional = ends_in(continuing, IR_REPEAT_IF);
    if (join->region == body) {
        add_edge(arena, edges, join->owner, 0);
        if (is_conditional || ends_in(continuing, IR_REPEAT))
            add_edge(arena, edges, continuing->last, is_conditional ? 1 : 0);
    } else if (join->region == continuing) {
        ir_collect_exits(arena, edges, body, IR_CONTINUE);
    } else {
        ir_collect_exits(arena, edges, body, IR_BREAK);
        if (is_conditional)
            add_edge(arena, edges, continuing->last, 1 + body->entry.phis.count);
    }
}

static void collect_case_edges(Arena *arena, IrEdges *edges, const IrRegion *region) {
    if (region->is_default || region->case_values.count > 0)
        add_edge(arena, edges, region->parent, 1);
    uint32_t index = ir_region_index(region);
    if (index > 0 && ends_in(ir_region(region->parent, index - 1), IR_FALLTHROUGH))
        add_edge(arena, edges, ir_region(region->parent, index - 1)->last, 0);
}

IrEdges ir_edges_into(Arena *arena, const IrJoin *join) {
    IrEdges edges = {0};
    if (join->owner->op == IR_LOOP) {
        collect_loop_edges(arena, &edges, join);
    } else if (join->region != NULL) {
        if (join->owner->op == IR_SWITCH)
            collect_case_edges(arena, &edges, join->region);
    } else {
        FOR_EACH(region, join->owner->control->regions) {
            if (join->owner->op == IR_SWITCH)
                ir_collect_exits(arena, &edges, *region, IR_BREAK);
            else if (ends_in(*region, IR_YIELD))
                add_edge(arena, &edges, (*region)->last, 0);
        }
    }
    return edges;
}

const IrEdges *ir_cached_edges_into(Arena *arena, Map *cache, const IrJoin *join) {
    void **slot = map_slot(cache, arena, pointer_key(join));
    if (*slot == NULL) {
        IrEdges edges = ir_edges_into(arena, join);
        *slot = arena_copy(arena, &edges, sizeof edges);
    }
    return *slot;
}

IrJoin *ir_exit_target(const IrValue *exit) {
    assert(ir_has_trait(exit, IR_EXITS));
    IrValue *owner = exit->region->parent;
    switch (exit->op) {
    case IR_YIELD: return &owner->control->results;
    case IR_BREAK:
        while (owner->op == IR_IF)
            owner = owner->region->parent;
        return &owner->control->results;
    case IR_CONTINUE:
        while (owner->op != IR_LOOP)
            owner = owner->region->parent;
        return &ir_region(owner, IR_CONTINUING)->entry;
    case IR_FALLTHROUGH: return &ir_region(owner, ir_region_index(exit->region) + 1)->entry;
    case IR_REPEAT:
    case IR_REPEAT_IF: return &ir_region(owner, IR_BODY)->entry;
    default: return NULL;
    }
}

uint32_t ir_add_phis(IrModule *module, IrJoin *join, IrEdges edges, const IrType *const *types, uint32_t count) {
    uint32_t first = join->phis.count;
    FOR_EACH(edge, edges)
        ir_insert_operands(module, edge->source, edge->first + first, NULL, count);
    for (uint32_t i = 0; i < count; i++)
        ir_add_phi(module, join, types[i]);
    return first;
}

uint32_t ir_phi_index(const IrValue *phi) {
    assert(phi->op == IR_PHI);
    IrValueList phis = phi->join->phis;
    if (phi->last_index >= phis.count || phis.items[phi->last_index] != phi) {
        for (uint32_t index = 0; index < phis.count; index++)
            phis.items[index]->last_index = index;
    }
    assert(phis.items[phi->last_index] == phi);
    return phi->last_index;
}

static void filter_phis(IrJoin *join, const bool *is_dropped) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < join->phis.count; i++) {
        if (!is_dropped[i])
            join->phis.items[kept++] = join->phis.items[i];
    }
    join->phis.count = kept;
}

static void remove_case_phis(IrValue *switch_instruction, const bool *is_dropped) {
    uint32_t count = switch_instruction->operand_count - 1;
    ir_filter_operands(switch_instruction, 1, is_dropped, count);
    FOR_EACH(region, switch_instruction->control->regions) {
        filter_phis(&(*region)->entry, is_dropped);
        if (ends_in(*region, IR_FALLTHROUGH))
            ir_filter_operands((*region)->last, 0, is_dropped, count);
    }
}

void ir_remove_phis(Arena *scratch, IrJoin *join, const bool *is_dropped) {
    if (join->owner->op == IR_SWITCH && join->region != NULL) {
        remove_case_phis(join->owner, is_dropped);
        return;
    }
    IrEdges edges = ir_edges_into(scratch, join);
    FOR_EACH(edge, edges)
        ir_filter_operands(edge->source, edge->first, is_dropped, join->phis.count);
    filter_phis(join, is_dropped);
}

void ir_remove_phi(Arena *scratch, IrValue *phi) {
    bool *is_dropped = ARENA_ARRAY(scratch, bool, phi->join->phis.count);
    is_dropped[ir_phi_index(phi)] = true;
    ir_remove_phis(scratch, phi->join, is_dropped);
}
