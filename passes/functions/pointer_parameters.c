// Passes `out` and `inout` arguments as values, and gives them back as members of the result, so that the variables on
// both sides can be promoted. HLSL defines them by copying, so only an aliased `this` could tell the difference.
#include "passes/analysis/calls.h"
#include "passes/edit/chains.h"

typedef struct Conversion {
    Optimizer *optimizer;
    const CallGraph *graph;
    CallNode *node;
    IrWords inputs, outputs; // indices of parameters
    IrValueList variables;   // in the callee, one for each output
} Conversion;

static bool is_aliased(const IrValue *call, uint32_t index) {
    const IrValue *root = pointer_root(ir_operand(call, index));
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (i != index && pointer_root(ir_operand(call, i)) == root)
            return true;
    }
    return false;
}

static bool can_convert(const CallNode *node, uint32_t index) {
    const IrValue *parameter = node->function->parameters.items[index];
    const IrType *type = parameter->type;
    if (type->kind != IR_TYPE_POINTER || type->storage != SpvStorageClassFunction ||
        type_holds(type->element, IR_TYPE_RAY_QUERY))
        return false;
    // An array that is indexed dynamically stays in memory either way, and would only be copied.
    uint32_t accesses = accesses_through(parameter);
    uint32_t obstacles = ACCESS_CALL | ACCESS_OTHER;
    if (type->element->kind == IR_TYPE_ARRAY && !type->element->is_opaque)
        obstacles |= ACCESS_DYNAMIC_LOAD | ACCESS_DYNAMIC_STORE;
    if ((accesses & obstacles) != 0)
        return false;
    FOR_EACH(call, node->callers) {
        if (is_aliased(*call, index))
            return false;
    }
    return true;
}

static void convert_parameter(Conversion *conversion, uint32_t index) {
    Arena *scratch = conversion->optimizer->scratch;
    IrFunction *function = conversion->node->function;
    IrValue *parameter = function->parameters.items[index];
    IrBuilder builder = ir_builder_after(conversion->optimizer->module, function, parameter);
    builder.flags = parameter->flags;
    IrValue *variable = ir_build_variable(&builder, parameter->type->element, parameter->text);
    LIST_PUSH(scratch, conversion->inputs, index);
    if ((accesses_through(parameter) & ACCESS_STORE) != 0) {
        LIST_PUSH(scratch, conversion->outputs, index);
        LIST_PUSH(scratch, conversion->variables, variable);
    }
    ir_replace_uses(parameter, variable);
    parameter->type = parameter->type->element->value;
    ir_build_store(&builder, variable, parameter);
}

// The old result, if any, comes first.
static const IrType *extended_result_type(const Conversion *conversion) {
    const IrType *old = conversion->node->function->result_type;
    const IrType **types = ARENA_ARRAY(conversion->optimizer->scratch, const IrType *, conversion->outputs.count + 1);
    uint32_t count = 0;
    if (old->kind != IR_TYPE_VOID)
        types[count++] = old;
    FOR_EACH(variable, conversion->variables)
        types[count++] = (*variable)->type->element->value;
    return count > 1 ? ir_struct_type(conversion->optimizer->module, types, count) : count == 1 ? types[0] : old;
}

static void extend_return(const Conversion *conversion, IrValue *exit) {
    IrModule *module = conversion->optimizer->module;
    IrFunction *function = conversion->node->function;
    IrBuilder builder = ir_builder_before(module, function, exit);
    FOR_EACH(variable, conversion->variables)
        ir_append_operand(module, exit, ir_build_load(&builder, *variable));
    IrValue **parts = ir_operand_values(conversion->optimizer->scratch, exit);
    IrValue *result = ir_build_construct(&builder, function->result_type, parts, exit->operand_count);
    ir_set_operands(module, exit, &result, 1);
}

static void convert_call(const Conversion *conversion, IrValue *call) {
    IrModule *module = conversion->optimizer->module;
    IrFunction *caller = node_around(conversion->graph, call)->function;
    IrBuilder after = ir_builder_after(module, caller, call);
    uint32_t first = call->type->kind != IR_TYPE_VOID;
    bool is_struct = first + conversion->outputs.count > 1;
    call->type = call->callee->result_type;
    if (first == 1 && is_struct) {
        IrValue *result = ir_build_extract(&after, call, 0);
        ir_replace_uses(call, result);
        ir_set_operand(result, 0, call);
    }
    for (uint32_t i = 0; i < conversion->outputs.count; i++)
        ir_build_store(&after, ir_operand(call, conversion->outputs.items[i]),
                       is_struct ? ir_build_extract(&after, call, first + i) : call);
    IrBuilder before = ir_builder_before(module, caller, call);
    FOR_EACH(index, conversion->inputs)
        ir_set_operand(call, *index, ir_build_load(&before, ir_operand(call, *index)));
    note_change(caller);
}

static bool convert_function(Conversion *conversion) {
    IrFunction *function = conversion->node->function;
    for (uint32_t i = 0; i < function->parameters.count; i++) {
        if (can_convert(conversion->node, i))
            convert_parameter(conversion, i);
    }
    if (conversion->inputs.count == 0)
        return false;
    function->result_type = extended_result_type(conversion);
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (instruction->op == IR_RETURN && conversion->outputs.count > 0)
            extend_return(conversion, instruction);
    }
    FOR_EACH(call, conversion->node->callers)
        convert_call(conversion, *call);
    note_change(function);
    return true;
}

bool pointer_parameters_pass(Optimizer *optimizer, CallGraph *graph) {
    bool has_changed = false;
    FOR_EACH(node, graph->nodes) {
        if (is_internal(*node))
            has_changed |= convert_function(&(Conversion){.optimizer = optimizer, .graph = graph, .node = *node});
    }
    return has_changed;
}
