// Puts scopes, lines and the whereabouts of variables among the instructions. Before each that has a site, it states
// what differs from what was stated last.
//
// That must be right for two kinds of reader. One follows the flow of control, so what another way into a block has
// changed is stated again. RenderDoc reads the module from the top, and keeps a statement only within the scope that it
// was made in, so each is made in the scope that declares its variable.
#include "emit/debug.h"

typedef struct Annotator {
    DebugWriter *writer;
    Emitter *emitter;
    uint32_t point;             // its number, from 1
    const IrValue *instruction; // of the last point with a site
    uint32_t instruction_point;
    IrSite shown_site;    // the last in this function
    LIST(Shown *) stated; // in this function
    Whereabouts found;

    // In force in the current block
    Id scope, inlining;
    DebugPlace line;
    bool has_line_or_none;
} Annotator;

static void set_scope(Annotator *annotator, const IrScope *scope, const IrInlining *inlining) {
    DebugWriter *writer = annotator->writer;
    Id operands[] = {shown_scope(writer, scope)->id, 0};
    operands[1] = inlining != NULL ? inlining_id(writer, inlining) : 0;
    if (operands[0] != annotator->scope || operands[1] != annotator->inlining)
        write_debug(writer, SECTION_FUNCTIONS, DEBUG(DebugScope), operands, 1 + (inlining != NULL));
    annotator->scope = operands[0];
    annotator->inlining = operands[1];
}

static void set_line(Annotator *annotator, SourceLocation location) {
    DebugPlace place = debug_place(annotator->writer, location);
    if (place.source != annotator->line.source || place.line != annotator->line.line ||
        place.column != annotator->line.column)
        WRITE_DEBUG(annotator->writer, SECTION_FUNCTIONS, Line, place.source, place.line, place.line, place.column,
                    place.column);
    annotator->line = place;
    annotator->has_line_or_none = true;
}

// ---- Variables

static Id dereference_id(DebugWriter *writer) {
    if (writer->dereference == 0) {
        Id operation = WRITE_DEBUG(writer, SECTION_DEBUG, Operation, debug_number(writer, DEBUG(Deref)));
        writer->dereference = WRITE_DEBUG(writer, SECTION_DEBUG, Expression, operation);
    }
    return writer->dereference;
}

static bool is_declaration(const Piece *piece) {
    return piece->is_declaration && piece->length == 0;
}

static void state_piece(Annotator *annotator, Shown *shown, const Piece *piece) {
    DebugWriter *writer = annotator->writer;
    set_scope(annotator, shown->local->scope, shown->inlining);
    // RenderDoc stops at a DebugValue, and would give it the line of whatever block stands before.
    if (!annotator->has_line_or_none)
        write_debug(writer, SECTION_FUNCTIONS, DEBUG(DebugNoLine), NULL, 0);
    annotator->has_line_or_none = true;
    Id operands[3 + MOST_PATH_STEPS] = {shown->id, piece->id != 0 ? piece->id : undefined_id(writer, piece)};
    operands[2] = piece->is_address && !is_declaration(piece) ? dereference_id(writer) : writer->empty_expression;
    for (uint32_t i = 0; i < piece->length; i++)
        operands[3 + i] = debug_number(writer, piece->path[i]);
    write_debug(writer, SECTION_FUNCTIONS, is_declaration(piece) ? DEBUG(DebugDeclare) : DEBUG(DebugValue), operands,
                3 + piece->length);
    if (shown->stated_at == 0)
        LIST_PUSH(writer->arena, annotator->stated, shown);
    shown->stated_at = annotator->point;
}

static bool is_unknown(const Pieces *pieces) {
    return pieces->count == 0 || (pieces->count == 1 && pieces->items[0].id == 0);
}

static bool are_divided_alike(const Pieces *one, const Pieces *other) {
    for (uint32_t i = 0; i < one->count && one->count == other->count; i++) {
        if (one->items[i].length != other->items[i].length)
            return false;
    }
    return one->count == other->count;
}

// `is_clean` says that no reader knows anything of the variable.
static void state_anew(Annotator *annotator, Shown *shown, const Pieces *pieces, bool is_clean) {
    bool has_gaps = false;
    FOR_EACH(piece, *pieces)
        has_gaps |= piece->id == 0;
    if (has_gaps && !is_clean)
        state_piece(annotator, shown, &(Piece){.type = shown->local->type, .description = shown->local->description});
    FOR_EACH(piece, *pieces) {
        if (piece->id != 0)
            state_piece(annotator, shown, piece);
    }
}

