// The sites of copied instructions. They name the copies of values, and share with the originals all that is the same.
#include "ssa/debug.h"

enum { MOST_DEPTH = 128 };

typedef struct PendingSite {
    const IrSite *original;
    const IrValue *instruction;
} PendingSite;

struct IrDebugCopies {
    Map values; // by the id of the original
    LIST(PendingSite) pending;
};

typedef struct Copier {
    IrDebug *debug;
    const Map *values;
} Copier;

void ir_debug_map(IrCloner *cloner, const IrValue *original, IrValue *copy, bool takes_site) {
    if (cloner->debug == NULL)
        cloner->debug = ARENA_NEW(cloner->scratch, struct IrDebugCopies);
    IrDebugNote note = ir_find_note(ir_debug_of(original), original);
    if (note.watch != NULL)
        *map_slot(&cloner->debug->values, cloner->scratch, original->id) = copy;
    if (note.site != NULL && takes_site && cloner->builder->function->scope != NULL)
        LIST_PUSH(cloner->scratch, cloner->debug->pending, (PendingSite){note.site, copy});
}

static IrWatch *copy_watch(const Copier *copier, IrWatch *watch, uint32_t depth);

// The watch's own parts if their copies are the same.
static IrWatchedPart *copy_parts(const Copier *copier, const IrWatch *watch, uint32_t depth) {
    IrWatchedPart *parts = watch->parts;
    uint32_t count = parts != NULL ? ir_watched_part_count(watch) : 0;
    for (uint32_t i = 0; i < count; i++) {
        watch->parts[i].source = ir_follow(watch->parts[i].source);
        IrWatch *source = copy_watch(copier, watch->parts[i].source, depth);
        if (source != watch->parts[i].source && parts == watch->parts) {
            ir_spend(copier->debug, 8 * count);
            parts = arena_copy(copier->debug->arena, parts, count * sizeof *parts);
        }
        parts[i].source = source;
    }
    return parts;
}

static bool may_be_promoted(IrWatch *address) {
    address = ir_follow(address);
    for (uint32_t i = 0; address != NULL && address->parts != NULL && i < ir_watched_part_count(address); i++) {
        if (may_be_promoted(address->parts[i].source))
            return true;
    }
    return address != NULL && !address->is_lost;
}

static IrWatch *make_copy(const Copier *copier, IrWatch *watch, uint32_t depth) {
    watch->successor = ir_follow(watch->successor);
    watch->rest = ir_follow(watch->rest);
    watch->memory = ir_follow(watch->memory);
    IrWatch *successor = copy_watch(copier, watch->successor, depth);
    IrValue *value = watch->id != IR_NO_VALUE && !watch->is_lost ? map_find(copier->values, watch->id) : NULL;
    if (value != NULL) {
        successor = ir_watch(copier->debug, value);
        successor->is_sunk |= watch->is_sunk;
    }
    IrWatch copy = {.type = watch->type,
                    .id = IR_NO_VALUE,
                    .successor = successor,
                    .parts = copy_parts(copier, watch, depth),
                    .rest = copy_watch(copier, watch->rest, depth),
                    .memory = copy_watch(copier, watch->memory, depth),
                    .is_lost = watch->is_lost};
    // Memory holds something else in each copy, such as in each turn of an unrolled loop.
    if (successor == watch->successor && copy.parts == watch->parts && copy.rest == watch->rest &&
        copy.memory == watch->memory && !may_be_promoted(watch->memory))
        return watch;
    if (value != NULL && copy.parts == NULL)
        return successor;

    ir_spend(copier->debug, IR_EFFORT_TO_ALLOCATE);
    return arena_copy(copier->debug->arena, &copy, sizeof copy);
}

// NULL, which shows nothing, if that would take too much.
static IrWatch *copy_watch(const Copier *copier, IrWatch *watch, uint32_t depth) {
    if (watch == NULL || watch->module_value != NULL)
        return watch;
    if (watch->stamp == copier->debug->stamp)
        return watch->copy;
    watch->stamp = copier->debug->stamp;
    watch->copy = NULL;
    if (depth < MOST_DEPTH && ir_spend(copier->debug, 2))
        watch->copy = make_copy(copier, watch, depth + 1);
    return watch->copy;
}

static IrBinding *copy_bindings(const Copier *copier, IrBinding *latest) {
    IrDebug *debug = copier->debug;
    debug->path.count = 0;
    for (IrBinding *binding = latest; binding != NULL && binding->stamp != debug->stamp; binding = binding->previous)
        LIST_PUSH(debug->arena, debug->path, binding);
    ir_spend(debug, debug->path.count);
    for (uint32_t i = debug->path.count; i-- > 0;) {
        IrBinding *binding = debug->path.items[i];
        IrBinding *previous = binding->previous != NULL ? binding->previous->copy : NULL;
        binding->watch = ir_follow(binding->watch);
        IrWatch *watch = copy_watch(copier, binding->watch, 0);
        bool is_same = previous == binding->previous && watch == binding->watch;
        binding->stamp = debug->stamp;
        binding->copy = is_same ? binding : ir_bind(debug, previous, binding->local, watch);
        binding->copy->is_declaration = binding->is_declaration;
    }
    return latest != NULL ? latest->copy : NULL;
}

void ir_debug_finish_copies(IrCloner *cloner) {
    IrDebug *debug = cloner->builder->module->debug;
    const Copier copier = {debug, &cloner->debug->values};
    debug->stamp++;
    FOR_EACH(pending, cloner->debug->pending) {
        if (!ir_spend(debug, IR_EFFORT_TO_ALLOCATE / 2))
            break;
        IrSite *site = arena_copy(debug->arena, pending->original, sizeof *site);
        site->binding = copy_bindings(&copier, site->binding);
        ir_note(debug, pending->instruction)->site = site;
    }
    cloner->debug->pending.count = 0;
}
