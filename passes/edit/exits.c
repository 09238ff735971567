// Carries an exit out of the loops and switches around it. SPIR-V can only leave the innermost, so that takes a flag.
#include "passes/edit/control.h"

// Turns `exits`, which are all of one kind and stand in a loop or a switch, into breaks that set a flag, and takes the
// exit after the control instruction if the flag is set. `own` are the edges that its results had before.
static void reroute_exits(Optimizer *optimizer, IrFunction *function, IrValue *control, IrEdges own, IrEdges exits) {
    assert(exits.count > 0 && control->op != IR_IF);
    IrModule *module = optimizer->module;
    IrJoin *results = &control->control->results;
    const IrValue *sample = exits.items[0].source;
    IrOp op = sample->op;
    uint32_t count = sample->operand_count;
    const IrType **types = ARENA_ARRAY(optimizer->scratch, const IrType *, count + 1);
    for (uint32_t i = 0; i < count; i++)
        types[i] = ir_operand(sample, i)->type;
    types[count] = ir_bool_type(module);

    uint32_t first = ir_add_phis(module, results, own, types, count + 1);
    FOR_EACH(edge, own) {
        for (uint32_t i = 0; i < count; i++)
            ir_set_edge_value(*edge, first + i, ir_undefined(module, types[i]));
        ir_set_edge_value(*edge, first + count, ir_constant_bool(module, false));
    }
    FOR_EACH(edge, exits) {
        edge->source->op = IR_BREAK;
        ir_insert_operands(module, edge->source, 0, NULL, first);
        for (uint32_t i = 0; i < first; i++)
            ir_set_operand(edge->source, i, ir_undefined(module, results->phis.items[i]->type));
        ir_append_operand(module, edge->source, ir_constant_bool(module, true));
    }

    IrBuilder builder = ir_builder_after(module, function, control);
    if (own.count == 0) {
        ir_remove_from(control->next);
        ir_move_to_end(&builder, control->region);
    } else {
        IrValue *branch = ir_build_if(&builder, LIST_LAST(results->phis));
        ir_move_to_end(&builder, ir_region(branch, IR_ELSE));
        ir_build(&builder, IR_YIELD, NULL, NULL, 0);
        ir_move_to_end(&builder, ir_region(branch, IR_THEN));
    }
    ir_build(&builder, op, NULL, results->phis.items + first, count);
}

void lift_exits(Optimizer *optimizer, IrFunction *function, IrRegion *region, IrOp op) {
    for (IrValue *control = region->first; control != NULL; control = control->next) {
        if (!ir_has_trait(control, IR_HAS_REGIONS) || (control->op == IR_LOOP && op == IR_CONTINUE))
            continue;
        IrEdges exits = {0};
        FOR_EACH(nested, control->control->regions) {
            lift_exits(optimizer, function, *nested, op);
            if (control->op != IR_IF)
                ir_collect_exits(optimizer->scratch, &exits, *nested, op);
        }
        if (exits.count > 0)
            reroute_exits(optimizer, function, control, ir_edges_into(optimizer->scratch, &control->control->results),
                          exits);
    }
}

void gather_continues(Optimizer *optimizer, IrFunction *function, IrValue *loop) {
    IrRegion *body = ir_region(loop, IR_BODY);
    const IrJoin *next = &ir_region(loop, IR_CONTINUING)->entry;
    if (ir_edges_into(optimizer->scratch, next).count == (body->last->op == IR_CONTINUE))
        return;
    lift_exits(optimizer, function, body, IR_CONTINUE);
    IrEdges continues = ir_edges_into(optimizer->scratch, next);
    IrEdges breaks = {0};
    ir_collect_exits(optimizer->scratch, &breaks, body, IR_BREAK);

    IrBuilder builder = ir_builder_at_end(optimizer->module, function, body);
    IrValue *wrapper = build_wrapper(&builder);
    IrJoin *results = &wrapper->control->results;
    ir_move_range(body->first, wrapper, ir_region(wrapper, 0), NULL);
    FOR_EACH(phi, next->phis)
        ir_add_phi(optimizer->module, results, (*phi)->type);
    FOR_EACH(edge, continues)
        edge->source->op = IR_BREAK;
    ir_build(&builder, IR_CONTINUE, NULL, results->phis.items, results->phis.count);
    if (breaks.count > 0)
        reroute_exits(optimizer, function, wrapper, continues, breaks);
}

void empty_continuing_region(Optimizer *optimizer, IrFunction *function, IrValue *loop) {
    IrModule *module = optimizer->module;
    IrRegion *body = ir_region(loop, IR_BODY), *continuing = ir_region(loop, IR_CONTINUING);
    IrValue *repeat = continuing->last;
    gather_continues(optimizer, function, loop);
    if (body->last->op == IR_CONTINUE) {
        resolve_phis(&continuing->entry, body->last, 0);
        ir_move_range(continuing->first, repeat, body, body->last);
        ir_set_operands(module, body->last, ir_operand_values(optimizer->scratch, repeat), repeat->operand_count);
    }
    continuing->entry.phis.count = 0;
    for (uint32_t i = 0; i < repeat->operand_count; i++)
        ir_set_operand(repeat, i, ir_add_phi(module, &continuing->entry, ir_operand(repeat, i)->type));
    // What is left was never reached.
    while (repeat->previous != NULL)
        ir_remove(repeat->previous);
}
