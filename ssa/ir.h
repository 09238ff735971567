// The IR: typed SSA values in structured regions.
//
// Control flow is a tree. An `if`, `loop` or `switch` is an instruction that owns regions; a region is a list of
// instructions that ends in exactly one exit. A value is visible from its definition to the end of its region, nested
// regions included, and nowhere else: so dominance is nesting, and no pass can build a graph that SPIR-V forbids.
// Values cross the other edges as operands of exits, and arrive as IR_PHI values of the target:
//
//   if (condition)             regions: then, else.        `yield` -> the results of the if
//   loop (initial values)      regions: body, continuing.  operands and `repeat` -> the phis of the body
//                                                          `continue` -> the phis of continuing
//                                                          `break` -> the results of the loop
//   switch (selector, values)  regions: the cases.         `break` -> the results of the switch
//                                                          `fallthrough` -> the phis of the next case
//
// `break` leaves the innermost loop or switch, and `continue` the innermost loop's body. The continuing region also
// sees the body's phis; it ends in `repeat` or `repeat_if`, and holds no other way out. A case has either no phis, or
// one for each of the switch's values, which it takes when it is entered directly. The emitter writes no OpPhi for
// a phi whose sources are all one value, so passing a value out of a region costs nothing.
#pragma once

#include <assert.h>

#include "base/context.h"
#include "base/map.h"
#include "ssa/opcodes.h"
#include "ssa/types.h"

typedef struct IrValue IrValue;
typedef struct IrRegion IrRegion;
typedef struct IrFunction IrFunction;
typedef struct IrGlobal IrGlobal;
typedef struct IrScope IrScope; // this and the next: see debug.h
typedef struct IrSite IrSite;

typedef LIST(IrValue *) IrValueList;

// One operand of `user`, linked with the other uses of `value`.
typedef struct IrUse {
    IrValue *value, *user;
    struct IrUse *next, **link;
} IrUse;

typedef enum IrFlag {
    IR_PRECISE = 1 << 0,     // exact, and decorated NoContraction
    IR_EXACT = 1 << 1,       // no inexact rewrite, but no decoration either: what feeds a position
    IR_NON_UNIFORM = 1 << 2, //
    IR_RELAXED = 1 << 3,     // RelaxedPrecision
    IR_HINT_UNROLL = 1 << 4, // this and the next three: [unroll], [loop], [flatten] and [branch]
    IR_HINT_LOOP = 1 << 5,
    IR_HINT_FLATTEN = 1 << 6,
    IR_HINT_BRANCH = 1 << 7,
    IR_LAZY = 1 << 8, // a load of a method's object, of which the source reads each part only where it uses it
} IrFlag;

// An instruction written in inline SPIR-V. Its literals are interleaved with its operands as `is_literal` says.
typedef struct IrForeign {
    uint32_t opcode;
    const char *instruction_set; // NULL for a core instruction
    const bool *is_literal;      // one for each operand and each literal word, in order
} IrForeign;

enum { IR_FEW_USES = 3 };

// An instruction, a constant, a global, a parameter or a phi.
struct IrValue {
    IrOp op : 16;
    uint16_t flags;
    uint32_t id; // unique in the module and below `IrModule.value_count`, for tables on the side
    uint32_t operand_count;
    uint32_t use_count;
    // For any walk that a table on the side would slow down. Zero is always safe.
    uint32_t walk;      // the last one to visit the value, as numbered by ir_start_walk
    uint8_t note;       // which belongs to that walk
    bool is_unchanged;  // edits clear it when an operand changes, and when the value comes down to a few uses
    const IrType *type; // a value type; void for instructions without a result, control flow among them
    IrUse *operands;
    IrRegion *region; // that holds this instruction; NULL for other values and once removed
    IrValue *next, *previous;
    IrUse *uses;
    union {
        const uint32_t *literals;
        uint32_t last_index; // IR_PHI: in its join; a hint that ir_phi_index checks
    };
    uint32_t literal_count;
    SourceLocation location;
    union {
        uint64_t bits;             // IR_CONSTANT: zero-extended; a float's encoding at its own width
        IrGlobal *global;          // IR_GLOBAL, IR_SPECIALIZATION_CONSTANT
        IrFunction *callee;        // IR_CALL
        struct IrControl *control; // IR_IF, IR_LOOP, IR_SWITCH
        struct IrJoin *join;       // IR_PHI
        const char *text;          // IR_STRING; the name of an IR_VARIABLE or IR_PARAMETER, or NULL
        const IrForeign *foreign;  // IR_FOREIGN
    };
};

