// IDxcUtils, and the older IDxcLibrary, which has many of its methods in another order.
#include "driver/dxcompiler/arguments.h"
#include "driver/dxcompiler/classes.h"
#include "driver/dxcompiler/includes.h"

static const Guid utilities_id = GUID_OF(0x4605C4CB, 0x2019, 0x492A, 0xADA4, 0x65F20BB7D67F);
static const Guid old_utilities_id = GUID_OF(0xE5204DC7, 0xD18C, 0x4C3C, 0xBDFB, 0x851673980FE7);

typedef Status COM_CALL Slice(Interface *self, Interface *whole, uint32_t offset, uint32_t size, Interface **blob);
typedef Status COM_CALL FromBytes(Interface *self, const char *start, uint32_t size, uint32_t code_page,
                                  Interface **blob);
typedef Status COM_CALL Move(Interface *self, const char *start, Interface *allocator, uint32_t size,
                             uint32_t code_page, Interface **blob);
typedef Status COM_CALL Load(Interface *self, const wchar_t *path, const uint32_t *code_page, Interface **blob);
typedef Status COM_CALL FromBlob(Interface *self, Interface *blob, Interface **made);
typedef Status COM_CALL Create(Interface *self, Interface **made);

typedef struct UtilitiesMethods {
    UnknownMethods unknown;
    Slice *slice;
    FromBytes *pin;
    Move *move;
    FromBytes *copy;
    Load *load;
    FromBlob *create_stream;
    Create *create_handler;
    FromBlob *to_utf8, *to_wide;
    Status(COM_CALL *get_container_part)(Interface *self, const void *shader, uint32_t part, void **start,
                                         uint32_t *size);
    Status(COM_CALL *create_reflection)(Interface *self, const void *shader, const Guid *id, Interface **reflection);
    Status(COM_CALL *build_arguments)(Interface *self, const wchar_t *name, const wchar_t *entry_point,
                                      const wchar_t *profile, const wchar_t *const *flags, uint32_t flag_count,
                                      const Macro *macros, uint32_t macro_count, Interface **list);
    Status(COM_CALL *get_debug_contents)(Interface *self, Interface *debug, Interface **hash, Interface **container);
} UtilitiesMethods;

typedef struct OldUtilitiesMethods {
    UnknownMethods unknown;
    Status(COM_CALL *set_allocator)(Interface *self, Interface *allocator);
    Slice *slice;
    Load *load;
    FromBytes *pin, *copy;
    Move *move;
    Create *create_handler;
    FromBlob *create_stream, *to_utf8, *to_wide;
} OldUtilitiesMethods;

static Status COM_CALL slice(Interface *self, Interface *whole, uint32_t offset, uint32_t size, Interface **blob) {
    (void)self;
    return clear_output(blob) && whole != NULL ? slice_blob(whole, offset, size, blob) : STATUS_NULL_POINTER;
}

static bool can_make_blob(const char *start, uint32_t size, Interface **blob) {
    return clear_output(blob) && (start != NULL || size == 0);
}

static Status COM_CALL pin(Interface *self, const char *start, uint32_t size, uint32_t code_page, Interface **blob) {
    (void)self;
    EncodedBytes contents = {{start, size}, code_page, true};
    return can_make_blob(start, size, blob) ? pin_as_blob(contents, blob) : STATUS_NULL_POINTER;
}

static Status COM_CALL move(Interface *self, const char *start, Interface *allocator, uint32_t size, uint32_t code_page,
                            Interface **blob) {
    (void)self;
    EncodedBytes contents = {{start, size}, code_page, true};
    return can_make_blob(start, size, blob) ? move_to_blob(contents, allocator, blob) : STATUS_NULL_POINTER;
}

static Status COM_CALL copy(Interface *self, const char *start, uint32_t size, uint32_t code_page, Interface **blob) {
    (void)self;
    EncodedBytes contents = {{start, size}, code_page, true};
    return can_make_blob(start, size, blob) ? copy_to_blob(contents, blob) : STATUS_NULL_POINTER;
}

