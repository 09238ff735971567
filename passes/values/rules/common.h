// What the rules of several subjects share. Like drafts, those that read a constant or build something take NULL.
#pragma once

#include "passes/values/rewriter.h"

extern const Rule composite_rules[], identity_rules[], lane_rules[], vector_rules[], matrix_rules[], boolean_rules[],
    select_rules[], integer_rules[], bit_rules[], float_rules[], definition_rules[], fusion_rules[], constant_rules[],
    field_rules[];

// Constants (constants.c). The first three look for a scalar, or a vector with one value in all lanes.

bool uniform_bits(const IrValue *value, uint64_t *bits);
bool uniform_number(const IrValue *value, double *number);
// An integer is compared as signed, and true is 1.
bool is_number(const IrValue *value, double number);

static inline IrValue *bits_like(Rewriter *rewriter, const IrValue *model, uint64_t bits) {
    return ir_constant_bits(rewriter->module, model->type, bits);
}

static inline IrValue *number_like(Rewriter *rewriter, const IrValue *model, double number) {
    return ir_constant_float(rewriter->module, model->type, number);
}

static inline uint32_t width_of(const IrValue *value) {
    return ir_scalar_type(value->type)->width;
}

static inline bool is_vector(const IrValue *value) {
    return value->type->kind == IR_TYPE_VECTOR;
}

static inline bool holds(const IrValue *value, IrTypeKind scalar_kind) {
    return ir_scalar_type(value->type)->kind == scalar_kind;
}

// For a select between vectors.
static inline bool allows_scalar_condition(const Rewriter *rewriter) {
    return rewriter->module->context->options->spirv_version >= SPIRV_VERSION(1, 4);
}

// Of a binary instruction, the operand that is not `known`; NULL if neither is `known`.
static inline IrValue *other_operand(const IrValue *instruction, const IrValue *known) {
    if (instruction == NULL || (ir_operand(instruction, 0) != known && ir_operand(instruction, 1) != known))
        return NULL;
    return ir_operand(instruction, ir_operand(instruction, 0) == known);
}

// Lanes (lanes.c)

// Where a lane of a vector comes from, behind all extracts, inserts, shuffles and constructs.
typedef struct Lane {
    IrValue *source; // a scalar or a vector, but no constant vector; NULL if any value will do
    uint32_t index;
    IrValue *scalar; // a value that holds just this lane, if one is known
} Lane;

typedef struct Lanes {
    const IrType *scalar_type;
    uint32_t count;
    Lane items[MOST_LANES];
} Lanes;

static inline bool is_from_vector(Lane lane) {
    return lane.source != NULL && is_vector(lane.source);
}

static inline bool is_same_lane(Lane left, Lane right) {
    return left.source == right.source && left.index == right.index;
}

// A scalar is its own lane at every index.
Lane trace_lane(Rewriter *rewriter, IrValue *value, uint32_t index);
Lanes trace_lanes(Rewriter *rewriter, IrValue *value);
// The cheapest way to move the lanes into one value.
IrValue *gather_lanes(Rewriter *rewriter, const Lanes *lanes);
// The scalar that is in every lane of the value, or NULL.
IrValue *splatted_scalar(Rewriter *rewriter, IrValue *value);
// A vector is returned as it is.
IrValue *draft_splat(Rewriter *rewriter, IrValue *scalar, uint32_t count);
IrValue *draft_lane(Rewriter *rewriter, IrValue *value, uint32_t index);
IrValue *draft_extract(Rewriter *rewriter, IrValue *composite, uint32_t index);
// Like gather_lanes, but it may also redo the operations behind the lanes, as operations on whole vectors (vectors.c).
IrValue *compute_lanes(Rewriter *rewriter, const Lanes *lanes);

// Others

// The value whose parts the construct lists in order, or NULL (composites.c).
IrValue *whole_composite(Rewriter *rewriter, const IrValue *construct);
// The cheapest negation of bools (booleans.c).
IrValue *draft_not(Rewriter *rewriter, IrValue *condition);
// The comparison that gives the same with its operands exchanged, or zero if the opcode is no comparison.
IrOp mirrored_comparison(IrOp op);
// The bits that may be set in some lane of an integer (known_bits.c).
uint64_t possible_bits(const Rewriter *rewriter, const IrValue *value);
// Of floats; either may be a scalar where the other is a vector (floats.c).
IrValue *draft_product(Rewriter *rewriter, IrValue *left, IrValue *right);
// The cheapest exact negation of floats (floats.c).
IrValue *draft_negation(Rewriter *rewriter, IrValue *value);
// Whether a sum, by itself or as a lane, is added to something else, or may be by a caller. A driver may then fuse
// each of its products with an addition, unless they are inside a dot product or an Fma (matrices.c).
bool is_accumulated(const IrValue *sum);