// A place where control flow meets: the start of a region, or the end of a control instruction.
typedef struct IrJoin {
    IrValueList phis;
    IrValue *owner;   // the control instruction
    IrRegion *region; // NULL for the results of `owner`
} IrJoin;

struct IrRegion {
    IrValue *first, *last;
    IrValue *parent;        // NULL for a function's body
    IrValue *first_control; // see ir_first_control
    bool knows_controls;    // edits clear it when a control instruction comes or goes
    bool is_default;        // every switch has exactly one default case
    uint32_t last_index;    // among its parent's regions; a hint that ir_region_index checks
    IrJoin entry;
    LIST(uint64_t) case_values;
    IrFunction *function; // of a body; otherwise NULL
};

typedef struct IrControl {
    LIST(IrRegion *) regions;
    IrValue *next_control; // in the same region, while that knows its controls
    IrJoin results;
} IrControl;

enum { IR_THEN = 0, IR_ELSE = 1, IR_BODY = 0, IR_CONTINUING = 1 };

struct IrFunction {
    const char *name;
    uint32_t id; // unique in the module and below `IrModule.function_count`, for tables on the side
    SourceLocation location;
    IrScope *scope; // NULL without debug information
    const IrType *result_type;
    IrValueList parameters;
    IrRegion *body; // its IR_VARIABLE instructions come first
    bool is_exported;
    bool never_inline;       // [noinline]
    uint16_t absent_effects; // those that a call surely lacks: see passes/analysis/effects.h
    uint32_t revision;       // whoever changes the function counts this up, which outdates all that is known of it
};

typedef enum __attribute__((packed)) IrHeap { IR_NO_HEAP, IR_HEAP_OF_RESOURCES, IR_HEAP_OF_SAMPLERS } IrHeap;

// A module-scope variable or a specialization constant.
struct IrGlobal {
    IrValue *value; // a variable's is its address; operand 0, if any, is the constant initializer or default
    const char *name;
    const char *semantic;        // of a stage variable, for reflection; or NULL
    const IrType *declared_type; // of a specialization constant, with its sign, for reflection; or NULL
    IrDecorations decorations;   // bindings, locations, built-ins, interpolation, Coherent, SpecId
    IrGlobal *counter;           // a structured buffer's, which IR_COUNTER_OF resolves to
    IrGlobal *wide_view;         // a second variable at a byte address buffer's binding, for IR_WIDE_VIEW_OF
    IrHeap heap;                 // the native one that this array of descriptors is a view of; it then has no binding
    bool is_kept;                // stays, and stays in the interface, even if nothing uses it
    bool is_read_only;           // nothing writes it while the shader runs, so loads may move and merge
};

typedef struct IrExecutionMode {
    SpvExecutionMode mode;
    IrWords literals;
    IrValueList operands; // constants, for OpExecutionModeId
} IrExecutionMode;

typedef struct IrEntryPoint {
    const char *name;
    SpvExecutionModel model;
    IrFunction *function; // without parameters or result
    LIST(IrExecutionMode) modes;
    LIST(IrGlobal *) interface; // its stage variables, used or not; the emitter adds what else it reaches
} IrEntryPoint;

struct IrModule {
    Context *context;
    Arena *arena;
    Arena *code_arena; // for instructions, phis and their regions, which ir_move_code copies out of it
    LIST(IrEntryPoint *) entry_points;
    LIST(IrFunction *) functions;
    LIST(IrGlobal *) globals;
    LIST(const IrLength *) specialized_lengths;
    // What inline SPIR-V asks for. The emitter derives all others from use.
    IrWords capabilities;
    StringList extensions;
    SourceLocation inline_spirv; // a use of it, which may be why the module is invalid; or zero
    uint32_t value_count, type_count, function_count, walk_count;
    uint64_t operand_count; // ever made or announced
    Map types, constants;
    LIST(const IrType *) all_types; // what those maps hold, in order of creation
    IrValueList all_constants;
    const IrType *void_type, *bool_type;
    struct IrDebug *debug; // NULL without source-level debug information
};

