// IUnknown, once for all of our objects.
#include "driver/dxcompiler/com.h"

#include <stdlib.h>
#include <string.h>

static const Guid unknown_id = GUID_OF(0x00000000, 0x0000, 0x0000, 0xC000, 0x000000000046);

bool is_same_guid(const Guid *first, const Guid *second) {
    return memcmp(first, second, sizeof *first) == 0;
}

bool clear_output(Interface **output) {
    if (output != NULL)
        *output = NULL;
    return output != NULL;
}

Interface *retain(Interface *interface) {
    if (interface != NULL)
        METHODS(UnknownMethods, interface)->retain(interface);
    return interface;
}

void release(Interface *interface) {
    if (interface != NULL)
        METHODS(UnknownMethods, interface)->release(interface);
}

Status query(Interface *interface, const Guid *id, Interface **found) {
    return METHODS(UnknownMethods, interface)->query(interface, id, found);
}

Status hand_out(Interface *created, const Guid *id, Interface **found) {
    if (created == NULL)
        return STATUS_NO_MEMORY;
    Status status = query(created, id, found);
    release(created);
    return status;
}

void *create_object(const Class *class) {
    Object *object = calloc(1, class->size);
    if (object == NULL)
        return NULL;
    for (size_t index = 0; index < MOST_INTERFACES; index++)
        object->faces[index] = (struct Face){{class->interfaces[index].methods}, object};
    object->class = class;
    atomic_init(&object->references, 1);
    return object;
}

void *object_of(Interface *interface) {
    return ((struct Face *)interface)->object;
}

// NULL if the class lacks the interface.
static const void *find_methods(const Class *class, const Guid *id) {
    for (size_t index = 0; index < MOST_INTERFACES && class->interfaces[index].id != NULL; index++) {
        if (is_same_guid(id, class->interfaces[index].id) || is_same_guid(id, &unknown_id))
            return class->interfaces[index].methods;
    }
    return NULL;
}

// Interfaces that extend one another share a table, and so an address, as they do in C++.
Status COM_CALL query_object(Interface *self, const Guid *id, Interface **found) {
    if (!clear_output(found))
        return STATUS_NULL_POINTER;
    Object *object = object_of(self);
    const void *methods = find_methods(object->class, id);
    if (methods == NULL)
        return STATUS_NO_INTERFACE;
    struct Face *face = object->faces;
    while (face->interface.methods != methods)
        face++;
    *found = retain(&face->interface);
    return STATUS_OK;
}

unsigned long COM_CALL retain_object(Interface *self) {
    Object *object = object_of(self);
    return atomic_fetch_add(&object->references, 1) + 1;
}

unsigned long COM_CALL release_object(Interface *self) {
    Object *object = object_of(self);
    unsigned long remaining = atomic_fetch_sub(&object->references, 1) - 1;
    if (remaining > 0)
        return remaining;
    if (object->class->clear != NULL)
        object->class->clear(object);
    free(object);
    return 0;
}
