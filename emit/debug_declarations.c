// The debug instructions outside functions: sources, globals, functions, scopes and variables.
#include "emit/debug.h"

enum { FORMAT_VERSION = 1, DWARF_VERSION = 4 };

Id write_debug(DebugWriter *writer, SectionId section_id, uint32_t instruction, const Id *operands, uint32_t count) {
    Id id = writer_new_id(&writer->emitter->writer);
    Section *section = writer_begin(&writer->emitter->writer, section_id, SpvOpExtInst);
    put_id(section, writer->void_type);
    put_result(section, id);
    put_id(section, writer->set);
    put_literal(section, instruction);
    put_ids(section, operands, count);
    return id;
}

// Not one of the code's constants: those may be signed, or null.
Id debug_number(DebugWriter *writer, uint32_t number) {
    const Id *known = map_find(&writer->numbers, number);
    if (known != NULL)
        return *known;
    Emitter *emitter = writer->emitter;
    Id id = writer_new_id(&emitter->writer);
    put_literal(begin_declaration(emitter, SpvOpConstant, ir_int_type(emitter->module, 32), id), number);
    *map_slot(&writer->numbers, writer->arena, number) = arena_copy(writer->arena, &id, sizeof id);
    return id;
}

Id debug_string(DebugWriter *writer, const char *text) {
    return string_id(writer->emitter, fitting_text(writer->emitter, text != NULL ? text : ""));
}

// ---- Sources

static DebugSource *source_of(DebugWriter *writer, const char *path) {
    void **slot = map_slot(&writer->sources, writer->arena, intern(writer->emitter->context, path)->id);
    if (*slot == NULL)
        *slot = ARENA_NEW(writer->arena, DebugSource);
    return *slot;
}

static void measure_lines(DebugWriter *writer, DebugSource *source, const char *text) {
    for (; *text != '\0'; text += *text == '\n') {
        size_t length = strcspn(text, "\n");
        LIST_PUSH(writer->arena, source->line_lengths, (uint32_t)length);
        text += length;
    }
}

// Tools that count a source's lines do so piece by piece, so each ends with a line if it can.
static Id next_piece_id(DebugWriter *writer, const char **text, size_t *size) {
    size_t most = piece_length(*text, *size), length = most;
    while (length < *size && length > 0 && (*text)[length - 1] != '\n')
        length--;
    length = length > 0 ? length : most;
    Id id = string_id(writer->emitter, arena_copy_text(writer->arena, *text, length));
    *text += length;
    *size -= length;
    return id;
}

static void write_debug_source(DebugWriter *writer, const SourceFile *file) {
    DebugSource *source = source_of(writer, file->path);
    Id path = debug_string(writer, file->path);
    if (writer->emitter->options->debug < DEBUG_SOURCE) {
        source->id_without_text = WRITE_DEBUG(writer, SECTION_DEBUG, Source, path);
        return;
    }
    const char *text = source_text(writer->emitter, file);
    size_t size = strlen(text);
    measure_lines(writer, source, text);
    source->id = WRITE_DEBUG(writer, SECTION_DEBUG, Source, path, next_piece_id(writer, &text, &size));
    while (size > 0)
        WRITE_DEBUG(writer, SECTION_DEBUG, SourceContinued, next_piece_id(writer, &text, &size));
}

// The validator wants a place to lie within its source's text, which one after a #line need not.
static Id source_id(DebugWriter *writer, SourcePosition position) {
    DebugSource *source = source_of(writer, position.path);
    if (position.line <= source->line_lengths.count &&
        position.column <= source->line_lengths.items[position.line - 1] + 1)
        return source->id;
    if (source->id_without_text == 0)
        source->id_without_text = WRITE_DEBUG(writer, SECTION_DEBUG, Source, debug_string(writer, position.path));
    return source->id_without_text;
}

DebugPlace debug_place(DebugWriter *writer, SourceLocation location) {
    SourcePosition position = {.path = writer->emitter->options->input_path, .line = 1, .column = 1};
    if (location != 0)
        position = source_position(writer->emitter->context->sources, location);
    position.line += position.line == 0;
    DebugPlace place = {.source = source_id(writer, position)};
    place.line = debug_number(writer, position.line);
    place.column = debug_number(writer, position.column);
    return place;
}

// ---- Globals

