// Turns the store of a constant into its variable's initializer, which is one word instead of three.
#include "passes/edit/chains.h"

// Emitting a vertex leaves a geometry shader's outputs undefined, and those of hull and mesh shaders are shared.
static bool owns_its_outputs(const IrEntryPoint *entry) {
    return entry->model == SpvExecutionModelVertex || entry->model == SpvExecutionModelFragment ||
           entry->model == SpvExecutionModelTessellationEvaluation;
}

static bool stores_constant(const IrValue *instruction) {
    return instruction->op == IR_STORE && ir_is_constant(ir_operand(instruction, 1)) &&
           ir_operand(instruction, 1)->op != IR_UNDEFINED && ir_operand(instruction, 0)->operand_count == 0;
}

// Before its first store a variable holds anything, so it may as well hold the value of its only one. A store that
// comes first in the function's own region is as good.
static bool initialize_variables(Optimizer *optimizer, IrFunction *function, bool has_outputs) {
    bool has_variables = function->body->first->op == IR_VARIABLE;
    if (!has_variables && !has_outputs)
        return false;
    ValueTable is_touched = {.arena = optimizer->scratch};
    bool has_changed = false;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        IrValue *variable = stores_constant(instruction) ? ir_operand(instruction, 0) : NULL;
        bool is_first_local = variable != NULL && variable->op == IR_VARIABLE &&
                              instruction->region == function->body && !value_lookup(&is_touched, variable).is_set;
        // Whether a built-in is written at all can matter to a driver, which may look for a store to tell.
        bool is_plain_output = variable != NULL && has_outputs && variable->op == IR_GLOBAL &&
                               variable->use_count == 1 && variable->type->storage == SpvStorageClassOutput &&
                               ir_find_decoration(&variable->global->decorations, SpvDecorationBuiltIn) == NULL;
        if (is_first_local || is_plain_output) {
            ir_append_operand(optimizer->module, variable, ir_operand(instruction, 1));
            ir_remove_redundant(instruction);
            if (is_plain_output)
                variable->global->is_kept = true;
            has_changed = true;
            continue;
        }
        for (uint32_t index = 0; has_variables && index < instruction->operand_count; index++) {
            if (ir_operand(instruction, index)->op == IR_VARIABLE)
                value_cell(&is_touched, ir_operand(instruction, index))->is_set = true;
        }
    }
    return has_changed;
}

bool initializers_pass(Optimizer *optimizer, IrFunction *function) {
    bool has_outputs = false;
    FOR_EACH(entry, optimizer->module->entry_points)
        has_outputs |= (*entry)->function == function && owns_its_outputs(*entry);
    return initialize_variables(optimizer, function, has_outputs && optimizer->tuning->initializes_outputs);
}
