// The forms in which results are written for other programs to read.
#pragma once

#include "driver/command.h"
#include "ssa/types.h"

// In the command's module format.
void format_module(const Command *command, IrWords words, Text *output);
// DXC's -Fh: an array of bytes.
void format_header(const Command *command, IrWords words, Text *output);
// A rule that Make and Ninja read.
void format_depfile(const Command *command, StringList dependencies, Text *output);

// file(line,column): error: message
void format_msvc_diagnostics(Context *context, Text *output);
// SARIF 2.1.0, with one run.
void format_sarif_diagnostics(Context *context, Text *output);
