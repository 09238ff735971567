// Scratch folders, files and shell commands for tests. Criterion runs each test in its own process.
#define _XOPEN_SOURCE 700

#include "tests/support/shell.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/system/system.h"

enum { COMMAND_SIZE = 4096 };

static const char no_disassembler[] = "this build of hlslc has no disassembler";

static Arena arena;
static char *scratch_folder; // holds bin/, the captured streams, and work/, where the test runs

void enter_scratch_folder(void) {
    char program[PATH_MAX], start[PATH_MAX];
    cr_assert(getenv("HLSLC") != NULL && realpath(getenv("HLSLC"), program) != NULL, "$HLSLC must name the program");
    cr_assert(getcwd(start, sizeof start) != NULL);
    scratch_folder = arena_format(&arena, "%s/hlslc-XXXXXX", getenv("TEST_TMPDIR") ? getenv("TEST_TMPDIR") : "/tmp");
    cr_assert(mkdtemp(scratch_folder) != NULL && chdir(scratch_folder) == 0);
    setenv("HLSLC", program, true);
    setenv("SOURCE_ROOT", start, true);
    setenv("PATH", arena_format(&arena, "%s/bin:%s", scratch_folder, getenv("PATH")), true);
    cr_assert(system("mkdir bin work && ln -s \"$HLSLC\" bin/hlslc") == 0 && chdir("work") == 0);
}

void leave_scratch_folder(void) {
    cr_expect(system(arena_format(&arena, "rm -rf '%s'", scratch_folder)) == 0);
    arena_release(&arena);
}

static ShellResult run_command(const char *command) {
    int status = system(arena_format(&arena, "(%s\n) >../output 2>../errors </dev/null", command));
    cr_assert(WIFEXITED(status));
    ShellResult result = {WEXITSTATUS(status), read_file("../output"), read_file("../errors")};
    if (getenv("HLSLC_LACKS_DISASSEMBLER") != NULL &&
        (strstr(result.output, no_disassembler) || strstr(result.errors, no_disassembler)))
        cr_skip_test("it needs the disassembler");
    return result;
}

#define FORMAT_COMMAND(command, format) \
    va_list values; \
    va_start(values, format); \
    int length = vsnprintf(command, sizeof(command), format, values); \
    va_end(values); \
    cr_assert(length < (int)sizeof(command))

ShellResult run_shell(const char *format, ...) {
    char command[COMMAND_SIZE];
    FORMAT_COMMAND(command, format);
    return run_command(command);
}

const char *must_run(const char *format, ...) {
    char command[COMMAND_SIZE];
    FORMAT_COMMAND(command, format);
    ShellResult result = run_command(command);
    cr_assert(result.status == 0, "%s\nended with status %d:\n%s%s", command, result.status, result.output,
              result.errors);
    return result.output;
}

void write_file(const char *path, const char *text) {
    if (strchr(path, '/') != NULL)
        must_run("mkdir -p \"$(dirname '%s')\"", path);
    FILE *file = fopen(path, "w");
    cr_assert(file != NULL && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

const char *read_file(const char *path) {
    FileContents contents;
    return system_read_file(&arena, path, &contents) == NULL ? contents.bytes : NULL;
}
