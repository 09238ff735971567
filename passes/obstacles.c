// Follows a value back through operands, phis, conditions and local variables.
#include "passes/obstacles.h"

#include "passes/calls.h"
#include "passes/control.h"
#include "passes/effects.h"
#include "passes/exactness.h"

static void follow(Obstacles *obstacles, IrValue *value) {
    LIST_PUSH(obstacles->optimizer->scratch, obstacles->pending, value);
}

static void follow_conditions(Obstacles *obstacles, const IrValue *exit, const IrValue *owner) {
    list_conditions_of_exit(obstacles->optimizer->scratch, &obstacles->pending, exit, owner);
}

static void follow_phi(Obstacles *obstacles, const IrValue *phi) {
    IrValue *owner = phi->join->owner;
    IrEdges edges = ir_edges_into(obstacles->optimizer->scratch, phi->join);
    uint32_t index = ir_phi_index(phi);
    FOR_EACH(edge, edges) {
        follow(obstacles, ir_edge_value(*edge, index));
        if (owner->op != IR_LOOP)
            follow_conditions(obstacles, edge->source, owner);
    }
    if (owner->op == IR_LOOP)
        follow(obstacles, owner);
}

// A loop can be unrolled once one of its tests is decided; the first is the one that the source wrote in its head.
static void follow_loop(Obstacles *obstacles, IrValue *loop) {
    LIST_PUSH(obstacles->optimizer->scratch, obstacles->loops, loop);
    obstacles->may_vary |= (loop->flags & IR_HINT_UNROLL) == 0;
    IrEdges exits = ir_edges_into(obstacles->optimizer->scratch, &loop->control->results);
    if (exits.count > 0)
        follow_conditions(obstacles, exits.items[0].source, loop);
}

static void follow_stores(Obstacles *obstacles, const IrValue *pointer) {
    IR_FOR_EACH_USE(use, pointer) {
        if (use->user->op == IR_CHAIN)
            follow_stores(obstacles, use->user);
        if (use->user->op == IR_CHAIN || use->user->op == IR_STORE || use->user->op == IR_CALL)
            follow(obstacles, use->user);
    }
}

IrValue *source_of_part(const IrValue *user, IrValue *whole) {
    bool is_listed = user->op == IR_EXTRACT && whole->op == IR_CONSTRUCT && whole->operand_count == whole->type->count;
    return is_listed ? ir_operand(whole, user->literals[0]) : whole;
}

static void follow_operands(Obstacles *obstacles, IrValue *instruction) {
    if (is_exact(instruction))
        LIST_PUSH(obstacles->optimizer->scratch, obstacles->exact_values, instruction);
    bool is_access = instruction->op == IR_LOAD || instruction->op == IR_STORE;
    obstacles->may_vary |= !is_access && !can_sink(effects_of(instruction));
    if (instruction->op == IR_LOAD && is_read_only_pointer(ir_operand(instruction, 0))) {
        obstacles->may_vary = true;
        return;
    }
    if (instruction->op == IR_EXTRACT) {
        follow(obstacles, source_of_part(instruction, ir_operand(instruction, 0)));
        return;
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        follow(obstacles, ir_operand(instruction, i));
}

static void follow_sources(Obstacles *obstacles, IrValue *value) {
    Arena *scratch = obstacles->optimizer->scratch;
    switch (value->op) {
    case IR_PARAMETER: LIST_PUSH(scratch, obstacles->parameters, value); break;
    case IR_PHI: follow_phi(obstacles, value); break;
    case IR_LOOP: follow_loop(obstacles, value); break;
    case IR_VARIABLE: follow_stores(obstacles, value); break;
    case IR_CALL: LIST_PUSH(scratch, obstacles->calls, value); break;
    case IR_SPECIALIZATION_CONSTANT: obstacles->may_vary = true; break;
    case IR_GLOBAL:
        obstacles->may_vary = true;
        if (value->type->storage == SpvStorageClassPrivate)
            LIST_PUSH(scratch, obstacles->statics, value);
        break;
    default:
        if (value->region != NULL)
            follow_operands(obstacles, value);
    }
}

void add_obstacles(Obstacles *obstacles, IrValue *value) {
    follow(obstacles, value);
    while (obstacles->pending.count > 0 && !(obstacles->may_vary && obstacles->stops_at_variation)) {
        IrValue *next = obstacles->pending.items[--obstacles->pending.count];
        ValueCell *cell = value_cell(&obstacles->is_seen, next);
        if (!cell->is_set)
            follow_sources(obstacles, next);
        cell->is_set = true;
    }
}

static bool unroll_obstacles(Optimizer *optimizer, IrFunction *function, IrValueList loops) {
    bool has_changed = false;
    FOR_EACH(loop, loops) {
        if ((*loop)->region != NULL)
            has_changed |= force_unrolling(optimizer, function, *loop);
    }
    return has_changed;
}

static bool inline_obstacles(Optimizer *optimizer, IrFunction *function, IrValueList calls) {
    bool has_changed = false;
    FOR_EACH(call, calls) {
        if ((*call)->region != NULL && can_inline_at(*call)) {
            inline_call(optimizer, function, *call, false);
            has_changed = true;
        }
    }
    return has_changed;
}

bool remove_obstacles(const Obstacles *obstacles, IrFunction *function) {
    return unroll_obstacles(obstacles->optimizer, function, obstacles->loops) ||
           inline_obstacles(obstacles->optimizer, function, obstacles->calls);
}
