// Runs the SPIR-V of a random program without a driver, which would spend twenty times the compiler's time on making
// machine code. It shares no code with the compiler, and is stricter than a driver: it gives only what Vulkan
// guarantees, and whatever is undefined fails the run once it decides a branch or an address, or reaches a buffer.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/arena.h"

typedef enum LaneMark {
    UNDEFINED = 1 << 0,
    UNSPECIFIED = 1 << 1, // up to the driver, as the FClamp of a NaN is
    // What `x + 0 => x` and `x * 0 => 0` may make of a value that is not exact:
    EITHER_ZERO = 1 << 2,
    MAY_VANISH = 1 << 3, // anything, unless a test for NaN or infinity depends on it
    MAY_DIFFER = 1 << 4, // anything
    FROM_INPUT = 1 << 5, // so no compiler can know that it is a zero
} LaneMark;

// One scalar. A half is kept as the float of the same value.
typedef struct Lane {
    uint32_t bits; // with every instruction computed as the expression that defines it, unfused and from the left
    // The same on a driver that fuses Fma, and is off by one wherever Vulkan does not ask for the right rounding.
    // Branches and integers follow `bits` alone.
    uint32_t rough_bits;
    uint32_t marks;
} Lane;

static inline Lane lane_of(uint32_t bits) {
    return (Lane){bits, bits, 0};
}

static inline float real_of(uint32_t bits) {
    float real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

static inline uint32_t bits_of(float real) {
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    return bits;
}

// A buffer, an image of one row and one channel, or an array of either. Without words it is unbound.
typedef struct Resource {
    Lane *words;
    uint32_t word_count, element_count; // the first is that of each element
    bool needs_constant_indices;        // of its descriptors, or of the arrays in push constants
} Resource;

// Resources go by their bindings, and these two follow. The positions are four words for each vertex.
enum { MOST_BINDINGS = 16, PUSH_CONSTANTS = MOST_BINDINGS, POSITIONS, RESOURCE_COUNT };

enum { WAVE_SIZE = 8 };
typedef uint32_t Invocations; // a bit for each

// A word of coherent or groupshared memory that holds this value is one that another wave is about to clear. The third
// read of it finds a zero.
enum { CLOSED_GATE = 0x6A7E0003 };

struct Interpreter;

// The threads of one wave, in a workgroup that is one row.
typedef struct Run {
    uint32_t first_thread, thread_count;
    Resource resources[RESOURCE_COUNT];
    bool checks_constant_indices;
    bool marks_freedoms; // EITHER_ZERO, MAY_VANISH and MAY_DIFFER
    void (*observe)(struct Interpreter *interpreter, const uint32_t *instruction); // before each in a block, or NULL
    void *observer;

    Invocations astray;               // those that have branched on an unspecified value
    uint32_t gates_passed[WAVE_SIZE]; // how many each has seen open
} Run;

// Returns what went wrong, or NULL.
const char *interpret_module(Arena *arena, const uint32_t *words, size_t word_count, Run *run);
