// For tests of the program itself. Each test gets an empty folder, in which it writes files and runs commands:
//     TestSuite(name, IN_SCRATCH_FOLDER);
#pragma once

#include "tests/support/compile.h"

#define IN_SCRATCH_FOLDER .init = enter_scratch_folder, .fini = leave_scratch_folder
void enter_scratch_folder(void);
void leave_scratch_folder(void);

// The texts last until the test ends.
typedef struct ShellResult {
    int status;
    const char *output, *errors;
} ShellResult;

// Runs a line of sh, in which `hlslc` is the program that $HLSLC names, and $SOURCE_ROOT is where the test started.
__attribute__((format(printf, 1, 2))) ShellResult run_shell(const char *format, ...);
// The same, but it ends the test unless the status is zero. Returns the output.
__attribute__((format(printf, 1, 2))) const char *must_run(const char *format, ...);

// Also creates the folders above it.
void write_file(const char *path, const char *text);
// NULL if there is no such file.
const char *read_file(const char *path);
