// What the command lines of glslang and glslc have in common.
#pragma once

#include "driver/flags.h"

extern const Choice glslang_stages[], vulkan_versions[];

void set_glslang_defaults(Command *command);

// Rows' functions
void select_stage(FlagReader *reader);
// [STAGE] N, or [STAGE] and pairs of N and SET. The row's value is the class of the shift.
void shift_glslang_bindings(FlagReader *reader);
// [STAGE] SET, or [STAGE] and triples of REGISTER, SET and BINDING.
void bind_glslang_registers(FlagReader *reader);
void keep_debug_information(FlagReader *reader);

// Settles the input's language and stage, the target and the bindings. The hints name the flags that would say them.
void finish_glslang_source(FlagReader *reader, const char *language_hint, const char *stage_hint);
