// Lowering of intrinsics, object methods and inline SPIR-V.
#pragma once

#include "sema/lower/lowering.h"

// An EXPRESSION_BUILTIN. It lowers its own operands, from left to right.
Place lower_builtin(Lowering *lowering, const Expression *call);
// A call of a function that is declared with [[vk::ext_instruction]].
Place lower_inline_instruction(Lowering *lowering, const Expression *call);

// The value type of any object but a patch. Images, samplers and acceleration structures are themselves, a buffer is
// the pointer to its block, and a stream is its number as a 32-bit integer. A ray query is IR_TYPE_RAY_QUERY: it
// lives in a variable, is passed by reference and is never copied.
const IrType *lower_object_type(Lowering *lowering, const Type *type);

// A PLACE_TEXEL.
IrValue *load_texel(Lowering *lowering, Place texel);
void store_texel(Lowering *lowering, Place texel, IrValue *value);
