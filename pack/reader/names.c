// Which names a pack may hold. One rule serves every system, since a pack is made on one and unpacked on another.
#include <string.h>

#include "format.h"
#include "hlslc_pack.h"

// Windows takes these for devices in every folder, and with any extension.
static bool is_device(const char *part, size_t length) {
    static const char devices[][8] = {"con", "prn", "aux", "nul", "com0", "lpt0", "conin$", "conout$"};
    char stem[8] = {0};
    size_t end = 0;
    while (end < length && part[end] != '.')
        end++;
    while (end > 0 && part[end - 1] == ' ')
        end--;
    for (size_t i = 0; i < end && end < sizeof stem; i++)
        stem[i] = (char)(part[i] >= 'A' && part[i] <= 'Z'   ? part[i] - 'A' + 'a'
                         : part[i] >= '1' && part[i] <= '9' ? '0'
                                                            : part[i]);
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++) {
        if (strcmp(stem, devices[i]) == 0)
            return true;
    }
    return false;
}

static const char *fault_of_part(const char *part, size_t length) {
    if (length == 0)
        return "it has an empty part";
    if (length == 2 && part[0] == '.' && part[1] == '.')
        return "it has '..' as a part";
    if (part[length - 1] == '.' || part[length - 1] == ' ')
        return "a part of it ends in a dot or a space, which Windows drops";
    return is_device(part, length) ? "a part of it names a device on Windows" : NULL;
}

const char *spvpack_fault_of_name(const char *name, size_t length) {
    if (length > HLSLC_PACK_LONGEST_NAME)
        return "it is longer than 1023 bytes";
    if (length > 0 && name[0] == '/')
        return "it is an absolute path";
    const char *fault = NULL;
    for (size_t start = 0, end = 0; end <= length && fault == NULL; end++) {
        if (end == length || name[end] == '/') {
            fault = fault_of_part(name + start, end - start);
            start = end + 1;
        } else if ((unsigned char)name[end] < ' ' || name[end] == '\x7F') {
            fault = "it holds a control character";
        } else if (name[end] == '\\' || name[end] == ':') {
            fault = "it holds a backslash or a colon";
        }
    }
    return fault;
}
