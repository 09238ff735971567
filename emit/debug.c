// Debug information in SPIR-V's own instructions: the source files, and the line of each instruction.
#include "emit/debug.h"

enum { MOST_TEXT_BYTES = 65534 }; // SPIR-V's limit for a string is 65,535 characters, and a zero ends it

// It splits no UTF-8 sequence.
size_t piece_length(const char *text, size_t length) {
    if (length <= MOST_TEXT_BYTES)
        return length;
    size_t piece = MOST_TEXT_BYTES;
    while (((uint8_t)text[piece] & 0xC0) == 0x80)
        piece--;
    return piece;
}

const char *fitting_text(Emitter *emitter, const char *text) {
    if (strlen(text) <= MOST_TEXT_BYTES / 2)
        return text;
    text = as_utf8(emitter->arena, text);
    return arena_copy_text(emitter->arena, text, piece_length(text, strlen(text)));
}

// A string ends at a zero byte, which a comment may hold.
const char *source_text(Emitter *emitter, const SourceFile *file) {
    char *text = arena_copy_text(emitter->arena, file->text, file->size);
    for (char *zero = text; (zero = memchr(zero, '\0', file->size - (size_t)(zero - text))) != NULL;)
        *zero = ' ';
    return as_utf8(emitter->arena, text);
}

SourceFiles list_source_files(Emitter *emitter) {
    SourceFiles files = {0};
    Map listed = {0};
    FOR_EACH(file, emitter->context->sources->files) {
        void **slot = map_slot(&listed, emitter->arena, intern(emitter->context, (*file)->path)->id);
        // The predefined macros and those of the command line stand in files with names such as <built-in>.
        bool is_real = (*file)->path[0] != '<' || (*file)->path == emitter->options->input_path;
        if (*slot == NULL && is_real)
            LIST_PUSH(emitter->arena, files, *file);
        *slot = *file;
    }
    return files;
}

static Section *begin_source(Emitter *emitter) {
    Section *section = writer_begin(&emitter->writer, SECTION_STRINGS, SpvOpSource);
    put_literal(section, SpvSourceLanguageHLSL);
    put_literal(section, emitter->options->shader_model * 10);
    return section;
}

static void write_source(Emitter *emitter, const SourceFile *file) {
    Id path = string_id(emitter, file->path);
    Section *section = begin_source(emitter);
    put_id(section, path);
    if (emitter->options->debug < DEBUG_SOURCE)
        return;
    const char *text = source_text(emitter, file);
    size_t size = strlen(text);
    for (size_t at = 0; at < size;) {
        if (at > 0)
            writer_begin(&emitter->writer, SECTION_STRINGS, SpvOpSourceContinued);
        size_t length = piece_length(text + at, size - at);
        put_text(section, text + at, length);
        at += length;
    }
}

void write_sources(Emitter *emitter) {
    // Source-level debug information lists the files itself, and RenderDoc would count them twice.
    if (emitter->options->debug == DEBUG_NONE || emitter->module->debug != NULL) {
        if (emitter->writes_names)
            begin_source(emitter); // reflection tools read names by the language's conventions
        return;
    }
    SourceFiles files = list_source_files(emitter);
    FOR_EACH(file, files)
        write_source(emitter, *file);
}

void note_point(Emitter *emitter, const IrValue *instruction) {
    if (emitter->notes_points)
        LIST_PUSH(emitter->arena, emitter->block_points,
                  (Point){writer_size(&emitter->writer, SECTION_BLOCKS), .instruction = instruction});
}

// A plain branch gets no line, and neither does an instruction that takes no words.
static bool needs_line(const Points *points, const Point *point) {
    const IrValue *instruction = point->instruction;
    bool is_branch =
        instruction->op == IR_LOOP ||
        (ir_has_trait(instruction, IR_EXITS) && instruction->op != IR_REPEAT_IF && ir_exit_target(instruction) != NULL);
    return instruction->location != 0 && !is_branch &&
           (point == &LIST_LAST(*points) || point[1].position != point->position || point[1].instruction == NULL);
}

static void write_functions_with_lines(Emitter *emitter, const Section *code) {
    Section *section = &emitter->writer.sections[SECTION_FUNCTIONS];
    SourcePosition line = {0};
    uint32_t copied = 0;
    FOR_EACH(point, emitter->points) {
        if (point->instruction == NULL)
            line = (SourcePosition){0};
        if (point->instruction == NULL || !needs_line(&emitter->points, point))
            continue;
        SourcePosition position = source_position(emitter->context->sources, point->instruction->location);
        if (position.line == line.line && position.path == line.path)
            continue;
        line = position;
        put_instructions(section, code, copied, point->position);
        copied = point->position;
        Id path = string_id(emitter, fitting_text(emitter, position.path));
        put_id(writer_begin(&emitter->writer, SECTION_FUNCTIONS, SpvOpLine), path);
        put_literals(section, (uint32_t[]){position.line, position.column}, 2);
    }
    put_instructions(section, code, copied, code->words.count);
}

void write_debug_information(Emitter *emitter) {
    Section *section = &emitter->writer.sections[SECTION_FUNCTIONS], code = *section;
    if (!emitter->notes_points || code.has_overlong_instruction || has_errors(emitter->context))
        return;
    *section = (Section){.arena = code.arena};
    (emitter->module->debug != NULL ? write_described_functions : write_functions_with_lines)(emitter, &code);
}
