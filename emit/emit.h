// Legal IR to SPIR-V words, and what SPIRV-Tools makes of those.
#pragma once

#include "base/text.h"
#include "ssa/ir.h"

// What the target or the allowed extensions cannot express is reported as a located error. `size_report` may be NULL.
IrWords emit_module(IrModule *module, Text *size_report);
// What the module has more of than SPIR-V allows, or NULL.
const char *passed_spirv_limit(IrWords words);
// Such as "v2023.1", or NULL in a build without it.
const char *spirv_tools_version(void);
// Reports an invalid module as a compiler bug, with the validator's text.
bool validate_spirv(const IrModule *module, IrWords words);
// Options with the same number have every module judged alike.
uint32_t validation_rules(const Options *options);
bool disassemble_spirv(const IrModule *module, IrWords words, Text *output);
