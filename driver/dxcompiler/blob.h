// IDxcBlob, IDxcBlobEncoding, IDxcBlobUtf8 and IDxcBlobWide. As in DXC, the size of terminated text counts the
// terminator, unless the text is empty.
#pragma once

#include "driver/dxcompiler/com.h"
#include "driver/system/hosting.h"

extern const Guid blob_id, wide_blob_id;

typedef struct EncodedBytes {
    Bytes bytes;
    uint32_t code_page;
    bool is_known;
} EncodedBytes;

// Of anyone's blob.
EncodedBytes blob_contents(Interface *blob);

// UTF-8 and wide text lose a byte order mark and gain a terminator.
Status copy_to_blob(EncodedBytes contents, Interface **blob);
// These do not copy. The second has the IMalloc free the bytes, or free() if that is NULL; after a failure they are
// still the caller's.
Status pin_as_blob(EncodedBytes contents, Interface **blob);
Status move_to_blob(EncodedBytes contents, Interface *allocator, Interface **blob);
Status slice_blob(Interface *whole, uint32_t offset, uint32_t size, Interface **blob);
// `code_page` is NULL where it is not known. UTF-8 and wide text lose a byte order mark.
Status load_blob(const wchar_t *path, const uint32_t *code_page, Interface **blob);
// To UTF-8 or wide text. Text of no stated encoding is UTF-8, unless its byte order mark says otherwise.
Status convert_to_blob(EncodedBytes text, uint32_t code_page, Interface **blob);

Bytes bytes_of_wide(const wchar_t *string);
// For free().
Status widen(const char *string, wchar_t **wide);
Status narrow(const wchar_t *wide, char **string);
