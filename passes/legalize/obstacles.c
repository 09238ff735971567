// Follows a value back through operands, phis, conditions and local variables.
#include "passes/legalize/obstacles.h"

#include "passes/analysis/effects.h"
#include "passes/analysis/exactness.h"
#include "passes/analysis/fold/fold.h"
#include "passes/edit/control.h"

enum { MOST_TESTS_PROBED = 16, DEEPEST_FOLD = 8, MOST_FOLDED_OPERANDS = 4 };

static void follow(Obstacles *obstacles, IrValue *value) {
    LIST_PUSH(obstacles->optimizer->scratch, obstacles->pending, value);
}

static void follow_conditions(Obstacles *obstacles, const IrValue *exit, const IrValue *owner) {
    list_conditions_of_exit(obstacles->optimizer->scratch, &obstacles->pending, exit, owner);
}

static bool picks_its_ways(const Obstacles *obstacles) {
    return obstacles->seeks_constant && !obstacles->is_probe;
}

static bool may_become_constant(const Obstacles *obstacles, IrValue *value) {
    Obstacles probe = start_obstacles(obstacles->optimizer);
    probe.seeks_constant = probe.is_probe = true;
    add_obstacles(&probe, value);
    return !probe.may_vary;
}

// Once the condition is known, one alternative that is a constant may be enough.
static bool follow_decidable_choice(Obstacles *obstacles, IrValue *condition, IrValue *one, IrValue *other) {
    if (!picks_its_ways(obstacles) || !may_become_constant(obstacles, condition))
        return false;
    follow(obstacles, condition);
    obstacles->may_vary |= !may_become_constant(obstacles, one) && !may_become_constant(obstacles, other);
    return true;
}

static void follow_phi(Obstacles *obstacles, const IrValue *phi) {
    IrValue *owner = phi->join->owner;
    IrEdges edges = ir_edges_into(obstacles->optimizer->scratch, phi->join);
    uint32_t index = ir_phi_index(phi);
    if (owner->op == IR_IF && edges.count == 2 &&
        follow_decidable_choice(obstacles, ir_operand(owner, 0), ir_edge_value(edges.items[0], index),
                                ir_edge_value(edges.items[1], index)))
        return;
    FOR_EACH(edge, edges) {
        follow(obstacles, ir_edge_value(*edge, index));
        if (owner->op != IR_LOOP)
            follow_conditions(obstacles, edge->source, owner);
    }
    if (owner->op == IR_LOOP)
        follow(obstacles, owner);
}

// The first of the comparisons that the exits' conditions are made of that may become a constant, or NULL.
static IrValue *find_counting_test(const Obstacles *obstacles, const IrValue *loop, IrEdges exits) {
    Arena *scratch = obstacles->optimizer->scratch;
    IrValueList tests = {0};
    FOR_EACH(exit, exits)
        list_conditions_of_exit(scratch, &tests, exit->source, loop);
    for (uint32_t i = 0; i < tests.count && i < MOST_TESTS_PROBED; i++) {
        IrValue *test = tests.items[i];
        if (test->op == IR_LOGICAL_AND || test->op == IR_LOGICAL_OR || test->op == IR_LOGICAL_NOT) {
            for (uint32_t operand = 0; operand < test->operand_count; operand++)
                LIST_PUSH(scratch, tests, ir_operand(test, operand));
        } else if (test->op == IR_PHI && test->join->owner->op == IR_IF) {
            LIST_PUSH(scratch, tests, ir_operand(test->join->owner, 0));
            IrEdges edges = ir_edges_into(scratch, test->join);
            FOR_EACH(edge, edges)
                LIST_PUSH(scratch, tests, ir_edge_value(*edge, ir_phi_index(test)));
        } else if (!ir_is_constant(test) && may_become_constant(obstacles, test)) {
            return test;
        }
    }
    return NULL;
}

