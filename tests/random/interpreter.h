// Runs the SPIR-V of a random program without a driver, which would spend twenty times the compiler's time on making
// machine code. It shares no code with the compiler, and is stricter than a driver: whatever SPIR-V leaves undefined
// fails the run once it decides a branch or an address, or reaches a buffer.
#pragma once

#include "tests/random/program.h"

// Runs one thread of a workgroup that is one row, on the buffers, which are given by binding. Returns what went wrong,
// or NULL.
const char *interpret_module(Arena *arena, const uint32_t *words, size_t word_count, uint32_t thread,
                             const Words *buffers);

// ---- Between the interpreter's files

// One scalar of 32 bits, or UNDEFINED.
typedef uint64_t Lane;
#define UNDEFINED ((Lane)1 << 32)

// Instructions of GLSL.std.450 are numbered after those of the core.
enum { EXTENDED = 1 << 16 };

// Returns false if the instruction is none that works lane by lane. Operands that it does not have are zero.
bool compute_lane(uint32_t opcode, const Lane operands[4], Lane *result);
