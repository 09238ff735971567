// The effects of single instructions.
#include "passes/effects.h"

IrValue *pointer_root(const IrValue *pointer) {
    while (pointer->op == IR_CHAIN || pointer->op == IR_MARK)
        pointer = ir_operand(pointer, 0);
    return (IrValue *)pointer;
}

static bool changes_by_itself(SpvBuiltIn built_in) {
    return built_in == SpvBuiltInHelperInvocation || built_in == SpvBuiltInRayTmaxKHR;
}

bool is_volatile_pointer(const IrValue *pointer) {
    const IrValue *root = pointer_root(pointer);
    if (root->op != IR_GLOBAL)
        return false;
    FOR_EACH(decoration, root->global->decorations) {
        if (decoration->kind == SpvDecorationVolatile || decoration->kind == SpvDecorationCoherent ||
            (decoration->kind == SpvDecorationBuiltIn && changes_by_itself(decoration->literals.items[0])))
            return true;
    }
    return false;
}

bool is_read_only_pointer(const IrValue *pointer) {
    const IrValue *root = pointer_root(pointer);
    if (root->op == IR_GLOBAL && root->global->is_read_only)
        return true;
    switch (pointer->type->storage) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassUniform:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR: return true;
    case SpvStorageClassInput: return !is_volatile_pointer(root);
    default: return false;
    }
}

uint16_t effects_of(const IrValue *instruction) {
    uint16_t effects = ir_opcodes[instruction->op].traits & IR_EFFECTS;
    if (instruction->op == IR_CALL)
        return effects & ~instruction->callee->absent_traits;
    if (instruction->op == IR_LOAD && is_read_only_pointer(ir_operand(instruction, 0)))
        return effects & ~IR_READS;
    return effects;
}

// Loading a whole stage input or a lone descriptor touches no memory that a branch could be guarding.
static bool is_harmless_load(const IrValue *load) {
    const IrValue *pointer = ir_operand(load, 0);
    SpvStorageClass storage = pointer->type->storage;
    return pointer->op == IR_GLOBAL && !is_volatile_pointer(pointer) &&
           (storage == SpvStorageClassInput || storage == SpvStorageClassUniformConstant);
}

bool can_speculate(const IrValue *instruction) {
    if (instruction->op == IR_LOAD)
        return is_harmless_load(instruction);
    if (instruction->op == IR_ARRAY_LENGTH)
        return ir_operand(instruction, 0)->op == IR_GLOBAL; // an element of an array of buffers may be unbound
    if (instruction->op == IR_EXTRACT_DYNAMIC || instruction->op == IR_INSERT_DYNAMIC)
        return false; // an index out of range is undefined behaviour, even if the result goes unused
    return !ir_has_trait(instruction, (IrTrait)(IR_EFFECTS | IR_EXITS | IR_HAS_REGIONS)) &&
           instruction->op != IR_VARIABLE;
}
