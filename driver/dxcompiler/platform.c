#define _POSIX_C_SOURCE 200809L

#include "driver/dxcompiler/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#define WIN32_NO_STATUS
#include <windows.h>

__declspec(dllimport) void *__stdcall CoTaskMemAlloc(size_t size); // its header claims many of our names

// The size of the result, or zero.
static size_t convert_once(Bytes text, uint32_t from, void *output, int capacity) {
    if (from == CODE_PAGE_WIDE)
        return (size_t)WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, (const wchar_t *)text.start,
                                           (int)(text.size / sizeof(wchar_t)), output, capacity, NULL, NULL);
    return sizeof(wchar_t) *
           (size_t)MultiByteToWideChar(from, MB_ERR_INVALID_CHARS, text.start, (int)text.size, output, capacity);
}

// Windows converts only to and from wide text.
Status convert_text(Bytes text, uint32_t from, uint32_t to, Bytes *converted) {
    if (from != CODE_PAGE_WIDE && to != CODE_PAGE_WIDE) {
        Bytes wide = {0};
        Status status = convert_text(text, from, CODE_PAGE_WIDE, &wide);
        if (status == STATUS_OK)
            status = convert_text(wide, CODE_PAGE_WIDE, to, converted);
        free((void *)wide.start);
        return status;
    }
    char *output = text.size < INT_MAX / 2 ? calloc(text.size + 1, sizeof(wchar_t)) : NULL;
    if (output == NULL)
        return STATUS_NO_MEMORY;
    size_t size = convert_once(text, from, output, (int)text.size * (from == CODE_PAGE_WIDE ? 2 : 1));
    if (size == 0 && text.size > 0) {
        free(output);
        return STATUS_WRONG_ENCODING;
    }
    *converted = (Bytes){output, size};
    return STATUS_OK;
}

char *copy_for_client(const char *text) {
    char *copy = CoTaskMemAlloc(strlen(text) + 1);
    return copy == NULL ? NULL : strcpy(copy, text);
}

Function *load_function(const char *library_path, const char *name, const char **problem) {
    HMODULE library = LoadLibraryA(library_path);
    *problem = library == NULL ? "it cannot be loaded" : "it is not DXC's library";
    return library == NULL ? NULL : (Function *)GetProcAddress(library, name);
}

#else

#include <dlfcn.h>
#include <iconv.h>

typedef struct EncodingName {
    char text[16];
} EncodingName;

static EncodingName name_encoding(uint32_t code_page) {
    switch (code_page) {
    case CODE_PAGE_UTF8: return (EncodingName){"UTF-8"};
    case CODE_PAGE_UTF16: return (EncodingName){"UTF-16LE"};
    case CODE_PAGE_UTF16_BIG_ENDIAN: return (EncodingName){"UTF-16BE"};
    case CODE_PAGE_UTF32: return (EncodingName){"WCHAR_T"};
    default: break;
    }
    EncodingName name;
    snprintf(name.text, sizeof name.text, "CP%u", code_page);
    return name;
}

Status convert_text(Bytes text, uint32_t from, uint32_t to, Bytes *converted) {
    // No byte becomes more than one character, nor a character more than four bytes.
    size_t room = text.size * sizeof(wchar_t);
    char *output = calloc(text.size + 1, sizeof(wchar_t)), *next = output, *input = (char *)text.start;
    if (output == NULL)
        return STATUS_NO_MEMORY;
    iconv_t converter = iconv_open(name_encoding(to).text, name_encoding(from).text);
    bool is_open = converter != (iconv_t)-1;
    bool is_converted = is_open && iconv(converter, &input, &text.size, &next, &room) != (size_t)-1;
    if (is_open)
        iconv_close(converter);
    if (!is_converted) {
        free(output);
        return STATUS_WRONG_ENCODING;
    }
    *converted = (Bytes){output, (size_t)(next - output)};
    return STATUS_OK;
}

char *copy_for_client(const char *text) {
    return strdup(text);
}

Function *load_function(const char *library_path, const char *name, const char **problem) {
    void *library = dlopen(library_path, RTLD_LAZY | RTLD_LOCAL);
    Function *function = library == NULL ? NULL : (Function *)dlsym(library, name);
    *problem = dlerror();
    return function;
}

#endif
