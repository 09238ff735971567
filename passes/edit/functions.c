// Removes, summarizes and inlines functions. The returns of an inlined function become the breaks of a wrapper.
#include "passes/edit/functions.h"
#include "base/limits.h"
#include "passes/analysis/cost.h"
#include "passes/edit/chains.h"
#include "passes/edit/control.h"
#include "ssa/debug.h"

bool remove_uncalled_functions(IrModule *module, const CallGraph *graph) {
    uint32_t count = module->functions.count;
    module->functions.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        IrFunction *function = module->functions.items[i];
        const CallNode *node = node_of(graph, function);
        if (node != NULL && (node->callers.count > 0 || !is_internal(node)))
            module->functions.items[module->functions.count++] = function;
        else
            ir_remove_from(function->body->first);
    }
    return module->functions.count < count;
}

bool update_summaries(const CallGraph *graph) {
    bool has_changed = false;
    FOR_EACH(node, graph->nodes) {
        if ((*node)->callers.count == 0)
            continue;
        IrFunction *function = (*node)->function;
        uint16_t before = function->absent_effects;
        set_summary(function, visible_effects(function));
        if (function->absent_effects == before)
            continue;
        FOR_EACH(call, (*node)->callers)
            note_change(node_around(graph, *call)->function);
        has_changed = true;
    }
    return has_changed;
}

// Any loop may turn out to be endless.
static bool may_never_return(const IrFunction *function) {
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (instruction->op == IR_LOOP ||
            (ir_has_trait(instruction, IR_EXITS) && !feeds_phis(instruction) && instruction->op != IR_RETURN))
            return true;
    }
    return false;
}

bool can_inline_at(const IrValue *call) {
    return nesting_depth(call->region) + deepest_nesting(call->callee->body) < LIMIT_INLINED_NESTING;
}

// Each call starts with fresh variables. The store says so even if there is no initializer, which spares phis in the
// loops around the call.
static void adopt_variable(IrBuilder *builder, IrValue *variable) {
    const IrType *type = variable->type->element->value;
    if (variable->operand_count > 0 || !type_holds(type, IR_TYPE_RAY_QUERY))
        ir_build_store(builder, variable,
                       variable->operand_count > 0 ? ir_operand(variable, 0) : ir_undefined(builder->module, type));
    ir_remove_operands(variable, 0, variable->operand_count);
}

static void move_body(Optimizer *optimizer, IrBuilder *builder, const IrValue *call) {
    IrFunction *callee = call->callee;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (ir_operand(call, i)->type->kind == IR_TYPE_POINTER)
            redirect_pointer(optimizer, callee->parameters.items[i], ir_operand(call, i));
        else
            ir_replace_uses(callee->parameters.items[i], ir_operand(call, i));
    }
    while (callee->body->first->op == IR_VARIABLE) {
        IrValue *variable = callee->body->first;
        ir_move_before(variable, builder->function->body->first);
        adopt_variable(builder, variable);
    }
    ir_move_range(callee->body->first, NULL, builder->region, NULL);
    IrBuilder in_callee = ir_builder_at_end(optimizer->module, callee, callee->body);
    ir_build(&in_callee, IR_UNREACHABLE, NULL, NULL, 0);
}

static void copy_body(Optimizer *optimizer, IrBuilder *builder, const IrValue *call) {
    const IrFunction *callee = call->callee;
    IrCloner cloner = {.builder = builder, .scratch = optimizer->scratch};
    for (uint32_t i = 0; i < call->operand_count; i++)
        ir_map_value(&cloner, callee->parameters.items[i], ir_operand(call, i));
    const IrValue *instruction = callee->body->first;
    for (; instruction->op == IR_VARIABLE; instruction = instruction->next)
        adopt_variable(builder, ir_clone(&cloner, instruction));
    ir_clone_range(&cloner, instruction, NULL);
}

void inline_call(Optimizer *optimizer, IrFunction *caller, IrValue *call, bool consumes_callee) {
    assert(call->op == IR_CALL && call->callee != caller);
    while (call->region != NULL && loop_continued_by(call->region) != NULL && may_never_return(call->callee))
        empty_continuing_region(optimizer, caller, loop_continued_by(call->region));
    note_change(caller);
    if (call->region == NULL)
        return;
    IrBuilder builder = ir_builder_before(optimizer->module, caller, call);
    builder.flags = 0;
    IrValue *wrapper = build_wrapper(&builder);
    IrRegion *region = ir_region(wrapper, 0);
    ir_move_to_end(&builder, region);
    (consumes_callee ? move_body : copy_body)(optimizer, &builder, call);
    ir_debug_inline(caller, call, region);

    lift_exits(optimizer, caller, region, IR_RETURN);
    IrEdges returns = {0};
    ir_collect_exits(optimizer->scratch, &returns, region, IR_RETURN);
    FOR_EACH(edge, returns)
        edge->source->op = IR_BREAK;
    if (call->type->kind != IR_TYPE_VOID)
        ir_replace_uses(call, ir_add_phi(optimizer->module, &wrapper->control->results, call->type));
    ir_remove(call);
    if (returns.count == 1 && region->last->op == IR_BREAK)
        splice_region(wrapper, region);
}

bool inline_everywhere(Optimizer *optimizer, const CallGraph *graph, CallNode *node) {
    IrFunction *function = node->function;
    uint32_t count = node->callers.count;
    if (count > 1 && (uint64_t)cost_of_function(function) * count > LIMIT_INLINED_WORDS)
        report_fatal(optimizer->context, LIST_LAST(node->callers)->location,
                     "inlining '%s' would take more than %d words", function->name, LIMIT_INLINED_WORDS);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        IrValue *call = node->callers.items[i];
        // Inlining the caller may have found this call unreachable, and removed it.
        if (call->region == NULL)
            continue;
        if (!can_inline_at(call))
            node->callers.items[kept++] = call;
        else
            inline_call(optimizer, node_around(graph, call)->function, call,
                        i + 1 == count && kept == 0 && is_internal(node));
    }
    node->callers.count = kept;
    return kept < count;
}
