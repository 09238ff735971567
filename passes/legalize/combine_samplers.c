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

// With what only it needed.
static void remove_if_unused(IrValue *value) {
    if (value->use_count > 0 || !is_disposable(value))
        return;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        IrValue *operand = ir_operand(value, i);
        ir_set_operand(value, i, NULL);
        remove_if_unused(operand);
    }
    ir_remove(value);
}

bool combine_samplers_pass(Optimizer *optimizer, IrFunction *function) {
    (void)optimizer;
    bool has_changed = false;
    IR_FOR_EACH_INSTRUCTION(instruction, function->body) {
        if (rejoins(instruction)) {
            ir_replace_uses(instruction, ir_operand(ir_operand(instruction, 0), 0));
            remove_if_unused(instruction);
            has_changed = true;
        }
    }
    return has_changed;
}
