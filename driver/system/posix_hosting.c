// hosting.h on Linux and macOS.
#define _POSIX_C_SOURCE 200809L

#include <dlfcn.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver/system/hosting.h"

// glibc converts from the first without loading a module. On macOS, it would depend on the locale.
#ifdef __GLIBC__
#define WIDE_ENCODING "WCHAR_T"
#else
#define WIDE_ENCODING "UTF-32LE"
#endif

// The code pages that iconv knows by their numbers.
enum { FIRST_NATIONAL = 437, LAST_NATIONAL = 1258, FIRST_ISO_8859 = 28591, LAST_ISO_8859 = 28606 };

typedef struct EncodingName {
    char text[16];
} EncodingName;

// Off Windows, DXC heeds no code page but its own, so a client may pass any number and mean UTF-8.
static EncodingName name_encoding(uint32_t code_page) {
    switch (code_page) {
    case CODE_PAGE_UTF16: return (EncodingName){"UTF-16LE"};
    case CODE_PAGE_UTF16_BIG_ENDIAN: return (EncodingName){"UTF-16BE"};
    case CODE_PAGE_UTF32: return (EncodingName){WIDE_ENCODING};
    default: break;
    }
    EncodingName name = {"UTF-8"};
    if (code_page >= FIRST_NATIONAL && code_page <= LAST_NATIONAL)
        snprintf(name.text, sizeof name.text, "CP%u", code_page);
    if (code_page >= FIRST_ISO_8859 && code_page <= LAST_ISO_8859)
        snprintf(name.text, sizeof name.text, "ISO-8859-%u", code_page - FIRST_ISO_8859 + 1);
    return name;
}

Conversion system_convert_text(Bytes text, uint32_t from, uint32_t to, Bytes *converted) {
    // No byte becomes more than one character, nor a character more than four bytes.
    size_t room = text.size * sizeof(wchar_t);
    char *output = calloc(text.size + 1, sizeof(wchar_t)), *next = output, *input = (char *)text.start;
    if (output == NULL)
        return CONVERSION_NO_MEMORY;
    iconv_t converter = iconv_open(name_encoding(to).text, name_encoding(from).text);
    bool is_open = converter != (iconv_t)-1;
    bool is_converted = is_open && iconv(converter, &input, &text.size, &next, &room) != (size_t)-1;
    if (is_open)
        iconv_close(converter);
    if (!is_converted) {
        free(output);
        return CONVERSION_WRONG_ENCODING;
    }
    *converted = (Bytes){output, (size_t)(next - output)};
    return CONVERSION_DONE;
}

char *system_copy_for_client(const char *text) {
    return strdup(text);
}

char *system_read_variable(const char *name) {
    const char *value = getenv(name);
    return value == NULL ? NULL : strdup(value);
}

Function *system_load_function(const char *library_path, const char *name, const char **problem) {
    void *library = dlopen(library_path, RTLD_LAZY | RTLD_LOCAL);
    Function *function = library == NULL ? NULL : (Function *)dlsym(library, name);
    *problem = dlerror();
    return function;
}
