// IR types. They are interned, so equal types are one pointer.
//
// Values have *value types*: integers without a sign, aggregates without layout or names, images without a format.
// What a pointer points at may be a *memory type*, which adds those facts. Its `value` is the type that a load gives
// and a store takes; the two have the same number of parts, and the parts correspond. A value type is its own `value`.
#pragma once

#include <stdbool.h>

#include "base/list.h"
#include "base/source.h"
#include "ssa/spirv.h"

typedef struct IrModule IrModule;
typedef struct IrType IrType;

typedef LIST(uint32_t) IrWords;

typedef struct IrDecoration {
    SpvDecoration kind;
    IrWords literals;
    const char *text; // for OpDecorateString
    bool takes_ids;   // for OpDecorateId: each literal stands for a 32-bit constant
} IrDecoration;

typedef LIST(IrDecoration) IrDecorations;

void ir_decorate(IrModule *module, IrDecorations *decorations, SpvDecoration kind);
void ir_decorate_with(IrModule *module, IrDecorations *decorations, SpvDecoration kind, uint32_t literal);
// NULL if absent.
const IrDecoration *ir_find_decoration(const IrDecorations *decorations, SpvDecoration kind);

typedef enum IrTypeKind {
    IR_TYPE_VOID,
    IR_TYPE_BOOL,
    IR_TYPE_INT,
    IR_TYPE_FLOAT,
    IR_TYPE_VECTOR,
    IR_TYPE_MATRIX, // `count` float vectors: SPIR-V's columns, HLSL's rows
    IR_TYPE_ARRAY,  // `count` is 0 for a runtime array; see also IrLength
    IR_TYPE_STRUCT,
    IR_TYPE_POINTER,
    IR_TYPE_IMAGE, // `element` is the texel's scalar, with its sign even in a value type
    IR_TYPE_SAMPLER,
    IR_TYPE_SAMPLED_IMAGE,
    IR_TYPE_ACCELERATION_STRUCTURE,
    IR_TYPE_RAY_QUERY,
    IR_TYPE_FOREIGN, // inline SPIR-V: `foreign_opcode`, and `count` `foreign_operands`
} IrTypeKind;

static_assert(IR_TYPE_FOREIGN < 16, "IrType.held_kinds has a bit for each");

typedef struct IrMember {
    const IrType *type;
    // In memory types only
    const char *name;
    bool has_offset;
    bool is_row_major; // in SPIR-V's sense
    uint32_t offset;
    uint32_t matrix_stride;  // 0 unless the member is a matrix or an array of them
    SourceLocation location; // for errors; it does not tell types apart
    IrDecorations decorations;
} IrMember;

// A type, a constant, or (if both are NULL) a literal word.
typedef struct IrForeignOperand {
    const IrType *type;
    struct IrValue *constant;
    uint32_t literal;
} IrForeignOperand;

typedef struct IrImage {
    SpvDim dimension;
    bool is_arrayed, is_multisampled, is_storage;
    SpvImageFormat format; // in memory types only
} IrImage;

// A 32-bit integer or a bool that is computed when the pipeline is created.
typedef struct IrFormula {
    const struct IrValue *leaf; // a constant or a specialization constant; or NULL, and then the rest applies
    SpvOp opcode;
    const IrType *type;
    const struct IrFormula *operands[3];
} IrFormula;

// The length of an array that specialization constants give. Its `count` only tells it from others, and lies above that
// of any other array: so passes take it for too long to be taken apart, and every index for possibly in range.
typedef struct IrLength {
    const IrFormula *formula;
    uint32_t by_default;
} IrLength;

struct IrType {
    IrTypeKind kind;
    uint32_t id;           // dense, in order of creation
    uint32_t width;        // of a number, in bits
    uint32_t count;        // of lanes, columns, elements or members
    const IrType *element; // also what a pointer points at, and a sampled image's image
    const IrMember *members;
    SpvStorageClass storage; // storage buffers are always StorageBuffer; the emitter respells that for old targets
    uint32_t alignment;      // that the source states for a physical pointer, or 0; a chain's type has none
    IrImage image;
    uint32_t foreign_opcode;
    union {
        const IrForeignOperand *foreign_operands;
        const IrLength *length; // of an array, or NULL; derived from `count`
    };

