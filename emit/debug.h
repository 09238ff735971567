// What the files that write NonSemantic.Shader.DebugInfo.100 share. They run once the code is complete, and only add to
// the module: instructions of that set, and strings, types and constants that nothing else uses.
#pragma once

#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

#include "base/limits.h"
#include "emit/emitter.h"
#include "ssa/debug.h"

#define DEBUG(name) NonSemanticShaderDebugInfo100##name

enum { MOST_PATH_STEPS = 6 };

typedef struct DebugSource {
    Id id;
    Id id_without_text;
    IrWords line_lengths; // empty if the text is not embedded
} DebugSource;

// Of a value or an instruction, counted in program order through all functions.
typedef struct Span {
    const IrValue *value;
    uint32_t first, last; // the instructions that see it; an instruction is itself the one before the first
    bool is_in_loop;
} Span;

typedef struct DebugWriter {
    Emitter *emitter;
    Arena *arena;
    IrDebug *debug;
    Id set, void_type, unit, none, empty_expression, dereference;
    Map numbers, sources, types, undefined_values;
    Map local_statics; // by their addresses: the IrStatics that are shown as variables of functions
    Map namings;       // by a struct's form
    LIST(struct Naming *) named;
    Span *spans; // by id
    uint32_t time;
    Map scopes, inlinings; // of the current function
} DebugWriter;

// A part of a variable, and where it is.
typedef struct Piece {
    uint32_t path[MOST_PATH_STEPS], length;
    const IrType *type, *description;
    Id id;               // zero if it is nowhere
    bool is_address;     // of the part, and not its value
    bool is_declaration; // the address is a variable or a parameter
} Piece;

typedef LIST(Piece) Pieces;

// All of a variable, in order, and between which times the answer is the same.
typedef struct Whereabouts {
    Pieces pieces;
    uint32_t first, last;
} Whereabouts;

// What a debugger has been told of a variable.
typedef struct Shown {
    const IrLocal *local;
    Id id;
    const IrBinding *binding;
    const IrInlining *inlining;
    Whereabouts whereabouts;
    uint32_t stated_at, checked_at; // numbers of points, from 1
    bool is_in_doubt;               // since control may have come by a way on which it was told otherwise
} Shown;

typedef struct ShownScope {
    Id id;
    Shown *locals;
} ShownScope;

// False once more debug information could pass SPIR-V's limit of ids, or take too long.
static inline bool has_room(const DebugWriter *writer) {
    return writer->emitter->writer.aliases.count < LIMIT_IDS / 4 * 3 && writer->debug->effort > 0;
}

// debug.c

// The start of the text that fits one instruction.
size_t piece_length(const char *text, size_t length);
// The files that the shader has read, each once.
typedef LIST(const SourceFile *) SourceFiles;
SourceFiles list_source_files(Emitter *emitter);
const char *source_text(Emitter *emitter, const SourceFile *file);

// debug_declarations.c

// Writes what belongs to no function.
DebugWriter *start_debug_information(Emitter *emitter);
Id write_debug(DebugWriter *writer, SectionId section, uint32_t instruction, const Id *operands, uint32_t count);
#define WRITE_DEBUG(writer, section, name, ...) \
    write_debug(writer, section, DEBUG(Debug##name), (const Id[]){__VA_ARGS__}, \
                sizeof((const Id[]){__VA_ARGS__}) / sizeof(Id))
Id debug_number(DebugWriter *writer, uint32_t number);
Id debug_string(DebugWriter *writer, const char *text);

// The three operands that give a place in the source.
typedef struct DebugPlace {
    Id source, line, column;
} DebugPlace;

DebugPlace debug_place(DebugWriter *writer, SourceLocation location);
// Each function of the module has scopes and variables of its own, also for what is inlined into it.
ShownScope *shown_scope(DebugWriter *writer, const IrScope *scope);
// At the start of a function, in its scope.
void declare_local_statics(DebugWriter *writer, const EmittedFunction *function, Id scope);
Id inlining_id(DebugWriter *writer, const IrInlining *inlining);

// debug_types.c

// Of a description, or of a memory type.
Id debug_type(DebugWriter *writer, const IrType *type, SourceLocation location);
// Whether a constant of the type needs no capability that the module lacks.
bool can_declare(const DebugWriter *writer, const IrType *type);
Id undefined_id(DebugWriter *writer, const Piece *piece);
// RenderDoc takes the signs of the integers in a struct, an array or a global from its SPIR-V type, and only those of a
// local scalar or vector from the description. False too once the effort is used up.
bool has_described_signs(DebugWriter *writer, const IrType *form, const IrType *description);
// Debuggers take the names of a value's members from its SPIR-V type, which has none outside buffers.
void name_members(DebugWriter *writer, const IrType *form, const IrType *description);
void write_member_names(DebugWriter *writer);

// debug_values.c

void measure_spans(DebugWriter *writer, const IrFunction *function);
// `watch` may be NULL.
void locate_variable(DebugWriter *writer, Whereabouts *found, const IrLocal *local, const IrWatch *watch,
                     uint32_t time);

// debug_code.c

// Copies the functions to their section, with debug instructions at the points.
void write_described_functions(Emitter *emitter, const Section *code);
