// Finding and reading files on Linux and macOS, which is all that the library needs of them.
#define _GNU_SOURCE

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/system/posix.h"

enum { MOST_LISTED_FOLDERS = 256 };

const char *posix_problem(long result) {
    return result < 0 ? strerror(errno) : NULL;
}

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

const char *native_examine(const char *path, FileStatus *status) {
    struct stat found;
    if (stat(path, &found) != 0)
        return strerror(errno);
    *status = (FileStatus){identity_of(&found), (uint64_t)found.st_size};
    return NULL;
}

FileIdentity system_identify_descriptor(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 ? identity_of(&status) : (FileIdentity){0};
}

// Whoever shares a pipe with this process may have made it non-blocking.
bool posix_may_retry(int descriptor, bool writes) {
    if (errno == EAGAIN && poll(&(struct pollfd){.fd = descriptor, .events = writes ? POLLOUT : POLLIN}, 1, -1) > 0)
        return true;
    return errno == EINTR;
}

const char *native_open_to_read(const char *path, int *descriptor) {
    *descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return posix_problem(*descriptor);
}

const char *native_read(int descriptor, void *bytes, size_t room, size_t *count) {
    ssize_t result = 0;
    do {
        result = read(descriptor, bytes, room);
    } while (result < 0 && posix_may_retry(descriptor, false));
    *count = result < 0 ? 0 : (size_t)result;
    return posix_problem(result);
}

const char *native_close(int descriptor) {
    return posix_problem(close(descriptor));
}

// ---- Other letter cases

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
