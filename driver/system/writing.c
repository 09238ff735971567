// Writes streams, and replaces files whole, on any system.
#include <assert.h>

#include "driver/system/native.h"

static const char *write_and_close(int descriptor, const char *bytes, size_t size) {
    const char *problem = native_write(descriptor, bytes, size), *late_problem = native_close(descriptor);
    return problem != NULL ? problem : late_problem;
}

const char *system_write_in_place(const Destination *destination, const void *bytes, size_t size) {
    if (destination->kind == DESTINATION_STREAM)
        return native_write(destination->descriptor, bytes, size);
    int descriptor = -1;
    const char *problem = native_open_to_write(destination->path, &descriptor);
    return problem != NULL ? problem : write_and_close(descriptor, bytes, size);
}

const char *system_write_stream(Stream stream, const void *bytes, size_t size) {
    return native_write((int)stream, bytes, size);
}

void system_print_error(const char *text) {
    (void)system_write_stream(STREAM_ERRORS, text, strlen(text)); // nobody is left to tell of a failure
}

void system_close(int descriptor) {
    (void)native_close(descriptor);
}

// A failure counts only if no folder below it exists: an outer one may be hidden, and another process may be first.
const char *system_create_folders(Arena *arena, const char *path) {
    const char *problem = NULL;
    for (const char *end = path + root_length(path); end < file_name_of(path); end++) {
        if (!is_path_separator(*end))
            continue;
        const char *folder = arena_copy_text(arena, path, (size_t)(end - path));
        const char *failure = native_create_folder(folder);
        bool exists = failure == NULL || system_identify_file(folder).kind != FILE_ABSENT;
        problem = exists ? NULL : problem != NULL ? problem : failure;
    }
    return problem;
}

// ---- Replacing a file

// It leaves out the output's own name, which may be as long as a name can be.
static const char *temporary_path(Arena *arena, const char *path, unsigned attempt) {
    return path_beside(arena, path, arena_format(arena, ".hlslc-%u-%u.tmp", native_process_id(), attempt));
}

const char *system_stage_file(Arena *arena, StagedFile *file, const Destination *destination, const void *bytes,
                              size_t size) {
    assert(destination->kind == DESTINATION_FILE && destination->problem == NULL);
    *file = (StagedFile){.path = destination->path,
                         .replaces = system_identify_file(destination->path).kind != FILE_ABSENT};
    for (unsigned attempt = 0;; attempt++) {
        const char *path = temporary_path(arena, file->path, attempt);
        int descriptor = -1;
        bool is_taken = false;
        const char *problem = native_create(path, file->replaces ? file->path : NULL, &descriptor, &is_taken);
        if (problem == NULL) {
            file->new_path = path;
            return write_and_close(descriptor, bytes, size);
        }
        if (!is_taken)
            return problem;
    }
}

void system_keep_old_file(Arena *arena, StagedFile *file) {
    bool is_taken = true;
    for (unsigned attempt = 0; file->replaces && is_taken; attempt++) {
        const char *path = temporary_path(arena, file->path, attempt);
        if (native_link(file->path, path, &is_taken) == NULL)
            file->old_path = path;
    }
}

// File systems take a rename over an existing file as the sign to write the new contents before the new name.
const char *system_commit_file(StagedFile *file) {
    assert(file->new_path != NULL);
    const char *problem = native_rename(file->new_path, file->path);
    if (problem == NULL)
        file->new_path = NULL;
    return problem;
}

void system_undo_commit(StagedFile *file) {
    assert(file->new_path == NULL);
    if (!file->replaces)
        native_remove(file->path);
    else if (file->old_path != NULL)
        (void)native_rename(file->old_path, file->path);
    file->old_path = NULL; // had the rename failed, it would be the only copy
}

void system_clear_staged_file(const StagedFile *file) {
    if (file->new_path != NULL)
        native_remove(file->new_path);
    if (file->old_path != NULL)
        native_remove(file->old_path);
}
