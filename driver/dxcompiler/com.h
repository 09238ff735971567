// COM as DXC's clients see it. An interface is a pointer to a pointer to a table of functions, the first three of which
// are IUnknown's. Early builds of DXC for Linux had a destructor after those, and clients of their headers do not fit.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef _WIN32
#define COM_CALL __stdcall
#define CLASS_CALL __thiscall // of the methods for which dxcapi.h names no convention
typedef int Boolean;
#else
#define COM_CALL
#define CLASS_CALL
typedef bool Boolean; // one byte: to write an int would overrun the client's variable
#endif

// An HRESULT, which is negative for a failure.
typedef int32_t Status;
#define STATUS_OK ((Status)0)
#define STATUS_NOT_IMPLEMENTED ((Status)0x80004001)
#define STATUS_NO_INTERFACE ((Status)0x80004002)
#define STATUS_NULL_POINTER ((Status)0x80004003)
#define STATUS_FAILED ((Status)0x80004005)
#define STATUS_NO_CLASS ((Status)0x80040154)
#define STATUS_NO_FILE ((Status)0x80070002)
#define STATUS_UNREADABLE ((Status)0x80070005)
#define STATUS_NO_MEMORY ((Status)0x8007000E)
#define STATUS_WRONG_ARGUMENT ((Status)0x80070057)
#define STATUS_WRONG_ENCODING ((Status)0x80070459)

typedef struct Guid {
    uint32_t first;
    uint16_t second, third;
    uint8_t rest[8];
} Guid;

// From the five groups of its usual spelling.
#define GUID_BYTE(number, place) (uint8_t)((uint64_t)(number) >> 8 * (place))
#define GUID_OF(a, b, c, d, e) \
    { \
        a, b, c, { \
            GUID_BYTE(d, 1), GUID_BYTE(d, 0), GUID_BYTE(e, 5), GUID_BYTE(e, 4), GUID_BYTE(e, 3), GUID_BYTE(e, 2), \
                GUID_BYTE(e, 1), GUID_BYTE(e, 0) \
        } \
    }

bool is_same_guid(const Guid *first, const Guid *second);

// One of ours, of the client's or of a real DXC's.
typedef struct Interface {
    const void *methods;
} Interface;

#define METHODS(Table, interface) ((const Table *)(interface)->methods)

typedef struct UnknownMethods {
    Status(COM_CALL *query)(Interface *self, const Guid *id, Interface **found);
    unsigned long(COM_CALL *retain)(Interface *self);
    unsigned long(COM_CALL *release)(Interface *self);
} UnknownMethods;

// The start of IMalloc.
typedef struct AllocatorMethods {
    UnknownMethods unknown;
    void *(COM_CALL *allocate)(Interface *self, size_t size);
    void *(COM_CALL *reallocate)(Interface *self, void *memory, size_t size);
    void(COM_CALL *free)(Interface *self, void *memory);
} AllocatorMethods;

// A method leaves NULL where it fails to make an object. Returns false if it was given no such place.
bool clear_output(Interface **output);
// These two accept NULL.
Interface *retain(Interface *interface);
void release(Interface *interface);
Status query(Interface *interface, const Guid *id, Interface **found);
// Trades the reference to a new object for one to the interface that was asked for. NULL stands for exhausted memory.
Status hand_out(Interface *created, const Guid *id, Interface **found);

// ---- Our own objects

enum { MOST_INTERFACES = 6 };

typedef struct Object Object;

typedef struct Class {
    size_t size;
    struct {
        const Guid *id;
        const void *methods;
    } interfaces[MOST_INTERFACES]; // the first also serves as IUnknown
    void (*clear)(Object *object); // releases what the object holds; may be NULL
} Class;

// Starts every object.
struct Object {
    struct Face {
        Interface interface;
        Object *object;
    } faces[MOST_INTERFACES];
    const Class *class;
    atomic_ulong references;
};

// Zeroed, with one reference. Its address is also that of its first interface. NULL if there is no memory.
void *create_object(const Class *class);
void *object_of(Interface *interface);

Status COM_CALL query_object(Interface *self, const Guid *id, Interface **found);
unsigned long COM_CALL retain_object(Interface *self);
unsigned long COM_CALL release_object(Interface *self);
#define OBJECT_METHODS \
    { query_object, retain_object, release_object }
