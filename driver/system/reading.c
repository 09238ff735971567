// Reads whole files and pipes, on any system.
#include <stdlib.h>

#include "driver/system/native.h"

enum { FIRST_PIPE_READ = 64 << 10 };

static const char too_large[] = "File too large";

FileIdentity system_identify_file(const char *path) {
    FileStatus status;
    return native_examine(path, &status) == NULL ? status.identity : (FileIdentity){0};
}

// Until the room is full or the source ends.
static const char *fill(int descriptor, char *bytes, size_t room, size_t *size) {
    const char *problem = NULL;
    for (size_t count = 1; *size < room && count > 0 && problem == NULL; *size += count)
        problem = native_read(descriptor, bytes + *size, room - *size, &count);
    return problem;
}

// Reads into the heap, for a source whose size is not known beforehand.
static const char *read_to_end(int descriptor, char **bytes, size_t *size) {
    for (size_t capacity = FIRST_PIPE_READ; capacity <= FILE_SIZE_LIMIT; capacity *= 2) {
        char *grown = realloc(*bytes, capacity);
        if (grown == NULL)
            return NO_MEMORY;
        *bytes = grown;
        const char *problem = fill(descriptor, grown, capacity, size);
        if (problem != NULL || *size < capacity)
            return problem;
    }
    return too_large;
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

static const char *read_regular_file(int descriptor, char *bytes, size_t room, FileContents *contents) {
    size_t size = 0;
    const char *problem = fill(descriptor, bytes, room, &size);
    if (problem == NULL)
        *contents = (FileContents){.bytes = bytes, .size = size};
    return problem;
}

static const char *read_existing_file(Arena *arena, const char *path, FileStatus status, FileContents *contents) {
    if (status.size >= FILE_SIZE_LIMIT)
        return too_large;
    // Allocated first: exhausted memory does not return, and would leave the file open.
    char *bytes = status.identity.kind == FILE_REGULAR ? arena_allocate(arena, status.size + 1) : NULL;
    int descriptor = -1;
    const char *problem = native_open_to_read(path, &descriptor);
    if (problem != NULL)
        return problem;
    problem =
        bytes ? read_regular_file(descriptor, bytes, status.size, contents) : read_pipe(arena, descriptor, contents);
    (void)native_close(descriptor);
    return problem;
}

const char *system_read_file(Arena *arena, const char *path, FileContents *contents) {
    FileStatus status;
    const char *problem = native_examine(path, &status);
    if (problem != NULL)
        return problem;
    if (status.identity.kind == FILE_FOLDER)
        return IS_A_FOLDER;
    problem = read_existing_file(arena, path, status, contents);
    contents->problem = problem;
    contents->identity = status.identity;
    return problem;
}

const char *system_read_standard_input(Arena *arena, FileContents *contents) {
    const char *problem = read_pipe(arena, STREAM_INPUT, contents);
    contents->identity = system_identify_descriptor(STREAM_INPUT);
    return problem;
}
