// Numbers for the values of a module, kept in the values themselves. The searches look up every operand, some of them
// many times, and a table on the side would cost a cache miss more for each.
#pragma once

#include "ssa/ir.h"

// Each number is that of a walk, counted from the start of the numbering. So they last until another walk starts.
typedef struct Numbering {
    IrModule *module;
    uint32_t start, count;
} Numbering;

static inline Numbering start_numbering(IrModule *module) {
    return (Numbering){module, module->walk_count, 0};
}

// The first value gets one.
static inline uint32_t give_number(Numbering *numbering, IrValue *value) {
    value->walk = ir_start_walk(numbering->module);
    return ++numbering->count;
}

static inline void share_number(const IrValue *numbered, IrValue *value) {
    value->walk = numbered->walk;
}

// Zero for a value that has none.
static inline uint32_t number_of(const Numbering *numbering, const IrValue *value) {
    assert(numbering->module->walk_count == numbering->start + numbering->count);
    return value->walk > numbering->start ? value->walk - numbering->start : 0;
}
