// Changes to chains that several passes make.
#pragma once

#include "passes/analysis/effects.h"
#include "passes/analysis/pointers.h"
#include "passes/pass.h"

// Turns a chain of a chain into one chain. Returns whether it was one.
bool merge_chain(Optimizer *optimizer, IrValue *chain);
// After its base has changed.
void retype_chain(IrModule *module, IrValue *chain);
// Replaces the uses of a pointer by one that may differ in storage class and layout, and retypes its chains.
void redirect_pointer(Optimizer *optimizer, IrValue *old, IrValue *pointer);

// For a store, or for a chain that is only stored through.
void remove_with_users(IrValue *instruction);

// The part of `whole` that the operands of `chain` from `first` on lead to.
IrValue *build_part(IrBuilder *builder, IrValue *whole, const IrValue *chain, uint32_t first);
// `whole` with that part replaced. Only an index into a vector may vary.
IrValue *build_with_part(IrBuilder *builder, IrValue *whole, const IrValue *chain, uint32_t first, IrValue *part);
// Replaces an extract, dynamic or not, by a load at the cursor, given where its composite lies. Returns the load.
IrValue *load_instead_of_extract(IrBuilder *builder, IrValue *extract, IrValue *pointer);
