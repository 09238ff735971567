// Finds arguments that feed only the parts of a result that feed only such arguments, as an accumulator does that is
// passed through a function in a loop and never read. No one function shows that, so this looks at all together. The
// arguments become undefined, and dead-code elimination and the passes on signatures do the rest.
#include "passes/analysis/calls.h"
#include "passes/analysis/effects.h"
#include "passes/edit/control.h"
#include "ssa/debug.h"

enum { MOST_PARTS = 31 };

typedef struct Function {
    IrValueList returns;
    uint32_t needed_parts; // of the result, as a mask
} Function;

typedef struct Parameter {
    const CallNode *node;
    uint32_t index;
} Parameter;

typedef struct Search {
    Arena *scratch;
    FunctionTable functions;
    Map edges;
    uint32_t walk; // of the values that are needed
    ValueTable is_forgotten, parameters;
    IrValueList pending;
} Search;

static bool is_needed(const Search *search, const IrValue *value) {
    return value->walk == search->walk;
}

static inline void need(Search *search, IrValue *value) {
    if (!is_needed(search, value))
        LIST_PUSH(search->scratch, search->pending, value);
    value->walk = search->walk;
}

static void need_result(Search *search, const IrFunction *callee, uint32_t parts) {
    Function *function = function_lookup(&search->functions, callee);
    parts &= ~function->needed_parts;
    function->needed_parts |= parts;
    for (uint32_t index = 0; parts != 0 && index < function->returns.count; index++) {
        IrValue *result = ir_operand(function->returns.items[index], 0);
        if (result->op == IR_CONSTRUCT && result->type->kind == IR_TYPE_STRUCT && (parts >> MOST_PARTS) == 0)
            need(search, ir_operand(result, (uint32_t)__builtin_ctz(parts)));
        else
            need(search, result);
    }
}

static void need_sources(Search *search, const IrValue *phi) {
    const IrEdges *edges = ir_cached_edges_into(search->scratch, &search->edges, phi->join);
    uint32_t index = ir_phi_index(phi);
    FOR_EACH(edge, *edges)
        need(search, ir_edge_value(*edge, index));
}

static void spread(Search *search, const IrValue *value) {
    const IrValue *first = value->operand_count > 0 ? ir_operand(value, 0) : NULL;
    if (value->op == IR_PARAMETER) {
        const Parameter *parameter = value_lookup(&search->parameters, value).pointer;
        FOR_EACH(call, parameter->node->callers)
            need(search, ir_operand(*call, parameter->index));
    } else if (value->op == IR_PHI) {
        need_sources(search, value);
    } else if (value->op == IR_CALL) {
        need_result(search, value->callee, UINT32_MAX);
    } else if (value->op == IR_EXTRACT && first->op == IR_CALL && value->literals[0] < MOST_PARTS) {
        need_result(search, first->callee, 1U << value->literals[0]);
    } else if (value->region != NULL) {
        for (uint32_t index = 0; index < value->operand_count; index++)
            need(search, ir_operand(value, index));
    }
}

// Every effect and every condition counts as needed.
static void note_instruction(Search *search, Function *function, IrValue *instruction) {
    IrOp op = instruction->op;
    if (op == IR_RETURN && instruction->operand_count > 0)
        LIST_PUSH(search->scratch, function->returns, instruction);
    else if (op == IR_IF || op == IR_SWITCH || op == IR_REPEAT_IF)
        need(search, ir_operand(instruction, 0));
    else if (op != IR_CALL && has_effect(instruction, IR_WRITES))
        need(search, instruction);
}

static void note_function(Search *search, CallNode *node) {
    Function *function = ARENA_NEW(search->scratch, Function);
    *function_cell(&search->functions, search->scratch, node->function) = function;
    for (uint32_t index = 0; index < node->function->parameters.count; index++)
        value_cell(&search->parameters, node->function->parameters.items[index])->pointer =
            arena_copy(search->scratch, &(Parameter){node, index}, sizeof(Parameter));
    IR_FOR_EACH_INSTRUCTION(instruction, node->function->body)
        note_instruction(search, function, instruction);
    if (!is_internal(node))
        need_result(search, node->function, UINT32_MAX);
}

static void list_values(Search *search, IrValueList values) {
    FOR_EACH(value, values)
        LIST_PUSH(search->scratch, search->pending, *value);
}

// Those that may get the operand's value, and some more.
static void list_receivers(Search *search, const CallGraph *graph, const IrUse *use) {
    IrValue *user = use->user;
    IrValue *control = feeds_phis(user) ? ir_exit_target(user)->owner : user;
    if (user->op == IR_CALL) {
        LIST_PUSH(search->scratch, search->pending, user->callee->parameters.items[ir_use_index(use)]);
    } else if (user->op == IR_RETURN) {
        list_values(search, node_around(graph, user)->callers);
    } else if (ir_has_trait(control, IR_HAS_REGIONS)) {
        list_values(search, control->control->results.phis);
        FOR_EACH(region, control->control->regions)
            list_values(search, (*region)->entry.phis);
    } else {
        LIST_PUSH(search->scratch, search->pending, user);
    }
}

// All that is computed from a dropped argument comes out wrong, in its function and after its calls. Nothing needs it,
// but a debugger would show it.
static void forget_dependents(Search *search, const CallGraph *graph, IrValue *parameter) {
    LIST_PUSH(search->scratch, search->pending, parameter);
    while (search->pending.count > 0) {
        IrValue *value = search->pending.items[--search->pending.count];
        if (is_needed(search, value) || value_lookup(&search->is_forgotten, value).is_set)
            continue;
        value_cell(&search->is_forgotten, value)->is_set = true;
        ir_forget_value(value);
        IR_FOR_EACH_USE(use, value)
            list_receivers(search, graph, use);
    }
}

static bool drop_arguments(IrModule *module, const CallGraph *graph, Search *search, const CallNode *node) {
    bool has_changed = false;
    for (uint32_t index = 0; index < node->function->parameters.count; index++) {
        IrValue *parameter = node->function->parameters.items[index];
        if (parameter->use_count == 0 || parameter->type->is_opaque || is_needed(search, parameter))
            continue;
        if (module->debug != NULL)
            forget_dependents(search, graph, parameter);
        ir_replace_uses(parameter, ir_undefined(module, parameter->type));
        note_change(node->function);
        FOR_EACH(call, node->callers) {
            ir_set_operand(*call, index, ir_undefined(module, parameter->type));
            note_change(node_around(graph, *call)->function);
        }
        has_changed = true;
    }
    return has_changed;
}

bool dead_arguments_pass(Optimizer *optimizer, CallGraph *graph) {
    Arena *scratch = optimizer->scratch;
    if (graph->nodes.count < 2)
        return false;
    Search search = {.scratch = scratch,
                     .walk = ir_start_walk(optimizer->module),
                     .is_forgotten = {.arena = scratch},
                     .parameters = {.arena = scratch}};
    FOR_EACH(node, graph->nodes)
        note_function(&search, *node);
    while (search.pending.count > 0)
        spread(&search, search.pending.items[--search.pending.count]);
    bool has_changed = false;
    FOR_EACH(node, graph->nodes)
        has_changed |= drop_arguments(optimizer->module, graph, &search, *node);
    return has_changed;
}
