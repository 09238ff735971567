// What the emitter's files share.
//
// The IR says less about a value's type than SPIR-V does, so the emitter gives each value a *form*: the memory type
// that it is written with. A load has the form of what it loads, an integer takes the sign that needs the fewest casts
// and declarations, and an operand whose form does not suit its user is converted there.
#pragma once

#include "base/text.h"
#include "emit/words.h"
#include "ssa/edit.h"

enum { QUALIFIER_COHERENT = 1, QUALIFIER_VOLATILE = 2, QUALIFIER_NON_WRITABLE = 4 };
typedef uint8_t Qualifiers;

typedef struct EmittedValue {
    const IrType *form;
    Id id;
    union {
        Id block;              // of a sampled image: where `id` was made
        Qualifiers qualifiers; // of a parameter: those that its arguments bring
    };
} EmittedValue;

typedef struct EmittedType {
    const IrType *canonical; // the one type of all that are written alike
    const IrType *with_signs, *with_source_signs;
    Id id;
    Id function_type;         // of a struct that lists a result and parameters
    bool is_copied_logically; // of a value type: between some of its forms
} EmittedType;

typedef enum StageLimit {
    LIMIT_TO_QUADS,
    LIMIT_TO_SYNCHRONIZED,
    LIMIT_TO_SHARING,
    LIMIT_TO_OWN_OUTPUTS,
    LIMIT_TO_DECLARED_COUNTS,
    LIMIT_TO_FREE_RECONVERGENCE,
    STAGE_LIMIT_COUNT,
} StageLimit;

typedef struct EmittedFunction {
    const IrFunction *function;
    IrValue *result;     // stands for what it returns, to carry that value's form
    IrValueList globals; // that its own instructions name, with repeats
    LIST(struct EmittedFunction *) callees;
    Id id;
    uint32_t words;
    const IrEntryPoint *last_visitor;
    const IrValue *limited[STAGE_LIMIT_COUNT]; // its first instruction under each limit
} EmittedFunction;

typedef struct EmittedHeap {
    Id variable, stride;
} EmittedHeap;

typedef struct Import {
    const char *name;
    Id id;
} Import;

typedef struct LineWords {
    SourcePosition position;
    uint32_t words;
} LineWords;

// A place in the code where debug information may go: the start of a block, or else before an instruction.
typedef struct Point {
    uint32_t position;
    const IrValue *instruction;

    const EmittedFunction *function;
    uint32_t earliest_way_in; // the number of points up to the end of the first block that leads here
    bool is_loop_header;
} Point;

typedef LIST(Point) Points;

typedef struct Emitter {
    IrModule *module;
    Context *context;
    const Options *options;
    Arena *arena;
    Writer writer;
    SourceLocation location; // of what is being written, for errors
    bool writes_names, notes_points, counts_words;
    bool has_memory_model; // Vulkan's
    bool prefers_signed;   // wherever the choice is free

    LIST(EmittedFunction *) functions; // those that are reached, callers first
    Map function_index;
    EmittedValue *values; // by id; constants have no entry, since emitting creates more of them
    struct {
        EmittedType *items;
        uint32_t count;
    } types; // by id
    Map constants, strings, formulas;
    Map signed_parts;                // see source_signs.c
    IrValueList unsettled_constants; // integers that any sign will do for
    EmittedHeap heaps[2];            // of resources and of samplers
    Map heap_arrays;                 // by the id of their element
    LIST(Import) imports;
    IrWords capabilities;
    StringList extensions;
    LIST(LineWords) line_words;
    Points points;                    // in SECTION_FUNCTIONS
    SourceLocation last_layout_fault; // several pointers may lead to one

    // Within a function
    EmittedFunction *function;
    Id block;
    Points block_points; // in SECTION_BLOCKS
    Map conversions;
    LIST(uint64_t) conversion_keys; // in order, so that leaving a region can forget its own
} Emitter;

static inline bool targets_at_least(const Emitter *emitter, uint32_t minor) {
    return emitter->options->spirv_version >= SPIRV_VERSION(1, minor);
}

// Without optimization, one that nothing uses may still be a variable that a debugger is to show.
static inline bool writes_phi(const Emitter *emitter, const IrValue *phi) {
    return phi->use_count > 0 || (emitter->options->level == LEVEL_NONE && !phi->type->is_opaque);
}

static inline EmittedFunction *emitted_function(const Emitter *emitter, const IrFunction *function) {
    return map_find(&emitter->function_index, pointer_key(function));
}

// validate/buffer_layouts.c. Both take any pointer's type, and pass everything under -Vd.

bool has_legal_layout(Emitter *emitter, const IrType *pointer);
void check_layout(Emitter *emitter, const IrType *pointer);

