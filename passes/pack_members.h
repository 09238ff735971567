// Declares neighbouring members of a read-only struct as one vector or array, which takes one set of decorations.
#pragma once

#include "ssa/ir.h"

typedef LIST(IrMember) Members;

enum { WORDS_OF_MEMBER = 6, WORDS_OF_MATRIX_MEMBER = 15, REGISTER_SIZE = 16 };

typedef struct PackedMember {
    uint32_t accesses; // given
    uint32_t member;
    IrValue *part; // the index within that member; NULL if it stands alone
} PackedMember;

// The struct's address is a multiple of every power of two that `alignment` is one of. `places` has an entry for each
// member.
void pack_members(IrModule *module, Members *members, uint32_t alignment, PackedMember *places);
