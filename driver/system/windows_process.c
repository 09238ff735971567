// The program's process on Windows: its arguments, its console, Ctrl-C, and another program in its place.
#include <stdatomic.h>
#include <stdlib.h>
#include <wchar.h>

#include "driver/system/windows.h"

// The C runtime's own splitting of the command line, which no header declares.
int __wgetmainargs(int *count, wchar_t ***arguments, wchar_t ***environment, int expands_wildcards, int *new_mode);

enum { LONGEST_COMMAND = 32768 };

static SRWLOCK interrupts_lock = SRWLOCK_INIT; // held for as long as they are
static atomic_bool is_interrupted;

const char *system_decode_arguments(int *count, char ***arguments) {
    wchar_t **wide = NULL, **environment = NULL;
    int new_mode = 0;
    if (__wgetmainargs(count, &wide, &environment, false, &new_mode) != 0)
        return NO_MEMORY;
    char **decoded = calloc(*count + (size_t)1, sizeof *decoded);
    *arguments = decoded;
    const char *problem = decoded == NULL ? NO_MEMORY : NULL;
    for (int index = 0; index < *count && problem == NULL; index++) {
        decoded[index] = windows_narrow(wide[index]);
        problem = windows_problem(decoded[index] != NULL);
    }
    return problem;
}

uint32_t native_process_id(void) {
    return GetCurrentProcessId();
}

const char *system_working_folder(Arena *arena, char drive) {
    const wchar_t *folder = drive != '\0' ? (const wchar_t[]){drive, L':', L'.', L'\0'} : L".";
    DWORD length = GetFullPathNameW(folder, 0, NULL, NULL);
    wchar_t *wide = ARENA_ARRAY(arena, wchar_t, length + 1);
    char *narrow = GetFullPathNameW(folder, length, wide, NULL) > 0 ? windows_narrow(wide) : NULL;
    const char *path = narrow != NULL ? arena_copy_text(arena, narrow, strlen(narrow)) : "";
    free(narrow);
    return path;
}

uint32_t system_count_processors(void) {
    DWORD count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 0 ? count : 1;
}

// Only a console that heeds escape sequences counts.
bool system_is_terminal(Stream stream) {
    HANDLE handle = windows_handle((int)stream);
    DWORD mode = 0;
    return GetConsoleMode(handle, &mode) &&
           SetConsoleMode(handle, mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool system_shows_colour(Stream stream) {
    return system_is_terminal(stream) && getenv("NO_COLOR") == NULL;
}

// ---- Interrupts

// It has a thread of its own, and the process ends when it returns. A second interrupt does not wait.
static BOOL WINAPI note_interrupt(DWORD event) {
    (void)event;
    if (!atomic_exchange(&is_interrupted, true))
        AcquireSRWLockExclusive(&interrupts_lock);
    return false;
}

void system_take_over_signals(void) {
    SetConsoleCtrlHandler(note_interrupt, true);
}

bool native_has_held_interrupt(void) {
    return is_interrupted;
}

void system_hold_interrupts(void) {
    AcquireSRWLockExclusive(&interrupts_lock);
}

void system_release_interrupts(void) {
    if (is_interrupted)
        ExitProcess(STATUS_CONTROL_C_EXIT);
    ReleaseSRWLockExclusive(&interrupts_lock);
}

// ---- Handing over

// The arguments as they were quoted. In a program's name, a backslash escapes nothing.
static const wchar_t *after_program_name(const wchar_t *command) {
    for (bool is_quoted = false; *command != L'\0' && (is_quoted || *command > L' '); command++)
        is_quoted ^= *command == L'"';
    return command;
}

// No process can take another's place, so this one waits and passes on the status.
static const char *run_in_place(wchar_t *command) {
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = windows_handle(STREAM_INPUT),
                          .hStdOutput = windows_handle(STREAM_OUTPUT),
                          .hStdError = windows_handle(STREAM_ERRORS)};
    PROCESS_INFORMATION process;
    DWORD status = 0;
    if (!CreateProcessW(NULL, command, NULL, NULL, true, 0, NULL, NULL, &start, &process) ||
        WaitForSingleObject(process.hProcess, INFINITE) != WAIT_OBJECT_0 ||
        !GetExitCodeProcess(process.hProcess, &status))
        return windows_problem(false);
    ExitProcess(status);
}

// The variable is not passed on, in case it names this very program.
const char *system_hand_over(const char *variable, const char **arguments) {
    (void)arguments;
    wchar_t command[LONGEST_COMMAND] = L"\"", *name = windows_widen(variable);
    if (name == NULL)
        return windows_problem(false);
    DWORD length = GetEnvironmentVariableW(name, command + 1, LONGEST_COMMAND - 1);
    SetEnvironmentVariableW(name, NULL);
    free(name);
    if (length == 0)
        return NULL;
    const wchar_t *rest = after_program_name(GetCommandLineW());
    if (length + wcslen(rest) + sizeof "\"\"" > LONGEST_COMMAND)
        return "Argument list too long";
    return run_in_place(wcscat(wcscat(command, L"\""), rest));
}
