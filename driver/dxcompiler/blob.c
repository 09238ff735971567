#include "driver/dxcompiler/blob.h"

#include <setjmp.h>
#include <stdlib.h>
#include <wchar.h>

#include "driver/system/system.h"

const Guid blob_id = GUID_OF(0x8BA5FB08, 0x5195, 0x40E2, 0xAC58, 0x0D989C3A0102);
static const Guid encoded_blob_id = GUID_OF(0x7241D424, 0x2646, 0x4191, 0x97C0, 0x98E96E42FC68);
static const Guid utf8_blob_id = GUID_OF(0x3DA636C9, 0xBA71, 0x4024, 0xA301, 0x30CBF125305B);
const Guid wide_blob_id = GUID_OF(0xA3F84EAB, 0x0FAA, 0x497E, 0xA39C, 0xEE6ED60B2D84);

// Each of the interfaces has the start of this table.
typedef struct BlobMethods {
    UnknownMethods unknown;
    const void *(COM_CALL *get_pointer)(Interface *self);
    size_t(COM_CALL *get_size)(Interface *self);
    Status(COM_CALL *get_encoding)(Interface *self, Boolean *is_known, uint32_t *code_page);
    const void *(COM_CALL *get_string)(Interface *self);
    size_t(COM_CALL *get_string_length)(Interface *self);
} BlobMethods;

typedef enum Ownership { BYTES_BORROWED, BYTES_FROM_MALLOC, BYTES_FROM_ALLOCATOR } Ownership;

typedef struct Blob {
    Object object;
    EncodedBytes contents;
    Ownership ownership;
    Interface *keeper; // the allocator, or the blob that the bytes are borrowed from, or NULL
} Blob;

static const wchar_t terminator = L'\0';

// Zero for an encoding that has no interface of its own.
static size_t character_size(uint32_t code_page) {
    return code_page == CODE_PAGE_WIDE ? sizeof(wchar_t) : code_page == CODE_PAGE_UTF8;
}

static bool is_terminated(Bytes text, size_t unit) {
    return unit > 0 && text.size >= unit && memcmp(text.start + text.size - unit, &terminator, unit) == 0;
}

static const void *COM_CALL get_pointer(Interface *self) {
    const Blob *blob = object_of(self);
    return blob->contents.bytes.start;
}

static size_t COM_CALL get_size(Interface *self) {
    const Blob *blob = object_of(self);
    return blob->contents.bytes.size;
}

static Status COM_CALL get_encoding(Interface *self, Boolean *is_known, uint32_t *code_page) {
    if (is_known == NULL || code_page == NULL)
        return STATUS_NULL_POINTER;
    const Blob *blob = object_of(self);
    *is_known = blob->contents.is_known;
    *code_page = blob->contents.code_page;
    return STATUS_OK;
}

static const void *COM_CALL get_string(Interface *self) {
    return get_size(self) == 0 ? &terminator : get_pointer(self);
}

static size_t COM_CALL get_string_length(Interface *self) {
    const Blob *blob = object_of(self);
    return get_size(self) == 0 ? 0 : get_size(self) / character_size(blob->contents.code_page) - 1;
}

static void clear_blob(Object *object) {
    const Blob *blob = (Blob *)object;
    void *bytes = (void *)blob->contents.bytes.start;
    if (blob->ownership == BYTES_FROM_MALLOC)
        free(bytes);
    if (blob->ownership == BYTES_FROM_ALLOCATOR)
        METHODS(AllocatorMethods, blob->keeper)->free(blob->keeper, bytes);
    release(blob->keeper);
}

static const BlobMethods methods = {OBJECT_METHODS, get_pointer, get_size, get_encoding, get_string, get_string_length};

#define BLOB_CLASS(string_id) \
    { sizeof(Blob), {{&blob_id, &methods}, {&encoded_blob_id, &methods}, {string_id, &methods}}, clear_blob }

static const Class *class_of(EncodedBytes contents) {
    static const Class plain = BLOB_CLASS(NULL), utf8 = BLOB_CLASS(&utf8_blob_id), wide = BLOB_CLASS(&wide_blob_id);
    size_t unit = character_size(contents.code_page);
    if (unit == 0 || (contents.bytes.size > 0 && !is_terminated(contents.bytes, unit)))
        return &plain;
    return unit == 1 ? &utf8 : &wide;
}

