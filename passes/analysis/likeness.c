// Compares and hashes instructions.
#include "passes/analysis/likeness.h"

bool is_alike(const IrValue *one, const IrValue *other) {
    if (one->op != other->op || one->type != other->type || one->flags != other->flags ||
        one->operand_count != other->operand_count || one->literal_count != other->literal_count)
        return false;
    for (uint32_t i = 0; i < one->literal_count; i++) {
        if (one->literals[i] != other->literals[i])
            return false;
    }
    if (one->op == IR_CALL)
        return one->callee == other->callee;
    return one->op != IR_FOREIGN || one->foreign == other->foreign;
}

uint64_t hash_likeness(const IrValue *instruction) {
    uint64_t hash =
        hash_combine(hash_combine(instruction->op, (uint64_t)instruction->type->id << 32), instruction->operand_count);
    for (uint32_t i = 0; i < instruction->literal_count; i++)
        hash = hash_combine(hash, instruction->literals[i]);
    return instruction->op == IR_CALL ? hash_combine(hash, instruction->callee->body->last->id) : hash;
}
