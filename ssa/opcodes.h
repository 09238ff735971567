// The opcodes and what is known about each. Passes ask this table; none keeps a list of its own.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum IrOp {
#define OP(enumerator, spirv, traits, literals_at) IR_##enumerator,
#include "ssa/opcodes.def"
#undef OP
    IR_OP_COUNT,
} IrOp;

typedef enum IrTrait {
    IR_READS = 1 << 0,       // memory, or other state that can change
    IR_WRITES = 1 << 1,      // or has another effect, so that it stays even if unused
    IR_CONVERGENT = 1 << 2,  // depends on which invocations run it together
    IR_GUARDED = 1 << 3,     // may fault or is costly, so it must not be speculated
    IR_LANEWISE = 1 << 4,    // each lane of the result depends on the same lane of the operands alone
    IR_COMMUTES = 1 << 5,    // in its first two operands
    IR_ROUNDS = 1 << 6,      // float arithmetic, which NoContraction applies to
    IR_EXITS = 1 << 7,       // ends a region
    IR_HAS_REGIONS = 1 << 8, //
    IR_IS_CONSTANT = 1 << 9, //
    IR_EXTENDED = 1 << 10,   // `spirv` is a GLSL.std.450 instruction
    IR_ABSTRACT = 1 << 11,   // has no SPIR-V form: legalization replaces it
} IrTrait;

enum { IR_AT_END = 255 };

typedef struct IrOpcode {
    const char *name; // the enumerator; the text form spells it in lower case
    uint16_t spirv;
    uint16_t traits;
    uint8_t literals_at; // how many operands precede the literals in SPIR-V, or IR_AT_END
} IrOpcode;

extern const IrOpcode ir_opcodes[IR_OP_COUNT];

static inline bool ir_is_atomic(IrOp op) {
    return op >= IR_ATOMIC_LOAD && op <= IR_ATOMIC_FLOAT_MAX;
}