static void write_global(DebugWriter *writer, const IrStatic *global, Id variable) {
    Id name = debug_string(writer, global->name), type = debug_type(writer, global->description, global->location);
    DebugPlace place = debug_place(writer, global->location);
    WRITE_DEBUG(writer, SECTION_DEBUG, GlobalVariable, name, type, place.source, place.line, place.column, writer->unit,
                name, variable, debug_number(writer, DEBUG(FlagIsDefinition)));
}

// Zero unless the module has it, holding what the source says, and with the source's signs.
static Id static_id(DebugWriter *writer, IrStatic *variable) {
    Emitter *emitter = writer->emitter;
    const IrValue *value = variable->address;
    const IrWatch *watch = ir_find_note(writer->debug, value).watch;
    if (emitter->values[value->id].id == 0 || value->type != variable->type || (watch != NULL && watch->is_lost) ||
        writer->debug->are_statics_lost)
        return 0;
    const IrType *form = form_of(emitter, value)->element;
    if (!has_described_signs(writer, form, variable->description)) {
        if (!ir_is_aggregate(form))
            *map_slot(&writer->local_statics, writer->arena, pointer_key(value)) = variable;
        return 0;
    }
    name_members(writer, form, variable->description);
    return emitter->values[value->id].id;
}

// The validator takes neither a specialization constant nor a native heap as a variable.
static void write_globals(DebugWriter *writer) {
    Map described = {0};
    for (uint32_t i = 0; i < writer->debug->statics.count && has_room(writer); i++) {
        IrStatic *variable = &writer->debug->statics.items[i];
        *map_slot(&described, writer->arena, pointer_key(variable->address)) = variable;
        Id id = static_id(writer, variable);
        write_global(writer, variable, id != 0 ? id : writer->none);
    }
    FOR_EACH(global, writer->emitter->module->globals) {
        const IrValue *value = (*global)->value;
        Id id = writer->emitter->values[value->id].id;
        if (id == 0 || value->op != IR_GLOBAL || is_heap_view(value) || (*global)->name == NULL || !has_room(writer) ||
            map_find(&described, pointer_key(value)) != NULL)
            continue;
        const IrType *type = form_of(writer->emitter, value)->element;
        write_global(writer, &(IrStatic){(*global)->name, type, .location = value->location}, id);
    }
}

// The flag that asks for the information also allows its extension, whatever -fspv-extension lists.
static Id import_debug_set(Emitter *emitter) {
    static const char extension[] = "SPV_KHR_non_semantic_info";
    bool is_available = targets_at_least(emitter, 6);
    FOR_EACH(listed, emitter->extensions)
        is_available |= strcmp(*listed, extension) == 0;
    if (!is_available)
        LIST_PUSH(emitter->arena, emitter->extensions, extension);
    return import_id(emitter, "NonSemantic.Shader.DebugInfo.100");
}

DebugWriter *start_debug_information(Emitter *emitter) {
    IrModule *module = emitter->module;
    DebugWriter *writer = ARENA_NEW(emitter->arena, DebugWriter);
    *writer = (DebugWriter){.emitter = emitter, .arena = emitter->arena, .debug = module->debug};
    writer->spans = ARENA_ARRAY(writer->arena, Span, module->value_count);
    writer->set = import_debug_set(emitter);
    writer->void_type = type_id(emitter, module->void_type);
    writer->debug->effort = IR_DEBUG_EFFORT;
    SourceFiles files = list_source_files(emitter);
    FOR_EACH(file, files)
        write_debug_source(writer, *file);
    Id operands[] = {debug_number(writer, FORMAT_VERSION), 0, 0, 0};
    operands[1] = debug_number(writer, DWARF_VERSION);
    operands[2] = debug_place(writer, 0).source;
    operands[3] = debug_number(writer, SpvSourceLanguageHLSL);
    writer->unit = write_debug(writer, SECTION_DEBUG, DEBUG(DebugCompilationUnit), operands, COUNT_OF(operands));
    writer->none = write_debug(writer, SECTION_DEBUG, DEBUG(DebugInfoNone), NULL, 0);
    writer->empty_expression = write_debug(writer, SECTION_DEBUG, DEBUG(DebugExpression), NULL, 0);
    write_globals(writer);
    return writer;
}

// ---- Scopes