    // In memory types only
    bool is_signed;
    bool is_block;   // the struct of a buffer
    uint32_t stride; // of an array
    const char *name;

    // Derived when the type is interned, unless the description sets it. A description does so for a bool that is
    // kept as an integer, and for a vector that is kept as an array.
    const IrType *value;
    // Holds an image, a sampler, a pointer other than a physical one, or the like, which no variable may.
    bool is_opaque;
    uint16_t held_kinds; // a bit for its own, and for those of its members and its arrays' elements at any depth
    IrModule *module;
};

// Copies the description and what it points at.
const IrType *ir_intern_type(IrModule *module, const IrType *description);

const IrType *ir_void_type(IrModule *module);
const IrType *ir_bool_type(IrModule *module);
const IrType *ir_int_type(IrModule *module, uint32_t width);
const IrType *ir_float_type(IrModule *module, uint32_t width);
// One lane gives the scalar itself.
const IrType *ir_vector_type(IrModule *module, const IrType *scalar, uint32_t lanes);
const IrType *ir_matrix_type(IrModule *module, const IrType *column, uint32_t columns);
const IrType *ir_array_type(IrModule *module, const IrType *element, uint32_t count);
// The `count` for arrays of a new length.
uint32_t ir_add_specialized_length(IrModule *module, IrLength length);
const IrType *ir_struct_type(IrModule *module, const IrType *const *members, uint32_t count);
const IrType *ir_pointer_type(IrModule *module, SpvStorageClass storage, const IrType *pointee);

static inline bool ir_is_scalar(const IrType *type) {
    return type->kind >= IR_TYPE_BOOL && type->kind <= IR_TYPE_FLOAT;
}

static inline bool ir_is_aggregate(const IrType *type) {
    return type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_STRUCT;
}

// A scalar or a vector. Void, the kind before them, passes too.
static inline bool ir_has_lanes(const IrType *type) {
    return type->kind <= IR_TYPE_VECTOR;
}

static inline bool ir_is_composite(const IrType *type) {
    return type->kind >= IR_TYPE_VECTOR && type->kind <= IR_TYPE_STRUCT;
}

static inline const IrType *ir_part_type(const IrType *composite, uint32_t index) {
    return composite->kind == IR_TYPE_STRUCT ? composite->members[index].type : composite->element;
}

static inline uint32_t ir_lane_count(const IrType *type) {
    return type->kind == IR_TYPE_VECTOR ? type->count : 1;
}

static inline const IrType *ir_scalar_type(const IrType *type) {
    while (type->kind == IR_TYPE_VECTOR || type->kind == IR_TYPE_MATRIX)
        type = type->element;
    return type;
}

static inline const IrType *ir_without_arrays(const IrType *type) {
    while (type->kind == IR_TYPE_ARRAY)
        type = type->element;
    return type;
}

static inline bool ir_is_specialized_array(const IrType *type) {
    return type->kind == IR_TYPE_ARRAY && type->length != NULL;
}

// The `count`, or what it stands for unless the application specializes it.
static inline uint32_t ir_default_count(const IrType *type) {
    return ir_is_specialized_array(type) ? type->length->by_default : type->count;
}

bool ir_holds_specialized_array(const IrType *type);

static inline bool ir_is_cooperative_matrix(const IrType *type) {
    return type->kind == IR_TYPE_FOREIGN && type->foreign_opcode == SpvOpTypeCooperativeMatrixKHR;
}

// Whether a value of the type is, or holds, something of that kind.
static inline bool type_holds(const IrType *type, IrTypeKind kind) {
    return (type->held_kinds >> kind & 1) != 0;
}
