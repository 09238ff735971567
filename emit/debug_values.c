// Finds where the parts of a variable are at an instruction: in a value that is visible there, in memory, or nowhere.
#include "emit/debug.h"

enum { MOST_STEPS = 96, MOST_PIECES = 512 };

// ---- What is visible where

static void open_spans(DebugWriter *writer, IrValueList values) {
    FOR_EACH(value, values)
        writer->spans[(*value)->id] = (Span){*value, .first = writer->time + 1};
}

static void close_spans(DebugWriter *writer, IrValueList values) {
    FOR_EACH(value, values)
        writer->spans[(*value)->id].last = writer->time;
}

static void measure_region(DebugWriter *writer, const IrRegion *region, bool is_in_loop);

static void measure_control(DebugWriter *writer, const IrValue *control, bool is_in_loop) {
    FOR_EACH(nested, control->control->regions)
        measure_region(writer, *nested, is_in_loop || control->op == IR_LOOP);
    if (control->op == IR_LOOP)
        close_spans(writer, ir_region(control, IR_BODY)->entry.phis);
    open_spans(writer, control->control->results.phis);
}

static void measure_region(DebugWriter *writer, const IrRegion *region, bool is_in_loop) {
    open_spans(writer, region->entry.phis);
    IR_FOR_EACH(instruction, region) {
        writer->spans[instruction->id] = (Span){instruction, .first = ++writer->time + 1, .is_in_loop = is_in_loop};
        if (ir_has_trait(instruction, IR_HAS_REGIONS))
            measure_control(writer, instruction, is_in_loop);
    }
    close_spans(writer, region->entry.phis);
    IR_FOR_EACH(instruction, region) {
        writer->spans[instruction->id].last = writer->time;
        if (ir_has_trait(instruction, IR_HAS_REGIONS))
            close_spans(writer, instruction->control->results.phis);
    }
}

void measure_spans(DebugWriter *writer, const IrFunction *function) {
    open_spans(writer, function->parameters);
    measure_region(writer, function->body, false);
    close_spans(writer, function->parameters);
}

// ---- Following watches

typedef struct Search {
    DebugWriter *writer;
    Whereabouts *found;
    const IrWatch *root;
    uint32_t time, steps_left;
} Search;

// The rest of a piece's path.
typedef struct Path {
    const uint32_t *steps;
    uint32_t length;
    bool is_in_memory; // the watch is on an address
} Path;

static bool is_visible(const Search *search, const Span *span) {
    Whereabouts *found = search->found;
    uint32_t first = search->time > span->last ? span->last + 1 : search->time >= span->first ? span->first : 0;
    uint32_t last = search->time < span->first ? span->first - 1 : search->time <= span->last ? span->last : UINT32_MAX;
    found->first = first > found->first ? first : found->first;
    found->last = last < found->last ? last : found->last;
    return search->time >= span->first && search->time <= span->last;
}

// SPIR-V lets only an image instruction take a sampled image, and a view of a heap has no variable of its own.
static bool is_written(const Emitter *emitter, const IrValue *value) {
    return emitter->values[value->id].id != 0 && value->op != IR_SAMPLED_IMAGE && !is_heap_view(value) &&
           (value->op != IR_PHI || writes_phi(emitter, value));
}

static bool is_true_address(const Search *search, const IrValue *address, const IrType *type) {
    if (address->type->kind != IR_TYPE_POINTER || address->type->element->value != type)
        return false;
    const IrDebug *debug = search->writer->debug;
    const IrValue *root = ir_memory_root((IrValue *)address);
    const IrWatch *watch = ir_find_note(debug, root).watch;
    bool is_static = ir_is_static_storage(address->type->storage);
    if ((watch != NULL && watch->is_lost) || (is_static && debug->are_statics_lost))
        return false;
    // A parameter does not tell which static it is, and so not whether that has all its stores.
    return search->writer->emitter->options->level == LEVEL_NONE ||
           (ir_is_watched_storage(address->type->storage) && !(is_static && root->op == IR_PARAMETER));
}

// If not, its parts may still be found one by one.
static bool can_show_whole(const Search *search, const IrType *form, const Piece *piece) {
    return !ir_is_aggregate(form) || has_described_signs(search->writer, form, piece->description);
}

