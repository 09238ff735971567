// Creates instructions at a cursor.
#pragma once

#include "ssa/constants.h"

typedef struct IrBuilder {
    IrModule *module;
    IrFunction *function;
    IrRegion *region;
    IrValue *before; // NULL appends to the region
    // Each new instruction gets these three.
    SourceLocation location;
    uint16_t flags;
    const IrSite *site; // which is true only where the cursor started
} IrBuilder;

IrBuilder ir_builder_at_end(IrModule *module, IrFunction *function, IrRegion *region);
// Takes the location, the site and the flags of `instruction` as well.
IrBuilder ir_builder_before(IrModule *module, IrFunction *function, IrValue *instruction);

static inline void ir_move_to_end(IrBuilder *builder, IrRegion *region) {
    builder->region = region;
    builder->before = NULL;
    builder->site = NULL;
}

static inline bool ir_is_closed(const IrRegion *region) {
    return region->last != NULL && ir_has_trait(region->last, IR_EXITS);
}

// These two always create exactly the instruction asked for. A NULL type means void.
IrValue *ir_build(IrBuilder *builder, IrOp op, const IrType *type, IrValue *const *operands, uint32_t count);
IrValue *ir_build_with_literals(IrBuilder *builder, IrOp op, const IrType *type, IrValue *const *operands,
                                uint32_t count, const uint32_t *literals, uint32_t literal_count);

// IR_BUILD(builder, IR_FLOAT_ADD, type, left, right). C leaves the order of the operands' evaluation open, so at most
// one of them may itself build something: otherwise the output would depend on the C compiler.
#define IR_BUILD(builder, op, type, ...) \
    ir_build(builder, op, type, (IrValue *const[]){__VA_ARGS__}, \
             sizeof((IrValue *const[]){__VA_ARGS__}) / sizeof(void *))

// An integer operation whose right operand is a constant of the value's type.
static inline IrValue *ir_build_with_constant(IrBuilder *builder, IrOp op, IrValue *value, uint64_t bits) {
    return IR_BUILD(builder, op, value->type, value, ir_constant_bits(builder->module, value->type, bits));
}

// The rest work out the result's type, and may return an existing value or a constant instead of a new instruction.

// Placed at the start of the function, wherever the cursor is.
IrValue *ir_build_variable(IrBuilder *builder, const IrType *type, const char *name);
IrValue *ir_build_load(IrBuilder *builder, IrValue *pointer);
void ir_build_store(IrBuilder *builder, IrValue *pointer, IrValue *value);
// One step further; a chain of a chain is merged into one.
IrValue *ir_build_chain(IrBuilder *builder, IrValue *pointer, IrValue *index);
IrValue *ir_build_extract(IrBuilder *builder, IrValue *composite, uint32_t index);
IrValue *ir_build_insert(IrBuilder *builder, IrValue *composite, uint32_t index, IrValue *part);
// The parts of a vector may be vectors. A scalar type takes one part, and gives it back.
IrValue *ir_build_construct(IrBuilder *builder, const IrType *type, IrValue *const *parts, uint32_t count);
// Of one value for each part, where those that nothing uses are undefined. It is not folded, which would hide that.
IrValue *ir_build_with_holes(IrBuilder *builder, const IrType *type, IrValue *const *parts);
// One lane gives the scalar itself.
IrValue *ir_build_splat(IrBuilder *builder, IrValue *scalar, uint32_t lanes);
// The source, the result or both may be scalars.
IrValue *ir_build_swizzle(IrBuilder *builder, IrValue *source, const uint32_t *lanes, uint32_t count);
IrValue *ir_build_call(IrBuilder *builder, IrFunction *callee, IrValue *const *arguments);

// Control instructions start with empty regions, and leave the cursor after themselves.
IrValue *ir_build_if(IrBuilder *builder, IrValue *condition);
IrValue *ir_build_loop(IrBuilder *builder);
IrValue *ir_build_switch(IrBuilder *builder, IrValue *selector);
IrRegion *ir_add_case(IrModule *module, IrValue *switch_instruction);
// The caller gives every edge into the join its new operand.
IrValue *ir_add_phi(IrModule *module, IrJoin *join, const IrType *type);
