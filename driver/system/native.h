// What reading.c and writing.c ask of posix_*.c or of windows_*.c. A function that can fail returns what went wrong, or
// NULL. On Windows, a descriptor is a Stream or a handle.
#pragma once

#include "base/paths.h"
#include "driver/system/system.h"

// ---- Reading

typedef struct FileStatus {
    FileIdentity identity;
    uint64_t size;
} FileStatus;

// Both systems give these words.
#define IS_A_FOLDER "Is a directory"
#define NO_MEMORY "Cannot allocate memory"

const char *native_examine(const char *path, FileStatus *status);
const char *native_open_to_read(const char *path, int *descriptor);
// The count is zero only at the end.
const char *native_read(int descriptor, void *bytes, size_t room, size_t *count);
const char *native_close(int descriptor);

// ---- Writing

// These two set `is_taken` where they fail since the new path exists.
// The file gets what the system can keep of the permissions of `model`, unless that is NULL.
const char *native_create(const char *path, const char *model, int *descriptor, bool *is_taken);
const char *native_link(const char *path, const char *new_path, bool *is_taken);
const char *native_open_to_write(const char *path, int *descriptor);
// All of the bytes. It fails once an interrupt is held.
const char *native_write(int descriptor, const char *bytes, size_t size);
// In one step, also over an existing file.
const char *native_rename(const char *path, const char *new_path);
void native_remove(const char *path);
const char *native_create_folder(const char *path);

static inline const char *path_beside(Arena *arena, const char *path, const char *name) {
    return arena_format(arena, "%.*s%s", (int)(file_name_of(path) - path), path, name);
}

// ---- The process

uint32_t native_process_id(void);
bool native_has_held_interrupt(void);
