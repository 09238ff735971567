// What an instruction does besides giving its result: the opcode table's traits, refined by what it works on.
#pragma once

#include "ssa/ir.h"

enum { IR_EFFECTS = IR_READS | IR_WRITES | IR_CONVERGENT | IR_GUARDED };

// What is left once all chains are stripped: a variable, a global, a parameter, or any other source of a pointer.
IrValue *pointer_root(const IrValue *pointer);
// Whether the memory holds one value for as long as the invocation runs.
bool is_read_only_pointer(const IrValue *pointer);
// Whether the memory may change with no instruction of this invocation in between.
bool is_volatile_pointer(const IrValue *pointer);

// A subset of IR_EFFECTS. A load of read-only memory lacks IR_READS, and a call has only what its callee has.
// Nested regions are not looked at.
uint16_t effects_of(const IrValue *instruction);
// Whether the instruction may run where the source would not have run it.
bool can_speculate(const IrValue *instruction);
