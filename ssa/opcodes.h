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

// Code relies on the order in opcodes.def only through these names. Each range is its first and its last opcode.
#define IR_MODULE_VALUES IR_CONSTANT, IR_GLOBAL // which any function can name
#define IR_CODE_VALUES IR_PHI, IR_OP_COUNT
#define IR_INSTRUCTIONS IR_IF, IR_OP_COUNT
#define IR_ATOMICS IR_ATOMIC_LOAD, IR_ATOMIC_FLOAT_MAX
#define IR_FLOAT_ATOMICS IR_ATOMIC_FLOAT_ADD, IR_ATOMIC_FLOAT_MAX
#define IR_SCOPED_OPERATIONS IR_ATOMIC_LOAD, IR_MEMORY_BARRIER
#define IR_SIGNED_COMPARISONS IR_SIGNED_LESS, IR_SIGNED_GREATER_EQUAL
#define IR_HARDWARE_OPERATIONS IR_SAMPLE, IR_OP_COUNT // of images, pixels, waves, geometry and rays
#define IR_IMAGE_ACCESSES IR_SAMPLE, IR_IMAGE_WRITE
#define IR_COORDINATE_TAKERS IR_SAMPLE, IR_TEXEL_POINTER
#define IR_COMPARING_SAMPLES IR_SAMPLE_COMPARE, IR_SPARSE_SAMPLE_COMPARE_LEVEL
#define IR_GATHERS IR_GATHER, IR_SPARSE_GATHER_COMPARE
#define IR_COMPARING_GATHERS IR_GATHER_COMPARE, IR_SPARSE_GATHER_COMPARE
#define IR_STORAGE_IMAGE_ACCESSES IR_IMAGE_READ, IR_IMAGE_WRITE
#define IR_DERIVATIVES IR_IMAGE_LOD, IR_DDY_COARSE
#define IR_INTERPOLATIONS IR_INTERPOLATE_AT_CENTROID, IR_INTERPOLATE_AT_OFFSET
#define IR_WAVE_REDUCTIONS IR_WAVE_INT_ADD, IR_WAVE_BIT_XOR
#define IR_STREAM_OPERATIONS IR_EMIT_STREAM_VERTEX, IR_END_STREAM_PRIMITIVE
#define IR_RAY_CALLS IR_TRACE_RAY, IR_REPORT_HIT
#define IR_INTERSECTION_QUERIES IR_QUERY_TYPE, IR_QUERY_WORLD_TO_OBJECT

static inline bool ir_is_among(IrOp op, IrOp first, IrOp last) {
    return op >= first && op <= last;
}