static Status create_blob(EncodedBytes contents, Ownership ownership, Interface *keeper, Interface **created) {
    Blob *blob = create_object(class_of(contents));
    if (blob == NULL)
        return STATUS_NO_MEMORY;
    blob->contents = contents;
    blob->ownership = ownership;
    blob->keeper = retain(keeper);
    *created = (Interface *)blob;
    return STATUS_OK;
}

// Takes the bytes, also where it fails.
static Status create_own_blob(EncodedBytes contents, Interface **blob) {
    Status status = create_blob(contents, BYTES_FROM_MALLOC, NULL, blob);
    if (status != STATUS_OK)
        free((void *)contents.bytes.start);
    return status;
}

static EncodedBytes without_byte_order_mark(EncodedBytes text) {
    // UTF-32's starts as UTF-16's does.
    static const EncodedBytes marks[] = {{{"\xEF\xBB\xBF", 3}, CODE_PAGE_UTF8, true},
                                         {{"\xFF\xFE\0\0", 4}, CODE_PAGE_UTF32, true},
                                         {{"\xFF\xFE", 2}, CODE_PAGE_UTF16, true},
                                         {{"\xFE\xFF", 2}, CODE_PAGE_UTF16_BIG_ENDIAN, true}};
    for (const EncodedBytes *mark = marks; mark != marks + COUNT_OF(marks); mark++) {
        size_t size = mark->bytes.size;
        if ((text.code_page == CODE_PAGE_UNKNOWN || text.code_page == mark->code_page) && text.bytes.size >= size &&
            memcmp(text.bytes.start, mark->bytes.start, size) == 0)
            return (EncodedBytes){{text.bytes.start + size, text.bytes.size - size}, mark->code_page, true};
    }
    return text;
}

EncodedBytes blob_contents(Interface *blob) {
    const BlobMethods *table = blob->methods;
    EncodedBytes contents = {.bytes = {table->get_pointer(blob), table->get_size(blob)}};
    Interface *encoded = NULL;
    if (query(blob, &encoded_blob_id, &encoded) < 0 || encoded == NULL)
        return contents;
    // Clients that declare the interfaces for themselves may take BOOL for an int everywhere.
    union {
        Boolean flag;
        int32_t room;
    } known = {.room = 0};
    uint32_t code_page = CODE_PAGE_UNKNOWN;
    contents.is_known =
        METHODS(BlobMethods, encoded)->get_encoding(encoded, &known.flag, &code_page) >= 0 && known.room;
    contents.code_page = contents.is_known ? code_page : CODE_PAGE_UNKNOWN;
    release(encoded);
    return contents;
}

// Where the encoding is stated, and has an interface of its own.
static EncodedBytes without_needless_mark(EncodedBytes contents) {
    return character_size(contents.code_page) > 0 ? without_byte_order_mark(contents) : contents;
}

static Status copy_with_padding(EncodedBytes contents, size_t padding, Interface **blob) {
    if (contents.bytes.size == 0)
        return create_blob((EncodedBytes){{0}, contents.code_page, contents.is_known}, BYTES_BORROWED, NULL, blob);
    // Clients also read a file's blob as a string, so there is always a terminator past the end.
    char *copy = calloc(contents.bytes.size + sizeof terminator, 1);
    if (copy == NULL)
        return STATUS_NO_MEMORY;
    memcpy(copy, contents.bytes.start, contents.bytes.size);
    contents.bytes = (Bytes){copy, contents.bytes.size + padding};
    return create_own_blob(contents, blob);
}

Status copy_to_blob(EncodedBytes contents, Interface **blob) {
    size_t unit = character_size(contents.code_page);
    contents = without_needless_mark(contents);
    return copy_with_padding(contents, is_terminated(contents.bytes, unit) ? 0 : unit, blob);
}

