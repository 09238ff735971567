// The layouts that GLSL can spell. It states the offsets of a block's own members; the rest follows from one rule.
#pragma once

#include "ssa/ir.h"

typedef LIST(IrMember) Members;

enum { WORD_SIZE = 4, REGISTER_SIZE = 16 };

typedef enum Packing { PACKING_STD140, PACKING_STD430, PACKING_SCALAR, PACKING_IRREGULAR } Packing;

// Where a struct of a buffer lies.
typedef struct Placement {
    Packing rule;
    bool has_registers; // a constant buffer or push constants, whose members HLSL packs into registers
    uint32_t alignment; // the struct's address is a multiple of every power of two that this is one of
} Placement;

Placement placement_of_block(const IrType *block, SpvStorageClass storage);
// Whether the strides and offsets inside the member are those that the rule gives.
bool follows_packing(const IrMember *member, Packing rule);
// Adds members that nothing accesses, so that the rule leads to the offsets of the others and to this stride.
// `indices` gets the new index of each member.
Members fill_element(IrModule *module, Arena *scratch, Members members, Placement placement, uint32_t stride,
                     uint32_t *indices);
// The same for the members of a block, which need a filler only where SPIRV-Cross would be misled by a gap.
Members fill_block(IrModule *module, Arena *scratch, Members members, Placement placement, uint32_t *indices);
