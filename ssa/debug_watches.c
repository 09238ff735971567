// Watches: how the values of the source's variables are followed through replacement, splitting and promotion.
#include "ssa/debug.h"

enum { MOST_DEPTH = 32 };

static IrWatch *watch_within(IrDebug *debug, IrValue *value, uint32_t depth);

static IrWatch *create_watch(IrDebug *debug, const IrType *type) {
    ir_spend(debug, IR_EFFORT_TO_ALLOCATE);
    IrWatch *watch = ARENA_NEW(debug->arena, IrWatch);
    watch->type = type;
    watch->id = IR_NO_VALUE;
    return watch;
}

uint32_t ir_watched_part_count(const IrWatch *watch) {
    return (watch->type->kind == IR_TYPE_POINTER ? watch->type->element : watch->type)->count;
}

static bool make_room_for_parts(IrDebug *debug, IrWatch *watch) {
    uint32_t count = ir_watched_part_count(watch);
    if (watch->parts == NULL && count > 0 && count <= IR_MOST_WATCHED_PARTS && ir_spend(debug, 8 * count))
        watch->parts = ARENA_ARRAY(debug->arena, IrWatchedPart, count);
    return watch->parts != NULL;
}

static IrWatchedPart whole_part(IrWatch *source) {
    return (IrWatchedPart){source, IR_WHOLE_SOURCE};
}

// What the extract takes from a composite that lists its parts, or else NULL. Any undefined value stands for its parts.
static IrValue *listed_part(IrValue *composite, const IrValue *extract) {
    for (uint32_t i = 0; i < extract->literal_count && composite->op != IR_UNDEFINED; i++) {
        if ((composite->op != IR_CONSTRUCT && composite->op != IR_CONSTANT_COMPOSITE) ||
            composite->operand_count != composite->type->count)
            return NULL;
        composite = ir_operand(composite, extract->literals[i]);
    }
    return composite;
}

static bool has_holes(const IrValue *value, uint32_t depth) {
    bool lists_parts = (value->op == IR_CONSTRUCT && depth < 3) || value->op == IR_CONSTANT_COMPOSITE;
    for (uint32_t i = 0; lists_parts && i < value->operand_count; i++) {
        if (has_holes(ir_operand(value, i), depth + 1))
            return true;
    }
    return value->op == IR_UNDEFINED;
}

bool ir_has_holes(const IrValue *value) {
    return has_holes(value, 0);
}

static void watch_constructed_parts(IrDebug *debug, IrWatch *watch, const IrValue *construct, uint32_t depth) {
    IrWatchedPart *part = watch->parts;
    for (uint32_t i = 0; i < construct->operand_count; i++) {
        IrValue *operand = ir_operand(construct, i);
        IrWatch *source = watch_within(debug, operand, depth);
        watch->is_lost |= source->is_lost;
        bool gives_lanes = construct->type->kind == IR_TYPE_VECTOR && operand->type->kind == IR_TYPE_VECTOR;
        for (uint32_t lane = 0; lane < (gives_lanes ? operand->type->count : 1); lane++)
            *part++ = gives_lanes ? (IrWatchedPart){source, lane} : whole_part(source);
    }
}

static void watch_shuffled_lanes(IrDebug *debug, IrWatch *watch, const IrValue *shuffle, uint32_t depth) {
    uint32_t first_count = ir_operand(shuffle, 0)->type->count;
    for (uint32_t i = 0; i < shuffle->literal_count; i++) {
        uint32_t lane = shuffle->literals[i], is_second = lane >= first_count;
        if (lane != UINT32_MAX)
            watch->parts[i] = (IrWatchedPart){watch_within(debug, ir_operand(shuffle, is_second), depth),
                                              lane - is_second * first_count};
    }
}

// A composite often goes once its users take the parts directly, so the parts are watched from the start.
static void watch_parts(IrDebug *debug, IrWatch *watch, const IrValue *value, uint32_t depth) {
    bool constructs = value->op == IR_CONSTRUCT &&
                      (value->operand_count == value->type->count || value->type->kind == IR_TYPE_VECTOR);
    bool inserts = value->op == IR_INSERT && value->literal_count == 1;
    if (!(constructs || inserts || value->op == IR_SHUFFLE) || !ir_is_composite(value->type) || depth > MOST_DEPTH ||
        !make_room_for_parts(debug, watch))
        return;
    if (constructs) {
        watch_constructed_parts(debug, watch, value, depth);
    } else if (inserts) {
        watch->parts[value->literals[0]] = whole_part(watch_within(debug, ir_operand(value, 0), depth));
        watch->rest = watch_within(debug, ir_operand(value, 1), depth);
    } else {
        watch_shuffled_lanes(debug, watch, value, depth);
    }
}

