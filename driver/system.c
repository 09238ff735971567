// The operating system's side of system.h, for POSIX. Windows gets the reading half, which is all the library uses.
#define _GNU_SOURCE

#include "driver/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define READ_FLAGS (O_RDONLY | O_BINARY | O_NOINHERIT)
#else
#define READ_FLAGS (O_RDONLY | O_CLOEXEC)
#endif

enum { FILE_SIZE_LIMIT = 256 << 20, FIRST_PIPE_READ = 64 << 10 };

FileIdentity system_identify_file(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return (FileIdentity){0};
    return (FileIdentity){
        .exists = true, .is_regular = S_ISREG(status.st_mode), .device = status.st_dev, .number = status.st_ino};
}

// Reads into the heap, for a source whose size is not known beforehand.
static const char *read_to_end(int descriptor, char **bytes, size_t *size) {
    for (size_t capacity = 0;;) {
        if (*size == capacity) {
            capacity = capacity == 0 ? FIRST_PIPE_READ : capacity * 2;
            if (capacity > FILE_SIZE_LIMIT)
                return strerror(EFBIG);
            char *grown = realloc(*bytes, capacity);
            if (grown == NULL)
                return strerror(ENOMEM);
            *bytes = grown;
        }
        ssize_t count = read(descriptor, *bytes + *size, capacity - *size);
        if (count == 0)
            return NULL;
        if (count > 0)
            *size += (size_t)count;
        else if (errno != EINTR)
            return strerror(errno);
    }
}

static const char *read_pipe(Arena *arena, int descriptor, FileContents *contents) {
    char *bytes = NULL;
    size_t size = 0;
    const char *problem = read_to_end(descriptor, &bytes, &size);
    if (problem == NULL)
        *contents = (FileContents){.bytes = arena_copy_text(arena, bytes, size), .size = size};
    free(bytes);
    return problem;
}

static const char *read_regular_file(int descriptor, char *bytes, size_t size, FileContents *contents) {
    size_t done = 0;
    while (done < size) {
        ssize_t count = read(descriptor, bytes + done, size - done);
        if (count == 0)
            break;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return strerror(errno);
    }
    *contents = (FileContents){.bytes = bytes, .size = done};
    return NULL;
}

const char *system_read_file(Arena *arena, const char *path, FileContents *contents) {
    struct stat status;
    if (stat(path, &status) != 0)
        return strerror(errno);
    if (status.st_size >= FILE_SIZE_LIMIT)
        return strerror(EFBIG);
    // Allocated first: exhausted memory does not return, and would leave the file open.
    size_t size = (size_t)status.st_size;
    char *bytes = S_ISREG(status.st_mode) ? arena_allocate(arena, size + 1) : NULL;
    int descriptor = open(path, READ_FLAGS);
    if (descriptor < 0)
        return strerror(errno);
    const char *problem =
        bytes ? read_regular_file(descriptor, bytes, size, contents) : read_pipe(arena, descriptor, contents);
    close(descriptor);
    return problem;
}

const char *system_read_standard_input(Arena *arena, FileContents *contents) {
    return read_pipe(arena, STDIN_FILENO, contents);
}

// Gives the last part of `path`, which starts at `name`, the letter case of an entry in its folder.
static bool correct_case(char *path, char *name) {
    char first = name[0];
    name[0] = '\0';
    DIR *folder = opendir(name == path ? "." : path);
    name[0] = first;
    if (folder == NULL)
        return false;
    const struct dirent *entry = NULL;
    while ((entry = readdir(folder)) != NULL && !equal_ignoring_case(entry->d_name, name)) {
    }
    bool is_found = entry != NULL;
    if (is_found)
        memcpy(name, entry->d_name, strlen(name));
    closedir(folder);
    return is_found;
}

const char *find_file_in_other_case(void *unused, Arena *arena, const char *path) {
    (void)unused;
    char *corrected = arena_copy_text(arena, path, strlen(path));
    for (char *name = corrected; *(name += strspn(name, "/")) != '\0';) {
        char *end = name + strcspn(name, "/");
        char separator = *end;
        *end = '\0';
        if (!system_identify_file(corrected).exists && !correct_case(corrected, name))
            return NULL;
        *end = separator;
        name = end;
    }
    return strcmp(corrected, path) != 0 ? corrected : NULL;
}

#ifndef _WIN32

static const char *write_all(int descriptor, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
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

void system_ignore_write_signals(void) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

#endif
