// From the paths that users give to the names in a pack, alike on every system.
#include <ctype.h>

#include "base/paths.h"
#include "driver/program/pack.h"

// On Windows, a network's \\server\share counts as a drive.
static size_t drive_length(const char *path) {
    if (root_length(path) == 2 && is_path_separator(path[0])) {
        size_t length = 2 + strcspn(path + 2, PATH_SEPARATORS);
        return path[length] == '\0' ? length : length + 1 + strcspn(path + length + 1, PATH_SEPARATORS);
    }
    return isalpha((unsigned char)path[0]) && path[1] == ':' && (path[2] == '/' || path[2] == '\\') ? 2 : 0;
}

// \\?\C:\a is C:\a, and \\?\UNC\server is \\server.
static const char *without_long_prefix(Arena *arena, const char *path) {
    if (!HAS_WINDOWS_PATHS || strncmp(path, "\\\\?\\", 4) != 0)
        return path;
    if (strncmp(path + 4, "UNC\\", 4) == 0)
        return arena_format(arena, "\\%s", path + 7);
    return starts_with_drive(path + 4) ? path + 4 : path;
}

// On Windows, C:a starts at the working folder of that drive. Elsewhere it is a name that no pack can hold.
static const char *with_folder_of_drive(Arena *arena, const char *path) {
    if (!starts_with_drive(path) || is_path_separator(path[2]))
        return path;
    return arena_format(arena, "%s/%s", system_working_folder(arena, path[0]), path + 2);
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
    path = with_folder_of_drive(arena, without_long_prefix(arena, path));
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

bool names_folder(const char *path) {
    const char *end = path + strlen(path), *part = end;
    while (part > path && part[-1] != '/' && part[-1] != '\\')
        part--;
    return part == end || strcmp(part, ".") == 0 || strcmp(part, "..") == 0;
}

const char *path_without_start(const char *path) {
    return path + start_length(path);
}

static const char *absolute_path(Arena *arena, const char *path, const char *working_folder) {
    bool is_absolute = starts_with_drive(path) || drive_length(path) > 0 || path[0] == '/' || path[0] == '\\' ||
                       working_folder[0] == '\0';
    return tidy_path(arena, is_absolute ? path : arena_format(arena, "%s/%s", working_folder, path));
}

// Of the tidy path up to `end`.
static const char *folder_before(Arena *arena, const char *path, const char *end) {
    return tidy_path(arena, arena_copy_text(arena, path, (size_t)(end - path)));
}

// By what they are. A batch's folders need not exist, though, and then their names and the folders above them count.
static bool is_same_folder(Arena *arena, const char *first, const char *second) {
    while (strcmp(first, second) != 0) {
        FileIdentity one = system_identify_file(first), other = system_identify_file(second);
        const char *name = strrchr(first, '/'), *other_name = strrchr(second, '/');
        if (one.kind != FILE_ABSENT || name == NULL || other_name == NULL || name[1] == '\0' ||
            strcmp(name, other_name) != 0)
            return is_same_file(one, other);
        first = folder_before(arena, first, name + 1);
        second = folder_before(arena, second, other_name + 1);
    }
    return true;
}

static const char *path_under_root(Arena *arena, const char *path, const char *root) {
    for (const char *rest = path_without_start(path);; rest = strchr(rest, '/') + 1) {
        if (is_same_folder(arena, folder_before(arena, path, rest), root))
            return rest;
        if (strchr(rest, '/') == NULL)
            return NULL;
    }
}

const char *path_under(Arena *arena, const char *path, StringList roots, const char *working_folder) {
    const char *whole = absolute_path(arena, path, working_folder), *shortest = NULL;
    FOR_EACH(root, roots) {
        const char *rest = path_under_root(arena, whole, absolute_path(arena, *root, working_folder));
        if (rest != NULL && (shortest == NULL || rest > shortest))
            shortest = rest;
    }
    return shortest;
}
