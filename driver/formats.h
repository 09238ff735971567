// The forms in which results are written for other programs to read.
#pragma once

#include "driver/flags/command.h"
#include "ssa/types.h"

// In the command's module format.
void format_module(const Command *command, IrWords words, Text *output);
// DXC's -Fh: an array of bytes.
void format_header(const Command *command, IrWords words, Text *output);
// A rule that Make and Ninja read.
void format_depfile(const Command *command, StringList dependencies, Text *output);
// DXC's -H: a line for each time that a file was included.
void format_includes(const SourceMap *sources, Text *output);

// file(line,column): error: message
void format_msvc_diagnostics(Context *context, Text *output);
// Results for format_sarif_document. One that has no place in the source is located at the file `subject`.
void format_sarif_results(Context *context, const char *subject, Text *output);
// SARIF 2.1.0, with one run. `results` is any number of the texts that are made for it, one after the other.
void format_sarif_document(const char *results, Text *output);

// What the program says of a job as a whole.
typedef struct Remark {
    Severity severity;
    const char *message;
    const char *label; // of a batch's job, or NULL
    const char *path;  // of its batch file, or else of its source
    uint32_t line;     // or zero
} Remark;

void format_remark(Remark remark, bool is_sarif, Text *output);
