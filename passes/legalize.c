// Legalization, which runs at every level. It follows each value that SPIR-V wants known at compile time back to what
// hides it, and removes that: it inlines a function, unrolls a loop, or at last turns a choice of resource into a
// switch. Functions that are legal as they stand are not touched.
#include "passes/calls.h"
#include "passes/control.h"
#include "passes/legality.h"
#include "passes/memory.h"
#include "passes/pipelines.h"

enum { MOST_ROUNDS = 256 };

// What the values in demand depend on.
typedef struct Obstacles {
    Optimizer *optimizer;
    ValueTable is_seen;
    IrValueList pending;
    IrValueList loops, calls, statics;
    bool has_parameter;
} Obstacles;

static void follow(Obstacles *obstacles, IrValue *value) {
    ValueCell *cell = value_cell(&obstacles->is_seen, value);
    if (!cell->is_set)
        LIST_PUSH(obstacles->optimizer->scratch, obstacles->pending, value);
    cell->is_set = true;
}

static void follow_conditions(Obstacles *obstacles, const IrValue *exit, const IrValue *owner) {
    if (exit->op == IR_REPEAT_IF)
        follow(obstacles, ir_operand(exit, 0));
    for (const IrValue *inner = exit; inner != owner;) {
        inner = inner->region->parent;
        if (inner->op != IR_LOOP)
            follow(obstacles, ir_operand(inner, 0));
    }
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

static void follow_sources(Obstacles *obstacles, IrValue *value) {
    if (value->op == IR_PARAMETER) {
        obstacles->has_parameter = true;
    } else if (value->op == IR_GLOBAL) {
        if (value->type->storage == SpvStorageClassPrivate)
            LIST_PUSH(obstacles->optimizer->scratch, obstacles->statics, value);
    } else if (value->op == IR_PHI) {
        follow_phi(obstacles, value);
    } else if (value->op == IR_LOOP) {
        follow_loop(obstacles, value);
    } else if (value->op == IR_VARIABLE) {
        follow_stores(obstacles, value);
    } else if (value->op == IR_CALL) {
        LIST_PUSH(obstacles->optimizer->scratch, obstacles->calls, value);
    } else if (value->region != NULL && (value->op != IR_LOAD || !is_read_only_pointer(ir_operand(value, 0)))) {
        for (uint32_t i = 0; i < value->operand_count; i++)
            follow(obstacles, ir_operand(value, i));
    }
}

static Obstacles find_obstacles(Optimizer *optimizer, Demands demands) {
    Obstacles obstacles = {.optimizer = optimizer, .is_seen = {.arena = optimizer->scratch}};
    FOR_EACH(demand, demands)
        follow(&obstacles, demand->value);
    while (obstacles.pending.count > 0)
        follow_sources(&obstacles, obstacles.pending.items[--obstacles.pending.count]);
    return obstacles;
}

static bool has_legal_signature(const CallNode *node) {
    FOR_EACH(call, node->callers) {
        for (uint32_t i = 0; i < (*call)->operand_count; i++) {
            if (!is_legal_argument(ir_operand(*call, i)))
                return false;
        }
    }
    return !node->function->result_type->is_opaque;
}

// Inlining a function can make a chain of what its own calls pass on, which the next round sees.
static bool inline_illegal_calls(Optimizer *optimizer) {
    bool has_changed = false;
    CallGraph graph = build_call_graph(optimizer, &has_changed);
    FOR_EACH(node, graph.nodes) {
        if ((*node)->callers.count > 0 && (optimizer->options->inline_always || !has_legal_signature(*node)))
            has_changed |= inline_everywhere(optimizer, &graph, *node);
    }
    return has_changed;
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
        if (can_inline_at(*call)) {
            inline_call(optimizer, function, *call, false);
            has_changed = true;
        }
    }
    return has_changed;
}

// DXC compiles an access to a resource that was never assigned, so here too it only has an undefined result.
static bool drop_unassigned_accesses(Optimizer *optimizer, IrFunction *function) {
    bool has_changed = false;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        bool accesses = instruction->op == IR_CHAIN || instruction->op == IR_SAMPLED_IMAGE ||
                        ir_has_trait(instruction, IR_GUARDED | IR_WRITES);
        if (!accesses || instruction->op == IR_CALL || instruction->operand_count == 0)
            continue;
        const IrValue *resource = ir_operand(instruction, 0);
        if (resource->op != IR_UNDEFINED || !resource->type->is_opaque)
            continue;
        if (!instruction->type->is_opaque)
            report_warning(optimizer->context, "uninitialized", instruction->location,
                           "a resource is used before one is assigned");
        if (instruction->use_count > 0)
            ir_replace_uses(instruction, ir_undefined(optimizer->module, instruction->type));
        ir_remove(instruction);
        has_changed = true;
    }
    return has_changed;
}

