// Sorts each function's parameters by type, so that more functions share one declaration of their own type.
#include "passes/analysis/calls.h"

static void exchange_with_previous(const CallGraph *graph, const CallNode *node, uint32_t index) {
    IrValue **parameters = node->function->parameters.items;
    IrValue *parameter = parameters[index];
    parameters[index] = parameters[index - 1];
    parameters[index - 1] = parameter;
    FOR_EACH(call, node->callers) {
        IrValue *argument = ir_operand(*call, index);
        ir_set_operand(*call, index, ir_operand(*call, index - 1));
        ir_set_operand(*call, index - 1, argument);
        note_change(node_around(graph, *call)->function);
    }
    note_change(node->function);
}

bool order_parameters_pass(Optimizer *optimizer, CallGraph *graph) {
    (void)optimizer;
    enum { MOST_PARAMETERS = 8 }; // longer lists are hardly ever shared
    bool has_changed = false;
    FOR_EACH(node, graph->nodes) {
        IrValueList parameters = (*node)->function->parameters;
        for (uint32_t i = 1; is_internal(*node) && i < parameters.count && parameters.count <= MOST_PARAMETERS; i++) {
            for (uint32_t at = i; at > 0 && parameters.items[at - 1]->type->id > parameters.items[at]->type->id; at--) {
                exchange_with_previous(graph, *node, at);
                has_changed = true;
            }
        }
    }
    return has_changed;
}
