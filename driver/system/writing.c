// The half of system.h that only the program has: files that it writes, its streams and its signals. For POSIX.
#define _GNU_SOURCE

#include "driver/system/system.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { STATUS_OF_SIGNALS = 128, MOST_LINKS = 64, LONGEST_PATH = 4096, PERMISSION_BITS = 0777 };

static atomic_int holds_interrupts, held_signal;

static const char *write_all(int descriptor, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        if (held_signal != 0)
            return strerror(EINTR);
        ssize_t count = write(descriptor, bytes + done, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (!system_may_retry(descriptor, true))
            return strerror(errno);
    }
    return NULL;
}

static const char *write_and_close(int descriptor, const char *bytes, size_t size) {
    const char *problem = write_all(descriptor, bytes, size);
    return close(descriptor) != 0 && problem == NULL ? strerror(errno) : problem;
}

// ---- Where a path leads

static const char *path_beside(Arena *arena, const char *path, const char *name) {
    return arena_format(arena, "%.*s%s", (int)(file_name_of(path) - path), path, name);
}

Destination system_stream_destination(int descriptor) {
    int flags = fcntl(descriptor, F_GETFD);
    if (flags < 0 || (flags & FD_CLOEXEC) != 0) // the second is one that this program has opened
        return (Destination){.kind = DESTINATION_STREAM, .problem = strerror(EBADF)};
    return (Destination){
        .kind = DESTINATION_STREAM, .descriptor = descriptor, .file = system_identify_descriptor(descriptor)};
}

// Negative unless the path is an entry of /dev/fd, which is also where /dev/stdout leads.
static int descriptor_named_by(Arena *arena, const char *path) {
    const char *name = file_name_of(path);
    if (name[0] == '\0' || name[strspn(name, "0123456789")] != '\0' ||
        !is_same_file(system_identify_file(path_beside(arena, path, ".")), system_identify_file("/dev/fd")))
        return -1;
    return (int)strtol(name, NULL, 10);
}

// NULL if the path is no symbolic link.
static const char *follow_link(Arena *arena, const char *path) {
    char target[LONGEST_PATH + 1];
    ssize_t length = readlink(path, target, LONGEST_PATH);
    if (length < 0)
        return NULL;
    target[length] = '\0';
    return path_beside(arena, target[0] == '/' ? "" : path, target);
}

// A rename would replace a link, where the user means what stands behind it, even if that does not exist yet.
Destination system_find_destination(Arena *arena, const char *path) {
    Destination destination = {.path = path, .file = system_identify_file(path)};
    if (destination.file.kind == FILE_ABSENT && errno != ENOENT)
        return (Destination){.problem = strerror(errno)};
    if (destination.file.kind == FILE_FOLDER)
        return (Destination){.problem = strerror(EISDIR)};
    const char *next = path;
    for (uint32_t count = 0; next != NULL && count < MOST_LINKS; count++, next = follow_link(arena, next)) {
        int descriptor = descriptor_named_by(arena, next);
        if (descriptor >= 0)
            return system_stream_destination(descriptor);
        destination.path = next;
    }
    if (destination.file.kind == FILE_ABSENT) {
        destination.folder = system_identify_file(path_beside(arena, destination.path, "."));
        destination.problem = destination.folder.kind == FILE_ABSENT ? strerror(errno) : NULL;
    } else if (destination.file.kind != FILE_REGULAR) {
        destination.kind = DESTINATION_IN_PLACE;
        destination.path = path;
    }
    return destination;
}

// After `>file 3>&1` they share a position, and after `>file 3>file` each has its own. No call compares open files, but
// their status flags are shared with the position, and O_NONBLOCK has no effect on a regular file.
bool system_keeps_order(const Destination *first, const Destination *second) {
    assert(first->kind == DESTINATION_STREAM && second->kind == DESTINATION_STREAM);
    if (first->file.kind != FILE_REGULAR || first->descriptor == second->descriptor)
        return true;
    int flags = fcntl(first->descriptor, F_GETFL), other_flags = fcntl(second->descriptor, F_GETFL);
    if ((flags & other_flags & O_APPEND) != 0)
        return true;
    fcntl(first->descriptor, F_SETFL, flags ^ O_NONBLOCK);
    bool is_shared = fcntl(second->descriptor, F_GETFL) != other_flags;
    fcntl(first->descriptor, F_SETFL, flags);
    return is_shared;
}

