// Passes matrices through variables. Adreno drivers have been reported to fail on one that is passed by value.
#include "passes/analysis/calls.h"
#include "passes/analysis/effects.h"

// The callee loads its argument at once, so all calls from one function can share a variable.
static void pass_by_pointer(Optimizer *optimizer, const CallGraph *graph, const CallNode *node, uint32_t index) {
    IrModule *module = optimizer->module;
    IrValue *parameter = node->function->parameters.items[index];
    const IrType *type = parameter->type;
    parameter->type = ir_pointer_type(module, SpvStorageClassFunction, type);
    IrBuilder builder = ir_builder_after(module, node->function, parameter);
    IrValue *load = ir_build_load(&builder, parameter);
    ir_replace_uses(parameter, load);
    ir_set_operand(load, 0, parameter);
    note_change(node->function);

    Map variables = {0};
    FOR_EACH(call, node->callers) {
        IrFunction *caller = node_around(graph, *call)->function;
        builder = ir_builder_before(module, caller, *call);
        void **variable = map_slot(&variables, optimizer->scratch, pointer_key(caller));
        if (*variable == NULL)
            *variable = ir_build_variable(&builder, type, NULL);
        ir_build_store(&builder, *variable, ir_operand(*call, index));
        ir_set_operand(*call, index, *variable);
        note_change(caller);
    }
    add_to_summary(node->function, load);
}

bool matrix_arguments_pass(Optimizer *optimizer, CallGraph *graph) {
    bool has_changed = false;
    FOR_EACH(node, graph->nodes) {
        for (uint32_t i = 0; is_internal(*node) && i < (*node)->function->parameters.count; i++) {
            if (type_holds((*node)->function->parameters.items[i]->type, IR_TYPE_MATRIX)) {
                pass_by_pointer(optimizer, graph, *node, i);
                has_changed = true;
            }
        }
    }
    return has_changed;
}
