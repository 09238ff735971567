// The objects that DxcCreateInstance makes, and those of a real DXC.
#pragma once

#include "driver/dxcompiler/com.h"

extern const Guid compiler_class_id, utilities_class_id;

// NULL if there is no memory. The IMalloc may be NULL, and serves only the real DXC.
Interface *create_compiler(Interface *allocator);
Interface *create_utilities(void);
Interface *create_validator(void);
Interface *create_container_reflection(void);

// IDxcVersionInfo and IDxcVersionInfo2, which share a table, and IDxcVersionInfo3.
extern const Guid version_id, commit_version_id, custom_version_id;
extern const struct VersionMethods compiler_version_methods;
extern const struct CustomVersionMethods custom_version_methods;

#define REAL_LIBRARY_VARIABLE "HLSLC_DXCOMPILER"

typedef struct Complaint {
    char text[1024];
} Complaint;

// From the library that the variable names. If there is none, the status is STATUS_NO_CLASS, and the complaint, which
// may be NULL, says why.
Status create_real_instance(Interface *allocator, const Guid *class_id, const Guid *id, Interface **instance,
                            Complaint *complaint);
