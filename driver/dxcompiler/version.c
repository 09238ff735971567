// The version interfaces, and the validator, which has nothing else to offer without DXIL.
#include <inttypes.h>
#include <stdio.h>

#include "driver/dxcompiler/calls.h"
#include "driver/dxcompiler/classes.h"
#include "driver/hlslc.h"
#include "driver/system/hosting.h"

const Guid version_id = GUID_OF(0xB04F5B50, 0x2059, 0x4F12, 0xA8FF, 0xA1E0CDE1CC7E);
const Guid commit_version_id = GUID_OF(0xFB6904C4, 0x42F0, 0x4B62, 0x9C46, 0x983AF7DA7C83);
const Guid custom_version_id = GUID_OF(0x5E13E843, 0x9D25, 0x473C, 0x9AD2, 0x03B2D0B44B1E);
static const Guid validator_id = GUID_OF(0xA6E82BD2, 0x1FD7, 0x4826, 0x9811, 0x2857E797F49A);
static const Guid debug_validator_id = GUID_OF(0x458E1FD1, 0xB1B2, 0x4750, 0xA6E1, 0x9C10F03BED92);

// What DXC 1.9.2607 answers. Clients take the minor version for the highest shader model, 6.10.
enum { MAJOR_VERSION = 1, MINOR_VERSION = 10, FLAG_DOES_NOT_SIGN = 2 };

typedef struct VersionMethods {
    UnknownMethods unknown;
    Status(COM_CALL *get_version)(Interface *self, uint32_t *major, uint32_t *minor);
    Status(COM_CALL *get_flags)(Interface *self, uint32_t *flags);
    Status(COM_CALL *get_commit)(Interface *self, uint32_t *count, char **hash);
} VersionMethods;

typedef struct CustomVersionMethods {
    UnknownMethods unknown;
    Status(COM_CALL *get_custom_version)(Interface *self, char **version);
} CustomVersionMethods;

typedef struct ValidatorMethods {
    UnknownMethods unknown;
    Status(COM_CALL *validate)(Interface *self, Interface *shader, uint32_t flags, Interface **result);
    Status(COM_CALL *validate_with_debug)(Interface *self, Interface *shader, uint32_t flags, const void *debug,
                                          Interface **result);
} ValidatorMethods;

static Status give_number(uint32_t number, uint32_t *place) {
    if (place == NULL)
        return STATUS_WRONG_ARGUMENT;
    *place = number;
    return STATUS_OK;
}

static Status COM_CALL get_version(Interface *self, uint32_t *major, uint32_t *minor) {
    (void)self;
    return give_number(MAJOR_VERSION, major) == STATUS_OK ? give_number(MINOR_VERSION, minor) : STATUS_WRONG_ARGUMENT;
}

static Status COM_CALL get_compiler_flags(Interface *self, uint32_t *flags) {
    (void)self;
    return give_number(0, flags);
}

static Status COM_CALL get_validator_flags(Interface *self, uint32_t *flags) {
    (void)self;
    return give_number(FLAG_DOES_NOT_SIGN, flags);
}

// Engines put this into the keys of their shader caches, and even into the names of files.
static Status COM_CALL get_custom_version(Interface *self, char **version) {
    (void)self;
    if (version == NULL)
        return STATUS_WRONG_ARGUMENT;
    char text[64] = "hlslc-" HLSLC_VERSION;
    uint64_t flags = hash_added_flags();
    if (flags != 0)
        (void)snprintf(text, sizeof text, "hlslc-" HLSLC_VERSION "-%016" PRIx64, flags);
    *version = system_copy_for_client(text);
    return *version == NULL ? STATUS_NO_MEMORY : STATUS_OK;
}

static Status COM_CALL get_commit(Interface *self, uint32_t *count, char **hash) {
    return give_number(0, count) == STATUS_OK ? get_custom_version(self, hash) : STATUS_WRONG_ARGUMENT;
}

const VersionMethods compiler_version_methods = {OBJECT_METHODS, get_version, get_compiler_flags, get_commit};
const CustomVersionMethods custom_version_methods = {OBJECT_METHODS, get_custom_version};

static Status COM_CALL validate(Interface *self, Interface *shader, uint32_t flags, Interface **result) {
    (void)self, (void)shader, (void)flags;
    clear_output(result);
    return STATUS_NOT_IMPLEMENTED;
}

static Status COM_CALL validate_with_debug(Interface *self, Interface *shader, uint32_t flags, const void *debug,
                                           Interface **result) {
    (void)debug;
    return validate(self, shader, flags, result);
}

Interface *create_validator(void) {
    static const ValidatorMethods methods = {OBJECT_METHODS, validate, validate_with_debug};
    static const VersionMethods version_methods = {OBJECT_METHODS, get_version, get_validator_flags, get_commit};
    static const Class class = {
        .size = sizeof(Object),
        .interfaces = {{&validator_id, &methods},
                       {&debug_validator_id, &methods},
                       {&version_id, &version_methods},
                       {&commit_version_id, &version_methods}},
    };
    return create_object(&class);
}
