// The half of the cost model that sees the GPU: what an invocation does, in scalar operations. docs/passes.md says how
// the weights were fitted, and how well they predict.
#pragma once

#include "passes/pass.h"

// Without the instructions in its regions, and without a callee. Lanes that only move are free, as registers are
// scalar.
uint32_t work_of_instruction(const IrValue *instruction);
// How many words one operation is worth at that place: more where it may run often, as in a loop or in a function.
uint32_t words_per_operation_at(const Optimizer *optimizer, const IrFunction *function, const IrValue *instruction);
uint32_t registers_for_aggregate(const IrType *type);

// How many registers of 32 bits hold a value of the type.
static inline uint32_t registers_for(const IrType *type) {
    const IrType *lane = type->kind == IR_TYPE_VECTOR ? type->element : type;
    return ir_is_scalar(lane) ? ir_lane_count(type) * (1 + (lane->width > 32)) : registers_for_aggregate(type);
}

// Of a function with all that it calls, as a driver inlines that.
typedef struct Workload {
    double code;         // the work of each instruction, once
    double run;          // the same, weighted by how often each may be expected to run
    uint32_t most_alive; // registers that are needed at once
} Workload;

// Of the entry point or export with the most to do.
Workload workload_of_module(Optimizer *optimizer);
// For each loop of the function, the most registers that the function itself needs inside it.
ValueTable find_pressure_in_loops(Arena *scratch, const IrFunction *function);
