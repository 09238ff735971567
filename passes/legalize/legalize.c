// Legalization, which runs at every level. It follows each value that SPIR-V wants known at compile time back to what
// hides it, and removes that: it inlines a function, unrolls a loop, or at last turns a choice of resource into a
// switch. Functions that are legal as they stand are not touched.
#include "passes/analysis/calls.h"
#include "passes/analysis/exactness.h"
#include "passes/edit/chains.h"
#include "passes/edit/control.h"
#include "passes/legalize/legality.h"
#include "passes/legalize/obstacles.h"

enum { MOST_ROUNDS = 256 };

static Obstacles find_obstacles(Optimizer *optimizer, Demands demands) {
    Obstacles obstacles = start_obstacles(optimizer);
    FOR_EACH(demand, demands)
        add_obstacles(&obstacles, demand->value);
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
static bool inline_illegal_calls(Optimizer *optimizer, const CallGraph *graph) {
    bool has_changed = false;
    FOR_EACH(node, graph->nodes) {
        if ((*node)->callers.count > 0 && (optimizer->options->inline_always || !has_legal_signature(*node)))
            has_changed |= inline_everywhere(optimizer, graph, *node);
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

static void add_binding_demands(Optimizer *optimizer, const IrFunction *function, Demands *binding) {
    Demands all = find_demands(optimizer, function);
    FOR_EACH(demand, all) {
        if (demand->message != NULL)
            LIST_PUSH(optimizer->scratch, *binding, *demand);
    }
}

// For an operand that must be a constant and depends on exact values. They give up being exact only if that is needed
// to unroll a loop or decide a branch.
static bool allow_folding(Optimizer *optimizer, const IrFunction *function) {
    Demands demands = {0};
    add_binding_demands(optimizer, function, &demands);
    bool has_changed = false;
    FOR_EACH(demand, demands)
        has_changed |= demand->user != demand->value && fold_operand(optimizer->module, demand->user, demand->value);
    if (has_changed)
        return true;
    IrValueList exact_values = find_obstacles(optimizer, demands).exact_values;
    FOR_EACH(value, exact_values) {
        (*value)->flags &= (uint16_t)~IR_EXACTNESS;
        (*value)->is_unchanged = false;
    }
    return exact_values.count > 0;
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
    bool has_progressed =
        remove_obstacles(&obstacles, function) ||
        (obstacles.parameters.count > 0 && is_internal(node) && inline_everywhere(optimizer, graph, node)) ||
        spread_varying_indices(optimizer, function) || resolve_resource_choices(optimizer, function) ||
        drop_unassigned_accesses(optimizer, function) || allow_folding(optimizer, function);
    if (has_progressed)
        note_change(function);
    return has_changed || has_progressed;
}

// The last resort: a static becomes a local variable once only entry points use it.
static bool inline_users_of_statics(Optimizer *optimizer, const CallGraph *graph) {
    Demands demands = {0};
    FOR_EACH(node, graph->nodes)
        add_binding_demands(optimizer, (*node)->function, &demands);
    return inline_users_of(optimizer, graph, find_obstacles(optimizer, demands).statics);
}

// A step that changes anything outdates the graph, and so ends the round.
static bool legalize_once(Optimizer *optimizer, const CallGraph *graph) {
    if (inline_illegal_calls(optimizer, graph) || localize_statics(optimizer, graph, true))
        return true;
    bool has_changed = false;
    bool wants_statics = false;
    FOR_EACH(node, graph->nodes)
        has_changed |= meet_demands(optimizer, graph, *node, &wants_statics);
    return has_changed ||
           (wants_statics &&
            (localize_statics(optimizer, graph, false) || inline_users_of_statics(optimizer, graph))) ||
           expose_constants(optimizer, graph);
}

// Vulkan lets any texel offset vary only with a device feature that the validator does not count on. It is still made a
// constant by every means, so that -Vd changes no module that compiles without it.
static bool is_tolerated(const Options *options, const Demand *demand) {
    return demand->is_waivable && (options->universal_environment || options->skip_validation);
}

// The last demand is nearest to the operation that the source wrote.
static void report_unmet_demand(Optimizer *optimizer, const CallNode *node) {
    Demands demands = {0};
    add_binding_demands(optimizer, node->function, &demands);
    while (demands.count > 0 && is_tolerated(optimizer->options, &LIST_LAST(demands)))
        demands.count--;
    if (demands.count > 0) {
        SourceLocation location = LIST_LAST(demands).user->location;
        report_error(optimizer->context, location != 0 ? location : node->function->location, "%s",
                     LIST_LAST(demands).message);
    } else if (node->callers.count > 0 && !has_legal_signature(node)) {
        report_error(optimizer->context, node->callers.items[0]->location,
                     "'%s' must be inlined, which cannot be done here", node->function->name);
    }
}

bool legalize_pass(Optimizer *optimizer, CallGraph *graph) {
    uint32_t round = 0;
    for (; round < MOST_ROUNDS && !has_errors(optimizer->context) && legalize_once(optimizer, graph); round++) {
        *graph = build_call_graph(optimizer);
        remove_uncalled_functions(optimizer->module, graph);
    }
    FOR_EACH(node, graph->nodes) {
        if (!has_errors(optimizer->context))
            report_unmet_demand(optimizer, *node);
    }
    // Resolved resources can show indices that the summaries did not know of.
    return update_summaries(graph) || round > 0;
}
