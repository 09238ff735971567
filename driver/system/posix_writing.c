// Where an output's path leads on Linux and macOS, and the calls that write there.
#define _GNU_SOURCE

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "driver/system/posix.h"

enum { MOST_LINKS = 64, PERMISSION_BITS = 0777, LARGEST_WRITE = 1 << 30 };

// ---- Where a path leads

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

bool system_is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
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
        return (Destination){.problem = IS_A_FOLDER};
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

// ---- Writing

// Only root may give a file away, and not every file system has owners and modes. The contents count for more.
static void copy_permissions(int descriptor, const struct stat *old) {
    bool has_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 || fchown(descriptor, -1, old->st_gid) == 0;
    (void)has_group;
    (void)fchmod(descriptor, old->st_mode & PERMISSION_BITS);
}

const char *native_create(const char *path, const char *model, int *descriptor, bool *is_taken) {
    struct stat old;
    bool has_model = model != NULL && stat(model, &old) == 0;
    *descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, has_model ? old.st_mode & PERMISSION_BITS : 0666);
    *is_taken = *descriptor < 0 && errno == EEXIST;
    if (*descriptor >= 0 && has_model)
        copy_permissions(*descriptor, &old);
    return posix_problem(*descriptor);
}

const char *native_link(const char *path, const char *new_path, bool *is_taken) {
    int result = link(path, new_path);
    *is_taken = result < 0 && errno == EEXIST;
    return posix_problem(result);
}

const char *native_open_to_write(const char *path, int *descriptor) {
    *descriptor = open(path, O_WRONLY | O_CLOEXEC);
    return posix_problem(*descriptor);
}

const char *native_write(int descriptor, const char *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        if (native_has_held_interrupt())
            return strerror(EINTR);
        ssize_t count = write(descriptor, bytes + done, size - done < LARGEST_WRITE ? size - done : LARGEST_WRITE);
        if (count >= 0)
            done += (size_t)count;
        else if (!posix_may_retry(descriptor, true))
            return strerror(errno);
    }
    return NULL;
}

const char *native_rename(const char *path, const char *new_path) {
    return posix_problem(rename(path, new_path));
}

const char *native_create_folder(const char *path) {
    return posix_problem(mkdir(path, PERMISSION_BITS));
}

void native_remove(const char *path) {
    unlink(path);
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
    return lseek(descriptor, (off_t)offset, SEEK_SET) < 0 ? strerror(errno) : native_write(descriptor, bytes, size);
}

const char *system_read_at(int descriptor, uint64_t offset, void *bytes, size_t size) {
    ssize_t count = pread(descriptor, bytes, size, (off_t)offset);
    return count == (ssize_t)size ? NULL : strerror(count < 0 ? errno : EIO);
}