IrModule *ir_create_module(Context *context);
// Call before making operands, or a table as large. Past a limit, it ends the compilation with an error at `location`.
void ir_count_growth(IrModule *module, uint32_t operand_count, SourceLocation location);
// A value that stands in no region yet. Instructions are made with the builder.
IrValue *ir_create_value(IrModule *module, IrOp op, const IrType *type, IrValue *const *operands, uint32_t count);
IrFunction *ir_create_function(IrModule *module, const char *name, const IrType *result_type);
IrValue *ir_add_parameter(IrModule *module, IrFunction *function, const IrType *type, const char *name);
// `type` is a memory type; `initializer` is a constant or NULL.
IrGlobal *ir_create_global(IrModule *module, const char *name, SpvStorageClass storage, const IrType *type,
                           IrValue *initializer);
// The caller adds the SpecId decoration.
IrGlobal *ir_create_specialization_constant(IrModule *module, const char *name, IrValue *default_value);
IrEntryPoint *ir_add_entry_point(IrModule *module, const char *name, SpvExecutionModel model, IrFunction *function);
// NULL if the entry point lacks it.
const IrExecutionMode *ir_find_execution_mode(const IrEntryPoint *entry, SpvExecutionMode mode);
// Does nothing if the entry point has the mode already.
void ir_add_execution_mode(IrModule *module, IrEntryPoint *entry, SpvExecutionMode mode, const uint32_t *literals,
                           uint32_t count);

static inline Arena *ir_arena_for(const IrModule *module, IrOp op) {
    return ir_is_among(op, IR_CODE_VALUES) ? module->code_arena : module->arena;
}

// A number above the `walk` of every value. A walk's marks last until the next walk starts.
static inline uint32_t ir_start_walk(IrModule *module) {
    return ++module->walk_count;
}

static inline IrValue *ir_operand(const IrValue *instruction, uint32_t index) {
    assert(index < instruction->operand_count);
    return instruction->operands[index].value;
}

// Of a scalar constant, or of a specialization constant's default.
static inline uint64_t ir_default_bits(const IrValue *constant) {
    return (constant->op == IR_SPECIALIZATION_CONSTANT ? ir_operand(constant, 0) : constant)->bits;
}

static inline IrRegion *ir_region(const IrValue *control, uint32_t index) {
    assert((ir_opcodes[control->op].traits & IR_HAS_REGIONS) != 0 && index < control->control->regions.count);
    return control->control->regions.items[index];
}

static inline bool ir_has_trait(const IrValue *value, IrTrait traits) {
    return (ir_opcodes[value->op].traits & traits) != 0;
}

// `next`, for a walk.
static inline IrValue *ir_following(const IrValue *instruction) {
    prefetch_along(instruction, FORWARDS);
    return instruction->next;
}

// The instructions directly in a region. The current one may be removed or moved.
#define IR_FOR_EACH(name, region) \
    for (IrValue *name = (region)->first, *name##_next; name && (name##_next = ir_following(name), true); \
         name = name##_next)

#define IR_FOR_EACH_BACKWARDS(name, region) \
    for (IrValue *name = (region)->last, *name##_next; name && (name##_next = name->previous, true); name = name##_next)

void ir_link_controls(IrRegion *region);

// A region's control instructions have a list of their own, which is made anew when it is needed after a change.
static inline IrValue *ir_first_control(const IrRegion *region) {
    if (!region->knows_controls)
        ir_link_controls((IrRegion *)region);
    return region->first_control;
}

// The control instructions directly in a region. The current one may be removed or moved, but none that follows it.
#define IR_FOR_EACH_CONTROL(name, region) \
    for (IrValue *name = ir_first_control(region), *name##_next; \
         name && (name##_next = name->control->next_control, true); name = name##_next)

// Its place among the regions of its parent.
uint32_t ir_region_index(const IrRegion *region);
IrValue *ir_next_across_regions(const IrValue *instruction, const IrRegion *root);

// The instruction after this one in `root`, entering nested regions; NULL at the end.
static inline IrValue *ir_next_instruction(const IrValue *instruction, const IrRegion *root) {
    bool stays_in_region = instruction->next != NULL && !ir_has_trait(instruction, IR_HAS_REGIONS);
    return stays_in_region ? ir_following(instruction) : ir_next_across_regions(instruction, root);
}

// All instructions in and below a region, in program order. The current one may be removed if it owns no region.
#define IR_FOR_EACH_INSTRUCTION(name, root) \
    for (IrValue *name = (root)->first, *name##_next; name && (name##_next = ir_next_instruction(name, root), true); \
         name = name##_next)

// The current use may be changed or dropped.
#define IR_FOR_EACH_USE(name, used) \
    for (IrUse *name = (used)->uses, *name##_next; name && (name##_next = name->next, true); name = name##_next)
