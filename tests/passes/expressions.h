// IR written as nested expressions, for the tests of folding and of the rewrite rules.
//
//     float_add(dot(u, v), float_mul(x.w, 2.0))        extract:f32x4(m [1])
//
// An operation has the type that its signature implies, or the one after the colon. Equal parts are one instruction.
// The parameters are a b c d: f32, s t: f32x2, u v w: f32x3, x y z: f32x4, h: f16, m: f32x4x4, i j k: i32, n o: i32x2,
// l: i64, p q r: bool, e: struct<f32, f32x2>, g: array<f32, 3>, and buffer: a pointer to integers.
#pragma once

#include "tests/support/ir_text.h"

// A module with one function, which returns the expression. Its instructions get the flags.
IrModule *build_expression(Options options, const char *text, uint16_t flags);
IrValue *result_of_expression(const IrModule *module);
void release_expression(IrModule *module);

typedef enum Inputs {
    INPUTS_EDGES, // NaNs, infinities, zeros of both signs, extremes, and random bits
    INPUTS_TAME,  // the floats are small multiples of a quarter
} Inputs;

uint32_t next_random(uint64_t *state);
// Folds the function for the arguments that the seed gives. NULL if the result is undefined.
IrValue *evaluate_expression(IrModule *module, Inputs inputs, uint64_t seed);
// With no tolerance, zeros must have the same sign. NaNs are all alike.
bool constants_agree(IrModule *left_module, IrValue *left, IrModule *right_module, IrValue *right, double tolerance);

// `passes` turn the one into the other, up to the order of operands that commute.
void expect_rewrite(const char *passes, const char *before, const char *after);
void expect_rewrite_with(Options options, uint16_t flags, const char *passes, const char *before, const char *after);
