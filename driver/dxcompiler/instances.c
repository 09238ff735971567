// The library's two exports, and the way to a real DXC for what is not SPIR-V.
#include <stdio.h>
#include <stdlib.h>

#include "driver/dxcompiler/arguments.h"
#include "driver/dxcompiler/classes.h"
#include "driver/system/hosting.h"

const Guid compiler_class_id = GUID_OF(0x73E22D93, 0xE6CE, 0x47F3, 0xB5BF, 0xF0664F39C1B0);
const Guid utilities_class_id = GUID_OF(0x6245D6AF, 0x66E0, 0x48FD, 0x80B4, 0x4D271796748C);
static const Guid argument_list_class_id = GUID_OF(0x3E56AE82, 0x224D, 0x470F, 0xA1A1, 0xFE3016EE9F9D);
static const Guid validator_class_id = GUID_OF(0x8CA3E215, 0xF728, 0x4CF3, 0x8CDD, 0x88AF917587A1);
static const Guid container_reflection_class_id = GUID_OF(0xB9F54489, 0x55B8, 0x400C, 0xBA3A, 0x1675E4728B91);

static Status create_instance(Interface *allocator, const Guid *class_id, const Guid *id, Interface **instance) {
    if (!clear_output(instance))
        return STATUS_NULL_POINTER;
    if (is_same_guid(class_id, &compiler_class_id))
        return hand_out(create_compiler(allocator), id, instance);
    if (is_same_guid(class_id, &utilities_class_id))
        return hand_out(create_utilities(), id, instance);
    if (is_same_guid(class_id, &argument_list_class_id))
        return hand_out(create_argument_list(), id, instance);
    // The other classes work on DXIL. Clients create two of them even where they make none.
    Status status = create_real_instance(allocator, class_id, id, instance, NULL);
    if (status == STATUS_NO_CLASS && is_same_guid(class_id, &validator_class_id))
        return hand_out(create_validator(), id, instance);
    if (status == STATUS_NO_CLASS && is_same_guid(class_id, &container_reflection_class_id))
        return hand_out(create_container_reflection(), id, instance);
    return status;
}

EXPORTED Status COM_CALL DxcCreateInstance(const Guid *class_id, const Guid *id, Interface **instance) {
    return create_instance(NULL, class_id, id, instance);
}

EXPORTED Status COM_CALL DxcCreateInstance2(Interface *allocator, const Guid *class_id, const Guid *id,
                                            Interface **instance) {
    return create_instance(allocator, class_id, id, instance);
}

// Returns what went wrong, or NULL.
static const char *find_real_function(const char *path, const char *name, Function **function) {
    const char *problem = NULL;
    *function = system_load_function(path, name, &problem);
    if (*function == (Function *)DxcCreateInstance || *function == (Function *)DxcCreateInstance2)
        return "that is hlslc's own library";
    return *function == NULL ? problem : NULL;
}

static Status create_from_library(const char *path, Interface *allocator, const Guid *class_id, const Guid *id,
                                  Interface **instance, Complaint *complaint) {
    if (path == NULL || path[0] == '\0') {
        if (complaint != NULL)
            *complaint = (Complaint){"hlslc: error: without -spirv, this call is for DXIL, which hlslc cannot make or "
                                     "read; add the flag, or set " REAL_LIBRARY_VARIABLE
                                     " to the path of DXC's own library for such calls\n"};
        return STATUS_NO_CLASS;
    }
    Function *create = NULL;
    const char *problem = find_real_function(path, allocator ? "DxcCreateInstance2" : "DxcCreateInstance", &create);
    Status status = STATUS_NO_CLASS;
    if (problem == NULL)
        status = allocator ? ((__typeof__(DxcCreateInstance2) *)create)(allocator, class_id, id, instance)
                           : ((__typeof__(DxcCreateInstance) *)create)(class_id, id, instance);
    if (status < 0 && complaint != NULL)
        snprintf(complaint->text, sizeof complaint->text,
                 "hlslc: error: a call for DXIL goes to '%.400s', which " REAL_LIBRARY_VARIABLE " names, but: %.400s\n",
                 path, problem != NULL ? problem : "it lacks the interface");
    return status;
}

Status create_real_instance(Interface *allocator, const Guid *class_id, const Guid *id, Interface **instance,
                            Complaint *complaint) {
    char *path = system_read_variable(REAL_LIBRARY_VARIABLE);
    Status status = create_from_library(path, allocator, class_id, id, instance, complaint);
    free(path);
    return status;
}
