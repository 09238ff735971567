// Source-level debug information. It lies beside the IR: nothing here is an instruction, a use, a constant or an
// interned type, so no pass can be swayed by it.
//
// An instruction may have a *site*: a place in the source, with what every variable holds there. A site is complete in
// itself, so it stays true whatever happens to the instructions around it, and nothing can become stale. It names
// values through *watches*, which follow replacements and keep nothing alive. The emitter shows a watched value where
// that is visible, and no value elsewhere.
//
// The functions of edit.h keep all this up. A pass needs the calls under "For passes" only if it runs code where the
// source would not, or lets a value differ in a way that its users cannot tell.
#pragma once

#include "ssa/edit.h"

typedef struct IrBinding IrBinding;
typedef struct IrWatch IrWatch;

// Here the type of a declaration is a *description*: an IrType with the source's signs and names that is not interned.
// What has no structure to show, such as a texture, is a named IR_TYPE_FOREIGN.

// A parameter or a local variable of the source.
typedef struct IrLocal {
    const char *name;
    const IrType *description;
    const IrType *type; // of its values
    IrScope *scope;
    SourceLocation location;
    uint32_t parameter_number; // from 1; otherwise zero
    bool is_in_memory;         // after lowering; otherwise it is one value throughout
    IrBinding *binding;        // at the site last sought in its function; NULL before its declaration
} IrLocal;

// A function of the source, or a block in one.
struct IrScope {
    IrScope *parent; // NULL for a function
    IrScope *function;
    SourceLocation location;
    LIST(IrLocal *) locals;

    // Of a function
    const char *name;
    LIST(const IrType *) signature; // descriptions of the result and the parameters, shared by all copies
    bool is_artificial;
    bool is_sought;
    IrBinding *sought;
};

// A static or groupshared variable that has memory.
typedef struct IrStatic {
    const char *name;
    const IrType *description;
    const IrType *type; // that `address` had at first
    IrValue *address;
    SourceLocation location;
} IrStatic;

// What a variable holds from some point on. Each leads to those before it in its function, the latest first.
struct IrBinding {
    IrBinding *previous;
    IrBinding *overridden; // the one before it of the same variable, once it has been sought
    IrLocal *local;
    IrWatch *watch;
    uint32_t depth; // the length of the chain
    bool is_declaration;
    uint32_t stamp; // of the copying that has set `copy`
    IrBinding *copy;
};

// A call that has been inlined.
typedef struct IrInlining {
    IrScope *scope;
    struct IrInlining *outer;
    SourceLocation location;
    uint32_t stamp;
    struct IrInlining *copy;
} IrInlining;

struct IrSite {
    IrScope *scope;
    IrBinding *binding;
    IrInlining *inlining;
    SourceLocation location;
    uint32_t fresh_count; // of the bindings that have been made since the instruction before
};

enum { IR_NO_VALUE = UINT32_MAX, IR_WHOLE_SOURCE = UINT32_MAX, IR_MOST_WATCHED_PARTS = 256 };

typedef struct IrWatchedPart {
    IrWatch *source; // or NULL
    uint32_t lane;   // of the source, or IR_WHOLE_SOURCE
} IrWatchedPart;

// All that is known of where a value is to be found. It goes by ids, since instructions move in memory.
struct IrWatch {
    const IrType *type;
    uint32_t id;           // or IR_NO_VALUE
    IrValue *module_value; // the value itself, if it is a constant or a global
    IrWatch *successor;    // an equal value
    IrWatchedPart *parts;  // of a composite, or the variables that a pointer's has been split into; or NULL
    IrWatch *rest;         // has the parts without a source
    IrWatch *memory;       // the address whose contents this is, until they are promoted
    bool is_lost;          // the value, or the memory behind it, differs from the source's; only the parts count
    bool is_sunk;          // into a branch, where what replaces it need be equal only on that branch
    uint32_t stamp;
    IrWatch *copy;

    // While a variable is being promoted
    IrValue *const *contents;
    const IrRegion *lifetime;
};

typedef struct IrDebugNote {
    const IrSite *site;
    IrWatch *watch;
} IrDebugNote;

typedef LIST(IrBinding *) IrBindings;

typedef struct IrDebug {
    Arena *arena;
    LIST(IrStatic) statics;
    LIST(IrDebugNote) notes; // by id
    LIST(IrScope *) sought_functions;
    IrBindings path;
    uint32_t stamp;
    int64_t effort; // that is left: no input may make debug information take unbounded time or memory
    bool has_replaced_parameters;
    bool are_statics_lost; // since a store to one of them has gone, and it went through a parameter
} IrDebug;