const char *system_write_in_place(const Destination *destination, const void *bytes, size_t size) {
    if (destination->kind == DESTINATION_STREAM)
        return write_all(destination->descriptor, bytes, size);
    int descriptor = open(destination->path, O_WRONLY | O_CLOEXEC);
    return descriptor < 0 ? strerror(errno) : write_and_close(descriptor, bytes, size);
}

// ---- Replacing a file

// It leaves out the output's own name, which may be as long as a name can be.
static const char *temporary_path(Arena *arena, const char *path, unsigned attempt) {
    return path_beside(arena, path, arena_format(arena, ".hlslc-%ld-%u.tmp", (long)getpid(), attempt));
}

// Only root may give a file away, and not every file system has owners and modes. The contents count for more.
static void copy_permissions(int descriptor, const struct stat *old) {
    bool has_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 || fchown(descriptor, -1, old->st_gid) == 0;
    (void)has_group;
    (void)fchmod(descriptor, old->st_mode & PERMISSION_BITS);
}

const char *system_stage_file(Arena *arena, StagedFile *file, const Destination *destination, const void *bytes,
                              size_t size) {
    assert(destination->kind == DESTINATION_FILE && destination->problem == NULL);
    struct stat old;
    *file = (StagedFile){.path = destination->path, .replaces = stat(destination->path, &old) == 0};
    mode_t mode = file->replaces ? old.st_mode & PERMISSION_BITS : 0666;
    for (unsigned attempt = 0;; attempt++) {
        const char *path = temporary_path(arena, file->path, attempt);
        int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0) {
            file->new_path = path;
            if (file->replaces)
                copy_permissions(descriptor, &old);
            return write_and_close(descriptor, bytes, size);
        }
        if (errno != EEXIST)
            return strerror(errno);
    }
}

void system_keep_old_file(Arena *arena, StagedFile *file) {
    for (unsigned attempt = 0; file->replaces && file->old_path == NULL; attempt++) {
        const char *path = temporary_path(arena, file->path, attempt);
        if (link(file->path, path) == 0)
            file->old_path = path;
        else if (errno != EEXIST)
            return;
    }
}

// File systems take a rename over an existing file as the sign to write the new contents before the new name.
const char *system_commit_file(StagedFile *file) {
    assert(file->new_path != NULL);
    if (rename(file->new_path, file->path) != 0)
        return strerror(errno);
    file->new_path = NULL;
    return NULL;
}

void system_undo_commit(StagedFile *file) {
    assert(file->new_path == NULL);
    if (!file->replaces)
        unlink(file->path);
    else if (file->old_path != NULL)
        (void)rename(file->old_path, file->path);
    file->old_path = NULL; // had the rename failed, it would be the only copy
}

void system_clear_staged_file(const StagedFile *file) {
    if (file->new_path != NULL)
        unlink(file->new_path);
    if (file->old_path != NULL)
        unlink(file->old_path);
}

// ---- Scratch files

int system_create_scratch_file(Arena *arena) {
    const char *folder = getenv("TMPDIR");
    char *path = arena_format(arena, "%s/hlslc-XXXXXX", folder != NULL && folder[0] != '\0' ? folder : "/tmp");
    int created = mkstemp(path);
    if (created < 0)
        return -1;
    unlink(path);
    int descriptor = fcntl(created, F_DUPFD_CLOEXEC, STREAM_ERRORS + 1); // a closed stream must not lead to it
    close(created);
    return descriptor;
}

const char *system_write_at(int descriptor, uint64_t offset, const void *bytes, size_t size) {
    return lseek(descriptor, (off_t)offset, SEEK_SET) < 0 ? strerror(errno) : write_all(descriptor, bytes, size);
}

const char *system_read_at(int descriptor, uint64_t offset, void *bytes, size_t size) {
    ssize_t count = pread(descriptor, bytes, size, (off_t)offset);
    return count == (ssize_t)size ? NULL : strerror(count < 0 ? errno : EIO);
}

void system_close(int descriptor) {
    close(descriptor);
}

// ---- Streams and signals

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
