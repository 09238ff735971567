// What this library needs of Windows or POSIX.
#pragma once

#include "driver/dxcompiler/com.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#define PATH_SEPARATOR '\\'
#else
#define EXPORTED __attribute__((visibility("default")))
#define PATH_SEPARATOR '/'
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

// `to` is UTF-8 or wide, and not the same as `from`. The result is for free(), and a zero character follows it.
Status convert_text(Bytes text, uint32_t from, uint32_t to, Bytes *converted);
// A copy that the client frees with CoTaskMemFree, or NULL.
char *copy_for_client(const char *text);

typedef void Function(void);
// The library stays loaded, since its objects may outlive all of ours. NULL if it or the function is missing.
Function *load_function(const char *library_path, const char *name, const char **problem);
