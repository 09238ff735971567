// What limits the changes to float arithmetic: exact values, float-control modes, and tests for NaN and infinity.
#pragma once

#include "ssa/ir.h"

enum { IR_EXACTNESS = IR_PRECISE | IR_EXACT };

static inline bool is_exact(const IrValue *value) {
    return (value->flags & IR_EXACTNESS) != 0;
}

// Whether the instruction computes a float or from one, and does not only move it.
bool computes_with_floats(const IrValue *instruction);

// Each includes those before it.
typedef enum FloatControl {
    FLOATS_FREE,
    FLOATS_EXACT,   // all values are exact
    FLOATS_ALTERED, // results are flushed or rounded towards zero, so that even x * 1 is no x
} FloatControl;

// The strictest that the options or an entry point's modes ask for.
FloatControl float_control_of(const IrModule *module);
// Whether a test could tell a NaN or an infinity in the value from a zero. Errs towards yes.
bool may_be_tested(const IrValue *value);
