// Evaluates operations on constants.
#pragma once

#include "ssa/constants.h"

IrValue *fold_constants(IrModule *module, const IrValue *instruction, bool is_forced);

static inline bool has_only_constant_operands(const IrValue *instruction) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (!ir_is_constant(ir_operand(instruction, i)))
            return false;
    }
    return instruction->operand_count > 0;
}

// NULL unless all operands are constants and the opcode can be evaluated. Where SPIR-V leaves the result undefined,
// as for a division of integers by zero, the operation is left for the driver to answer. So is an exact one that
// rounds: another shader may keep the same operation in a function or a loop, and must get the same bits. And so is
// an Fma for which it matters whether the driver fuses it.
static inline IrValue *fold_instruction(IrModule *module, const IrValue *instruction) {
    return has_only_constant_operands(instruction) ? fold_constants(module, instruction, false) : NULL;
}

// The same for an operand that must be a constant: it rounds exact values, and decides what a driver might.
static inline IrValue *fold_at_any_price(IrModule *module, const IrValue *instruction) {
    return has_only_constant_operands(instruction) ? fold_constants(module, instruction, true) : NULL;
}

// The parts of the folder. The first two give one lane of the result from one lane of each operand.
IrValue *fold_integer_lane(IrModule *module, IrOp op, const IrType *type, IrValue *const *operands);
IrValue *fold_float_lane(IrModule *module, IrOp op, const IrType *type, IrValue *const *operands);
// Whether every driver gives that lane of floats, in every rounding mode, and fused with its neighbours or not.
bool is_certain_result(IrOp op, IrValue *const *operands, const IrValue *result);
// Whether that lane of an Fma is what a driver gets that does not fuse it.
bool is_same_unfused(IrModule *module, IrValue *const *operands, const IrValue *result);
// For what is not lanewise: products, geometry and packing.
IrValue *fold_float_vectors(IrModule *module, const IrValue *instruction);

// All NaNs become one: their sign and payload differ between processors, and the output must not.
IrValue *float_result(IrModule *module, const IrType *type, double value);
double rounded_to(IrModule *module, const IrType *type, double value);

static inline uint64_t low_bits(uint64_t count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

// A scalar stands for itself in every lane.
static inline IrValue *constant_lane(IrModule *module, IrValue *constant, uint32_t lane) {
    return constant->type->kind == IR_TYPE_VECTOR ? ir_constant_part(module, constant, lane) : constant;
}

enum { MOST_LANES = 4 };

// Of a scalar, vector or matrix type.
static inline IrValue *constant_from_parts(IrModule *module, const IrType *type, IrValue *const *parts) {
    return ir_is_composite(type) ? ir_constant_composite(module, type, parts) : parts[0];
}
