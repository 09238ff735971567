// Builds the call graph.
#include "passes/analysis/calls.h"

CallNode *add_call_node(Arena *scratch, CallGraph *graph, IrFunction *function) {
    CallNode *node = ARENA_NEW(scratch, CallNode);
    node->function = function;
    *function_cell(&graph->by_function, scratch, function) = node;
    return node;
}

typedef struct KnownCalls {
    Calls calls;
    uint32_t revision; // plus one
} KnownCalls;

#ifndef NDEBUG
static bool are_calls_in(Calls calls, const IrFunction *function) {
    uint32_t count = 0;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (instruction->op != IR_CALL)
            continue;
        Call call = count < calls.count ? calls.items[count++] : (Call){0};
        if (call.instruction != instruction || call.callee != instruction->callee)
            return false;
    }
    return count == calls.count;
}
#endif

// Most graphs differ from the one before in a function or two, so only those are searched.
static Calls calls_in(const Optimizer *optimizer, const IrFunction *function) {
    Arena *arena = optimizer->module->arena;
    void **slot = function_cell(&optimizer->memory->calls, arena, function);
    KnownCalls *known = *slot != NULL ? *slot : (*slot = ARENA_NEW(arena, KnownCalls));
    if (known->revision == function->revision + 1) {
        assert(are_calls_in(known->calls, function));
        return known->calls;
    }
    known->revision = function->revision + 1;
    known->calls.count = 0;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (instruction->op == IR_CALL)
            LIST_PUSH(arena, known->calls, (Call){instruction, instruction->callee});
    }
    return known->calls;
}

static CallNode *add_node_with_calls(const Optimizer *optimizer, CallGraph *graph, IrFunction *function) {
    CallNode *node = add_call_node(optimizer->scratch, graph, function);
    node->calls = calls_in(optimizer, function);
    return node;
}

// With a stack of its own, since calls may nest to any depth.
static CallNode *add_reachable(const Optimizer *optimizer, CallGraph *graph, IrFunction *root) {
    Arena *scratch = optimizer->scratch;
    if (node_of(graph, root) != NULL)
        return node_of(graph, root);
    LIST(CallNode *) stack = {0};
    LIST_PUSH(scratch, stack, add_node_with_calls(optimizer, graph, root));
    while (stack.count > 0) {
        CallNode *node = LIST_LAST(stack);
        if (node->next_call == node->calls.count) {
            LIST_PUSH(scratch, graph->nodes, node);
            stack.count--;
            continue;
        }
        Call call = node->calls.items[node->next_call++];
        CallNode *callee = node_of(graph, call.callee);
        if (callee == NULL) {
            callee = add_node_with_calls(optimizer, graph, call.callee);
            LIST_PUSH(scratch, stack, callee);
        }
        LIST_PUSH(scratch, callee->callers, call.instruction);
    }
    return LIST_LAST(graph->nodes);
}

CallGraph build_call_graph(const Optimizer *optimizer) {
    IrModule *module = optimizer->module;
    CallGraph graph = {.by_function = {ARENA_ARRAY(optimizer->scratch, void *, module->function_count),
                                       module->function_count, module->function_count}};
    // Most modules soon come down to one function, which cannot call itself.
    if (module->functions.count == 1 && module->entry_points.count > 0)
        LIST_PUSH(optimizer->scratch, graph.nodes,
                  add_call_node(optimizer->scratch, &graph, module->functions.items[0]));
    FOR_EACH(entry, module->entry_points)
        add_reachable(optimizer, &graph, (*entry)->function)->is_entry = true;
    FOR_EACH(function, module->functions) {
        if ((*function)->is_exported)
            add_reachable(optimizer, &graph, *function);
    }

    return graph;
}

CallNode *node_around(const CallGraph *graph, const IrValue *instruction) {
    assert(instruction->region != NULL);
    const IrRegion *region = instruction->region;
    while (region->parent != NULL)
        region = region->parent->region;
    return node_of(graph, region->function);
}

bool is_entry_point(const IrModule *module, const IrFunction *function) {
    FOR_EACH(entry, module->entry_points) {
        if ((*entry)->function == function)
            return true;
    }
    return false;
}
