// The half of system.h that only the program has: files that it writes, its streams and its signals. For POSIX.
#define _GNU_SOURCE

#include "driver/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STATUS_OF_SIGNALS = 128 };

static atomic_int holder_count, held_signal;

static const char *write_all(int descriptor, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        if (held_signal != 0)
            return strerror(EINTR);
        ssize_t count = write(descriptor, bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return strerror(errno);
    }
    return NULL;
}

// Threads of one process may stage the same path, so each counts up until it finds a free name.
static int create_temporary_file(StagedFile *file) {
    for (unsigned attempt = 0;; attempt++) {
        int length =
            snprintf(file->temporary_path, SYSTEM_PATH_SIZE, "%s.%ld-%u.tmp", file->path, (long)getpid(), attempt);
        if (length >= SYSTEM_PATH_SIZE) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int descriptor = open(file->temporary_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

// Renaming would replace a device, a pipe or a symbolic link, where the user means what stands behind it.
static int open_output(StagedFile *file, const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0 || S_ISREG(status.st_mode)) {
        snprintf(file->path, SYSTEM_PATH_SIZE, "%s", path);
        return create_temporary_file(file);
    }
    bool is_own_stream = strncmp(path, "/dev/", strlen("/dev/")) == 0; // /dev/stdout may lead to a regular file
    if (!is_own_stream && system_identify_file(path).is_regular && realpath(path, file->path) != NULL)
        return create_temporary_file(file);
    return open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
}

const char *system_stage_file(StagedFile *file, const char *path, const void *bytes, size_t size) {
    file->temporary_path[0] = '\0';
    int descriptor = open_output(file, path);
    if (descriptor < 0)
        return strerror(errno);
    const char *problem = write_all(descriptor, bytes, size);
    if (close(descriptor) != 0 && problem == NULL)
        problem = strerror(errno);
    if (problem != NULL)
        system_discard_file(file);
    return problem;
}

// A rename over an existing file makes ext4 write the new one to disk at once, which takes longer than a small
// compilation. Exchanging the two names is just as atomic.
static bool exchange_with_existing(const StagedFile *file) {
#ifdef RENAME_EXCHANGE
    if (renameat2(AT_FDCWD, file->temporary_path, AT_FDCWD, file->path, RENAME_EXCHANGE) != 0)
        return false;
    system_discard_file(file); // the old contents
    return true;
#else
    (void)file;
    return false;
#endif
}

const char *system_commit_file(const StagedFile *file) {
    if (file->temporary_path[0] == '\0' || exchange_with_existing(file) ||
        rename(file->temporary_path, file->path) == 0)
        return NULL;
    const char *problem = strerror(errno);
    system_discard_file(file);
    return problem;
}

void system_discard_file(const StagedFile *file) {
    if (file->temporary_path[0] != '\0')
        unlink(file->temporary_path);
}

const char *system_write_file(const char *path, const void *bytes, size_t size) {
    StagedFile file;
    system_hold_interrupts();
    const char *problem = system_stage_file(&file, path, bytes, size);
    if (problem == NULL)
        problem = system_commit_file(&file);
    system_release_interrupts();
    return problem;
}

const char *system_write_stream(Stream stream, const void *bytes, size_t size) {
    return write_all((int)stream, bytes, size);
}

void system_print_error(const char *text) {
    (void)system_write_stream(STREAM_ERRORS, text, strlen(text)); // nobody is left to tell of a failure
}

bool system_shows_colour(Stream stream) {
    return getenv("NO_COLOR") == NULL && isatty((int)stream);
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
    if (holder_count == 0)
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

void system_hold_interrupts(void) {
    holder_count++;
    if (held_signal == 0)
        return;
    // Another thread is about to end the process, and might do so while this one has a file staged.
    system_release_interrupts();
    for (;;)
        pause();
}

void system_release_interrupts(void) {
    if (--holder_count > 0 || held_signal == 0)
        return;
    raise(held_signal);
    _Exit(STATUS_OF_SIGNALS + held_signal); // the first process of a container ignores what it does not handle
}
