// Memory types: where each scalar of a buffer lies.
#pragma once

#include "sema/lower/interface/state.h"

typedef struct BlockDescription {
    const char *name;
    MemoryKind memory;
    Modifiers order;   // of a matrix that is itself the element
    bool is_read_only; // a storage buffer that is decorated NonWritable
} BlockDescription;

// A block with one member for each variable.
const IrType *lay_out_block(Lowering *lowering, BlockDescription block, const VariableList *members);
// A block whose one member is a runtime array of `element`.
const IrType *lay_out_element_block(Lowering *lowering, BlockDescription block, const Type *element);
// As DXC names it in a module.
const char *record_name(Lowering *lowering, const Record *record);
