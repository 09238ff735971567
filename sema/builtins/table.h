// The rows that describe intrinsics and methods. Overload resolution and lowering read the same row.
//
// The operands of an EXPRESSION_BUILTIN are the object, for a method, and then the arguments: one for each slot that
// list_slots gives, converted to the slot's type. Outputs and places keep their own types.
#pragma once

#include "sema/builtins/builtins.h"
#include "sema/builtins/objects.h"
#include "ssa/opcodes.h"

typedef enum __attribute__((packed)) Slot {
#define SLOT(enumerator, shape, scalar, rows, columns, traits) enumerator,
#include "sema/builtins/slots.def"
#undef SLOT
} Slot;

typedef enum Shape {
    SHAPE_VOID,
    SHAPE_FIXED,       // `rows` by `columns`
    SHAPE_SHARED,      // the common shape of all arguments in such slots
    SHAPE_TRANSPOSED,  // that shape, transposed
    SHAPE_FACTOR,      // as `mul` needs it
    SHAPE_AXES,        // a lane for each axis of the image
    SHAPE_COORDINATES, // one more for the layer of an array, and `columns` more
    SHAPE_ELEMENT,     // the object's type argument
    SHAPE_CHOSEN,
    SHAPE_OWN,
    SHAPE_OBJECT, // of the kind `columns`
    SHAPE_RAY,
    SHAPE_STRING,
} Shape;

enum { SCALAR_DEDUCED = SCALAR_KIND_COUNT, SCALAR_OF_ELEMENT };

enum {
    SLOT_OUTPUT = 1 << 0,
    SLOT_PLACE = 1 << 1, // the argument is memory to work on, not a value
    SLOT_WRITTEN = 1 << 2,
    SLOT_OPTIONAL = 1 << 3,
    SLOT_REPEATS = 1 << 4,
    SLOT_CONSTANT = 1 << 5,
    SLOT_FOLLOWS = 1 << 6,  // takes the deduced scalar, but has no say in it
    SLOT_UNSPREAD = 1 << 7, // a scalar stays one
    SLOT_NO_MATRIX = 1 << 8,
    SLOT_MATRIX = 1 << 9,
    SLOT_SQUARE = 1 << 10,
};

typedef struct SlotInfo {
    uint8_t shape, scalar, rows, columns;
    uint16_t traits;
} SlotInfo;

extern const SlotInfo slot_infos[];

// The scalars that SCALAR_DEDUCED may become. Others are converted, unless a comment says otherwise.
typedef enum __attribute__((packed)) Domain {
    ANY_SCALAR,
    ANY_NUMBER,
    ANY_INTEGER,
    ANY_FLOAT,
    NARROW_FLOAT, // not double
    WORD,         // int or uint
    DOUBLE_WORD,  // int64_t or uint64_t
    SINGLE,       // float
    // These refuse all others.
    ONLY_16_BITS,
    ONLY_32_BITS,
    ONLY_DOUBLE,
    ONLY_ATOMIC,       // integers of 32 or 64 bits
    ONLY_EXCHANGEABLE, // those, and float
} Domain;

typedef enum __attribute__((packed)) Expansion {
#define EXPANSION(enumerator, function) EXPAND_##enumerator,
#include "sema/builtins/expansions.def"
#undef EXPANSION
} Expansion;

enum {
    READS = EFFECT_READS_STATE,
    WRITES = EFFECT_WRITES_STATE,
    WHOLE = 1 << 2,   // takes a matrix as it is; all others are expanded row by row
    BY_LANE = 1 << 3, // is expanded lane by lane
    DERIVES = 1 << 4, // looks at the neighbours in its quad
    IN_WAVE = 1 << 5, // needs Vulkan 1.1
    POINTS = 1 << 6,  // its expansion gives the address of the result
    TEMPLATE = 1 << 7,
};

// The arguments of Barrier(). The older barriers are rows whose `detail` is BARRIER_KIND of these.
enum { UAV_MEMORY = 1, GROUP_SHARED_MEMORY = 2, ALL_MEMORY = 15, GROUP_SYNC = 1, GROUP_SCOPE = 2, DEVICE_SCOPE = 4 };
#define BARRIER_KIND(memory, semantics) ((memory) << 4 | (semantics))

enum { CANDIDATE, COMMITTED };
enum { MOST_SLOTS = 8 };

struct Builtin {
    const char *name;
    Slot result, parameters[MOST_SLOTS];
    Domain domain;
    Expansion expansion;
    uint8_t traits;
    // For floats and where the scalar does not matter; for integers; and for unsigned ones, if that differs.
    IrOp op, integer_op, unsigned_op;
    uint32_t detail;     // whatever tells apart the rows of one expansion
    uint16_t stages;     // a bit for each stage that allows it; zero for all
    Family families;     // of a method
    const char *refusal; // why Vulkan cannot do this; it is reported only if an entry point reaches the call
    // Checks what slots cannot express. Gives the call or what stands for it.
    Expression *(*finish)(Checker *checker, Expression *call, const Call *source);
};

// Overloads are neighbours.
typedef struct Overloads {
    const Builtin *rows;
    uint32_t count;
} Overloads;

// Each is sorted by name.
extern const Overloads intrinsic_table, vulkan_table, glslang_table, method_table;

Overloads find_overloads(Overloads table, const char *name);

typedef struct SlotList {
    Slot slots[MOST_SLOTS];
    uint32_t count;
} SlotList;

// The parameters that a row has on this object, which is NULL for an intrinsic.
SlotList list_slots(const Builtin *builtin, const Type *object);

static inline Slot slot_at(const SlotList *list, uint32_t argument) {
    return list->slots[argument < list->count ? argument : list->count - 1];
}

static inline bool slot_has(Slot slot, uint32_t traits) {
    return (slot_infos[slot].traits & traits) != 0;
}

IrOp builtin_op(const Builtin *builtin, ScalarKind scalar);