static IrWatch *watch_within(IrDebug *debug, IrValue *value, uint32_t depth) {
    IrWatch *watch = ir_find_note(debug, value).watch;
    if (watch != NULL && watch->type == value->type)
        return watch;
    watch = create_watch(debug, value->type);
    watch->id = value->id;
    watch->module_value = ir_is_among(value->op, IR_MODULE_VALUES) ? value : NULL;
    watch->is_lost = ir_has_holes(value);
    ir_note(debug, value)->watch = watch;
    watch_parts(debug, watch, value, depth + 1);
    return watch;
}

IrWatch *ir_watch(IrDebug *debug, IrValue *value) {
    return watch_within(debug, value, 0);
}

IrWatch *ir_watch_contents(IrDebug *debug, IrWatch *address, const IrType *type) {
    IrWatch *contents = create_watch(debug, type);
    contents->memory = address;
    return contents;
}

// The watch of an extract would not learn that its value has come to have holes, which a pass may fill with anything.
static void replace_extracts(IrDebug *debug, const IrValue *old, IrValue *replacement) {
    IR_FOR_EACH_USE(use, old) {
        IrValue *part = use->user->op == IR_EXTRACT ? listed_part(replacement, use->user) : NULL;
        if (part != NULL)
            ir_debug_replace(debug, use->user, part);
    }
}

void ir_debug_replace(IrDebug *debug, IrValue *old, IrValue *replacement) {
    debug->has_replaced_parameters |= old->op == IR_PARAMETER;
    replace_extracts(debug, old, replacement);
    IrWatch *watch = ir_find_note(debug, old).watch;
    if (watch == NULL || watch->module_value != NULL || old == replacement)
        return;
    ir_note(debug, old)->watch = NULL;
    watch->id = IR_NO_VALUE;
    if (!watch->is_lost && !watch->is_sunk && replacement->op != IR_UNDEFINED)
        watch->successor = ir_watch(debug, replacement);
}

void ir_debug_generalize(IrValue *instruction) {
    IrDebug *debug = ir_debug_of(instruction);
    IrWatch *watch = debug != NULL ? ir_find_note(debug, instruction).watch : NULL;
    if (watch == NULL)
        return;
    ir_note(debug, instruction)->watch = NULL;
    watch->id = IR_NO_VALUE;
}

void ir_forget_value(IrValue *value) {
    IrDebug *debug = ir_debug_of(value);
    IrWatch *watch = debug != NULL ? ir_find_note(debug, value).watch : NULL;
    if (watch != NULL && !ir_is_constant(value))
        watch->is_lost = true;
}

void ir_debug_narrow(const IrValue *extract, IrValue *part) {
    IrDebug *debug = ir_debug_of(extract);
    IrWatch *watch =
        debug != NULL && extract->op == IR_EXTRACT ? ir_find_note(debug, ir_operand(extract, 0)).watch : NULL;
    for (uint32_t i = 0; watch != NULL && i < extract->literal_count; i++) {
        if (watch->is_lost || (i > 0 && watch->id != IR_NO_VALUE) || !make_room_for_parts(debug, watch))
            return;
        IrWatchedPart *known = &watch->parts[extract->literals[i]];
        if (known->source == NULL)
            *known = whole_part(i + 1 == extract->literal_count
                                    ? ir_watch(debug, part)
                                    : create_watch(debug, ir_part_type(watch->type, extract->literals[i])));
        watch = known->source;
    }
}

// ---- Memory

IrValue *ir_memory_root(IrValue *pointer) {
    // A chain is removed before its store only if the variable goes too.
    while ((pointer->op == IR_CHAIN || pointer->op == IR_MARK) && pointer->operand_count > 0)
        pointer = ir_operand(pointer, 0);
    return pointer;
}

