// How this system spells a path.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef _WIN32
#define PATH_SEPARATORS "\\/"
#else
#define PATH_SEPARATORS "/"
#endif
#define PATH_SEPARATOR (PATH_SEPARATORS[0])
#define HAS_WINDOWS_PATHS (PATH_SEPARATOR == '\\')

bool is_path_separator(char character);
// As in `C:`, and only on Windows.
bool starts_with_drive(const char *path);
// The length of `/`, or on Windows also of `\`, `C:`, `C:\` or a network's `\\`. Zero for a path that can follow a
// folder's.
size_t root_length(const char *path);
// What follows the root and the last separator.
const char *file_name_of(const char *path);