// A loop can be unrolled once one of its tests is decided; the first is the one that the source wrote in its head.
static void follow_loop(Obstacles *obstacles, IrValue *loop) {
    LIST_PUSH(obstacles->optimizer->scratch, obstacles->loops, loop);
    obstacles->may_vary |= (loop->flags & IR_HINT_UNROLL) == 0;
    if (obstacles->is_probe || (obstacles->seeks_constant && obstacles->may_vary))
        return;
    IrEdges exits = ir_edges_into(obstacles->optimizer->scratch, &loop->control->results);
    IrValue *test = obstacles->seeks_constant ? find_counting_test(obstacles, loop, exits) : NULL;
    if (test != NULL)
        follow(obstacles, test);
    else if (exits.count > 0)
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
    if (instruction->op == IR_SELECT && follow_decidable_choice(obstacles, ir_operand(instruction, 0),
                                                                ir_operand(instruction, 1), ir_operand(instruction, 2)))
        return;
    if (instruction->op == IR_EXTRACT) {
        follow(obstacles, source_of_part(instruction, ir_operand(instruction, 0)));
        return;
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        follow(obstacles, ir_operand(instruction, i));
}

// What is stored in a static may come from other functions, so that is only probed.
static void follow_global(Obstacles *obstacles, IrValue *global) {
    bool is_static = global->type->storage == SpvStorageClassPrivate;
    if (is_static)
        LIST_PUSH(obstacles->optimizer->scratch, obstacles->statics, global);
    obstacles->may_vary |= !is_static;
    if (is_static && obstacles->is_probe)
        follow_stores(obstacles, global);
    else if (is_static && obstacles->seeks_constant)
        obstacles->may_vary |= !may_become_constant(obstacles, global);
}

// Until the variable is promoted, any store may be the one that a load sees. One that may be a constant is enough.
static void follow_variable(Obstacles *obstacles, const IrValue *variable) {
    if (!picks_its_ways(obstacles)) {
        follow_stores(obstacles, variable);
        return;
    }
    Obstacles writers = start_obstacles(obstacles->optimizer);
    follow_stores(&writers, variable);
    bool has_hope = variable->operand_count > 0;
    FOR_EACH(writer, writers.pending) {
        if ((*writer)->op == IR_CALL)
            follow(obstacles, *writer);
        has_hope = has_hope || (*writer)->op == IR_CALL ||
                   ((*writer)->op == IR_STORE && may_become_constant(obstacles, ir_operand(*writer, 1)));
    }
    obstacles->may_vary |= !has_hope;
}

static void follow_sources(Obstacles *obstacles, IrValue *value) {
    Arena *scratch = obstacles->optimizer->scratch;
    switch (value->op) {
    case IR_PARAMETER: LIST_PUSH(scratch, obstacles->parameters, value); break;
    case IR_PHI: follow_phi(obstacles, value); break;
    case IR_LOOP: follow_loop(obstacles, value); break;
    case IR_VARIABLE: follow_variable(obstacles, value); break;
    case IR_CALL:
        LIST_PUSH(scratch, obstacles->calls, value);
        for (uint32_t i = 0; obstacles->is_probe && i < value->operand_count; i++)
            follow(obstacles, ir_operand(value, i));
        break;
    case IR_SPECIALIZATION_CONSTANT: obstacles->may_vary = true; break;
    case IR_GLOBAL: follow_global(obstacles, value); break;
    default:
        if (value->region != NULL)
            follow_operands(obstacles, value);
    }
}

void add_obstacles(Obstacles *obstacles, IrValue *value) {
    follow(obstacles, value);
    while (obstacles->pending.count > 0 && !(obstacles->may_vary && obstacles->seeks_constant)) {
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

bool inline_users_of(Optimizer *optimizer, const CallGraph *graph, IrValueList statics) {
    Map users = {0};
    FOR_EACH(address, statics) {
        IR_FOR_EACH_USE(use, *address)
            *map_slot(&users, optimizer->scratch, pointer_key(node_around(graph, use->user))) = *address;
    }
    bool has_changed = false;
    FOR_EACH(node, graph->nodes) {
        if (is_internal(*node) && map_find(&users, pointer_key(*node)) != NULL)
            has_changed |= inline_everywhere(optimizer, graph, *node);
    }
    return has_changed;
}

static IrValue *constant_behind(IrModule *module, IrValue *value, uint32_t depth) {
    if (value->region == NULL || depth == DEEPEST_FOLD || value->operand_count > MOST_FOLDED_OPERANDS)
        return ir_is_constant(value) ? value : NULL;
    IrUse operands[MOST_FOLDED_OPERANDS];
    for (uint32_t i = 0; i < value->operand_count; i++) {
        operands[i] = (IrUse){.value = constant_behind(module, ir_operand(value, i), depth + 1)};
        if (operands[i].value == NULL)
            return NULL;
    }
    IrValue copy = *value;
    copy.operands = operands;
    return fold_at_any_price(module, &copy);
}

bool fold_operand(IrModule *module, IrValue *user, IrValue *operand) {
    IrValue *constant = ir_is_constant(operand) ? NULL : constant_behind(module, operand, 0);
    for (uint32_t i = 0; constant != NULL && i < user->operand_count; i++) {
        if (ir_operand(user, i) == operand)
            ir_set_operand(user, i, constant);
    }
    return constant != NULL;
}
