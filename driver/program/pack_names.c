// From the paths that users give to the names in a pack, alike on every system.
#include <ctype.h>

#include "driver/program/pack.h"

static size_t drive_length(const char *path) {
    return isalpha((unsigned char)path[0]) && path[1] == ':' && (path[2] == '/' || path[2] == '\\') ? 2 : 0;
}

// The length of all that must stay at the start: a drive, a slash, and each `../`.
static size_t start_length(const char *path) {
    size_t length = drive_length(path);
    length += path[length] == '/';
    while (strncmp(path + length, "../", 3) == 0)
        length += 3;
    return length;
}

const char *tidy_path(Arena *arena, const char *path) {
    char *tidy = arena_allocate(arena, strlen(path) + 2);
    size_t length = drive_length(path);
    memcpy(tidy, path, length);
    const char *part = path + length;
    if (*part == '/' || *part == '\\')
        tidy[length++] = '/';
    for (size_t size = 0; *part != '\0'; part += size + (part[size] != '\0')) {
        size = strcspn(part, "/\\");
        if (size == 2 && strncmp(part, "..", 2) == 0 && length > start_length(tidy)) {
            do
                tidy[--length] = '\0';
            while (length > 0 && tidy[length - 1] != '/');
        } else if (size > 1 || (size == 1 && *part != '.')) {
            memcpy(tidy + length, part, size);
            length += size;
            tidy[length++] = '/';
        }
    }
    if (length > drive_length(tidy) + 1)
        tidy[length - 1] = '\0';
    return tidy;
}

const char *path_without_start(const char *path) {
    return path + start_length(path);
}

// By their spelling, since a batch's folders need not exist, or else by what they are.
static bool is_same_folder(const char *first, const char *second) {
    return strcmp(first, second) == 0 || is_same_file(system_identify_file(first[0] != '\0' ? first : "."),
                                                      system_identify_file(second[0] != '\0' ? second : "."));
}

const char *path_under(Arena *arena, const char *path, const char *root) {
    for (const char *rest = path_without_start(path);; rest = strchr(rest, '/') + 1) {
        if (is_same_folder(tidy_path(arena, arena_copy_text(arena, path, (size_t)(rest - path))), root))
            return rest;
        if (strchr(rest, '/') == NULL)
            return NULL;
    }
}
