// Random programs for a whole wave, drawn from a grammar: real floats, wave operations under divergent control flow,
// arrays of descriptors, and waits. Nothing evaluates them; each level must compute what -O0 does.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/list.h"
#include "base/text.h"

// What a production may count on.
typedef enum Feature {
    // Of the program
    REALS = 1 << 0,
    HALVES = 1 << 1,
    PRECISE = 1 << 2,
    VERTEX_SHADER = 1 << 3,
    FLOAT_CONTROLS = 1 << 4,
    INTEGERS = 1 << 5,
    WAVES = 1 << 6,
    DESCRIPTORS = 1 << 7,
    VARYING_PUSH_INDICES = 1 << 8,
    WAITS = 1 << 9,
    // Of the place in it
    EFFECTS = 1 << 10,
    MAY_BREAK = 1 << 11,
    MAY_CONTINUE = 1 << 12,
    MAY_RETURN = 1 << 13,
    // Of the type that a float is to have
    SCALAR = 1 << 14,
    VECTOR = 1 << 15,
    TWO_LANES = 1 << 16,
    THREE_LANES = 1 << 17,
    FOUR_LANES = 1 << 18,
} Feature;

typedef struct Production {
    char symbol;
    uint32_t weight, needs;
    const char *text;       // grammar.c explains its `$` and `@`
    uint32_t adds, removes; // features, for all that it holds
} Production;

extern const Production productions[];
extern const uint32_t production_count;

// As the preludes declare them. Each lane writes only its own part of the results.
enum {
    SUMS_BINDING,
    REALS_BINDING,
    EXACT_BINDING,
    TALLIES_BINDING,
    NUMBERS_BINDING,
    UNIFORMS_BINDING,
    INPUTS_BINDING,
    TEXTURES_BINDING,
    FIXED_TEXTURES_BINDING,
    BUFFERS_BINDING,
    FIXED_BUFFERS_BINDING,
    ABSENT_BINDING,
    FIRST_GATE_BINDING,
    GATE_BINDING_COUNT = 4,
};

enum { SLOT_COUNT = 32 }; // of `reals` and `exact`, for each lane

// The declarations for programs with one feature, or for all.
typedef struct Prelude {
    uint32_t feature;
    const char *text;
} Prelude;

extern const Prelude preludes[];
extern const uint32_t prelude_count;

// A part of the text that the reducer may replace.
typedef struct Span {
    uint32_t start, end;
    const char *replacement;
    bool is_dropped;
} Span;

typedef struct Derivation {
    uint32_t features;
    Text text;
    LIST(Span) spans; // by their starts, outer ones first
} Derivation;

Derivation derive_program(Arena *arena, uint32_t features, uint64_t random);
// Without what the reducer has dropped.
const char *print_derivation(const Derivation *derivation);
