// Constants. They are interned, so equal constants are one pointer.
#pragma once

#include "ssa/ir.h"

// For a composite type, these three fill every scalar with the value.
IrValue *ir_constant_bits(IrModule *module, const IrType *type, uint64_t bits); // truncated to the width
IrValue *ir_constant_float(IrModule *module, const IrType *type, double value); // rounded to the width
IrValue *ir_constant_zero(IrModule *module, const IrType *type);

IrValue *ir_constant_bool(IrModule *module, bool value);
IrValue *ir_constant_int32(IrModule *module, uint32_t value);
// One constant for each part of the type.
IrValue *ir_constant_composite(IrModule *module, const IrType *type, IrValue *const *parts);
IrValue *ir_undefined(IrModule *module, const IrType *type);
IrValue *ir_string(IrModule *module, const char *text);

static inline bool ir_is_constant(const IrValue *value) {
    return ir_has_trait(value, IR_IS_CONSTANT);
}

// Of any composite constant, null and undefined ones included.
IrValue *ir_constant_part(IrModule *module, const IrValue *constant, uint32_t index);
// Of an IR_CONSTANT.
double ir_float_value(const IrValue *constant);
int64_t ir_signed_value(const IrValue *constant);