static bool take_constant(const Search *search, IrValue *constant, Path path, Piece *piece) {
    Emitter *emitter = search->writer->emitter;
    for (uint32_t i = 0; i < path.length; i++)
        constant = ir_constant_part(emitter->module, constant, path.steps[i]);
    if (constant->type != piece->type || !can_declare(search->writer, constant->type) || ir_has_holes(constant))
        return false;
    const IrType *form = ir_is_aggregate(constant->type) ? form_of(emitter, constant) : constant->type;
    if (!can_show_whole(search, form, piece))
        return false;
    piece->id = constant_id(emitter, constant, form);
    name_members(search->writer, form, piece->description);
    return true;
}

static bool take_value(const Search *search, const IrWatch *watch, Path path, Piece *piece) {
    Emitter *emitter = search->writer->emitter;
    if (watch->module_value != NULL && ir_is_constant(watch->module_value))
        return !path.is_in_memory && take_constant(search, watch->module_value, path, piece);
    if (watch->id == IR_NO_VALUE || watch->is_lost || path.length > 0)
        return false;
    const Span *span = &search->writer->spans[watch->id];
    const IrValue *value = watch->module_value != NULL ? watch->module_value : span->value;
    if (value == NULL || (watch->module_value == NULL && !is_visible(search, span)) || !is_written(emitter, value))
        return false;
    if (path.is_in_memory ? !is_true_address(search, value, piece->type) : value->type != piece->type)
        return false;
    const IrType *form = path.is_in_memory ? form_of(emitter, value)->element : form_of(emitter, value);
    if (!can_show_whole(search, form, piece))
        return false;
    piece->id = writer_resolve(&emitter->writer, emitter->values[value->id].id);
    piece->is_address = path.is_in_memory;
    piece->is_declaration = path.is_in_memory && (value->op == IR_VARIABLE || value->op == IR_PARAMETER);
    name_members(search->writer, form, piece->description);
    return true;
}

static bool find(Search *search, const IrWatch *watch, Path path, Piece *piece) {
    watch = ir_follow((IrWatch *)watch);
    if (watch == NULL || search->steps_left == 0)
        return false;
    search->steps_left--;
    if (take_value(search, watch, path, piece) || find(search, watch->successor, path, piece) ||
        find(search, watch->memory, (Path){path.steps, path.length, true}, piece))
        return true;
    if (path.length == 0 || watch->parts == NULL || path.steps[0] >= ir_watched_part_count(watch))
        return false;
    const IrWatchedPart *part = &watch->parts[path.steps[0]];
    if (part->source == NULL)
        return find(search, watch->rest, path, piece);
    return find(search, part->source,
                part->lane == IR_WHOLE_SOURCE ? (Path){path.steps + 1, path.length - 1, path.is_in_memory}
                                              : (Path){&part->lane, .length = 1},
                piece);
}

static bool can_divide(const Search *search, const Piece *piece) {
    const IrType *type = piece->type;
    return ir_is_composite(type) && ir_is_composite(piece->description) && type->count == piece->description->count &&
           type->count <= IR_MOST_WATCHED_PARTS && piece->length < MOST_PATH_STEPS &&
           search->found->pieces.count < MOST_PIECES;
}

// Adds the piece whole, or else in parts. Returns whether any of it is known.
static bool add_pieces(Search *search, Piece piece, uint32_t *visits_left) {
    Pieces *pieces = &search->found->pieces;
    search->steps_left = MOST_STEPS;
    bool is_known = find(search, search->root, (Path){piece.path, .length = piece.length}, &piece);
    ir_spend(search->writer->debug, 1 + MOST_STEPS - search->steps_left);
    uint32_t count = pieces->count;
    bool divides = !is_known && can_divide(search, &piece) && *visits_left >= piece.type->count;
    *visits_left -= divides ? piece.type->count : 0;
    for (uint32_t i = 0; divides && i < piece.type->count; i++) {
        Piece part = piece;
        part.path[part.length++] = i;
        part.type = ir_part_type(piece.type, i);
        part.description = ir_part_type(piece.description, i);
        is_known |= add_pieces(search, part, visits_left);
    }
    if (!divides || !is_known) {
        pieces->count = count;
        LIST_PUSH(search->writer->arena, *pieces, piece);
    }
    return is_known;
}

void locate_variable(DebugWriter *writer, Whereabouts *found, const IrLocal *local, const IrWatch *watch,
                     uint32_t time) {
    *found = (Whereabouts){.pieces = found->pieces, .last = UINT32_MAX};
    found->pieces.count = 0;
    uint32_t visits_left = watch != NULL ? 2 * MOST_PIECES : 0;
    add_pieces(&(Search){writer, found, watch, .time = time},
               (Piece){.type = local->type, .description = local->description}, &visits_left);
}