static Status COM_CALL load(Interface *self, const wchar_t *path, const uint32_t *code_page, Interface **blob) {
    (void)self;
    return clear_output(blob) && path != NULL ? load_blob(path, code_page, blob) : STATUS_NULL_POINTER;
}

static Status COM_CALL create_handler(Interface *self, Interface **handler) {
    (void)self;
    if (handler == NULL)
        return STATUS_NULL_POINTER;
    *handler = create_default_include_handler();
    return *handler == NULL ? STATUS_NO_MEMORY : STATUS_OK;
}

static Status convert(Interface *blob, uint32_t code_page, Interface **text) {
    return clear_output(text) && blob != NULL ? convert_to_blob(blob_contents(blob), code_page, text)
                                              : STATUS_NULL_POINTER;
}

static Status COM_CALL to_utf8(Interface *self, Interface *blob, Interface **text) {
    (void)self;
    return convert(blob, CODE_PAGE_UTF8, text);
}

static Status COM_CALL to_wide(Interface *self, Interface *blob, Interface **text) {
    (void)self;
    return convert(blob, CODE_PAGE_WIDE, text);
}

static Status COM_CALL build_arguments(Interface *self, const wchar_t *name, const wchar_t *entry_point,
                                       const wchar_t *profile, const wchar_t *const *flags, uint32_t flag_count,
                                       const Macro *macros, uint32_t macro_count, Interface **list) {
    (void)self;
    ArgumentParts parts = {name, entry_point, profile, {flags, flag_count}, macros, macro_count};
    return clear_output(list) ? build_argument_list(&parts, list) : STATUS_NULL_POINTER;
}

static Status COM_CALL set_allocator(Interface *self, Interface *allocator) {
    (void)self, (void)allocator;
    return STATUS_NOT_IMPLEMENTED;
}

// ---- The methods that only a real DXC has

// NULL if there is none.
static Interface *create_real_utilities(void) {
    Interface *real = NULL;
    return create_real_instance(NULL, &utilities_class_id, &utilities_id, &real, NULL) < 0 ? NULL : real;
}

#define RETURN_FROM_REAL(method, ...) \
    do { \
        Interface *real = create_real_utilities(); \
        Status status = real ? METHODS(UtilitiesMethods, real)->method(real, __VA_ARGS__) : STATUS_NOT_IMPLEMENTED; \
        release(real); \
        return status; \
    } while (0)

static Status COM_CALL create_stream(Interface *self, Interface *blob, Interface **stream) {
    (void)self;
    clear_output(stream);
    RETURN_FROM_REAL(create_stream, blob, stream);
}

static Status COM_CALL get_container_part(Interface *self, const void *shader, uint32_t part, void **start,
                                          uint32_t *size) {
    (void)self;
    if (start != NULL)
        *start = NULL;
    RETURN_FROM_REAL(get_container_part, shader, part, start, size);
}

static Status COM_CALL create_reflection(Interface *self, const void *shader, const Guid *id, Interface **reflection) {
    (void)self;
    clear_output(reflection);
    RETURN_FROM_REAL(create_reflection, shader, id, reflection);
}

static Status COM_CALL get_debug_contents(Interface *self, Interface *debug, Interface **hash, Interface **container) {
    (void)self;
    clear_output(hash);
    clear_output(container);
    RETURN_FROM_REAL(get_debug_contents, debug, hash, container);
}

Interface *create_utilities(void) {
    static const UtilitiesMethods methods = {OBJECT_METHODS,
                                             slice,
                                             pin,
                                             move,
                                             copy,
                                             load,
                                             create_stream,
                                             create_handler,
                                             to_utf8,
                                             to_wide,
                                             get_container_part,
                                             create_reflection,
                                             build_arguments,
                                             get_debug_contents};
    static const OldUtilitiesMethods old_methods = {OBJECT_METHODS, set_allocator, slice,   load,   pin, copy, move,
                                                    create_handler, create_stream, to_utf8, to_wide};
    static const Class class = {sizeof(Object), {{&utilities_id, &methods}, {&old_utilities_id, &old_methods}}, NULL};
    return create_object(&class);
}
