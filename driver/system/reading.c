// The half of system.h that reads, which is all that the library needs of an operating system. For POSIX and Windows.
#define _GNU_SOURCE

#include "driver/system/system.h"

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

enum { FILE_SIZE_LIMIT = 256 << 20, FIRST_PIPE_READ = 64 << 10, MOST_LISTED_FOLDERS = 256 };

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

typedef struct CaseSearch {
    Arena *arena;
    StringList found;
    uint32_t folder_count; // that were listed; links could make it grow without bounds
} CaseSearch;

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

// The name itself comes first, since a folder can be entered without being listed.
static StringList list_spellings(CaseSearch *search, const char *folder_path, const char *name) {
    StringList names = {0};
    LIST_PUSH(search->arena, names, name);
    DIR *folder = opendir(folder_path[0] == '\0' ? "." : folder_path);
    if (folder == NULL)
        return names;
    search->folder_count++;
    for (const struct dirent *entry = NULL; (entry = readdir(folder)) != NULL;) {
        if (equal_ignoring_case(entry->d_name, name) && strcmp(entry->d_name, name) != 0)
            LIST_PUSH(search->arena, names, arena_copy_text(search->arena, entry->d_name, strlen(name)));
    }
    closedir(folder);
    qsort(names.items + 1, names.count - 1, sizeof *names.items, compare_texts);
    return names;
}

static void add_match(CaseSearch *search, const char *path, FileIdentity file) {
    FOR_EACH(other, search->found) {
        if (is_same_file(system_identify_file(*other), file))
            return;
    }
    LIST_PUSH(search->arena, search->found, path);
}

// `folder` is empty or ends in a slash.
static void search_below(CaseSearch *search, const char *folder, const char *rest) {
    size_t length = strcspn(rest, "/");
    StringList names = list_spellings(search, folder, arena_copy_text(search->arena, rest, length));
    const char *later = rest + length + strspn(rest + length, "/");
    FOR_EACH(name, names) {
        const char *path = arena_format(search->arena, "%s%s", folder, *name);
        FileIdentity file = system_identify_file(path);
        if (rest[length] == '\0' && file.kind == FILE_REGULAR)
            add_match(search, path, file);
        else if (later[0] != '\0' && file.kind == FILE_FOLDER && search->folder_count < MOST_LISTED_FOLDERS)
            search_below(search, arena_format(search->arena, "%s/", path), later);
    }
}

StringList system_find_in_any_case(Arena *arena, const char *path) {
    CaseSearch search = {.arena = arena};
    search_below(&search, path[0] == '/' ? "/" : "", path + strspn(path, "/"));
    return search.found;
}