Status pin_as_blob(EncodedBytes contents, Interface **blob) {
    contents = without_needless_mark(contents);
    if (contents.bytes.size == 0)
        contents.bytes.start = NULL;
    return create_blob(contents, BYTES_BORROWED, NULL, blob);
}

Status move_to_blob(EncodedBytes contents, Interface *allocator, Interface **blob) {
    return create_blob(contents, allocator == NULL ? BYTES_FROM_MALLOC : BYTES_FROM_ALLOCATOR, allocator, blob);
}

Status slice_blob(Interface *whole, uint32_t offset, uint32_t size, Interface **blob) {
    if (offset == 0 && size == 0) {
        *blob = retain(whole);
        return STATUS_OK;
    }
    Bytes bytes = blob_contents(whole).bytes;
    if (offset > bytes.size || size > bytes.size - offset)
        return STATUS_WRONG_ARGUMENT;
    return create_blob((EncodedBytes){.bytes = {bytes.start + offset, size}}, BYTES_BORROWED, whole, blob);
}

static void give_up(void *escape) {
    longjmp(*(jmp_buf *)escape, 1);
}

static Status read_file(Arena *arena, const char *path, FileContents *file) {
    jmp_buf escape;
    arena->on_exhausted = give_up;
    arena->owner = &escape;
    if (setjmp(escape) != 0)
        return STATUS_NO_MEMORY;
    if (system_read_file(arena, path, file) == NULL)
        return STATUS_OK;
    return file->problem == NULL ? STATUS_NO_FILE : STATUS_UNREADABLE;
}

Status load_blob(const wchar_t *path, const uint32_t *code_page, Interface **blob) {
    char *narrow_path = NULL;
    Arena arena = {0};
    FileContents file = {0};
    Status status = narrow(path, &narrow_path);
    if (status == STATUS_OK)
        status = read_file(&arena, narrow_path, &file);
    EncodedBytes contents = {{file.bytes, file.size}, code_page ? *code_page : CODE_PAGE_UNKNOWN, code_page != NULL};
    if (status == STATUS_OK)
        status = copy_with_padding(without_needless_mark(contents), 0, blob);
    arena_release(&arena);
    free(narrow_path);
    return status;
}

static Status convert_text(Bytes text, uint32_t from, uint32_t to, Bytes *converted) {
    static const Status statuses[] = {[CONVERSION_DONE] = STATUS_OK,
                                      [CONVERSION_NO_MEMORY] = STATUS_NO_MEMORY,
                                      [CONVERSION_WRONG_ENCODING] = STATUS_WRONG_ENCODING};
    return statuses[system_convert_text(text, from, to, converted)];
}

Status convert_to_blob(EncodedBytes text, uint32_t code_page, Interface **blob) {
    text = without_byte_order_mark(text);
    uint32_t from = text.code_page == CODE_PAGE_UNKNOWN ? CODE_PAGE_UTF8 : text.code_page;
    EncodedBytes result = {text.bytes, code_page, true};
    if (text.bytes.size == 0)
        return create_blob((EncodedBytes){{(const char *)&terminator, 0}, code_page, true}, BYTES_BORROWED, NULL, blob);
    if (from == code_page)
        return copy_to_blob(result, blob);
    Status status = convert_text(text.bytes, from, code_page, &result.bytes);
    if (status != STATUS_OK)
        return status;
    if (!is_terminated(result.bytes, character_size(code_page)))
        result.bytes.size += character_size(code_page);
    return create_own_blob(result, blob);
}

Bytes bytes_of_wide(const wchar_t *string) {
    return (Bytes){(const char *)string, wcslen(string) * sizeof *string};
}

Status widen(const char *string, wchar_t **wide) {
    Bytes converted = {0};
    Status status = convert_text((Bytes){string, strlen(string)}, CODE_PAGE_UTF8, CODE_PAGE_WIDE, &converted);
    *wide = (wchar_t *)converted.start;
    return status;
}

Status narrow(const wchar_t *wide, char **string) {
    Bytes converted = {0};
    Status status = convert_text(bytes_of_wide(wide), CODE_PAGE_WIDE, CODE_PAGE_UTF8, &converted);
    *string = (char *)converted.start;
    return status;
}