static void state_changes(Annotator *annotator, Shown *shown, bool is_in_loop) {
    const Pieces *old = &shown->whereabouts.pieces, *pieces = &annotator->found.pieces;
    if (shown->is_in_doubt || !are_divided_alike(old, pieces)) {
        state_anew(annotator, shown, pieces, shown->stated_at == 0 && !is_in_loop);
        return;
    }
    for (uint32_t i = 0; i < pieces->count; i++) {
        if (pieces->items[i].id != old->items[i].id)
            state_piece(annotator, shown, &pieces->items[i]);
    }
}

static void update_variable(Annotator *annotator, Shown *shown, const IrInlining *inlining, const Span *span) {
    const IrBinding *binding = shown->local->binding;
    uint32_t time = span->first - 1;
    Whereabouts *known = &shown->whereabouts;
    shown->checked_at = annotator->point;
    // Before its declaration, a variable only must not keep the value of an earlier copy of the code.
    if (binding == NULL &&
        (is_unknown(&known->pieces) || (is_declaration(known->pieces.items) && inlining == shown->inlining))) {
        shown->checked_at = 0;
        return;
    }
    // What has never been stated may be so later in the loop, and would then hold in the next turn.
    shown->is_in_doubt |= inlining != shown->inlining || (shown->stated_at == 0 && span->is_in_loop);
    if (binding == shown->binding && !shown->is_in_doubt && time >= known->first && time <= known->last)
        return;
    shown->binding = binding;
    shown->inlining = inlining;
    locate_variable(annotator->writer, &annotator->found, shown->local, binding != NULL ? binding->watch : NULL, time);
    state_changes(annotator, shown, span->is_in_loop);
    Whereabouts spare = *known;
    *known = annotator->found;
    annotator->found = spare;
    shown->is_in_doubt = false;
}

static bool encloses(const IrScope *outer, const IrScope *scope) {
    while (scope != NULL && scope != outer)
        scope = scope->parent;
    return scope != NULL;
}

// RenderDoc drops the values of a scope's variables where that scope was last in force, even if one within it goes on.
// And it would show the variables of another function beside the line that is in force.
static void leave_scopes(Annotator *annotator, const IrSite *site) {
    const IrSite *last = &annotator->shown_site;
    if (last->scope == NULL || (last->scope == site->scope && last->inlining == site->inlining))
        return;
    bool stays_in_call = last->inlining == site->inlining && last->scope->function == site->scope->function;
    for (const IrScope *scope = last->scope->parent; scope != NULL; scope = scope->parent) {
        if (stays_in_call && encloses(scope, site->scope))
            break;
        if (scope->locals.count > 0)
            set_scope(annotator, scope, last->inlining);
    }
    if (!stays_in_call) {
        annotator->line = (DebugPlace){0};
        annotator->has_line_or_none = false;
    }
}

// False, with nothing in scope any more, once the module has no room for more.
static bool show(Annotator *annotator, const IrSite *site, const Span *span) {
    DebugWriter *writer = annotator->writer;
    bool is_shown = has_room(writer) && ir_seek(writer->debug, site->scope->function, site->binding);
    if (is_shown)
        leave_scopes(annotator, site);
    annotator->shown_site = *site;
    for (const IrScope *scope = site->scope; scope != NULL && is_shown; scope = scope->parent) {
        Shown *locals = scope->locals.count > 0 ? shown_scope(writer, scope)->locals : NULL;
        for (uint32_t i = 0; i < scope->locals.count && has_room(writer); i++)
            update_variable(annotator, &locals[i], site->inlining, span);
        is_shown = ir_spend(writer->debug, 1 + scope->locals.count / 4) && has_room(writer);
    }
    if (is_shown) {
        set_scope(annotator, site->scope, site->inlining);
        set_line(annotator, site->location);
    } else if (annotator->scope != 0) {
        write_debug(writer, SECTION_FUNCTIONS, DEBUG(DebugNoLine), NULL, 0);
        write_debug(writer, SECTION_FUNCTIONS, DEBUG(DebugNoScope), NULL, 0);
        annotator->scope = 0;
    }
    return is_shown;
}

