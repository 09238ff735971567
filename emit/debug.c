// Debug information: the source files, and the line of each instruction.
#include "emit/emitter.h"

enum { MOST_TEXT_BYTES = 65534 }; // SPIR-V's limit for a string is 65,535 characters, and a zero ends it

// The start of the text that fits one instruction, without splitting a UTF-8 sequence.
static size_t piece_length(const char *text, size_t length) {
    if (length <= MOST_TEXT_BYTES)
        return length;
    size_t piece = MOST_TEXT_BYTES;
    while (((uint8_t)text[piece] & 0xC0) == 0x80)
        piece--;
    return piece;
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
    const char *text = as_utf8(emitter->arena, arena_copy_text(emitter->arena, file->text, file->size));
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
    if (emitter->options->debug == DEBUG_NONE) {
        if (emitter->writes_names)
            begin_source(emitter); // reflection tools read names by the language's conventions
        return;
    }
    Map written = {0};
    FOR_EACH(file, emitter->context->sources->files) {
        void **slot = map_slot(&written, emitter->arena, intern(emitter->context, (*file)->path)->id);
        // The predefined macros and those of the command line stand in files with names such as <built-in>.
        bool is_real = (*file)->path[0] != '<' || (*file)->path == emitter->options->input_path;
        if (*slot == NULL && is_real)
            write_source(emitter, *file);
        *slot = *file;
    }
}

void write_line(Emitter *emitter, SourceLocation location) {
    if (!emitter->writes_lines || location == 0)
        return;
    SourcePosition position = source_position(emitter->context->sources, location);
    if (position.line == emitter->line.line && position.path == emitter->line.path)
        return;
    emitter->line = position;
    Id path = string_id(emitter, position.path);
    Section *section = writer_begin(&emitter->writer, SECTION_BLOCKS, SpvOpLine);
    put_id(section, path);
    put_literal(section, position.line);
    put_literal(section, position.column);
}
