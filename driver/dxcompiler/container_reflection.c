// IDxcContainerReflection where there is no real DXC. It reads only DXIL, but some clients do not start without one.
#include "driver/dxcompiler/classes.h"

static const Guid container_reflection_id = GUID_OF(0xD2C21B26, 0x8350, 0x4BDC, 0x976A, 0x331CE6F4C54C);

typedef struct ContainerReflectionMethods {
    UnknownMethods unknown;
    Status(COM_CALL *load)(Interface *self, Interface *container);
    Status(COM_CALL *count_parts)(Interface *self, uint32_t *count);
    Status(COM_CALL *get_kind)(Interface *self, uint32_t index, uint32_t *kind);
    Status(COM_CALL *get_contents)(Interface *self, uint32_t index, Interface **blob);
    Status(COM_CALL *find_part)(Interface *self, uint32_t kind, uint32_t *index);
    Status(COM_CALL *get_reflection)(Interface *self, uint32_t index, const Guid *id, Interface **reflection);
} ContainerReflectionMethods;

static Status COM_CALL load(Interface *self, Interface *container) {
    (void)self, (void)container;
    return STATUS_NOT_IMPLEMENTED;
}

static Status COM_CALL lack_number(Interface *self, uint32_t *number) {
    (void)self;
    if (number != NULL)
        *number = 0;
    return STATUS_NOT_IMPLEMENTED;
}

static Status COM_CALL lack_number_of_part(Interface *self, uint32_t part, uint32_t *number) {
    (void)part;
    return lack_number(self, number);
}

static Status COM_CALL get_contents(Interface *self, uint32_t index, Interface **blob) {
    (void)self, (void)index;
    clear_output(blob);
    return STATUS_NOT_IMPLEMENTED;
}

static Status COM_CALL get_reflection(Interface *self, uint32_t index, const Guid *id, Interface **reflection) {
    (void)id;
    return get_contents(self, index, reflection);
}

Interface *create_container_reflection(void) {
    static const ContainerReflectionMethods methods = {
        OBJECT_METHODS, load, lack_number, lack_number_of_part, get_contents, lack_number_of_part, get_reflection};
    static const Class class = {sizeof(Object), {{&container_reflection_id, &methods}}, NULL};
    return create_object(&class);
}
