// What the command lines of glslang and glslc have in common.
#pragma once

#include "driver/flags/flags.h"

extern const Choice glslang_stages[];

void set_glslang_defaults(Command *command);

// Rows' functions
void select_stage(FlagReader *reader);
void select_vulkan_version(FlagReader *reader);
// [STAGE] N, or [STAGE] and pairs of N and SET. The row's value is the class of the shift.
void shift_glslang_bindings(FlagReader *reader);
// [STAGE] SET, or [STAGE] and triples of REGISTER, SET and BINDING.
void bind_glslang_registers(FlagReader *reader);
void keep_debug_information(FlagReader *reader);

// Settles the input's language and the target. The hint names the flag that would say the first.
void finish_glslang_source(FlagReader *reader, const char *language_hint);
// Takes the stage from the input's name, unless it is known, and applies the binding flags for that stage.
void settle_stage(Context *context, Command *command, const char *stage_hint);
// The same for glslc, once the source is parsed: the word in its #pragma shader_stage, unless NULL, counts before
// its name.
void settle_declared_stage(Context *context, Command *command, const char *word, SourceLocation location);
