// Improves signatures from the callers down, which is the way that what a caller knows travels, and copies a function
// for each resource that it cannot be passed.
#include "passes/functions/signatures.h"

#include "passes/analysis/operands.h"
#include "passes/analysis/uniformity.h"
#include "passes/edit/chains.h"

enum { MOST_VALUES_FOR_COPIES = 1 << 19 };

// Equal for two resources that the callee could compute alike; 0 if the resource is not known yet.
static uint64_t shape_of(const IrValue *resource) {
    if (resource->op == IR_GLOBAL)
        return pointer_key(resource);
    if (resource->op == IR_PARAMETER && is_legal_argument(resource))
        return pointer_key(resource->type);
    if (resource->op != IR_CHAIN && (resource->op != IR_LOAD || !is_read_only_pointer(ir_operand(resource, 0))))
        return 0;
    const IrValue *base = ir_operand(resource, 0);
    if (resource->op == IR_LOAD && is_legal_argument(base))
        return pointer_key(base->type) + 1;
    uint64_t shape = shape_of(base);
    if (shape == 0)
        return 0;
    const IrType *type = base->type->element;
    for (uint32_t i = 1; i < resource->operand_count; i++) {
        uint32_t member = type->kind == IR_TYPE_STRUCT ? constant_index(ir_operand(resource, i)) : 0;
        bool is_fixed = ir_is_constant(ir_operand(resource, i)) && is_restricted_index(resource, i);
        shape = hash_combine(shape, is_fixed ? pointer_key(ir_operand(resource, i)) : member);
        type = ir_part_type(type, member);
    }
    return hash_combine(shape, resource->op) | 1;
}

// Of all its arguments that cannot be passed as they are.
static uint64_t shape_of_call(const IrValue *call, const bool *is_illegal) {
    uint64_t shape = 1;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (is_illegal[i])
            shape = hash_combine(shape, shape_of(ir_operand(call, i)));
    }
    return shape;
}

typedef LIST(CallNode *) CallNodes;

// Leaves `node` the calls that are like its first, and adds a copy of it to `versions` for each other kind.
static void specialize_on_resources(Optimizer *optimizer, CallGraph *graph, CallNode *node, CallNodes *versions) {
    bool *is_illegal = ARENA_ARRAY(optimizer->scratch, bool, node->function->parameters.count);
    FOR_EACH(call, node->callers) {
        for (uint32_t i = 0; i < (*call)->operand_count; i++)
            is_illegal[i] |= !is_legal_argument(ir_operand(*call, i));
    }
    Map by_shape = {0};
    IrValueList calls = node->callers;
    node->callers = (IrValueList){0};
    FOR_EACH(call, calls) {
        void **version = map_slot(&by_shape, optimizer->scratch, shape_of_call(*call, is_illegal));
        if (*version == NULL && (call == calls.items || optimizer->module->value_count > MOST_VALUES_FOR_COPIES)) {
            *version = node;
        } else if (*version == NULL) {
            IrFunction *copy = ir_clone_function(optimizer->module, optimizer->scratch, node->function);
            *version = add_call_node(optimizer->scratch, graph, copy);
            LIST_PUSH(optimizer->scratch, *versions, *version);
            forget_calls(optimizer);
        }
        CallNode *callee = *version;
        (*call)->callee = callee->function;
        LIST_PUSH(optimizer->scratch, callee->callers, *call);
    }
}

// Cleaning up a function changes its calls, so they are told to their callees only afterwards.
static void announce_calls(Optimizer *optimizer, const CallGraph *graph, const CallNode *node) {
    IR_FOR_EACH_INSTRUCTION(instruction, node->function->body) {
        if (instruction->op == IR_CALL)
            LIST_PUSH(optimizer->scratch, node_of(graph, instruction->callee)->callers, instruction);
    }
}

bool specialize_pass(Optimizer *optimizer, CallGraph *graph) {
    bool has_changed = false;
    FOR_EACH(node, graph->nodes)
        (*node)->callers.count = 0;
    for (uint32_t i = graph->nodes.count; i-- > 0;) {
        CallNode *node = graph->nodes.items[i];
        CallNodes versions = {0};
        LIST_PUSH(optimizer->scratch, versions, node);
        has_changed |= improve_signature(optimizer, graph, node);
        if (is_internal(node))
            specialize_on_resources(optimizer, graph, node, &versions);
        FOR_EACH(version, versions) {
            if (versions.count > 1)
                improve_signature(optimizer, graph, *version);
            has_changed |= clean_up_function(optimizer, (*version)->function) || versions.count > 1;
            announce_calls(optimizer, graph, *version);
        }
    }
    return has_changed;
}
