// IDxcIncludeHandler: the default one, and anyone's as the compiler's includer.
#pragma once

#include "base/options.h"
#include "driver/dxcompiler/blob.h"

Interface *create_default_include_handler(void);

typedef struct Includes {
    Interface *handler; // without one, as in DXC, no file is found
    const char *source_name;
    StringList folders;
    // These are for the caller to release at the end.
    Interface *last_text;
    Interface *refused; // an argument list of the paths that were offered since a file was last found, or NULL
} Includes;

// The function of an hlslc_includer whose user is an Includes.
bool read_include(void *includes, const char *path, const char **bytes, size_t *size);

// The text as UTF-8 without its terminators, which lasts as long as `*blob`.
Status decode_source(EncodedBytes source, Interface **blob, Bytes *text);