// Takes the mildest step that makes progress, and returns whether there was one.
static bool meet_demands(Optimizer *optimizer, const CallGraph *graph, CallNode *node, bool *wants_statics) {
    IrFunction *function = node->function;
    if (find_demands(optimizer, function).count == 0)
        return false;
    bool has_changed = resolve_function(optimizer, function);
    Demands demands = find_demands(optimizer, function);
    if (demands.count == 0)
        return has_changed;
    Obstacles obstacles = find_obstacles(optimizer, demands);
    *wants_statics |= obstacles.statics.count > 0;
    bool has_progressed = unroll_obstacles(optimizer, function, obstacles.loops) ||
                          inline_obstacles(optimizer, function, obstacles.calls) ||
                          (obstacles.has_parameter && is_internal(node) && inline_everywhere(optimizer, graph, node)) ||
                          resolve_resource_choices(optimizer, function) ||
                          drop_unassigned_accesses(optimizer, function);
    if (has_progressed)
        note_change(function);
    return has_changed || has_progressed;
}

static void add_binding_demands(Optimizer *optimizer, const IrFunction *function, Demands *binding) {
    Demands all = find_demands(optimizer, function);
    FOR_EACH(demand, all) {
        if (demand->message != NULL)
            LIST_PUSH(optimizer->scratch, *binding, *demand);
    }
}

// The last resort: a static becomes a local variable once only entry points use it.
static bool inline_users_of_statics(Optimizer *optimizer) {
    bool has_changed = false;
    CallGraph graph = build_call_graph(optimizer, &has_changed);
    Demands demands = {0};
    FOR_EACH(node, graph.nodes)
        add_binding_demands(optimizer, (*node)->function, &demands);
    IrValueList statics = find_obstacles(optimizer, demands).statics;
    Map users = {0};
    FOR_EACH(address, statics) {
        IR_FOR_EACH_USE(use, *address)
            *map_slot(&users, optimizer->scratch, pointer_key(node_around(&graph, use->user))) = *address;
    }
    FOR_EACH(node, graph.nodes) {
        if (is_internal(*node) && map_find(&users, pointer_key(*node)) != NULL)
            has_changed |= inline_everywhere(optimizer, &graph, *node);
    }
    return has_changed;
}

static bool legalize_once(Optimizer *optimizer) {
    if (inline_illegal_calls(optimizer) || localize_some_globals(optimizer, true))
        return true;
    bool has_changed = false;
    bool wants_statics = false;
    CallGraph graph = build_call_graph(optimizer, &has_changed);
    FOR_EACH(node, graph.nodes)
        has_changed |= meet_demands(optimizer, &graph, *node, &wants_statics);
    return has_changed ||
           (wants_statics && (localize_some_globals(optimizer, false) || inline_users_of_statics(optimizer)));
}

// The last demand is nearest to the operation that the source wrote.
static void report_unmet_demand(Optimizer *optimizer, const CallNode *node) {
    Demands demands = {0};
    add_binding_demands(optimizer, node->function, &demands);
    if (demands.count > 0) {
        SourceLocation location = LIST_LAST(demands).user->location;
        report_error(optimizer->context, location != 0 ? location : node->function->location, "%s",
                     LIST_LAST(demands).message);
    } else if (node->callers.count > 0 && !has_legal_signature(node)) {
        report_error(optimizer->context, node->callers.items[0]->location,
                     "'%s' must be inlined, which cannot be done here", node->function->name);
    }
}

bool legalize_module(Optimizer *optimizer) {
    uint32_t round = 0;
    while (round < MOST_ROUNDS && !has_errors(optimizer->context) && legalize_once(optimizer))
        round++;
    bool has_changed = round > 0;
    CallGraph graph = build_call_graph(optimizer, &has_changed);
    FOR_EACH(node, graph.nodes) {
        if (!has_errors(optimizer->context))
            report_unmet_demand(optimizer, *node);
    }
    return has_changed;
}
