// The opcode table, expanded from opcodes.def.
#include "ssa/opcodes.h"

#include "ssa/spirv.h"

const IrOpcode ir_opcodes[IR_OP_COUNT] = {
#define OP(enumerator, spirv, traits, literals_at) {#enumerator, spirv, traits, literals_at},
#include "ssa/opcodes.def"
#undef OP
};