// A declaration that needs no instruction is still a line to stop at, in code that is not optimized.
static void show_declarations(Annotator *annotator, const IrSite *site, const Span *span) {
    IrBinding **fresh = ARENA_ARRAY(annotator->writer->arena, IrBinding *, site->fresh_count);
    for (uint32_t i = 0; i < site->fresh_count; i++)
        fresh[i] = i == 0 ? site->binding : fresh[i - 1]->previous;
    for (uint32_t i = site->fresh_count; i-- > 0;) {
        const IrLocal *local = fresh[i]->local;
        if (!fresh[i]->is_declaration || local->is_in_memory || !has_room(annotator->writer))
            continue;
        DebugPlace place = debug_place(annotator->writer, local->location);
        if (place.line != annotator->line.line || place.source != annotator->line.source)
            show(annotator, &(IrSite){local->scope, fresh[i]->previous, site->inlining, .location = local->location},
                 span);
    }
}

static void annotate_instruction(Annotator *annotator, const IrValue *instruction) {
    const IrSite *site = ir_find_note(annotator->writer->debug, instruction).site;
    const Span *span = &annotator->writer->spans[instruction->id];
    if (site == NULL)
        return;
    if (annotator->emitter->options->level == LEVEL_NONE && site->scope->function->sought != site->binding)
        show_declarations(annotator, site, span);
    annotator->instruction = show(annotator, site, span) ? instruction : NULL;
    annotator->instruction_point = annotator->point;
}

// ---- Blocks and functions

// Nothing within the loop that has just begun can move it.
static bool stays_throughout_loop(const Annotator *annotator, const Shown *shown) {
    const Pieces *pieces = &shown->whereabouts.pieces;
    return annotator->instruction != NULL && annotator->instruction->op == IR_LOOP &&
           annotator->instruction_point + 1 == annotator->point && shown->checked_at == annotator->instruction_point &&
           pieces->count == 1 && pieces->items[0].id != 0 &&
           (!shown->local->is_in_memory || is_declaration(pieces->items));
}

static void begin_block(Annotator *annotator, const Point *start) {
    annotator->scope = annotator->inlining = 0;
    annotator->line = (DebugPlace){0};
    annotator->has_line_or_none = false;
    if (!ir_spend(annotator->writer->debug, annotator->stated.count / 4))
        return;
    FOR_EACH(shown, annotator->stated) {
        (*shown)->is_in_doubt |= (*shown)->stated_at > start->earliest_way_in ||
                                 (start->is_loop_header && !stays_throughout_loop(annotator, *shown));
    }
}

static void describe_entry_points(const Annotator *annotator, const IrFunction *function, Id scope) {
    DebugWriter *writer = annotator->writer;
    FOR_EACH(entry, annotator->emitter->module->entry_points) {
        if ((*entry)->function != function)
            continue;
        Id compiler = debug_string(writer, annotator->emitter->options->compiler_name);
        WRITE_DEBUG(writer, SECTION_DEBUG, EntryPoint, scope, writer->unit, compiler,
                    debug_string(writer, annotator->emitter->options->recorded_flags));
    }
}

static void begin_function(Annotator *annotator, const EmittedFunction *emitted) {
    DebugWriter *writer = annotator->writer;
    const IrFunction *function = emitted->function;
    writer->scopes = writer->inlinings = (Map){0};
    annotator->stated.count = 0;
    annotator->shown_site = (IrSite){0};
    ir_rewind(writer->debug);
    measure_spans(writer, function);
    if (function->scope == NULL || !has_room(writer))
        return;
    set_scope(annotator, function->scope, NULL);
    WRITE_DEBUG(writer, SECTION_FUNCTIONS, FunctionDefinition, annotator->scope, emitted->id);
    declare_local_statics(writer, emitted, annotator->scope);
    if (function->scope->is_artificial)
        describe_entry_points(annotator, function, annotator->scope);
}

static uint32_t skip_variables(const Section *code, uint32_t position) {
    while ((code->words.items[position].value & SpvOpCodeMask) == SpvOpVariable)
        position += code->words.items[position].value >> SpvWordCountShift;
    return position;
}

void write_described_functions(Emitter *emitter, const Section *code) {
    Annotator annotator = {.writer = start_debug_information(emitter), .emitter = emitter};
    Section *section = &emitter->writer.sections[SECTION_FUNCTIONS];
    const EmittedFunction *function = NULL;
    uint32_t copied = 0;
    FOR_EACH(point, emitter->points) {
        uint32_t position = skip_variables(code, point->position);
        put_instructions(section, code, copied, position);
        copied = position;
        annotator.point++;
        if (point->instruction != NULL) {
            annotate_instruction(&annotator, point->instruction);
            continue;
        }
        begin_block(&annotator, point);
        if (point->function != function)
            begin_function(&annotator, function = point->function);
    }
    put_instructions(section, code, copied, code->words.count);
    write_member_names(annotator.writer);
}
