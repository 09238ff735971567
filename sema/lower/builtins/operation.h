// One call of a built-in with its operands lowered, and the helpers that expansions share.
#pragma once

#include "sema/builtins/table.h"
#include "sema/lower/builtins/builtins.h"

typedef struct Operand {
    Slot slot;
    const Type *type; // the slot's, which for an output may differ from the place's
    IrValue *value;   // an output's is set by the expansion
    Place place;      // of an output, or of a slot with SLOT_PLACE
} Operand;

typedef struct Operation {
    Lowering *lowering;
    IrBuilder *builder;
    IrModule *module;
    const Builtin *builtin;
    SourceLocation location;
    ScalarKind scalar; // what the call deduced
    IrOp op;           // the row's, for that scalar
    const Type *type;
    const IrType *result_type;
    const Type *object_type; // NULL for an intrinsic
    IrValue *object;         // of a ray query, its address
    Operand *operands;
    uint32_t count;
} Operation;

typedef struct BuiltinLowering {
    const IrEntryPoint *entry; // that `ray_variables` belongs to
    Map ray_variables;
    Map defined_types; // by vk::ext_type's number
} BuiltinLowering;

BuiltinLowering *builtin_state(Lowering *lowering);

// An expansion gives the result, or NULL if there is none.
#define EXPANSION(enumerator, function) IrValue *function(Operation *operation);
#include "sema/builtins/expansions.def"
#undef EXPANSION

static inline IrValue *input(const Operation *operation, uint32_t index) {
    return operation->operands[index].value;
}

// The first operand in the slot, or NULL.
Operand *find_operand(const Operation *operation, Slot slot);
// Reports the error, and gives a stand-in for the result.
REPORT_FORMAT(2) IrValue *fail_operation(Operation *operation, const char *format, ...);
IrValue *fail_in_stage(Operation *operation);

// ---- values.c. Each of these works on scalars and vectors.

static inline IrValue *word_constant(Lowering *lowering, uint32_t value) {
    return ir_constant_int32(lowering->module, value);
}

const IrType *words_type(Lowering *lowering, uint32_t lanes);
// The result has the type of the first operand.
IrValue *apply(Lowering *lowering, IrOp op, IrValue *operand);
IrValue *combine(Lowering *lowering, IrOp op, IrValue *left, IrValue *right);
IrValue *combine_with_bits(Lowering *lowering, IrOp op, IrValue *left, uint64_t right);
IrValue *combine_with_real(Lowering *lowering, IrOp op, IrValue *left, double right);
// The result is bools. `right` is NULL for a test of one operand.
IrValue *compare(Lowering *lowering, IrOp op, IrValue *left, IrValue *right);
// Converts each lane to `scalar`, unless it has that type.
IrValue *convert_lanes(Lowering *lowering, IrOp op, IrValue *value, const IrType *scalar);
IrValue *resize_integer(Lowering *lowering, IrValue *value, uint32_t width, bool is_signed);
IrValue *reinterpret(Lowering *lowering, IrValue *value, const IrType *type);
// Also takes the one lane of a scalar.
IrValue *lane_of(Lowering *lowering, IrValue *value, uint32_t lane);
IrValue *first_lanes(Lowering *lowering, IrValue *value, uint32_t count);
// Combines the lanes from left to right.
IrValue *reduce_lanes(Lowering *lowering, IrOp op, IrValue *value);
IrValue *word_vector(Lowering *lowering, const uint32_t words[4]);

// ---- What one file's expansions offer to another's

// IR_ANY or IR_ALL of the bools of a scalar, a vector or a matrix.
IrValue *reduce_bools(Lowering *lowering, IrOp op, IrValue *bools);
// SPIR-V has only the 4 by 3 form of a ray's transforms. Gives that type, and then the form that the call wants.
const Type *stored_transform_type(const Operation *operation);
IrValue *orient_transform(Operation *operation, IrValue *stored);
// Without ordering, as all of HLSL's atomics are.
IrValue *build_atomic(Lowering *lowering, IrOp op, IrValue *pointer, IrValue *value);
IrValue *texel_pointer(Lowering *lowering, Place texel);
IrValue *element_pointer(Lowering *lowering, IrValue *buffer, IrValue *index);
IrValue *word_pointer(Lowering *lowering, IrValue *buffer, IrValue *byte_address);
IrValue *double_word_pointer(Lowering *lowering, IrValue *buffer, IrValue *byte_address);
// Data goes to another shader through a variable of a special storage class. Calls with one type share the variable.
IrValue *hand_over(Lowering *lowering, SpvStorageClass storage, const char *name, IrValue *value);
void report_as_mapped(Operation *operation);
void build_barrier(Lowering *lowering, uint32_t memory, uint32_t semantics);
bool has_derivatives(const Lowering *lowering);
void group_into_quads(Operation *operation);
void order_pixels(Operation *operation);
const IrType *lower_pointer_type(Lowering *lowering, const Type *pointer);
const IrType *lower_image_type(Lowering *lowering, const Type *image);
const IrType *lower_spirv_type(Lowering *lowering, const Type *type);
