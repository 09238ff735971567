// Which operands may come from a parameter or a phi.
#pragma once

#include "ssa/ir.h"

// Whether a constant in this operand may not give way to a phi or a parameter. Errs towards yes.
bool must_stay_constant(const IrValue *instruction, uint32_t index);
// Of the pointers, only whole local variables and lone descriptors are passed; of the resources, none.
bool is_legal_argument(const IrValue *argument);
// Whether a variable can hold the type: of the resources, only a ray query.
bool may_be_in_memory(const IrType *type);

static inline bool is_lookup(const IrValue *instruction) {
    const IrValue *table = instruction->op == IR_EXTRACT_DYNAMIC ? ir_operand(instruction, 0) : NULL;
    return table != NULL && table->op == IR_CONSTANT_COMPOSITE && table->type->kind == IR_TYPE_ARRAY;
}
