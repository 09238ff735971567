// Which of a buffer's declared members the optimized module accesses.
#pragma once

#include "ssa/ir.h"

typedef struct MemberUsage {
    Arena *arena;
    const IrType *block; // as declared
    Map members;
} MemberUsage;

MemberUsage find_used_members(Arena *arena, const IrGlobal *buffer, const IrType *declared_block);
// `start` is the offset of the member's struct, in the first element of every array around it.
bool is_member_used(const MemberUsage *usage, const IrMember *member, uint32_t start);

// In bytes, up to the end of the last value; a runtime array counts as empty. `member` gives a matrix its layout.
uint32_t extent_of(const IrType *type, const IrMember *member);