static Id write_function_scope(DebugWriter *writer, const IrScope *scope) {
    Id *signature = ARENA_ARRAY(writer->arena, Id, scope->signature.count + 1);
    signature[0] = debug_number(writer, DEBUG(FlagIsPublic));
    for (uint32_t i = 0; i < scope->signature.count; i++)
        signature[i + 1] = debug_type(writer, scope->signature.items[i], scope->location);
    Id type = write_debug(writer, SECTION_DEBUG, DEBUG(DebugTypeFunction), signature, scope->signature.count + 1);
    Id name = debug_string(writer, scope->name);
    DebugPlace place = debug_place(writer, scope->location);
    uint32_t flags = DEBUG(FlagIsPublic) | DEBUG(FlagIsDefinition) |
                     (scope->is_artificial ? DEBUG(FlagArtificial) : 0) |
                     (writer->emitter->options->level != LEVEL_NONE ? DEBUG(FlagIsOptimized) : 0);
    return WRITE_DEBUG(writer, SECTION_DEBUG, Function, name, type, place.source, place.line, place.column,
                       writer->unit, name, debug_number(writer, flags), place.line);
}

static Id write_local(DebugWriter *writer, const IrLocal *local, Id scope) {
    Id name = debug_string(writer, local->name), type = debug_type(writer, local->description, local->location);
    DebugPlace place = debug_place(writer, local->location);
    Id operands[] = {
        name, type, place.source, place.line, place.column, scope, debug_number(writer, DEBUG(FlagIsLocal)), 0};
    bool is_parameter = local->parameter_number > 0;
    operands[COUNT_OF(operands) - 1] = is_parameter ? debug_number(writer, local->parameter_number) : 0;
    return write_debug(writer, SECTION_DEBUG, DEBUG(DebugLocalVariable), operands, COUNT_OF(operands) - !is_parameter);
}

static ShownScope *add_scope(DebugWriter *writer, const IrScope *scope) {
    ShownScope *shown = ARENA_NEW(writer->arena, ShownScope);
    if (scope->parent != NULL) {
        Id parent = shown_scope(writer, scope->parent)->id;
        DebugPlace place = debug_place(writer, scope->location);
        shown->id = WRITE_DEBUG(writer, SECTION_DEBUG, LexicalBlock, place.source, place.line, place.column, parent);
    } else {
        shown->id = write_function_scope(writer, scope);
    }
    shown->locals = ARENA_ARRAY(writer->arena, Shown, scope->locals.count);
    for (uint32_t i = 0; i < scope->locals.count && has_room(writer); i++)
        shown->locals[i] =
            (Shown){scope->locals.items[i], .id = write_local(writer, scope->locals.items[i], shown->id)};
    return *map_slot(&writer->scopes, writer->arena, pointer_key(scope)) = shown;
}

ShownScope *shown_scope(DebugWriter *writer, const IrScope *scope) {
    while (scope->parent != NULL && scope->locals.count == 0)
        scope = scope->parent;
    ShownScope *shown = map_find(&writer->scopes, pointer_key(scope));
    return shown != NULL ? shown : add_scope(writer, scope);
}

// Only where the code names them: SPIR-V has each entry point list the globals that its functions do.
void declare_local_statics(DebugWriter *writer, const EmittedFunction *function, Id scope) {
    Map declared = {0};
    FOR_EACH(global, function->globals) {
        IrStatic *variable = map_find(&writer->local_statics, pointer_key(*global));
        if (variable == NULL || map_find(&declared, pointer_key(variable)) != NULL || !has_room(writer))
            continue;
        *map_slot(&declared, writer->arena, pointer_key(variable)) = variable;
        Id local = write_local(
            writer, &(IrLocal){variable->name, variable->description, .location = variable->location}, scope);
        WRITE_DEBUG(writer, SECTION_FUNCTIONS, Declare, local, writer->emitter->values[(*global)->id].id,
                    writer->empty_expression);
    }
}

Id inlining_id(DebugWriter *writer, const IrInlining *inlining) {
    const Id *known = map_find(&writer->inlinings, pointer_key(inlining));
    if (known != NULL)
        return *known;
    Id operands[] = {0, 0, inlining->outer != NULL ? inlining_id(writer, inlining->outer) : 0};
    operands[0] = debug_place(writer, inlining->location).line;
    operands[1] = shown_scope(writer, inlining->scope)->id;
    Id id = write_debug(writer, SECTION_DEBUG, DEBUG(DebugInlinedAt), operands, 2 + (inlining->outer != NULL));
    *map_slot(&writer->inlinings, writer->arena, pointer_key(inlining)) = arena_copy(writer->arena, &id, sizeof id);
    return id;
}
