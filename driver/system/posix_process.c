// The program's process on Linux and macOS: its terminal, its signals, and another program in its place.
#define _GNU_SOURCE

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "driver/system/posix.h"

enum { STATUS_OF_SIGNALS = 128 };

static atomic_int holds_interrupts, held_signal;

const char *system_decode_arguments(int *count, char ***arguments) {
    (void)count, (void)arguments;
    return NULL;
}

uint32_t native_process_id(void) {
    return (uint32_t)getpid();
}

bool native_has_held_interrupt(void) {
    return held_signal != 0;
}

bool system_shows_colour(Stream stream) {
    return getenv("NO_COLOR") == NULL && isatty((int)stream);
}

const char *system_working_folder(Arena *arena, char drive) {
    (void)drive;
    char *path = arena_allocate(arena, LONGEST_PATH);
    return getcwd(path, LONGEST_PATH) != NULL ? path : "";
}

uint32_t system_count_processors(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

bool system_is_terminal(Stream stream) {
    return isatty((int)stream);
}

// It runs once: the signal then has its default effect again.
static void note_interrupt(int number) {
    held_signal = number;
    if (!holds_interrupts)
        raise(number);
}

void system_take_over_signals(void) {
    static const int interrupts[] = {SIGHUP, SIGINT, SIGTERM};
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction inherited, noting = {.sa_handler = note_interrupt, .sa_flags = SA_RESETHAND};
        if (sigaction(interrupts[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) // as under nohup
            sigaction(interrupts[i], &noting, NULL);
    }
}

// The variable is not passed on, in case it names this very program.
const char *system_hand_over(const char *variable, const char **arguments) {
    const char *value = getenv(variable);
    char program[LONGEST_PATH];
    if (value == NULL || value[0] == '\0')
        return NULL;
    if (snprintf(program, sizeof program, "%s", value) >= (int)sizeof program)
        return strerror(ENAMETOOLONG);
    unsetenv(variable);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    arguments[0] = program;
    execvp(program, (char *const *)arguments);
    arguments[0] = "";
    return strerror(errno);
}

void system_hold_interrupts(void) {
    assert(!holds_interrupts);
    holds_interrupts = true;
}

void system_release_interrupts(void) {
    holds_interrupts = false;
    if (held_signal == 0)
        return;
    raise(held_signal);
    _Exit(STATUS_OF_SIGNALS + held_signal); // the first process of a container ignores what it does not handle
}
