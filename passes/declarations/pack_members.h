// Declares neighbouring members of a read-only struct as one vector or array, which takes one set of decorations.
#pragma once

#include "passes/declarations/block_layouts.h"

enum { WORDS_OF_MEMBER = 6, WORDS_OF_MATRIX_MEMBER = 15 };

typedef struct PackedMember {
    uint32_t accesses; // given
    uint32_t member;
    IrValue *part; // the index within that member; NULL if it stands alone
} PackedMember;

// `places` has an entry for each member.
void pack_members(IrModule *module, Members *members, Placement placement, PackedMember *places);