static void forget_memory_of_operands(IrDebug *debug, const IrValue *instruction) {
    for (uint32_t i = 0; ir_has_trait(instruction, IR_WRITES) && i < instruction->operand_count; i++) {
        IrValue *operand = ir_operand(instruction, i);
        if (operand == NULL || operand->type->kind != IR_TYPE_POINTER || !operand->type->is_opaque)
            continue;
        IrValue *root = ir_memory_root(operand);
        ir_watch(debug, root)->is_lost = true;
        debug->are_statics_lost |= root->op == IR_PARAMETER && ir_is_static_storage(root->type->storage);
    }
}

// Without this store, memory is no longer at each site what the source has there.
void ir_debug_remove(IrDebug *debug, IrValue *instruction) {
    IrWatch *watch = ir_find_note(debug, instruction).watch;
    const IrValue *stored =
        instruction->op == IR_STORE && instruction->operand_count > 1 ? ir_operand(instruction, 1) : NULL;
    if (stored != NULL && stored->op != IR_UNDEFINED) {
        forget_memory_of_operands(debug, instruction);
    } else if (instruction->op == IR_VARIABLE && watch != NULL) {
        watch->is_lost = true;
        watch->contents = NULL;
    }
}

void ir_forget_outcome(const IrValue *control) {
    IrDebug *debug = ir_debug_of(control);
    if (debug == NULL)
        return;
    FOR_EACH(phi, control->control->results.phis)
        ir_forget_value(*phi);
    FOR_EACH(region, control->control->regions) {
        IR_FOR_EACH_INSTRUCTION(instruction, *region)
            forget_memory_of_operands(debug, instruction);
    }
}

static IrWatch *trusted_address(const IrValue *variable) {
    IrDebug *debug = ir_debug_of(variable);
    IrWatch *address = debug != NULL ? ir_find_note(debug, variable).watch : NULL;
    return address != NULL && !address->is_lost && address->type == variable->type ? address : NULL;
}

void ir_debug_split(const IrValue *variable, IrValue *const *parts) {
    IrWatch *address = trusted_address(variable);
    if (address == NULL || !make_room_for_parts(ir_debug_of(variable), address))
        return;
    for (uint32_t i = 0; i < ir_watched_part_count(address); i++)
        address->parts[i] = whole_part(ir_watch(ir_debug_of(variable), parts[i]));
}

void ir_debug_promote(const IrValue *variable, IrValue *const *contents, const IrRegion *lifetime) {
    if (ir_debug_of(variable) != NULL)
        ir_rewind(ir_debug_of(variable));
    IrWatch *address = trusted_address(variable);
    // A lifetime may begin again in each turn of a loop, where the source's variable no longer has its initial value.
    if (address == NULL || (variable->operand_count > 0 && lifetime->parent != NULL))
        return;
    address->contents = contents;
    address->lifetime = lifetime;
}

static void split_contents(IrDebug *debug, IrWatch *watch, const IrWatch *address) {
    if (!make_room_for_parts(debug, watch))
        return;
    for (uint32_t i = 0; i < watch->type->count; i++)
        watch->parts[i] = whole_part(ir_watch_contents(debug, address->parts[i].source, ir_part_type(watch->type, i)));
    watch->memory = NULL;
}

static void promote_contents(IrDebug *debug, IrWatch *watch, const IrValue *instruction) {
    if (watch == NULL || watch->id != IR_NO_VALUE || watch->successor != NULL || !ir_spend(debug, 1))
        return;
    const IrWatch *address = watch->memory;
    while (address != NULL && address->successor != NULL)
        address = address->successor;
    if (address != NULL && address->parts != NULL) {
        split_contents(debug, watch, address);
    } else if (address != NULL && address->contents != NULL) {
        watch->memory = NULL;
        if (ir_region_contains(address->lifetime, instruction->region))
            watch->successor = ir_watch(debug, *address->contents);
    }
    for (uint32_t i = 0; watch->parts != NULL && i < watch->type->count; i++) {
        if (watch->parts[i].lane == IR_WHOLE_SOURCE)
            promote_contents(debug, watch->parts[i].source, instruction);
    }
}

// Each write is followed by a new binding, so memory is the same at all sites of one, and the first will do.
void ir_debug_visit(IrDebug *debug, const IrValue *instruction) {
    const IrSite *site = ir_find_note(debug, instruction).site;
    if (site == NULL || !ir_seek(debug, site->scope->function, site->binding))
        return;
    FOR_EACH(binding, debug->path) {
        if ((*binding)->local->binding == *binding && (*binding)->local->is_in_memory)
            promote_contents(debug, (*binding)->watch, instruction);
    }
}