enum { IR_DEBUG_EFFORT = 1 << 27, IR_EFFORT_TO_ALLOCATE = 32 };

// NULL unless the module has debug information.
static inline IrDebug *ir_debug_of(const IrValue *value) {
    return value->type->module->debug;
}

// False once the effort is used up. From then on less is known, but nothing that is wrong.
static inline bool ir_spend(IrDebug *debug, uint32_t effort) {
    debug->effort -= effort;
    return debug->effort > 0;
}

static inline IrDebugNote ir_find_note(const IrDebug *debug, const IrValue *value) {
    return value->id < debug->notes.count ? debug->notes.items[value->id] : (IrDebugNote){0};
}

// Valid until the next call.
IrDebugNote *ir_note(IrDebug *debug, const IrValue *value);

// ---- Sites: debug_sites.c

IrBinding *ir_bind(IrDebug *debug, IrBinding *previous, IrLocal *local, IrWatch *watch);
// Sets `binding` in each variable of the function to the latest in the chain. Afterwards `path` holds those that have
// been entered on the way from the chain last sought, the latest first. False if the effort is used up.
bool ir_seek(IrDebug *debug, IrScope *function, IrBinding *binding);
// Makes the next seek in each function start from nothing.
void ir_rewind(IrDebug *debug);

// ---- Watches: debug_watches.c

IrWatch *ir_watch(IrDebug *debug, IrValue *value);
// What is in memory at the sites that will bind it.
IrWatch *ir_watch_contents(IrDebug *debug, IrWatch *address, const IrType *type);
uint32_t ir_watched_part_count(const IrWatch *watch);
// Whether it is undefined, or made of such parts. Passes put those in the place of parts that nothing uses, in a
// construct that they do not fold: a null constant would hide them.
bool ir_has_holes(const IrValue *value);
// The variable, parameter or global that a pointer leads into.
IrValue *ir_memory_root(IrValue *pointer);

static inline bool ir_is_static_storage(SpvStorageClass storage) {
    return storage == SpvStorageClassPrivate || storage == SpvStorageClassWorkgroup;
}

// Whether passes tell when they make such memory differ from the source's. They do not for buffers, which may overlap.
static inline bool ir_is_watched_storage(SpvStorageClass storage) {
    return storage == SpvStorageClassFunction || ir_is_static_storage(storage);
}

// Skips the watches that only lead to another.
static inline IrWatch *ir_follow(IrWatch *watch) {
    while (watch != NULL && watch->successor != NULL && watch->parts == NULL)
        watch = watch->successor;
    return watch;
}

// ---- For edit.h. These need debug information to be on.

void ir_debug_replace(IrDebug *debug, IrValue *old, IrValue *replacement);
void ir_debug_remove(IrDebug *debug, IrValue *instruction);
void ir_debug_move(IrDebug *debug, IrValue *instruction, const IrRegion *region, const IrValue *before);
// debug_copies.c. The sites are made last, since they may name values that come after their instruction.
void ir_debug_map(IrCloner *cloner, const IrValue *original, IrValue *copy, bool takes_site);
void ir_debug_finish_copies(IrCloner *cloner);

// ---- For passes. These do nothing if it is off.

// From `first` up to but without `end`, the code now also runs where the source's would not.
void ir_forget_sites(const IrValue *first, const IrValue *end);
// The same for all in and below the region.
void ir_forget_sites_within(IrModule *module, const IrRegion *region);
// The value may come to differ from the source's, in what none of its users needs.
void ir_forget_value(IrValue *value);
// The same for the results of the control instruction, and for the memory that it writes.
void ir_forget_outcome(const IrValue *control);
// The instruction is about to stand for others too. What has been watched of its parts holds only for what it was.
void ir_debug_generalize(IrValue *instruction);
// The function now also stands for another.
void ir_debug_merge(IrModule *module, IrFunction *function, const IrFunction *other);
// The region holds the callee's code in place of the call.
void ir_debug_inline(const IrFunction *caller, const IrValue *call, const IrRegion *region);
// An extract is to be replaced by `part`, and its composite may then go.
void ir_debug_narrow(const IrValue *extract, IrValue *part);
// Before the accesses to the variable go to `parts`.
void ir_debug_split(const IrValue *variable, IrValue *const *parts);
// For promotion. Until the variable is removed, `*contents` is what it holds at each instruction within `lifetime`
// that is then visited, in program order.
void ir_debug_promote(const IrValue *variable, IrValue *const *contents, const IrRegion *lifetime);
void ir_debug_visit(IrDebug *debug, const IrValue *instruction);
