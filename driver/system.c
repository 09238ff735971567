// The half of system.h that reads, which is all that the library needs of an operating system. For POSIX and Windows.
#define _GNU_SOURCE

#include "driver/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define READ_FLAGS (O_RDONLY | O_BINARY | O_NOINHERIT)
#else
#include <poll.h>
#define READ_FLAGS (O_RDONLY | O_CLOEXEC)
#endif

enum { FILE_SIZE_LIMIT = 256 << 20, FIRST_PIPE_READ = 64 << 10 };

static FileIdentity identity_of(const struct stat *status) {
    FileKind kind = FILE_PIPE; // or a socket
    if (S_ISREG(status->st_mode))
        kind = FILE_REGULAR;
    else if (S_ISDIR(status->st_mode))
        kind = FILE_FOLDER;
    else if (S_ISCHR(status->st_mode))
        kind = FILE_DEVICE;
    return (FileIdentity){.kind = kind, .device = status->st_dev, .number = status->st_ino};
}

FileIdentity system_identify_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? identity_of(&status) : (FileIdentity){0};
}

FileIdentity system_identify_descriptor(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 ? identity_of(&status) : (FileIdentity){0};
}

// Whoever shares a pipe with this process may have made it non-blocking.
bool system_may_retry(int descriptor, bool writes) {
#ifdef _WIN32
    (void)descriptor;
    (void)writes;
#else
    if (errno == EAGAIN && poll(&(struct pollfd){.fd = descriptor, .events = writes ? POLLOUT : POLLIN}, 1, -1) > 0)
        return true;
#endif
    return errno == EINTR;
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
        else if (!system_may_retry(descriptor, false))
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

static const char *read_existing_file(Arena *arena, const char *path, struct stat status, FileContents *contents) {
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

const char *system_read_file(Arena *arena, const char *path, FileContents *contents) {
    struct stat status;
    if (stat(path, &status) != 0)
        return strerror(errno);
    if (S_ISDIR(status.st_mode))
        return strerror(EISDIR);
    const char *problem = read_existing_file(arena, path, status, contents);
    contents->problem = problem;
    contents->identity = identity_of(&status);
    return problem;
}

const char *system_read_standard_input(Arena *arena, FileContents *contents) {
    const char *problem = read_pipe(arena, STDIN_FILENO, contents);
    contents->identity = system_identify_descriptor(STDIN_FILENO);
    return problem;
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
        if (system_identify_file(corrected).kind == FILE_ABSENT && !correct_case(corrected, name))
            return NULL;
        *end = separator;
        name = end;
    }
    return strcmp(corrected, path) != 0 ? corrected : NULL;
}
