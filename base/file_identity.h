// What a file is, whichever path or link leads to it.
#pragma once

#include "base/names.h"

typedef enum FileKind { FILE_ABSENT, FILE_REGULAR, FILE_FOLDER, FILE_DEVICE, FILE_PIPE } FileKind;

typedef struct FileIdentity {
    FileKind kind;
    uint64_t device, number; // the number is zero where the system, or the library's caller, gives none
} FileIdentity;

static inline bool is_same_file(FileIdentity left, FileIdentity right) {
    return left.number != 0 && left.number == right.number && left.device == right.device;
}

// A key for a map. No path has the same one, since the spelling starts with a zero byte.
static inline uint32_t intern_identity(NameTable *names, Arena *arena, FileIdentity file) {
    const uint64_t spelling[] = {0, file.device, file.number};
    return names_intern(names, arena, (const char *)spelling, sizeof spelling)->id;
}
