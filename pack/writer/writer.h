// Makes a pack. The same entries give the same bytes, in whatever order they come.
#pragma once

#include "pack/reader/coder.h"

typedef struct PackInput {
    const char *name;
    const uint8_t *bytes; // a module in little-endian words is coded as one; anything else as plain bytes
    size_t size;
} PackInput;

// For the trainer, which tries other weights and learns from every decision.
typedef struct PackTrial {
    const Weights *weights;
    void (*observe)(void *observer, const Observation *decision);
    void *observer;
} PackTrial;

typedef struct WrittenPack {
    uint8_t *bytes; // to be freed. NULL if there is a problem
    size_t size;
    const char *problem;
    const char *name; // of the input that has the problem, or NULL
} WrittenPack;

// Every record is read back before it is accepted, except in a trial. `trial` may be NULL.
WrittenPack write_pack(const PackInput *inputs, size_t count, const PackTrial *trial);
// Whether the bytes are a header and whole instructions, in little-endian words.
bool is_whole_module(const uint8_t *bytes, size_t size);
