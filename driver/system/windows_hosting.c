// hosting.h on Windows.
#include <limits.h>
#include <stdlib.h>

#include "driver/system/hosting.h"
#include "driver/system/windows.h"

__declspec(dllimport) void *__stdcall CoTaskMemAlloc(size_t size); // its header claims many of our names

// The size of the result, or zero.
static size_t convert_once(Bytes text, uint32_t from, void *output, int capacity) {
    if (from == CODE_PAGE_WIDE && text.size % sizeof(wchar_t) != 0)
        return 0;
    if (from == CODE_PAGE_WIDE)
        return (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, (const wchar_t *)text.start,
                                           (int)(text.size / sizeof(wchar_t)), output, capacity, NULL, NULL);
    return sizeof(wchar_t) *
           (size_t)MultiByteToWideChar(from, MB_ERR_INVALID_CHARS, text.start, (int)text.size, output, capacity);
}

// To UTF-16 from the two encodings that Windows has numbers for, but does not convert. The size of the result, or zero.
static size_t recode_units(Bytes text, uint32_t from, wchar_t *output) {
    enum { PLANE_SIZE = 0x10000, PLANE_COUNT = 17, HALF_BITS = 10 };
    size_t unit = from == CODE_PAGE_UTF32 ? 4 : 2, count = 0;
    for (size_t offset = 0; offset < text.size; offset += unit) {
        uint32_t code = 0;
        if (text.size - offset < unit)
            return 0;
        memcpy(&code, text.start + offset, unit);
        if (code >= PLANE_COUNT * PLANE_SIZE)
            return 0;
        if (code >= PLANE_SIZE) {
            output[count++] = HIGH_SURROGATE_START + ((code - PLANE_SIZE) >> HALF_BITS);
            code = LOW_SURROGATE_START + code % (1 << HALF_BITS);
        }
        output[count++] = from == CODE_PAGE_UTF32 ? code : _byteswap_ushort(code);
    }
    return count * sizeof *output;
}

// Windows converts only to and from wide text.
Conversion system_convert_text(Bytes text, uint32_t from, uint32_t to, Bytes *converted) {
    if (from != CODE_PAGE_WIDE && to != CODE_PAGE_WIDE) {
        Bytes wide = {0};
        Conversion status = system_convert_text(text, from, CODE_PAGE_WIDE, &wide);
        if (status == CONVERSION_DONE)
            status = system_convert_text(wide, CODE_PAGE_WIDE, to, converted);
        free((void *)wide.start);
        return status;
    }
    char *output = text.size < INT_MAX / 2 ? calloc(text.size + 1, sizeof(wchar_t)) : NULL;
    if (output == NULL)
        return CONVERSION_NO_MEMORY;
    size_t size = from == CODE_PAGE_UTF32 || from == CODE_PAGE_UTF16_BIG_ENDIAN
                      ? recode_units(text, from, (wchar_t *)output)
                      : convert_once(text, from, output, (int)text.size * (from == CODE_PAGE_WIDE ? 2 : 1));
    if (size == 0 && text.size > 0) {
        free(output);
        return CONVERSION_WRONG_ENCODING;
    }
    *converted = (Bytes){output, size};
    return CONVERSION_DONE;
}

char *system_copy_for_client(const char *text) {
    char *copy = CoTaskMemAlloc(strlen(text) + 1);
    return copy == NULL ? NULL : strcpy(copy, text);
}

// Not getenv: the engine may have a C runtime of its own, and ours would not see what it sets.
char *system_read_variable(const char *name) {
    wchar_t *wide_name = windows_widen(name);
    DWORD length = wide_name == NULL ? 0 : GetEnvironmentVariableW(wide_name, NULL, 0);
    wchar_t *wide = length == 0 ? NULL : calloc(length, sizeof *wide);
    char *value =
        wide != NULL && GetEnvironmentVariableW(wide_name, wide, length) < length ? windows_narrow(wide) : NULL;
    free(wide);
    free(wide_name);
    return value;
}

// By its full path, so that what it needs is sought beside it.
Function *system_load_function(const char *library_path, const char *name, const char **problem) {
    wchar_t *wide = windows_widen(library_path), *full = wide == NULL ? NULL : _wfullpath(NULL, wide, 0);
    HMODULE library = full == NULL ? NULL : LoadLibraryExW(full, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    Function *function = library == NULL ? NULL : (Function *)GetProcAddress(library, name);
    *problem = windows_problem(function != NULL);
    free(full);
    free(wide);
    return function;
}
