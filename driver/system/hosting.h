// What libdxcompiler needs of the system, as a guest in an engine's process.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

enum {
    CODE_PAGE_UNKNOWN = 0, // also for what is not text
    CODE_PAGE_UTF16 = 1200,
    CODE_PAGE_UTF16_BIG_ENDIAN = 1201,
    CODE_PAGE_UTF32 = 12000,
    CODE_PAGE_UTF8 = 65001,
    CODE_PAGE_WIDE = sizeof(wchar_t) == 2 ? CODE_PAGE_UTF16 : CODE_PAGE_UTF32,
};

typedef struct Bytes {
    const char *start;
    size_t size;
} Bytes;

typedef enum Conversion { CONVERSION_DONE, CONVERSION_NO_MEMORY, CONVERSION_WRONG_ENCODING } Conversion;

// `to` is UTF-8 or wide, and not the same as `from`. The result is for free(), and a zero character follows it.
Conversion system_convert_text(Bytes text, uint32_t from, uint32_t to, Bytes *converted);
// A copy that the client frees with CoTaskMemFree, or NULL.
char *system_copy_for_client(const char *text);
// A copy of an environment variable for free(), or NULL if it is not set.
char *system_read_variable(const char *name);

typedef void Function(void);
// The library stays loaded, since its objects may outlive all of ours. NULL if it or the function is missing.
Function *system_load_function(const char *library_path, const char *name, const char **problem);