// validate/vulkan_rules.c

// For each variable that the entry point uses. `met_storages` starts as zero, and carries over to the next.
void check_entry_variable(Emitter *emitter, const IrEntryPoint *entry, const IrValue *global, uint32_t *met_storages);
void check_derivative_groups(Emitter *emitter, const IrEntryPoint *entry);
void check_inline_instruction(Emitter *emitter, const IrValue *instruction);

// validate/stage_limits.c

void note_stage_limit(Emitter *emitter, const IrValue *instruction);
// For each function that the entry point reaches, once it is written.
void check_stage_limits(Emitter *emitter, const IrEntryPoint *entry, const EmittedFunction *function);

// features.c

void require_capability(Emitter *emitter, SpvCapability capability);
void require_extension(Emitter *emitter, const char *name);
void require_for_type(Emitter *emitter, const IrType *type);
void require_for_storage(Emitter *emitter, const IrType *pointer);
void require_for_decoration(Emitter *emitter, const IrDecoration *decoration);
void require_for_entry_point(Emitter *emitter, const IrEntryPoint *entry);
void require_for_stage_variable(Emitter *emitter, SpvExecutionModel model, const IrGlobal *global);
void require_for_instruction(Emitter *emitter, const IrValue *instruction);
void require_for_foreign(Emitter *emitter, const IrForeign *foreign);
void require_for_non_uniform_index(Emitter *emitter, const IrType *pointer_to_descriptors);
bool has_capability(const Emitter *emitter, SpvCapability capability);
Id import_id(Emitter *emitter, const char *name);
void write_features(Emitter *emitter);

// forms.c

// Only for a value type. What a pointer or an image is of stays as it is.
const IrType *with_spirv_sign(Emitter *emitter, const IrType *type, bool is_signed);
const IrType *find_form(Emitter *emitter, const IrValue *value);

// Floats and bools, and vectors of them, have neither a sign nor a layout. Most values are such.
static inline bool has_one_form(const IrType *type) {
    IrTypeKind kind = (type->kind == IR_TYPE_VECTOR ? type->element : type)->kind;
    return kind == IR_TYPE_FLOAT || kind == IR_TYPE_BOOL;
}

// The form of a constant is the preferred one: it can be written in any other as well.
static inline const IrType *form_of(Emitter *emitter, const IrValue *value) {
    return has_one_form(value->type) ? value->type : find_form(emitter, value);
}

bool holds_bools(const IrType *type);
// What a load or an extract gives, before a bool or a vector that is kept as something else is converted.
const IrType *stored_form(Emitter *emitter, const IrValue *instruction);
// NULL if the operand's own form will do. Not for the values that exits, loops and switches pass to phis.
const IrType *operand_form(Emitter *emitter, const IrValue *instruction, uint32_t index);
void choose_forms(Emitter *emitter);
// Vulkan takes LocalSizeId from 1.3 on. Before that, a constant overrides the size of every entry point of the module.
bool needs_size_constant(const Emitter *emitter, const IrExecutionMode *mode);

// source_signs.c

void find_source_signs(Emitter *emitter);
// Only for a value type.
const IrType *with_source_signs(Emitter *emitter, const IrType *aggregate);

// struct_names.c

void write_struct_names(Emitter *emitter);

// decorations.c

void write_name(Emitter *emitter, Id target, const char *name);
void write_member_name(Emitter *emitter, Id target, uint32_t member, const char *name);
void write_function_name(Emitter *emitter, const EmittedFunction *function);
// Writes the constants of a decoration that takes ids, unless they are written already.
const Id *decoration_ids(Emitter *emitter, const IrDecoration *decoration);
// A NULL member means the target itself.
Section *write_decoration(Emitter *emitter, Id target, const uint32_t *member, const IrDecoration *decoration);
void write_decorations(Emitter *emitter, Id target, const uint32_t *member, const IrDecorations *decorations);
Section *begin_decoration(Emitter *emitter, Id target, SpvDecoration kind);

// types.c

// These three do the work of the next three, the first time for each type.
void make_room_for_types(Emitter *emitter);
const IrType *find_canonical_type(Emitter *emitter, const IrType *type);
Id write_type(Emitter *emitter, const IrType *type);

// Valid until a type is created.
static inline EmittedType *emitted_type(Emitter *emitter, const IrType *type) {
    if (type->id >= emitter->types.count)
        make_room_for_types(emitter);
    return &emitter->types.items[type->id];
}

static inline const IrType *canonical_type(Emitter *emitter, const IrType *type) {
    const IrType *canonical = emitted_type(emitter, type)->canonical;
    return canonical != NULL ? canonical : find_canonical_type(emitter, type);
}

