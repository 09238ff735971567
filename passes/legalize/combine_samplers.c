// Samples through a combined image and sampler directly, where the code takes it apart and then joins its image with
// the sampler of the same binding.
#include "passes/edit/chains.h"

static const IrGlobal *loaded_global(const IrValue *value) {
    if (value->op != IR_LOAD)
        return NULL;
    const IrValue *pointer = ir_operand(value, 0);
    pointer = chain_base(pointer);
    return pointer->op == IR_GLOBAL ? pointer->global : NULL;
}

static bool agree_on(const IrGlobal *left, const IrGlobal *right, SpvDecoration kind) {
    const IrDecoration *first = ir_find_decoration(&left->decorations, kind);
    const IrDecoration *second = ir_find_decoration(&right->decorations, kind);
    return first != NULL && second != NULL && first->literals.items[0] == second->literals.items[0];
}

static bool rejoins(const IrValue *instruction) {
    if (instruction->op != IR_SAMPLED_IMAGE || ir_operand(instruction, 0)->op != IR_IMAGE_OF)
        return false;
    const IrGlobal *combined = loaded_global(ir_operand(ir_operand(instruction, 0), 0));
    const IrGlobal *sampler = loaded_global(ir_operand(instruction, 1));
    return combined != NULL && sampler != NULL && agree_on(combined, sampler, SpvDecorationDescriptorSet) &&
           agree_on(combined, sampler, SpvDecorationBinding);
}

bool combine_samplers(Optimizer *optimizer, IrFunction *function) {
    bool has_changed = false;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (rejoins(instruction)) {
            ir_replace(instruction, ir_operand(ir_operand(instruction, 0), 0));
            has_changed = true;
        }
    }
    if (has_changed)
        remove_dead_code(optimizer, function);
    return has_changed;
}
