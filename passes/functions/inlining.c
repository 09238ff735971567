// Judges whether the copies of a function, with their arguments folded in, are smaller than the function and its calls.
#include "passes/functions/inlining.h"
#include "passes/analysis/cost.h"
#include "passes/analysis/decisions.h"
#include "passes/analysis/estimate.h"

enum { CLOSE_FACTOR = 2 }; // a search tries nothing that the estimate finds worse by more

static uint32_t cost_of_copy(Estimate *estimate, const CallGraph *graph, const IrValue *call) {
    const IrFunction *callee = call->callee;
    estimate->scope = node_around(graph, call)->function->body->last->id;
    for (uint32_t i = 0; i < call->operand_count; i++)
        assume_value(estimate, callee->parameters.items[i], ir_operand(call, i));
    uint32_t before = estimate->words;
    estimate_region(estimate, callee->body);
    return estimate->words - before;
}

// With the structs that are only made and taken apart for its sake.
static uint32_t cost_of_call(const IrValue *call) {
    uint32_t cost = cost_of_instruction(call);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const IrValue *argument = ir_operand(call, i);
        if (argument->op == IR_CONSTRUCT && ir_is_aggregate(argument->type) && argument->use_count == 1)
            cost += cost_of_instruction(argument);
    }
    const IrValue *exit = call->callee->body->last;
    if (call->type->kind == IR_TYPE_STRUCT && exit->op == IR_RETURN && ir_operand(exit, 0)->op == IR_CONSTRUCT) {
        cost += cost_of_instruction(ir_operand(exit, 0));
        IR_FOR_EACH_USE(use, call)
            cost += use->user->op == IR_EXTRACT ? cost_of_instruction(use->user) : 0;
    }
    return cost;
}

static uint32_t cost_of_matrices(const CallNode *node) {
    uint32_t count = node->callers.count;
    uint32_t cost = 0;
    FOR_EACH(parameter, node->function->parameters)
        cost += cost_of_parameter((*parameter)->type, count) - (COST_PARAMETER + count);
    return cost;
}

// Structs, arrays and local variables that cross a call fall apart into values once it is inlined.
static bool passes_aggregates(const IrFunction *function) {
    FOR_EACH(parameter, function->parameters) {
        const IrType *type = (*parameter)->type;
        if (ir_is_aggregate(type) || (type->kind == IR_TYPE_POINTER && type->storage == SpvStorageClassFunction))
            return true;
    }
    return ir_is_aggregate(function->result_type);
}

static bool is_smaller_inlined(Optimizer *optimizer, const CallGraph *graph, const CallNode *node) {
    uint32_t words = cost_of_function(node->function);
    if (!has_room_for(optimizer->module, (uint64_t)words * node->callers.count))
        return false;
    uint32_t kept = (is_internal(node) ? words : 0) + cost_of_matrices(node);
    FOR_EACH(call, node->callers)
        kept += cost_of_call(*call);
    // The other passes find more in the copies than the estimate does.
    kept += kept / (passes_aggregates(node->function) ? 2 : 4);
    Optimizer trial = *optimizer;
    trial.scratch = optimizer->function_scratch;
    Estimate estimate = start_estimate(&trial);
    uint32_t inlined = 0, limit = is_searching(optimizer) ? CLOSE_FACTOR * kept : kept;
    for (uint32_t i = 0; i < node->callers.count && inlined <= limit; i++)
        inlined += cost_of_copy(&estimate, graph, node->callers.items[i]);
    arena_reset(trial.scratch);
    return inlined <= limit && decide(optimizer, DECIDE_INLINING, node->function->location, inlined <= kept);
}

// Cleaning up a function can remove calls from it, but only those of functions that have had their turn.
bool inline_from_leaves(Optimizer *optimizer, CallGraph *graph, bool only_tiny) {
    enum { TINY_WORDS = 20 };
    bool has_changed = false;
    FOR_EACH(entry, graph->nodes) {
        CallNode *node = *entry;
        if (!may_inline(optimizer, node))
            continue;
        has_changed |= clean_up_function(optimizer, node->function);
        bool is_forced = optimizer->options->inline_always || (node->callers.count == 1 && is_internal(node)) ||
                         (!only_tiny && node->function->result_type->is_opaque);
        if (is_forced || ((!only_tiny || cost_of_region(node->function->body) <= TINY_WORDS) &&
                          is_smaller_inlined(optimizer, graph, node)))
            has_changed |= inline_everywhere(optimizer, graph, node);
    }
    remove_uncalled_functions(optimizer->module, graph);
    return has_changed;
}