static inline Id type_id(Emitter *emitter, const IrType *form) {
    const IrType *type = canonical_type(emitter, form);
    Id id = emitted_type(emitter, type)->id;
    return id != 0 ? id : write_type(emitter, type);
}

Id function_type_id(Emitter *emitter, const EmittedFunction *function);

// constants.c

// A NULL form leaves the sign open until `settle_constants`.
Id constant_id(Emitter *emitter, const IrValue *constant, const IrType *form);
// Declares the constant, and each part of it, without OpConstantNull. Call it before anything else asks for them.
void spell_out_constant(Emitter *emitter, const IrValue *constant, const IrType *form);
Id number_id(Emitter *emitter, uint32_t number);
void settle_constants(Emitter *emitter);
Id string_id(Emitter *emitter, const char *text);
// Starts a constant, with its type and result.
Section *begin_declaration(Emitter *emitter, SpvOp opcode, const IrType *form, Id id);
// Literal numbers of 64 bits take two words, and narrow signed ones are sign-extended.
void put_number(Section *section, const IrType *form, uint64_t bits);

// variables.c

Id global_id(Emitter *emitter, const IrValue *global);
Id write_specialized_operation(Emitter *emitter, SpvOp opcode, const IrType *type, const Id *operands, uint32_t count);
Id formula_id(Emitter *emitter, const IrFormula *formula);
void write_variable(Emitter *emitter, SectionId section, const IrValue *variable, const char *name);

// heaps.c

bool is_heap_view(const IrValue *value);
Id heap_id(Emitter *emitter, const IrValue *view);
void write_heap_chain(Emitter *emitter, const IrValue *chain);
void write_heap_texel_pointer(Emitter *emitter, const IrValue *instruction, const IrValue *image_pointer,
                              const Id *operands);

// values.c

// Converts the value if its form differs. A NULL form takes it as it is.
Id value_id(Emitter *emitter, const IrValue *value, const IrType *form);
// As the instruction needs it.
Id operand_id(Emitter *emitter, const IrValue *instruction, uint32_t index);
Id convert_form(Emitter *emitter, Id id, const IrType *from, const IrType *to);
// Starts an instruction in the current block, with its type and a new `*result`.
Section *begin_value(Emitter *emitter, SpvOp opcode, const IrType *form, Id *result);
void forget_conversions_after(Emitter *emitter, uint32_t count);
void decorate_value(Emitter *emitter, const IrValue *value, Id id);
// The variable, parameter or address that a pointer or a descriptor comes from.
const IrValue *root_of(const IrValue *value);

// qualifiers.c

// Of the memory behind a pointer or an image.
Qualifiers qualifiers_of(const Emitter *emitter, const IrValue *value);
// Under either memory model, only the accesses can say so.
bool is_volatile_shared_memory(const Emitter *emitter, const IrValue *pointer);
// For each call, before its callee is written.
void pass_qualifiers(Emitter *emitter, const IrValue *call);
void decorate_parameter(Emitter *emitter, const IrValue *parameter);

// instructions.c and accesses.c

Id *operand_ids(Emitter *emitter, const IrValue *instruction);
// Starts the instruction in the current block, with its type and result if it has them.
Section *begin_instruction(Emitter *emitter, const IrValue *instruction, SpvOp opcode);
// Any but control flow that stays within the function.
void write_instruction(Emitter *emitter, const IrValue *instruction);
void write_load(Emitter *emitter, const IrValue *load);
void write_store(Emitter *emitter, const IrValue *store);
void write_barrier(Emitter *emitter, const IrValue *barrier);

// images.c

void write_image_access(Emitter *emitter, const IrValue *access);
void write_texel_pointer(Emitter *emitter, const IrValue *instruction);
bool is_texel_offset(const IrValue *instruction, uint32_t index);
// The validation layers misread a null lane in an offset. Call this for each access before any function is written.
void declare_texel_offset(Emitter *emitter, const IrValue *access);

static inline bool is_image_access(const IrValue *instruction) {
    return ir_is_among(instruction->op, IR_IMAGE_ACCESSES);
}

// control.c

void write_function(Emitter *emitter, EmittedFunction *function);

// debug.c

void write_sources(Emitter *emitter);
// As much of it as one instruction can hold.
const char *fitting_text(Emitter *emitter, const char *text);
// Before the instruction is written.
void note_point(Emitter *emitter, const IrValue *instruction);
// Once all else but the features is written, so that nothing here can change the code.
void write_debug_information(Emitter *emitter);

// size_report.c

void count_words(Emitter *emitter, SourceLocation location, uint32_t words);
void write_size_report(Emitter *emitter, uint32_t module_words, Text *report);
