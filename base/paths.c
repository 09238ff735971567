// Takes paths apart, without asking the file system.
#include "base/paths.h"

#include "base/names.h"

bool is_path_separator(char character) {
    return character == '/' || character == PATH_SEPARATOR;
}

bool starts_with_drive(const char *path) {
    return HAS_WINDOWS_PATHS && to_lower_case(path[0]) >= 'a' && to_lower_case(path[0]) <= 'z' && path[1] == ':';
}

size_t root_length(const char *path) {
    if (starts_with_drive(path))
        return is_path_separator(path[2]) ? 3 : 2;
    if (!is_path_separator(path[0]))
        return 0;
    return HAS_WINDOWS_PATHS && is_path_separator(path[1]) ? 2 : 1;
}

const char *file_name_of(const char *path) {
    const char *root_end = path + root_length(path), *name = path + strlen(path);
    while (name != root_end && !is_path_separator(name[-1]))
        name--;
    return name;
}
