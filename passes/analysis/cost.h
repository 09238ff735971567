// The half of the cost model that sees the module: the words that the emitter writes. work.h has the other.
#pragma once

#include "ssa/ir.h"

enum {
    COST_LABEL = 2,
    COST_BRANCH = 2,
    COST_IF = 9,            // its merge instruction, its branch and the merge block's label
    COST_LOOP = 12,         // the branch to its header, the merge instruction and three labels
    COST_SWITCH = 8,        // without its cases
    COST_FUNCTION = 12,     // its first and last instructions, a label, and about as much again for its type
    COST_FUNCTION_TYPE = 3, // without its parameters
    COST_PARAMETER = 4,     // one word of that is in the function's type
    COST_CALL = 4,          // without its arguments
    COST_DECORATION = 3,
    COST_TABLE_VARIABLE = 5,
    COST_CHAIN_AND_LOAD = 9, // with one index
};

// Of an instruction that has a result, and so many operands and literals in all.
static inline uint32_t cost_of_operation(IrOp op, uint32_t operand_count) {
    return ((ir_opcodes[op].traits & IR_EXTENDED) != 0 ? 5 : 3) + operand_count;
}

static inline uint32_t cost_of_phi(uint32_t edge_count) {
    return edge_count > 1 ? 3 + 2 * edge_count : 0;
}

// Of the declaration alone: a composite's parts are constants of their own.
uint32_t cost_of_constant(const IrValue *constant);
// What a new use of the value adds to the module: the declarations of a constant that nothing uses yet.
uint32_t cost_of_first_use(const IrValue *value);
// With its decorations and, for control flow, its labels and phis; without the instructions in its regions.
uint32_t cost_of_instruction(const IrValue *instruction);
// With all that it owns.
uint32_t cost_of_tree(const IrValue *instruction);
uint32_t cost_of_region(const IrRegion *region);
// With its arguments, and with the variable that a matrix is passed through.
uint32_t cost_of_parameter(const IrType *type, uint32_t call_count);
uint32_t cost_of_function(const IrFunction *function);

// Whether an optional step may add code of so many words. Half of the limit is left to the steps that are needed.
bool has_room_for(const IrModule *module, uint64_t words);
