// What the trials of the programs of program.h share.
#pragma once

#include "tests/random/interpreter/interpreter.h"
#include "tests/random/program.h"
#include "tests/random/trials.h"

// For a Family
void *generate_subject(Arena *arena, uint64_t seed);
const char *print_subject(const void *program);
Drops list_drops_of_subject(void *subject);

// A version of Vulkan, and the program's packing.
const char *choose_target_flags(const RandomProgram *program, uint64_t *random);
void pack_buffers(const RandomProgram *program, Outcome state, Words buffers[BINDING_COUNT]);
// Of the program's one thread, on copies of the buffers.
Run run_for(const RandomProgram *program, const Words *buffers);
